//! Simulating plans, each as far as the search needs it.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Standing;
use super::search::Search;
use crate::model::Model;
use crate::stats::Estimate;
use crate::study::StudyError;
use crate::study::goals::Verdict;
use crate::study::grid::{Point, Price};
use crate::study::trial::{Assessment, FIRM, GLANCE, Trial};

/// A plan this far within its goals, or this far outside them, needs fewer replications.
const COMFORTABLE_STRAIN: f64 = 0.6;
const HOPELESS_STRAIN: f64 = 2.0;
/// Misses keep their samples, to go on with as neighbours, while there are no more than these.
const KEPT_SAMPLES: usize = 100;

/// How much to find out about a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    /// One look.
    Glance,
    /// Whether it surely misses, if a few replications tell.
    Probe,
    /// Whether it misses or seems to meet the demands.
    Decide,
    /// The same, on enough replications to show.
    Firm,
}

impl Depth {
    fn is_reached(self, trial: &Trial) -> bool {
        let is_early = trial.replications() <= GLANCE && trial.verdict() != Verdict::Met;
        match self {
            Self::Glance => true,
            Self::Probe => trial.strain() <= 1.0 || trial.replications() >= FIRM,
            Self::Decide | Self::Firm if is_early => trial.strain() <= COMFORTABLE_STRAIN,
            Self::Decide | Self::Firm => trial.strain() <= 1.0,
        }
    }

    fn least_replications(self, trial: &Trial) -> usize {
        let is_faulty = |it: &Assessment| it.verdict == Verdict::Missed && !it.faults.is_empty();
        match trial.strain() {
            _ if self != Self::Firm || trial.is_exact() || trial.assessments().any(is_faulty) => 0,
            COMFORTABLE_STRAIN..HOPELESS_STRAIN => FIRM,
            _ => FIRM / 2,
        }
    }
}

/// A plan that has been simulated.
pub(super) struct Tried {
    pub price: Price,
    pub standing: Standing,
    pub trial: Trial,
    /// Its strains on the first replications, which all plans share.
    pub first_strains: Vec<f64>,
    first_waits: Vec<Option<Estimate>>,
}

impl Tried {
    /// Whether its jobs waited exactly as those of a plan that went on to miss a goal. Nodes of
    /// several sizes make many such twins, and each would take as long to call.
    fn is_twin_of(&self, miss: &Self) -> bool {
        let has_waits = self.first_waits.iter().flatten().all(|wait| wait.value > 0.0);
        miss.standing.misses()
            && miss.trial.strain() < HOPELESS_STRAIN
            && has_waits
            // Capacity that the first replications had no use for may matter in later ones.
            && self.price.capacity == miss.price.capacity
            && self.first_strains.iter().all(|strain| strain.is_finite())
            && (&self.first_waits, &self.first_strains) == (&miss.first_waits, &miss.first_strains)
    }
}

impl Search<'_> {
    /// Simulates some plans side by side. What is learnt before an interruption is kept.
    pub(super) fn visit(&mut self, points: &[Point], depth: Depth) -> Result<(), StudyError> {
        let mut visited = IndexMap::new();
        for point in points.iter().filter(|&point| !self.barred.contains_key(point)) {
            visited.entry(point).or_insert_with(|| self.tried.shift_remove(point));
        }
        let mut visited = Vec::from_iter(visited);
        let each = visited.par_iter_mut().map(|(point, tried)| self.examine(point, tried, depth));
        let objections: Vec<_> = each.collect();
        let mut outcome = Ok(());
        for ((point, tried), objection) in visited.into_iter().zip(objections) {
            self.tried.extend(tried.map(|tried| (point.clone(), tried)));
            outcome = outcome.and(objection.map(|objection| {
                self.barred.extend(objection.map(|why| (point.clone(), why)));
            }));
        }
        outcome
    }

    /// Whether a plan holds up on more replications, and then on fresh ones.
    pub(super) fn confirm(&mut self, point: &Point) -> Result<bool, StudyError> {
        self.visit(std::slice::from_ref(point), Depth::Firm)?;
        let tried = &mut self.tried[point];
        if tried.standing == Standing::Promising {
            if !tried.trial.is_exact() {
                tried.trial = self.examiner.confirm(&self.space.grid.model(point)?)?;
            }
            tried.standing = Standing::Confirmed;
            if tried.trial.verdict() != Verdict::Met {
                tried.standing = Standing::Refuted;
                tried.trial.forget_samples();
            }
        }
        Ok(tried.standing == Standing::Confirmed)
    }

    /// Gives the objection to a plan, if a guard has one.
    fn examine(
        &self,
        point: &Point,
        tried: &mut Option<Tried>,
        depth: Depth,
    ) -> Result<Option<String>, StudyError> {
        let site = self.space.grid.simulation(point)?;
        if let Some(objection) = self.space.objection(&site) {
            return Ok(Some(objection));
        }
        let tried = match tried {
            Some(tried) => tried,
            None => tried.insert(self.glance(&site.model, Price::of(&site.model, &site.catalog))?),
        };
        if matches!(tried.standing, Standing::Confirmed | Standing::Refuted) {
            return Ok(None);
        }
        let (trial, is_reached) = (&mut tried.trial, |trial: &Trial| depth.is_reached(trial));
        let least = depth.least_replications(trial);
        if trial.replications() < least {
            self.examiner.pursue(trial, &site.model, least, is_reached)?;
        } else if tried.standing == Standing::Missed {
            return Ok(None);
        } else if !self.examiner.gives_up(trial) && !is_reached(trial) {
            self.examiner.pursue(trial, &site.model, 2 * trial.replications(), is_reached)?;
        }
        tried.standing = match trial.strain() {
            _ if self.examiner.gives_up(trial) => Standing::Missed,
            ..=1.0 => Standing::Promising,
            _ => Standing::Open,
        };
        let samples = self.tried.len() * trial.assessments().count();
        if tried.standing != Standing::Promising && samples > KEPT_SAMPLES {
            trial.forget_samples();
        }
        Ok(None)
    }

    fn glance(&self, model: &Model, price: Price) -> Result<Tried, StudyError> {
        let mut trial = Trial::default();
        self.examiner.pursue(&mut trial, model, GLANCE, |_| true)?;
        let first_strains = trial.strains();
        let first_waits = trial.assessments().map(|it| it.waits[0].clone()).collect();
        let mut tried =
            Tried { price, standing: Standing::Open, trial, first_strains, first_waits };
        if self.tried.values().any(|miss| tried.is_twin_of(miss)) {
            tried.standing = Standing::Missed;
            tried.trial.forget_samples();
        }
        Ok(tried)
    }
}
