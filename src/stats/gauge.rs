//! A level that changes over time.

use crate::model::Time;

/// A level summed over time, in microseconds. Whole numbers add up alike in any order.
pub(super) type Area = u128;

/// A level that lasts no time counts as neither a peak nor a floor.
#[derive(Clone, Debug)]
pub(super) struct Gauge {
    level: u64,
    since: Time,
    area: Area,
    area_at_cut: Area,
    peak: u64,
    floor: u64,
}

/// What a gauge showed between two cuts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub area: Area,
    pub peak: u64,
    pub floor: u64,
}

impl Default for Gauge {
    fn default() -> Self {
        Self { level: 0, since: Time::ZERO, area: 0, area_at_cut: 0, peak: 0, floor: u64::MAX }
    }
}

impl Gauge {
    #[inline]
    pub fn level(&self) -> u64 {
        self.level
    }

    #[inline]
    pub fn shift(&mut self, now: Time, by: i64) {
        if now > self.since {
            (self.area, self.since) = (self.area_until(now), now);
            (self.peak, self.floor) = (self.peak.max(self.level), self.floor.min(self.level));
        }
        self.level = self.level.wrapping_add_signed(by);
    }

    #[inline]
    pub fn area_until(&self, now: Time) -> Area {
        self.area + Area::from(self.level) * Area::from((now - self.since).micros())
    }

    pub fn cut(&mut self, now: Time) -> Stretch {
        self.shift(now, 0);
        let Self { area, area_at_cut, peak, floor, .. } = *self;
        (self.area_at_cut, self.peak, self.floor) = (area, 0, u64::MAX);
        Stretch { area: area - area_at_cut, peak, floor: floor.min(peak) }
    }
}
