//! The scenarios that one scenario and its varied values span.

mod price;
mod vary;

pub(super) use price::Price;
pub use vary::{MOST_VALUES, Vary};

use super::warmup::{self, Warmup};
use super::{Progress, Simulation, StudyError};
use crate::model::{Model, quoted};
use crate::scenario::{Override, Source};

/// The most paths that one study can vary.
pub const MOST_PATHS: usize = 12;
/// `warmup: auto` is chosen on this many scenarios, from the grid's first to its last.
const PILOT_SITES: u32 = 5;

/// One scenario of a grid: for each axis, the position of its value.
pub type Point = Vec<usize>;

/// A scenario, and the ways in which it varies.
#[derive(Clone, Debug)]
pub struct Grid {
    source: Source,
    axes: Vec<Vary>,
    warmup: Option<Warmup>,
}

impl Grid {
    pub(super) fn new(source: &Source, axes: &[Vary], limit: u64) -> Result<Self, StudyError> {
        let refused = |cause: String| Err(StudyError::Refused(cause));
        if axes.is_empty() {
            return refused("nothing varies; add `--vary 'instances.NAME.count=1..16'`".into());
        }
        if axes.len() > MOST_PATHS {
            return refused(format!("the limit is {MOST_PATHS} varied paths; vary fewer"));
        }
        for (position, axis) in axes.iter().enumerate() {
            if axes[..position].iter().any(|earlier| earlier.path == axis.path) {
                let path = quoted(&axis.path);
                return refused(format!("{path} is varied twice; list its values with commas"));
            }
        }
        let size: f64 = axes.iter().map(|axis| axis.values.len() as f64).product();
        if size > limit as f64 {
            return refused(format!(
                "the grid has {size} scenarios, and the limit is {limit}; narrow a range, or give \
                 it a step as in `4..64:4`"
            ));
        }
        Ok(Self { source: source.clone(), axes: axes.into(), warmup: None })
    }

    /// What varies.
    pub fn axes(&self) -> &[Vary] {
        &self.axes
    }

    /// How many scenarios it holds.
    pub fn size(&self) -> u64 {
        self.axes.iter().map(|axis| axis.values.len() as u64).product()
    }

    /// What `warmup: auto` came to.
    pub fn warmup(&self) -> Option<Warmup> {
        self.warmup
    }

    /// What makes the scenario at a point.
    pub fn overrides(&self, point: &Point) -> Vec<Override> {
        let set = |(axis, &at): (&Vary, &usize)| Override::new(&axis.path, &axis.values[at]);
        self.axes.iter().zip(point).map(set).collect()
    }

    /// The scenario as it is written.
    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    pub(super) fn last(&self) -> Point {
        self.axes.iter().map(|axis| axis.values.len() - 1).collect()
    }

    pub(super) fn model(&self, point: &Point) -> Result<Model, StudyError> {
        let mut model = self.source.with(&self.overrides(point))?.resolve()?.model;
        if let Some(warmup) = self.warmup.filter(|_| model.auto_warmup) {
            (model.warmup, model.auto_warmup) = (warmup.time(), false);
        }
        Ok(model)
    }

    pub(super) fn simulation(&self, point: &Point) -> Result<Simulation, StudyError> {
        Ok(Simulation::new(self.model(point)?)?)
    }

    /// Keeps these values of an axis, in this order.
    pub(super) fn arrange(&mut self, axis: usize, positions: &[usize]) {
        let values = &mut self.axes[axis].values;
        *values = positions.iter().map(|&at| values[at].clone()).collect();
    }

    /// Chooses one warm-up for all its scenarios, if they ask for that.
    pub(super) fn settle(&mut self, progress: &Progress) -> Result<(), StudyError> {
        if !self.model(&self.last())?.auto_warmup {
            return Ok(());
        }
        // Small sites settle slowest, so more of the pilots go to them.
        let mut points = Vec::from_iter((0..PILOT_SITES).map(|step| -> Point {
            let share = (f64::from(step) / f64::from(PILOT_SITES - 1)).powi(2);
            self.last().iter().map(|&last| (last as f64 * share) as usize).collect()
        }));
        points.dedup();
        let sites = points.iter().map(|point| self.simulation(point));
        let mut sites = sites.collect::<Result<Vec<_>, _>>()?;
        self.warmup = warmup::settle(&mut Vec::from_iter(&mut sites), progress)?;
        Ok(())
    }
}

/// The point of this number among those from zero to `last`, where the last axis changes fastest.
pub(super) fn nth_point(mut number: u64, last: &Point) -> Point {
    let mut point = last.clone();
    for at in point.iter_mut().rev() {
        let count = *at as u64 + 1;
        (*at, number) = ((number % count) as usize, number / count);
    }
    point
}
