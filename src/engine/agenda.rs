//! Which of many seats is due next.

use std::collections::BTreeSet;

use crate::engine::tournament::{Rank, Tournament, rank_by_integer};
use crate::model::{Time, limits};

/// A time since the epoch and a seat in one word, which is as quick as a comparison gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

rank_by_integer!(Entry);

/// No agenda has more seats than there may be running jobs.
const SEAT_BITS: u32 = limits::RUNNING_JOBS.ilog2() + 1;
/// How far past the epoch an entry reaches: 203 days.
const REACH: Time = Time::from_micros(u64::MAX >> SEAT_BITS);

/// Gives each seat at most one time. Equal times come in the order of their seats.
pub(crate) struct Agenda {
    near: Tournament<Entry>,
    epoch: Time,
    /// Beyond the reach of `near`, and so later than all of it.
    distant: BTreeSet<(Time, usize)>,
    next_at: Time,
}

impl Agenda {
    pub fn new(seats: usize) -> Self {
        let near = Tournament::new(seats);
        Self { near, epoch: Time::ZERO, distant: BTreeSet::new(), next_at: Time::NEVER }
    }

    /// Makes room for the seat after the last.
    pub fn add_seat(&mut self, seat: usize) {
        if seat == self.near.seats() {
            self.near.double();
        }
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next_at
    }

    /// The seat that is due, once the clock has reached [`Self::next_at`].
    #[inline(always)]
    pub fn due(&mut self) -> usize {
        if self.near.least() == Entry::EMPTY {
            self.move_epoch(self.next_at);
        }
        self.upcoming()
    }

    /// The seat that is due next, unless that is distant; good enough to prefetch by.
    #[inline]
    pub fn upcoming(&self) -> usize {
        (self.near.least().0 & ((1 << SEAT_BITS) - 1)) as usize
    }

    /// The seat must be empty, and `at` no earlier than `now`.
    #[inline(always)]
    pub fn set(&mut self, seat: usize, at: Time, now: Time) {
        match at.micros() - self.epoch.micros() {
            offset if offset < REACH.micros() => {
                self.near.lower(seat, Entry(offset << SEAT_BITS | seat as u64))
            }
            _ => self.set_distant(seat, at, now),
        }
        self.next_at = self.next_at.min(at);
    }

    /// Empties the seat that is due.
    #[inline(always)]
    pub fn clear(&mut self, seat: usize) {
        self.near.set(seat, Entry::EMPTY);
        self.next_at = match self.near.least() {
            Entry::EMPTY => self.first_distant(),
            Entry(least) => Time::from_micros(self.epoch.micros() + (least >> SEAT_BITS)),
        };
    }

    /// Empties any seat.
    pub fn cancel(&mut self, seat: usize) {
        self.distant.retain(|&(_, other)| other != seat);
        self.clear(seat);
    }

    #[inline(never)]
    fn first_distant(&self) -> Time {
        self.distant.first().map_or(Time::NEVER, |&(at, _)| at)
    }

    #[cold]
    fn set_distant(&mut self, seat: usize, at: Time, now: Time) {
        self.distant.insert((at, seat));
        if (now - self.epoch).times(2) > REACH {
            self.move_epoch(now);
        }
    }

    #[cold]
    fn move_epoch(&mut self, now: Time) {
        let shift = (now - self.epoch).micros() << SEAT_BITS;
        self.near.rekey(|entry| if entry == Entry::EMPTY { entry } else { Entry(entry.0 - shift) });
        self.epoch = now;
        let still_distant = self.distant.split_off(&(now + REACH, 0));
        for (at, seat) in std::mem::replace(&mut self.distant, still_distant) {
            self.set(seat, at, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn agrees_with_a_sorted_set_from_microseconds_to_decades() {
        for seed in 0..200 {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let seats = random.random_range(1..12);
            let (mut agenda, mut sorted, mut now) =
                (Agenda::new(seats), BTreeSet::new(), Time::ZERO);
            for _ in 0..300 {
                let seat = random.random_range(..seats);
                let span = random.random::<u64>() >> random.random_range(14..24 + seed % 40);
                if random.random_bool(0.5) {
                    sorted.retain(|&(_, other)| other != seat);
                    agenda.cancel(seat);
                    sorted.insert((now + Time::from_micros(span), seat));
                    agenda.set(seat, now + Time::from_micros(span), now);
                } else if let Some((at, seat)) = sorted.pop_first() {
                    assert_eq!((agenda.next_at(), agenda.due()), (at, seat), "seed {seed}");
                    agenda.clear(seat);
                    now = at;
                } else {
                    assert_eq!(agenda.next_at(), Time::NEVER, "seed {seed}");
                    now += Time::from_micros(span);
                }
            }
        }
    }
}
