//! Replications of one model, in parallel.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

use super::Progress;
use crate::engine::{Halt, Observer, Record, simulate};
use crate::model::{Catalog, Model, Time, TooManyShapes, limits};
use crate::stats::{Detail, Layout, Picture, Recorder, Replication, Sample};
use crate::workload::Forecast;

const DEFAULT_REPLICATIONS: usize = 20;
/// By default, replications together stay within this many expected jobs.
const DEFAULT_JOBS: f64 = 10e6;

/// Why a model was not simulated to its end.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SimulationError {
    /// It has too many kinds of job.
    #[error(transparent)]
    Shapes(#[from] TooManyShapes),
    /// It is expected to make this many jobs, which is more than [`limits::JOBS`].
    #[error(
        "one run would create about {0:.1e} jobs, and the limit is {most}; shorten `duration` or \
         lower the rates",
        most = limits::JOBS
    )]
    ExpectedJobs(f64),
    /// It can have no more replications than this.
    #[error("the limit for a site of this size is {0} replications; ask for fewer")]
    Replications(usize),
    /// A run passed a limit or was interrupted.
    #[error(transparent)]
    Halted(#[from] Halt),
}

/// A model that is ready to run. Replication `n` is the same run whatever else is run, on however
/// many threads, and meets the same jobs as replication `n` of another site with the same seed.
#[derive(Debug)]
pub struct Simulation {
    /// What is simulated.
    pub model: Model,
    /// Its kinds of job.
    pub catalog: Catalog,
    /// The size of one replication.
    pub forecast: Forecast,
    first_end: OnceLock<Result<Time, Halt>>,
}

impl Simulation {
    /// Refuses a model that is past a limit.
    pub fn new(model: Model) -> Result<Self, SimulationError> {
        let catalog = Catalog::new(&model)?;
        let forecast = Forecast::of(&model, &catalog);
        if forecast.jobs() > f64::from(limits::JOBS) {
            return Err(SimulationError::ExpectedJobs(forecast.jobs()));
        }
        Ok(Self { model, catalog, forecast, first_end: OnceLock::new() })
    }

    /// 20, or fewer where that would pass ten million jobs, or one if nothing is random.
    pub fn default_replications(&self) -> usize {
        let affordable = (DEFAULT_JOBS / self.forecast.jobs()) as usize;
        let most = if self.forecast.is_random { DEFAULT_REPLICATIONS } else { 1 };
        affordable.min(most).min(self.most_replications(Detail::Full)).max(1)
    }

    /// The most replications that one sample can hold.
    pub fn most_replications(&self, detail: Detail) -> usize {
        let Model { groups, templates, nodes, .. } = &self.model;
        let rows = groups.len()
            + if detail > Detail::Brief { templates.len() } else { 0 }
            // A node's tally is far smaller than a template's.
            + if detail > Detail::Tables { nodes.len() / 8 } else { 0 };
        (limits::TALLIES / rows.max(1)).clamp(1, limits::REPLICATIONS)
    }

    /// The default replications.
    pub fn run(&self, detail: Detail) -> Result<Sample, SimulationError> {
        let mut sample = self.empty_sample(detail);
        self.replicate(&mut sample, 0..self.default_replications() as u64, &Progress::default())?;
        Ok(sample)
    }

    /// A sample to add replications to.
    pub fn empty_sample(&self, detail: Detail) -> Sample {
        Sample::new(Layout::new(&self.model, &self.catalog, detail), self.forecast.is_random)
    }

    /// Adds the replications of these numbers to a sample of this simulation, on rayon's current
    /// pool. After an error the sample is as it was.
    pub fn replicate(
        &self,
        sample: &mut Sample,
        numbers: Range<u64>,
        progress: &Progress,
    ) -> Result<(), SimulationError> {
        self.add(sample, numbers, progress, |layout, number| {
            self.measure(layout, number, progress, ())
        })
    }

