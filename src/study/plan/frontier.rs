//! Trying plans until none is left that is cheaper than the best and not ruled out.
//!
//! A slice holds the plans that agree on every unordered axis. Within it, what the misses leave
//! open lies above a few corners, as in the polyblock method of monotonic optimization.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lattice::{diagonal, is_under, scattered, with};
use super::search::Search;
use super::visit::Depth;
use crate::study::StudyError;
use crate::study::grid::Point;

/// Plans that are tried side by side. The threads must not decide it, or they would change results.
const BATCH: usize = 4;
const MOST_SLICES: usize = 20_000;
const MOST_CORNERS: usize = 1_000;

impl Search<'_> {
    pub(super) fn explore(&mut self) -> Result<(), StudyError> {
        let (last, is_ordered) = (self.space.grid.last(), self.is_ordered.clone());
        let slice_of = |point: &Point| -> Point {
            point
                .iter()
                .zip(&is_ordered)
                .map(|(&at, &is_ordered)| if is_ordered { 0 } else { at })
                .collect()
        };
        let mut everywhere = scattered(slice_of(&last));
        let (mut closed, mut nearby, mut centre) = (FxHashSet::default(), vec![], None);
        self.is_complete = true;
        loop {
            // Where the budget does not cover every slice, those near the best matter most.
            let best = slice_of(self.best().map_or(&self.space.start, |(point, _)| point));
            if centre.as_ref() != Some(&best) {
                let values = |axis: usize| scattered(vec![last[axis]]).map(move |at| (axis, at[0]));
                let moves = (0..last.len()).filter(|&axis| !is_ordered[axis]).flat_map(values);
                nearby = moves.map(|(axis, at)| with(&best, axis, at)).collect();
                nearby.push(centre.insert(best).clone());
            }
            let Some(slice) = nearby.pop().or_else(|| everywhere.next()) else { return Ok(()) };
            if closed.insert(slice.clone())
                && !(closed.len() <= MOST_SLICES && self.close(&slice)?)
            {
                self.is_complete = false;
                return Ok(());
            }
        }
    }

    /// False if the budget ran out first.
    fn close(&mut self, slice: &Point) -> Result<bool, StudyError> {
        loop {
            self.examiner.check_interruption()?;
            let corners = self.corners(slice)?;
            if corners.is_empty() || self.tried.len() + self.barred.len() >= self.budget {
                return Ok(corners.is_empty());
            }
            if self.narrowed.insert(slice.clone()) {
                self.narrow(&corners)?;
                continue;
            }
            let mut lines: Vec<Vec<Point>> = vec![];
            for corner in &corners {
                let mut tops = lines.iter().filter_map(|line| line.last());
                if lines.len() < BATCH && !tops.any(|top| is_under(corner, top, &self.is_ordered)) {
                    lines.push(diagonal(corner, &self.lift(corner)?));
                }
            }
            let tops: Vec<_> = lines.iter().filter_map(|line| line.last().cloned()).collect();
            self.visit(&tops, Depth::Decide)?;
            let best = self.best().map(|(point, _)| point);
            lines.retain(|line| line.last() == best);
            self.bisect(&lines, Depth::Decide)?;
        }
    }

    /// The lowest plans of a slice that are not ruled out and cost less than the best, cheapest first.
    fn corners(&mut self, slice: &Point) -> Result<Vec<Point>, StudyError> {
        let (last, is_ordered) = (self.space.grid.last(), &self.is_ordered);
        let bound = self.best().map(|(_, best)| best.price);
        let quote = |point: Point| -> Result<_, StudyError> {
            let price = self.space.price(&point)?;
            Ok(bound.is_none_or(|bound| price < bound).then_some((price, point)))
        };
        let (mut corners, mut is_whole) = (Vec::from_iter(quote(slice.clone())?), true);
        let mut misses: Vec<_> =
            self.misses().filter(|it| is_under(slice, it, is_ordered)).collect();
        // The high ones first, since they leave the fewest corners to price.
        misses.sort_by_key(|miss| std::cmp::Reverse(miss.iter().sum::<usize>()));
        for miss in misses {
            let covered =
                Vec::from_iter(corners.extract_if(.., |it| is_under(&it.1, miss, is_ordered)));
            let axes = (0..last.len()).filter(|&axis| is_ordered[axis] && miss[axis] < last[axis]);
            let raise =
                |axis: usize| covered.iter().map(move |it| with(&it.1, axis, miss[axis] + 1));
            let mut raised: Vec<_> = axes.flat_map(raise).collect();
            raised.sort_by_key(|point| point.iter().sum::<usize>());
            for point in raised {
                if corners.len() >= MOST_CORNERS {
                    is_whole = false;
                } else if !corners.iter().any(|(_, corner)| is_under(corner, &point, is_ordered)) {
                    corners.extend(quote(point)?);
                }
            }
        }
        self.is_complete &= is_whole;
        corners.sort_by(|one, other| one.0.order(&other.0));
        Ok(corners.into_iter().map(|(_, corner)| corner).collect())
    }

    /// Finds the least that each axis needs however much the others have, and from there a plan.
    fn narrow(&mut self, corners: &[Point]) -> Result<(), StudyError> {
        let lowest = |axis: usize| corners.iter().map(|corner| corner[axis]).min().unwrap_or(0);
        let mut low: Point = (0..self.is_ordered.len()).map(lowest).collect();
        let reach = (0..low.len()).map(|axis| self.reach(&low, axis));
        let high = reach.collect::<Result<Point, _>>()?;
        self.visit(std::slice::from_ref(&high), Depth::Probe)?;
        if self.is_ruled_out(&high) {
            return Ok(());
        }
        let line = |axis: usize| (low[axis]..=high[axis]).map(|at| with(&high, axis, at)).collect();
        let floors = self.bisect(&Vec::from_iter((0..low.len()).map(line)), Depth::Probe)?;
        low.iter_mut().zip(floors).for_each(|(at, floor)| *at += floor);
        if self.is_cheaper(&low)? && !self.is_ruled_out(&low) {
            self.visit(std::slice::from_ref(&low), Depth::Decide)?;
        }
        let line = diagonal(&low, &high);
        let affordable = self.count_cheaper(&line)?;
        self.bisect(&[line[..line.len().min(affordable + 1)].into()], Depth::Decide).map(drop)
    }

    /// On each rising line of plans, the first that does not miss. The last is taken not to.
    fn bisect(&mut self, lines: &[Vec<Point>], depth: Depth) -> Result<Vec<usize>, StudyError> {
        let mut open: Vec<Range<usize>> =
            lines.iter().map(|line| 0..line.len().saturating_sub(1)).collect();
        // Answers lie more often near the start of a long line than near its end.
        let middle = |range: &Range<usize>| {
            (((range.start + 2) * (range.end + 1)).isqrt() - 2).clamp(range.start, range.end - 1)
        };
        while open.iter().any(|range| !range.is_empty()) {
            let asked = lines.iter().zip(&open).filter(|(_, range)| !range.is_empty());
            let asked = asked.map(|(line, range)| line[middle(range)].clone());
            let unknown =
                asked.filter(|point| !self.is_ruled_out(point) && !self.is_above_a_plan(point));
            self.visit(&unknown.collect::<Vec<_>>(), depth)?;
            for (line, range) in lines.iter().zip(&mut open).filter(|it| it.1.start < it.1.end) {
                match middle(range) {
                    at if self.is_ruled_out(&line[at]) => range.start = at + 1,
                    at => range.end = at,
                }
            }
        }
        Ok(open.into_iter().map(|range| range.start).collect())
    }

    fn is_above_a_plan(&self, point: &Point) -> bool {
        let mut promising = self.tried.iter().filter(|(_, tried)| tried.standing.holds());
        promising.any(|(plan, _)| is_under(plan, point, &self.is_ordered))
    }

    /// A plan above `corner` that costs less than the best, and has no such plan above it.
    fn lift(&self, corner: &Point) -> Result<Point, StudyError> {
        let reach = (0..corner.len()).map(|axis| self.reach(corner, axis));
        let line = diagonal(corner, &reach.collect::<Result<_, _>>()?);
        let mut point = line[self.count_cheaper(&line)?.saturating_sub(1)].clone();
        for axis in 0..point.len() {
            point[axis] = self.reach(&point, axis)?;
        }
        // Prices are only sampled to be in order.
        Ok(if self.is_cheaper(&point)? { point } else { corner.clone() })
    }

    /// How far up one axis a plan can go and still cost less than the best.
    pub(super) fn reach(&self, from: &Point, axis: usize) -> Result<usize, StudyError> {
        let last = if self.is_ordered[axis] { self.space.grid.last()[axis] } else { from[axis] };
        let line = Vec::from_iter((from[axis] + 1..=last).map(|at| with(from, axis, at)));
        Ok(from[axis] + self.count_cheaper(&line)?)
    }

    /// How many plans at the start of a rising line cost less than the best.
    fn count_cheaper(&self, line: &[Point]) -> Result<usize, StudyError> {
        let mut failure = Ok(());
        let count = line.partition_point(|point| {
            self.is_cheaper(point).map_err(|error| failure = Err(error)).unwrap_or(false)
        });
        failure.map(|()| count)
    }
}
