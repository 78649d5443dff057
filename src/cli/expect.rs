//! `run --expect`, and `expect:` in a scenario.

use clap::Args;

use super::Error;
use crate::model::Goal;
use crate::report::Expectations;
use crate::stats::{CONFIDENCE, Detail, Sample};
use crate::study::Simulation;
use crate::study::goals::{self, FEWEST_REPLICATIONS};

/// What a run has to achieve.
#[derive(Debug, Args)]
pub struct ExpectArgs {
    /// Exit with 1 unless the evidence shows this, as in 'wait.p95 <= 60s'; may be repeated
    #[arg(long, value_name = "GOAL")]
    expect: Vec<Goal>,
    /// Pass a goal on which the evidence cannot tell
    #[arg(long)]
    allow_unclear: bool,
}

impl ExpectArgs {
    /// The least detail that the goals need. A goal about jobs that are not there is refused.
    pub fn detail(&self, simulation: &Simulation) -> Result<Detail, Error> {
        let measures = || self.goals(simulation).map(|goal| &goal.measure);
        let sample = simulation.empty_sample(goals::detail_for(measures()));
        measures().try_for_each(|it| goals::check_subject(it, &[&sample])).map_err(Error::input)?;
        Ok(sample.detail())
    }

    /// The replications to run by default: a goal needs an interval, however large the site.
    pub fn replications(&self, simulation: &Simulation) -> usize {
        let needs_interval =
            simulation.forecast.is_random && self.goals(simulation).next().is_some();
        simulation.default_replications().max(if needs_interval { FEWEST_REPLICATIONS } else { 1 })
    }

    pub fn judge(&self, simulation: &Simulation, sample: &Sample) -> Result<Expectations, Error> {
        let judge = |goal| {
            let judgement = goals::judge(goal, sample, CONFIDENCE).map_err(Error::input)?;
            Ok(if sample.replications() == 1 { judgement.as_seen() } else { judgement })
        };
        let judgements = self.goals(simulation).map(judge).collect::<Result<_, Error>>()?;
        Ok(Expectations { judgements, allows_unclear: self.allow_unclear })
    }

    fn goals<'a>(&'a self, simulation: &'a Simulation) -> impl Iterator<Item = &'a Goal> {
        simulation.model.expect.iter().chain(&self.expect)
    }
}
