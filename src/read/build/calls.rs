//! From the entries and exits of a call trace to a profile, whether or not they are balanced.
//!
//! An exit closes the nearest open entry that it matches, and any opened since. One that matches
//! none is ignored. Entries still open close at the last time stamp. Time never runs backwards.

use std::hash::Hash;

use ahash::AHashMap;

use crate::error::Warning;
use crate::limits::MAX_DEPTH;
use crate::model::{
    Call, CallId, ContextId, Frame, MetricId, SampleTime, StackId, Tables, Timing, Unit,
};
use crate::read::build::Builder;

const CPU_TIME: &str = "thread_time";

/// A thread of a [`Calls`].
#[derive(Clone, Copy)]
pub struct ThreadId(usize);

/// The time stamps of an entry or exit, in nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct Instant {
    pub wall: u64,
    /// How long the thread has been on a CPU, if the trace says.
    pub cpu: Option<u64>,
}

impl From<u64> for Instant {
    fn from(wall: u64) -> Self {
        Self { wall, cpu: None }
    }
}

/// A call that has been entered. An exit with the same `key` matches it.
struct Open<K> {
    key: K,
    stack: StackId,
    since: Instant,
    call: Option<CallId>,
}

struct Thread<K> {
    context: ContextId,
    now: Instant,
    open: Vec<Open<K>>,
    /// The call that was entered at `now`.
    entered: Option<CallId>,
    /// How often each key occurs among the first `counted` open calls. Only an exit that is out of
    /// turn needs these, and they keep many such exits from each searching a deep stack.
    counts: AHashMap<K, usize>,
    counted: usize,
}

impl<K: Copy + Eq + Hash> Thread<K> {
    fn is_open(&mut self, key: K) -> bool {
        if self.open.last().is_some_and(|open| open.key == key) {
            return true;
        }
        for open in &self.open[std::mem::replace(&mut self.counted, self.open.len())..] {
            *self.counts.entry(open.key).or_default() += 1;
        }
        self.counts.get(&key).is_some_and(|&count| count > 0)
    }

    /// Keeps the calls that are open at `first`, when the time that counts begins.
    fn keep_open_calls(&mut self, builder: &mut Builder, metric: MetricId, first: u64) {
        for (depth, open) in (0..).zip(&mut self.open) {
            let start = builder.elapsed(open.since.wall);
            open.call =
                Some(builder.tables.trace.add_call(Call { start, depth, ..Call::default() }));
            builder.add_stretch(metric, (open.stack, self.context), first..first, 0, open.call);
        }
    }

    fn close(&mut self, tables: &mut Tables) -> Option<Open<K>> {
        let open = self.open.pop()?;
        if self.counted > self.open.len() {
            self.counted -= 1;
            self.counts.entry(open.key).and_modify(|count| *count -= 1);
        }
        if let Some(call) = open.call {
            let call = &mut tables.trace.calls[call.index()];
            call.nanoseconds = self.now.wall - open.since.wall;
            call.cpu_nanoseconds = self.now.cpu.zip(open.since.cpu).map(|(now, then)| now - then);
        }
        Some(open)
    }
}

/// The calls that are open in each thread. The metrics are `time`, which is self time, `calls`,
/// and, if entries have a second clock, `thread_time`.
pub struct Calls<K> {
    threads: Vec<Thread<K>>,
    time: MetricId,
    count: MetricId,
    unmatched_exits: u64,
    missing_exits: u64,
    steps_back: u64,
}

impl<K: Copy + Eq + Hash> Calls<K> {
    pub fn new(tables: &mut Tables) -> Self {
        Self {
            threads: Vec::new(),
            time: tables.metric_id("time", &Unit::Nanoseconds),
            count: tables.metric_id("calls", &Unit::count("calls")),
            unmatched_exits: 0,
            missing_exits: 0,
            steps_back: 0,
        }
    }

    pub fn add_thread(&mut self, context: ContextId) -> ThreadId {
        self.threads.push(Thread {
            context,
            now: Instant::default(),
            open: Vec::new(),
            entered: None,
            counts: AHashMap::new(),
            counted: 0,
        });
        ThreadId(self.threads.len() - 1)
    }

