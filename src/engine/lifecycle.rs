//! A job's life: launched, created, placed, started, ended.

use nonmax::NonMaxU32;

use super::event_loop::Engine;
use super::job::{Fate, Step};
use super::queue::Opening;
use super::running::Run;
use super::{Halt, Job, Line, Observer, Record, Spot, Status, Waited};
use crate::model::{JobType, ScriptId, Shape, ShapeId, Time, limits};
use crate::workload::{Firing, Key, Outcome};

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
        self.create(firing, None)
    }

    fn schedule_skips(&self, shape: &Shape) -> bool {
        match shape.job_type {
            JobType::Job | JobType::WorkflowJob => {
                self.active[shape.template] >= self.model.settings.schedule_max_jobs
            }
            _ => self.dependencies.ended_recently(shape.template, self.now),
        }
    }

    /// Creates a job that another leads to: a node, a slice or an update.
    #[inline(never)]
    pub fn create_child(
        &mut self,
        shape: ShapeId,
        key: Key,
        script: Option<ScriptId>,
        parent: Option<Step>,
    ) -> Result<(), Halt> {
        self.create(self.workload.firing(shape, key, script), parent)
    }

    #[inline(always)]
    fn create(&mut self, firing: Firing, parent: Option<Step>) -> Result<(), Halt> {
        let Firing { shape: shape_id, key, outcome: Outcome { duration, fails }, script, .. } =
            firing;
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
            duration,
            script: script.and_then(|id| NonMaxU32::new(id.raw())),
            parent,
            priority: shape.priority,
            line: None,
            fate: if fails { Fate::Fails } else { Fate::Succeeds },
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

    /// The job of a new run begins. Its timer is set first, so that the processor knows the next
    /// event by the time that it has to.
    #[inline(always)]
    pub fn begin(&mut self, slot: usize, shape: &Shape, duration: Time) -> Result<(), Halt> {
        let run = &mut self.running.runs[slot];
        let startup = run.spot.map_or(Time::ZERO, |spot| self.startups[spot.group]);
        run.starts = self.now + startup;
        let due = if startup > Time::ZERO {
            run.job.move_to(Some(Line::Waiting), self.now, &mut self.observer);
            run.starts
        } else {
            run.job.move_to(None, self.now, &mut self.observer);
            self.now + duration
        };
        self.running.timers.set(slot, due, self.now);
        self.site.hold::<1>(shape, run.spot.as_ref(), &mut self.observer, self.now);
        if O::WANTS_CAUSES {
            self.ledger.add_startup(slot, startup);
            if !self.queue.is_empty() {
                self.ledger.touch(&self.site, shape, run.spot.as_ref());
            }
        }
        within_limit(slot + 1)
    }

    #[inline(never)]
    fn begin_approval(&mut self, job: Job) -> Result<(), Halt> {
        let slot = self.running.insert(&job, None);
        if O::WANTS_CAUSES {
            self.ledger.keep(slot, Waited::default());
        }
        self.begin(slot, &self.catalog.shapes[job.shape], job.duration)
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
        let job = &mut self.running.runs[slot].job;
        job.move_to(None, self.now, &mut self.observer);
        let ends = self.now + job.duration;
        self.running.timers.clear(slot);
        self.running.timers.set(slot, ends, self.now);
    }

    /// The job's node is lost.
    #[cold]
    pub fn lose(&mut self, slot: usize) {
        let job = &mut self.running.runs[slot].job;
        let has_started = job.line.is_none();
        job.move_to(None, self.now, &mut self.observer);
        job.fate = Fate::Fails;
        self.running.timers.cancel(slot);
        self.end(slot, has_started);
    }

    #[inline(always)]
    fn end(&mut self, slot: usize, has_started: bool) {
        self.running.vacate(slot);
        let Run { job, spot, starts } = &self.running.runs[slot];
        let (shape, status) = (&self.catalog.shapes[job.shape], Status::ended(job.fails()));
        self.observer.finished(&Record {
            job,
            status,
            started: has_started.then_some(*starts),
            finished: Some(self.now),
            spot: spot.as_ref(),
            waited: (O::WANTS_CAUSES && has_started).then(|| self.ledger.kept(slot)),
        });
        let (job, spot) = (*job, *spot);
        self.retire(&job, shape, status, true);
        self.release(shape, spot.as_ref());
    }

    #[inline(never)]
    pub fn fail_unstarted(&mut self, mut job: Job) {
        job.move_to(None, self.now, &mut self.observer);
        self.observer.finished(&Record::unstarted(&job, Status::Failed, Some(self.now)));
        self.retire(&job, &self.catalog.shapes[job.shape], Status::Failed, false);
    }

    #[inline(always)]
    pub fn release(&mut self, shape: &Shape, spot: Option<&Spot>) {
        self.hold::<-1>(shape, spot);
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

    /// A job takes its locks and capacity, or gives them up.
    #[inline(always)]
    pub fn hold<const JOBS: i64>(&mut self, shape: &Shape, spot: Option<&Spot>) {
        self.site.hold::<JOBS>(shape, spot, &mut self.observer, self.now);
        if O::WANTS_CAUSES && !self.queue.is_empty() {
            self.ledger.touch(&self.site, shape, spot);
        }
    }
}

#[inline]
pub(super) fn within_limit(running: usize) -> Result<(), Halt> {
    (running <= limits::RUNNING_JOBS).then_some(()).ok_or(Halt::TooManyRunningJobs)
}
