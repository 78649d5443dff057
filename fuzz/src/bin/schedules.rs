//! Recurrence rules, read and expanded.

#![no_main]

use forkcast::model::Recurrence;
use jiff::Timestamp;
use libfuzzer_sys::fuzz_target;

const WINDOWS: [[&str; 2]; 3] = [
    ["2025-01-06T00:00Z", "2027-01-01T00:00Z"],
    ["1969-12-01T00:00Z", "1970-02-01T00:00Z"],
    ["9999-11-01T00:00Z", "9999-12-30T22:00Z"],
];

fuzz_target!(|text: &str| {
    let Ok(rule) = Recurrence::parse(text) else { return };
    for window in WINDOWS {
        let [from, until] = window.map(|date| date.parse::<Timestamp>().unwrap());
        let firings = Vec::from_iter(rule.between(from, until).take(100));
        assert!(firings.is_sorted_by(|one, next| one < next));
        assert!(firings.iter().all(|at| (from..until).contains(at)));
        // Where a window begins changes no firing.
        let later = &firings[firings.len() / 2..];
        if let Some(&middle) = later.first() {
            assert_eq!(Vec::from_iter(rule.between(middle, until).take(later.len())), later);
        }
    }
});
