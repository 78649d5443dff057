//! Units and dates, alone and as the cells of a CSV table.

#![no_main]

use forkcast::scenario::table::{self, Cell, Column, Table, TableError};
use forkcast::scenario::{dates, units};
use jiff::tz::TimeZone;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    let zone = TimeZone::get("Europe/Berlin").unwrap();
    _ = (units::integer(text), units::count(text), units::boolean(text), units::time(text));
    _ = (units::memory_mib(text), dates::date(text, &zone), dates::is_date(text));
    assert!(units::number(text).ok().is_none_or(f64::is_finite));
    assert!(units::share(text).ok().is_none_or(|share| (0.0..=1.0).contains(&share)));
    assert!(units::rate_per_hour(text).ok().is_none_or(|rate| rate.is_finite() && rate >= 0.0));
    assert_eq!(table::unguard(&table::guard(text)), text);
    // A seed is one line, so it marks the ends of its rows.
    _ = read_table(&text.replace('~', "\n"), &zone);
});

fn read_table(text: &str, zone: &TimeZone) -> Result<(), TableError> {
    let columns = [Column::required("at"), Column::optional("template").or(&["name"])];
    let (table, fields) = Table::open(text, columns)?;
    let mut rows = table.rows();
    while let Some(row) = rows.next_row()? {
        for field in fields {
            _ = (row.get(field, Cell::name), row.get(field, Cell::names));
            _ = (row.get(field, Cell::time), row.get(field, Cell::integer));
            _ = (row.get(field, Cell::boolean), row.need(field, |cell| cell.date(zone)));
        }
    }
    Ok(())
}
