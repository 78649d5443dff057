//! `forkcast run`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::{EffortArgs, FormatArgs, OutArgs, ScenarioArgs};
use super::baseline::SaveBaselineArgs;
use super::expect::ExpectArgs;
use super::watch::watched;
use super::{Error, Outcome, check, console};
use crate::report::findings::Findings;
use crate::report::output::{Inputs, OutputFile, Prepared};
use crate::report::run::{FirstReplication, RunReport};
use crate::report::{JobLog, Provenance};
use crate::stats::{Detail, Sample};
use crate::study::{Simulation, SimulationError, warmup};

const EXAMPLES: &str = "\
Examples:
  forkcast run site.yaml
  forkcast run site.yaml --set instances.exec.count=8 --set policy=awx
  forkcast run site.yaml --brief --json --replications 100
  forkcast run site.yaml --job-log jobs.csv";

/// Simulate a scenario: how long jobs wait, why, and how full the nodes are
///
/// Prints a summary, and writes report.html, summary.json, CSV tables and charts. A scenario with
/// randomness is run 20 times, or fewer where that would pass ten million jobs.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    format: FormatArgs,
    /// Work out only the overall and by-group figures, and write no files but those asked for
    #[arg(long)]
    brief: bool,
    /// Write a CSV row for each job of the first replication; - is standard output
    #[arg(long, value_name = "FILE")]
    job_log: Option<PathBuf>,
    #[command(flatten)]
    expect: ExpectArgs,
    #[command(flatten)]
    baseline: SaveBaselineArgs,
}

impl Run {
    pub fn execute(self) -> Result<Outcome, Error> {
        self.effort.start_threads()?;
        let (source, scenario) = self.scenario.load()?;
        let (provenance, mut inputs) =
            (Provenance::of(&source, &scenario.model), source.files().iter().collect());
        let baseline = self.baseline.claim(&source, &mut inputs)?;
        // Only the findings read it again, and it can hold a million launches.
        let source = (!self.brief).then_some(source);
        let log_file = self.claim_job_log(&mut inputs)?;
        let wants_folder = !self.brief || self.out.out.is_some();
        let folder =
            wants_folder.then(|| self.out.claim(&scenario.model.name, RunReport::FILES, &inputs));
        let folder = folder.transpose()?;

        let mut simulation = Simulation::new(scenario.model)?;
        check::warn(&simulation)?;
        let warmup = watched(None, |progress| warmup::settle(&mut [&mut simulation], progress));
        let warmup = warmup.map_err(SimulationError::from)?;
        let least = self.expect.detail(&simulation)?;
        let detail = if self.brief { least } else { Detail::Full };
        let mut first = FirstReplication::new(&simulation, detail, log_file.as_ref());
        let sample = self.simulate(&simulation, detail, &mut first)?;
        let findings = Findings::of(source.as_ref(), &simulation, &sample);
        let mut report = RunReport::new(&simulation, &sample, provenance, first.timeline, findings);
        report.warmup = warmup;
        report.expectations = self.expect.judge(&simulation, &sample)?;

        let log = first.log.map(JobLog::prepare).transpose()?;
        if let Some(folder) = &folder {
            folder.write(&report.files())?;
        }
        log.map(Prepared::publish).transpose()?;
        folder.iter().zip(&log_file).try_for_each(|(folder, log)| folder.adopt(log))?;
        baseline.map(|baseline| baseline.save(&simulation, &sample)).transpose()?;
        let screen = || report.screen(folder.as_ref().map(|folder| folder.path()));
        match log_file {
            Some(file) if file.is_standard_output() => console::tell(screen()),
            _ => self.format.print(|| &report, screen)?,
        }
        Ok(Outcome { is_met: report.expectations.are_met() })
    }

    fn claim_job_log(&self, inputs: &mut Inputs) -> Result<Option<OutputFile>, Error> {
        let Some(path) = &self.job_log else { return Ok(None) };
        let file = OutputFile::claim(path, JobLog::KIND, inputs)?;
        if file.is_standard_output() && self.format.json {
            let cause =
                "--json and --job-log cannot both go to standard output; name a file for the log";
            return Err(Error::input(cause));
        }
        Ok(Some(file))
    }

    fn simulate(
        &self,
        simulation: &Simulation,
        detail: Detail,
        first: &mut FirstReplication,
    ) -> Result<Sample, Error> {
        let count =
            self.effort.replications.unwrap_or_else(|| self.expect.replications(simulation));
        let (mut sample, numbers) = (simulation.empty_sample(detail), 0..count as u64);
        let ran = watched(Some(simulation.forecast.jobs() * count as f64), |progress| {
            if first.is_wanted() {
                simulation.replicate_observed(&mut sample, numbers, progress, first)
            } else {
                simulation.replicate(&mut sample, numbers, progress)
            }
        });
        _ = first.log.take_if(|log| log.has_failed()).map(JobLog::prepare).transpose()?;
        Ok(ran.map(|()| sample)?)
    }
}
