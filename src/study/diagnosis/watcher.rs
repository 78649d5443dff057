//! The observer that follows one job.

use std::collections::BTreeMap;

use super::obstacle::{Mention, Obstacle, Refused, Scene};
use super::{Related, Spell, Story, StoryError};
use crate::engine::{
    Cause, Job, JobId, Observer, Record, Refusal, Site, Spot, Status, Turn, Waited,
};
use crate::model::{Catalog, JobType, LockId, Model, ShapeId, Time};

/// Naming what is in a job's way takes a look at every running job.
const DETAILED_SPELLS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tie {
    Itself,
    Workflow,
    NeededBy,
    Update,
    Child,
}

pub(super) struct Watcher<'m> {
    model: &'m Model,
    catalog: &'m Catalog,
    id: JobId,
    last_id: JobId,
    now: Time,
    running: BTreeMap<JobId, (ShapeId, Option<Spot>)>,
    /// The jobs of the story that have not ended yet, and those that have.
    awaited: BTreeMap<JobId, Tie>,
    ended: Vec<(Tie, Related)>,
    is_needed: bool,
    /// The job, from its creation until it is placed or fails.
    pending: Option<Job>,
    /// A failed update is never counted off.
    updates_left: usize,
    spells: Vec<Spell>,
    has_detail: [bool; Cause::ALL.len()],
    /// The lock of the last spell.
    lock: Option<LockId>,
    /// No spell before this one is still [`Cause::Cycle`].
    unsettled_from: usize,
    /// What the pass under way would refuse the job for, and the start that first made it so.
    verdict: Option<(Cause, Option<Mention>)>,
    last_placed: Option<Mention>,
    placed: Option<(Job, Time, Option<Spot>)>,
    passed: Vec<Refused>,
    waited: Option<Waited>,
}

impl<'m> Watcher<'m> {
    pub fn new(model: &'m Model, catalog: &'m Catalog, id: JobId) -> Self {
        Self {
            model,
            catalog,
            id,
            last_id: JobId(0),
            now: Time::ZERO,
            running: BTreeMap::new(),
            awaited: BTreeMap::from([(id, Tie::Itself)]),
            ended: vec![],
            is_needed: false,
            pending: None,
            updates_left: 0,
            spells: vec![],
            has_detail: Default::default(),
            lock: None,
            unsettled_from: 0,
            verdict: None,
            last_placed: None,
            placed: None,
            passed: vec![],
            waited: None,
        }
    }

    pub fn finish(mut self) -> Result<Story, StoryError> {
        self.ended.sort_by_key(|(_, related)| related.job.id);
        let tied = |by| self.ended.iter().filter(move |(tie, _)| *tie == by).map(|each| each.1);
        let life = tied(Tie::Itself).next().ok_or(match self.last_id.0 {
            0 => StoryError::NoJobs,
            last => StoryError::NoSuchJob(last),
        })?;
        let mut spells = self.spells;
        spells.extend(self.placed.map(|(_, at, _)| spell(at, Cause::Startup)));
        let mut until = life.started.or(life.finished);
        for spell in spells.iter_mut().rev() {
            spell.until = until.replace(spell.from);
        }
        spells.retain(|spell| spell.until != Some(spell.from));
        Ok(Story {
            life,
            waited: self.waited,
            spells,
            spot: self.placed.and_then(|(.., spot)| spot),
            passed: self.passed,
            workflow: tied(Tie::Workflow).next(),
            needed_by: tied(Tie::NeededBy).next(),
            updates: tied(Tie::Update).collect(),
            children: tied(Tie::Child).collect(),
            lost_node: None,
            dead_end: None,
        })
    }

    /// Time in which the job could have started goes to what then refused it at its turn.
    fn settle(&mut self) {
        let Some((cause, lost_to)) = self.verdict.take() else { return };
        let unsettled = self.spells.iter_mut().skip(self.unsettled_from);
        for spell in unsettled.filter(|spell| spell.cause == Cause::Cycle) {
            (spell.cause, spell.missed_its_chance, spell.lost_to) = (cause, true, lost_to);
        }
        self.unsettled_from = self.spells.len();
    }

    fn scene<'a>(&'a self, site: &'a Site<'a>) -> Scene<'a> {
        Scene { model: self.model, catalog: self.catalog, site, now: self.now }
    }

    fn obstacle(&self, site: &Site, shape: ShapeId) -> Option<Box<Obstacle>> {
        let mut obstacle = self.scene(site).obstacle(shape)?;
        match &mut obstacle {
            Obstacle::Lock(_, holders) => holders.extend(self.others(|shape, _| self.holds(shape))),
            Obstacle::Control { running, .. } => {
                running.extend(self.others(|_, spot| spot.is_some()));
            }
            Obstacle::Groups(refusals) => self.name_running(refusals),
        }
        Some(obstacle.into())
    }

    fn holds(&self, shape: ShapeId) -> bool {
        self.lock.is_some_and(|lock| self.catalog.shapes[shape].holds.contains(&lock))
    }

    fn name_running(&self, refusals: &mut [Refused]) {
        for Refused { group, running, .. } in refusals {
            let nodes = &self.model.groups[*group].nodes;
            let is_there = |spot: Spot| match spot.execution_node {
                Some(node) => nodes.binary_search(&node).is_ok(),
                None => spot.group == *group,
            };
            running.extend(self.others(|_, spot| spot.is_some_and(is_there)));
        }
    }

    fn others(
        &self,
        is_wanted: impl Fn(ShapeId, Option<Spot>) -> bool,
    ) -> impl Iterator<Item = Mention> {
        let wanted = self.running.iter().filter(move |(_, it)| is_wanted(it.0, it.1));
        wanted.map(|(&id, &(shape, _))| Mention { id, shape })
    }
}

