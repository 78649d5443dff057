//! `forkcast validate`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::{ChangeArgs, FormatArgs, OutArgs};
use super::watch::watched;
use super::{Error, Outcome};
use crate::import::{File, History};
use crate::report::Provenance;
use crate::report::output::{digest, digest_of_file};
use crate::report::validation::ValidationReport;
use crate::study::Simulation;
use crate::study::validate::validate;

const EXAMPLES: &str = "\
Examples:
  forkcast validate site
  forkcast validate site --json
  forkcast validate site --set policy=astra --set settings.startup=3s";

/// Replay an imported history, and set simulated beside recorded
///
/// Prints how well they agree and where they differ most, and writes report.html and
/// validation.json. Recorded starts and placements are compared, and never steer the replay.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("out", |out| out.help("Write the results to this folder [default: output/validation]")))]
pub struct Validate {
    /// A folder that `forkcast import` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    changes: ChangeArgs,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Validate {
    pub fn execute(self) -> Result<Outcome, Error> {
        let [replay, history] = [File::Replay, File::History].map(|it| self.folder.join(it.name()));
        if let Some(missing) = [&replay, &history].into_iter().find(|path| !path.is_file()) {
            let missing = missing.display();
            let cause =
                format!("there is no {missing}; give a folder that `forkcast import` wrote");
            return Err(Error::input(cause));
        }
        let (source, scenario) = self.changes.load(&replay)?;
        let mut provenance = Provenance::of(&source, &scenario.model);
        let inputs = source.files().iter().chain([&history]).collect();
        drop(source);
        let folder = self.out.claim("validation", ValidationReport::FILES, &inputs)?;

        let recorded = History::read(&history, &scenario.model.time_zone)?;
        let own = digest_of_file(&history).map_err(Error::input)?;
        provenance.digest = digest((provenance.digest + &own).as_bytes());
        let simulation = Simulation::new(scenario.model)?;
        let validation = watched(None, |progress| validate(&simulation, &recorded, progress))?;
        let report = ValidationReport { model: &simulation.model, validation, provenance };
        folder.write(&report.files())?;
        self.format.print(|| report.json(), || report.screen(folder.path()))?;
        Ok(Outcome::DONE)
    }
}
