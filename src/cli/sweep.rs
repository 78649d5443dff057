//! `forkcast sweep`.

use clap::Args;

use super::sizing::{GoalArgs, StudyArgs, VaryArgs};
use super::watch::watched;
use super::{Error, Outcome};
use crate::report::sizing::{Answer, Summary};
use crate::study::sweep;

const EXAMPLES: &str = "\
Examples:
  forkcast sweep site.yaml --vary instances.exec.count=2..16
  forkcast sweep site.yaml --vary instances.exec.count=2..16:2 --vary load=1..2:0.25";

/// Run every scenario of a grid on the same random jobs
///
/// Writes sweep.csv, sweep.json, report.html, and line charts or heat maps. Goals only mark the
/// scenarios that meet them, and do not change the exit status.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Sweep {
    #[command(flatten)]
    vary: VaryArgs,
    #[command(flatten)]
    goals: GoalArgs,
    #[command(flatten)]
    study: StudyArgs,
}

impl Sweep {
    pub fn execute(self) -> Result<Outcome, Error> {
        self.study.answer("sweep", |source, scenario, provenance| {
            let (axes, goals) = (self.vary.axes(scenario)?, self.goals.goals(scenario));
            let mut sweep =
                sweep::Sweep::new(source, &axes, &goals, self.study.effort.replications)?;
            let swept = watched(Some(sweep.jobs), |progress| sweep.run(Summary::of, progress))?;
            Ok((Answer::of_sweep(&sweep, &swept, provenance), true))
        })
    }
}
