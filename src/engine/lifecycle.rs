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

    #[inline]
    pub fn launch(&mut self, firing: Firing) -> Result<(), Halt> {
        if let Some(schedule) = firing.schedule {
            let is_skipped = self.schedule_skips(&self.catalog.shapes[firing.shape]);
            self.observer.fired(self.now, schedule, firing.shape, is_skipped);
            if is_skipped {
                return Ok(());
            }
        }
        let mut key = firing.key;
        for copy in 1..=firing.count {
            self.create(firing.shape, key, firing.script, None)?;
            if copy < firing.count {
                key = firing.key.child(Label::of("burst")).child(Label::nth(copy));
            }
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

    #[inline]
    pub fn create(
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
            has_failed_dependency: false,
        };
        self.observer.created(&job);
        self.active[shape.template] += u32::from(!shape.is_sliced);
        self.task_manager.is_woken = true;
        if shape.job_type.is_update() {
            self.dependencies.update_created(shape.template, job.id);
        }
        if shape.job_type == JobType::WorkflowApproval {
            return self.begin_run(job, None, Waited::default());
        }
        if shape.dependencies.is_empty() {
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
            Err(Halt::TooManyLiveJobs(Self::LIVE_JOBS))
        } else {
            self.observer.keeps_going().then_some(()).ok_or(Halt::Interrupted)
        }
    }

    /// Counts the job in every queue up to `line`, and in no other.
    #[inline]
    pub fn move_to(&mut self, job: &mut Job, line: Option<Line>) {
        move_to(self.observer, self.now, job, line);
    }

    /// The pass has found the job its spot.
    #[inline]
    pub fn place(&mut self, job: Job, spot: Option<Spot>, waited: Waited) -> Result<(), Halt> {
        self.site.occupy(job.shape, spot.as_ref());
        self.observer.placed(self.now, &job, spot.as_ref());
        self.note_holdings(job.shape, spot.as_ref());
        match spot {
            Some(_) => self.begin_run(job, spot, waited),
            None => self.begin_workflow(job, waited),
        }
    }

    #[inline]
    fn begin_run(
        &mut self,
        mut job: Job,
        spot: Option<Spot>,
        mut waited: Waited,
    ) -> Result<(), Halt> {
        let startup = spot.map_or(Time::ZERO, |spot| self.model.startup(spot.group));
        let is_starting_up = startup > Time::ZERO;
        self.move_to(&mut job, is_starting_up.then_some(Line::Waiting));
        let script = job.script().map(|id| &self.model.scripts[id]);
        let outcome = self.odds[job.shape].outcome(job.key, script);
        let starts = self.now + startup;
        let (ends, fails) = (starts + outcome.duration, outcome.fails);
        let slot = self.running.insert(Run { job, spot, starts, ends, fails, is_starting_up });
        if O::WANTS_CAUSES {
            waited.add(Cause::Startup, startup);
            self.ledger.keep(slot, waited);
        }
        self.check_running()
    }

    #[inline]
    pub fn check_running(&self) -> Result<(), Halt> {
        let is_within = self.running.len() + self.workflows.size() <= limits::RUNNING_JOBS;
        is_within.then_some(()).ok_or(Halt::TooManyRunningJobs)
    }

    /// A placed job's timer has come: it starts, or it ends.
    #[inline]
    pub fn attend(&mut self, slot: usize) {
        match self.running.complete_startup(slot) {
            Some(job) => move_to(self.observer, self.now, job, None),
            None => self.end(slot, false),
        }
    }

    #[inline]
    pub fn end(&mut self, slot: usize, is_lost: bool) {
        let mut run = self.running.remove(slot);
        let status = Status::ended(run.fails || is_lost);
        let has_started = !run.is_starting_up;
        if !has_started {
            self.move_to(&mut run.job, None);
        }
        self.observer.finished(&Record {
            job: &run.job,
            status,
            started: has_started.then_some(run.starts),
            finished: Some(self.now),
            spot: run.spot.as_ref(),
            waited: (O::WANTS_CAUSES && has_started).then(|| self.ledger.kept(slot)),
        });
        self.release(run.job.shape, run.spot.as_ref());
        self.retire(&run.job, status, true);
    }

    pub fn fail_unstarted(&mut self, mut job: Job) {
        self.move_to(&mut job, None);
        self.observer.finished(&Record::unstarted(&job, Status::Failed, Some(self.now)));
        self.retire(&job, Status::Failed, false);
    }

    #[inline]
    pub fn release(&mut self, shape: ShapeId, spot: Option<&Spot>) {
        self.site.release(shape, spot);
        self.note_holdings(shape, spot);
        if self.queue.is_empty() {
            return;
        }
        for &lock in &self.catalog.shapes[shape].holds {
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
    #[inline]
    pub fn retire(&mut self, job: &Job, status: Status, was_placed: bool) {
        let shape = &self.catalog.shapes[job.shape];
        self.live_jobs -= 1;
        self.active[shape.template] -= u32::from(!shape.is_sliced);
        self.task_manager.is_woken |= self.task_manager.wakes_at_once;
        if shape.job_type.is_update() {
            let had_dependents = self.update_ended(job, status);
            self.task_manager.is_woken |= had_dependents && was_placed;
        }
        if let Some(step) = job.parent {
            self.workflows.step_ended(step, status);
        }
    }

    /// A job has taken or given up what it holds.
    #[inline]
    fn note_holdings(&mut self, shape: ShapeId, spot: Option<&Spot>) {
        if O::WANTS_CAUSES && !self.queue.is_empty() {
            self.ledger.touch(&self.site, &self.catalog.shapes[shape], spot);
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

    #[inline]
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
fn move_to(observer: &mut impl Observer, now: Time, job: &mut Job, to: Option<Line>) {
    if job.line == to {
        return;
    }
    for line in [Line::Waiting, Line::TurnedAway] {
        match (job.line >= Some(line), to >= Some(line)) {
            (false, true) => observer.joined(now, job, line),
            (true, false) => observer.left(now, job, line),
            _ => {}
        }
    }
    job.line = to;
}
