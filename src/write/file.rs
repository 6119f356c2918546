//! Writing a file such that a failure leaves the old one as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

const BUFFER_BYTES: usize = 64 << 10;

/// Runs `write` with a buffer in front of `out`.
pub fn buffered(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    write(&mut out)?;
    out.flush()
}

/// Creates or replaces the file at `path` in one step, once `write` has succeeded.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    try_replace(path, write).map_err(|cause| Error::io("write", &cause).in_file(path.display()))
}

/// Fails if writing there is bound to, so that nobody has to wait for that.
pub fn check_writable(path: &Path) -> Result<()> {
    let outcome = match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !is_replaceable(path, &existing) => Ok(()),
        // A probe with no name leaves nothing behind, however the process ends.
        _ => target_of(path)
            .and_then(|it| tempfile::tempfile_in(it.parent().unwrap_or(&it)))
            .map(drop),
    };
    outcome.map_err(|cause| Error::io("write", &cause).in_file(path.display()))
}

/// A device or a pipe can't be replaced. Nor can the file behind `/dev/stdout`, which the shell has
/// open, and may be adding to.
fn is_replaceable(path: &Path, existing: &fs::Metadata) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    existing.is_file() && !descriptors.iter().any(|place| path.starts_with(place))
}

/// Where a path leads, whether or not there is a file yet. A link stays, and its target is replaced.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    fs::canonicalize(path).or_else(|missing| {
        let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
        let targets = std::iter::successors(Some(std::path::absolute(path)?), follow);
        let target = targets.take(MAX_LINKS).last().unwrap_or_default();
        let (folder, name) = target.parent().zip(target.file_name()).ok_or(missing)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

/// Created like any new file, it gets the usual permissions and not a temporary file's.
fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".flamesmith-").make_in(folder, |path| File::create_new(path))
}

fn try_replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !is_replaceable(path, existing)) {
        return buffered(File::options().append(true).open(path)?, write);
    }
    let path = target_of(path)?;
    let mut draft = draft_for(&path)?;
    // On Windows, a draft that had become read-only could not be removed.
    if let Some(existing) = existing.filter(|_| cfg!(unix)) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    buffered(draft.as_file_mut(), write)?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}
