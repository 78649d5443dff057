//! `forkcast headroom`.

use clap::Args;

use super::sizing::{DemandArgs, StudyArgs};
use super::watch::watched;
use super::{Error, Outcome};
use crate::report::sizing::Answer;
use crate::study::headroom;

const EXAMPLES: &str = "\
Examples:
  forkcast headroom site.yaml --goal 'wait.p95 <= 60s'
  forkcast headroom site.yaml --goal 'groups.prod.wait.p95 <= 60s' --survive 1";

/// Find by what factor the arrivals can grow before a goal breaks, and what binds first
///
/// Writes headroom.json, report.html and a chart. The factor is confirmed on fresh replications, at
/// least as many as --replications says. Exits 1 if the goals do not hold at the present load.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Headroom {
    #[command(flatten)]
    demands: DemandArgs,
    #[command(flatten)]
    study: StudyArgs,
}

impl Headroom {
    pub fn execute(self) -> Result<Outcome, Error> {
        self.study.answer("headroom", |source, scenario, provenance| {
            let demands = self.demands.demands(scenario, &self.study.effort);
            let found = watched(None, |it| headroom::Headroom::run(source, &demands, it))?;
            let holds_now = found.holds.as_ref().is_some_and(|level| level.factor >= 1.0);
            Ok((Answer::of_headroom(&found, provenance), holds_now))
        })
    }
}
