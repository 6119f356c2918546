//! Getting at an input's bytes, lines and values. Nothing here knows a format.

pub mod blocks;
mod cleaned;
pub mod colors;
mod compression;
pub mod json;
pub mod lines;
pub mod memo;
pub mod pasted;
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
use crate::error::{Error, Result};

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
    /// in the order of their names, without hidden ones and without flamesmith's outputs beside them.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self(Origin::File(path.as_ref().to_owned()))
    }

    /// A stream or a slice of bytes, which messages call `name`. It needs no buffer of its own.
    pub fn stream(name: impl Into<String>, stream: impl Read + Send + 'a) -> Self {
        Self(Origin::Stream(name.into(), Box::new(stream)))
    }

    pub(super) fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.0 { Some(path) } else { None }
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
