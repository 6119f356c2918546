//! The model: readers fill a [`Profile`], and every later stage works from it.
//!
//! It is a set of flat tables joined by handles. Unless an output needs their order, it keeps sums
//! and not samples, so its size follows the number of distinct stacks. The order of the tables
//! depends on how the input was shared among threads, so it must never reach an output.

mod context;
mod function;
mod index;
mod merge;
mod metric;
mod sides;
mod size;
mod stacks;
mod texts;
mod time;
mod trace;
mod weight;

use std::ffi::OsStr;
use std::path::Path;

pub use context::{Context, ContextId, Contexts};
pub use function::{FrameKind, Function, FunctionId, Functions, Grouping, Notation};
pub use metric::{Metric, Row, Unit};
pub use sides::Sides;
pub use size::{check_depth, too_deep, too_many};
pub use stacks::{Frame, StackId, Stacks};
pub use texts::{TextId, Texts};
pub use time::{Clock, Moment, Timing};
pub use trace::{Call, CallId, Change, Field, Plot, Trace};
pub use weight::{Decimal, DecimalError, Weight};

use crate::error::{Error, ErrorKind, Result, Warning};

/// The weighted call stacks of one or more recordings, ready to be drawn.
#[derive(Clone, Default)]
pub struct Profile {
    pub(crate) texts: Texts,
    pub(crate) functions: Functions,
    pub(crate) stacks: Stacks,
    pub(crate) contexts: Contexts,
    /// Never empty once read. The first is the one that is drawn.
    pub(crate) metrics: Vec<Metric>,
    /// The inputs that it was read from.
    pub(crate) recordings: Vec<Recording>,
    /// The first and last time stamp, in nanoseconds.
    pub(crate) time_span: Option<(u64, u64)>,
    /// The time stamp from which the times of its samples count.
    pub(crate) origin: Option<u64>,
    pub(crate) clock: Clock,
    pub(crate) trace: Trace,
    /// The machine code of its functions, if that was asked for.
    pub(crate) listings: Vec<Listing>,
    /// Whether its format has a frame for each line by default.
    pub(crate) usually_by_line: bool,
    /// What the frames, or those of a picture among its inputs, stand for if not for functions.
    pub(crate) grouped_by: Option<Grouping>,
    /// The amount of idle samples that has been taken out of the first metric.
    pub(crate) idle: Option<Decimal>,
    /// What the recording says of the machine and the run, as labels and values.
    pub(crate) facts: Vec<(&'static str, String)>,
    pub(crate) warnings: Vec<Warning>,
}

/// One input.
#[derive(Clone, Debug)]
pub struct Recording {
    pub name: String,
    pub format: &'static str,
    pub facts: Vec<(&'static str, String)>,
    pub nanoseconds: Option<u64>,
    pub is_baseline: bool,
}

impl Recording {
    pub fn file_name(&self) -> &str {
        Path::new(&self.name).file_name().and_then(OsStr::to_str).unwrap_or(&self.name)
    }
}

/// The machine code of one function.
#[derive(Clone, Debug)]
pub struct Listing {
    pub module: String,
    pub instructions: Vec<Instruction>,
    /// The address after the last instruction.
    pub end: u64,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    /// As the module's own tables have it.
    pub address: u64,
    pub text: String,
    /// The source file and line that it was compiled from.
    pub source: Option<(String, u32)>,
}

impl Profile {
    /// An empty profile whose samples are subject to `clock`.
    pub(crate) fn with_clock(clock: Clock) -> Self {
        Self { clock, ..Self::default() }
    }

    /// The names of the formats it was read from, each once.
    pub(crate) fn formats(&self) -> Vec<&'static str> {
        let formats = self.recordings.iter().map(|recording| recording.format);
        indexmap::IndexSet::<_, ahash::RandomState>::from_iter(formats).into_iter().collect()
    }

    /// What was skipped or looked wrong while reading. The library never prints these.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The names that [`ReadOptions::metric`](crate::ReadOptions::metric) can choose from. The
    /// first is the one that is drawn.
    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics.iter().map(|metric| metric.name.as_str())
    }

    /// For each stack, whether it is that of a row, or one of its callers.
    pub(crate) fn used_stacks(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.stacks.len()];
        for row in self.metrics.iter().flat_map(Metric::rows) {
            is_used[row.stack.index()] = true;
        }
        for (stack, caller, _) in self.stacks.iter().rev() {
            is_used[caller.index()] |= is_used[stack.index()];
        }
        is_used
    }

    /// Fails unless there is something to draw, and no sum has overflowed.
    pub(crate) fn check_weights(&self) -> Result<()> {
        if let Some(metric) = self.metrics.iter().find(|metric| metric.has_overflowed()) {
            let message = format!("the weights of {} add up to more than 38 digits", metric.name);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if self.metrics.first().is_none_or(|metric| metric.total() == 0) {
            return Err(Error::new(ErrorKind::NoSamples, "the profile has no samples"));
        }
        Ok(())
    }

    /// The metric that is drawn.
    pub(crate) fn metric(&self) -> &Metric {
        &self.metrics[0]
    }

    /// Adds a function of which only the name and kind are known.
    pub(crate) fn function(&mut self, name: &str, kind: FrameKind) -> FunctionId {
        let name = self.texts.intern(name);
        self.functions.intern(Function::new(name, kind))
    }

    /// The stack of a sample whose frames were not recorded.
    pub(crate) fn unknown_stack(&mut self) -> StackId {
        let unknown = self.function("[unknown]", FrameKind::Unknown);
        self.stacks.call(StackId::EMPTY, unknown.into())
    }

    pub(crate) fn name_of(&self, function: FunctionId) -> &str {
        &self.texts[self.functions[function].name]
    }

    /// The position in `metrics` of the one with this name and unit, which is added if new.
    pub(crate) fn metric_index(&mut self, name: &str, unit: &Unit) -> usize {
        let known = self.metrics.iter().position(|m| m.name == name && m.unit == *unit);
        known.unwrap_or_else(|| {
            self.metrics.push(Metric::new(name, unit.clone()));
            self.metrics.len() - 1
        })
    }

    /// Makes the metric at `index` the one that is drawn.
    pub(crate) fn prefer_metric(&mut self, index: usize) {
        self.metrics[..=index].rotate_right(1);
    }
}

impl std::fmt::Debug for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Profile")
            .field("formats", &self.formats())
            .field("metrics", &Vec::from_iter(self.metric_names()))
            .finish_non_exhaustive()
    }
}

/// The handle that the next row of a table with `len` rows gets.
fn next_handle(len: usize) -> u32 {
    u32::try_from(len).expect("memory runs out long before four billion rows")
}

/// Adds a row. A large table grows by an eighth, as room for twice its size counts against a cap on memory.
#[inline]
fn append<T>(table: &mut Vec<T>, row: T) {
    const LARGE: usize = 1 << 22;
    if table.len() == table.capacity() && table.len() >= LARGE {
        table.reserve_exact(table.len() / 8);
    }
    table.push(row);
}
