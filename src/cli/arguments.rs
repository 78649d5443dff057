//! The arguments that subcommands share, so that a flag means the same in all.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};
use serde::Serialize;

use super::{Error, console};
use crate::model::limits;
use crate::report::json;
use crate::report::output::{Inputs, ResultFolder};
use crate::report::terminal::Screen;
use crate::scenario::{Override, Scenario, Source};

const MOST_THREADS: i64 = 1024;
const DEFAULT_OUT: &str = "output";

/// One scenario, with changes.
#[derive(Debug, Args)]
pub struct ScenarioArgs {
    /// A scenario file, in YAML or JSON
    #[arg(value_name = "SCENARIO")]
    pub scenario: PathBuf,
    #[command(flatten)]
    pub changes: ChangeArgs,
}

impl ScenarioArgs {
    pub fn load(&self) -> Result<(Source, Scenario), Error> {
        self.changes.load(&self.scenario)
    }
}

/// Changes to whichever scenarios a command reads.
#[derive(Debug, Args)]
pub struct ChangeArgs {
    /// Override a value of the scenario, as in instances.exec.count=8; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<Override>,
    /// Decide the random draws with this seed, in place of the scenario's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl ChangeArgs {
    /// Reads and checks a scenario with these changes, and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<(Source, Scenario), Error> {
        let seed = self.seed.map(|seed| Override::new("seed", seed.to_string()));
        let source = Source::open(path)?.with(&self.set)?.with(seed.as_slice())?;
        let scenario = source.resolve()?;
        scenario.warnings.iter().for_each(|warning| console::warn(warning));
        Ok((source, scenario))
    }
}

/// How much is simulated, and on how many threads.
#[derive(Debug, Args)]
pub struct EffortArgs {
    /// Run this many replications; more give narrower intervals
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=limits::REPLICATIONS as u64))]
    pub replications: Option<usize>,
    /// Use this many threads, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
}

impl EffortArgs {
    /// Call it once, before any parallel work.
    pub fn start_threads(&self) -> Result<(), Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let refuse =
            |error| Error::input(format!("cannot start the threads: {error}; lower --threads"));
        pool.build_global().map_err(refuse)
    }
}

/// Where a command's files go.
#[derive(Debug, Args)]
pub struct OutArgs {
    /// Write the results to this folder, in place of earlier ones [default: a folder in output/
    /// named after the scenario]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl OutArgs {
    /// The folder for files of these `names`: `--out`, or else `output/<default_name>`.
    pub fn claim(
        &self,
        default_name: &str,
        names: &[&str],
        inputs: &Inputs,
    ) -> Result<ResultFolder, Error> {
        let default = || Path::new(DEFAULT_OUT).join(folder_name(default_name));
        Ok(ResultFolder::claim(&self.out.clone().unwrap_or_else(default), names, inputs)?)
    }
}

/// A name that stays inside `output/`, and that every system accepts.
fn folder_name(name: &str) -> String {
    const LONGEST_BYTES: usize = 120;
    let is_unsafe = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let name = name[..name.floor_char_boundary(LONGEST_BYTES)].replace(is_unsafe, "-");
    Some(name.trim_matches(['.', ' '])).filter(|it| !it.is_empty()).unwrap_or("scenario").into()
}

/// How a command prints its result.
#[derive(Debug, Args)]
pub struct FormatArgs {
    /// Print the result as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

impl FormatArgs {
    /// Prints whichever form was asked for.
    pub fn print<J: Serialize>(
        &self,
        json: impl FnOnce() -> J,
        screen: impl FnOnce() -> Screen,
    ) -> Result<(), Error> {
        if self.json { console::print(&json::text(&json())) } else { console::show(&screen()) }
    }
}
