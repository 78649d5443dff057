//! What is known about the plans so far, and the order in which the search learns more.
//!
//! The search takes a miss to rule out the plans below it, until `audit` shows an axis on which
//! that does not hold. It ends when no plan cheaper than the best is left, and the best has been
//! confirmed.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Standing;
use super::lattice::is_under;
use super::space::Space;
use super::visit::Tried;
use crate::study::StudyError;
use crate::study::grid::Point;
use crate::study::trial::Examiner;

/// Strains within this factor of each other count as one.
const ALIKE: f64 = 1.1;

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
    /// How many plans it may try, spot checks aside.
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
            let is_same = self.best().map(|(point, _)| point) == best.as_ref();
            let is_spent = best.is_some() || self.spot_checks.without == 0;
            if !self.doubt_an_axis()? && is_same && is_spent {
                return Ok(());
            }
        }
    }

    /// The cheapest plan that seems to meet the demands.
    pub fn best(&self) -> Option<(&Point, &Tried)> {
        let is_unconfirmed = |tried: &Tried| tried.standing != Standing::Confirmed;
        self.tried.iter().filter(|(_, tried)| tried.standing.holds()).min_by(
            |(_, one), (_, other)| {
                one.price.order(&other.price).then(is_unconfirmed(one).cmp(&is_unconfirmed(other)))
            },
        )
    }

    /// The plan that comes nearest to its demands; of several, the dearest.
    pub fn nearest(&self) -> Option<(&Point, &Tried)> {
        let strain = |tried: &Tried| tried.first_strains.last().map_or(1.0, |it| it.max(1.0));
        let least = self.tried.values().map(strain).fold(f64::INFINITY, f64::min);
        let near = self.tried.iter().filter(|(_, tried)| strain(tried) <= ALIKE * least);
        near.max_by(|(_, one), (_, other)| one.price.order(&other.price))
    }

    /// Whether a plan costs less than the best so far.
    pub fn is_cheaper(&self, point: &Point) -> Result<bool, StudyError> {
        self.best().map_or(Ok(true), |(_, best)| Ok(self.space.price(point)? < best.price))
    }

    pub fn misses(&self) -> impl Iterator<Item = &Point> {
        let missed = self.tried.iter().filter(|(_, tried)| tried.standing.misses());
        missed.map(|(point, _)| point).chain(self.barred.keys())
    }

    pub fn is_ruled_out(&self, point: &Point) -> bool {
        self.misses().any(|miss| is_under(point, miss, &self.is_ordered))
    }
}
