//! What happened to one job.

use super::obstacle::{Mention, Obstacle, Refused};
use super::watcher::Watcher;
use super::{DeadEnd, dead_ends};
use crate::engine::{Cause, Halt, JobId, Record, Spot, Status, Waited};
use crate::model::{Effect, NodeId, Time};
use crate::study::Simulation;

/// A job from its creation to its end.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "these are the job log's columns")]
pub struct Related {
    pub job: Mention,
    pub status: Status,
    pub created: Time,
    pub started: Option<Time>,
    pub finished: Option<Time>,
}

impl From<&Record<'_>> for Related {
    fn from(&Record { job, status, started, finished, .. }: &Record) -> Self {
        let (job, created) = (Mention { id: job.id, shape: job.shape }, job.created);
        Self { job, status, created, started, finished }
    }
}

/// A stretch of a wait that has one cause.
#[derive(Clone, Debug)]
pub struct Spell {
    /// When it began.
    pub from: Time,
    /// None if it never ended.
    pub until: Option<Time>,
    /// What the time counts for.
    pub cause: Cause,
    /// Whether the job could have started, but was refused for `cause` by the next pass.
    pub missed_its_chance: bool,
    /// The job that this pass started in its place, if any.
    pub lost_to: Option<Mention>,
    /// What refused it as the spell began. Late in a very long story, this is left out.
    pub obstacle: Option<Box<Obstacle>>,
}

/// Why there is no story.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum StoryError {
    /// The run creates no job at all.
    #[error("this run creates no job; give the scenario `launches`, `arrivals` or `schedules`")]
    NoJobs,
    /// The run's last job has this id.
    #[error("this run has no such job: its ids go from 1 to {0}, as `run --job-log` lists them")]
    NoSuchJob(u32),
    /// The run passed a limit before the job ended.
    #[error(transparent)]
    Halted(#[from] Halt),
}

/// One job of the first replication, which is the one that the job log holds.
#[derive(Clone, Debug)]
pub struct Story {
    /// The job.
    pub life: Related,
    /// Its wait by cause, if it started.
    pub waited: Option<Waited>,
    /// Its wait in order of time. By cause, these add up to `waited`.
    pub spells: Vec<Spell>,
    /// Where it was placed.
    pub spot: Option<Spot>,
    /// The groups before that one on its list, which refused it at that moment.
    pub passed: Vec<Refused>,
    /// The workflow or sliced launch that it is part of.
    pub workflow: Option<Related>,
    /// The first job that waited for it, if it is an update.
    pub needed_by: Option<Related>,
    /// The updates that it waited for.
    pub updates: Vec<Related>,
    /// The nodes or slices that it launched.
    pub children: Vec<Related>,
    /// The node whose loss made it fail.
    pub lost_node: Option<NodeId>,
    /// Why it never started.
    pub dead_end: Option<DeadEnd>,
}

impl Story {
    /// Simulates until the job, and those that it has to do with, have ended.
    pub fn of(simulation: &Simulation, id: JobId) -> Result<Self, StoryError> {
        let Simulation { model, catalog, .. } = simulation;
        let mut watcher = Watcher::new(model, catalog, id);
        match simulation.observe(0, &mut watcher) {
            Ok(()) | Err(Halt::Interrupted) => {}
            Err(halt) => return Err(halt.into()),
        }
        let mut story = watcher.finish()?;
        let Related { job, status, finished, .. } = story.life;
        if status == Status::Pending {
            story.dead_end = dead_ends(model, catalog, |shape, _| shape == job.shape).pop();
        }
        let nodes = story.spot.iter().flat_map(|spot| [spot.execution_node, spot.controller]);
        story.lost_node = nodes.flatten().filter(|_| status == Status::Failed).find(|&node| {
            let mut changes = model.changes.iter();
            changes.any(|change| Some(change.at) == finished && change.effect == Effect::Lost(node))
        });
        Ok(story)
    }
}
