//! Adding a sample to the metrics that it belongs to.

use super::simpleperf::Role;
use crate::model::MetricId;
use crate::model::{ContextId, Frame, FrameKind, Function, StackId, Tables, Unit};
use crate::read::build::Builder;
use crate::read::build::off_cpu::{self, SWITCH_EVENT, Wait, Waits};
use crate::read::build::perf_event;

/// simpleperf's default with `--trace-offcpu`: all of each thread's time.
const ALL_TIME: &str = "on_and_off_cpu";

/// A sample whose stack and thread are known.
pub struct Placed {
    pub tid: i64,
    pub time: Option<u64>,
    pub stack: StackId,
    pub context: ContextId,
}

/// The metrics of a recording's events.
pub struct Weights {
    /// For each event, its metric and whether it is the switch of threads.
    events: Vec<(MetricId, bool)>,
    waits: Waits,
    /// The metric of all time, if simpleperf was asked to trace time off the CPU.
    all_time: Option<MetricId>,
    traces_off_cpu: bool,
}

impl Weights {
    /// `chosen` is the name of the metric that was asked for.
    pub fn new<'a>(
        tables: &mut Tables,
        events: impl Iterator<Item = &'a str>,
        chosen: Option<&str>,
        traces_off_cpu: bool,
    ) -> Self {
        let mut events = events.peekable();
        let has_clock =
            events.peek().is_some_and(|event| perf_event::unit(event, true) == Unit::Nanoseconds);
        let all_time =
            (traces_off_cpu && has_clock).then(|| tables.metric_id(ALL_TIME, &Unit::Nanoseconds));
        let metric = |event| {
            let (name, is_switch) = (
                perf_event::metric_name(event, chosen),
                perf_event::plain_name(event) == SWITCH_EVENT,
            );
            let unit = if is_switch && traces_off_cpu {
                Unit::Nanoseconds
            } else {
                perf_event::unit(event, true)
            };
            (tables.metric_id(name, &unit), is_switch)
        };
        Self {
            events: events.map(metric).collect(),
            waits: Waits::default(),
            all_time,
            traces_off_cpu,
        }
    }

    pub fn is_switch(&self, event: usize) -> bool {
        self.events.get(event).is_some_and(|&(_, is_switch)| is_switch)
    }

    pub fn add(&mut self, builder: &mut Builder, event: usize, sample: &Placed, period: u64) {
        let Some(&(metric, is_switch)) = self.events.get(event) else { return };
        if let Some(time) = sample.time {
            builder.saw_time(time);
            if is_switch && !self.traces_off_cpu {
                self.waits.check_running(sample.tid, builder);
            }
            self.runs(builder, sample.tid, time);
            if is_switch {
                self.waits.switched_out(sample.tid, time, sample.stack, sample.context);
            }
        }
        // With `--trace-offcpu`, a switch weighs nothing until its wait ends.
        if !(is_switch && self.traces_off_cpu) {
            for metric in [metric].into_iter().chain(self.all_time.filter(|_| event == 0)) {
                builder.add_sample(
                    metric,
                    (sample.stack, sample.context),
                    (period.into(), 1),
                    sample.time,
                );
            }
        }
    }

    /// Adds what another counter of a sample's group has counted since the sample before.
    pub fn add_reading(&self, builder: &mut Builder, event: usize, sample: &Placed, count: u64) {
        if let Some(&(metric, _)) = self.events.get(event) {
            builder.add_sample(
                metric,
                (sample.stack, sample.context),
                (count.into(), 1),
                sample.time,
            );
        }
    }

    /// Hears that a thread is on a CPU.
    pub fn runs(&mut self, builder: &mut Builder, tid: i64, time: u64) {
        let Some(mut wait) = self.waits.runs(tid, time) else { return };
        wait.add_to(builder, if self.traces_off_cpu { SWITCH_EVENT } else { off_cpu::METRIC });
        if self.all_time.is_some() {
            mark_as_waiting(&mut builder.tables, &mut wait);
            wait.add_to(builder, ALL_TIME);
        }
    }
}

/// Gives the innermost frame a kind of its own. Its callers are shared with time on the CPU.
fn mark_as_waiting(tables: &mut Tables, wait: &mut Wait) {
    if let Some((caller, frame)) = tables.stacks.split(wait.stack) {
        let function = tables
            .functions
            .intern(Function { kind: FrameKind::OffCpu, ..tables.functions[frame.function] });
        wait.stack = tables.stacks.call(caller, function.at_line(frame.line));
    }
}

/// The stack in which `caller` calls these frames, which come innermost first.
pub fn stack_of(tables: &mut Tables, caller: StackId, frames: &[(Frame, Role)]) -> StackId {
    tables.stacks.extend(caller, frames.iter().rev().map(|&(frame, _)| frame))
}
