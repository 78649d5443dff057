//! Splits waits by cause at a cost that grows with the waiting classes, never with their jobs.
//!
//! Each placement has a clock. A class follows it, except while a lock holds the class, and a job
//! reads its class when it joins and when it leaves. Time in which nothing refuses a job runs as
//! [`Cause::Cycle`], and stays so only if the next pass starts the job.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;

use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use super::clock::{Clock, Reading};
use super::roster::Roster;
use super::{Cause, Waited};
use crate::engine::classes::{ClassId, Classes, GateId, PlacementId};
use crate::engine::job::Turn;
use crate::engine::queue::{Queue, make_room};
use crate::engine::site::Allowance;
use crate::engine::{Job, Site, Spot};
use crate::model::{Catalog, IdVec, LockId, Shape, Time};

/// What the ledger needs to see of the engine.
pub(in crate::engine) struct Moment<'a> {
    pub now: Time,
    pub site: &'a Site<'a>,
    pub classes: &'a Classes,
    pub queue: &'a Queue,
}

#[derive(Default)]
struct ClassAccount {
    /// The kind of lock that holds the class, if any.
    lock: Option<Cause>,
    /// Added to the clock that the class follows, so that its reading never jumps.
    offset: Reading,
    /// What each of its jobs read on joining.
    joined: VecDeque<Reading>,
    /// A pass that changes the cause part-way through the class settles the jobs before that turn
    /// differently. These are the differences, and their sum.
    before_turn: BTreeMap<Turn, Reading>,
    before_any_turn: Reading,
    lock_seats: SmallVec<[(LockId, u32); 3]>,
    placement_seat: u32,
}

#[derive(Default)]
pub(in crate::engine) struct Ledger {
    classes: IdVec<ClassId, ClassAccount>,
    /// With the waiting classes that follow each clock.
    placements: IdVec<PlacementId, (Clock, Roster<ClassId, ()>)>,
    locks: IdVec<LockId, Roster<ClassId, bool>>,
    gates: IdVec<GateId, Roster<PlacementId, Allowance>>,
    lacked_control: bool,
    touched_locks: Vec<LockId>,
    touched_gates: Vec<GateId>,
    unsettled_classes: Vec<ClassId>,
    unsettled_placements: Vec<PlacementId>,
    /// The waits of the running jobs, by slot.
    kept: Vec<Waited>,
}

impl Ledger {
    pub fn new(catalog: &Catalog, classes: &Classes) -> Self {
        let idle = || (Clock::new(Cause::Capacity, Time::ZERO), Roster::new(vec![]));
        let mut ledger = Self {
            placements: classes.placements.iter().map(|_| idle()).collect(),
            locks: catalog.locks.iter().map(|_| Roster::new(vec![])).collect(),
            gates: classes.gates.iter().map(|gate| Roster::new(gate.placements.clone())).collect(),
            ..Self::default()
        };
        for (id, class) in classes.classes.iter_enumerated() {
            let locks = catalog.shapes[class.shape].waits_for.iter();
            ledger.classes.push(ClassAccount {
                lock_seats: locks.map(|&lock| (lock, ledger.locks[lock].enrol(id))).collect(),
                placement_seat: ledger.placements[class.placement].1.enrol(id),
                ..ClassAccount::default()
            });
        }
        ledger
    }

    #[inline]
    pub fn keep(&mut self, slot: usize, waited: Waited) {
        match self.kept.get_mut(slot) {
            Some(kept) => *kept = waited,
            None => self.kept.resize(slot + 1, waited),
        }
    }

    #[inline]
    pub fn add_startup(&mut self, slot: usize, startup: Time) {
        self.kept[slot].add(Cause::Startup, startup);
    }

    #[inline]
    pub fn kept(&self, slot: usize) -> &Waited {
        &self.kept[slot]
    }

    /// A job has taken or given up these locks and this spot.
    #[inline]
    pub fn touch(&mut self, site: &Site, shape: &Shape, spot: Option<&Spot>) {
        for &lock in &shape.holds {
            self.touched_locks.extend(self.locks[lock].touch().then_some(lock));
        }
        if let Some(spot) = spot {
            site.each_group_of(spot, |group| self.touch_gate(group.into()));
            self.touch_gate(self.gates.last_idx());
        }
    }

    #[inline]
    pub fn touch_gate(&mut self, gate: GateId) {
        if self.gates[gate].touch() {
            self.touched_gates.push(gate);
        }
    }

    pub fn touch_gates(&mut self) {
        self.gates.indices().for_each(|gate| self.touch_gate(gate));
    }

