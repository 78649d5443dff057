//! One job, while it lives and when it is over.

use nonmax::NonMaxU32;

use super::{Observer, Spot, Waited};
use crate::model::{ScriptId, ShapeId, Time, limits};
use crate::workload::Key;

/// Counts from 1 in order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct JobId(pub u32);

/// A job. A backlog holds millions of these, so whatever jobs share is in their shape.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// Its id.
    pub id: JobId,
    /// Its place in the catalog.
    pub shape: ShapeId,
    /// When it was created.
    pub created: Time,
    /// Decides its duration and result.
    pub key: Key,
    pub(super) duration: Time,
    pub(super) script: Option<NonMaxU32>,
    pub(super) parent: Option<Step>,
    pub(super) priority: i16,
    pub(super) line: Option<Line>,
    pub(super) fate: Fate,
}

/// How a job will end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Succeeds,
    Fails,
    /// One of its updates has failed, so it will not start.
    Doomed,
}

impl Job {
    /// What was known about it beforehand. A slice with no script of its own has its launch's.
    #[inline]
    pub fn script(&self) -> Option<ScriptId> {
        self.script.map(|id| ScriptId::from_raw(id.get()))
    }

    /// Counts it in every queue up to `to`, and in no other.
    #[inline(always)]
    pub(super) fn move_to(&mut self, to: Option<Line>, now: Time, observer: &mut impl Observer) {
        if self.line == to {
            return;
        }
        self.tell(Line::Waiting, to, now, observer);
        self.tell(Line::TurnedAway, to, now, observer);
        self.line = to;
    }

    #[inline(always)]
    fn tell(&self, line: Line, to: Option<Line>, now: Time, observer: &mut impl Observer) {
        match (self.line >= Some(line), to >= Some(line)) {
            (false, true) => observer.joined(now, self, line),
            (true, false) => observer.left(now, self, line),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn fails(&self) -> bool {
        self.fate != Fate::Succeeds
    }

    /// Whether it stands in the queues of its groups.
    pub fn is_turned_away(&self) -> bool {
        self.line == Some(Line::TurnedAway)
    }

    /// When a pass comes to it.
    #[inline]
    pub fn turn(&self) -> Turn {
        let rank = (limits::PRIORITY - self.priority) as u64;
        Turn(rank << 32 | u64::from(self.id.0))
    }
}

/// A job's place in the order of a pass; 43 bits wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(pub(super) u64);

impl Turn {
    /// Before every job's.
    pub const START: Self = Self(0);
}

/// A node of a running workflow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub workflow: NonMaxU32,
    pub node: u32,
}

/// The queues that a job counts in. One that starts when it is created joins neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    /// It waits, for whatever cause, until it starts or fails.
    Waiting,
    /// Besides that, all of its groups refused it in its first pass, and it is not yet placed.
    TurnedAway,
}

/// How a job was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It ended well.
    Successful,
    /// It failed, whether or not it had started.
    Failed,
    /// It could never start.
    Pending,
    /// A workflow with a job that could never start.
    Running,
}

impl Status {
    /// AWX's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Successful => "successful",
            Self::Failed => "failed",
            Self::Pending => "pending",
            Self::Running => "running",
        }
    }

    pub(super) fn ended(fails: bool) -> Self {
        if fails { Self::Failed } else { Self::Successful }
    }
}

/// All that happened to one job.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// The job.
    pub job: &'a Job,
    /// How it was left.
    pub status: Status,
    /// When it began to run.
    pub started: Option<Time>,
    /// When it ended.
    pub finished: Option<Time>,
    /// Where it was placed. Workflows and approvals never are.
    pub spot: Option<&'a Spot>,
    /// Its wait by cause, if it started and the observer wants causes.
    pub waited: Option<&'a Waited>,
}

impl<'a> Record<'a> {
    pub(super) fn unstarted(job: &'a Job, status: Status, finished: Option<Time>) -> Self {
        Self { job, status, started: None, finished, spot: None, waited: None }
    }

    /// From created to started.
    #[inline]
    pub fn wait(&self) -> Option<Time> {
        self.started.map(|started| started - self.job.created)
    }
}
