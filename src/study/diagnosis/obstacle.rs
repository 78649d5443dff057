//! The engine's refusal of a job at one moment, with the figures behind it.

use crate::engine::{GroupRefusal, JobId, Refusal, Site};
use crate::model::{Caps, Catalog, Effect, GroupId, Lock, Model, NodeId, NodeType, ShapeId, Time};

/// A job that is named in passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each field is documented by its type")]
pub struct Mention {
    pub id: JobId,
    pub shape: ShapeId,
}

/// Any number of jobs, the first few by name.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    /// The first few.
    pub named: Vec<Mention>,
    /// How many there are in all.
    pub count: usize,
}

impl Extend<Mention> for Crowd {
    fn extend<I: IntoIterator<Item = Mention>>(&mut self, jobs: I) {
        const NAMED: usize = 3;
        for job in jobs {
            self.named.extend((self.count < NAMED).then_some(job));
            self.count += 1;
        }
    }
}

/// What a node has left.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// The node.
    pub node: NodeId,
    /// In units of impact.
    pub free: u64,
    /// Above zero.
    pub capacity: u64,
}

/// Why one group does not take a job.
#[derive(Clone, Debug)]
pub struct Refused {
    /// The group.
    pub group: GroupId,
    /// The rules that refuse it.
    pub by: GroupRefusal,
    /// What the job would add to the forks that the group counts.
    pub needs: u32,
    /// The caps in force.
    pub caps: Caps,
    /// The jobs that the caps count.
    pub jobs: u64,
    /// The forks that the caps count.
    pub held: u64,
    /// None if it has no enabled node that can execute a job.
    pub freest: Option<Room>,
    /// The jobs that run there; named only in a job's story.
    pub running: Crowd,
}

/// What keeps a job whose dependencies are done from starting.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// A full lock, and in a job's story its holders.
    Lock(Lock, Crowd),
    /// No controller has room.
    Control {
        /// What a controller must have left.
        needs: u32,
        /// None if no controller is enabled.
        freest: Option<Room>,
        /// The jobs that hold control capacity; named only in a job's story.
        running: Crowd,
    },
    /// Each of its groups refuses it.
    Groups(Vec<Refused>),
}

/// A site at one moment.
pub(super) struct Scene<'a> {
    pub model: &'a Model,
    pub catalog: &'a Catalog,
    pub site: &'a Site<'a>,
    pub now: Time,
}

impl Scene<'_> {
    /// None if the job could start.
    pub fn obstacle(&self, id: ShapeId) -> Option<Obstacle> {
        let shape = &self.catalog.shapes[id];
        Some(match self.site.decide(id).err()? {
            Refusal::Lock(lock) => Obstacle::Lock(self.catalog.locks[lock], Crowd::default()),
            Refusal::Control => Obstacle::Control {
                needs: self.model.settings.control_task_impact
                    + if shape.job_type.runs_on_controller() { shape.impact } else { 0 },
                freest: self.freest(GroupId::CONTROL_PLANE, NodeType::controls),
                running: Crowd::default(),
            },
            Refusal::Groups => Obstacle::Groups(self.refusals(id, None)),
        })
    }

    /// The refusals of the job's groups, or of those that come before `taker`.
    pub fn refusals(&self, id: ShapeId, taker: Option<GroupId>) -> Vec<Refused> {
        let shape = &self.catalog.shapes[id];
        let needs = match shape.job_type.runs_on_controller() {
            true => self.model.settings.control_task_impact,
            false => shape.impact,
        };
        let groups = self.catalog.route(id).choices.iter().map(|choice| choice.group);
        let refused = groups.take_while(|&group| Some(group) != taker).filter_map(|group| {
            let by = self.site.group_refusal(group, id)?;
            let (jobs, held) = self.site.counted_in(group);
            let (caps, freest) = (self.caps(group), self.freest(group, NodeType::executes));
            Some(Refused { group, by, needs, caps, jobs, held, freest, running: Crowd::default() })
        });
        refused.collect()
    }

    fn caps(&self, group: GroupId) -> Caps {
        let mut caps = self.model.groups[group].caps;
        for change in self.model.changes.iter().take_while(|change| change.at <= self.now) {
            match change.effect {
                Effect::MaxConcurrentJobs(id, cap) if id == group => caps.max_concurrent_jobs = cap,
                Effect::MaxForks(id, cap) if id == group => caps.max_forks = cap,
                _ => {}
            }
        }
        caps
    }

    fn freest(&self, group: GroupId, serves: fn(NodeType) -> bool) -> Option<Room> {
        let nodes = self.model.groups[group].nodes.iter().rev();
        let rooms = nodes.filter(|&&node| serves(self.model.nodes[node].node_type)).map(|&node| {
            let load = self.site.node_load(node);
            Room { node, free: load.available - load.used, capacity: load.available }
        });
        rooms.filter(|room| room.capacity > 0).max_by_key(|room| room.free)
    }
}
