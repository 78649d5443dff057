//! Every scenario of a grid, on the same random jobs.

use rayon::prelude::*;

use super::error::unless_interrupted;
use super::goals::{Judgement, check_subject, detail_for, judge};
use super::grid::{Grid, Point, Price, Vary, nth_point};
use super::plan::guards::free_width;
use super::{Progress, SimulationError, StudyError};
use crate::engine::Halt;
use crate::model::Goal;
use crate::scenario::Source;
use crate::stats::{CONFIDENCE, Sample};

/// The most scenarios in one sweep.
pub const MOST_SCENARIOS: u64 = 10_000;
/// The most scenarios times the groups of each.
pub const MOST_ROWS: u64 = 200_000;

/// One scenario of a sweep.
#[derive(Clone, Debug)]
pub struct Swept<T> {
    /// Its place in the grid.
    pub point: Point,
    /// As a plan would count it.
    pub cost: f64,
    /// What was kept of its sample, or the limit that a run of it passed.
    pub summary: Result<T, Halt>,
    /// Each goal, with its worst row alone. Empty if a run was halted.
    pub goals: Vec<Judgement>,
}

/// A grid of scenarios, ready to run.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The scenarios.
    pub grid: Grid,
    /// What each is judged by; there need be none.
    pub goals: Vec<Goal>,
    /// Of each scenario in which anything is random.
    pub replications: usize,
    /// Roughly how many jobs it takes in all.
    pub jobs: f64,
    /// The paths that `plan` would refuse, and why.
    pub cautions: Vec<String>,
}

impl Sweep {
    /// Refuses a grid that is past a limit, or has a value at either end that makes no scenario.
    pub fn new(
        source: &Source,
        axes: &[Vary],
        goals: &[Goal],
        replications: Option<usize>,
    ) -> Result<Self, StudyError> {
        let groups = source.resolve()?.model.groups.len() as u64;
        let grid = Grid::new(source, axes, MOST_SCENARIOS.min(MOST_ROWS / groups))?;
        let ends = [grid.simulation(&vec![0; axes.len()])?, grid.simulation(&grid.last())?];
        let sample = ends[1].empty_sample(detail_for(goals.iter().map(|goal| &goal.measure)));
        goals.iter().try_for_each(|goal| check_subject(&goal.measure, &[&sample]))?;
        let random = ends.iter().filter(|site| site.forecast.is_random);
        let usual = random.map(|site| site.default_replications()).min();
        let replications = replications.or(usual).unwrap_or(1);
        let jobs = ends[0].forecast.jobs().midpoint(ends[1].forecast.jobs());
        let jobs = jobs * (grid.size() * replications as u64) as f64;
        let mut cautions = vec![];
        for (position, axis) in axes.iter().enumerate() {
            let mut first = grid.last();
            first[position] = 0;
            cautions.extend(free_width(axis.path(), &grid.simulation(&first)?, &ends[1]));
        }
        Ok(Self { grid, goals: goals.into(), replications, jobs, cautions })
    }

    /// Runs on rayon's current pool, and keeps what `summarize` makes of each sample. After an
    /// interruption it gives the scenarios that were done.
    pub fn run<T: Send>(
        &mut self,
        summarize: impl Fn(&Sample) -> T + Sync,
        progress: &Progress,
    ) -> Result<Vec<Swept<T>>, StudyError> {
        unless_interrupted(self.grid.settle(progress))?;
        let points: Vec<_> =
            (0..self.grid.size()).map(|it| nth_point(it, &self.grid.last())).collect();
        // A value that makes no scenario is to be found before any time is spent.
        let pending = points.par_iter().filter(|_| !progress.is_stopped());
        let invalid = pending.find_map_first(|point| self.grid.model(point).err());
        invalid.map_or(Ok(()), Err)?;
        let each =
            points.into_par_iter().with_max_len(1).map(|point| match progress.is_stopped() {
                true => Ok(None),
                false => unless_interrupted(self.run_one(point, &summarize, progress)),
            });
        Ok(each.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn run_one<T>(
        &self,
        point: Point,
        summarize: impl Fn(&Sample) -> T,
        progress: &Progress,
    ) -> Result<Swept<T>, StudyError> {
        let site = self.grid.simulation(&point)?;
        let cost = Price::of(&site.model, &site.catalog).cost;
        let mut sample = site.empty_sample(detail_for(self.goals.iter().map(|goal| &goal.measure)));
        let count = if sample.is_random() { self.replications as u64 } else { 1 };
        match site.replicate(&mut sample, 0..count, progress) {
            Err(SimulationError::Halted(halt)) if halt != Halt::Interrupted => {
                return Ok(Swept { point, cost, summary: Err(halt), goals: vec![] });
            }
            ran => ran?,
        }
        let goals =
            self.goals.iter().map(|goal| Ok(judge(goal, &sample, CONFIDENCE)?.worst_alone()));
        let goals = goals.collect::<Result<_, StudyError>>()?;
        Ok(Swept { point, cost, summary: Ok(summarize(&sample)), goals })
    }
}