    /// The same, with `observer` watching the first of them.
    pub fn replicate_observed(
        &self,
        sample: &mut Sample,
        numbers: Range<u64>,
        progress: &Progress,
        observer: &mut (impl Observer + Send),
    ) -> Result<(), SimulationError> {
        let (first, observer) = (numbers.start, Mutex::new(observer));
        self.add(sample, numbers, progress, |layout, number| {
            if number != first {
                return self.measure(layout, number, progress, ());
            }
            let mut observer = observer.lock().unwrap_or_else(PoisonError::into_inner);
            self.measure(layout, number, progress, &mut **observer)
        })
    }

    /// Runs one replication for `observer` alone, with no statistics.
    pub fn observe(&self, number: u64, observer: &mut impl Observer) -> Result<(), Halt> {
        simulate(&self.model, &self.catalog, number, observer).map(drop)
    }

    fn add(
        &self,
        sample: &mut Sample,
        numbers: Range<u64>,
        progress: &Progress,
        measure: impl Fn(&Layout, u64) -> Result<(Replication, Picture), Halt> + Sync,
    ) -> Result<(), SimulationError> {
        let most = self.most_replications(sample.detail());
        let count = numbers.end.saturating_sub(numbers.start) as usize;
        if count > most - sample.replications().min(most) {
            return Err(SimulationError::Replications(most));
        }
        let pooled = Mutex::new(sample.picture.clone());
        let replications = (0..count).into_par_iter().with_max_len(1).map(|later| {
            let (replication, picture) = measure(&sample.layout, numbers.start + later as u64)?;
            pooled.lock().unwrap_or_else(PoisonError::into_inner).add(picture);
            progress.count_replication();
            Ok(replication)
        });
        sample.extend(replications.collect::<Result<_, Halt>>()?);
        sample.picture = pooled.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(())
    }

    fn measure(
        &self,
        layout: &Layout,
        number: u64,
        progress: &Progress,
        observer: impl Observer,
    ) -> Result<(Replication, Picture), Halt> {
        if progress.is_stopped() {
            return Err(Halt::Interrupted);
        }
        let first_end = (*self.first_end.get_or_init(|| self.end_of(0)))?;
        let ends = (if number == 0 { first_end } else { self.end_of(number)? }, first_end);
        match layout.detail {
            Detail::Full => self.record::<true>(layout, number, ends, (progress, observer)),
            _ => self.record::<false>(layout, number, ends, (progress, observer)),
        }
    }

    fn record<const FULL: bool>(
        &self,
        layout: &Layout,
        number: u64,
        (end, series_end): (Time, Time),
        others: impl Observer,
    ) -> Result<(Replication, Picture), Halt> {
        let recorder = Recorder::<FULL>::new(&self.model, &self.catalog, layout, end, series_end);
        let observers = (recorder, (Backlog::default(), others));
        Ok(simulate(&self.model, &self.catalog, number, observers)?.0.finish())
    }

    /// Without a `duration`, only a run can tell where its window ends.
    fn end_of(&self, number: u64) -> Result<Time, Halt> {
        let mut last = (LastEnd(Time::ZERO), Backlog::default());
        self.model.duration.map_or_else(|| self.observe(number, &mut last).map(|()| last.0.0), Ok)
    }
}

/// Makes runs with a huge backlog take turns, so that threads do not multiply their memory.
#[derive(Default)]
struct Backlog {
    turn: Option<MutexGuard<'static, ()>>,
}

impl Observer for Backlog {
    fn counted(&mut self, live_jobs: usize) {
        const HUGE: usize = 500_000;
        static TURNS: Mutex<()> = Mutex::new(());
        if live_jobs > HUGE && self.turn.is_none() {
            self.turn = Some(TURNS.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

struct LastEnd(Time);

impl Observer for LastEnd {
    fn finished(&mut self, record: &Record) {
        self.0 = record.finished.unwrap_or(self.0);
    }
}
