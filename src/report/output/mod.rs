//! Writing files so that nothing is lost.
//!
//! A file appears whole or not at all. No input is replaced, nor any file that forkcast did not
//! write. Claim a destination before the work, so that a refusal is quick, and write it after.

mod draft;
mod file;
mod folder;

use std::io;
use std::path::{Path, PathBuf};

pub use draft::exit_without_drafts;
pub use file::{FileKind, OutputFile, Prepared};
pub use folder::{ResultFile, ResultFolder, digest, digest_of_file};

use super::human::printable;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", printable(&path.to_string_lossy()))]
pub struct OutputError {
    path: PathBuf,
    cause: String,
}

impl OutputError {
    /// What kept `path` from being written, and the remedy.
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}

/// Adds the path to an error of the system.
fn at(path: &Path) -> impl Fn(io::Error) -> OutputError {
    move |error| OutputError::new(path, error)
}

/// The files that a command reads, and those that it has claimed to write, with links resolved.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    read: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl<P: AsRef<Path>> FromIterator<P> for Inputs {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        let read = paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok());
        Self { read: read.collect(), claimed: vec![] }
    }
}

impl Inputs {
    fn protect_input(&self, path: &Path) -> Result<(), OutputError> {
        if resolved(path).is_ok_and(|real| self.read.contains(&real)) {
            return Err(OutputError::new(path, "it is an input of this command; write elsewhere"));
        }
        Ok(())
    }

    fn protect(&self, path: &Path) -> Result<(), OutputError> {
        if resolved(path).is_ok_and(|real| self.claimed.contains(&real)) {
            let cause = "two results of this command would go there; name another file";
            return Err(OutputError::new(path, cause));
        }
        self.protect_input(path)
    }
}

/// A path with the links resolved in as much of it as exists.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let existing = nearest_existing(&path);
    let mut real = existing.canonicalize()?;
    real.extend(path.components().skip(existing.components().count()));
    Ok(real)
}

/// Refuses a folder that could not be made, or written to, without making it.
fn check_writable(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(nearest_existing(folder)).map(drop).map_err(|error| error.kind().into())
}

fn nearest_existing(path: &Path) -> &Path {
    path.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."))
}
