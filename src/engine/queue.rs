//! The refused jobs, kept so that a pass looks only at those that might start.
//!
//! Each class queues its jobs in turn order, and sleeps on the bench of whatever last refused it:
//! a lock, the control plane, or its placement. A release wakes benches and gates, never jobs.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, VecDeque};

use prefetch_index::prefetch_index;

use super::classes::{ClassId, Classes, GateId, PlacementId};
use super::job::Turn;
use super::{Job, Refusal, Site};
use crate::engine::tournament::{Rank, Tournament, rank_by_integer};
use crate::model::{Catalog, IdVec, LockId, limits};

/// A class, sorted by the turn of its first job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket(u64);

const CLASS_BITS: u32 = limits::SHAPES.ilog2() + 1;

rank_by_integer!(Ticket);

impl Ticket {
    const FIRST: Self = Self(0);

    fn new(turn: Turn, class: ClassId) -> Self {
        Self(turn.0 << CLASS_BITS | u64::from(class.raw()))
    }

    fn turn(self) -> Turn {
        Turn(self.0 >> CLASS_BITS)
    }

    fn class(self) -> ClassId {
        ClassId::from_raw(self.0 as u32 & ((1 << CLASS_BITS) - 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bench {
    Lock(LockId),
    Control,
    Placement(PlacementId),
}

impl Bench {
    #[inline]
    fn of(classes: &Classes, class: ClassId, refusal: Refusal) -> Self {
        let placement = classes.classes[class].placement;
        let seats = || classes.placements[placement].seats.iter();
        let runs_on_controller = || seats().any(|seat| seat.0 == classes.controller_gate());
        match refusal {
            Refusal::Lock(lock) => Self::Lock(lock),
            Refusal::Control if !runs_on_controller() => Self::Control,
            Refusal::Control | Refusal::Groups => Self::Placement(placement),
        }
    }
}

/// Something whose sleepers may be able to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opening {
    Lock(LockId),
    Control,
    Gate(GateId),
}

/// Grows a backlog by half, since doubling could take one that is within the limit past 1 GB.
#[inline]
pub(super) fn make_room<T>(backlog: &mut VecDeque<T>) {
    if backlog.len() == backlog.capacity() {
        backlog.reserve_exact(backlog.len() / 2 + 4);
    }
}

type Sleepers = BinaryHeap<Reverse<Ticket>>;

fn first_of(sleepers: &Sleepers) -> Ticket {
    sleepers.peek().map_or(Ticket::EMPTY, |first| first.0)
}

#[derive(Clone, Default)]
struct Waker<T> {
    sleepers: T,
    is_awake: bool,
}

pub(super) struct Queue {
    jobs: IdVec<ClassId, (VecDeque<Job>, Bench)>,
    sleeping_classes: usize,
    locks: IdVec<LockId, Waker<Sleepers>>,
    control: Waker<Sleepers>,
    placements: IdVec<PlacementId, Sleepers>,
    /// The first ticket of each placement that uses the gate.
    gates: IdVec<GateId, Waker<Tournament<Ticket>>>,
    /// Each with a ticket that is no later than its first; the earliest last.
    awake: Vec<(Ticket, Opening)>,
}

impl Queue {
    pub fn new(catalog: &Catalog, classes: &Classes) -> Self {
        let gate = |seats| Waker { sleepers: Tournament::new(seats), is_awake: false };
        Self {
            jobs: classes.classes.iter().map(|_| (VecDeque::new(), Bench::Control)).collect(),
            sleeping_classes: 0,
            locks: catalog.locks.iter().map(|_| Waker::default()).collect(),
            control: Waker::default(),
            placements: classes.placements.iter().map(|_| Sleepers::new()).collect(),
            gates: classes.gates.iter().map(|each| gate(each.placements.len())).collect(),
            awake: vec![],
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.sleeping_classes == 0
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    #[inline]
    pub fn jobs_of(&self, class: ClassId) -> &VecDeque<Job> {
        &self.jobs[class].0
    }

    pub fn all_jobs(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter().flat_map(|(jobs, _)| jobs)
    }

    /// Adds a refused job, and says where in its class it stands.
    #[inline(always)]
    pub fn join(&mut self, classes: &Classes, job: &Job, refusal: Refusal) -> usize {
        let class = classes.of_shape[job.shape];
        let jobs = &mut self.jobs[class].0;
        make_room(jobs);
        match jobs.back() {
            None => {
                jobs.push_back(*job);
                self.sleeping_classes += 1;
                self.sleep(
                    classes,
                    Ticket::new(job.turn(), class),
                    Bench::of(classes, class, refusal),
                );
                0
            }
            Some(last) if last.turn() < job.turn() => {
                jobs.push_back(*job);
                prefetch_index(jobs.as_slices().0, jobs.len() + 1);
                jobs.len() - 1
            }
            Some(_) => self.join_late(classes, class, *job),
        }
    }

    /// The job's dependencies held it up while later jobs joined.
    #[inline(never)]
    fn join_late(&mut self, classes: &Classes, class: ClassId, job: Job) -> usize {
        let ticket = Ticket::new(job.turn(), class);
        let (jobs, bench) = &mut self.jobs[class];
        let position = jobs.partition_point(|other| other.turn() < job.turn());
        jobs.insert(position, job);
        if position == 0 {
            let bench = *bench;
            self.rearrange(classes, bench, |sleepers| {
                sleepers.retain(|other| other.0.class() != class);
                sleepers.push(Reverse(ticket));
            });
        }
        position
    }

    /// Removes the first job of the class that [`Self::next_before`] named.
    #[inline(always)]
    pub fn leave(&mut self, classes: &Classes, class: ClassId) {
        let (jobs, bench) = &mut self.jobs[class];
        let (_, bench) = (jobs.pop_front(), *bench);
        // A backlog is far larger than the cache.
        prefetch_index(jobs.as_slices().0, 2);
        let next = jobs.front().map(|next| Ticket::new(next.turn(), class));
        self.sleeping_classes -= usize::from(next.is_none());
        self.rearrange(classes, bench, |sleepers| match (sleepers.peek_mut(), next) {
            (Some(mut first), Some(next)) => first.0 = next,
            (first, _) => _ = first.map(PeekMut::pop),
        });
    }

    /// Moves the class that [`Self::next_before`] named to the bench of what now refuses it.
    pub fn refuse(&mut self, classes: &Classes, class: ClassId, refusal: Refusal) {
        let (old, new) = (self.jobs[class].1, Bench::of(classes, class, refusal));
        if new == old {
            return;
        }
        let mut first = None;
        self.rearrange(classes, old, |sleepers| first = sleepers.pop());
        if let Some(Reverse(ticket)) = first {
            self.sleep(classes, ticket, new);
        }
    }

    #[inline]
    fn sleep(&mut self, classes: &Classes, ticket: Ticket, bench: Bench) {
        self.jobs[ticket.class()].1 = bench;
        self.rearrange(classes, bench, |sleepers| sleepers.push(Reverse(ticket)));
    }

    #[inline(always)]
    fn rearrange(&mut self, classes: &Classes, bench: Bench, change: impl FnOnce(&mut Sleepers)) {
        let sleepers = match bench {
            Bench::Lock(lock) => &mut self.locks[lock].sleepers,
            Bench::Control => &mut self.control.sleepers,
            Bench::Placement(placement) => &mut self.placements[placement],
        };
        let before = first_of(sleepers);
        change(sleepers);
        let first = first_of(sleepers);
        if let Bench::Placement(placement) = bench
            && first != before
        {
            for &(gate, seat) in &classes.placements[placement].seats {
                self.gates[gate].sleepers.set(seat as usize, first);
            }
        }
    }

    #[inline(always)]
    fn state_of(&mut self, opening: Opening) -> (&mut bool, Ticket) {
        let bench = match opening {
            Opening::Lock(lock) => &mut self.locks[lock],
            Opening::Control => &mut self.control,
            Opening::Gate(gate) => {
                let gate = &mut self.gates[gate];
                return (&mut gate.is_awake, gate.sleepers.least());
            }
        };
        (&mut bench.is_awake, first_of(&bench.sleepers))
    }

    #[inline(always)]
    pub fn wake(&mut self, opening: Opening) {
        let (is_awake, first) = self.state_of(opening);
        if first != Ticket::EMPTY && !*is_awake {
            *is_awake = true;
            self.awake.push((Ticket::FIRST, opening));
        }
    }

    pub fn wake_gates(&mut self) {
        self.gates.indices().for_each(|gate| self.wake(Opening::Gate(gate)));
    }

    /// After a pass that was cut short: jobs may join and locks may free before the next.
    pub fn forget_tickets(&mut self) {
        self.awake.iter_mut().for_each(|(ticket, _)| *ticket = Ticket::FIRST);
    }

    /// The class of the earliest job before `turn` that is worth a look.
    #[inline(always)]
    pub fn next_before(&mut self, turn: Turn, classes: &Classes, site: &Site) -> Option<ClassId> {
        loop {
            let (earliest, others) = self.awake.split_last()?;
            let opening = (earliest.0.turn() < turn).then_some(earliest.1)?;
            let (position, rival) = (others.len(), others.last().map_or(Ticket::EMPTY, |it| it.0));
            let first = match opening {
                Opening::Lock(lock) if site.is_full(lock) => Ticket::EMPTY,
                Opening::Control if site.control_allowance() < 0 => Ticket::EMPTY,
                Opening::Lock(_) | Opening::Control => self.state_of(opening).1,
                Opening::Gate(gate) => {
                    let largest = site.largest_worth_a_look(classes.group_of(gate));
                    let (sleepers, gate) = (&self.gates[gate].sleepers, &classes.gates[gate]);
                    match gate.extremes() {
                        [smallest, _] if largest < smallest => Ticket::EMPTY,
                        [_, widest] if largest >= widest => sleepers.least(),
                        _ => sleepers.least_of_first(gate.admitted(largest)),
                    }
                }
            };
            if first == Ticket::EMPTY {
                self.awake.pop();
                *self.state_of(opening).0 = false;
            } else if first <= rival {
                self.awake[position].0 = first;
                return (first.turn() < turn).then(|| first.class());
            } else {
                self.awake.pop();
                let position = self.awake.partition_point(|other| other.0 > first);
                self.awake.insert(position, (first, opening));
            }
        }
    }
}
