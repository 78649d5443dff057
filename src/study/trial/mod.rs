//! Whether one site meets the demands on it, with no more replications than that takes.

mod assessment;
mod bottleneck;
mod outage;
mod overfill;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

pub use assessment::{Assessment, Fault};
pub use bottleneck::Bottleneck;
pub use outage::MOST_OUTAGES;
pub(super) use overfill::{Rooms, undersized_pools};

use super::goals::{Caveat, Verdict, check_subject};
use super::{Progress, Simulation, SimulationError, StudyError};
use crate::engine::Halt;
use crate::model::{Figure, Goal, Model, NodeId, Subject, quoted};
use crate::stats::{CONFIDENCE, Detail, Sample};

/// The replications of a first look, and those that make a result worth showing.
pub(super) const GLANCE: usize = 2;
pub(super) const FIRM: usize = 8;
const FIRST_CONFIRMATION: usize = 16;
/// A close decision gets the replications for this many jobs, within the bounds below.
const JOBS_TO_DECIDE: f64 = 500_000.0;
const REPLICATIONS_TO_DECIDE: (usize, usize) = (64, 1024);
/// Each confirmation has its own run of replication numbers, from a multiple of this.
const FRESH: u64 = 1 << 32;

/// What a site must achieve.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// All must hold.
    pub goals: Vec<Goal>,
    /// They must hold with any so many nodes out, too.
    pub survive: u32,
    /// How many scheduled firings a run may drop, if stated. A goal on `jobs.skipped` states it too.
    pub max_skipped: Option<f64>,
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

/// Runs trials for one study.
pub(super) struct Examiner<'s> {
    demands: &'s Demands,
    progress: &'s Progress,
    /// The largest on offer, where overfilling counts against a site.
    rooms: Option<Rooms>,
    /// For one decision.
    pub most_replications: usize,
    first_confirmation: usize,
    runs: AtomicU64,
    /// How often fresh replications have been looked at.
    looks: AtomicU64,
}

impl<'s> Examiner<'s> {
    /// `typical` is a site of the size that the study is about.
    pub fn new(
        typical: &Simulation,
        demands: &'s Demands,
        rooms: Option<Rooms>,
        progress: &'s Progress,
    ) -> Result<Self, StudyError> {
        if demands.goals.is_empty() {
            return Err(StudyError::Refused(
                "there is no goal; add `--goal 'wait.p95 <= 60s'`".into(),
            ));
        }
        let sample = typical.empty_sample(Detail::Tables);
        demands.goals.iter().try_for_each(|goal| check_subject(&goal.measure, &[&sample]))?;
        let (fewest, most) = REPLICATIONS_TO_DECIDE;
        let wanted = (JOBS_TO_DECIDE / typical.forecast.jobs()) as usize;
        let wanted = wanted.clamp(fewest, most).next_power_of_two();
        Ok(Self {
            demands,
            progress,
            rooms,
            most_replications: wanted.min(typical.most_replications(Detail::Tables)),
            first_confirmation: typical
                .default_replications()
                .clamp(2 * GLANCE, FIRST_CONFIRMATION),
            runs: AtomicU64::new(0),
            looks: AtomicU64::new(0),
        })
    }

    /// How many replications of all sites have been run.
    pub fn runs(&self) -> u64 {
        self.runs.load(Relaxed)
    }

    /// Brings a trial to `least` replications, then doubles them until it is missed, `is_enough`,
    /// or too close to call. All trials meet the same jobs.
    pub fn pursue(
        &self,
        trial: &mut Trial,
        model: &Model,
        least: usize,
        is_enough: impl Fn(&Trial) -> bool,
    ) -> Result<(), StudyError> {
        self.look(trial, model, least, || CONFIDENCE, is_enough)
    }

