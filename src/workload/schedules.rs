//! The poll that turns schedules' firings into launches.

use rand::Rng;

use super::Firing;
use super::key::{self, Key, Label, Random};
use crate::model::{Catalog, Firings, Model, Settings, ShapeId, Time};
use crate::tournament::{Rank, Tournament, rank_by_integer};

/// Sorts firings by their poll, then by how late that is for them, then by their schedule's seat.
#[derive(Clone, Copy, Debug)]
struct Poll(u128);

rank_by_integer!(Poll);

impl Poll {
    fn new(at: Time, late: Time, seat: usize) -> Self {
        Self(u128::from(at.micros()) << 64 | u128::from(late.micros()) << 32 | seat as u128)
    }

    #[inline]
    fn at(self) -> Time {
        Time::from_micros((self.0 >> 64) as u64)
    }

    fn seat(self) -> usize {
        self.0 as u32 as usize
    }
}

pub(super) struct Poller<'m> {
    model: &'m Model,
    schedules: Vec<(ShapeId, Firings<'m>, Random)>,
    next: Tournament<Poll>,
}

impl<'m> Poller<'m> {
    pub fn new(model: &'m Model, catalog: &Catalog, replication: u64) -> Self {
        let end = model.duration.unwrap_or(Time::ZERO).date(model.start);
        let schedules = model.schedules.iter().zip(&catalog.schedules).map(|(each, &shape)| {
            let random = key::stream(model.seed, replication, "schedules", Label::of(&each.name));
            (shape, each.rule.between(model.start, end), random)
        });
        let next = Tournament::new(model.schedules.len());
        let mut poller = Self { model, schedules: schedules.collect(), next };
        (0..model.schedules.len()).for_each(|seat| poller.find_next(seat, None));
        poller
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next.least().at()
    }

    #[inline(never)]
    pub fn take(&mut self) -> Firing {
        let due = self.next.least();
        self.find_next(due.seat(), Some(due.at()));
        let (shape, _, random) = &mut self.schedules[due.seat()];
        Firing { schedule: Some(due.seat()), ..Firing::single(*shape, Key(random.next_u64())) }
    }

    /// A poll launches a schedule once, however often it came due, and the most recently due first.
    fn find_next(&mut self, seat: usize, last_poll: Option<Time>) {
        let firings = &mut self.schedules[seat].1;
        let mut times = firings.map(|date| Time::of(date, self.model.start));
        let due = times.find(|&at| Some(at) > last_poll).map_or(Poll::EMPTY, |at| {
            let poll = at.next_tick(Settings::SCHEDULE_POLL, Time::ZERO);
            Poll::new(poll, poll - at, seat)
        });
        self.next.set(seat, due);
    }
}
