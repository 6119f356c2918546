//! From files and streams to a [`Profile`]: one file or folder per format, and what they share.

mod art_alloc;
mod art_trace;
mod blocks;
mod bpftrace;
mod call_tree;
mod calls;
mod choose;
mod combine;
mod dtrace;
mod firefox;
mod folded;
mod formats;
mod hprof;
mod inlining;
mod java_frame;
mod jfr;
mod json;
mod lookalikes;
mod macos_sample;
mod memo;
mod off_cpu;
mod ostra;
mod parents;
#[cfg(feature = "native")]
mod perf_data;
mod perf_event;
mod perf_script;
mod picture;
pub mod pprof;
mod protobuf;
pub mod side_files;
mod site;
mod skipped;
mod source;
mod speedscope;
mod states;
mod text;
mod thread_dump;
mod trace_event;
mod v8;
mod xctrace;

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

pub use formats::{FORMATS, Format};

use self::source::{Counted, Source};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::profile::{Clock, Decimal, Profile, Recording, Timing, Unit};

/// How much of an input decides its format. It is fixed, so that a pipe and a file agree.
const HEAD_BYTES: usize = 64 << 10;

/// Each thread keeps a tree of its own, and beyond this many they wait for the input anyway.
const MAX_DEFAULT_JOBS: usize = 8;

impl Profile {
    /// Reads the profile at `path`. Its format and compression are recognised by content.
    ///
    /// [`ReadOptions`] gives more control.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().read(path)
    }
}

/// How to read a [`Profile`].
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(crate) format: Option<&'static Format>,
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

/// Where a profile comes from.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    File(&'a Path),
    Standard,
}

impl Input<'_> {
    fn name(self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Standard => "standard input".to_owned(),
        }
    }

    fn open(self, progress: &Arc<AtomicU64>) -> Result<Source> {
        let stream: Box<dyn Read + Send> = match self {
            Self::File(path) => {
                Box::new(File::open(path).map_err(|cause| Error::io("open", &cause))?)
            }
            Self::Standard => Box::new(io::stdin()),
        };
        let path = if let Self::File(path) = self { Some(path) } else { None };
        Source::new(Counted { stream, bytes: Arc::clone(progress) }, path)
            .map_err(|cause| Error::io("read", &cause))
    }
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

    /// Reads the profile at `path`.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Profile> {
        self.read_all(&[Input::File(path.as_ref())])
    }

    /// Reads a profile from a stream, which needs no buffer of its own.
    pub fn read_from(&self, stream: impl Read + Send + 'static) -> Result<Profile> {
        const NAME: &str = "the stream";
        let source = Source::new(stream, None).map_err(|cause| Error::io("read", &cause));
        let profile = source.and_then(|source| self.read_one(source, NAME));
        self.finish(profile.map_err(|error| error.in_file(NAME))?)
    }

    /// Reads one or more inputs, one at a time, and adds them up.
    pub(crate) fn read_all(&self, inputs: &[Input]) -> Result<Profile> {
        let mut sum: Option<Profile> = None;
        for input in inputs {
            let name = input.name();
            let next = input.open(&self.progress).and_then(|source| self.read_one(source, &name));
            let total = next.and_then(|next| match sum.take() {
                Some(sum) => sum.merge(next),
                None => Ok(next),
            });
            sum = Some(total.map_err(|error| error.in_file(&name))?);
        }
        self.finish(sum.expect("there is at least one input"))
    }

    fn finish(&self, mut profile: Profile) -> Result<Profile> {
        if let Some(name) = self.metric.as_ref().filter(|_| profile.metric().unit == Unit::Unstated)
            && !choose::prefer(&mut profile, name)
        {
            return Err(choose::missing(&profile, name));
        }
        if let Some(factor) = self.factor {
            if !profile.trace.calls.is_empty() {
                let message =
                    "the calls of a trace have their own times, which --factor cannot scale";
                return Err(Error::new(ErrorKind::Mismatch, message));
            }
            profile.metrics.iter_mut().for_each(|metric| metric.scale_by(factor));
        }
        profile.check_weights()?;
        Ok(profile)
    }

    fn read_one(&self, source: Source, name: &str) -> Result<Profile> {
        let (format, source) = formats::detect(source, self.format)?;
        if !self.states.is_empty() && !format.has_states {
            return Err(states::unsupported());
        }
        if self.object.is_some() && !format.has_objects {
            let message = "only a ctracer trace has objects for --object to choose from";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let mut profile = (format.read)(source, self)?;
        profile.clock = self.clock.clone();
        profile.recordings.push(Recording {
            name: name.to_owned(),
            format: format.name,
            facts: profile.facts.clone(),
            nanoseconds: profile.time_span.map(|(first, last)| last - first),
            is_baseline: false,
        });
        profile.warnings.iter_mut().for_each(|warning| warning.set_file(name));
        if let Some(warning) =
            profile.warnings.iter().find(|warning| self.strict && warning.lost_input())
        {
            return Err(warning.to_error());
        }
        if let Some(metric) = self.metric.as_ref().filter(|_| !profile.metrics.is_empty()) {
            // Folded input takes on the metric of the other inputs, so it is checked last.
            if !choose::prefer(&mut profile, metric) && profile.metric().unit != Unit::Unstated {
                return Err(choose::missing(&profile, metric));
            }
        }
        if self.clock.window.is_some() {
            check_window(&mut profile)?;
        }
        if profile.metrics.first().is_none_or(|metric| metric.total() == 0) {
            return Err(no_samples(&profile, format));
        }
        if self.disassembles && profile.listings.is_empty() {
            let warning = Warning::advice("there is no machine code to disassemble");
            profile.metrics[0].advice.push(
                warning
                    .with_hint("that takes perf.data and its binaries, which --symfs can supply"),
            );
        }
        for mut advice in std::mem::take(&mut profile.metrics[0].advice) {
            advice.set_file(name);
            profile.warnings.push(advice);
        }
        Ok(profile)
    }

    /// The profile for a reader to fill.
    fn new_profile(&self) -> Profile {
        Profile::with_clock(self.clock.clone())
    }

    fn job_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(|| cores().min(MAX_DEFAULT_JOBS), NonZeroUsize::get)
    }
}

/// Fails if `--time` means nothing to the drawn metric, or leaves nothing of it.
fn check_window(profile: &mut Profile) -> Result<()> {
    let Some(metric) = profile.metrics.first() else { return Ok(()) };
    if metric.timing < Timing::Sampled {
        let message =
            format!("its {} have no time stamps for --time to choose by", metric.unit.name());
        return Err(Error::new(ErrorKind::Mismatch, message)
            .with_hint("--info gives a time span for the inputs that have them"));
    }
    if metric.total() == 0 {
        let seconds = profile.time_span.map_or(0, |(first, last)| last - first);
        let seconds = Decimal { digits: seconds.into(), scale: 9 };
        return Err(Error::new(ErrorKind::NoSamples, "--time leaves no samples")
            .with_hint(format!("times count from the start, and the recording lasts {seconds}s")));
    }
    profile.metrics.retain(|metric| metric.timing >= Timing::Sampled);
    Ok(())
}

fn no_samples(profile: &Profile, format: &Format) -> Error {
    let has_rows = profile.metrics.first().is_some_and(|metric| !metric.rows().is_empty());
    let lack = if has_rows { "every weight is 0" } else { "it has no samples" };
    let hint = match profile.warnings.first() {
        Some(warning) => warning.to_string(),
        None => "check that the recording ran while the program was busy".to_owned(),
    };
    Error::new(ErrorKind::NoSamples, format!("read as {}, {lack}", format.name)).with_hint(hint)
}
