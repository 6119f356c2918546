//! Getting at an input's bytes, lines and values. Nothing here knows a format.

pub mod blocks;
pub mod colors;
mod compression;
pub mod json;
pub mod memo;
pub mod protobuf;
pub mod skipped;
pub mod source;
pub mod text;
#[cfg(not(feature = "native"))]
mod zstd_frames;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use self::source::{Counted, Source, Stream};
use crate::error::{Error, ErrorKind, Result};

/// How much of an input decides its format. It is fixed, so that a pipe and a file agree.
pub const HEAD_BYTES: usize = 64 << 10;

/// How far to look when the usual head is all comments, or part of one long line.
pub const LONGEST_HEAD_BYTES: usize = 32 << 20;

/// The hint for more bytes after the end of a recording.
pub const JOINED: &str = "if files were joined, pass each as an input of its own";

/// Where a profile comes from, for [`ReadOptions::read_all`](crate::ReadOptions::read_all).
pub struct Input<'a>(Origin<'a>);

enum Origin<'a> {
    File(PathBuf),
    Stream(String, Stream<'a>),
}

impl<'a> Input<'a> {
    /// The file at `path`, which is opened when its turn comes. A folder stands for the files in it,
    /// in the order of their names, without hidden ones.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self(Origin::File(path.as_ref().to_owned()))
    }

    /// A stream or a slice of bytes, which messages call `name`. It needs no buffer of its own.
    pub fn stream(name: impl Into<String>, stream: impl Read + Send + 'a) -> Self {
        Self(Origin::Stream(name.into(), Box::new(stream)))
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.0 { path.is_dir().then_some(path) } else { None }
    }

    /// Itself, or the files in it if it is a folder.
    pub(super) fn expand(self) -> Result<Vec<Self>> {
        let Some(folder) = self.folder() else { return Ok(vec![self]) };
        let entries =
            std::fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
        let entries =
            entries.map_err(|cause| Error::io("list", &cause).in_file(folder.display()))?;
        let visible =
            entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let mut files =
            Vec::from_iter(visible.map(|entry| entry.path()).filter(|path| path.is_file()));
        files.sort();
        if files.is_empty() {
            let error = Error::new(ErrorKind::NoSamples, "the folder has no files")
                .in_file(folder.display());
            return Err(error.with_hint("put a profile of each run in it, or name the files"));
        }
        Ok(files.into_iter().map(Self::file).collect())
    }

    pub(super) fn name(&self) -> String {
        match &self.0 {
            Origin::File(path) => path.display().to_string(),
            Origin::Stream(name, _) => name.clone(),
        }
    }

    pub(super) fn open(self, progress: &Arc<AtomicU64>) -> Result<Source<'a>> {
        let (stream, path): (Stream, _) = match self.0 {
            Origin::File(path) => {
                let file = File::open(&path).map_err(|cause| Error::io("open", &cause))?;
                (Box::new(file), Some(path))
            }
            Origin::Stream(_, stream) => (stream, None),
        };
        Source::new(Counted { stream, bytes: Arc::clone(progress) }, path).map_err(Error::reading)
    }
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Input").field(&self.name()).finish()
    }
}
