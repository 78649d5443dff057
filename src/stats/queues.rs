//! The length of each row's queue, and whether it keeps growing.

use smallvec::SmallVec;

use super::gauge::{Area, Gauge};
use super::window::{MOST_SEGMENTS, Mark, Period};
use crate::model::Time;

#[derive(Clone, Debug, Default)]
pub(super) struct QueueTally {
    pub area: Area,
    pub peak: u64,
    /// The jobs that joined it within the window.
    joins: u64,
    /// The shortest that it was in each segment.
    floors: SmallVec<[u32; MOST_SEGMENTS]>,
}

#[derive(Clone, Debug)]
pub(super) struct Queue {
    pub length: Gauge,
    floor: u64,
    joins: u64,
    pub tally: QueueTally,
}

impl Queue {
    pub fn new() -> Self {
        Self { length: Gauge::default(), floor: u64::MAX, joins: 0, tally: QueueTally::default() }
    }

    #[inline]
    pub fn shift(&mut self, now: Time, by: i64) {
        // A low point is where it stops falling.
        if by >= 0 {
            self.floor = self.floor.min(self.length.level());
        }
        self.length.shift(now, by);
        self.joins += u64::from(by > 0);
    }

    pub fn cut(&mut self, mark: Mark) {
        self.shift(mark.at, 0);
        let (stretch, joins) = (self.length.cut(mark.at), std::mem::take(&mut self.joins));
        let floor = std::mem::replace(&mut self.floor, u64::MAX).min(stretch.peak);
        if mark.closes != Period::Warmup {
            self.tally.area += stretch.area;
            self.tally.peak = self.tally.peak.max(stretch.peak);
            self.tally.joins += joins;
            self.tally.floors.extend((mark.closes == Period::Segment).then_some(floor as u32));
        }
    }
}

/// Whether the queue's low point rises from each segment to the next, and by more than chance
/// explains. At exactly full load, a queue that N jobs join wanders by about the root of N.
pub(super) fn keeps_growing<'a>(replications: impl Iterator<Item = &'a QueueTally>) -> bool {
    let (mut floors, mut joins, mut count) = (Vec::<f64>::new(), 0.0, 0.0_f64);
    for tally in replications {
        floors.resize(floors.len().max(tally.floors.len()), 0.0);
        floors.iter_mut().zip(&tally.floors).for_each(|(sum, &floor)| *sum += f64::from(floor));
        (joins, count) = (joins + tally.joins as f64, count + 1.0);
    }
    let [first, .., last] = floors[..] else { return false };
    let by_chance = (1.0 + 2.0 / count.sqrt()) * (joins / count).sqrt();
    floors.is_sorted_by(|one, next| one < next) && (last - first) / count > by_chance
}
