//! The poll that turns schedules' firings into launches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::Rng;

use super::key::{self, Key, Label, Random};
use crate::model::{Catalog, Firings, Model, Settings, ShapeId, Time};

/// Sorts firings by their poll, then by how late that is for them, then by their schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Poll {
    at: Time,
    late: Time,
    seat: usize,
}

pub(super) struct Poller<'m> {
    model: &'m Model,
    schedules: Vec<(ShapeId, Firings<'m>, Random)>,
    next: BinaryHeap<Reverse<Poll>>,
}

impl<'m> Poller<'m> {
    pub fn new(model: &'m Model, catalog: &Catalog, replication: u64) -> Self {
        let end = model.duration.unwrap_or(Time::ZERO).date(model.start);
        let schedules = model.schedules.iter().zip(&catalog.schedules).map(|(each, &shape)| {
            let random = key::stream(model.seed, replication, "schedules", Label::of(&each.name));
            (shape, each.rule.between(model.start, end), random)
        });
        let mut poller = Self { model, schedules: schedules.collect(), next: BinaryHeap::new() };
        (0..model.schedules.len()).for_each(|seat| poller.find_next(seat, None));
        poller
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next.peek().map_or(Time::NEVER, |due| due.0.at)
    }

    /// The next firing, with its schedule's position in the model.
    pub fn take(&mut self) -> Option<(usize, ShapeId, Key)> {
        let Reverse(Poll { at, seat, .. }) = self.next.pop()?;
        self.find_next(seat, Some(at));
        let (shape, _, random) = &mut self.schedules[seat];
        Some((seat, *shape, Key(random.next_u64())))
    }

    /// A poll launches a schedule once, however often it came due, and the most recently due first.
    fn find_next(&mut self, seat: usize, last_poll: Option<Time>) {
        let firings = &mut self.schedules[seat].1;
        let mut times = firings.map(|date| Time::of(date, self.model.start));
        if let Some(due) = times.find(|&due| Some(due) > last_poll) {
            let at = due.next_tick(Settings::SCHEDULE_POLL, Time::ZERO);
            self.next.push(Reverse(Poll { at, late: at - due, seat }));
        }
    }
}
