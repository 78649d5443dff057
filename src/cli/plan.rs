//! `forkcast plan`.

use clap::Args;

use super::sizing::{DemandArgs, StudyArgs, VaryArgs};
use super::watch::watched;
use super::{Error, Outcome};
use crate::report::sizing::Answer;
use crate::study::plan::Planning;

const EXAMPLES: &str = "\
Examples:
  forkcast plan site.yaml --vary instances.exec.count=1..64 --goal 'wait.p95 <= 60s'
  forkcast plan site.yaml --vary instances.exec.count=1..64 --vary instances.exec.memory=8Gi,16Gi \\
      --goal 'groups.prod.wait.p95 <= 60s' --set load=1.5 --survive 1";

/// Find the cheapest site that meets the goals
///
/// Prints the plan as --set arguments, and writes plan.yaml, plan.json, report.html and a chart.
/// The plan is confirmed on fresh replications, at least as many as --replications says. Exits 1,
/// and says why, if nothing in the range meets the goals.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Plan {
    #[command(flatten)]
    vary: VaryArgs,
    #[command(flatten)]
    demands: DemandArgs,
    #[command(flatten)]
    study: StudyArgs,
}

impl Plan {
    pub fn execute(self) -> Result<Outcome, Error> {
        self.study.answer("plan", |source, scenario, provenance| {
            let axes = self.vary.axes(scenario)?;
            let demands = self.demands.demands(scenario, &self.study.effort);
            let found = watched(None, |progress| Planning::run(source, &axes, &demands, progress))?;
            Ok((Answer::of_plan(&found, provenance), found.best.is_some()))
        })
    }
}
