//! The plans on offer: a grid whose axes run from cheap to dear, where they have a price at all.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::guards::{FreePods, free_width};
use super::lattice::with;
use crate::study::grid::{Grid, Point, Price};
use crate::study::trial::undersized_pools;
use crate::study::{Simulation, StudyError};

/// An axis with more values is priced at this many of them, and taken to be in order between.
const PRICED_VALUES: usize = 32;

pub(super) struct Space {
    pub grid: Grid,
    /// For each axis, whether each value costs at least as much as the one before.
    pub is_priced: Vec<bool>,
    /// Whether, besides that, a higher value is expected to do no harm.
    pub is_ordered: Vec<bool>,
    /// The dearest plan, with the scenario's own value for each axis that has no price.
    pub start: Point,
    /// Why some values were left out.
    pub objections: Vec<String>,
    pods: FreePods,
    prices: Mutex<FxHashMap<Point, Price>>,
}

impl Space {
    pub fn new(mut grid: Grid) -> Result<Self, StudyError> {
        let as_written = Simulation::new(grid.source().resolve()?.model)?;
        let (mut pods, axes) = (FreePods::new(&as_written), 0..grid.axes().len());
        let last = grid.simulation(&grid.last())?;
        for (axis, vary) in grid.axes().iter().enumerate() {
            let first = grid.simulation(&with(&grid.last(), axis, 0))?;
            pods.compare(&first.model, &last.model);
            for at in [0, vary.values().len() - 1] {
                let change = &grid.overrides(&with(&grid.last(), axis, at))[axis..=axis];
                // Some values make a scenario only together with those of other axes.
                if let Ok(alone) = grid.source().with(change).and_then(|source| source.resolve()) {
                    refuse(free_width(vary.path(), &as_written, &Simulation::new(alone.model)?))?;
                }
            }
            refuse(free_width(vary.path(), &first, &last))?;
        }
        let (mut is_priced, mut objections) = (vec![], vec![]);
        for axis in axes.clone() {
            is_priced.push(arrange(&mut grid, axis, &pods, &mut objections)?);
        }
        let mut start = grid.last();
        for (axis, vary) in grid.axes().iter().enumerate().filter(|&(axis, _)| !is_priced[axis]) {
            let own = grid.source().get(vary.path()).unwrap_or_default();
            start[axis] =
                vary.values().iter().position(|it| own.contains(it)).unwrap_or(start[axis]);
        }
        let dearest = grid.simulation(&start)?;
        let is_ordered = axes.map(|axis| -> Result<_, StudyError> {
            // To drop a pool of nodes that jobs overfill can turn a miss into a plan.
            let cheapest = grid.simulation(&with(&start, axis, 0))?;
            Ok(is_priced[axis]
                && undersized_pools(&dearest).is_subset(&undersized_pools(&cheapest)))
        });
        let is_ordered = is_ordered.collect::<Result<_, _>>()?;
        Ok(Self { grid, is_priced, is_ordered, start, objections, pods, prices: Mutex::default() })
    }

    pub fn price(&self, point: &Point) -> Result<Price, StudyError> {
        let known = || self.prices.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&price) = known().get(point) {
            return Ok(price);
        }
        let price = Price::of_model(&self.grid.model(point)?)?;
        known().insert(point.clone(), price);
        Ok(price)
    }

    /// Why this site is no plan, if it is none.
    pub fn objection(&self, site: &Simulation) -> Option<String> {
        self.pods.objection(site)
    }
}

fn refuse(cause: Option<String>) -> Result<(), StudyError> {
    cause.map_or(Ok(()), |cause| Err(StudyError::Refused(cause)))
}

/// Sorts an axis by price and drops the values that make no plan. Says whether it has a price.
fn arrange(
    grid: &mut Grid,
    axis: usize,
    pods: &FreePods,
    objections: &mut Vec<String>,
) -> Result<bool, StudyError> {
    let (last, count) = (grid.last(), grid.axes()[axis].values().len());
    let mut sampled: Vec<_> =
        (0..PRICED_VALUES).map(|step| step * (count - 1) / (PRICED_VALUES - 1)).collect();
    sampled.dedup();
    let quotes = sampled.par_iter().map(|&at| -> Result<_, StudyError> {
        let site = grid.simulation(&with(&last, axis, at))?;
        Ok((at, Price::of(&site.model, &site.catalog), pods.objection(&site)))
    });
    // Collected whole, so that the error does not depend on which thread meets one first.
    let mut quotes = quotes.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut kept: Vec<_> = (0..count).collect();
    if quotes.iter().any(|(_, _, objection)| objection.is_none()) {
        for (at, _, objection) in quotes.extract_if(.., |(_, _, objection)| objection.is_some()) {
            let change = &grid.overrides(&with(&last, axis, at))[axis];
            objections.extend(objection.map(|why| format!("`{change}` was left out: {why}.")));
            kept.retain(|&other| other != at);
        }
    }
    if count <= PRICED_VALUES {
        quotes.sort_by(|one, other| one.1.order(&other.1));
        kept = quotes.iter().map(|&(at, ..)| at).collect();
    }
    grid.arrange(axis, &kept);
    let prices: Vec<_> = quotes.iter().map(|&(_, price, _)| price).collect();
    Ok(prices.is_sorted() && prices.first() < prices.last())
}
