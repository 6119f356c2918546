//! Samples that a program gives one by one.

use std::time::Duration;

use super::build::folded_frame;
use super::build::site::Site;
use crate::model::{
    self, Context, FrameKind, Metric, Profile, Recording, SampleTime, StackId, Tables, TimeSpan,
    Timing, Unit,
};
use crate::names;

/// The name and the format of the recording that such samples make.
const NAME: &str = "Profile";
const FORMAT: &str = "memory";

/// One call of a stack: a function, and where its code is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub(crate) name: String,
    pub(crate) kind: Option<FrameKind>,
    pub(crate) module: Option<String>,
    pub(crate) file: Option<String>,
    /// It is 0 if it is not known.
    pub(crate) line: u32,
}

impl Frame {
    /// A call of the function with this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: None, module: None, file: None, line: 0 }
    }

    /// Says what sort of code it is. Otherwise that is judged from its module, file and name.
    #[must_use]
    pub fn with_kind(mut self, kind: FrameKind) -> Self {
        self.kind = Some(kind);
        self
    }

    /// Gives the path of its executable or library.
    #[must_use]
    pub fn with_module(mut self, path: impl Into<String>) -> Self {
        self.module = Some(path.into());
        self
    }

    /// Gives its source file.
    #[must_use]
    pub fn with_file(mut self, path: impl Into<String>) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Gives its line in that file, counted from 1.
    #[must_use]
    pub fn with_line(mut self, line: u32) -> Self {
        self.line = line;
        self
    }

    /// The name of its function.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What sort of code it is.
    pub fn kind(&self) -> FrameKind {
        self.kind.unwrap_or_else(|| {
            match (
                names::kind_from_source(self.file().unwrap_or_default(), &self.name),
                self.module(),
            ) {
                (kind @ (FrameKind::Java | FrameKind::Script), _) | (kind, None) => kind,
                (_, Some(module)) => names::kind_from_module(module, &self.name),
            }
        })
    }

    /// The path of its executable or library.
    pub fn module(&self) -> Option<&str> {
        self.module.as_deref()
    }

    /// Its source file.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Its line in that file.
    pub fn line(&self) -> Option<u32> {
        Some(self.line).filter(|&line| line > 0)
    }

    fn intern(&self, tables: &mut Tables) -> model::Frame {
        let (module, file) = (self.module().unwrap_or_default(), self.file().unwrap_or_default());
        Site { module, file, line: self.line, start: None }.frame(tables, &self.name, self.kind())
    }
}

impl From<&str> for Frame {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Frame {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

/// One sample, for [`Profile::add_sample`].
#[derive(Clone, Debug)]
pub struct Sample {
    frames: Vec<Frame>,
    weight: u64,
    process: Option<(String, i64)>,
    thread: Option<(String, i64)>,
    time: Option<Duration>,
}

impl Sample {
    /// A sample with a weight of 1. Its frames, or just their names, are given outermost first.
    pub fn new(frames: impl IntoIterator<Item = impl Into<Frame>>) -> Self {
        let frames = frames.into_iter().map(Into::into).collect();
        Self { frames, weight: 1, process: None, thread: None, time: None }
    }

    /// Sets its weight, in the unit of the profile's metric.
    #[must_use]
    pub fn weight(mut self, weight: u64) -> Self {
        self.weight = weight;
        self
    }

    /// Gives the name and the id of the process that ran it.
    #[must_use]
    pub fn process(mut self, name: impl Into<String>, id: i64) -> Self {
        self.process = Some((name.into(), id));
        self
    }

    /// Gives the name and the id of the thread that ran it.
    #[must_use]
    pub fn thread(mut self, name: impl Into<String>, id: i64) -> Self {
        self.thread = Some((name.into(), id));
        self
    }

    /// Says how long after the start of the recording it was taken. If every sample does, the
    /// profile can be drawn as a flame chart, and its report has a timeline.
    #[must_use]
    pub fn time(mut self, since_start: Duration) -> Self {
        self.time = Some(since_start);
        self
    }

    fn context(&self, tables: &mut Tables) -> Context {
        let mut intern = |(name, id): &(String, i64)| (tables.texts.intern(name), *id);
        let (process, pid) = self.process.as_ref().map(&mut intern).unzip();
        let (thread, tid) = self.thread.as_ref().map(&mut intern).unzip();
        Context { process, pid, thread, tid, ..Context::default() }
    }
}

impl Profile {
    /// A profile with no samples yet, for [`Self::add_stack`] or [`Self::add_sample`] to fill.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, with a name and a unit for its weights.
    pub fn measuring(metric: &str, unit: Unit) -> Self {
        let mut profile = Self::new();
        profile.default_metric = profile.tables_mut().add_metric(Metric::new(metric, unit));
        profile.recordings.push(Recording::new(NAME, FORMAT));
        profile
    }

    /// Adds `weight` to the stack of these frames, outermost first, in the metric that is drawn.
    ///
    /// A name's kind is judged as in folded stacks, so it may end in a suffix such as `_[k]`.
    pub fn add_stack(&mut self, frames: impl IntoIterator<Item = impl AsRef<str>>, weight: u64) {
        self.ensure_metric();
        let (metric, tables) = (self.default_metric, self.tables_mut());
        let stack = frames.into_iter().fold(StackId::EMPTY, |caller, name| {
            let function = folded_frame::function(tables, name.as_ref());
            tables.stacks.call(caller, function.into())
        });
        let context = tables.contexts.intern(Context::default());
        tables.metrics[metric].add(stack, context, weight.into(), 0);
    }

    /// Adds a sample to the metric that is drawn. Only one with a time is kept apart from its like.
    pub fn add_sample(&mut self, sample: &Sample) {
        self.ensure_metric();
        let (metric, tables) = (self.default_metric, self.tables_mut());
        let stack = sample.frames.iter().fold(StackId::EMPTY, |caller, frame| {
            let frame = frame.intern(tables);
            tables.stacks.call(caller, frame)
        });
        let context = sample.context(tables);
        let context = tables.contexts.intern(context);
        let metric = &mut tables.metrics[metric];
        // Where the unit is the sample, a weight says how many there are.
        let is_count = metric.unit.name() == "samples";
        let samples = if is_count { sample.weight } else { 1 };
        let Some(time) = sample.time else {
            return metric.add(stack, context, sample.weight.into(), samples);
        };
        let time = time.as_nanos().try_into().unwrap_or(u64::MAX);
        metric.timing = Timing::Sampled;
        metric.add_timed((stack, context), (sample.weight.into(), samples), SampleTime::at(time));
        if let Some(recording) = self.recordings.last_mut() {
            recording.time_span = Some(TimeSpan::at(time).with(recording.time_span));
        }
    }

    fn ensure_metric(&mut self) {
        if self.tables.metrics.is_empty() {
            *self = Self::measuring("samples", Unit::Unstated);
        }
    }
}
