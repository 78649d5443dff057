//! Where an instant falls in the local week.

use std::ops::Range;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::Time;

/// Hours in a week.
pub const WEEK_HOURS: usize = 7 * 24;

/// 1 January 1970 was a Thursday.
const MONDAY_TO_EPOCH: SignedDuration = SignedDuration::from_hours(3 * 24);

/// A zone's wall clock, which looks up its offset only when that may have changed.
pub(crate) struct WeekClock<'z> {
    zone: &'z TimeZone,
    start: Timestamp,
    /// How far into the local week time zero would be at the offset last looked up.
    phase: Time,
    same_offset: Range<Time>,
}

impl<'z> WeekClock<'z> {
    pub fn new(zone: &'z TimeZone, start: Timestamp) -> Self {
        Self { zone, start, phase: Time::ZERO, same_offset: Time::ZERO..Time::ZERO }
    }

    /// The time since Monday 00:00, and when the clocks next change.
    #[inline]
    pub fn read(&mut self, now: Time) -> (Time, Time) {
        if !self.same_offset.contains(&now) {
            self.look_up_offset(now);
        }
        let into_week = (now + self.phase).micros() % Time::WEEK.micros();
        (Time::from_micros(into_week), self.same_offset.end)
    }

    #[cold]
    fn look_up_offset(&mut self, now: Time) {
        let date = now.date(self.start);
        let offset = SignedDuration::from_secs(self.zone.to_offset(date).seconds().into());
        let since_monday = self.start.as_duration() + MONDAY_TO_EPOCH + offset;
        let phase = since_monday.as_micros().rem_euclid(Time::WEEK.micros().into());
        self.phase = Time::from_micros(phase as u64);
        let just_after = (now + Time::from_micros(1)).date(self.start);
        let (last, next) =
            (self.zone.preceding(just_after).next(), self.zone.following(date).next());
        let last = last.map_or(Time::ZERO, |change| Time::of(change.timestamp(), self.start));
        let next = next.map(|change| Time::of(change.timestamp(), self.start));
        self.same_offset = last..next.filter(|&at| at > now).unwrap_or(Time::NEVER);
    }
}
