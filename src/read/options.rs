//! The choices that apply while an input is read.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use super::build::labels::LabelChoice;
use super::build::{Builder, Clock};
use super::{Input, side_files};
use crate::codec::step::step;
use crate::error::{Error, Result};
use crate::model::{Amount, Decimal, Needs};

const MAX_JOBS: usize = 64;

/// How to read a [`Profile`](crate::Profile).
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The name of a format.
    pub(super) format: Option<&'static str>,
    pub(super) metric: Option<String>,
    /// The thread states that count. If there are none, each format has its default.
    pub(super) states: Vec<String>,
    pub(super) labels: LabelChoice,
    /// Multiplies every weight.
    pub(super) factor: Option<Decimal>,
    /// The nanoseconds since the start of the recording that count.
    pub(super) window: Option<Range<u64>>,
    /// The one traced object whose calls count.
    pub(super) object: Option<String>,
    /// The name or path of a trace's side files.
    pub(super) class: Option<PathBuf>,
    pub(super) strict: bool,
    pub(super) are_runs: bool,
    pub(super) raw_names: bool,
    /// Whether frames with no symbol have their address in their name.
    pub(super) addresses: bool,
    /// If there are any, only modules with one of these in their path are disassembled.
    pub(super) binary_filter: Vec<String>,
    /// Folders that mirror the files of the recorded machine.
    pub(super) symfs: Vec<PathBuf>,
    pub(super) source_maps: Vec<PathBuf>,
    /// The names and texts of the source maps that were given one by one.
    pub(super) given_source_maps: Vec<(String, Arc<str>)>,
    /// Whether an input may lead to files of this machine that no option names.
    pub(super) local_files: bool,
    /// The text of its `/proc/kallsyms`.
    pub(super) kallsyms: Option<String>,
    /// Whether to keep the frames of Android's runtime between Java methods.
    pub(super) art_frames: bool,
    /// Counts the bytes read so far, for another thread to watch.
    pub(super) progress: Arc<AtomicU64>,
    jobs: Option<NonZeroUsize>,
    wants_order: bool,
    wants_machine_code: bool,
    /// What the outputs need together, if they are known.
    needs: Option<Needs>,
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

    /// Takes each input, and each baseline, as one run of the same job. Outputs then show the means,
    /// and a comparison judges its changes by the spread between runs.
    #[must_use]
    pub fn runs(mut self, are_runs: bool) -> Self {
        self.are_runs = are_runs;
        self
    }

    /// Counts only the samples in this stretch of time since the start of the recording.
    #[must_use]
    pub fn time(mut self, stretch: Range<Duration>) -> Self {
        let nanoseconds = |time: Duration| time.as_nanos().try_into().unwrap_or(u64::MAX);
        self.window = Some(nanoseconds(stretch.start)..nanoseconds(stretch.end));
        self
    }

    /// Counts the threads in this state, such as `blocked` or `all`. Another call adds more.
    #[must_use]
    pub fn state(mut self, name: impl Into<String>) -> Self {
        self.states.push(name.into());
        self
    }

    /// Counts only the samples of a pprof profile whose label `key` matches. With several patterns for
    /// one key a sample has to match any, and with several keys all.
    pub fn label(mut self, key: impl Into<String>, pattern: &str) -> Result<Self> {
        let pattern =
            regex::Regex::new(pattern).map_err(|cause| Error::invalid_option(cause.to_string()))?;
        self.labels.patterns.push((key.into(), pattern));
        Ok(self)
    }

    /// Makes the value of this label the usual root of each stack of a pprof profile.
    #[must_use]
    pub fn root_label(mut self, key: impl Into<String>) -> Self {
        self.labels.root = Some(key.into());
        self
    }

    /// Multiplies every weight, as for a recorder that samples one event in so many.
    #[must_use]
    pub fn factor(mut self, factor: impl Into<Amount>) -> Self {
        self.factor = Some(factor.into().0);
        self
    }

    /// Keeps the order of the samples, which a flame chart needs, as do a report's views of time
    /// and calls. Memory then grows with the length of the recording.
    #[must_use]
    pub fn keep_order(mut self, keep: bool) -> Self {
        self.wants_order = keep;
        self
    }

    /// Counts only the calls on this object of a ctracer trace.
    #[must_use]
    pub fn object(mut self, id: impl Into<String>) -> Self {
        self.object = Some(id.into());
        self
    }

    /// Gives the name or path of a ctracer trace's `.fields` and `.functions` files.
    #[must_use]
    pub fn class(mut self, name: impl Into<PathBuf>) -> Self {
        self.class = Some(name.into());
        self
    }

    /// Leaves names as they were recorded, with their mangling and arguments.
    #[must_use]
    pub fn raw_names(mut self, are_raw: bool) -> Self {
        self.raw_names = are_raw;
        self
    }

    /// Names the frames that have no symbol by their address.
    #[must_use]
    pub fn addresses(mut self, are_named: bool) -> Self {
        self.addresses = are_named;
        self
    }

    /// Keeps the frames of Android's runtime between Java methods.
    #[must_use]
    pub fn art_frames(mut self, keep: bool) -> Self {
        self.art_frames = keep;
        self
    }

    /// Adds a folder that mirrors the binaries of the recorded machine.
    #[must_use]
    pub fn symfs(mut self, folder: impl Into<PathBuf>) -> Self {
        self.symfs.push(folder.into());
        self
    }

    /// Adds a folder with the source maps of scripts, each named as its script with `.map` after it.
    #[must_use]
    pub fn source_maps(mut self, folder: impl Into<PathBuf>) -> Self {
        self.source_maps.push(folder.into());
        self
    }

    /// Gives one source map. Its name tells its script, as `app.js.map` does `app.js`.
    pub fn source_map(mut self, input: Input) -> Result<Self> {
        self.given_source_maps.push((input.name(), side_files::text_of(input)?.into()));
        Ok(self)
    }

    /// Lets an input that is given as bytes or as a stream lead to files of this machine, such as the
    /// binaries that it names. By default only an input that is a file may.
    #[must_use]
    pub fn local_files(mut self, may_open: bool) -> Self {
        self.local_files = may_open;
        self
    }

    /// Reads a copy of the recorded machine's `/proc/kallsyms`, to name the kernel's code by.
    pub fn kallsyms(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.kallsyms = Some(side_files::kernel_symbols(path.as_ref())?);
        Ok(self)
    }

    /// Keeps the address of each frame and the machine code of each function, for a report.
    #[must_use]
    pub fn disassemble(mut self, disassemble: bool) -> Self {
        self.wants_machine_code = disassemble;
        self
    }

    /// Disassembles only the binaries with this in their path. Another call adds more.
    #[must_use]
    pub fn binary_filter(mut self, part: impl Into<String>) -> Self {
        self.binary_filter.push(part.into());
        self
    }

    /// Sets the most threads to read with. The default is one for each core, up to eight.
    #[must_use]
    pub fn jobs(mut self, count: NonZeroUsize) -> Self {
        self.jobs = Some(count);
        self
    }

    /// Adds the bytes to `counter` as they are read, for another thread to watch.
    #[must_use]
    pub fn progress(mut self, counter: Arc<AtomicU64>) -> Self {
        self.progress = counter;
        self
    }

    pub(crate) fn with_needs(mut self, needs: Needs) -> Self {
        self.needs = Some(self.needs.map_or(needs, |others| others.and(needs)));
        self
    }

    /// The same options for one side of a comparison, which has no time to show.
    pub(super) fn for_comparison(&self) -> Self {
        let needs = self.needs.map(|needs| Needs { timeline: false, ..needs });
        Self { needs, ..self.clone() }.for_one_of_several()
    }

    /// The same options for an input that has to match others, which it may do by any of its metrics.
    pub(super) fn for_one_of_several(self) -> Self {
        Self { needs: self.needs.map(|needs| Needs { all_metrics: true, ..needs }), ..self }
    }

    /// Unless this holds, a reader may neglect the stacks of the metrics that are not drawn.
    pub(super) fn needs_all_metrics(&self) -> bool {
        self.keeps_sequence() || self.needs.is_none_or(|needs| needs.all_metrics)
    }

    /// The same options without the selections, those that choose or scale samples, which an input has
    /// been through already. It also gives all the selections, as exports store them.
    pub(super) fn without_selections(
        &self,
        mut is_done: impl FnMut(&str) -> bool,
    ) -> (Cow<'_, Self>, Vec<String>) {
        let patterns =
            self.labels.patterns.iter().map(|(key, pattern)| format!("{key}={pattern} "));
        let (mut options, mut steps) = (Cow::Borrowed(self), Vec::new());
        let mut note = |flag, value: Option<String>, clear: fn(&mut Self)| {
            if let Some(step) = value.filter(|it| !it.is_empty()).map(|it| step(flag, it)) {
                if is_done(&step) {
                    clear(options.to_mut());
                }
                steps.push(step);
            }
        };
        note("label", Some(patterns.collect()), |it| it.labels.patterns.clear());
        note("root-label", self.labels.root.clone(), |it| it.labels.root = None);
        note("state", Some(self.states.join(" ")), |it| it.states.clear());
        note("object", self.object.clone(), |it| it.object = None);
        note("time", self.window.as_ref().map(|it| format!("{} {}", it.start, it.end)), |it| {
            it.window = None
        });
        note("factor", self.factor.map(|it| it.to_string()), |it| it.factor = None);
        (options, steps)
    }

    /// Whether to keep the order of samples even if they have no time stamps.
    pub(super) fn keeps_sequence(&self) -> bool {
        self.wants_order && self.needs.is_none_or(|needs| needs.chart)
    }

    pub(super) fn clock(&self) -> Clock {
        let keeps_order = self.keeps_sequence() || self.needs.is_some_and(|needs| needs.timeline);
        Clock { keeps_order, window: self.window.clone() }
    }

    pub(super) fn keeps_labels(&self) -> bool {
        self.needs.is_none_or(|needs| needs.labels)
    }

    /// Whether frames with no symbol keep their address beside their name.
    pub(super) fn keeps_unnamed_apart(&self) -> bool {
        self.needs.is_none_or(|needs| needs.addresses)
    }

    /// Whether all frames keep their address, and functions their machine code.
    pub(super) fn disassembles(&self) -> bool {
        self.wants_machine_code && self.needs.is_none_or(|needs| needs.machine_code)
    }

    /// What a reader fills.
    pub(super) fn builder(&self) -> Builder {
        let needs_only_first_metric = self.metric.is_none() && !self.needs_all_metrics();
        Builder { clock: self.clock(), needs_only_first_metric, ..Builder::default() }
    }

    pub(super) fn job_count(&self) -> usize {
        self.jobs.map_or_else(crate::parallel::thread_count, |jobs| jobs.get().min(MAX_JOBS))
    }
}
