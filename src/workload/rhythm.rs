//! A clock that runs as fast as a rhythm's weight, which turns a steady stream into one that
//! follows the hour and the weekday.

use jiff::Timestamp;

use crate::model::{Rhythm, Time, WEEK_HOURS, WeekClock};

const HOUR_SECS: f64 = 3600.0;
const WEEK_SECS: f64 = HOUR_SECS * WEEK_HOURS as f64;

pub(super) struct RhythmClock<'m> {
    rhythm: &'m Rhythm,
    wall: WeekClock<'m>,
    end: Time,
    /// Weighted seconds from Monday 00:00 to the beginning of each hour, and to the week's end.
    elapsed: [f64; WEEK_HOURS + 1],
}

impl<'m> RhythmClock<'m> {
    pub fn new(rhythm: &'m Rhythm, start: Timestamp, end: Time) -> Self {
        let mut elapsed = [0.0; WEEK_HOURS + 1];
        for (hour, weight) in rhythm.weights.iter().enumerate() {
            elapsed[hour + 1] = elapsed[hour] + weight * HOUR_SECS;
        }
        Self { rhythm, wall: WeekClock::new(&rhythm.time_zone, start), end, elapsed }
    }

    /// When `weighted_secs` will have passed from `now` on; never, if not before the end.
    #[inline(never)]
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
        let (local, change) = self.wall.read(now);
        (local.secs(), change.min(self.end) - now)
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
