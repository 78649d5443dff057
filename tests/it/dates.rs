//! Dates as people and programs write them.

use forkcast::scenario::dates::{date, is_date};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{assert_refused, seeded};

fn in_berlin(text: &str) -> Result<Timestamp, String> {
    date(text, &TimeZone::get("Europe/Berlin").unwrap())
}

#[test]
fn a_date_has_many_spellings() {
    for text in [
        "2025-04-13T12:05:00Z",
        "2025-04-13 12:05:00.000000+00",
        "2025-04-13 12:05 UTC",
        "2025-04-13T08:05:00-04:00",
        "2025-04-13T21:05[Asia/Tokyo]",
        "2025-04-13 21:05 Asia/Tokyo",
        "20250413T120500Z",
        " 2025-04-13 14:05 ",
        "2025/4/13 14:05",
        "13.04.2025 14:05",
        "13/04/25 14:05",
        "4/13/2025, 2:05:00 PM",
        "4/13/2025, 2:05:00\u{202f}PM",
        "13-Apr-2025 14:05",
        "April 13th, 2025 at 2:05 p.m.",
        "Sun, 13 Apr 2025 12:05:00 GMT",
        "Sun, 13 Apr 2025 13:05:00 +0100",
        "1744545900",
        "1744545900000",
    ] {
        assert_eq!(in_berlin(text), Ok("2025-04-13T12:05:00Z".parse().unwrap()), "{text}");
    }
    for text in ["2025-04-03", "03.04.2025", "3 April 2025 12:00 AM"] {
        assert_eq!(in_berlin(text), Ok("2025-04-02T22:00:00Z".parse().unwrap()), "{text}");
    }
}

#[test]
fn a_date_that_is_ambiguous_or_impossible_is_refused() {
    assert_refused(
        in_berlin,
        &[
            ("03/04/2025", "the day or the month first"),
            ("2025-03-30 02:30", "when the clocks change in Europe/Berlin"),
            ("2025-10-26 02:30", "when the clocks change in Europe/Berlin"),
            ("2025-04-13 14:05 CST", "does not name one time zone"),
            ("25-01-06", "is not a date"),
            ("2025-02-30", "is not a date"),
            ("13/13/2025", "is not a date"),
            ("2025-04-13 25:00", "is not a date"),
            ("45760.5", "is not a date"),
            ("", "is not a date"),
        ],
    );
}

#[test]
fn a_time_is_not_taken_for_a_date() {
    for text in ["90", "1.5", "1h 30m", "1d 2h 30m", "01:30:00", "1 day, 2:00:00", "20250413"] {
        assert!(!is_date(text), "{text}");
    }
    for text in ["2025-04-13T12:05:00Z", "03/04/2025", "13 Apr 2025 14:05"] {
        assert!(is_date(text), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_date_reads_back_from_any_clear_format(
        second in 0..4_000_000_000_i64,
        format in select(vec![
            "%FT%T%:z", "%F %T %z", "%Y/%m/%d %T%:z", "%d.%m.%Y %T %z", "%a, %-d %b %Y %T %z",
            "%B %-d, %Y %-I:%M:%S %p %:z",
        ]),
    ) {
        let instant = Timestamp::from_second(second).unwrap();
        let text = instant.in_tz("America/St_Johns").unwrap().strftime(format).to_string();
        prop_assert_eq!(in_berlin(&text), Ok(instant), "{}", text);
    }

    #[test]
    fn a_slashed_date_is_never_read_the_wrong_way_round(day in 1..=28, month in 1..=12) {
        let clear = (day > 12 || day == month).then(|| in_berlin(&format!("2025-{month}-{day}")).unwrap());
        prop_assert_eq!(in_berlin(&format!("{day}/{month}/2025")).ok(), clear);
        prop_assert_eq!(in_berlin(&format!("{month}/{day}/2025")).ok(), clear);
    }
}
