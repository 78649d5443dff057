//! Files that are not yet in their place.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// Every draft so far. Whoever holds the lock is not interrupted.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(vec![]);

/// Holds off [`exit_without_drafts`] while it lives.
pub(super) fn uninterrupted() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process from any thread, leaving no unfinished file and no folder half replaced.
pub fn exit_without_drafts(status: u8) -> ! {
    let drafts = uninterrupted();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    std::process::exit(status.into())
}

/// Writes a hidden file in `folder`, which is removed unless it is persisted.
pub(super) fn draft(
    folder: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    let mut drafts = uninterrupted();
    // Made like any new file, so that it has the usual permissions.
    let named =
        tempfile::Builder::new().prefix(".forkcast-").make_in(folder, |it| File::create_new(it));
    let (file, path) = named?.into_parts();
    drafts.push(path.to_path_buf());
    drop(drafts);
    buffered(file, write).map(|()| path)
}

pub(super) fn buffered(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out).and_then(|()| out.flush())
}
