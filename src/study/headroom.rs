//! By what factor the arrivals can grow before a goal breaks.

use std::collections::BTreeMap;

use super::error::unless_interrupted;
use super::goals::Verdict;
use super::trial::{Assessment, Bottleneck, Demands, Examiner, FIRM, GLANCE, Trial};
use super::warmup::{self, Warmup};
use super::{Progress, Simulation, StudyError, growth};
use crate::model::Model;
use crate::scenario::Source;

/// Factors are the rungs of a ladder, each 1% above the one before. Rung 0 is the present load.
const RUNG: f64 = 1.01;
const DOUBLING: i32 = 70;
/// A hundredth of the present load, and a thousand times it.
const LOWEST: i32 = -463;
const HIGHEST: i32 = 694;
/// Past four times the load, growth is followed only while a run stays within this many jobs.
const MOST_JOBS: f64 = 20e6;

/// The site at one load.
#[derive(Clone, Debug)]
pub struct Level {
    /// On the scenario's arrivals.
    pub factor: f64,
    /// With every node in, or with those out that it misses most.
    pub worst: Assessment,
}

/// How far a site's load can grow.
#[derive(Clone, Debug)]
pub struct Headroom {
    /// What has to hold.
    pub demands: Demands,
    /// The scenario's own `load`, which the factors multiply.
    pub load: f64,
    /// The most at which the demands are met. Unless the study was interrupted, that is confirmed
    /// on fresh replications.
    pub holds: Option<Level>,
    /// The least found at which they are surely missed.
    pub breaks: Option<Level>,
    /// What the wait that growth adds is spent on.
    pub binds: Option<Bottleneck>,
    /// Every load that was simulated, in rising order.
    pub tried: Vec<Level>,
    /// The share of the present work that comes from schedules and listed launches.
    pub unscaled: Option<f64>,
    /// What `warmup: auto` came to.
    pub warmup: Option<Warmup>,
    /// The replications of all loads together.
    pub runs: u64,
    /// Whether the study was interrupted.
    pub is_partial: bool,
}

impl Headroom {
    /// Searches on rayon's current pool, whose size does not change the result.
    pub fn run(
        source: &Source,
        demands: &Demands,
        progress: &Progress,
    ) -> Result<Self, StudyError> {
        let mut site = Simulation::new(source.resolve()?.model)?;
        let arriving = site.forecast.arriving_jobs;
        if arriving == 0.0 {
            return Err(StudyError::Refused(
                "the scenario has no `arrivals`, and growth applies to those alone; add some, or \
                 try a larger workload with `forkcast compare`"
                    .into(),
            ));
        }
        let examiner = Examiner::new(&site, demands, None, progress)?;
        let warmup = warmup::settle(&mut [&mut site], progress).map_err(StudyError::from);
        let warmup = unless_interrupted(warmup)?.flatten();
        let affordable = (libm::log(MOST_JOBS / arriving) / libm::log(RUNG)) as i32;
        let top = affordable.clamp(2 * DOUBLING, HIGHEST);
        let mut ladder = Ladder { model: &site.model, examiner, top, tried: BTreeMap::new() };
        let (mut binds, mut unscaled) = (None, None);
        let finished = unless_interrupted((|| {
            unscaled = growth::unscaled_share(&site.model, progress)?;
            binds = ladder.climb()?;
            Ok(())
        })())?;
        let level = |rung: i32| {
            Some(Level { factor: factor(rung), worst: ladder.tried[&rung].worst()?.clone() })
        };
        Ok(Self {
            demands: demands.clone(),
            load: growth::factor(source, "load")?,
            holds: ladder.holds().and_then(level),
            breaks: ladder.breaks().and_then(level),
            binds,
            tried: ladder.tried.keys().copied().filter_map(level).collect(),
            unscaled,
            warmup,
            runs: ladder.examiner.runs(),
            is_partial: finished.is_none(),
        })
    }
}

/// To three digits, so that what is shown is what was run.
fn factor(rung: i32) -> f64 {
    format!("{:.2e}", libm::pow(RUNG, rung.into())).parse().unwrap_or(1.0)
}

struct Ladder<'s> {
    model: &'s Model,
    examiner: Examiner<'s>,
    top: i32,
    tried: BTreeMap<i32, Trial>,
}

impl Ladder<'_> {
    fn climb(&mut self) -> Result<Option<Bottleneck>, StudyError> {
        let (mut holds, mut fails) = (LOWEST - 1, self.top + 1);
        while fails - holds > 1 {
            let rung = match (holds < LOWEST, fails > self.top) {
                (true, true) => 0,
                (false, true) => self.top.min(holds + DOUBLING),
                (true, false) => LOWEST.max(fails - DOUBLING),
                (false, false) => holds.midpoint(fails),
            };
            *(if self.verdict(rung)? == Verdict::Met { &mut holds } else { &mut fails }) = rung;
        }
        let mut stride = 1;
        while holds >= LOWEST {
            let fresh = self.examiner.confirm(&self.at(holds))?;
            let is_met = fresh.verdict() == Verdict::Met;
            // What seemed to hold above the answer is not confirmed, and has no place in it.
            self.tried.retain(|&rung, trial| rung < holds || trial.verdict() != Verdict::Met);
            self.tried.insert(holds, fresh);
            if is_met {
                break;
            }
            (holds, stride) = (holds - stride, 2 * stride);
        }
        stride = 1;
        while fails <= self.top && self.breaks().is_none_or(|breaks| fails < breaks) {
            if self.verdict(fails)? == Verdict::Met {
                self.tried.remove(&fails);
            }
            (fails, stride) = (fails + stride, 2 * stride);
        }
        let Some(breaks) = self.breaks() else { return Ok(None) };
        let lighter = self.holds().map(|_| self.at(breaks - DOUBLING));
        self.examiner.bottleneck(&self.tried[&breaks], &self.at(breaks), lighter.as_ref())
    }

    fn verdict(&mut self, rung: i32) -> Result<Verdict, StudyError> {
        if !self.tried.contains_key(&rung) {
            let (mut trial, most) = (Trial::default(), self.examiner.most_replications / 2);
            let is_enough = |trial: &Trial| trial.replications() >= most;
            // A first glance can show a miss. Two replications that happen to agree show no more.
            self.examiner.pursue(&mut trial, &self.at(rung), GLANCE, |_| true)?;
            if trial.verdict() != Verdict::Missed {
                let least = if trial.strain() < 0.5 { 2 * GLANCE } else { FIRM };
                self.examiner.pursue(&mut trial, &self.at(rung), least, is_enough)?;
            }
            trial.forget_samples();
            self.tried.insert(rung, trial);
        }
        Ok(self.tried[&rung].verdict())
    }

    fn holds(&self) -> Option<i32> {
        let mut tried = self.tried.iter().rev();
        tried.find(|(_, trial)| trial.verdict() == Verdict::Met).map(|(&rung, _)| rung)
    }

    fn breaks(&self) -> Option<i32> {
        let mut above = self.tried.range(self.holds().unwrap_or(LOWEST)..);
        above.find(|(_, trial)| trial.verdict() == Verdict::Missed).map(|(&rung, _)| rung)
    }

    fn at(&self, rung: i32) -> Model {
        let mut model = self.model.clone();
        model.arrivals.iter_mut().for_each(|stream| stream.per_hour *= factor(rung));
        model
    }
}
