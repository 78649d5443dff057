//! What arrives when, and how long it runs.
//!
//! Randomness belongs to the workload, never to the order of scheduling: a job's duration and
//! result follow from its [`Key`], so two policies meet the same jobs.

mod arrivals;
mod forecast;
mod key;
mod outcome;
mod rhythm;
mod schedules;

pub use forecast::Forecast;
pub use key::Key;
pub(crate) use key::Label;
pub(crate) use outcome::Outcome;

use crate::model::{Catalog, IdVec, Model, ScriptId, ShapeId, TemplateId, Time};
use arrivals::Streams;
use outcome::Odds;
use rand::Rng;
use schedules::Poller;

/// A launch that is due now.
#[derive(Clone, Copy)]
pub(crate) struct Firing {
    pub shape: ShapeId,
    pub key: Key,
    pub outcome: Outcome,
    pub script: Option<ScriptId>,
    /// Its position in [`Model::schedules`], if a schedule fired.
    pub schedule: Option<usize>,
}

/// The launches of one replication, made as they are needed.
pub(crate) struct Workload<'m> {
    model: &'m Model,
    odds: IdVec<ShapeId, Odds<'m>>,
    listed: Listed<'m>,
    streams: Streams<'m>,
    poller: Poller<'m>,
    /// When the next listed launch or schedule is due.
    planned_at: Time,
    next_at: Time,
}

impl<'m> Workload<'m> {
    pub fn new(model: &'m Model, catalog: &'m Catalog, replication: u64) -> Self {
        let listed = Listed::new(model, catalog, replication);
        let streams = Streams::new(model, catalog, replication);
        let poller = Poller::new(model, catalog, replication);
        let planned_at = listed.next_at.min(poller.next_at());
        let next_at = planned_at.min(streams.next_at());
        let odds = catalog.shapes.iter().map(|shape| Odds::of(model, shape)).collect();
        Self { model, odds, listed, streams, poller, planned_at, next_at }
    }

    /// A job that no schedule launches, and how it will go.
    pub fn firing(&self, shape: ShapeId, key: Key, script: Option<ScriptId>) -> Firing {
        let outcome = self.odds[shape].outcome(key, script.map(|id| &self.model.scripts[id]));
        Firing { shape, key, outcome, script, schedule: None }
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next_at
    }

    /// The shape that is likely to be launched next; good enough to prefetch by.
    #[inline]
    pub fn upcoming(&self) -> ShapeId {
        self.streams.upcoming()
    }

    /// A firing that is due now: listed launches first, then arrivals, then schedules.
    #[inline(always)]
    pub fn take(&mut self, now: Time) -> Option<Firing> {
        if self.next_at != now {
            return None;
        }
        let firing = if self.streams.next_at() == now && self.listed.next_at != now {
            self.streams.take()
        } else {
            self.take_planned(now)?
        };
        self.next_at = self.planned_at.min(self.streams.next_at());
        Some(firing)
    }

    #[inline(never)]
    fn take_planned(&mut self, now: Time) -> Option<Firing> {
        let firing = if self.listed.next_at == now {
            let (shape, key, script) = self.listed.take();
            self.firing(shape, key, script)
        } else {
            let (schedule, shape, key) = self.poller.take()?;
            Firing { schedule: Some(schedule), ..self.firing(shape, key, None) }
        };
        self.planned_at = self.listed.next_at.min(self.poller.next_at());
        Some(firing)
    }
}

struct Listed<'m> {
    model: &'m Model,
    shapes: &'m [ShapeId],
    next: usize,
    next_at: Time,
    /// A chain of keys for each template, so that listing one more leaves the others alone.
    keys: IdVec<TemplateId, Key>,
}

impl<'m> Listed<'m> {
    fn new(model: &'m Model, catalog: &'m Catalog, replication: u64) -> Self {
        let root = Key(key::stream(model.seed, replication, "launches", Label::nth(0)).next_u64());
        Self {
            model,
            shapes: &catalog.launches,
            next: 0,
            next_at: model.launches.first().map_or(Time::NEVER, |launch| launch.at),
            keys: model.templates.iter().map(|each| root.child(Label::of(&each.name))).collect(),
        }
    }

    fn take(&mut self) -> (ShapeId, Key, Option<ScriptId>) {
        let launch = &self.model.launches[self.next];
        let chain = &mut self.keys[launch.request.template];
        *chain = chain.child(Label::nth(0));
        let firing = (self.shapes[self.next], chain.child(Label::nth(1)), launch.script);
        self.next += 1;
        self.next_at = self.model.launches.get(self.next).map_or(Time::NEVER, |next| next.at);
        firing
    }
}
