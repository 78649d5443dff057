//! Times, rates, sizes and other single values.

use forkcast::model::{Time, limits};
use forkcast::scenario::units;
use proptest::prelude::*;

use crate::support::{assert_refused, seeded};

#[test]
fn a_time_has_many_spellings() {
    let spellings = "5400|5400s| 5.4e3 |90m|90 min|90 Minutes|1.5h|1h30m|1h 30m|1H30M|\
                     1 hour, 30 minutes|01:30:00|1:30:00|PT1H30M|0.0625d|5400000ms";
    for text in spellings.split('|') {
        assert_eq!(units::time(text), Ok(Time::from_secs(5400)), "{text}");
    }
    assert_eq!(units::time("1w"), units::time("168:00:00"));
    assert_eq!(units::time("1 day, 2:00:00"), units::time("26h"));
    assert_eq!(units::time("0.0000014"), Ok(Time::from_micros(1)));
}

#[test]
fn a_faulty_time_names_its_cause() {
    assert_refused(
        units::time,
        &[
            ("", "is not a time"),
            ("NaN", "is not a time"),
            ("inf", "is not a time"),
            ("-5s", "is negative"),
            ("5m ago", "is negative"),
            ("1:30", "write `1h30m` or `1m30s`"),
            ("1,5h", "has a comma"),
            ("2 months", "write it in days"),
            ("40000d", "over the limit"),
            ("1e25", "over the limit"),
        ],
    );
}

#[test]
fn a_rate_is_counted_by_the_hour() {
    for text in ["30/h", "30 / hour", "0.5/min", "0.5/m", "5/10m", "720 per day", "5040/Week"] {
        assert_eq!(units::rate_per_hour(text), Ok(30.0), "{text}");
    }
    assert_eq!(units::rate_per_hour("0"), Ok(0.0));
    let not_rates = ["30", "30/", "30/60", "30/0s", "30/month", "/h"];
    assert_refused(units::rate_per_hour, &not_rates.map(|text| (text, "is not a rate")));
    assert_refused(units::rate_per_hour, &[("-1/h", "is negative")]);
}

#[test]
fn memory_is_binary_but_for_a_bare_prefix() {
    for text in ["16Gi", "16GiB", "16GB", "16 gb", "16384Mi", "17179869184"] {
        assert_eq!(units::memory_mib(text), Ok(16384.into()), "{text}");
    }
    assert_eq!(units::memory_mib("16G"), units::memory_mib("16000000000"));
    assert_refused(
        units::memory_mib,
        &[("16", "write `16Gi` or `16Mi`"), ("-1Gi", "is negative"), ("16Qi", "not an amount")],
    );
}

#[test]
fn plain_values_are_read_or_refused() {
    assert_eq!(["5", " 5 ", "+5", "5.0", "0.5e1"].map(|text| units::count(text).unwrap()), [5; 5]);
    assert_refused(units::count, &[("-1", "negative"), ("1.5", "whole"), ("1e30", "whole")]);
    assert_refused(units::number, &[("NaN", "not a number"), ("1e999", "not a number")]);
    assert_eq!(["0.07", "7%", "7 %"].map(|text| units::share(text).unwrap()), [0.07; 3]);
    assert_refused(units::share, &[("7", "from 0 to 1"), ("101%", "from 0 to 1")]);
    let read = ["Yes", "TRUE", "1", "off", "f"].map(|text| units::boolean(text).unwrap());
    assert_eq!(read, [true, true, true, false, false]);
    assert_refused(units::boolean, &[("maybe", "neither true nor false")]);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_time_reads_back_to_the_microsecond(most in 0..=limits::TIME.micros(), shift in 0..52) {
        let micros = most >> shift;
        let time = Time::from_micros(micros);
        prop_assert_eq!(units::time(&time.to_string()), Ok(time));
        let seconds = format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000);
        prop_assert_eq!(units::time(&seconds), Ok(time));
    }

    #[test]
    fn a_value_that_is_accepted_is_in_range(
        text in "[-+]?[019]{0,30}(\\.[019]{0,30})?(e-?[139]{1,3})? ?(|s|d|w|%|Pi|é|:00:00|/s|/1us|/0.0s)",
    ) {
        prop_assert!(units::time(&text).ok().is_none_or(|time| time <= limits::TIME));
        prop_assert!(units::share(&text).ok().is_none_or(|share| (0.0..=1.0).contains(&share)));
        let rate = units::rate_per_hour(&text);
        prop_assert!(rate.ok().is_none_or(|rate| rate.is_finite() && rate >= 0.0));
        prop_assert!(units::memory_mib(&text).ok().is_none_or(|mib| mib >= 0.into()));
    }
}
