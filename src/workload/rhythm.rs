//! A clock that runs as fast as a rhythm's weight, which turns a steady stream into one that
//! follows the hour and the weekday.

use jiff::{SignedDuration, Timestamp};

use crate::model::{Rhythm, Time, WEEK_HOURS};

const HOUR_SECS: f64 = 3600.0;
const WEEK_SECS: f64 = HOUR_SECS * WEEK_HOURS as f64;
/// 1 January 1970 was a Thursday.
const MONDAY_TO_EPOCH: SignedDuration = SignedDuration::from_hours(3 * 24);

pub(super) struct RhythmClock<'m> {
    rhythm: &'m Rhythm,
    start: Timestamp,
    end: Time,
    /// Weighted seconds from Monday 00:00 to the beginning of each hour, and to the week's end.
    elapsed: [f64; WEEK_HOURS + 1],
    /// How far into the local week time zero would be at the offset now in force.
    phase: Time,
    /// When that offset ends.
    offset_until: Time,
}

impl<'m> RhythmClock<'m> {
    pub fn new(rhythm: &'m Rhythm, start: Timestamp, end: Time) -> Self {
        let mut elapsed = [0.0; WEEK_HOURS + 1];
        for (hour, weight) in rhythm.weights.iter().enumerate() {
            elapsed[hour + 1] = elapsed[hour] + weight * HOUR_SECS;
        }
        Self { rhythm, start, end, elapsed, phase: Time::ZERO, offset_until: Time::ZERO }
    }

    /// When `weighted_secs` will have passed from `now` on; never, if not before the end.
    pub fn after(&mut self, mut now: Time, mut weighted_secs: f64) -> Time {
        while now < self.end {
            let (local, left) = self.stretch_from(now);
            let from = self.weighted(local);
            let in_stretch = self.weighted(local + left.secs()) - from;
            if weighted_secs < in_stretch {
                return now + Time::from_secs_f64(self.local(from + weighted_secs) - local);
            }
            weighted_secs -= in_stretch;
            now += left;
        }
        Time::NEVER
    }

    /// The weighted seconds from time zero to the end.
    pub fn total(mut self) -> f64 {
        let (mut now, mut total) = (Time::ZERO, 0.0);
        while now < self.end {
            let (local, left) = self.stretch_from(now);
            total += self.weighted(local + left.secs()) - self.weighted(local);
            now += left;
        }
        total
    }

    /// The seconds into the local week, and the time to the next clock change or the end.
    fn stretch_from(&mut self, now: Time) -> (f64, Time) {
        if now >= self.offset_until {
            self.look_up_offset(now);
        }
        let local = Time::from_micros((now + self.phase).micros() % Time::WEEK.micros());
        (local.secs(), self.offset_until - now)
    }

    fn look_up_offset(&mut self, now: Time) {
        let (zone, date) = (&self.rhythm.time_zone, now.date(self.start));
        let offset = SignedDuration::from_secs(zone.to_offset(date).seconds().into());
        let since_monday = self.start.as_duration() + MONDAY_TO_EPOCH + offset;
        let phase = since_monday.as_micros().rem_euclid(Time::WEEK.micros().into());
        self.phase = Time::from_micros(phase as u64);
        let change = zone.following(date).next().map(|next| Time::of(next.timestamp(), self.start));
        self.offset_until = change.filter(|&at| at > now).map_or(self.end, |at| at.min(self.end));
    }

    fn weighted(&self, local_secs: f64) -> f64 {
        let hours = (local_secs / HOUR_SECS) as usize;
        let (weeks, hour) = (hours / WEEK_HOURS, hours % WEEK_HOURS);
        weeks as f64 * self.elapsed[WEEK_HOURS]
            + self.elapsed[hour]
            + (local_secs - hours as f64 * HOUR_SECS) * self.rhythm.weights[hour]
    }

    fn local(&self, weighted_secs: f64) -> f64 {
        let week = self.elapsed[WEEK_HOURS];
        let rest = weighted_secs % week;
        let weeks = ((weighted_secs - rest) / week).round();
        let hour = self.elapsed[1..WEEK_HOURS].partition_point(|&ends| ends <= rest);
        let into_hour = (rest - self.elapsed[hour]) / self.rhythm.weights[hour];
        weeks * WEEK_SECS + hour as f64 * HOUR_SECS + into_hour
    }
}
