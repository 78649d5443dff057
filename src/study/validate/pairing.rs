//! A replay's jobs, each beside the recorded job that it stands for.

use crate::engine::{self, Halt, Observer, Record};
use crate::import::{History, PastJob};
use crate::model::{Catalog, GroupId, Model, NodeId, TemplateId, Time};
use crate::study::Progress;

/// A job that starts this close to its record has started on time.
const TOLERANCE: Time = Time::SECOND;

/// A job that started in the replay.
#[derive(Clone, Copy, Debug)]
pub(in crate::study) struct Replayed {
    pub template: TemplateId,
    pub created: Time,
    pub started: Time,
    pub group: GroupId,
    pub node: Option<NodeId>,
}

impl Replayed {
    pub fn wait(&self) -> Time {
        self.started - self.created
    }
}

/// A job that started in the record. Workflows and approvals are not compared.
#[derive(Clone, Copy)]
pub(in crate::study) struct Pair<'a> {
    pub past: &'a PastJob,
    pub created: Time,
    pub started: Time,
    pub replayed: Option<&'a Replayed>,
    /// `None` where the record does not say.
    pub is_same_group: Option<bool>,
    pub is_same_node: Option<bool>,
}

impl Pair<'_> {
    pub fn wait(&self) -> Time {
        self.started - self.created
    }

    /// How far apart the two starts are.
    pub fn error(&self) -> Time {
        self.replayed.map_or(Time::NEVER, |replayed| apart(replayed.started, self.started))
    }

    pub fn is_on_time(&self) -> bool {
        self.error() <= TOLERANCE
    }

    pub fn is_matched(&self) -> bool {
        self.is_on_time() && self.is_same_group != Some(false)
    }
}

fn apart(one: Time, other: Time) -> Time {
    one.max(other) - one.min(other)
}

pub(in crate::study) struct Pairing<'a> {
    model: &'a Model,
    catalog: &'a Catalog,
    history: &'a History,
    /// One for each job of the history.
    counterparts: Vec<Option<Replayed>>,
    /// The jobs that only the replay has.
    pub extra: Vec<Replayed>,
}

impl<'a> Pairing<'a> {
    /// Runs the replay.
    pub fn new(
        model: &'a Model,
        catalog: &'a Catalog,
        history: &'a History,
        progress: &Progress,
    ) -> Result<Self, Halt> {
        let counterparts = vec![None; history.jobs.len()];
        let mut pairing = Self { model, catalog, history, counterparts, extra: vec![] };
        engine::simulate(model, catalog, 0, &mut (&mut pairing, progress))?;
        Ok(pairing)
    }

    /// In order of creation.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        let (model, labels) = (self.model, &self.history.labels);
        let jobs = self.history.jobs.iter().zip(&self.counterparts);
        jobs.filter_map(move |(past, replayed)| {
            let (created, replayed) = (Time::of(past.created, model.start), replayed.as_ref());
            let group = replayed.map(|it| &*model.groups[it.group].name);
            let node = replayed.and_then(|it| it.node).map(|id| &*model.nodes[id].hostname);
            Some(Pair {
                past,
                created,
                started: created + past.wait()?,
                replayed,
                is_same_group: past.instance_group.map(|name| Some(&labels[name]) == group),
                is_same_node: past.execution_node.map(|name| Some(&labels[name]) == node),
            })
        })
    }
}

impl Observer for Pairing<'_> {
    fn finished(&mut self, record: &Record) {
        let Some((started, spot)) = record.started.zip(record.spot) else { return };
        let (job, shape) = (record.job, &self.catalog.shapes[record.job.shape]);
        let mut replayed = Replayed {
            template: shape.template,
            created: job.created,
            started,
            group: spot.group,
            node: spot.execution_node,
        };
        let id = job.script().and_then(|script| self.model.scripts[script].record_id);
        let position = id.and_then(|id| self.history.position(id));
        let Some(position) =
            position.filter(|&at| self.history.jobs[at].job_type == shape.job_type)
        else {
            return self.extra.push(replayed);
        };
        let past = &self.history.jobs[position];
        let created = Time::of(past.created, self.model.start);
        match &mut self.counterparts[position] {
            // Two updates can go as the same recorded one did; the nearer stands for it.
            Some(known) => {
                if apart(replayed.created, created) < apart(known.created, created) {
                    std::mem::swap(known, &mut replayed);
                }
                self.extra.push(replayed);
            }
            vacant => *vacant = Some(replayed),
        }
    }
}
