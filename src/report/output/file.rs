//! A single file that a flag names.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::draft::{buffered, draft};
use super::{Inputs, OutputError, at, check_writable, nearest_existing, resolved};

/// How much of an earlier file is looked at.
const OPENING_BYTES: u64 = 4096;

/// A kind of file that forkcast writes.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    /// What messages call it: `a job log`.
    pub name: &'static str,
    /// Whether a file that opens with this text is one that forkcast wrote.
    pub recognizes: fn(&str) -> bool,
}

#[derive(Debug)]
enum Target {
    StandardOutput,
    /// A device or a pipe.
    Stream,
    /// With links resolved.
    File(PathBuf),
}

/// Where one file is to go. It may replace an empty file or an earlier one of its kind, and may be
/// `-`, `/dev/stdout`, `/dev/null` or a pipe.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    kind: FileKind,
    target: Target,
}

impl OutputFile {
    /// Checks that `path` may be written, and changes nothing.
    pub fn claim(path: &Path, kind: FileKind, inputs: &mut Inputs) -> Result<Self, OutputError> {
        let is_any = |names: &[&str]| names.iter().any(|name| path.starts_with(name));
        let is_special = |found: fs::Metadata| !found.is_file() && !found.is_dir();
        let target = if path == Path::new("-") || is_any(&["/dev/stdout", "/dev/fd/1"]) {
            Target::StandardOutput
        } else if is_any(&["/dev/stderr", "/dev/fd"]) || path.metadata().is_ok_and(is_special) {
            Target::Stream
        } else {
            inputs.protect(path)?;
            let real = resolved(path).map_err(at(path))?;
            inputs.claimed.push(real.clone());
            Target::File(real)
        };
        let file = Self { path: path.into(), kind, target };
        if let Target::File(real) = &file.target {
            file.check_earlier()?;
            check_writable(real.parent().unwrap_or(real)).map_err(at(path))?;
        }
        Ok(file)
    }

    /// Whether it takes the place of what the command would print.
    pub fn is_standard_output(&self) -> bool {
        matches!(self.target, Target::StandardOutput)
    }

    /// Its name, if it goes straight into this folder.
    pub(super) fn name_in(&self, folder: &Path) -> Option<&str> {
        let Target::File(real) = &self.target else { return None };
        let is_inside = real.parent() == Some(&resolved(folder).ok()?);
        real.file_name()?.to_str().filter(|name| is_inside && !name.contains('\n'))
    }

    /// Writes the file.
    pub fn write(&self, content: impl AsRef<[u8]>) -> Result<(), OutputError> {
        self.prepare(|out| out.write_all(content.as_ref()))?.publish()
    }

    /// Writes it out of sight, so that other results can still fail without leaving it behind.
    pub fn prepare(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Prepared<'_>, OutputError> {
        let written = match &self.target {
            Target::StandardOutput => buffered(io::stdout().lock(), write).map(|()| None),
            Target::Stream => {
                let stream = File::options().append(true).open(&self.path);
                stream.and_then(|out| buffered(out, write)).map(|()| None)
            }
            Target::File(_) => draft(&self.scratch_folder(), write).map(Some),
        };
        let draft = match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => None,
            other => other.map_err(at(&self.path))?,
        };
        Ok(Prepared { file: self, draft })
    }

    /// A folder on the same disk, for what is too large for memory on its way here.
    pub(in crate::report) fn scratch_folder(&self) -> PathBuf {
        match &self.target {
            Target::File(real) => nearest_existing(real.parent().unwrap_or(real)).into(),
            _ => std::env::temp_dir(),
        }
    }

    fn check_earlier(&self) -> Result<(), OutputError> {
        if self.path.is_dir() || self.path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(OutputError::new(&self.path, "it is a folder; name a file"));
        }
        let mut opening = vec![];
        match File::open(&self.path).and_then(|it| it.take(OPENING_BYTES).read_to_end(&mut opening))
        {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(at(&self.path)(error)),
            Ok(1..) if !(self.kind.recognizes)(&String::from_utf8_lossy(&opening)) => {
                let kind = self.kind.name;
                let cause = format!(
                    "it exists and is not {kind} from forkcast; move it, or name another file"
                );
                Err(OutputError::new(&self.path, cause))
            }
            _ => Ok(()),
        }
    }
}

/// A file that is written, and vanishes unless it is published.
#[derive(Debug)]
#[must_use]
pub struct Prepared<'f> {
    file: &'f OutputFile,
    draft: Option<TempPath>,
}

impl Prepared<'_> {
    /// Puts it in its place.
    pub fn publish(self) -> Result<(), OutputError> {
        let (Some(draft), Target::File(real)) = (self.draft, &self.file.target) else {
            return Ok(());
        };
        self.file.check_earlier()?;
        let made = fs::create_dir_all(real.parent().unwrap_or(real));
        made.and_then(|()| Ok(draft.persist(real)?)).map_err(at(&self.file.path))
    }
}
