//! Numbers and names as people read them.

use forkcast::report::human;
use forkcast::scenario::units;
use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::support::seeded;

#[test]
fn rounding_carries_into_the_next_unit() {
    let times = [0.0, 0.25, 0.9996, 2.9125, 59.96, 245.0, 3599.6, 5400.0, 86_399.0, 90_000.0];
    assert_eq!(
        times.map(human::secs),
        ["0s", "250ms", "1s", "2.91s", "1m", "4m05s", "1h", "1h30m", "1d", "1d01h"]
    );
    let numbers = [-0.0, 1e-5, 0.25, 99.96, 999.5, -1_234_567.0];
    assert_eq!(numbers.map(human::number), ["0", "<0.001", "0.25", "100", "1,000", "-1,234,567"]);
    assert_eq!(
        [0.0, 1e-5, 0.9, 0.9999, 1.0].map(human::share),
        ["0%", "<0.1%", "90%", ">99.9%", "100%"]
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_time_reads_back_closely(power in -3.0..8.0) {
        let secs = 10_f64.powf(power);
        let read = units::time(&human::secs(secs)).unwrap().secs();
        prop_assert!((read / secs - 1.0).abs() < 0.025);
    }

    #[test]
    fn a_clipped_name_fits(name in "(?s).{0,60}", width in 1..40_usize) {
        let clipped = human::clipped(&name, width);
        prop_assert!(clipped.width() <= width && !clipped.contains(char::is_control));
    }
}