    /// Tries a site on replications that nothing has been chosen by.
    ///
    /// The n-th look at any such replications may err with a chance of 5% / (n (n + 1)), so that all
    /// the looks of a study together err with less than 5%.
    pub fn confirm(&self, model: &Model) -> Result<Trial, StudyError> {
        let first_number = (self.looks.load(Relaxed) + 1) * FRESH;
        let mut trial = Trial { first_number, cases: vec![] };
        let two_sided = || {
            let look = (self.looks.fetch_add(1, Relaxed) + 1) as f64;
            1.0 - 2.0 * (1.0 - CONFIDENCE) / (look * (look + 1.0))
        };
        let is_met = |trial: &Trial| trial.verdict() == Verdict::Met;
        self.look(&mut trial, model, self.first_confirmation, two_sided, is_met)?;
        let goals = trial.assessments().flat_map(|assessment| &assessment.goals);
        let mut open = goals.filter(|goal| goal.verdict == Verdict::Unclear);
        match open.find(|goal| goal.rows[0].caveat == Some(Caveat::TooFewJobs)) {
            Some(goal) if trial.replications() >= self.most_replications => {
                Err(StudyError::Refused(format!(
                    "{} runs hold too few jobs to judge {}; lengthen `duration`",
                    trial.replications(),
                    quoted(&goal.goal.text)
                )))
            }
            _ => Ok(trial),
        }
    }

    /// Whether more replications are unlikely to show that a trial meets the demands.
    pub fn gives_up(&self, trial: &Trial) -> bool {
        let (done, most) = (trial.replications(), self.most_replications);
        match trial.verdict() {
            Verdict::Met => false,
            Verdict::Unclear => done >= most || 4 * done >= most && trial.strain() > 1.0,
            Verdict::Missed => true,
        }
    }

    fn look(
        &self,
        trial: &mut Trial,
        model: &Model,
        mut count: usize,
        confidence: impl Fn() -> f64,
        is_enough: impl Fn(&Trial) -> bool,
    ) -> Result<(), StudyError> {
        if trial.cases.is_empty() {
            let outages = outage::outages(model, self.demands.survive)?.into_iter();
            trial.cases = outages.map(|out| Case { out, sample: None, assessment: None }).collect();
        }
        let least = count.min(self.most_replications);
        loop {
            count = count.max(trial.replications()).min(self.most_replications);
            let (confidence, first) = (confidence(), trial.first_number);
            let is_open = |case: &&mut Case| {
                let so_far = case.assessment.as_ref().filter(|_| case.sample.is_some());
                so_far.is_none_or(|it| it.verdict != Verdict::Met || it.replications < least)
            };
            let open = trial.cases.par_iter_mut().filter(is_open);
            open.try_for_each(|case| self.grow(case, model, first, count, confidence))?;
            let is_exact = trial.sample().is_none_or(|sample| !sample.is_random());
            let is_spent = count >= self.most_replications || trial.verdict() == Verdict::Met;
            if is_exact || is_spent || self.gives_up(trial) || is_enough(trial) {
                return Ok(());
            }
            count *= 2;
        }
    }

    fn grow(
        &self,
        case: &mut Case,
        model: &Model,
        first_number: u64,
        count: usize,
        confidence: f64,
    ) -> Result<(), StudyError> {
        let site = Simulation::new(outage::without(model, &case.out))?;
        let sample = case.sample.get_or_insert_with(|| site.empty_sample(Detail::Tables));
        let done = sample.replications() as u64;
        let count = if sample.is_random() { count as u64 } else { 1 };
        let grown =
            site.replicate(sample, first_number + done..first_number + count, self.progress);
        let out = case.out.iter().map(|&node| model.nodes[node].hostname.clone()).collect();
        case.assessment = Some(match grown {
            Ok(()) => self.assess(out, (&site, sample), confidence)?,
            Err(SimulationError::Halted(halt)) if halt != Halt::Interrupted => {
                Assessment::halted(out, halt, self.demands.goals.len())
            }
            Err(error) => return Err(error.into()),
        });
        self.runs.fetch_add(count.saturating_sub(done), Relaxed);
        Ok(())
    }
}
