//! An output that is ready to be written.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result, Warning, WarningKind};
use crate::model::Profile;
use crate::write::{self, file};

/// What remains to be done for an output.
pub type Drawing = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

/// An output that is ready, so that only writing it can still fail.
#[must_use = "nothing is written until it is told where"]
pub struct Rendered {
    pub(super) drawing: Drawing,
    pub(super) warnings: Vec<Warning>,
    pub(super) breaches: Vec<String>,
}

impl Rendered {
    /// The warnings of the profile, and then those of the options.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Writes it to `out`, which needs no buffer of its own, and returns its warnings.
    pub fn write(self, out: impl Write) -> Result<Vec<Warning>> {
        file::buffered(out, self.drawing).map_err(|cause| Error::io("write", &cause))?;
        Ok(self.warnings)
    }

    /// The same, to a file. If that fails, one that was already there stays as it was.
    pub fn save(self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        file::replace(path.as_ref(), self.drawing)?;
        Ok(self.warnings)
    }

    /// The same, but it fails as soon as `is_cancelled` says so.
    pub fn save_unless(
        self,
        path: impl AsRef<Path>,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Vec<Warning>> {
        file::replace(path.as_ref(), |out| (self.drawing)(&mut Cancellable { out, is_cancelled }))?;
        Ok(self.warnings)
    }

    /// Whether the file at `path` exists, and holds just what [`Self::save`] would write.
    pub fn is_current(self, path: impl AsRef<Path>) -> Result<bool> {
        match std::fs::read(&path) {
            Ok(bytes) => Ok(bytes == self.into_bytes()?),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(Error::io("read", &cause).in_file(path.as_ref().display())),
        }
    }

    /// A sentence for each [limit on growth](crate::FlameGraph::max_growth) that is exceeded.
    pub fn breaches(&self) -> &[String] {
        &self.breaches
    }

    /// Writes it to memory.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(&mut bytes)?;
        Ok(bytes)
    }
}

struct Cancellable<'a, F> {
    out: &'a mut dyn Write,
    is_cancelled: F,
}

impl<F: Fn() -> bool> Write for Cancellable<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.is_cancelled)() {
            Err(io::Error::other("interrupted"))
        } else {
            self.out.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl std::fmt::Debug for Rendered {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rendered").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}

impl Profile {
    /// A description of its formats, metrics and threads, for a person to read.
    pub fn info(&self) -> Rendered {
        // Advice is about a picture, so this has no use for it.
        let warnings = self
            .warnings
            .iter()
            .filter(|it| it.kind() == WarningKind::LostInput)
            .cloned()
            .collect();
        let profile = self.clone();
        Rendered {
            drawing: Box::new(move |out| write::info::write(&profile, out)),
            warnings,
            breaches: Vec::new(),
        }
    }
}
