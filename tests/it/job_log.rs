//! One form of job log for the engine and the reference.

use std::collections::HashMap;
use std::fmt::Debug;

use forkcast::engine::{self, Job, JobId, Line, Observer, Record, Spot, Status};
use forkcast::model::{Catalog, JobType, Model, NodeId, ShapeId, Time};

/// Nothing, or what is wrong.
pub type Verdict = Result<(), String>;

/// What became of every job of one run.
#[derive(Default)]
pub struct Log {
    /// In id order.
    pub rows: Vec<Row>,
    pub skipped_firings: usize,
}

/// The job log's `wait_` columns, in the order in which a pass tests them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Dependency,
    Lock,
    Limit,
    Control,
    HeadOfLine,
    GroupCap,
    Capacity,
    Cycle,
    Startup,
}

impl Cause {
    pub const ALL: [Self; 9] = {
        use Cause::*;
        [Dependency, Lock, Limit, Control, HeadOfLine, GroupCap, Capacity, Cycle, Startup]
    };
}

/// Time by [`Cause`].
pub type Waits = [Time; Cause::ALL.len()];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub id: usize,
    pub job_type: JobType,
    pub template: String,
    pub status: Status,
    pub created: Time,
    /// When a pass took it, which is before its start-up.
    pub placed: Option<Time>,
    pub started: Option<Time>,
    pub finished: Option<Time>,
    pub instance_group: Option<String>,
    pub execution_node: Option<String>,
    pub controller_node: Option<String>,
    pub task_impact: u32,
    /// How long it counted in the queue's length, unless it still does.
    pub queued: Option<Time>,
    /// Given for a job that started.
    pub waits: Option<Waits>,
}

impl Row {
    pub fn wait(&self, cause: Cause) -> Time {
        self.waits.map_or(Time::ZERO, |waits| waits[cause as usize])
    }

    pub fn holds_its_place(&self, at: Time) -> bool {
        self.placed.is_some_and(|placed| placed <= at) && self.finished.is_none_or(|end| at < end)
    }

    /// Seconds from started to finished.
    pub fn duration(&self) -> f64 {
        (self.finished.unwrap() - self.started.unwrap()).secs()
    }
}

/// The engine's first replication.
pub fn simulate(model: &Model) -> Log {
    Logger::<true>::run(model)
}

/// The same by the engine's quicker path, which leaves out [`Row::waits`].
pub fn simulate_without_causes(model: &Model) -> Log {
    Logger::<false>::run(model)
}

pub fn compare(expected: &Log, actual: &Log) -> Verdict {
    compare_lists(&expected.rows, &actual.rows)?;
    let (expected, actual) = (expected.skipped_firings, actual.skipped_firings);
    (expected == actual).then_some(()).ok_or(format!("{actual} firings skipped, not {expected}"))
}

pub fn compare_lists<T: Debug + PartialEq>(expected: &[T], actual: &[T]) -> Verdict {
    let mut pairs =
        (0..expected.len().max(actual.len())).map(|at| (expected.get(at), actual.get(at)));
    let difference = pairs.find(|(expected, actual)| expected != actual);
    difference.map_or(Ok(()), |pair| Err(format!("\nexpected {:?}\n     got {:?}", pair.0, pair.1)))
}

struct Logger<'m, const CAUSES: bool> {
    model: &'m Model,
    catalog: &'m Catalog,
    /// When each job joined the queue, and when it left.
    stays: HashMap<JobId, (Time, Option<Time>)>,
    placed: HashMap<JobId, Time>,
    log: Log,
}

impl<const CAUSES: bool> Logger<'_, CAUSES> {
    fn run(model: &Model) -> Log {
        let catalog = &Catalog::new(model).unwrap();
        let mut logger = Logger::<CAUSES> {
            model,
            catalog,
            stays: HashMap::new(),
            placed: HashMap::new(),
            log: Log::default(),
        };
        engine::simulate(model, catalog, 0, &mut logger).unwrap();
        logger.log.rows.sort_by_key(|row| row.id);
        logger.log
    }
}

impl<const CAUSES: bool> Observer for Logger<'_, CAUSES> {
    const WANTS_CAUSES: bool = CAUSES;

    fn fired(&mut self, _: Time, _: usize, _: ShapeId, is_skipped: bool) {
        self.log.skipped_firings += usize::from(is_skipped);
    }

    fn joined(&mut self, now: Time, job: &Job, line: Line) {
        if line == Line::Waiting {
            self.stays.insert(job.id, (now, None));
        }
    }

    fn left(&mut self, now: Time, job: &Job, line: Line) {
        if line == Line::Waiting {
            self.stays.get_mut(&job.id).unwrap().1 = Some(now);
        }
    }

    fn placed(&mut self, now: Time, job: &Job, _: Option<&Spot>) {
        self.placed.insert(job.id, now);
    }

    fn finished(&mut self, record: &Record) {
        let (model, job, spot) = (self.model, record.job, record.spot);
        let shape = &self.catalog.shapes[job.shape];
        let hostname = |node: NodeId| model.nodes[node].hostname.clone();
        let (joined, left) = self.stays.remove(&job.id).unwrap_or((job.created, Some(job.created)));
        self.log.rows.push(Row {
            id: job.id.0 as usize,
            job_type: shape.job_type,
            template: model.templates[shape.template].name.clone(),
            status: record.status,
            created: job.created,
            placed: self.placed.remove(&job.id),
            started: record.started,
            finished: record.finished,
            instance_group: spot.map(|spot| model.groups[spot.group].name.clone()),
            execution_node: spot.and_then(|spot| spot.execution_node).map(hostname),
            controller_node: spot.and_then(|spot| spot.controller).map(hostname),
            task_impact: shape.impact,
            queued: left.map(|left| left - joined),
            waits: (record.waited)
                .map(|waited| engine::Cause::COLUMNS.map(|(_, causes)| waited.on(causes))),
        });
    }
}
