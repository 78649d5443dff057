//! A folder that holds the results of one command.
//!
//! A hidden list in the folder has the digest of each file that forkcast put there. New results
//! replace all of those, and leave every other file alone. The list is also the lock by which
//! commands that run side by side take turns.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use digest_io::IoWrapper;
use sha2::{Digest, Sha256};

use super::draft::{draft, uninterrupted};
use super::{Inputs, OutputError, OutputFile, at, check_writable};
use crate::import::File as ImportFile;

const LIST: &str = ".forkcast";
const PARTIAL: &str = "partial";

/// One file of a result.
#[derive(Clone, Debug)]
pub struct ResultFile {
    name: String,
    content: Vec<u8>,
}

impl ResultFile {
    /// `name` is a plain file name.
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: content.into() }
    }
}

/// Where a command's results are to go.
#[derive(Debug)]
pub struct ResultFolder {
    path: PathBuf,
    inputs: Inputs,
}

impl ResultFolder {
    /// Checks that results may go to `path`, and changes nothing. `names` are the files that are
    /// known beforehand; any others are checked when they are written.
    pub fn claim(path: &Path, names: &[&str], inputs: &Inputs) -> Result<Self, OutputError> {
        if path.exists() && !path.is_dir() {
            return Err(OutputError::new(path, "it is not a folder; name one with --out"));
        }
        check_writable(path).map_err(at(path))?;
        let folder = Self { path: path.into(), inputs: inputs.clone() };
        folder.check(names.iter().copied()).map(|()| folder)
    }

    /// The place for a result that was cut short, which does not replace an earlier one.
    pub fn for_partial_results(self) -> Self {
        if self.holds(LIST) { Self { path: self.path.join(PARTIAL), ..self } } else { self }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts these files in place of the earlier results. If they cannot all be written, the
    /// earlier results stay.
    pub fn write(&self, files: &[ResultFile]) -> Result<(), OutputError> {
        let (in_folder, names) = (at(&self.path), files.iter().map(|file| file.name.as_str()));
        if !self.holds(LIST) {
            // A folder that is refused gets no list.
            self.check(names.clone())?;
        }
        fs::create_dir_all(&self.path).map_err(&in_folder)?;
        let drafts = files.iter().map(|file| draft(&self.path, |out| out.write_all(&file.content)));
        let drafts: Vec<_> = drafts.collect::<Result<_, _>>().map_err(&in_folder)?;
        let lines: String =
            files.iter().map(|file| line(&file.name, &digest(&file.content)) + "\n").collect();

        let mut options = File::options();
        let list = options.read(true).write(true).create(true).open(self.path.join(LIST));
        let mut list = list.map_err(&in_folder)?;
        let listed = read(&mut list, File::lock).map_err(&in_folder)?;
        let earlier = self.replaceable(&listed, names)?;

        // At every step the list covers all that is there, and all that is there is of one result.
        let _guard = uninterrupted();
        let replace = || {
            list.write_all(format!("\n{lines}").as_bytes())?;
            earlier.iter().try_for_each(fs::remove_file)?;
            list.rewind()?;
            list.write_all(lines.as_bytes())?;
            list.set_len(lines.len() as u64)?;
            let mut pairs = drafts.into_iter().zip(files);
            pairs.try_for_each(|(draft, file)| Ok(draft.persist(self.path.join(&file.name))?))
        };
        replace().map_err(in_folder)
    }

    /// Counts a file that a flag has put into the folder among the results just written.
    pub fn adopt(&self, file: &OutputFile) -> Result<(), OutputError> {
        let Some(name) = file.name_in(&self.path) else { return Ok(()) };
        let append = || {
            let line = line(name, &digest_of_file(&self.path.join(name))?) + "\n";
            File::options().append(true).open(self.path.join(LIST))?.write_all(line.as_bytes())
        };
        append().map_err(at(&self.path))
    }

    fn check<'n>(&self, names: impl Iterator<Item = &'n str> + Clone) -> Result<(), OutputError> {
        names.clone().try_for_each(|name| self.inputs.protect(&self.path.join(name)))?;
        // Looked for before the list is, since another command makes its list before its files.
        let present: Vec<_> = names.clone().filter(|name| self.holds(name)).collect();
        let mut list = File::open(self.path.join(LIST)).ok();
        let listed = list.as_mut().map(|list| read(list, File::lock_shared)).transpose();
        let listed = listed.map_err(at(&self.path))?.unwrap_or_default();
        // A controller forgets its jobs, so a history may be the only copy.
        let is_history = |name: &str| name == ImportFile::History.name();
        let holds_import = names_in(&listed).any(|name| is_history(name) && self.holds(name));
        if holds_import && !names.into_iter().any(is_history) {
            let cause = "it holds an import; name another folder with --out";
            return Err(OutputError::new(&self.path, cause));
        }
        self.replaceable(&listed, present).map(drop)
    }

    fn holds(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// The files that new results of these names would replace, if all of them may be.
    fn replaceable<'n>(
        &self,
        listed: &'n str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Result<Vec<PathBuf>, OutputError> {
        let is_plain = |name: &&str| Path::new(name).file_name().is_some_and(|it| it == *name);
        let earlier = names_in(listed);
        let mut names: Vec<_> = earlier.clone().filter(is_plain).chain(names).collect();
        names.sort_unstable();
        names.dedup();
        let check = |name: &str| {
            let path = self.path.join(name);
            self.inputs.protect_input(&path)?;
            if !earlier.clone().any(|known| known == name) {
                let cause = "it exists and forkcast did not write it; move it, or name another folder with --out";
                return Err(OutputError::new(&path, cause));
            }
            let found = line(name, &digest_of_file(&path).map_err(at(&path))?);
            if !listed.lines().any(|known| known == found) {
                let cause = "it was changed after forkcast wrote it; move it, or name another folder with --out";
                return Err(OutputError::new(&path, cause));
            }
            Ok(path)
        };
        names.into_iter().filter(|name| self.holds(name)).map(check).collect()
    }
}

/// As `sha256sum` writes it.
fn line(name: &str, digest: &str) -> String {
    format!("{digest}  {name}")
}

fn names_in(listed: &str) -> impl Iterator<Item = &str> + Clone {
    listed.lines().filter_map(|line| Some(line.split_once("  ")?.1))
}

/// The SHA-256, in hexadecimal.
pub fn digest(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

/// The same for a file, which can be larger than the memory.
pub fn digest_of_file(path: &Path) -> io::Result<String> {
    let mut hash = IoWrapper(Sha256::new());
    io::copy(&mut File::open(path)?, &mut hash)?;
    Ok(hex::encode(hash.0.finalize()))
}

fn read(list: &mut File, lock: fn(&File) -> io::Result<()>) -> io::Result<String> {
    // Some network disks have no locks, and one command at a time is safe there too.
    _ = lock(list);
    let mut listed = String::new();
    list.read_to_string(&mut listed)?;
    let starts_with_digest = |line: &str| line.bytes().take(64).all(|it| it.is_ascii_hexdigit());
    if !listed.lines().all(starts_with_digest) {
        return Err(io::Error::other(format!(
            "its file {LIST} is not forkcast's; move it, or name another folder with --out"
        )));
    }
    Ok(listed)
}
