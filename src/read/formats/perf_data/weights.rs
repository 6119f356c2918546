//! Adding a sample to the metrics that it belongs to.

use super::simpleperf::Role;
use crate::model::MetricId;
use crate::model::{ContextId, Frame, FrameKind, Function, StackId, Tables, Unit};
use crate::read::build::Builder;
use crate::read::build::off_cpu::{self, SWITCH_EVENT, Wait, Waits};
use crate::read::build::perf_event;

/// simpleperf's default with `--trace-offcpu`: all of each thread's time.
const ALL_TIME: &str = "on_and_off_cpu";

/// What `--record --wall` calls the switches of threads, to ask for the same.
const WAITING: &str = "waiting";

/// Whether the samples of an event start waits, which later records end.
pub fn is_switch(event: &str) -> bool {
    [SWITCH_EVENT, WAITING].iter().any(|&name| perf_event::plain_name(event) == name)
}

/// All that is known of a sample but its stack.
pub struct Taken {
    /// The index of its event.
    pub event: usize,
    pub pid: i64,
    pub tid: i64,
    pub time: Option<u64>,
    pub period: u64,
    pub context: ContextId,
    /// The other events of its group, and what each has counted since the sample before.
    pub readings: Vec<(usize, u64)>,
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
    /// `events` has the name of each, and whether its periods are known. `chosen` is the name of the
    /// metric that was asked for.
    pub fn new<'a>(
        tables: &mut Tables,
        events: impl Iterator<Item = (&'a str, bool)>,
        chosen: Option<&str>,
        traces_off_cpu: bool,
    ) -> Self {
        let (mut events, have_periods): (Vec<_>, Vec<_>) = events.unzip();
        let waiting = events.iter_mut().find(|event| perf_event::plain_name(event) == WAITING);
        let traces_off_cpu = waiting.map(|event| *event = SWITCH_EVENT).is_some() || traces_off_cpu;
        let has_clock =
            events.first().is_some_and(|event| perf_event::unit(event, true) == Unit::Nanoseconds);
        let all_time =
            (traces_off_cpu && has_clock).then(|| tables.metric_id(ALL_TIME, &Unit::Nanoseconds));
        let metric = |((event, has_period), name): ((&&str, bool), String)| {
            let is_switch = perf_event::plain_name(event) == SWITCH_EVENT;
            let unit = if is_switch && traces_off_cpu {
                Unit::Nanoseconds
            } else {
                perf_event::unit(event, has_period)
            };
            (tables.metric_id(&name, &unit), is_switch)
        };
        Self {
            events: events
                .iter()
                .zip(have_periods)
                .zip(perf_event::metric_names(&events, chosen))
                .map(metric)
                .collect(),
            waits: Waits::default(),
            all_time,
            traces_off_cpu,
        }
    }

    pub fn is_switch(&self, event: usize) -> bool {
        self.events.get(event).is_some_and(|&(_, is_switch)| is_switch)
    }

    pub fn add(&mut self, builder: &mut Builder, sample: &Taken, stack: StackId) {
        let Some(&(metric, is_switch)) = self.events.get(sample.event) else { return };
        if let Some(time) = sample.time {
            builder.saw_time(time);
            if is_switch && !self.traces_off_cpu {
                self.waits.check_running(sample.tid, builder);
            }
            self.runs(builder, sample.tid, time);
            if is_switch {
                self.waits.switched_out(sample.tid, time, stack, sample.context);
            }
        }
        let mut add = |metric, count: u64| {
            builder.add_sample(metric, (stack, sample.context), (count.into(), 1), sample.time)
        };
        // With `--trace-offcpu`, a switch weighs nothing until its wait ends.
        if !(is_switch && self.traces_off_cpu) {
            add(metric, sample.period);
            self.all_time
                .filter(|_| sample.event == 0)
                .into_iter()
                .for_each(|all| add(all, sample.period));
        }
        for &(event, count) in &sample.readings {
            self.events.get(event).into_iter().for_each(|&(metric, _)| add(metric, count));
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
