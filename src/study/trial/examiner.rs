//! How many replications a trial gets, and when it may be called.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::{Assessment, Case, Demands, GLANCE, Rooms, Trial, outage};
use crate::engine::Halt;
use crate::model::{Model, quoted};
use crate::stats::{CONFIDENCE, Detail};
use crate::study::goals::{Caveat, Judgement, Verdict, check_subject};
use crate::study::{Progress, Simulation, SimulationError, StudyError};

const FIRST_CONFIRMATION: usize = 16;
/// A close decision gets the replications for this many jobs, within the bounds below.
const JOBS_TO_DECIDE: f64 = 500_000.0;
const REPLICATIONS_TO_DECIDE: (usize, usize) = (64, 512);
/// A site whose figure is still on the wrong side after this many is too close to call.
const REPLICATIONS_TO_HOPE: usize = 32;
/// Each confirmation has its own run of replication numbers, from a multiple of this.
const FRESH: u64 = 1 << 32;

/// Runs trials for one study.
pub(in crate::study) struct Examiner<'s> {
    pub(super) demands: &'s Demands,
    pub(super) progress: &'s Progress,
    /// The largest on offer, where overfilling counts against a site.
    pub(super) rooms: Option<Rooms>,
    /// For one decision.
    pub most_replications: usize,
    first_confirmation: usize,
    pub(super) runs: AtomicU64,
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
        let usual = typical.default_replications().min(FIRST_CONFIRMATION);
        let first_confirmation = demands.replications.unwrap_or(usual).max(2 * GLANCE);
        let wanted = wanted.max(first_confirmation);
        Ok(Self {
            demands,
            progress,
            rooms,
            most_replications: wanted.min(typical.most_replications(Detail::Tables)),
            first_confirmation,
            runs: AtomicU64::new(0),
            looks: AtomicU64::new(0),
        })
    }

    /// How many replications of all sites have been run.
    pub fn runs(&self) -> u64 {
        self.runs.load(Relaxed)
    }

    pub fn check_interruption(&self) -> Result<(), Halt> {
        if self.progress.is_stopped() { Err(Halt::Interrupted) } else { Ok(()) }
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
        let mut trial = Trial { first_number, ..Trial::default() };
        let two_sided = || {
            let look = (self.looks.fetch_add(1, Relaxed) + 1) as f64;
            1.0 - 2.0 * (1.0 - CONFIDENCE) / (look * (look + 1.0))
        };
        let is_met = |trial: &Trial| trial.verdict() == Verdict::Met;
        self.look(&mut trial, model, self.first_confirmation, two_sided, is_met)?;
        let is_spent = trial.replications() >= self.most_replications;
        for Judgement { goal, rows, verdict } in trial.assessments().flat_map(|it| &it.goals) {
            let is_thin =
                *verdict == Verdict::Unclear && rows[0].caveat == Some(Caveat::TooFewJobs);
            if is_spent && is_thin {
                return Err(StudyError::Refused(format!(
                    "{} runs hold too few jobs to judge {}; lengthen `duration`",
                    trial.replications(),
                    quoted(&goal.text)
                )));
            }
        }
        Ok(trial)
    }

    /// Whether more replications are unlikely to show that a trial meets the demands.
    pub fn gives_up(&self, trial: &Trial) -> bool {
        let (done, most) = (trial.replications(), self.most_replications);
        match trial.verdict() {
            Verdict::Met => false,
            Verdict::Unclear if trial.is_exact || done >= most => true,
            Verdict::Unclear => done >= REPLICATIONS_TO_HOPE.min(most / 4) && trial.strain() > 1.0,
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
            trial.is_exact = trial.sample().is_some_and(|sample| !sample.is_random());
            let is_spent = count >= self.most_replications || trial.verdict() == Verdict::Met;
            if trial.is_exact || is_spent || self.gives_up(trial) || is_enough(trial) {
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
