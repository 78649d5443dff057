//! How many replications a comparison gets.
//!
//! Only the widths of intervals decide. Stopping once an interval clears zero or a limit would make
//! false findings far more common than the confidence says.

use std::ops::ControlFlow;

use rayon::prelude::*;
use serde::Serialize;

use super::Side;
use super::pair::{Figures, Pair};
use crate::model::{Figure, Gate, Threshold, Trigger};
use crate::stats::{CONFIDENCE, Interval};
use crate::study::goals::FEWEST_REPLICATIONS;

/// Short runs have skewed results, which a few of them make look steadier than they are. So a
/// comparison begins with this many, as far as they stay within [`FIRST_JOBS`] expected jobs.
const FIRST_REPLICATIONS: usize = 50;
const FIRST_JOBS: f64 = 1e6;
const MOST_REPLICATIONS: usize = 500;
/// By default, the replications of one side stay within this many expected jobs.
const MOST_JOBS: f64 = 20e6;
/// An interval is useful once it reaches no further than this share of the figure either way,
const USEFUL_SHARE: f64 = 0.05;
/// or for an overall wait, no further than this.
const USEFUL_SECS: f64 = 0.1;
/// A gate wants an interval within this share of the change that it allows,
const SHARE_OF_ALLOWANCE: f64 = 1.0 / 3.0;
/// unless the change is so large that it is known to within this share of itself.
const SHARE_OF_CHANGE: f64 = 0.1;

/// How many replications to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Until the intervals are useful, within a budget that suits the size of the site.
    #[default]
    Default,
    /// The same, within this many.
    AtMost(usize),
    /// This many.
    Exactly(usize),
}

/// Why a comparison got no more replications.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// Nothing is random.
    Exact,
    /// Their number was given.
    AsAsked,
    /// The intervals are narrow enough.
    Precise,
    /// The budget is spent.
    Budget,
}

impl Effort {
    /// The replications to begin with, and the budget.
    pub(super) fn bounds(self, sides: &[Side]) -> (usize, usize) {
        let random = || sides.iter().filter(|side| side.sample.is_random());
        let least = |of: fn(&Side) -> usize| random().map(of).min();
        let Some(room) = least(|side| side.simulation.most_replications(side.sample.detail()))
        else {
            return (1, 1);
        };
        let largest = random().map(|side| side.simulation.forecast.jobs()).fold(0.0, f64::max);
        let within = |jobs: f64, most| ((jobs / largest) as usize).clamp(FEWEST_REPLICATIONS, most);
        let usual = least(|side| side.simulation.default_replications()).unwrap_or(1);
        let budget = match self {
            Self::Default => within(MOST_JOBS, MOST_REPLICATIONS).min(room),
            Self::AtMost(most) => most.min(room),
            Self::Exactly(count) => return (count.max(1), count.max(1)),
        };
        let budget = budget.max(1);
        (usual.max(within(FIRST_JOBS, FIRST_REPLICATIONS)).min(budget), budget)
    }
}

/// How many replications to go on to, after `done` of them.
pub(super) fn next(
    sides: &[Side],
    gates: &[Gate],
    effort: Effort,
    done: usize,
    budget: usize,
) -> ControlFlow<Stop, usize> {
    if !sides.iter().any(|side| side.sample.is_random()) {
        return ControlFlow::Break(Stop::Exact);
    }
    if let Effort::Exactly(_) = effort {
        return ControlFlow::Break(Stop::AsAsked);
    }
    let each = sides[1..].par_iter().map(|other| widest(&sides[0], other, gates));
    match each.reduce(|| 0.0, f64::max) {
        ..=1.0 => ControlFlow::Break(Stop::Precise),
        _ if done >= budget => ControlFlow::Break(Stop::Budget),
        excess => {
            // Width falls with the root of the count. Large steps keep the looks few.
            let growth = (1.2 * excess * excess).clamp(1.5, 5.0);
            ControlFlow::Continue(((done as f64 * growth).ceil() as usize).min(budget))
        }
    }
}

/// The most times that any interval is as wide as it should be.
fn widest(base: &Side, other: &Side, gates: &[Gate]) -> f64 {
    let overall = Pair::overall(&base.sample, &other.sample);
    let waits = [Figure::WaitMean, Figure::WaitP95].map(|figure| overall.figures(figure));
    let mut widest = (waits.iter().flatten())
        .map(|it| excess(it.change(CONFIDENCE), USEFUL_SECS.max(USEFUL_SHARE * it.size())))
        .fold(0.0, f64::max);
    for gate in gates {
        let Trigger::Passes { measure, thresholds, .. } = &gate.trigger else { continue };
        let pairs = Pair::all(&measure.subject, &base.sample, &other.sample);
        let figures = pairs.par_iter().filter_map(|pair| pair.steady_figures(measure.figure));
        widest = figures.map(|it| excess_for_gate(&it, thresholds)).reduce(|| widest, f64::max);
    }
    widest
}

/// The threshold that allows the most is the one that decides.
fn excess_for_gate(figures: &Figures, thresholds: &[Threshold]) -> f64 {
    let of_change = |allowance: f64| {
        let change = (figures.other.value - figures.base.value).abs();
        let wanted = (SHARE_OF_ALLOWANCE * allowance.abs()).max(SHARE_OF_CHANGE * change);
        let wanted = if allowance == 0.0 { USEFUL_SHARE * figures.size() } else { wanted };
        excess(figures.change(CONFIDENCE), wanted)
    };
    let each = thresholds.iter().map(|&threshold| match threshold {
        Threshold::Relative(share) => of_change(share * figures.base.value),
        Threshold::Absolute(amount) => of_change(amount),
        Threshold::Level(limit) => {
            excess(figures.other.interval(), USEFUL_SHARE * limit.max(figures.other.value))
        }
    });
    each.fold(f64::INFINITY, f64::min)
}

fn excess(interval: Option<Interval>, wanted_reach: f64) -> f64 {
    match interval {
        Some(Interval { low, high }) if low == high => 0.0,
        Some(Interval { low, high }) => (high - low) / 2.0 / wanted_reach,
        None => f64::INFINITY,
    }
}
