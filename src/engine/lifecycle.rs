//! A job's life: launched, created, placed, started, ended.

use nonmax::NonMaxU32;

use super::event_loop::Engine;
use super::job::Step;
use super::queue::Opening;
use super::running::Run;
use super::{Cause, Halt, Job, Line, Observer, Record, Spot, Status, Waited};
use crate::model::{GroupId, JobType, NodeId, ScriptId, Shape, ShapeId, Time, limits};
use crate::workload::{Firing, Key, Label};

impl<O: Observer> Engine<'_, O> {
    const LIVE_JOBS: usize =
        if O::WANTS_CAUSES { limits::LIVE_JOBS_WITH_CAUSES } else { limits::LIVE_JOBS };

    #[inline(always)]
    pub fn launch(&mut self, firing: Firing) -> Result<(), Halt> {
        if let Some(schedule) = firing.schedule {
            let is_skipped = self.schedule_skips(&self.catalog.shapes[firing.shape]);
            self.observer.fired(self.now, schedule, firing.shape, is_skipped);
            if is_skipped {
                return Ok(());
            }
        }
        self.create(firing.shape, firing.key, firing.script, None)?;
        for copy in 1..firing.count {
            let key = firing.key.child(Label::of("burst")).child(Label::nth(copy));
            self.create_child(firing.shape, key, None, None)?;
        }
        Ok(())
    }

    fn schedule_skips(&self, shape: &Shape) -> bool {
        match shape.job_type {
            JobType::Job | JobType::WorkflowJob => {
                self.active[shape.template] >= self.model.settings.schedule_max_jobs
            }
            _ => self.dependencies.ended_recently(shape.template, self.now),
        }
    }

    /// Creates a job that another leads to: a node, a slice, an update, or the rest of a burst.
    #[inline(never)]
    pub fn create_child(
        &mut self,
        shape: ShapeId,
        key: Key,
        script: Option<ScriptId>,
        parent: Option<Step>,
    ) -> Result<(), Halt> {
        self.create(shape, key, script, parent)
    }

    #[inline(always)]
    fn create(
        &mut self,
        shape_id: ShapeId,
        key: Key,
        script: Option<ScriptId>,
        parent: Option<Step>,
    ) -> Result<(), Halt> {
        self.last_id.0 += 1;
        self.live_jobs += 1;
        if self.last_id.0.is_multiple_of(O::CHECKPOINT_JOBS) {
            self.checkpoint()?;
        }
        let shape = &self.catalog.shapes[shape_id];
        let job = Job {
            id: self.last_id,
            shape: shape_id,
            created: self.now,
            key,
            script: script.and_then(|id| NonMaxU32::new(id.raw())),
            parent,
            priority: shape.priority,
            line: None,
            fails: false,
        };
        self.observer.created(&job);
        self.active[shape.template] += u32::from(!shape.is_sliced);
        self.task_manager.is_woken = true;
        if shape.job_type.is_update() {
            self.dependencies.update_created(shape.template, job.id);
        }
        if shape.job_type == JobType::WorkflowApproval {
            return self.begin_approval(job);
        }
        if !shape.has_dependencies {
            self.task_manager.admit(job);
        } else {
            self.dependencies.admit(job);
        }
        Ok(())
    }

    #[cold]
    fn checkpoint(&mut self) -> Result<(), Halt> {
        if self.last_id.0 > limits::JOBS {
            Err(Halt::TooManyJobs)
        } else if self.live_jobs > Self::LIVE_JOBS {
            Err(Halt::TooManyLiveJobs(Self::LIVE_JOBS as u32))
        } else {
            self.observer.counted(self.live_jobs);
            self.observer.keeps_going().then_some(()).ok_or(Halt::Interrupted)
        }
    }

    /// A job takes its locks, and the spot that the pass has found for it.
    #[inline(always)]
    pub fn occupy(&mut self, shape: &Shape, spot: Option<&Spot>) {
        self.site.hold::<1>(shape, spot);
        self.note_holdings(shape, spot);
    }

    /// The job occupies its spot, and now begins.
    #[inline(always)]
    pub fn begin(&mut self, job: Job, spot: Option<Spot>, waited: Waited) -> Result<(), Halt> {
        self.observer.placed(self.now, &job, spot.as_ref());
        match spot {
            Some(_) => self.begin_run(job, spot, waited),
            None => self.begin_workflow(job, waited),
        }
    }

    #[inline(never)]
    fn begin_approval(&mut self, job: Job) -> Result<(), Halt> {
        self.begin_run(job, None, Waited::default())
    }

    #[inline(always)]
    fn begin_run(&mut self, job: Job, spot: Option<Spot>, mut waited: Waited) -> Result<(), Halt> {
        let startup = spot.map_or(Time::ZERO, |spot| self.startups[spot.group]);
        let starts = self.now + startup;
        let slot = self.running.insert(Run { job, spot, starts });
        if startup > Time::ZERO {
            self.running.runs[slot].job.move_to(Some(Line::Waiting), self.now, self.observer);
            self.running.timers.set(slot, starts, self.now);
        } else {
            self.start(slot);
        }
        if O::WANTS_CAUSES {
            waited.add(Cause::Startup, startup);
            self.ledger.keep(slot, waited);
        }
        within_limit(slot + 1)
    }

    #[inline(always)]
    fn start(&mut self, slot: usize) {
        let job = &mut self.running.runs[slot].job;
        job.move_to(None, self.now, self.observer);
        let script = job.script().map(|id| &self.model.scripts[id]);
        let outcome = self.odds[job.shape].outcome(job.key, script);
        job.fails = outcome.fails;
        self.running.timers.set(slot, self.now + outcome.duration, self.now);
    }

    /// A placed job's timer has come: it starts, or it ends.
    #[inline(always)]
    pub fn attend(&mut self, slot: usize) {
        match self.running.runs[slot].job.line {
            Some(_) => self.complete_startup(slot),
            None => self.end(slot, true),
        }
    }

    #[inline(never)]
    fn complete_startup(&mut self, slot: usize) {
        self.start(slot);
    }

    /// The job's node is lost.
    #[cold]
    pub fn lose(&mut self, slot: usize) {
        let job = &mut self.running.runs[slot].job;
        let has_started = job.line.is_none();
        job.move_to(None, self.now, self.observer);
        job.fails = true;
        self.running.timers.cancel(slot);
        self.end(slot, has_started);
    }

    #[inline(always)]
    fn end(&mut self, slot: usize, has_started: bool) {
        let Run { job, spot, starts } = &self.running.runs[slot];
        let (shape, status) = (&self.catalog.shapes[job.shape], Status::ended(job.fails));
        self.observer.finished(&Record {
            job,
            status,
            started: has_started.then_some(*starts),
            finished: Some(self.now),
            spot: spot.as_ref(),
            waited: (O::WANTS_CAUSES && has_started).then(|| self.ledger.kept(slot)),
        });
        let (job, spot) = (*job, *spot);
        self.running.vacate(slot);
        self.retire(&job, shape, status, true);
        self.release(shape, spot.as_ref());
    }

    #[inline(never)]
    pub fn fail_unstarted(&mut self, mut job: Job) {
        job.move_to(None, self.now, self.observer);
        self.observer.finished(&Record::unstarted(&job, Status::Failed, Some(self.now)));
        self.retire(&job, &self.catalog.shapes[job.shape], Status::Failed, false);
    }

    #[inline(always)]
    pub fn release(&mut self, shape: &Shape, spot: Option<&Spot>) {
        self.site.hold::<-1>(shape, spot);
        self.note_holdings(shape, spot);
        if self.queue.is_empty() {
            return;
        }
        for &lock in &shape.holds {
            self.queue.wake(Opening::Lock(lock));
        }
        if let Some(spot) = spot {
            self.site.each_group_of(spot, |group| self.queue.wake(Opening::Gate(group.into())));
            if spot.controller.is_some() {
                self.queue.wake(Opening::Control);
                self.queue.wake(Opening::Gate(self.classes.controller_gate()));
            }
        }
    }

    /// Tells those who wait for a job that it is over.
    #[inline(always)]
    pub fn retire(&mut self, job: &Job, shape: &Shape, status: Status, was_placed: bool) {
        self.live_jobs -= 1;
        self.active[shape.template] -= u32::from(!shape.is_sliced);
        self.task_manager.is_woken |= self.task_manager.wakes_at_once;
        if shape.job_type.is_update() {
            let had_dependents = self.update_ended(job.id, shape.template, status);
            self.task_manager.is_woken |= had_dependents && was_placed;
        }
        if let Some(step) = job.parent {
            self.workflows.step_ended(step, status);
        }
    }

    /// A job has taken or given up what it holds.
    #[inline(always)]
    fn note_holdings(&mut self, shape: &Shape, spot: Option<&Spot>) {
        if O::WANTS_CAUSES && !self.queue.is_empty() {
            self.ledger.touch(&self.site, shape, spot);
        }
        let Some(spot) = spot else { return };
        match spot.execution_node {
            Some(node) => self.tell_node_load(node),
            None => self.tell_pod_load(spot.group),
        }
        if let Some(node) = spot.controller {
            self.tell_node_load(node);
        }
    }

    #[inline(always)]
    pub fn tell_node_load(&mut self, node: NodeId) {
        self.observer.node_loaded(self.now, node, self.site.node_load(node));
    }

    #[inline]
    pub fn tell_pod_load(&mut self, group: GroupId) {
        if let Some(load) = self.site.pod_load(group) {
            self.observer.pods_loaded(self.now, group, load, self.site.counted_in(group).0);
        }
    }
}

#[inline]
pub(super) fn within_limit(running: usize) -> Result<(), Halt> {
    (running <= limits::RUNNING_JOBS).then_some(()).ok_or(Halt::TooManyRunningJobs)
}
