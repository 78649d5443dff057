//! Schedule rules.

use forkcast::model::Recurrence;
use jiff::civil::{DateTime, date};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::{assert_refused, seeded};

fn firings(rule: &str, from: Timestamp, until: Timestamp) -> Vec<Timestamp> {
    Recurrence::parse(rule).unwrap().between(from, until).collect()
}

/// The start of a day, or an hour such as `2025-01-06T02`, in UTC.
fn utc(text: &str) -> Timestamp {
    TimeZone::UTC.to_timestamp(text.parse().unwrap()).unwrap()
}

/// Asserts every firing that a rule has in this century.
#[track_caller]
fn assert_fires(rule: &str, expected: &str) {
    let expected: Vec<_> = expected.split_whitespace().map(utc).collect();
    assert_eq!(firings(rule, utc("2000-01-01"), utc("2100-01-01")), expected, "{rule}");
}

#[test]
fn each_part_picks_its_days() {
    for (parts, expected) in [
        ("DAILY;INTERVAL=10", "2025-01-31 2025-02-10 2025-02-20"),
        ("WEEKLY", "2025-01-31 2025-02-07 2025-02-14"),
        ("WEEKLY;INTERVAL=2;BYDAY=SU,FR", "2025-01-31 2025-02-02 2025-02-14"),
        ("WEEKLY;INTERVAL=2;BYDAY=SU,FR;WKST=SU", "2025-01-31 2025-02-09 2025-02-14"),
        ("MONTHLY", "2025-01-31 2025-03-31 2025-05-31"),
        ("MONTHLY;BYMONTHDAY=-1", "2025-01-31 2025-02-28 2025-03-31"),
        ("MONTHLY;BYDAY=TU;BYSETPOS=2", "2025-02-11 2025-03-11 2025-04-08"),
        ("MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-1", "2025-01-31 2025-02-03 2025-02-28"),
        ("MONTHLY;BYDAY=-1SU", "2025-02-23 2025-03-30 2025-04-27"),
        ("YEARLY;BYMONTH=2;BYMONTHDAY=29", "2028-02-29 2032-02-29 2036-02-29"),
        ("YEARLY;BYYEARDAY=60,-1", "2025-03-01 2025-12-31 2026-03-01"),
        ("YEARLY;BYWEEKNO=1;BYDAY=MO", "2025-12-29 2027-01-04 2028-01-03"),
        ("YEARLY;BYEASTER=0", "2025-04-20 2026-04-05 2027-03-28"),
        ("DAILY;BYHOUR=6,18;BYMINUTE=0,30;BYSETPOS=3", "2025-01-31T18 2025-02-01T18 2025-02-02T18"),
        ("MINUTELY;INTERVAL=1000", "2025-01-31 2025-01-31T16:40 2025-02-01T09:20"),
    ] {
        assert_fires(&format!("DTSTART:20250131T000000Z RRULE:FREQ={parts};COUNT=3"), expected);
    }
}

#[test]
fn rules_unite_and_exclusions_use_up_a_count() {
    assert_fires(
        "dtstart:20250106T000000Z\nrrule:freq=daily;count=4 RRULE:FREQ=WEEKLY;COUNT=2 \
         EXRULE:FREQ=WEEKLY;BYDAY=TU,WE",
        "2025-01-06 2025-01-09 2025-01-13",
    );
    assert_fires(
        "DTSTART:20250101T000000Z RRULE:FREQ=WEEKLY;COUNT=4 \
         EXRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE;BYSETPOS=4",
        "2025-01-01 2025-01-15 2025-01-22",
    );
}

#[test]
fn a_missing_local_time_is_skipped_and_a_repeated_one_fires_once() {
    let berlin = |start, rule| format!("DTSTART;TZID=Europe/Berlin:{start} RRULE:FREQ={rule}");
    assert_fires(&berlin("20250329T023000", "DAILY;COUNT=3"), "2025-03-29T01:30 2025-03-31T00:30");
    assert_fires(
        &berlin("20251026T010000", "HOURLY;COUNT=3"),
        "2025-10-25T23 2025-10-26T00 2025-10-26T02",
    );
}

#[test]
fn until_is_local_unless_it_ends_in_z() {
    let rule = "DTSTART;TZID=Asia/Tokyo:20250106T090000 RRULE:FREQ=DAILY;UNTIL=20250107T000000";
    assert_fires(rule, "2025-01-06");
    assert_fires(&format!("{rule}Z"), "2025-01-06 2025-01-07");
}

#[test]
fn summer_time_ends_with_the_zone_tables_of_awx() {
    assert_fires(
        "DTSTART;TZID=Europe/Berlin:20370701T120000 RRULE:FREQ=YEARLY;COUNT=2",
        "2037-07-01T10 2038-07-01T11",
    );
}

#[test]
fn an_old_rule_keeps_its_step_and_its_count() {
    let rule = "DTSTART:19700101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=7";
    let (from, until) = (utc("9000-01-01"), utc("9000-01-01T07"));
    let fired = firings(rule, from, until);
    assert_eq!(fired.len(), 60);
    assert!(fired.iter().all(|instant| instant.as_second() % 420 == 0));
    assert_eq!(firings(&format!("{rule};COUNT=999"), from, until), []);
}

#[test]
fn a_rule_that_never_fires_comes_to_an_end() {
    for parts in [
        "YEARLY;BYMONTH=2;BYMONTHDAY=30",
        "MINUTELY;INTERVAL=2;BYMINUTE=1;COUNT=5",
        "YEARLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=366;COUNT=5",
        "MINUTELY EXRULE:FREQ=MINUTELY",
        "DAILY;UNTIL=19600101T000000Z",
        "DAILY;COUNT=0",
    ] {
        assert_fires(&format!("DTSTART:19700101T000000Z RRULE:FREQ={parts}"), "");
    }
}

