//! Goals and gates.

#![no_main]

use forkcast::model::{Gate, Goal, Measure};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    _ = (text.parse::<Gate>(), text.parse::<Measure>());
    if let Ok(goal) = text.parse::<Goal>() {
        assert!(goal.limit.is_finite() && goal.limit >= 0.0);
        assert_eq!(goal.measure.to_string().parse(), Ok(goal.measure));
    }
});
