//! Whether one site meets the demands on it, with no more replications than that takes.

mod assessment;
mod bottleneck;
mod examiner;
mod outage;
mod overfill;

pub use assessment::{Assessment, Fault};
pub use bottleneck::Bottleneck;
pub(super) use examiner::Examiner;
pub use outage::MOST_OUTAGES;
pub(super) use overfill::{Rooms, undersized_pools};

use super::goals::Verdict;
use crate::model::{Figure, Goal, NodeId, Subject};
use crate::stats::Sample;

/// The replications of a first look, and those that make a result worth showing.
pub(super) const GLANCE: usize = 2;
pub(super) const FIRM: usize = 8;

/// What a site must achieve.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// All must hold.
    pub goals: Vec<Goal>,
    /// They must hold with any so many nodes out, too.
    pub survive: u32,
    /// How many scheduled firings a run may drop, if stated. A goal on `jobs.skipped` states it too.
    pub max_skipped: Option<f64>,
    /// The fewest fresh replications that must show it, if stated.
    pub replications: Option<usize>,
}

impl Demands {
    fn dropped_limit(&self) -> Option<f64> {
        let has_goal = self.goals.iter().map(|goal| &goal.measure).any(|measure| {
            measure.figure == Figure::Skipped && measure.subject == Subject::Overall
        });
        self.max_skipped.or((!has_goal).then_some(0.0))
    }
}

/// One site's replications so far.
#[derive(Debug, Default)]
pub(super) struct Trial {
    first_number: u64,
    is_exact: bool,
    cases: Vec<Case>,
}

#[derive(Debug)]
struct Case {
    out: Vec<NodeId>,
    sample: Option<Sample>,
    assessment: Option<Assessment>,
}

impl Trial {
    /// With every node in, and then for each outage.
    pub fn assessments(&self) -> impl Iterator<Item = &Assessment> {
        self.cases.iter().filter_map(|case| case.assessment.as_ref())
    }

    pub fn verdict(&self) -> Verdict {
        self.assessments().map(|it| it.verdict).max().unwrap_or(Verdict::Unclear)
    }

    pub fn strain(&self) -> f64 {
        self.strains().last().copied().unwrap_or(f64::INFINITY)
    }

    /// The worst of all cases for each goal, and then for all demands together.
    pub fn strains(&self) -> Vec<f64> {
        let worse = |one: Vec<f64>, other| one.iter().zip(other).map(|(a, b)| a.max(b)).collect();
        self.assessments().map(|it| it.strains.clone()).reduce(worse).unwrap_or_default()
    }

    pub fn replications(&self) -> usize {
        self.assessments().map(|it| it.replications).max().unwrap_or(0)
    }

    /// Whether nothing in it is random.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub fn worst(&self) -> Option<&Assessment> {
        self.worst_case()?.assessment.as_ref()
    }

    /// The replications with every node in.
    pub fn sample(&self) -> Option<&Sample> {
        self.cases.first()?.sample.as_ref()
    }

    /// Frees its memory. To go on with it is then to start again.
    pub fn forget_samples(&mut self) {
        self.cases.iter_mut().for_each(|case| case.sample = None);
    }

    fn worst_case(&self) -> Option<&Case> {
        let key = |case: &Case| case.assessment.as_ref().map(|it| (it.verdict, it.strain()));
        self.cases.iter().reduce(|worst, case| if key(case) > key(worst) { case } else { worst })
    }
}