#[test]
fn the_ends_of_the_calendar_are_safe() {
    for start in ["00010102", "99991228"] {
        for parts in ["WEEKLY;BYSETPOS=1", "YEARLY;INTERVAL=2147483647;UNTIL=99991231T235959Z"] {
            let rule = format!("DTSTART;TZID=Pacific/Apia:{start}T000000 RRULE:FREQ={parts}");
            let rule = Recurrence::parse(&rule).unwrap();
            assert!(rule.between(Timestamp::MIN, Timestamp::MAX).take(2).count() >= 1);
        }
    }
}

#[test]
fn a_faulty_rule_names_its_cause() {
    assert_refused(
        Recurrence::parse,
        &[
            ("", "needs one DTSTART"),
            ("DTSTART:20250106T020000 RRULE:FREQ=DAILY", "a final Z or else a TZID"),
            ("DTSTART;TZID=Mars/Olympus:20250106T020000 RRULE:FREQ=DAILY", "not a time zone"),
            ("DTSTART:20250230T020000Z RRULE:FREQ=DAILY", "not a date and time"),
            (&"RRULE:FREQ=DAILY ".repeat(1000), "over the limit"),
        ],
    );
    assert_refused(
        |parts| Recurrence::parse(&format!("DTSTART:20250106T020000Z RRULE:{parts}")),
        &[
            ("INTERVAL=1", "has no FREQ"),
            ("FREQ=SECONDLY", "FREQ cannot be `SECONDLY`"),
            ("FREQ=DAILY;INTERVAL=0", "INTERVAL cannot be `0`"),
            ("FREQ=DAILY;COUNT=1000", "0 to 999"),
            ("FREQ=DAILY;COUNT=2;UNTIL=20260101T000000Z", "both COUNT and UNTIL"),
            ("FREQ=DAILY;BYHOUR=24", "0 to 23"),
            ("FREQ=MONTHLY;BYMONTHDAY=0", "1 to 31, or -31 to -1"),
            ("FREQ=MONTHLY;BYDAY=2TU", "BYSETPOS=2"),
            ("FREQ=DAILY;EVERY=2", "`EVERY` is not a part"),
            ("FREQ=DAILY EXDATE:20250107T020000Z", "does not allow EXDATE"),
        ],
    );
}

/// A rule that steps by a fixed length on the local clock, simple enough to walk through.
#[derive(Clone, Debug)]
struct Stepped {
    frequency: (&'static str, i64),
    interval: i64,
    weekdays: Vec<i8>,
    count: usize,
}

impl Stepped {
    fn any() -> impl Strategy<Value = Self> {
        let frequency = select(vec![("MINUTELY", 1), ("HOURLY", 60), ("DAILY", 1440)]);
        let interval = select(vec![1, 2, 7, 45, 90]);
        let weekdays = subsequence(Vec::from_iter(0..7), 3..=7);
        (frequency, interval, weekdays, 1..=999_usize).prop_map(
            |(frequency, interval, weekdays, count)| Self { frequency, interval, weekdays, count },
        )
    }

    fn text(&self) -> String {
        let Self { frequency: (name, _), interval, weekdays, count } = self;
        let names = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
        let days: Vec<_> = weekdays.iter().map(|&day| names[day as usize]).collect();
        format!("FREQ={name};INTERVAL={interval};BYDAY={};COUNT={count}", days.join(","))
    }

    fn walk(&self, start: DateTime) -> Vec<DateTime> {
        let step = SignedDuration::from_mins(self.frequency.1 * self.interval);
        std::iter::successors(Some(start), |&time| Some(time + step))
            .take_while(|time| time.year() < 2027)
            .filter(|time| self.weekdays.contains(&time.weekday().to_monday_zero_offset()))
            .take(self.count)
            .collect()
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_window_agrees_with_a_walk_from_the_start(
        zone in select(vec!["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"]),
        // Shortly before the clocks change in one of those zones.
        (month, day) in select(vec![(3, 29), (4, 5), (9, 6), (10, 4), (10, 25)]),
        (hour, minute) in (0..24_i8, 0..60_i8),
        (included, excluded) in (Stepped::any(), Stepped::any()),
        (skipped_mins, window_mins) in (-600..3000_i64, 0..400_000_i64),
    ) {
        let start = date(2025, month, day).at(hour, minute, 0, 0);
        let (stamp, rule, exrule) = (start.strftime("%Y%m%dT%H%M%S"), included.text(), excluded.text());
        let rule = format!("DTSTART;TZID={zone}:{stamp} RRULE:{rule} EXRULE:{exrule}");
        let zone = TimeZone::get(zone).unwrap();
        let from = zone.to_timestamp(start).unwrap() + SignedDuration::from_mins(skipped_mins);
        let until = from + SignedDuration::from_mins(window_mins);

        let excluded = excluded.walk(start);
        let kept = included.walk(start).into_iter().filter(|time| excluded.binary_search(time).is_err());
        let existing = kept.filter_map(|time| {
            let first = zone.to_ambiguous_timestamp(time).earlier().unwrap();
            (zone.to_datetime(first) == time).then_some(first)
        });
        let expected: Vec<_> = existing.filter(|instant| (from..until).contains(instant)).collect();
        prop_assert_eq!(firings(&rule, from, until), expected, "{}", rule);
    }
}
