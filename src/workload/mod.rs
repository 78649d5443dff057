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
pub(crate) use outcome::Odds;

use crate::model::{Catalog, IdVec, Model, ScriptId, ShapeId, TemplateId, Time};
use arrivals::Streams;
use rand::Rng;
use schedules::Poller;

/// One or more launches that are due now.
pub(crate) struct Firing {
    pub shape: ShapeId,
    pub key: Key,
    pub count: u32,
    pub script: Option<ScriptId>,
    /// Its position in [`Model::schedules`], if a schedule fired.
    pub schedule: Option<usize>,
}

impl Firing {
    fn single(shape: ShapeId, key: Key) -> Self {
        Self { shape, key, count: 1, script: None, schedule: None }
    }
}

/// The launches of one replication, made as they are needed.
pub(crate) struct Workload<'m> {
    listed: Listed<'m>,
    streams: Streams<'m>,
    poller: Poller<'m>,
    next_at: Time,
}

impl<'m> Workload<'m> {
    pub fn new(model: &'m Model, catalog: &'m Catalog, replication: u64) -> Self {
        let mut workload = Self {
            listed: Listed::new(model, catalog, replication),
            streams: Streams::new(model, catalog, replication),
            poller: Poller::new(model, catalog, replication),
            next_at: Time::ZERO,
        };
        workload.look_ahead();
        workload
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next_at
    }

    /// The position in [`Model::arrivals`] of the stream that is likely to fire next, if any is.
    #[inline]
    pub fn upcoming_stream(&self) -> usize {
        self.streams.upcoming()
    }

    /// The firing at [`Self::next_at`]: listed launches first, then arrivals, then schedules.
    #[inline(always)]
    pub fn take(&mut self) -> Firing {
        let firing = if self.listed.next_at == self.next_at {
            self.listed.take()
        } else if self.streams.next_at() == self.next_at {
            self.streams.take()
        } else {
            self.poller.take()
        };
        self.look_ahead();
        firing
    }

    #[inline]
    fn look_ahead(&mut self) {
        self.next_at = self.listed.next_at.min(self.streams.next_at()).min(self.poller.next_at());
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

    #[inline(never)]
    fn take(&mut self) -> Firing {
        let launch = &self.model.launches[self.next];
        let chain = &mut self.keys[launch.request.template];
        *chain = chain.child(Label::nth(0));
        let firing = Firing::single(self.shapes[self.next], chain.child(Label::nth(1)));
        self.next += 1;
        self.next_at = self.model.launches.get(self.next).map_or(Time::NEVER, |next| next.at);
        Firing { script: launch.script, ..firing }
    }
}
