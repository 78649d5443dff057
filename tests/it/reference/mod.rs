//! The scheduling rules written the obvious, slow way, to hold the engine to.
//!
//! It keeps no totals and no queues: every pass looks at every pending job, group and node. It
//! shares only the plain `Model` with the engine, and takes only workloads without randomness.

mod job;
mod managers;
mod pass;
mod placement;
mod routing;
mod schedules;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use forkcast::engine::Status;
use forkcast::model::{Effect, GroupId, JobType, Model, NodeId, TemplateId, Time, Wake};

use crate::job_log::{Cause, Log};
use job::{Job, Order};

/// A job's id less one.
type JobIndex = usize;

pub fn simulate(model: &Model) -> Log {
    let mut controller = Controller::new(model);
    controller.run();
    let rows = controller.jobs.iter().enumerate().map(|(index, job)| job.row(index, model));
    Log { rows: rows.collect(), skipped_firings: controller.skipped_firings }
}

struct Controller {
    /// Changes are applied to this copy.
    model: Model,
    now: Time,
    jobs: Vec<Job>,
    pending: BTreeSet<JobIndex>,
    /// From being placed until they end.
    running: BTreeSet<JobIndex>,
    /// The dependency manager has seen the jobs before this one.
    first_new_job: JobIndex,
    workflow_manager_woken: bool,
    task_manager_woken: bool,
    reserved_by: BTreeMap<GroupId, JobIndex>,
    last_chosen: BTreeMap<GroupId, NodeId>,
    skipped_firings: usize,
}

