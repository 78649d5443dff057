//! The jobs that a controller really ran.

mod read;
mod write;

use std::ops::Index;

use indexmap::IndexSet;
use jiff::Timestamp;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Deserialize;

pub(super) use read::{Columns, Sheet};

use crate::model::{JobType, Time};

/// A name in a history, which holds each once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);

/// The names that a history's labels stand for.
#[derive(Debug, Default)]
pub struct Labels(IndexSet<Box<str>, FxBuildHasher>);

impl Labels {
    pub(super) fn of(&mut self, name: &str) -> Label {
        let known = self.0.get_index_of(name);
        Label(known.unwrap_or_else(|| self.0.insert_full(name.into()).0) as u32)
    }

    /// The label of a name that the history holds.
    pub fn find(&self, name: &str) -> Option<Label> {
        self.0.get_index_of(name).map(|position| Label(position as u32))
    }

    pub(super) fn or_empty(&self, label: Option<Label>) -> &str {
        label.map_or("", |label| &self[label])
    }
}

impl Index<Label> for Labels {
    type Output = str;

    fn index(&self, label: Label) -> &str {
        &self.0[label.0 as usize]
    }
}

/// What created a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LaunchType {
    /// A schedule.
    Scheduled,
    /// A host that asked to be provisioned.
    Callback,
    /// A job that needed this update.
    Dependency,
    /// A workflow or a sliced job.
    Workflow,
    /// A job that ran this update inside itself.
    Sync,
    /// A person, an API client or a webhook.
    #[default]
    #[serde(other)]
    Manual,
}

/// How far a job had come when it was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "these are AWX's own terms")]
pub enum Status {
    Successful,
    #[serde(alias = "error")]
    Failed,
    Canceled,
    Running,
    #[default]
    #[serde(other)]
    Pending,
}

/// What a job ran with, where a template leaves that open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Values {
    pub inventory: Option<Label>,
    pub forks: Option<u32>,
    /// Given at launch, as [`join_names`](crate::scenario::table::join_names) writes them.
    pub instance_groups: Option<Label>,
    pub job_slice_count: Option<u32>,
    pub callback: bool,
}

impl Values {
    pub const NONE: Self = Self {
        inventory: None,
        forks: None,
        instance_groups: None,
        job_slice_count: None,
        callback: false,
    };
}

/// One job of a history.
#[derive(Clone, Copy, Debug)]
pub struct PastJob {
    /// Its id on the controller.
    pub id: u64,
    /// Its type.
    pub job_type: JobType,
    /// Its template's name in the site.
    pub template: Label,
    /// When it was created.
    pub created: Timestamp,
    /// When it began to run; never before `created`.
    pub started: Option<Timestamp>,
    /// When it ended; never before `started`.
    pub finished: Option<Timestamp>,
    /// The group that ran it.
    pub instance_group: Option<Label>,
    /// The node that ran it.
    pub execution_node: Option<Label>,
    pub(super) launch_type: LaunchType,
    pub(super) status: Status,
    /// Its workflow job's id, and its node's identifier or its slice's number.
    pub(super) parent: Option<(u64, Label)>,
    pub(super) values: Values,
}

impl PastJob {
    /// From created to started, unless it is a workflow or an approval.
    pub fn wait(&self) -> Option<Time> {
        Some(Time::of(self.started.filter(|_| self.job_type.holds_capacity())?, self.created))
    }

    pub(super) fn duration(&self) -> Option<Time> {
        Some(Time::of(self.finished?, self.started?))
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.status, Status::Failed | Status::Canceled)
    }
}

/// Jobs in order of creation; at least one.
#[derive(Debug)]
pub struct History {
    /// The jobs.
    pub jobs: Vec<PastJob>,
    /// The names in them.
    pub labels: Labels,
    positions: FxHashMap<u64, u32>,
}

impl History {
    /// `None` if there is no job.
    pub(super) fn new(mut jobs: Vec<PastJob>, labels: Labels) -> Option<Self> {
        jobs.sort_unstable_by_key(|job| (job.created, job.id));
        for job in &mut jobs {
            // The clocks of a controller's nodes differ a little.
            job.started = job.started.map(|started| started.max(job.created));
            job.finished = job.finished.map(|end| end.max(job.started.unwrap_or(job.created)));
        }
        let positions = jobs.iter().zip(0..).map(|(job, position)| (job.id, position)).collect();
        let mut history = Self { jobs, labels, positions };
        history.describe_sliced_jobs();
        (!history.jobs.is_empty()).then_some(history)
    }

    /// Only its slices show what a sliced job was launched with.
    fn describe_sliced_jobs(&mut self) {
        for position in 0..self.jobs.len() {
            let slice = self.jobs[position];
            if let Some((parent, step)) = slice.parent
                && let Some(parent) = self.position(parent).map(|at| &mut self.jobs[at])
                && (parent.template, slice.job_type) == (slice.template, JobType::Job)
            {
                let job_slice_count =
                    parent.values.job_slice_count.max(self.labels[step].parse().ok());
                parent.values = Values { job_slice_count, ..slice.values };
            }
        }
    }

    /// Where the job of that id is in [`Self::jobs`].
    pub fn position(&self, id: u64) -> Option<usize> {
        self.positions.get(&id).map(|&position| position as usize)
    }

    /// The whole minute in which the first job was created.
    pub fn start(&self) -> Timestamp {
        let second = self.jobs[0].created.as_second();
        Timestamp::from_second(second - second.rem_euclid(60)).unwrap_or(self.jobs[0].created)
    }

    /// From [`Self::start`] to the whole minute after the last job was created.
    pub fn span(&self) -> Time {
        self.span_to(&self.jobs[self.jobs.len() - 1])
    }

    /// The same for the last launch. A workflow's jobs may go on long after it.
    pub(super) fn launch_span(&self) -> Time {
        let launch = self
            .jobs
            .iter()
            .rfind(|job| job.parent.is_none() && job.launch_type != LaunchType::Dependency);
        launch.map_or(self.span(), |job| self.span_to(job))
    }

    fn span_to(&self, job: &PastJob) -> Time {
        (Time::of(job.created, self.start()) + Time::from_micros(1))
            .next_tick(Time::MINUTE, Time::ZERO)
    }
}
