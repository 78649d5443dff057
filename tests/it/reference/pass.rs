//! The task manager's pass, up to the point where a job needs a place.

use std::cmp::Reverse;
use std::mem::take;

use forkcast::engine::Status;
use forkcast::model::{HeadOfLine, JobType, QueueOrder, TemplateKind, Time};

use super::job::{Job, Place};
use super::{Controller, JobIndex};
use crate::job_log::Cause;

impl Controller {
    pub(super) fn run_task_manager(&mut self) {
        self.reserved_by.clear();
        let has_failed = |&job: &JobIndex| self.jobs[job].status == Status::Failed;
        let mut queue: Vec<_> = (self.pending.iter())
            .map(|&index| (index, self.jobs[index].dependencies.iter().any(has_failed)))
            .collect();
        if self.model.policy.queue_order == QueueOrder::Priority {
            queue.sort_by_key(|&(index, _)| Reverse(self.jobs[index].priority.unwrap_or(0)));
        }
        let mut starts = 0;
        for (index, dependency_failed) in queue {
            if dependency_failed {
                self.end(index, true);
                continue;
            }
            let decision = self.decide(index);
            let job = &mut self.jobs[index];
            job.waits[decision.err().unwrap_or(Cause::Cycle) as usize] += take(&mut job.unsettled);
            match decision {
                Ok(place) => {
                    self.place(index, place);
                    starts += 1;
                }
                Err(Cause::HeadOfLine | Cause::GroupCap | Cause::Capacity) => self.reserve(index),
                Err(_) => {}
            }
            if starts == self.model.settings.start_task_limit {
                self.task_manager_woken = true;
                self.settle_jobs_that_had_no_turn();
                return;
            }
        }
    }

    fn settle_jobs_that_had_no_turn(&mut self) {
        for index in self.pending.clone() {
            if let Err(cause) = self.decide(index) {
                let job = &mut self.jobs[index];
                job.waits[cause as usize] += take(&mut job.unsettled);
            }
        }
    }

    fn place(&mut self, index: JobIndex, place: Place) {
        self.jobs[index].place = place;
        self.jobs[index].placed = Some(self.now);
        if !self.jobs[index].job_type.runs_on_controller() {
            self.last_chosen.extend(place.group.zip(place.node));
        }
        let startup = place.group.map_or(Time::ZERO, |group| {
            self.model.groups[group].startup.unwrap_or(self.model.settings.startup)
        });
        self.start(index, startup);
    }

    fn reserve(&mut self, index: JobIndex) {
        let job = &self.jobs[index];
        if self.model.policy.head_of_line == HeadOfLine::Skip || job.job_type.runs_on_controller() {
            return;
        }
        for &group in job.route.levels.iter().flatten() {
            if self.could_take_when_empty(group, job) {
                self.reserved_by.entry(group).or_insert(index);
            }
        }
    }

    /// Where the job would start now, or the first thing that refuses it.
    pub(super) fn decide(&self, index: JobIndex) -> Result<Place, Cause> {
        let job = &self.jobs[index];
        if job.dependencies.iter().any(|&each| self.jobs[each].status != Status::Successful) {
            Err(Cause::Dependency)
        } else if self.running_jobs().any(|running| self.waits_for(job, running)) {
            Err(Cause::Lock)
        } else if self.is_at_limit(job) {
            Err(Cause::Limit)
        } else if job.job_type == JobType::WorkflowJob {
            Ok(Place::default())
        } else {
            self.find_place(job)
        }
    }

    fn waits_for(&self, job: &Job, running: &Job) -> bool {
        use JobType::*;
        let same_template = running.template == job.template;
        let changes_its_inventory = matches!(running.job_type, InventoryUpdate | AdHocCommand)
            && job.inventory.is_some()
            && running.inventory == job.inventory;
        let updates_its_project = match &self.model.templates[job.template].kind {
            TemplateKind::Job(playbook) => playbook.project == Some(running.template),
            _ => false,
        };
        let excludes_itself = same_template && !job.allow_simultaneous;
        match job.job_type {
            Job => {
                updates_its_project
                    || changes_its_inventory
                    || (excludes_itself && running.job_type == Job)
            }
            AdHocCommand => changes_its_inventory,
            InventoryUpdate | ProjectUpdate => same_template,
            SystemJob => running.job_type == SystemJob,
            WorkflowJob => excludes_itself,
            WorkflowApproval => false,
        }
    }

    fn is_at_limit(&self, job: &Job) -> bool {
        let is_full = |cap: u32, counts: &dyn Fn(&Job) -> bool| {
            let counted = self.running_jobs().filter(|running| counts(running));
            cap > 0 && counts(job) && counted.count() >= cap as usize
        };
        let template_cap = self.model.templates[job.template].max_concurrent_jobs;
        let organization_cap =
            job.organization.map_or(0, |id| self.model.organizations[id].max_concurrent_jobs);
        is_full(template_cap, &|other| other.template == job.template && other.slices <= 1)
            || is_full(organization_cap, &|other| {
                other.organization == job.organization && other.job_type.holds_capacity()
            })
    }
}