impl Controller {
    fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            now: Time::ZERO,
            jobs: Vec::new(),
            pending: BTreeSet::new(),
            running: BTreeSet::new(),
            first_new_job: 0,
            workflow_manager_woken: false,
            task_manager_woken: false,
            reserved_by: BTreeMap::new(),
            last_chosen: BTreeMap::new(),
            skipped_firings: 0,
        }
    }

    fn run(&mut self) {
        assert!(self.model.arrivals.is_empty(), "the reference draws no random numbers");
        let mut changes = take(&mut self.model.changes).into_iter().peekable();
        let mut launches = take(&mut self.model.launches).into_iter().peekable();
        let mut firings = schedules::firings(&self.model).into_iter().peekable();
        loop {
            self.end_due_jobs();
            while let Some(change) = changes.next_if(|change| change.at == self.now) {
                self.apply(change.effect);
            }
            while let Some(launch) = launches.next_if(|launch| launch.at == self.now) {
                self.create(Order { script: launch.script, ..launch.request.into() });
            }
            while let Some((_, request)) = firings.next_if(|(poll, _)| *poll == self.now) {
                self.fire(request);
            }
            let is_periodic = self.periodic_pass_from(self.now) == Some(self.now);
            self.task_manager_woken |= is_periodic;
            let before = self.state();
            self.run_managers();
            while self.end_due_jobs() {
                self.run_managers();
            }
            let is_stuck = is_periodic && before == self.state();

            let ends = self.running.iter().filter_map(|&job| self.jobs[job].due);
            let next_event = ends
                .chain(changes.peek().map(|change| change.at))
                .chain(launches.peek().map(|launch| launch.at))
                .chain(firings.peek().map(|(poll, _)| *poll))
                .min();
            // Once a periodic pass finds nothing to do and no event is left, no later one will.
            let next_pass = self
                .periodic_pass_from(self.now + Time::from_micros(1))
                .filter(|_| !is_stuck || next_event.is_some());
            match next_event.into_iter().chain(next_pass).min() {
                Some(next) => self.wait_until(next),
                None => return,
            }
        }
    }

    fn state(&self) -> (usize, BTreeSet<JobIndex>, BTreeSet<JobIndex>) {
        (self.jobs.len(), self.pending.clone(), self.running.clone())
    }

    fn periodic_pass_from(&self, time: Time) -> Option<Time> {
        let period = self.model.settings.task_manager_period.micros() as i64;
        let phase = self.model.settings.task_manager_phase.micros() as i64;
        let ahead = (phase - time.micros() as i64).rem_euclid(period);
        (self.model.policy.wake == Wake::Periodic).then(|| time + Time::from_micros(ahead as u64))
    }

    fn run_managers(&mut self) {
        loop {
            if self.first_new_job < self.jobs.len() {
                self.run_dependency_manager();
            } else if take(&mut self.workflow_manager_woken) {
                self.run_workflow_manager();
            } else if take(&mut self.task_manager_woken) {
                self.run_task_manager();
            } else {
                return;
            }
        }
    }

    /// Moves the clock, and charges the time to whatever refuses each pending job.
    fn wait_until(&mut self, time: Time) {
        let span = time - self.now;
        for index in self.pending.clone() {
            let refusal = self.decide(index).err();
            let job = &mut self.jobs[index];
            match refusal {
                Some(refusal) => job.waits[refusal as usize] += span,
                None => job.unsettled += span,
            }
        }
        self.now = time;
    }

    fn create(&mut self, order: Order) -> JobIndex {
        let index = self.jobs.len();
        let job = Job::new(&self.model, order, self.now);
        let is_approval = job.job_type == JobType::WorkflowApproval;
        self.jobs.push(job);
        self.pending.insert(index);
        self.task_manager_woken = true;
        if is_approval {
            self.start(index, Time::ZERO);
        }
        index
    }

    fn start(&mut self, index: JobIndex, startup: Time) {
        self.pending.remove(&index);
        self.running.insert(index);
        let job = &mut self.jobs[index];
        job.status = Status::Running;
        job.started = Some(self.now + startup);
        job.waits[Cause::Startup as usize] = startup;
        if job.job_type == JobType::WorkflowJob {
            self.workflow_manager_woken = true;
        } else {
            job.due = Some(self.now + startup + job.duration);
        }
    }

    /// Whether any job was due.
    fn end_due_jobs(&mut self) -> bool {
        let due = self.running_where(|job| job.due == Some(self.now));
        for &index in &due {
            self.end(index, self.jobs[index].fails);
        }
        !due.is_empty()
    }

    fn end(&mut self, index: JobIndex, failed: bool) {
        self.pending.remove(&index);
        let was_placed = self.running.remove(&index);
        let is_dependency = self.jobs.iter().any(|job| job.dependencies.contains(&index));
        let job = &mut self.jobs[index];
        job.status = if failed { Status::Failed } else { Status::Successful };
        job.started = job.started.filter(|&started| started <= self.now);
        job.finished = Some(self.now);
        self.workflow_manager_woken |= job.in_workflow;
        self.task_manager_woken |=
            self.model.policy.wake == Wake::Immediate || (was_placed && is_dependency);
    }

    fn apply(&mut self, effect: Effect) {
        let Model { nodes, groups, .. } = &mut self.model;
        match effect {
            Effect::Enabled(node, enabled) => nodes[node].enabled = enabled,
            Effect::Capacity(node, capacity) => nodes[node].capacity = capacity,
            Effect::MaxConcurrentJobs(group, cap) => groups[group].caps.max_concurrent_jobs = cap,
            Effect::MaxForks(group, cap) => groups[group].caps.max_forks = cap,
            Effect::Lost(node) => {
                nodes[node].enabled = false;
                let uses = |job: &Job| [job.place.node, job.place.controller].contains(&Some(node));
                for index in self.running_where(uses) {
                    self.end(index, true);
                }
            }
        }
        self.task_manager_woken |= self.model.policy.wake == Wake::Immediate;
    }

    fn running_jobs(&self) -> impl Iterator<Item = &Job> {
        self.running.iter().map(|&index| &self.jobs[index])
    }

    fn running_where(&self, test: impl Fn(&Job) -> bool) -> Vec<JobIndex> {
        self.running.iter().copied().filter(|&index| test(&self.jobs[index])).collect()
    }

    fn jobs_of(&self, template: TemplateId) -> impl Iterator<Item = &Job> {
        self.jobs.iter().filter(move |job| job.template == template)
    }
}
