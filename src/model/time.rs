//! When things happened: the part of a recording that counts, and the order of its samples.

use std::ops::Range;

use super::{CallId, ContextId, Decimal, Profile, StackId, Weight};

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

/// What a reader is to do with the time of each sample.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// Whether to keep a [`Moment`] for each sample, so that memory follows the recording's length.
    pub keeps_order: bool,
    /// The nanoseconds since the start of the recording that count.
    pub window: Option<Range<u64>>,
}

impl Clock {
    /// Whether the time of a single sample makes a difference.
    pub fn is_needed(&self) -> bool {
        self.keeps_order || self.window.is_some()
    }
}

impl Profile {
    /// Hears a time stamp, in nanoseconds. The first that it hears is the start of the recording.
    pub(crate) fn saw_time(&mut self, time: u64) {
        let (first, last) = self.time_span.unwrap_or((time, time));
        self.time_span = Some((first.min(time), last.max(time)));
        self.origin.get_or_insert(time);
    }

    /// The index of the metric that a flame chart shows. That of a trace is always its time.
    pub(crate) fn charted_metric(&self) -> Option<usize> {
        let index = match self.metric().timing {
            Timing::Counted => self.metrics.iter().position(|m| m.timing == Timing::Traced)?,
            _ => 0,
        };
        self.metrics[index].has_order().then_some(index)
    }

    /// The nanoseconds from the start of the recording to a time stamp.
    pub(crate) fn elapsed(&mut self, time: u64) -> u64 {
        self.saw_time(time);
        time.saturating_sub(self.origin.unwrap_or(time))
    }

    /// Whether this many nanoseconds after the start are a time that counts.
    pub(crate) fn is_in_window(&self, elapsed: u64) -> bool {
        self.clock.window.as_ref().is_none_or(|window| window.contains(&elapsed))
    }

    /// Adds `amount`, which rests on this many samples or on an unknown number if 0, to the metric
    /// at this index. If they have a time stamp, that decides whether they count.
    #[inline]
    pub(crate) fn add_sample(
        &mut self,
        metric: usize,
        (stack, context): (StackId, ContextId),
        (amount, samples): (Decimal, u64),
        time: Option<u64>,
    ) {
        let Some(time) = time.map(|time| self.elapsed(time)) else {
            return self.metrics[metric].add(stack, context, amount, samples);
        };
        let (counts, metric) = (self.is_in_window(time), &mut self.metrics[metric]);
        metric.timing = Timing::Sampled;
        if !counts {
            metric.leave_out(amount);
        } else if self.clock.keeps_order {
            metric.add_moment((stack, context), (amount, samples), time, None);
        } else {
            metric.add(stack, context, amount, samples);
        }
    }

    /// Adds the part that counts of a stretch between two time stamps, to a metric of nanoseconds.
    #[inline]
    pub(crate) fn add_stretch(
        &mut self,
        metric: usize,
        (stack, context): (StackId, ContextId),
        times: Range<u64>,
        samples: u64,
        call: Option<CallId>,
    ) {
        let (whole, start) = (times.end - times.start, self.elapsed(times.start));
        self.saw_time(times.end);
        let end = start.saturating_add(whole);
        let window = self.clock.window.clone().unwrap_or(0..u64::MAX);
        let first = start.max(window.start);
        let length = end.min(window.end).saturating_sub(first);
        let metric = &mut self.metrics[metric];
        if metric.timing == Timing::None {
            metric.timing = Timing::Traced;
        }
        if length < whole {
            metric.leave_out((whole - length).into());
        }
        // A stretch of no length still parts two calls of one function.
        if self.clock.keeps_order && (length > 0 || window.contains(&start)) {
            metric.add_moment((stack, context), (length.into(), samples), first, call);
        } else if length > 0 {
            metric.add(stack, context, length.into(), samples);
        }
    }
}
