//! `forkcast check`.

use clap::Args;

use super::arguments::{FormatArgs, ScenarioArgs};
use super::{Error, Outcome, console};
use crate::report::Provenance;
use crate::report::diagnosis::CheckReport;
use crate::study::Simulation;
use crate::study::diagnosis::Check as Checked;

const EXAMPLES: &str = "\
Examples:
  forkcast check site.yaml
  forkcast check site.yaml --set instance_groups.default.max_forks=50 --json";

/// Validate a scenario without running it, and warn of templates that can never start
///
/// Warnings leave the exit status at 0.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Check {
    pub fn execute(self) -> Result<Outcome, Error> {
        let (source, scenario) = self.scenario.load()?;
        let simulation = Simulation::new(scenario.model)?;
        let report = report(&simulation)?;
        let json = || report.json(&Provenance::of(&source, &simulation.model), &scenario.warnings);
        self.format.print(json, || report.screen())?;
        Ok(Outcome::DONE)
    }
}

/// The same warnings, for a command that goes on to simulate.
pub fn warn(simulation: &Simulation) -> Result<(), Error> {
    report(simulation)?.warnings().iter().for_each(|warning| console::warn(warning));
    Ok(())
}

fn report(simulation: &Simulation) -> Result<CheckReport<'_>, Error> {
    Ok(CheckReport { simulation, check: Checked::of(simulation).map_err(Error::input)? })
}
