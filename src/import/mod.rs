//! A controller's API, or a CSV file of its jobs, to scenarios and a recorded history.

mod api;
mod controller;
mod document;
mod files;
mod fit;
mod history;
mod names;
mod notes;
mod replay;
mod rows;
mod sheet;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

pub use api::{ApiError, Connection, Credentials, Fault, Progress, Since};
pub use files::File;
pub use history::{History, Label, Labels, PastJob};
pub use notes::Notes;

use crate::scenario::{self, Source};
use document::Keys;
use fit::Durations;
use replay::Replay;

/// The most jobs in a history. The launches of more would pass the limit on a CSV file.
const MAX_JOBS: usize = 3_000_000;

/// Why nothing was imported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The controller could not be read.
    #[error(transparent)]
    Api(#[from] ApiError),
    /// There is no history to import.
    #[error(
        "there are no jobs to import; give an earlier --since, or use an account that can see \
         them, such as a system auditor's"
    )]
    NoJobs,
    /// A history file could not be read.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// Its line, the fault and the remedy.
        cause: String,
    },
    /// The site is not one that a scenario can hold.
    #[error(transparent)]
    Site(#[from] scenario::Error),
}

impl Error {
    fn no_rows(path: &Path) -> Self {
        let cause = "there are no jobs below the header; add a row for each".into();
        Self::File { path: path.into(), cause }
    }
}

/// The values that a template does not ask for at launch. A job that had others predates an edit.
#[derive(Clone, Copy, Debug, Default)]
struct Fixed {
    inventory: bool,
    forks: bool,
    job_slice_count: bool,
}

/// What a controller or a file gave.
struct Draft {
    /// A scenario without a workload.
    site: Keys,
    schedules: Vec<Keys>,
    /// What happened to the nodes during the history.
    changes: Vec<Keys>,
    fixed: FxHashMap<String, Fixed>,
    history: History,
    notes: Notes,
}

/// A site and its history, ready to be written as [`File`]s.
pub struct Import {
    site: Keys,
    changes: Vec<Keys>,
    history: History,
    replay: Replay,
    /// The text of `scenario.yaml`.
    fitted: String,
    notes: Notes,
}

impl Import {
    /// Reads a live controller.
    pub fn from_controller(
        connection: &Connection,
        since: Since,
        anonymize: bool,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let mut notes = Notes::default();
        let snapshot = api::Snapshot::fetch(connection, since, progress, &mut notes)?;
        let draft = controller::translate(&snapshot, anonymize, notes)?;
        drop(snapshot);
        Self::new(draft)
    }

    /// Takes the jobs from a CSV file, and all else from `site`.
    pub fn from_file(path: &Path, site: &Source, since: Option<Since>) -> Result<Self, Error> {
        Self::new(sheet::translate(path, site, since)?)
    }

    fn new(mut draft: Draft) -> Result<Self, Error> {
        let durations = Durations::of(&draft.history);
        durations.fill_in(&mut draft.site, &draft.history.labels, &mut draft.notes);
        let model = source(&draft.site)?.resolve()?.model;
        let replay = Replay::new(&model, &draft.history, &mut draft.notes);
        let fitted = fit::scenario(&mut draft, &model, &replay, &durations);
        let Draft { site, changes, history, notes, .. } = draft;
        Ok(Self { site, changes, history, replay, fitted, notes })
    }

    /// The recorded jobs.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// What was guessed or left out.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }
}

fn source(site: &Keys) -> Result<Source, scenario::Error> {
    let mut yaml = document::Yaml::default();
    yaml.keys(site);
    Source::from_text(File::Common.name(), &yaml.finish())
}
