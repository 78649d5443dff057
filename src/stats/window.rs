//! The part of a run that is measured, and the segments of it in which a queue's trend is judged.

use crate::model::{Model, Time};

pub(super) const MOST_SEGMENTS: usize = 4;

/// What the time up to a [`Mark`], since the mark before, counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Period {
    Warmup,
    Measured,
    /// Measured, and one step of the trend.
    Segment,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub at: Time,
    pub closes: Period,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub from: Time,
    /// `duration`, or else the last job's end.
    pub until: Time,
    /// Waits count for jobs created before this.
    created_before: Time,
    /// When work stops arriving.
    trend_until: Time,
}

impl Window {
    pub fn new(model: &Model, end: Time) -> Self {
        let (from, until) = (model.warmup, end.max(model.warmup));
        let last_launch = model.launches.last().map_or(from, |launch| launch.at);
        Self {
            from,
            until,
            created_before: model.duration.unwrap_or(Time::NEVER),
            trend_until: model.duration.unwrap_or(last_launch).clamp(from, until),
        }
    }

    pub fn length(&self) -> Time {
        self.until - self.from
    }

    #[inline]
    pub fn covers_creation(&self, created: Time) -> bool {
        (self.from..self.created_before).contains(&created)
    }

    #[inline]
    pub fn overlap(&self, from: Time, until: Time) -> Time {
        until.min(self.until) - from.max(self.from)
    }

    /// The last first. Segments are whole weeks or days where two fit, so that a busy afternoon is
    /// not taken for growth.
    pub fn marks(&self) -> Vec<Mark> {
        let span = (self.trend_until - self.from).micros();
        let rhythms = [Time::WEEK, Time::DAY].map(Time::micros);
        let unit = rhythms.into_iter().find(|unit| span / unit >= 2).unwrap_or(1);
        let count = (span / unit).min(MOST_SEGMENTS as u64);
        let length = Time::from_micros((span / unit).checked_div(count).unwrap_or(0) * unit);
        let back = |segments| self.trend_until - length.times(segments);
        let mut marks = vec![Mark { at: self.until, closes: Period::Measured }];
        marks.extend((0..count).map(|later| Mark { at: back(later), closes: Period::Segment }));
        marks.push(Mark { at: back(count), closes: Period::Measured });
        marks.push(Mark { at: self.from, closes: Period::Warmup });
        marks
    }
}
