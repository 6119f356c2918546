//! An output that is ready to be written.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result, Warning};
use crate::model::Profile;
use crate::write::{self, file};

/// What remains to be done for an output.
pub type Drawing = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

/// An output that is ready, so that only writing it can still fail.
#[must_use = "nothing is written until it is told where"]
pub struct Rendered {
    pub(super) drawing: Drawing,
    pub(super) warnings: Vec<Warning>,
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

    /// What is left to do, for the command to watch for signals while it is done.
    pub(crate) fn into_drawing(self) -> Drawing {
        self.drawing
    }

    /// Writes it to memory.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(&mut bytes)?;
        Ok(bytes)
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
        let warnings = self.warnings.iter().filter(|it| it.lost_input()).cloned().collect();
        let profile = self.clone();
        Rendered { drawing: Box::new(move |out| write::info::write(&profile, out)), warnings }
    }
}
