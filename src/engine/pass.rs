//! The task manager's pass: jobs new to it, merged in turn order with the sleepers that woke.

use super::causes::Moment;
use super::classes::ClassId;
use super::event_loop::Engine;
use super::job::{Fate, Turn};
use super::running::Running;
use super::{Cause, Halt, Job, Line, Observer, Refusal, Spot, Waited};
use crate::model::{GroupId, HeadOfLine, Model, Shape, ShapeId, Time, Wake};

pub(super) struct TaskManager {
    pub is_woken: bool,
    pub wakes_at_once: bool,
    blocks: bool,
    start_limit: u32,
    starts_left: u32,
    /// Jobs that no pass has looked at yet. Most start without ever entering the queue.
    new: Vec<Job>,
    /// How many of those a pass that was cut short has dealt with.
    done: usize,
    is_in_turn_order: bool,
    /// The positions of those that this pass has refused. They join the queue when it ends.
    refused: Vec<(usize, Refusal)>,
    reserved: Vec<GroupId>,
}

impl TaskManager {
    pub fn new(model: &Model) -> Self {
        Self {
            is_woken: false,
            wakes_at_once: model.policy.wake == Wake::Immediate,
            blocks: model.policy.head_of_line == HeadOfLine::Block,
            start_limit: model.settings.start_task_limit,
            starts_left: 0,
            new: vec![],
            done: 0,
            is_in_turn_order: true,
            refused: vec![],
            reserved: vec![],
        }
    }

    /// Takes a job whose dependencies are done, or one of which has failed.
    #[inline(always)]
    pub fn admit(&mut self, job: Job) {
        if self.new.last().is_some_and(|last| last.turn() > job.turn()) {
            self.is_in_turn_order = false;
        }
        self.new.push(job);
    }
}

/// A job that the pass starts. One with a spot goes straight to its slot, and is not copied again.
enum Taken {
    Run(usize, Time),
    Workflow(Job),
}

impl Taken {
    #[inline(always)]
    fn new(job: &Job, spot: Option<Spot>, running: &mut Running) -> Self {
        match spot {
            Some(_) => Self::Run(running.insert(job, spot), job.duration),
            None => Self::Workflow(*job),
        }
    }
}

