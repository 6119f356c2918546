//! What is known of one input as a whole.

use std::ffi::OsStr;
use std::path::Path;

use super::Grouping;

/// Something that a recording says of the machine or the run: a label and a value.
pub type Fact = (&'static str, String);

/// One input.
#[derive(Clone, Debug)]
pub struct Recording {
    pub name: String,
    pub format: &'static str,
    /// If it is one of our own outputs, the format from which that was made.
    pub stored_from: Option<String>,
    pub facts: Vec<Fact>,
    pub time_span: Option<TimeSpan>,
    /// What one of its frames stands for unless a grouping is chosen.
    pub default_grouping: Grouping,
    /// The grouping that its frames were given before it was stored.
    pub applied_grouping: Option<Grouping>,
    /// Whether it was read as sums, though it may have had the order of its samples.
    pub lost_order: bool,
    pub is_baseline: bool,
    /// Whether it is one of several runs of a job, which are averaged and not added up.
    pub is_run: bool,
    /// Whether functions of one name were merged before it was stored, so that their files mislead.
    pub merges_same_names: bool,
    /// Whether it had no stacks, so that they were estimated from a call graph.
    pub is_estimate: bool,
    pub period: Option<Period>,
    /// The options that have chosen or scaled its samples during reading, as exports store them.
    pub selections: Vec<String>,
    /// The crates that its binaries have from Cargo's registry.
    pub registry_crates: Vec<String>,
}

/// What passed between two samples, in the words of a pprof profile, which an export has to repeat.
#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    pub name: String,
    pub unit: String,
    /// 0 if it is not known.
    pub length: i64,
}

impl Recording {
    pub fn new(name: &str, format: &'static str) -> Self {
        Self {
            name: name.to_owned(),
            format,
            stored_from: None,
            facts: Vec::new(),
            time_span: None,
            default_grouping: Grouping::Function,
            applied_grouping: None,
            lost_order: false,
            is_baseline: false,
            is_run: false,
            merges_same_names: false,
            is_estimate: false,
            period: None,
            selections: Vec::new(),
            registry_crates: Vec::new(),
        }
    }

    /// The format in which it was recorded.
    pub fn first_format(&self) -> &str {
        self.stored_from.as_deref().unwrap_or(self.format)
    }

    /// The same for several, if they have only one.
    pub fn first_format_of(recordings: &[Self]) -> Option<&str> {
        let format = recordings.first()?.first_format();
        recordings.iter().all(|recording| recording.first_format() == format).then_some(format)
    }

    /// The selections that all of these have been through.
    pub fn selections_of(recordings: &[Self]) -> Vec<String> {
        let all = recordings.iter().take(1).flat_map(|first| &first.selections);
        all.filter(|step| recordings.iter().all(|it| it.selections.contains(step)))
            .cloned()
            .collect()
    }

    /// How many runs these are, before and after. Inputs that add up are one.
    pub fn count_runs(recordings: &[Self]) -> [usize; 2] {
        let runs =
            |side| recordings.iter().filter(|it| it.is_run && it.is_baseline == side).count();
        [true, false].map(|is_baseline| runs(is_baseline).max(1))
    }

    pub fn file_name(&self) -> &str {
        Path::new(&self.name).file_name().and_then(OsStr::to_str).unwrap_or(&self.name)
    }

    /// The packages, modules or files that it has in the place of functions, which no later step can undo.
    pub fn coarse_grouping(&self) -> Option<Grouping> {
        self.applied_grouping.filter(|grouping| grouping.is_coarse())
    }
}

/// The first and the last time stamp, in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct TimeSpan {
    pub first: u64,
    pub last: u64,
}

impl TimeSpan {
    pub fn at(time: u64) -> Self {
        Self { first: time, last: time }
    }

    /// The span that covers both.
    pub fn with(self, other: Option<Self>) -> Self {
        let other = other.unwrap_or(self);
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    /// The span that covers all of these recordings.
    pub fn of(recordings: &[Recording]) -> Option<Self> {
        let spans = recordings.iter().filter_map(|recording| recording.time_span);
        spans.reduce(|sum, span| sum.with(Some(span)))
    }

    pub fn nanoseconds(self) -> u64 {
        self.last - self.first
    }
}
