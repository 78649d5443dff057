//! What is known about the plans so far, and the order in which the search learns more.
//!
//! The search takes a miss to rule out the plans below it, until `audit` shows an axis on which
//! that does not hold. It ends when no plan cheaper than the best is left, and the best has been
//! confirmed.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::lattice::is_under;
use super::space::Space;
use crate::study::StudyError;
use crate::study::goals::Verdict;
use crate::study::grid::{Point, Price};
use crate::study::trial::{Examiner, FIRM, GLANCE, Trial};

/// A plan that is this far within its goals at a glance needs no second look during the search.
const COMFORTABLE_STRAIN: f64 = 0.6;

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

/// A plan that has been simulated.
pub(super) struct Tried {
    pub price: Price,
    pub trial: Trial,
    /// Its strains on the first replications, which all plans share.
    pub at_a_glance: Vec<f64>,
    pub is_missed: bool,
    pub is_confirmed: bool,
    /// It seems to meet the demands.
    pub is_promising: bool,
}

pub(super) struct Search<'s> {
    pub space: &'s Space,
    pub examiner: &'s Examiner<'s>,
    pub tried: IndexMap<Point, Tried>,
    /// The plans that a guard rules out, and why.
    pub barred: IndexMap<Point, String>,
    /// The axes along which a miss rules out the plans below it.
    pub is_ordered: Vec<bool>,
    /// The slices whose floors have been found.
    pub narrowed: FxHashSet<Point>,
    /// How many plans it may try, and how many of them it may try as spot checks.
    pub budget: usize,
    pub spot_checks: SpotChecks,
    /// Whether every plan cheaper than the best has been tried or ruled out.
    pub is_complete: bool,
}

/// How many of the plans that were ruled out untried are tried after all.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpotChecks {
    pub with_a_winner: usize,
    pub without: usize,
}

impl Search<'_> {
    pub fn run(&mut self) -> Result<(), StudyError> {
        loop {
            self.explore()?;
            if self.doubt_an_axis()? {
                continue;
            }
            let best = self.best().map(|(point, _)| point.clone());
            if let Some(best) = &best
                && !self.confirm(best)?
            {
                continue;
            }
            self.audit(best.as_ref())?;
            if !self.doubt_an_axis()? && self.best().map(|(point, _)| point) == best.as_ref() {
                return Ok(());
            }
        }
    }

    /// The cheapest plan that seems to meet the demands; of several, the first that was tried.
    pub fn best(&self) -> Option<(&Point, &Tried)> {
        let promising = self.tried.iter().filter(|(_, tried)| tried.is_promising);
        promising.min_by(|one, other| one.1.price.order(&other.1.price))
    }

    /// The plan that comes nearest to its demands; of several, the dearest.
    pub fn nearest(&self) -> Option<(&Point, &Tried)> {
        // Strains that differ by chance alone count as one.
        let rank = |tried: &Tried| tried.trial.strain().log2().ceil();
        self.tried.iter().min_by(|(_, one), (_, other)| {
            rank(one).total_cmp(&rank(other)).then(other.price.order(&one.price))
        })
    }

    /// Whether a plan costs less than the best so far.
    pub fn is_cheaper(&self, point: &Point) -> Result<bool, StudyError> {
        self.best().map_or(Ok(true), |(_, best)| Ok(self.space.price(point)? < best.price))
    }

    pub fn misses(&self) -> impl Iterator<Item = &Point> {
        let missed = self.tried.iter().filter(|(_, tried)| tried.is_missed);
        missed.map(|(point, _)| point).chain(self.barred.keys())
    }

    pub fn is_ruled_out(&self, point: &Point) -> bool {
        self.misses().any(|miss| is_under(point, miss, &self.is_ordered))
    }

    /// Simulates some plans side by side. What is learnt before an interruption is kept.
    pub fn visit(&mut self, points: &[Point], depth: Depth) -> Result<(), StudyError> {
        let mut fresh = IndexMap::new();
        for point in points.iter().filter(|&point| !self.barred.contains_key(point)) {
            fresh.entry(point).or_insert_with(|| self.tried.shift_remove(point));
        }
        let mut fresh = Vec::from_iter(fresh);
        let each = fresh.par_iter_mut().map(|(point, tried)| self.examine(point, tried, depth));
        let objections: Vec<_> = each.collect();
        let mut outcome = Ok(());
        for ((point, tried), objection) in fresh.into_iter().zip(objections) {
            self.tried.extend(tried.map(|tried| (point.clone(), tried)));
            outcome = outcome.and(objection.map(|objection| {
                self.barred.extend(objection.map(|why| (point.clone(), why)));
            }));
        }
        outcome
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
            None => {
                let mut trial = Trial::default();
                self.examiner.pursue(&mut trial, &site.model, GLANCE, |_| true)?;
                let (price, at_a_glance) = (Price::of(&site.model, &site.catalog), trial.strains());
                let (is_missed, is_confirmed, is_promising) = (false, false, false);
                tried.insert(Tried {
                    price,
                    trial,
                    at_a_glance,
                    is_missed,
                    is_confirmed,
                    is_promising,
                })
            }
        };
        let seems_met = |trial: &Trial| {
            let is_early = trial.replications() <= GLANCE && trial.verdict() != Verdict::Met;
            trial.strain() <= if is_early { COMFORTABLE_STRAIN } else { 1.0 }
        };
        let is_enough = |trial: &Trial| match depth {
            Depth::Glance => true,
            Depth::Probe => trial.strain() <= 1.0 || trial.replications() >= FIRM,
            Depth::Decide | Depth::Firm => seems_met(trial),
        };
        let trial = &mut tried.trial;
        let is_faulty =
            trial.assessments().any(|it| it.verdict == Verdict::Missed && !it.faults.is_empty());
        if depth == Depth::Firm
            && trial.replications() < FIRM
            && site.forecast.is_random
            && !is_faulty
        {
            self.examiner.pursue(trial, &site.model, FIRM, is_enough)?;
        } else if !tried.is_missed && !self.examiner.gives_up(trial) && !is_enough(trial) {
            self.examiner.pursue(trial, &site.model, 2 * trial.replications(), is_enough)?;
        } else if tried.is_missed {
            return Ok(None);
        }
        tried.is_missed =
            self.examiner.gives_up(trial) || !site.forecast.is_random && !seems_met(trial);
        tried.is_promising = !tried.is_missed && trial.strain() <= 1.0;
        if tried.is_missed {
            trial.forget_samples();
        }
        Ok(None)
    }

    /// Whether a plan holds up on more replications, and then on fresh ones.
    fn confirm(&mut self, point: &Point) -> Result<bool, StudyError> {
        if !self.tried[point].is_confirmed {
            self.visit(std::slice::from_ref(point), Depth::Firm)?;
        }
        let tried = &mut self.tried[point];
        if tried.is_promising && !tried.is_confirmed {
            if tried.trial.sample().is_some_and(|sample| sample.is_random()) {
                tried.trial = self.examiner.confirm(&self.space.grid.model(point)?)?;
            }
            let is_met = tried.trial.verdict() == Verdict::Met;
            (tried.is_confirmed, tried.is_promising, tried.is_missed) = (is_met, is_met, !is_met);
            if !is_met {
                tried.trial.forget_samples();
            }
        }
        Ok(tried.is_confirmed)
    }
}
