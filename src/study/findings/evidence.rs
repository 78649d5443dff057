//! What a sample says about each template's wait, and which waits matter.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::engine::{Cause, Site};
use crate::model::{Catalog, Figure, GroupId, Model, Shape, ShapeId, TemplateId, Time};
use crate::scenario::Source;
use crate::stats::{CauseSplit, Picture, Row, RowId, Sample};
use crate::study::diagnosis::empty_site;

/// A shorter mean wait is never worth acting on.
const LEAST_SECS: f64 = 10.0;
/// A mean wait this long always is.
const ALWAYS_SECS: f64 = 300.0;
/// In between, it must be this share of the job's run time.
pub(super) const SHARE_OF_RUN: f64 = 0.2;
/// A cache timeout costs nothing to change, so less will do.
const SHARE_OF_RUN_FOR_SYNCS: f64 = 0.05;
/// In a random scenario, fewer jobs than this may just have been unlucky.
const FEWEST_JOBS: u64 = 10;

/// Causes that have the same remedies. The others are the controller's normal delays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hold {
    Sync,
    OwnLock,
    Limit,
    Control,
    Room,
}

impl Hold {
    const ALL: [Self; 5] = [Self::Sync, Self::OwnLock, Self::Limit, Self::Control, Self::Room];

    fn causes(self) -> &'static [Cause] {
        match self {
            Self::Sync => &[Cause::Dependency, Cause::SyncLock],
            Self::OwnLock => &[Cause::OwnLock],
            Self::Limit => &[Cause::Limit],
            Self::Control => &[Cause::Control],
            Self::Room => &[Cause::HeadOfLine, Cause::GroupCap, Cause::Capacity],
        }
    }
}

/// A template whose jobs ran. Times are means, and counts are for one run.
#[derive(Debug)]
pub(super) struct Waiter {
    pub template: TemplateId,
    /// Its most usual kind of job; of a sliced template, a slice.
    pub shape: ShapeId,
    /// The first of its groups that can take it.
    pub home: Option<GroupId>,
    pub jobs: f64,
    /// How many of them run at once.
    pub running: f64,
    pub run_secs: f64,
    pub causes: CauseSplit,
    /// What a launch waits before it is sliced, which delays each slice.
    unsliced_secs: f64,
    pub is_overloaded: bool,
    /// What it waits for most.
    pub hold: Hold,
}

impl Waiter {
    pub fn secs(&self, hold: Hold) -> f64 {
        let unsliced = if hold == Hold::OwnLock { self.unsliced_secs } else { 0.0 };
        self.causes.secs(hold.causes()) + unsliced
    }

    pub fn held_secs(&self) -> f64 {
        self.secs(self.hold)
    }

    pub fn waits_more_for(&self, one: Cause, than: Cause) -> bool {
        self.causes.secs(&[one]) > self.causes.secs(&[than])
    }
}

/// The templates whose wait matters, and which no finding has taken up yet.
pub(super) struct Unexplained<'e>(pub Vec<&'e Waiter>);

