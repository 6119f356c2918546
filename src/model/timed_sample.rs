//! The order of samples, for the outputs that show time.

use std::ops::Range;

use super::{CallId, Weight};

/// What a metric knows of the order of its samples, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    None,
    /// Only which came after which, as with the lines of folded text.
    Sequence,
    /// When each amount was counted in a trace, which doesn't tell for how long its stack ran.
    Counted,
    /// When each was taken.
    Sampled,
    /// From when to when each stack ran.
    Traced,
}

impl Timing {
    pub fn has_time_stamps(self) -> bool {
        self >= Self::Counted
    }
}

/// One sample, or something that lasted: a wait, or a stretch in which a traced stack stayed the same.
#[derive(Clone, Copy, Debug)]
pub struct TimedSample {
    /// Nanoseconds since the start of its recording.
    pub time: u64,
    /// How many nanoseconds its weight is spread over. A sample has none.
    pub length: u64,
    pub weight: Weight,
    pub samples: u64,
    /// The index of the metric's row that it is a part of.
    pub row: u32,
    /// The call that is entered at this moment, or that is open when the time that counts begins.
    pub call: Option<CallId>,
}

impl TimedSample {
    /// Its last nanosecond.
    pub fn last_time(&self) -> u64 {
        self.time.saturating_add(self.length.saturating_sub(1))
    }
}

/// When some weight came about. Its times are empty for a sample.
#[derive(Clone, Debug, Default)]
pub struct SampleTime {
    pub times: Range<u64>,
    pub call: Option<CallId>,
}

impl SampleTime {
    pub fn at(time: u64) -> Self {
        Self { times: time..time, call: None }
    }
}

/// The part of a weight that falls in a window, if it is spread evenly over `times`. The parts in
/// neighbouring windows add up exactly. The report's `stretch.js` follows the same rule.
pub fn part_within(weight: Weight, times: &Range<u64>, window: &Range<u64>) -> Weight {
    let length = Weight::from(times.end - times.start);
    if length == 0 {
        return if window.contains(&times.start) { weight } else { 0 };
    }
    let until = |time: u64| match Weight::from(time.clamp(times.start, times.end) - times.start) {
        0 => 0,
        elapsed if elapsed == length => weight,
        elapsed => weight / length * elapsed + weight % length * elapsed / length,
    };
    until(window.end).saturating_sub(until(window.start))
}
