//! The order of samples, for the outputs that show time.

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

/// One sample, or one stretch of a trace in which the stack stayed the same.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Nanoseconds since the start of its recording. A stretch lasts for its weight.
    pub time: u64,
    pub weight: Weight,
    /// The index of the metric's row that it is a part of.
    pub row: u32,
    /// The call that is entered at this moment.
    pub call: Option<CallId>,
}
