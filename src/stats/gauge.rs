//! A level that changes over time.

use std::hint::select_unpredictable;

use crate::model::Time;

/// A level summed over time, in microseconds. Whole numbers add up alike in any order.
pub(super) type Area = u128;

#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Gauge {
    level: u64,
    since: Time,
    /// The sum of each change times its instant. The area is the level times the time, less this.
    moment: i128,
    peak: u64,
    area_at_cut: Area,
}

/// What a gauge showed between two cuts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub area: Area,
    pub peak: u64,
}

impl Gauge {
    #[inline]
    pub fn level(&self) -> u64 {
        self.level
    }

    #[inline]
    pub fn shift(&mut self, now: Time, by: i64) {
        // A level that lasts no time is no peak.
        self.peak = self.peak.max(select_unpredictable(now > self.since, self.level, 0));
        self.since = now;
        self.moment += i128::from(by) * i128::from(now.micros() as i64);
        self.level = self.level.wrapping_add_signed(by);
    }

    pub fn area_until(&self, now: Time) -> Area {
        (i128::from(self.level) * i128::from(now.micros()) - self.moment) as Area
    }

    pub fn cut(&mut self, now: Time) -> Stretch {
        self.shift(now, 0);
        let area = self.area_until(now);
        let before = std::mem::replace(&mut self.area_at_cut, area);
        Stretch { area: area - before, peak: std::mem::take(&mut self.peak) }
    }
}