    #[inline]
    pub fn has_unsettled_time(&self) -> bool {
        !(self.unsettled_classes.is_empty() && self.unsettled_placements.is_empty())
    }

    /// Brings every cause up to date. Within a pass, `turn` is that of the job that changed things.
    #[inline(always)]
    pub fn update(&mut self, at: &Moment, turn: Option<Turn>) {
        let control_has_changed = self.lacked_control != (at.site.control_allowance() < 0);
        if control_has_changed || !self.touched_gates.is_empty() || !self.touched_locks.is_empty() {
            self.update_touched(at, turn, control_has_changed);
        }
    }

    fn update_touched(&mut self, at: &Moment, turn: Option<Turn>, control_has_changed: bool) {
        if control_has_changed {
            self.lacked_control = !self.lacked_control;
            let waiting = self.placements.indices().filter(|&id| !self.placements[id].1.is_empty());
            let waiting: Vec<_> = waiting.collect();
            waiting.into_iter().for_each(|id| self.update_placement(at, id, turn));
        }
        while let Some(gate) = self.touched_gates.pop() {
            self.update_gate(at, gate, turn);
        }
        while let Some(lock) = self.touched_locks.pop() {
            let is_full = at.site.is_full(lock);
            if self.locks[lock].look(is_full) != is_full {
                let waiting: SmallVec<[_; 16]> = self.locks[lock].present().collect();
                waiting.into_iter().for_each(|class| self.update_class(at, class, turn));
            }
        }
    }

    fn update_gate(&mut self, at: &Moment, gate: GateId, turn: Option<Turn>) {
        // Only an impact between an allowance's old and new value can have another cause.
        let (mut least, mut most) = (0, i64::MAX);
        let new = allowance(at, gate);
        let old = self.gates[gate].look(new);
        if at.classes.group_of(gate).is_some() {
            let pairs = [
                (old.by_caps, new.by_caps),
                (old.by_nodes, new.by_nodes),
                (old.overall, new.overall),
            ];
            (least, most) = (i64::MAX, 0);
            for (old, new) in pairs.into_iter().filter(|(old, new)| old != new) {
                (least, most) = (least.min(old).min(new), most.max(old).max(new));
            }
        }
        let seats = at.classes.gates[gate].admitted(least)..at.classes.gates[gate].admitted(most);
        if !seats.is_empty() {
            let waiting: SmallVec<[_; 32]> = self.gates[gate].present_in(seats).collect();
            waiting.into_iter().for_each(|id| self.update_placement(at, id, turn));
        }
    }

    fn update_placement(&mut self, at: &Moment, id: PlacementId, turn: Option<Turn>) {
        let old = self.placements[id].0.cause;
        let new = at.site.placement_cause(at.classes.placements[id].shape);
        if new == old {
            return;
        }
        if let Some(turn) = turn.filter(|_| old != Cause::Cycle && new != Cause::Cycle) {
            let following: Vec<_> = self.placements[id].1.present().collect();
            following.into_iter().for_each(|class| self.split(at, class, turn, old, new));
        }
        self.placements[id].0.switch(new, at.now);
        self.unsettled_placements.extend((new == Cause::Cycle).then_some(id));
    }

    fn update_class(&mut self, at: &Moment, class: ClassId, turn: Option<Turn>) {
        let lock = at.site.lock_cause(at.classes.classes[class].shape);
        if lock == self.classes[class].lock {
            return;
        }
        if let (Some(turn), Some(new)) = (turn, lock) {
            self.split(at, class, turn, self.cause_of(at, class), new);
        }
        let reading = self.read(at, class);
        self.unfollow(at, class);
        self.follow(at, class, lock, reading);
    }

    /// The pass has already refused the jobs before `turn`, and for the `old` cause.
    fn split(&mut self, at: &Moment, class: ClassId, turn: Turn, old: Cause, new: Cause) {
        let jobs = at.queue.jobs_of(class);
        let (Some(first), Some(last)) = (jobs.front(), jobs.back()) else { return };
        let unsettled = self.read(at, class).unsettled();
        if first.turn() < turn && unsettled > 0 {
            let difference = Reading::default().plus(old, unsettled).plus(new, -unsettled);
            let account = &mut self.classes[class];
            let entry = account.before_turn.entry(turn.min(Turn(last.turn().0 + 1))).or_default();
            *entry = *entry + difference;
            account.before_any_turn = account.before_any_turn + difference;
        }
    }