    /// Returns the call, if the profile keeps it.
    pub fn enter(
        &mut self,
        builder: &mut Builder,
        id: ThreadId,
        at: Instant,
        frame: Frame,
        key: K,
    ) -> Option<CallId> {
        self.advance(builder, id, at);
        let thread = &mut self.threads[id.0];
        if thread.open.len() > MAX_DEPTH || !builder.tables.fits(1) {
            // The profile is going to be refused, and need not grow until then.
            return None;
        }
        let caller = thread.open.last().map_or(StackId::EMPTY, |open| open.stack);
        let (stack, since) = (builder.tables.stacks.call(caller, frame), thread.now);
        if !builder.needs_only_first_metric || builder.tables.metrics[self.time].is_unused() {
            builder.add_sample(
                self.count,
                (stack, thread.context),
                (1.into(), 0),
                Some(since.wall),
            );
        }
        let start = builder.elapsed(since.wall);
        let call = (builder.clock.keeps_order && builder.is_in_window(start)).then(|| {
            builder.tables.trace.add_call(Call {
                start,
                depth: thread.open.len() as u32,
                ..Call::default()
            })
        });
        thread.entered = call;
        thread.open.push(Open { key, stack, since, call });
        call
    }

    /// Returns `None` if the exit matches no entry, and otherwise the call, if the profile keeps it.
    /// With no `key` it matches the innermost.
    pub fn exit(
        &mut self,
        builder: &mut Builder,
        id: ThreadId,
        at: Instant,
        key: Option<K>,
    ) -> Option<Option<CallId>> {
        self.advance(builder, id, at);
        let thread = &mut self.threads[id.0];
        let key = key.or(thread.open.last().map(|open| open.key));
        let Some(key) = key.filter(|&key| thread.is_open(key)) else {
            self.unmatched_exits += 1;
            return None;
        };
        loop {
            match thread.close(&mut builder.tables)? {
                open if open.key == key => return Some(open.call),
                _ => self.missing_exits += 1,
            }
        }
    }

    /// How many calls are open in a thread.
    pub fn depth(&self, id: ThreadId) -> usize {
        self.threads[id.0].open.len()
    }

    /// The latest time stamp of a thread.
    pub fn now(&self, id: ThreadId) -> u64 {
        self.threads[id.0].now.wall
    }

    /// Gives the time since a thread's last event to its innermost call.
    fn advance(&mut self, builder: &mut Builder, id: ThreadId, at: Instant) {
        let thread = &mut self.threads[id.0];
        let before = thread.now;
        self.steps_back += u64::from(at.wall < before.wall);
        thread.now = Instant { wall: at.wall.max(before.wall), cpu: at.cpu.max(before.cpu) };
        builder.saw_time(thread.now.wall);
        let Some(place) = thread.open.last().map(|open| (open.stack, thread.context)) else {
            return;
        };
        let times = before.wall..thread.now.wall;
        if let Some(window) = builder.clock.window.as_ref().filter(|_| builder.clock.keeps_order) {
            let first = builder.origin.unwrap_or(0).saturating_add(window.start);
            if times.start < first && first <= times.end {
                thread.keep_open_calls(builder, self.time, first);
            }
        }

        builder.add_stretch(self.time, place, times.clone(), 0, thread.entered.take());
        if let Some(spent @ 1..) = thread.now.cpu.zip(before.cpu).map(|(now, then)| now - then) {
            let metric = builder.tables.metric_id(CPU_TIME, &Unit::Nanoseconds);
            builder.add_lasting(metric, place, (spent.into(), 0), SampleTime { times, call: None });
        }
    }

    /// Closes a thread's open calls at its own latest time stamp, not at the last of the trace.
    pub fn end_thread(&mut self, tables: &mut Tables, id: ThreadId) {
        while self.threads[id.0].close(tables).is_some() {
            self.missing_exits += 1;
        }
    }

    /// Hears of the entries and exits that were left over when a reader paired them itself.
    pub fn count_unpaired(&mut self, entries: u64, exits: u64) {
        self.missing_exits += entries;
        self.unmatched_exits += exits;
    }

    /// Closes what is still open, and warns once of all that was out of order.
    pub fn finish(mut self, builder: &mut Builder) {
        let last = builder.time_span.map_or(0, |span| span.last);
        for index in 0..self.threads.len() {
            if !self.threads[index].open.is_empty() {
                self.advance(builder, ThreadId(index), last.into());
            }
            self.end_thread(&mut builder.tables, ThreadId(index));
        }
        let counted = builder.tables.metrics.iter_mut().enumerate();
        for (_, metric) in
            counted.filter(|(index, m)| *index == self.count.index() || m.name == CPU_TIME)
        {
            metric.timing = metric.timing.min(Timing::Counted);
        }
        let counts = [
            ("entries with no exit", self.missing_exits),
            ("exits with no entry", self.unmatched_exits),
            ("time stamps that run backwards", self.steps_back),
        ];
        let counts = counts.iter().filter(|(_, count)| *count > 0);
        let counts = Vec::from_iter(counts.map(|(what, count)| format!("{what}: {count}")));
        if !counts.is_empty() {
            let message = format!("the trace is not balanced ({})", counts.join("; "));
            builder.warnings.push(Warning::advice(message));
        }
    }
}
