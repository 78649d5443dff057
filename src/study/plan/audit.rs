//! Putting to the test that more is better, which caps, locks and the idle-node rule can break.

use super::lattice::{around, is_under, scattered, with};
use super::search::Search;
use super::visit::Depth;
use crate::study::StudyError;
use crate::study::grid::Point;

/// A lower plan casts doubt on a miss if it has less than this share of its strain,
const RELIEF: f64 = 0.75;
/// and comes this near to the demand that was missed.
const NEAR: f64 = 1.5;
/// How many plans are priced for each that a spot check may try.
const PRICED_PER_CHECK: usize = 8;
/// The spot checks between two searches, while there is no plan.
const ROUND: usize = 8;

impl Search<'_> {
    /// The plans that have one step less of one thing.
    pub(super) fn neighbours(&self, point: &Point) -> Vec<Point> {
        let axes = (0..point.len()).filter(|&axis| self.space.is_priced[axis] && point[axis] > 0);
        axes.map(|axis| with(point, axis, point[axis] - 1)).collect()
    }

    /// Tries plans that were ruled out: the best's neighbours, some near it, and some from all over.
    pub(super) fn audit(&mut self, best: Option<&Point>) -> Result<(), StudyError> {
        let last = self.space.grid.last();
        let Some(best) = best else {
            // A few at a time, since the first sign that less is better is enough to go on.
            let count = self.spot_checks.without.min(ROUND);
            self.spot_checks.without -= count;
            self.spot_check(scattered(last), count)?;
            let nearest = self.nearest().map(|(point, _)| point.clone());
            return self.visit(nearest.as_slice(), Depth::Firm);
        };
        self.visit(&self.neighbours(best), Depth::Firm)?;
        if self.best().is_some_and(|(now, _)| now != best) {
            return Ok(());
        }
        let count = std::mem::take(&mut self.spot_checks.with_a_winner);
        self.spot_check(around(best, &last, count * PRICED_PER_CHECK).into_iter(), count / 2)?;
        let (lowest, mut high) = (vec![0; last.len()], last);
        for axis in (0..high.len()).filter(|&axis| self.is_ordered[axis]) {
            high[axis] = self.reach(&lowest, axis)?;
        }
        self.spot_check(scattered(high), count / 2)
    }

    fn spot_check(
        &mut self,
        points: impl Iterator<Item = Point>,
        count: usize,
    ) -> Result<(), StudyError> {
        let mut chosen = vec![];
        for point in points.filter(|it| !self.tried.contains_key(it)).take(count * PRICED_PER_CHECK)
        {
            if chosen.len() < count && self.is_cheaper(&point)? {
                chosen.push(point);
            }
        }
        self.visit(&chosen, Depth::Glance)
    }

    /// If some plan does better than a miss above it, stops trusting the axis that is to blame.
    pub(super) fn doubt_an_axis(&mut self) -> Result<bool, StudyError> {
        let Some((high, low, demand)) = self.contradiction() else { return Ok(false) };
        let axes: Vec<_> = (0..low.len()).filter(|&axis| low[axis] != high[axis]).collect();
        let mut path = vec![high];
        for &axis in &axes {
            path.push(with(&path[path.len() - 1], axis, low[axis]));
        }
        self.visit(&path, Depth::Glance)?;
        let strain = |point: &Point| {
            self.tried
                .get(point)
                .map_or(f64::MAX, |it| it.first_strains[demand].clamp(1e-9, f64::MAX))
        };
        let steps = path.windows(2).map(|step| strain(&step[1]) / strain(&step[0])).zip(axes);
        let Some((_, axis)) = steps.min_by(|one, other| one.0.total_cmp(&other.0)) else {
            return Ok(false);
        };
        self.is_ordered[axis] = false;
        self.narrowed.clear();
        Ok(true)
    }

    /// A miss, a plan below it that does better on the same jobs, and the demand on which it does.
    fn contradiction(&self) -> Option<(Point, Point, usize)> {
        let misses = self.tried.iter().filter(|(_, tried)| tried.standing.misses());
        misses.flat_map(|miss| self.tried.iter().map(move |other| (miss, other))).find_map(
            |((high, miss), (low, other))| {
                let mut strains = miss.first_strains.iter().zip(&other.first_strains);
                is_under(low, high, &self.is_ordered).then_some(())?;
                let demand = strains.position(|(&above, &below)| {
                    above > 1.0 && below < RELIEF * above && below <= NEAR
                })?;
                Some((high.clone(), low.clone(), demand))
            },
        )
    }
}
