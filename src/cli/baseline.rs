//! `run --save-baseline`.

use std::path::PathBuf;

use clap::Args;

use super::Error;
use crate::report::json;
use crate::report::output::{FileKind, Inputs, OutputFile};
use crate::scenario::Source;
use crate::stats::Sample;
use crate::study::{Baseline, Simulation};

const KIND: FileKind = FileKind { name: "a baseline", recognizes: Baseline::opens };

/// Whether to save a run for later comparisons.
#[derive(Debug, Args)]
pub struct SaveBaselineArgs {
    /// Save the scenario, seed and result in one file, for `compare --baseline`
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
}

/// A baseline that has its file, and waits for its result.
pub struct PendingBaseline(OutputFile, Source);

impl SaveBaselineArgs {
    pub fn claim(
        &self,
        source: &Source,
        inputs: &mut Inputs,
    ) -> Result<Option<PendingBaseline>, Error> {
        let Some(path) = &self.save_baseline else { return Ok(None) };
        let file = OutputFile::claim(path, KIND, inputs)?;
        if file.is_standard_output() {
            return Err(Error::input(
                "a baseline cannot go to standard output; name a file for it",
            ));
        }
        Ok(Some(PendingBaseline(file, source.clone())))
    }
}

impl PendingBaseline {
    pub fn save(self, simulation: &Simulation, sample: &Sample) -> Result<(), Error> {
        let baseline = Baseline::of(&self.1, &simulation.model, sample).map_err(Error::input)?;
        Ok(self.0.write(json::text(&baseline))?)
    }
}