impl<'e> Unexplained<'e> {
    /// Takes those with this hold for which there is something to `blame`, grouped by it.
    pub fn claim<K: Hash + Eq>(
        &mut self,
        hold: Hold,
        mut blame: impl FnMut(&'e Waiter) -> Option<K>,
    ) -> impl Iterator<Item = (K, Vec<&'e Waiter>)> {
        let mut claimed = IndexMap::<K, Vec<_>>::new();
        self.0.retain(|&waiter| {
            let blamed = Some(waiter).filter(|it| it.hold == hold).and_then(&mut blame);
            blamed.map(|blamed| claimed.entry(blamed).or_default().push(waiter)).is_none()
        });
        claimed.into_iter()
    }
}

pub(super) struct Evidence<'a> {
    pub source: &'a Source,
    pub model: &'a Model,
    pub catalog: &'a Catalog,
    pub sample: &'a Sample,
    pub picture: &'a Picture,
    pub window_secs: f64,
    /// With nothing running, at time zero.
    pub idle: Site<'a>,
    pub waiters: IndexMap<TemplateId, Waiter>,
    rows: FxHashMap<RowId, Row<'a>>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        source: &'a Source,
        model: &'a Model,
        catalog: &'a Catalog,
        sample: &'a Sample,
    ) -> Option<Self> {
        let mut evidence = Self {
            source,
            model,
            catalog,
            sample,
            picture: sample.picture()?,
            window_secs: sample.window().max(Time::SECOND).secs(),
            idle: empty_site(model, catalog, Time::ZERO),
            waiters: IndexMap::new(),
            rows: sample.rows().map(|row| (row.id, row)).collect(),
        };
        let waiters = evidence.usual_shapes().filter_map(|shape| evidence.waiter(shape));
        evidence.waiters = waiters.map(|waiter| (waiter.template, waiter)).collect();
        Some(evidence)
    }

    /// For each template, the kind of job that is launched most.
    fn usual_shapes(&self) -> impl Iterator<Item = ShapeId> + use<> {
        let Self { model, catalog, .. } = self;
        let mut launches = vec![0.0; catalog.shapes.len()];
        catalog.launches.iter().for_each(|shape| launches[shape.index()] += 1.0);
        for (stream, shape) in model.arrivals.iter().zip(&catalog.arrivals) {
            let bursts = stream.per_hour * self.window_secs / Time::HOUR.secs();
            launches[shape.index()] += bursts * f64::from(stream.burst);
        }
        for (firings, shape) in self.picture.schedules.iter().zip(&catalog.schedules) {
            launches[shape.index()] += self.per_run(firings.launched);
        }
        let mut usual = IndexMap::new();
        for (id, shape) in catalog.shapes.iter_enumerated().rev() {
            let own = launches[id.index()];
            shape.children.iter().for_each(|child| launches[child.index()] += own);
            if !shape.is_sliced {
                let most = usual.entry(shape.template).or_insert(id);
                *most = if own >= launches[most.index()] { id } else { *most };
            }
        }
        usual.sort_keys();
        usual.into_values()
    }

    fn waiter(&self, shape: ShapeId) -> Option<Waiter> {
        let template = self.catalog.shapes[shape].template;
        let row = self.rows.get(&RowId::Template(template)).filter(|it| it.measured_jobs() > 0)?;
        let running = self.running(row.id);
        let run_secs = match row.value(Figure::Throughput) {
            Some(per_hour) if per_hour > 0.0 => running / per_hour * Time::HOUR.secs(),
            _ => self.model.templates[template].behaviour.base.mean_secs(),
        };
        let groups = || self.catalog.route(shape).choices.iter().map(|choice| choice.group);
        let mut waiter = Waiter {
            template,
            shape,
            home: groups().find(|&group| self.accepts(group, shape)).or(groups().next()),
            jobs: self.per_run(row.measured_jobs()),
            running,
            run_secs,
            causes: row.causes(),
            unsliced_secs: row.workflow_wait().map_or(0.0, |wait| wait.value),
            is_overloaded: row.is_overloaded() && self.figure(row.id, Figure::NeverStarted) == 0.0,
            hold: Hold::Room,
        };
        let by_secs = |one: &Hold, other: &Hold| waiter.secs(*one).total_cmp(&waiter.secs(*other));
        waiter.hold = Hold::ALL.into_iter().max_by(by_secs)?;
        Some(waiter)
    }

    pub fn sufferers(&self) -> Unexplained<'_> {
        let suffers = |waiter: &&Waiter| {
            let share =
                if waiter.hold == Hold::Sync { SHARE_OF_RUN_FOR_SYNCS } else { SHARE_OF_RUN };
            let matters = (waiter.run_secs * share).clamp(LEAST_SECS, ALWAYS_SECS);
            let is_telling = !self.sample.is_random()
                || self.rows[&RowId::Template(waiter.template)].measured_jobs() >= FEWEST_JOBS;
            let has_endless_queue = waiter.is_overloaded && waiter.held_secs() > 0.0;
            has_endless_queue || is_telling && waiter.held_secs() >= matters
        };
        Unexplained(self.waiters.values().filter(suffers).collect())
    }

    pub fn shape(&self, waiter: &Waiter) -> &'a Shape {
        &self.catalog.shapes[waiter.shape]
    }

    pub fn per_run(&self, in_all: u64) -> f64 {
        in_all as f64 / self.sample.replications() as f64
    }

    /// Zero where there is none.
    pub fn figure(&self, row: RowId, figure: Figure) -> f64 {
        self.rows.get(&row).and_then(|row| row.value(figure)).unwrap_or(0.0)
    }

    pub fn running(&self, row: RowId) -> f64 {
        self.rows.get(&row).and_then(Row::concurrent_jobs).map_or(0.0, |jobs| jobs.value)
    }

    /// Whether the group takes such a job when it is idle.
    pub fn accepts(&self, group: GroupId, shape: ShapeId) -> bool {
        self.idle.group_refusal(group, shape).is_none()
    }

    /// The group's utilization over the run.
    pub fn busy(&self, group: GroupId) -> Option<f64> {
        self.rows.get(&RowId::Group(group))?.value(Figure::Utilization)
    }

    /// The group's utilization at the times when jobs queue for `queued`.
    pub fn busy_while(&self, group: GroupId, queued: GroupId) -> Option<f64> {
        let (mut sum, mut weight) = (0.0, 0.0);
        for (own, other) in self.picture.series(Some(group)).zip(self.picture.series(Some(queued)))
        {
            sum += own.utilization.unwrap_or(1.0) * other.queue;
            weight += other.queue;
        }
        self.busy(group).map(|overall| if weight > 0.0 { sum / weight } else { overall })
    }

    /// How many more of its jobs would have to run at once for its queue to stop growing.
    pub fn shortfall(&self, waiter: &Waiter) -> f64 {
        let wanted = waiter.jobs * waiter.run_secs / self.window_secs;
        if waiter.is_overloaded { (wanted - waiter.running).max(0.0) } else { 0.0 }
    }
}