impl<O: Observer> Engine<'_, O> {
    #[inline]
    pub fn pass_has_work(&self) -> bool {
        !(self.task_manager.new.is_empty() && self.queue.is_asleep())
    }

    #[inline(always)]
    pub fn run_task_manager(&mut self) -> Result<(), Halt> {
        self.prepare_pass();
        // A job whose dependency fails during this pass is left for the next.
        for position in self.task_manager.done..self.task_manager.new.len() {
            if !self.queue.is_asleep() {
                self.try_sleepers_before(self.task_manager.new[position].turn())?;
            }
            if self.task_manager.starts_left == 0 {
                break;
            }
            self.task_manager.done += 1;
            self.try_new(position)?;
        }
        if !self.queue.is_asleep() {
            self.try_sleepers_before(Turn(u64::MAX))?;
        }
        self.conclude_pass();
        if self.task_manager.done == self.task_manager.new.len() {
            self.task_manager.new.clear();
            self.task_manager.done = 0;
        }
        Ok(())
    }

    #[inline(always)]
    fn try_sleepers_before(&mut self, turn: Turn) -> Result<(), Halt> {
        while self.task_manager.starts_left > 0
            && let Some(class) = self.queue.next_before(turn, &self.classes, &self.site)
        {
            self.try_sleeper(class)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn prepare_pass(&mut self) {
        let manager = &mut self.task_manager;
        manager.starts_left = manager.start_limit;
        if !manager.is_in_turn_order {
            manager.new[manager.done..].sort_by_key(Job::turn);
            manager.is_in_turn_order = true;
        }
        if manager.blocks {
            manager.reserved.drain(..).for_each(|group| self.site.reserve(group, 0));
            self.queue.wake_gates();
            if O::WANTS_CAUSES {
                self.ledger.touch_gates();
            }
        }
        self.update_ledger_at(Turn::START);
    }

    #[inline(always)]
    fn try_sleeper(&mut self, class: ClassId) -> Result<(), Halt> {
        let Some(job) = self.queue.jobs_of(class).front() else { return Ok(()) };
        let (shape, turn) = (&self.catalog.shapes[job.shape], job.turn());
        let taken = match self.site.decide_on(shape) {
            Ok(spot) => Taken::new(job, spot, &mut self.running),
            Err(refusal) => {
                let shape = job.shape;
                self.queue.refuse(&self.classes, class, refusal);
                self.note_refusal(shape, turn, refusal);
                return Ok(());
            }
        };
        self.queue.leave(&self.classes, class);
        let mut waited = Waited::default();
        if O::WANTS_CAUSES {
            let (ledger, moment) = self.ledger_and_moment();
            waited = ledger.leave(&moment, class, turn);
        }
        self.take(taken, shape, waited)?;
        self.note_start(turn);
        Ok(())
    }

    #[inline(always)]
    fn try_new(&mut self, position: usize) -> Result<(), Halt> {
        let job = &self.task_manager.new[position];
        if job.fate == Fate::Doomed {
            self.fail_unstarted(*job);
            return Ok(());
        }
        let (shape, turn) = (&self.catalog.shapes[job.shape], job.turn());
        let taken = match self.site.decide_on(shape) {
            Ok(spot) => Taken::new(job, spot, &mut self.running),
            Err(refusal) => {
                self.note_refusal(job.shape, turn, refusal);
                self.task_manager.refused.push((position, refusal));
                return Ok(());
            }
        };
        // A job is new only at the instant of its creation or of its last update's end.
        let mut waited = Waited::default();
        waited.add(Cause::Dependency, self.now - job.created);
        self.take(taken, shape, waited)?;
        self.note_start(turn);
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, taken: Taken, shape: &Shape, waited: Waited) -> Result<(), Halt> {
        match taken {
            Taken::Run(slot, duration) => {
                let run = &self.running.runs[slot];
                self.observer.placed(self.now, &run.job, run.spot.as_ref());
                if O::WANTS_CAUSES {
                    self.ledger.keep(slot, waited);
                }
                self.begin(slot, shape, duration)
            }
            Taken::Workflow(job) => {
                self.observer.placed(self.now, &job, None);
                self.hold::<1>(shape, None);
                self.begin_workflow(job, waited)
            }
        }
    }

    #[inline(always)]
    fn note_start(&mut self, turn: Turn) {
        self.task_manager.starts_left -= 1;
        self.update_ledger_at(turn);
    }

    #[inline(always)]
    fn note_refusal(&mut self, shape: ShapeId, turn: Turn, refusal: Refusal) {
        if self.task_manager.blocks && refusal == Refusal::Groups {
            self.reserve_groups(shape, turn);
        }
    }

    #[inline(never)]
    fn reserve_groups(&mut self, id: ShapeId, turn: Turn) {
        let shape = &self.catalog.shapes[id];
        if shape.job_type.runs_on_controller() {
            return;
        }
        for choice in &self.catalog.route(id).choices {
            if self.site.reservable_by(choice.group) >= shape.impact.into() {
                self.site.reserve(choice.group, shape.impact);
                self.task_manager.reserved.push(choice.group);
                if O::WANTS_CAUSES {
                    self.ledger.touch_gate(choice.group.into());
                }
            }
        }
        self.update_ledger_at(turn);
    }

    #[inline(always)]
    fn conclude_pass(&mut self) {
        let starts_left = self.task_manager.starts_left;
        if starts_left == 0 {
            self.queue.forget_tickets();
            self.task_manager.is_woken = true;
        }
        if O::WANTS_CAUSES {
            let (ledger, moment) = self.ledger_and_moment();
            ledger.update(&moment, None);
            ledger.settle(moment.classes);
        }
        for position in 0..self.task_manager.refused.len() {
            let (position, refusal) = self.task_manager.refused[position];
            let job = &mut self.task_manager.new[position];
            let line = if refusal == Refusal::Groups { Line::TurnedAway } else { Line::Waiting };
            job.move_to(Some(line), self.now, &mut self.observer);
            let position = self.queue.join(&self.classes, job, refusal);
            if O::WANTS_CAUSES {
                let job = *job;
                let (ledger, moment) = self.ledger_and_moment();
                ledger.join(&moment, &job, position);
            }
        }
        self.task_manager.refused.clear();
        // A start may have locked out a job that reserved a group, so the next pass may differ.
        if self.task_manager.blocks && starts_left < self.task_manager.start_limit {
            self.queue.wake_gates();
        }
    }

    #[inline]
    fn ledger_and_moment(&mut self) -> (&mut super::causes::Ledger, Moment<'_>) {
        let (site, classes, queue) = (&self.site, &self.classes, &self.queue);
        (&mut self.ledger, Moment { now: self.now, site, classes, queue })
    }

    /// Within a pass, a change of cause matters only for time that the pass is to settle.
    #[inline]
    fn update_ledger_at(&mut self, turn: Turn) {
        self.observer.pass_reached(turn, &self.site);
        if O::WANTS_CAUSES && self.ledger.has_unsettled_time() {
            let (ledger, moment) = self.ledger_and_moment();
            ledger.update(&moment, Some(turn));
        }
    }

    #[inline]
    pub fn update_ledger(&mut self) {
        if O::WANTS_CAUSES {
            let (ledger, moment) = self.ledger_and_moment();
            ledger.update(&moment, None);
        }
    }
}
