//! Running totals of time by cause.

use std::array;
use std::ops::{Add, Sub};

use super::{Cause, Waited};
use crate::model::Time;

const QUEUE_CAUSES: usize = Cause::Cycle as usize + 1;

/// Microseconds for each cause up to [`Cause::Cycle`], which holds the time not yet settled.
/// Only differences between readings mean anything, so a part may be negative.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading([i64; QUEUE_CAUSES]);

impl Reading {
    #[inline]
    pub fn plus(mut self, cause: Cause, micros: i64) -> Self {
        self.0[cause as usize] += micros;
        self
    }

    #[inline]
    pub fn unsettled(&self) -> i64 {
        self.0[Cause::Cycle as usize]
    }

    #[inline]
    pub fn settle_as(&mut self, cause: Cause) {
        self.0[cause as usize] += std::mem::take(&mut self.0[Cause::Cycle as usize]);
    }

    #[inline]
    pub fn waited(self) -> Waited {
        let part = |cause| self.0.get(cause).map_or(0, |&micros| micros as u64);
        Waited(array::from_fn(|cause| Time::from_micros(part(cause))))
    }
}

impl Add for Reading {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|cause| self.0[cause] + other.0[cause]))
    }
}

impl Sub for Reading {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|cause| self.0[cause] - other.0[cause]))
    }
}

/// Counts time towards one cause at a time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub cause: Cause,
    since: Time,
    before: Reading,
}

impl Clock {
    #[inline]
    pub fn new(cause: Cause, now: Time) -> Self {
        Self { cause, since: now, before: Reading::default() }
    }

    #[inline]
    pub fn read(&self, now: Time) -> Reading {
        self.before.plus(self.cause, (now - self.since).micros() as i64)
    }

    #[inline]
    pub fn switch(&mut self, cause: Cause, now: Time) {
        self.before.0[self.cause as usize] += (now - self.since).micros() as i64;
        (self.cause, self.since) = (cause, now);
    }

    /// Gives the unsettled time to the present cause.
    #[inline]
    pub fn settle(&mut self) {
        self.before.settle_as(self.cause);
    }
}