fn spell(from: Time, cause: Cause) -> Spell {
    Spell { from, until: None, cause, missed_its_chance: false, lost_to: None, obstacle: None }
}

impl Observer for Watcher<'_> {
    const WANTS_CAUSES: bool = true;

    fn keeps_going(&mut self) -> bool {
        !self.awaited.is_empty()
    }

    fn advanced(&mut self, now: Time) {
        self.now = now;
    }

    fn created(&mut self, job: &Job) {
        self.last_id = job.id;
        let job_type = self.catalog.shapes[job.shape].job_type;
        if job.id == self.id && job_type != JobType::WorkflowApproval {
            self.pending = Some(*job);
        }
    }

    fn depends(&mut self, job: &Job, update: JobId) {
        if job.id == self.id {
            self.awaited.insert(update, Tie::Update);
            self.updates_left += 1;
        } else if update == self.id && !std::mem::replace(&mut self.is_needed, true) {
            self.awaited.insert(job.id, Tie::NeededBy);
        }
    }

    fn spawned(&mut self, workflow: JobId, job: JobId) {
        if workflow == self.id {
            self.awaited.insert(job, Tie::Child);
        } else if job == self.id {
            self.awaited.insert(workflow, Tie::Workflow);
        }
    }

    fn placed(&mut self, now: Time, job: &Job, spot: Option<&Spot>) {
        if job.id == self.id {
            (self.pending, self.placed) = (None, Some((*job, now, spot.copied())));
            return;
        }
        let mention = Mention { id: job.id, shape: job.shape };
        self.running.insert(job.id, (job.shape, spot.copied()));
        self.last_placed = Some(mention);
        if self.pending.is_some()
            && self.holds(job.shape)
            && let Some(Spell { obstacle: Some(obstacle), .. }) = self.spells.last_mut()
            && let Obstacle::Lock(_, holders) = &mut **obstacle
        {
            holders.extend([mention]);
        }
    }

    fn pass_reached(&mut self, turn: Turn, site: &Site) {
        if turn == Turn::START {
            self.settle();
            self.last_placed = None;
        }
        if let Some(job) = self.pending.filter(|_| self.updates_left == 0) {
            let cause = site.cause(job.shape);
            if cause != Cause::Cycle && (turn <= job.turn() || self.verdict.is_none()) {
                self.verdict = Some((cause, self.verdict.map_or(self.last_placed, |it| it.1)));
            }
        } else if let Some((job, _, Some(spot))) = self.placed.filter(|it| it.0.turn() == turn) {
            let mut before = site.clone();
            before.release(job.shape, Some(&spot));
            let mut passed = self.scene(&before).refusals(job.shape, Some(spot.group));
            self.name_running(&mut passed);
            self.passed = passed;
        }
    }

    fn finished(&mut self, record: &Record) {
        self.running.remove(&record.job.id);
        let Some(tie) = self.awaited.remove(&record.job.id) else { return };
        self.ended.push((tie, record.into()));
        match tie {
            Tie::Itself => (self.pending, self.waited) = (None, record.waited.copied()),
            Tie::Update if record.status == Status::Successful => self.updates_left -= 1,
            _ => {}
        }
    }

    fn settled(&mut self, now: Time, site: &Site) {
        self.settle();
        let Some(Job { shape, .. }) = self.pending else { return };
        let is_free = self.updates_left == 0;
        let cause = if is_free { site.cause(shape) } else { Cause::Dependency };
        let lock = match site.decide(shape) {
            Err(Refusal::Lock(lock)) if is_free => Some(lock),
            _ => None,
        };
        // After a timed change, the same cause may have another reason.
        let has_changed = self.model.changes.binary_search_by_key(&now, |it| it.at).is_ok()
            && (Cause::Control..=Cause::Capacity).contains(&cause);
        let goes_on = |last: &Spell| last.cause == cause && !last.missed_its_chance;
        if self.spells.last().is_some_and(goes_on) && lock == self.lock && !has_changed {
            return;
        }
        self.lock = lock;
        let is_first = !std::mem::replace(&mut self.has_detail[cause as usize], true);
        let is_detailed = is_free && (is_first || self.spells.len() < DETAILED_SPELLS);
        let obstacle = is_detailed.then(|| self.obstacle(site, shape)).flatten();
        self.spells.push(Spell { obstacle, ..spell(now, cause) });
    }
}