    /// The pass is over: unsettled time goes to whatever now refuses the jobs that it left.
    #[inline]
    pub fn settle(&mut self, classes: &Classes) {
        if !self.has_unsettled_time() {
            return;
        }
        let placements = &mut self.placements;
        self.unsettled_classes.retain(|&id| {
            let account = &mut self.classes[id];
            let cause = account.lock.unwrap_or(placements[classes.classes[id].placement].0.cause);
            account.offset.settle_as(cause);
            cause == Cause::Cycle && !account.joined.is_empty()
        });
        self.unsettled_placements.retain(|&id| {
            let (clock, following) = &mut placements[id];
            clock.settle();
            clock.cause == Cause::Cycle && !following.is_empty()
        });
    }

    /// A job has joined its class at this position.
    #[inline]
    pub fn join(&mut self, at: &Moment, job: &Job, position: usize) {
        let class = at.classes.of_shape[job.shape];
        if self.classes[class].joined.is_empty() {
            for &(lock, seat) in &self.classes[class].lock_seats {
                if self.locks[lock].arrive(seat) {
                    self.locks[lock].seen = at.site.is_full(lock);
                }
            }
            self.follow(at, class, at.site.lock_cause(job.shape), Reading::default());
        }
        let on_dependencies = (at.now - job.created).micros() as i64;
        let reading = self.read(at, class).plus(Cause::Dependency, -on_dependencies);
        let account = &mut self.classes[class];
        make_room(&mut account.joined);
        if position == account.joined.len() && account.before_turn.is_empty() {
            return account.joined.push_back(reading);
        }
        let later = account.before_turn.range(Turn(job.turn().0 + 1)..);
        account.joined.insert(position, later.fold(reading, |sum, (_, &part)| sum + part));
    }

    /// The first job of a class has been placed.
    #[inline]
    pub fn leave(&mut self, at: &Moment, class: ClassId, turn: Turn) -> Waited {
        let reading = self.read(at, class);
        let account = &mut self.classes[class];
        while let Some(passed) = account.before_turn.first_entry().filter(|at| *at.key() <= turn) {
            account.before_any_turn = account.before_any_turn - passed.remove();
        }
        let joined = account.joined.pop_front().unwrap_or_default();
        // A backlog is far larger than the cache.
        (1..3).for_each(|later| prefetch_index(account.joined.as_slices().0, later));
        let waited = (reading + account.before_any_turn - joined).waited();
        if account.joined.is_empty() {
            _ = (take(&mut account.before_turn), take(&mut account.before_any_turn));
            account.lock_seats.iter().for_each(|&(lock, seat)| _ = self.locks[lock].depart(seat));
            self.unfollow(at, class);
        }
        waited
    }

    fn cause_of(&self, at: &Moment, class: ClassId) -> Cause {
        let placement = at.classes.classes[class].placement;
        self.classes[class].lock.unwrap_or(self.placements[placement].0.cause)
    }

    #[inline(always)]
    fn read(&self, at: &Moment, class: ClassId) -> Reading {
        let account = &self.classes[class];
        match account.lock {
            Some(cause) => account.offset.plus(cause, at.now.micros() as i64),
            None => {
                account.offset + self.placements[at.classes.classes[class].placement].0.read(at.now)
            }
        }
    }

    /// From `reading` on, the class counts time for `lock`, or else follows its placement.
    fn follow(&mut self, at: &Moment, class: ClassId, lock: Option<Cause>, reading: Reading) {
        let id = at.classes.classes[class].placement;
        let (clock, following) = &mut self.placements[id];
        if lock.is_none() && following.arrive(self.classes[class].placement_seat) {
            let placement = &at.classes.placements[id];
            *clock = Clock::new(at.site.placement_cause(placement.shape), at.now);
            self.unsettled_placements.extend((clock.cause == Cause::Cycle).then_some(id));
            for &(gate, seat) in &placement.seats {
                if self.gates[gate].arrive(seat) {
                    self.gates[gate].seen = allowance(at, gate);
                }
            }
        }
        (self.classes[class].lock, self.classes[class].offset) = (lock, Reading::default());
        let offset = reading - self.read(at, class);
        self.classes[class].offset = offset;
        self.unsettled_classes.extend((offset.unsettled() != 0).then_some(class));
    }

    fn unfollow(&mut self, at: &Moment, class: ClassId) {
        let (account, id) = (&self.classes[class], at.classes.classes[class].placement);
        if account.lock.is_none() && self.placements[id].1.depart(account.placement_seat) {
            for &(gate, seat) in &at.classes.placements[id].seats {
                self.gates[gate].depart(seat);
            }
        }
    }
}

fn allowance(at: &Moment, gate: GateId) -> Allowance {
    at.classes.group_of(gate).map(|group| at.site.allowance(group)).unwrap_or_default()
}
