//! `forkcast import`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::tz::TimeZone;

use super::arguments::OutArgs;
use super::watch::watched;
use super::{Error, Outcome, console};
use crate::import::{self, Connection, Credentials, File, Since};
use crate::model::Time;
use crate::report::output::{Inputs, ResultFile};
use crate::report::validation::import_screen;
use crate::scenario::{Source, dates, units};
use crate::study::calibrate;

const DEFAULT_SINCE: Since = Since::Last(Time::DAY.times(30));

const EXAMPLES: &str = "\
Credentials come from CONTROLLER_OAUTH_TOKEN, or from CONTROLLER_USERNAME and CONTROLLER_PASSWORD.

Examples:
  forkcast import --url https://awx.example.org --out site
  forkcast import --url awx.example.org --since 2025-03-01 --anonymize --out site
  forkcast import --history jobs.csv --site site.yaml --out march";

/// Turn a controller, or a CSV file of its jobs, into scenarios
///
/// Writes replay.yaml, with the recorded launches, and scenario.yaml, with a workload fitted to
/// them. A controller gets GET requests only. A file that you have edited is never replaced.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("out", |out| out.help("Write the files to this folder [default: output/import]")))]
pub struct Import {
    /// The controller's address [default: CONTROLLER_HOST]
    #[arg(long, conflicts_with = "history")]
    url: Option<String>,
    /// Take the jobs from this CSV file: AWX's unified_jobs_table.csv, or a sheet with the columns
    /// template, created, started and finished
    #[arg(long, value_name = "FILE", requires = "site")]
    history: Option<PathBuf>,
    /// The scenario that has the nodes, groups and templates of --history
    #[arg(long, value_name = "SCENARIO", requires = "history")]
    site: Option<PathBuf>,
    /// Take this long up to the newest job, as in 7d, or the jobs from this date (UTC) on
    /// [default: 30d of a controller, all of a file]
    #[arg(long, value_name = "TIME|DATE", value_parser = since)]
    since: Option<Since>,
    #[command(flatten)]
    out: OutArgs,
    /// Replace every name from the controller
    #[arg(long, conflicts_with = "history")]
    anonymize: bool,
    /// Trust these PEM certificates in place of the system's
    #[arg(long, value_name = "FILE", conflicts_with = "history")]
    ca_file: Option<PathBuf>,
    /// Give up on a request after this long
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = span)]
    timeout: Time,
    /// Repeat a request this often after a fault that may pass
    #[arg(long, value_name = "N", default_value_t = 6)]
    retries: u8,
}

impl Import {
    pub fn execute(self) -> Result<Outcome, Error> {
        let site = self.site.as_ref().map(Source::open).transpose()?;
        let read = site.iter().flat_map(Source::files).chain(self.history.clone());
        let inputs: Inputs = read.chain(self.ca_file.clone()).collect();
        let folder = self.out.claim("import", &File::ALL.map(File::name), &inputs)?;
        let mut import = match self.history.as_ref().zip(site) {
            Some((history, site)) => import::Import::from_file(history, &site, self.since)?,
            None => {
                let (connection, since) = (self.connection()?, self.since.unwrap_or(DEFAULT_SINCE));
                import::Import::from_controller(
                    &connection,
                    since,
                    self.anonymize,
                    &Reading::new(),
                )?
            }
        };

        let mut model = import.replay()?;
        let findings = watched(None, |progress| calibrate(&mut model, import.history(), progress))?;
        import.adopt(&model, findings);
        drop(model);

        folder.write(&File::ALL.map(|file| ResultFile::new(file.name(), import.text(file))))?;
        import.notes().warnings().for_each(|warning| console::warn(&warning));
        console::show(&import_screen(&import, folder.path()))?;
        Ok(Outcome::DONE)
    }

    fn connection(&self) -> Result<Connection, Error> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let url = self.url.clone().or_else(|| variable("CONTROLLER_HOST")).ok_or_else(|| {
            Error::input("there is nothing to import; give --url, or --history and --site")
        })?;
        let login = variable("CONTROLLER_USERNAME").zip(variable("CONTROLLER_PASSWORD"));
        let credentials = match (variable("CONTROLLER_OAUTH_TOKEN"), login) {
            (Some(token), _) => Credentials::Token(token),
            (None, Some((username, password))) => Credentials::Password { username, password },
            (None, None) => {
                return Err(Error::input(
                    "there are no credentials; set CONTROLLER_OAUTH_TOKEN, or both \
                     CONTROLLER_USERNAME and CONTROLLER_PASSWORD",
                ));
            }
        };
        let timeout = Duration::from_micros(self.timeout.micros());
        let (ca_file, retries) = (self.ca_file.clone(), self.retries.into());
        Ok(Connection { url, credentials, ca_file, timeout, retries })
    }
}

fn since(text: &str) -> Result<Since, String> {
    if dates::is_date(text) {
        return dates::date(text, &TimeZone::UTC).map(Since::Date);
    }
    // As seconds, `30` or `20250301` would silently mean what nobody wants.
    if units::number(text).is_ok() {
        return Err("give a unit, as in 30d, or a date, as in 2025-03-01".into());
    }
    span(text).map(Since::Last)
}

fn span(text: &str) -> Result<Time, String> {
    Some(units::time(text)?)
        .filter(|&time| time > Time::ZERO)
        .ok_or("give a time above zero".into())
}

impl From<import::Error> for Error {
    fn from(error: import::Error) -> Self {
        match error {
            import::Error::Site(error) => error.into(),
            other => Self::input(other),
        }
    }
}

/// A bar on a terminal. Elsewhere, a line for each list that takes several requests.
struct Reading(ProgressBar);

impl Reading {
    const LONG_LIST: u64 = 200;

    fn new() -> Self {
        let style =
            ProgressStyle::with_template("Reading {msg} {bar:30} {human_pos} of {human_len}");
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style.unwrap_or(ProgressStyle::default_bar())))
    }
}

impl import::Progress for Reading {
    fn begin(&self, what: &str, total: u64) {
        if total > Self::LONG_LIST && !io::stderr().is_terminal() {
            console::tell(format_args!("Reading {what}: {total}"));
        }
        self.0.reset();
        self.0.set_length(total);
        self.0.set_message(what.to_owned());
    }

    fn advance(&self, count: u64) {
        self.0.inc(count);
    }
}
