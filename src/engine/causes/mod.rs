//! What each moment of waiting is spent on.

mod clock;
mod ledger;
mod roster;

pub(super) use ledger::{Ledger, Moment};

use crate::model::{Lock, Time};

/// What a job waits for, in the order of the steps of the pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// An update that it depends on.
    Dependency,
    /// A running update of its project or inventory, or an ad hoc command.
    SyncLock,
    /// A running job of its own template, or another system job.
    OwnLock,
    /// The `max_concurrent_jobs` of its template or organization.
    Limit,
    /// Control capacity.
    Control,
    /// An earlier job for which a group with room is kept.
    HeadOfLine,
    /// A cap, in a group that would otherwise accept it.
    GroupCap,
    /// Room on a node.
    Capacity,
    /// Nothing: it could start, and the next pass does start it.
    Cycle,
    /// Dispatch, once placed.
    Startup,
}

impl Cause {
    /// Every cause, in order.
    pub const ALL: [Self; 10] = [
        Self::Dependency,
        Self::SyncLock,
        Self::OwnLock,
        Self::Limit,
        Self::Control,
        Self::HeadOfLine,
        Self::GroupCap,
        Self::Capacity,
        Self::Cycle,
        Self::Startup,
    ];

    /// The causes as results name them, after `wait_` in the job log. Both locks are one there.
    pub const COLUMNS: [(&'static str, &'static [Self]); 9] = [
        ("dependency", &[Self::Dependency]),
        ("lock", &[Self::SyncLock, Self::OwnLock]),
        ("limit", &[Self::Limit]),
        ("control", &[Self::Control]),
        ("head_of_line", &[Self::HeadOfLine]),
        ("group_cap", &[Self::GroupCap]),
        ("capacity", &[Self::Capacity]),
        ("cycle", &[Self::Cycle]),
        ("startup", &[Self::Startup]),
    ];

    /// In plain words, to follow "waits for".
    pub fn description(self) -> &'static str {
        match self {
            Self::Dependency => "a project or inventory update on launch",
            Self::SyncLock => "a running sync or ad hoc command",
            Self::OwnLock => "an earlier run of the same template",
            Self::Limit => "the job limit of a template or organization",
            Self::Control => "control capacity",
            Self::HeadOfLine => "an earlier job at the head of the line",
            Self::GroupCap => "an instance group's cap",
            Self::Capacity => "room on a node",
            Self::Cycle => "the task manager's next pass",
            Self::Startup => "dispatch to a node or pod",
        }
    }

    pub(super) fn of_lock(lock: Lock) -> Self {
        match lock {
            Lock::Project(_) | Lock::Inventory(_) => Self::SyncLock,
            Lock::Template(_) | Lock::Workflow(_) | Lock::SystemJob => Self::OwnLock,
            Lock::TemplateLimit(..) | Lock::OrganizationLimit(..) => Self::Limit,
        }
    }
}

/// One job's wait by cause. The parts add up to its wait exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Waited([Time; Cause::ALL.len()]);

impl Waited {
    /// The time spent on these causes together.
    #[inline]
    pub fn on(&self, causes: &[Cause]) -> Time {
        causes.iter().fold(Time::ZERO, |sum, &cause| sum + self.0[cause as usize])
    }

    /// The time spent on each of [`Cause::ALL`].
    #[inline]
    pub fn parts(&self) -> &[Time; Cause::ALL.len()] {
        &self.0
    }

    #[inline]
    pub(super) fn add(&mut self, cause: Cause, time: Time) {
        self.0[cause as usize] += time;
    }
}
