//! The choices that apply while an input is read.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use crate::model::{Clock, Decimal, Profile};

/// Each thread keeps a tree of its own, and beyond this many they wait for the input anyway.
const MAX_DEFAULT_JOBS: usize = 8;

/// How to read a [`Profile`].
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The name of a format.
    pub(crate) format: Option<&'static str>,
    pub(crate) metric: Option<String>,
    /// The thread states that count. If there are none, each format has its default.
    pub(crate) states: Vec<String>,
    /// Multiplies every weight.
    pub(crate) factor: Option<Decimal>,
    pub(crate) clock: Clock,
    /// Whether an order is of no use without time stamps, as to a report.
    pub(crate) needs_time_stamps: bool,
    /// The one object of a ctracer trace whose calls count.
    pub(crate) object: Option<String>,
    /// The name or path of a ctracer trace's side files.
    pub(crate) class: Option<PathBuf>,
    pub(crate) strict: bool,
    pub(crate) raw_names: bool,
    /// Whether frames with no symbol stay apart by address.
    pub(crate) addresses: bool,
    /// Whether such frames keep their address beside their name, for a table of functions.
    pub(crate) keeps_unnamed_apart: bool,
    /// Whether all frames keep their address, and functions their machine code.
    pub(crate) disassembles: bool,
    /// If there are any, only modules with one of these in their path are disassembled.
    pub(crate) binary_filter: Vec<String>,
    /// Folders that mirror the files of the recorded machine.
    pub(crate) symfs: Vec<PathBuf>,
    /// The text of its `/proc/kallsyms`.
    pub(crate) kallsyms: Option<String>,
    /// Whether to keep the frames of Android's runtime between Java methods.
    pub(crate) art_frames: bool,
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Counts the bytes read so far, for another thread to watch.
    pub(crate) progress: Arc<AtomicU64>,
}

impl ReadOptions {
    /// The defaults: the input's first metric, and a warning for lines that make no sense.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses what the widths measure: an event such as `cycles`, a quantity such as `alloc`, or
    /// `samples`. If the input lacks it, the error names those that it has.
    #[must_use]
    pub fn metric(mut self, name: impl Into<String>) -> Self {
        self.metric = Some(name.into());
        self
    }

    /// Makes input that would be skipped with a warning an error.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Counts only the samples in this stretch of time since the start of the recording.
    #[must_use]
    pub fn time(mut self, stretch: Range<Duration>) -> Self {
        let nanoseconds = |time: Duration| time.as_nanos().try_into().unwrap_or(u64::MAX);
        self.clock.window = Some(nanoseconds(stretch.start)..nanoseconds(stretch.end));
        self
    }

    /// Keeps the order of the samples, which a flame chart needs, as do a report's views of time
    /// and calls. Memory then grows with the length of the recording.
    #[must_use]
    pub fn keep_order(mut self, keep: bool) -> Self {
        self.clock.keeps_order = keep;
        self
    }

    /// Counts only the calls on this object of a ctracer trace.
    #[must_use]
    pub fn object(mut self, id: impl Into<String>) -> Self {
        self.object = Some(id.into());
        self
    }

    /// Adds a folder that mirrors the binaries of the recorded machine.
    #[must_use]
    pub fn symfs(mut self, folder: impl Into<PathBuf>) -> Self {
        self.symfs.push(folder.into());
        self
    }

    /// Keeps the address of each frame and the machine code of each function, for a report.
    #[must_use]
    pub fn disassemble(mut self, disassemble: bool) -> Self {
        (self.disassembles, self.keeps_unnamed_apart) = (disassemble, disassemble);
        self
    }

    /// The profile for a reader to fill.
    pub(super) fn new_profile(&self) -> Profile {
        Profile::with_clock(self.clock.clone())
    }

    pub(super) fn job_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(|| cores().min(MAX_DEFAULT_JOBS), NonZeroUsize::get)
    }
}
