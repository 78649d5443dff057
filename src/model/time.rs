//! Simulated time.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

use jiff::Timestamp;

/// Whole microseconds: an instant counted from time zero, or the span between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u64);

impl Time {
    /// Time zero, or no time at all.
    pub const ZERO: Self = Self(0);
    /// Later than every event.
    pub const NEVER: Self = Self(u64::MAX);
    /// One second.
    pub const SECOND: Self = Self(1_000_000);
    /// One minute.
    pub const MINUTE: Self = Self::from_secs(60);
    /// One hour.
    pub const HOUR: Self = Self::from_secs(3600);
    /// 24 hours.
    pub const DAY: Self = Self::from_secs(24 * 3600);
    /// Seven days.
    pub const WEEK: Self = Self::DAY.times(7);

    /// From microseconds.
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros)
    }

    /// From whole seconds.
    pub const fn from_secs(secs: u64) -> Self {
        Self::SECOND.times(secs)
    }

    /// To the nearest microsecond. A negative number or NaN gives zero.
    #[inline]
    pub fn from_secs_f64(secs: f64) -> Self {
        Self::SECOND.scaled(secs)
    }

    /// This span times `factor`, to the nearest microsecond and at most 142 years. A negative
    /// factor or NaN gives zero.
    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        // From here on floats are whole numbers, so adding it rounds, in half the steps of a cast.
        const WHOLE: f64 = (1_u64 << 52) as f64;
        let micros = self.0 as i64 as f64 * factor;
        let micros = if micros > 0.0 { micros } else { 0.0 };
        let micros = if micros < WHOLE { micros } else { WHOLE };
        Self((micros + WHOLE).to_bits() - WHOLE.to_bits())
    }

    /// In microseconds.
    pub const fn micros(self) -> u64 {
        self.0
    }

    /// In seconds.
    pub fn secs(self) -> f64 {
        self.0 as f64 / 1e6
    }

    /// The instant of `date`, where time zero is `start`. An earlier date gives zero.
    pub fn of(date: Timestamp, start: Timestamp) -> Self {
        Self(date.duration_since(start).as_micros().max(0) as u64)
    }

    /// The date of this instant, where time zero is `start`.
    pub fn date(self, start: Timestamp) -> Timestamp {
        start.checked_add(Duration::from_micros(self.0)).unwrap_or(Timestamp::MAX)
    }

    /// This span `count` times over.
    pub const fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count))
    }

    /// The first instant from this one on that is `phase` plus a multiple of `period`.
    pub fn next_tick(self, period: Self, phase: Self) -> Self {
        let period = Self(period.0.max(1));
        let phase = Self(phase.0 % period.0);
        phase + period.times((self - phase).0.div_ceil(period.0))
    }
}

impl Add for Time {
    type Output = Self;

    /// Stops at [`Time::NEVER`].
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;

    /// Stops at zero.
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// Exact, and in a form that a scenario accepts: `0s`, `0.25s`, `1h30m`, `7d`.
impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        for (unit, symbol) in [(Self::DAY, 'd'), (Self::HOUR, 'h'), (Self::MINUTE, 'm')] {
            if rest >= unit.0 {
                write!(out, "{}{symbol}", rest / unit.0)?;
                rest %= unit.0;
            }
        }
        if rest > 0 || self.0 == 0 {
            write!(out, "{}s", Self(rest).secs())?;
        }
        Ok(())
    }
}
