//! Text and CSV files, however they were saved.

use forkcast::scenario::table::{Cell, Column, Table, TableError, guard, join_names};
use forkcast::scenario::text;
use jiff::tz::TimeZone;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Folder, assert_refused, seeded};

const COLUMNS: [Column; 2] =
    [Column::required("at"), Column::required("template").or(&["job_template"])];

/// Each row's `at`, as `read` takes it, and its template.
fn rows<T>(text: &str, read: fn(Cell) -> Result<T, String>) -> Result<Vec<(T, String)>, String> {
    let all = || -> Result<_, TableError> {
        let (table, [at, template]) = Table::open(text, COLUMNS)?;
        let (mut rows, mut all) = (table.rows(), vec![]);
        while let Some(row) = rows.next_row()? {
            all.push((row.need(at, read)?, row.need(template, Cell::name)?.into()));
        }
        Ok(all)
    };
    all().map_err(|error| error.to_string())
}

fn launches(text: &str) -> Result<Vec<(f64, String)>, String> {
    rows(text, |cell| Ok(cell.time()?.secs()))
}

/// The values of a column of tab-separated cells, which are given with `|` between them.
fn column<T>(cells: &str, read: fn(Cell) -> Result<T, String>) -> Result<Vec<T>, String> {
    let text = format!("template\tat\na\t{}", cells.replace('|', "\na\t"));
    Ok(rows(&text, read)?.into_iter().map(|(value, _)| value).collect())
}

#[test]
fn bytes_become_text_or_a_message() {
    let folder = Folder::new();
    let read = |bytes: &[u8]| text::read(&folder.write("file", bytes), 100);
    let (clean, marked) = ("at\nDéploiement 運用\n", "\u{feff}at\nDéploiement 運用\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    for bytes in [clean.into(), marked.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(read(&bytes).as_deref(), Ok(clean));
    }
    assert!(read(b"at\nD\xe9ploiement\n").unwrap_err().contains("line 2 is not UTF-8"));
    assert_eq!(read(&[b'a'; 100]).map(|text| text.len()), Ok(100));
    assert!(read(&[b'a'; 101]).unwrap_err().contains("over the limit"));
    assert!(text::read(&folder.path("none"), 100).unwrap_err().contains("cannot read"));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in [
        "at,template\n1.5,a b\n1200,c",
        "at,template\r\n1.5,a b\r\n1200,c\r\n",
        "at,template\r1.5,a b\r1200,c\r",
        "sep=;\nat;template\n1,5;a b\n1.200;c\n",
        "Job Template\t AT \na b\t1.5\nc\t1,200\n",
        "at|template\n1.5|a b\n00:20:00|c\n",
        "Launches, May\n\nat,template,,\n,,,\n1.5,a b,,\n\n# later\n1200,c,,\n,\n",
        "\"at\", \"template\"\n\"1,5\", \"a b\"\n\"1 200\", c \n",
        "note,at,template\n\"two\nlines\",1.5,a b\n,20m,c\n",
    ] {
        assert_eq!(launches(text), Ok(vec![(1.5, "a b".into()), (1200.0, "c".into())]), "{text}");
    }
}

#[test]
fn a_fault_is_reported_at_its_line() {
    assert_refused(
        launches,
        &[
            ("", "line 1: there is no header"),
            ("Title\nat,name\n", "line 2: the header `at, name` has no column `template`"),
            ("at,template,At\n", "line 1: two columns are called `At`"),
            ("at,template\r\n\r\n1,a\r\nsoon,b\r\n", "line 4: column `at`: `soon` is not a time"),
            ("at,template\n1,\"a\nb\"\n2,\n", "line 4: column `template`: a value is needed"),
            ("at,template\n1,5,a\n", "line 2: the header has 2 cells and this row has 3"),
            ("at,template\n1\n", "line 2: the header has 2 cells and this row has 1"),
            ("at,template\n1,\"a\n2,b\n", "line 2: a quote is never closed"),
        ],
    );
}

#[test]
fn other_columns_are_listed() {
    let (table, _) = Table::open("at,Froks,template\n", COLUMNS).unwrap();
    assert_eq!(table.unknown_columns(), ["Froks"]);
}

#[test]
fn a_column_settles_its_decimal_mark() {
    let secs = |cells: &str| column(cells, |cell| Ok(cell.time()?.secs()));
    assert_eq!(secs("1,234|0,5"), Ok(vec![1.234, 0.5]));
    assert_eq!(secs("1,234|0.5"), Ok(vec![1234.0, 0.5]));
    assert_eq!(secs("1.234|1.000,5"), Ok(vec![1234.0, 1000.5]));
    assert_eq!(secs("1.234|7"), Ok(vec![1.234, 7.0]));
    assert_refused(secs, &[("1,234|7", "decimals or thousands")]);
}

#[test]
fn a_column_settles_its_order_of_day_and_month() {
    let days = |cells: &str| {
        column(cells, |cell| Ok(cell.date(&TimeZone::UTC)?.strftime("%b %-d").to_string()))
    };
    assert_eq!(days("03/04/2025|13/04/2025").unwrap(), ["Apr 3", "Apr 13"]);
    assert_eq!(days("03/04/2025|03/14/2025").unwrap(), ["Mar 4", "Mar 14"]);
    assert_refused(
        days,
        &[
            ("03/04/2025|05/04/2025", "the day or the month first"),
            ("13/04/2025|04/14/2025", "lines 2 and 3 put the day and the month in different"),
        ],
    );
}

const NAME: &str = "[-=+@'\" \t\n,;|#\\[\\]a運]{1,6}";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn names_stay_text_and_read_back(
        name in NAME,
        list in vec(NAME, 1..4),
        delimiter in select(b",;\t".as_slice()),
    ) {
        let cells = [guard(&name).into_owned(), join_names(list.iter().map(String::as_str))];
        prop_assert!(!cells.iter().any(|cell| cell.starts_with(['=', '+', '-', '@', '\t'])));
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(vec![]);
        writer.write_record(["template", "at"]).unwrap();
        writer.write_record(&cells).unwrap();
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        prop_assert_eq!(rows(&text, |cell| cell.names()), Ok(vec![(list, name)]));
    }

    #[test]
    fn any_body_gives_rows_or_a_line_within_it(body in "[1,,.\"\n\r #é']{0,20}") {
        let (text, lines) = (format!("at,template\n{body}"), body.split('\n').count());
        match launches(&text) {
            Ok(rows) => prop_assert!(rows.len() <= body.matches(',').count()),
            Err(message) => {
                let is_at = |line| message.starts_with(&format!("line {line}:"));
                prop_assert!((2..=lines + 1).any(is_at), "{}", message);
            }
        }
    }
}
