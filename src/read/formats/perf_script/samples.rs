//! Adding samples to a profile, with a metric for each event.

use super::header::Header;
use crate::model::{Context, ContextId, MetricFinder, MetricId, StackId};
use crate::read::build::Builder;
use crate::read::build::off_cpu::{self, Waits};
use crate::read::build::perf_event as event;
use crate::read::input::memo::Memo;

const NOWHERE: (u64, u64) = (u64::MAX, 0);

/// What a header says, as handles.
pub struct Sample {
    pub context: ContextId,
    metric: MetricId,
    weight: u64,
    time: Option<u64>,
    /// Its thread and time, if it is a switch away from that thread.
    switch: Option<(i64, u64)>,
}

#[derive(Default)]
pub struct Samples {
    pub builder: Builder,
    /// The metric of each event's spelling.
    metrics: Memo<MetricId>,
    finder: MetricFinder,
    contexts: Memo<ContextId>,
    /// The first and the last line on which each of the profile's metrics appears.
    lines: Vec<(u64, u64)>,
    /// Only for a text that has switches of threads.
    waits: Option<Waits>,
}

impl Samples {
    pub fn new(builder: Builder, has_switches: bool) -> Self {
        Self { builder, waits: has_switches.then(Waits::default), ..Self::default() }
    }

    /// Each spelling of an event is a metric of its own, until all are known.
    pub fn begin(&mut self, header: &Header, line: u64) -> Sample {
        let builder = &mut self.builder;
        let (event, has_period) = (header.event.unwrap_or(b"samples"), header.period.is_some());
        let metric = self.metrics.get([event, &[has_period.into()]], || {
            let event = String::from_utf8_lossy(event);
            match header.event {
                None if has_period => {
                    builder.tables.metric_id("period", &event::unit("events", true))
                }
                _ => self.finder.id(&mut builder.tables, &event, &event::unit(&event, has_period)),
            }
        });
        self.saw_metric(metric, (line, line));
        let switch = self.follow_switches(header);
        let (context, weight) = (self.context(header), header.period.unwrap_or(1));
        Sample { context, metric, weight, time: header.real_time(), switch }
    }

    fn context(&mut self, &Header { command, pid, tid, .. }: &Header) -> ContextId {
        let ids = [pid, tid].map(|id| id.unwrap_or(i64::MIN).to_le_bytes());
        self.contexts.get([command, ids.as_flattened()], || {
            // perf calls it the command, but it is the thread's own name if the thread has one.
            let name = (!command.is_empty())
                .then(|| self.builder.tables.texts.intern(&String::from_utf8_lossy(command)));
            let (process, thread, usual_root, is_command) = (name, name, name, name.is_some());
            self.builder.tables.contexts.intern(Context {
                process,
                thread,
                usual_root,
                pid,
                tid,
                is_command,
                ..Context::default()
            })
        })
    }

    pub fn add(&mut self, sample: &Sample, stack: StackId) {
        self.builder.add_sample(
            sample.metric,
            (stack, sample.context),
            (sample.weight.into(), 1),
            sample.time,
        );
        if let (Some(waits), Some((tid, time))) = (&mut self.waits, sample.switch) {
            waits.switched_out(tid, time, stack, sample.context);
        }
    }

    /// Takes in a record of `--show-switch-events` or its like.
    pub fn sideband(&mut self, header: &Header) {
        let mut words = header.rest.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        if words.next().is_some_and(|word| word.starts_with(b"PERF_RECORD_SWITCH"))
            && words.next() == Some(b"IN")
        {
            self.runs(header.tid, header.time);
        }
    }

    /// Ends the waits of the threads that a sample shows to be running.
    fn follow_switches(&mut self, header: &Header) -> Option<(i64, u64)> {
        let waits = self.waits.as_ref()?;
        let switch =
            header.event.filter(|event| event.starts_with(off_cpu::SWITCH_EVENT.as_bytes()));
        if let (Some(_), Some(tid), Some(_)) = (switch, header.tid, header.time) {
            waits.check_running(tid, &mut self.builder);
        }
        self.runs(header.tid, header.time);
        switch?;
        self.runs(next_tid(&String::from_utf8_lossy(header.rest)), header.time);
        header.tid.zip(header.time)
    }

    fn runs(&mut self, tid: Option<i64>, time: Option<u64>) {
        if let Some(wait) =
            tid.zip(time).and_then(|(tid, time)| self.waits.as_mut()?.runs(tid, time))
        {
            wait.add_to(&mut self.builder, off_cpu::METRIC);
            self.lines.resize(self.builder.tables.metrics.len(), NOWHERE);
        }
    }

    fn saw_metric(&mut self, metric: MetricId, (first, last): (u64, u64)) {
        self.lines.resize(self.builder.tables.metrics.len(), NOWHERE);
        let lines = &mut self.lines[metric.index()];
        *lines = (lines.0.min(first), lines.1.max(last));
    }

    pub fn absorb(&mut self, other: Self) {
        for (metric, &lines) in other.builder.tables.metrics.iter().zip(&other.lines) {
            let index = self.finder.id(&mut self.builder.tables, &metric.name, &metric.unit);
            self.saw_metric(index, lines);
        }
        self.builder.absorb(other.builder);
    }

    /// The recording, with its metrics in the order in which the text first has them. `chosen` is
    /// the name of the one that was asked for.
    pub fn finish(mut self, chosen: Option<&str>) -> Builder {
        let tables = &mut self.builder.tables;
        let mut metrics =
            Vec::from_iter(self.lines.into_iter().zip(std::mem::take(&mut tables.metrics)));
        metrics.sort_by_key(|(lines, _)| *lines);
        // Only events whose samples mingle were recorded at once. Others are from texts that were joined.
        let mut recordings = Vec::<(u64, Vec<&str>)>::new();
        for ((first, last), metric) in &metrics {
            match recordings.last_mut().filter(|(end, _)| first < end) {
                Some((end, events)) => {
                    *end = *last.max(end);
                    events.push(&metric.name);
                }
                None => recordings.push((*last, vec![&metric.name])),
            }
        }
        let names = Vec::from_iter(
            recordings.iter().flat_map(|(_, events)| event::metric_names(events, chosen)),
        );
        let mut finder = MetricFinder::default();
        for ((_, mut metric), name) in metrics.into_iter().zip(names) {
            metric.name = name;
            let count = tables.metrics.len();
            match finder.id(tables, &metric.name, &metric.unit) {
                id if id.index() == count => tables.metrics[id] = metric,
                id => tables.metrics[id].add_all(&metric, |row| Some((row.stack, row.context))),
            }
        }
        self.builder
    }
}

/// The thread that a switch is to: `==> next_comm=sh next_pid=7 next_prio=120`, or `==> sh:7 [120]`.
fn next_tid(arguments: &str) -> Option<i64> {
    let (_, next) = arguments.split_once("==> ")?;
    let tid = match next.rsplit_once(" next_pid=") {
        Some((_, rest)) => rest.split(' ').next()?,
        None => next.rsplit_once(" [")?.0.rsplit_once(':')?.1,
    };
    tid.parse().ok()
}
