//! What a reader fills: the tables, and all that is only known while one input is read.

use std::ops::Range;

use crate::error::Warning;
use crate::model::{
    CallId, ContextId, Decimal, Fact, Grouping, Metric, MetricId, Period, SampleTime, StackId,
    Tables, TimeSpan, Timing, part_within,
};

/// What a reader is to do with the time of each sample.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// Whether to keep a timed sample for each sample, so that memory follows the recording's length.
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

/// One recording, while it is being read. The first of its metrics will be its default.
#[derive(Clone, Default)]
pub struct Builder {
    pub tables: Tables,
    pub warnings: Vec<Warning>,
    /// What to tell someone who draws the metric of this name, and nobody else.
    pub advice: Vec<(String, Warning)>,
    pub facts: Vec<Fact>,
    pub time_span: Option<TimeSpan>,
    /// See [`Recording`](crate::model::Recording).
    pub default_grouping: Grouping,
    pub applied_grouping: Option<Grouping>,
    pub merges_same_names: bool,
    pub is_estimate: bool,
    pub period: Option<Period>,
    pub selections: Vec<String>,
    pub stored_from: Option<String>,
    pub registry_crates: Vec<String>,
    pub clock: Clock,
    /// Whether the other metrics are going to be dropped, so that a reader may neglect them.
    pub needs_only_first_metric: bool,
    /// The time stamp from which the times of its samples count.
    pub origin: Option<u64>,
}

impl Builder {
    /// The same, with these metrics for its samples.
    pub fn with_metrics(mut self, metrics: impl IntoIterator<Item = Metric>) -> Self {
        self.tables.metrics.extend(metrics);
        self
    }

    /// Adds another part of the same recording.
    pub fn absorb(&mut self, other: Self) {
        let Self {
            tables,
            warnings,
            advice,
            facts,
            time_span,
            // Every part was made with the same of these.
            default_grouping: _,
            applied_grouping: _,
            merges_same_names: _,
            is_estimate: _,
            period: _,
            stored_from: _,
            registry_crates: _,
            clock: _,
            needs_only_first_metric: _,
            origin: _,
            selections: _,
        } = other;
        self.tables.join_shard(tables);
        self.warnings.extend(warnings);
        self.advice.extend(advice);
        self.facts.extend(facts);
        self.time_span = time_span.map(|span| span.with(self.time_span)).or(self.time_span);
    }

    /// Hears a time stamp, in nanoseconds. The first that it hears is the start of the recording.
    pub fn saw_time(&mut self, time: u64) {
        self.time_span = Some(TimeSpan::at(time).with(self.time_span));
        self.origin.get_or_insert(time);
    }

    /// The nanoseconds from the start of the recording to a time stamp.
    pub fn elapsed(&mut self, time: u64) -> u64 {
        self.saw_time(time);
        time.saturating_sub(self.origin.unwrap_or(time))
    }

    /// Whether this many nanoseconds after the start are a time that counts.
    pub fn is_in_window(&self, elapsed: u64) -> bool {
        self.clock.window.as_ref().is_none_or(|window| window.contains(&elapsed))
    }

    /// Adds `amount`, which rests on this many samples or on an unknown number if 0, to a metric.
    /// If they have a time stamp, that decides whether they count.
    #[inline]
    pub fn add_sample(
        &mut self,
        metric: MetricId,
        (stack, context): (StackId, ContextId),
        (amount, samples): (Decimal, u64),
        time: Option<u64>,
    ) {
        let Some(time) = time.map(|time| self.elapsed(time)) else {
            return self.tables.metrics[metric].add(stack, context, amount, samples);
        };
        let (counts, metric) = (self.is_in_window(time), &mut self.tables.metrics[metric]);
        metric.timing = Timing::Sampled;
        if !counts {
            metric.leave_out(amount);
        } else if self.clock.keeps_order {
            metric.add_timed((stack, context), (amount, samples), SampleTime::at(time));
        } else {
            metric.add(stack, context, amount, samples);
        }
    }

    /// Adds the part that counts of a stretch between two time stamps, to a metric of nanoseconds.
    #[inline]
    pub fn add_stretch(
        &mut self,
        metric: MetricId,
        place: (StackId, ContextId),
        times: Range<u64>,
        samples: u64,
        call: Option<CallId>,
    ) {
        let quantity = ((times.end - times.start).into(), samples);
        self.add_lasting(metric, place, quantity, SampleTime { times, call });
    }

    /// Adds the part that counts of an amount that is spread over the time between two stamps. Its
    /// samples count where it starts.
    pub fn add_lasting(
        &mut self,
        metric: MetricId,
        place: (StackId, ContextId),
        (whole, samples): (Decimal, u64),
        SampleTime { times, call }: SampleTime,
    ) {
        let times = self.elapsed(times.start)..self.elapsed(times.end);
        let window = self.clock.window.clone().unwrap_or(0..u64::MAX);
        let digits = part_within(whole.digits, &times, &window);
        let metric = &mut self.tables.metrics[metric];
        if metric.timing == Timing::None {
            metric.timing = Timing::Traced;
        }
        metric.hear_samples(samples);
        if digits < whole.digits {
            metric.leave_out(Decimal { digits: whole.digits - digits, ..whole });
        }
        let starts_inside = window.contains(&times.start);
        // A stretch of no length still parts two calls of one function.
        if digits > 0 || starts_inside && self.clock.keeps_order {
            let times = times.start.max(window.start)..times.end.min(window.end);
            let quantity = (Decimal { digits, ..whole }, if starts_inside { samples } else { 0 });
            metric.add_part(
                place,
                quantity,
                self.clock.keeps_order.then_some(SampleTime { times, call }),
            );
        }
    }
}
