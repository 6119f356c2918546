//! speedscope's own format: a table of frames, and a sampled or evented profile for each thread.

use std::collections::{BTreeMap, BTreeSet};

use ahash::RandomState;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer};

use crate::codec::pprof;
use crate::codec::speedscope::{Description, Stated};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Accuracy, Applied, FrameKind, Function, Grouping, MetricId, Origin, Texts};
use crate::model::{Context, ContextId, Decimal, Frame, StackId, Timing, Unit, check_depth};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::calls::Calls;
use crate::read::build::site::Site;
use crate::read::build::{Builder, dotnet};
use crate::read::input::json::{self, Column, Exact, Scalar, Text};
use crate::read::input::memo::Memo;
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    json::has_any(
        head,
        &["shared/frames", "profiles/startValue", "profiles/events", "profiles/weights"],
    ) || json::has_any(head, &["$schema"]) && json::has_any(head, &["profiles"])
}

#[derive(Deserialize)]
#[serde(expecting = "an object", rename_all = "camelCase")]
struct File {
    shared: Shared,
    profiles: Vec<Thread>,
    /// The one that speedscope shows first.
    active_profile_index: Option<usize>,
    exporter: Option<Text>,
    flamesmith: Option<Description>,
}

#[derive(Deserialize)]
struct Shared {
    frames: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: Option<Text>,
    file: Option<Text>,
    #[serde(default)]
    line: Scalar,
    #[serde(default)]
    col: Scalar,
    flamesmith: Option<Stated<'static>>,
}

/// `function` as one of our own exports states it.
fn as_stated(function: Function, stated: &Stated, texts: &mut Texts) -> Function {
    Function {
        kind: FrameKind::from_label(&stated.kind).unwrap_or(function.kind),
        package: stated.package.as_ref().map(|package| texts.intern(package)),
        origin: stated.origin.as_deref().and_then(Origin::from_label),
        notation: stated.notation.map_or(function.notation, pprof::notation),
        ..function
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Thread {
    name: Option<Text>,
    unit: Measure,
    start_value: Exact,
    /// Each stack's frames, outermost first, and then a null.
    #[serde(deserialize_with = "Column::of_rows")]
    samples: Column,
    weights: Column,
    #[serde(deserialize_with = "events")]
    events: Events,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Measure {
    #[default]
    None,
    Bytes,
    Nanoseconds,
    Microseconds,
    Milliseconds,
    Seconds,
}

impl Measure {
    /// The metric's name and unit, and how many of that this is.
    fn metric(self) -> (&'static str, Unit, f64) {
        let time = |factor| ("time", Unit::Nanoseconds, factor);
        match self {
            Self::None => ("weight", Unit::Unstated, 1.0),
            Self::Bytes => ("bytes", Unit::Bytes, 1.0),
            Self::Nanoseconds => time(1.0),
            Self::Microseconds => time(1e3),
            Self::Milliseconds => time(1e6),
            Self::Seconds => time(1e9),
        }
    }
}

#[derive(Default)]
struct Events {
    /// Twice the frame, and one more if it closes.
    actions: Column,
    /// They count from `base`, as an `f64` has too few digits for a time since 1970.
    times: Column,
    base: Option<i64>,
}

fn events<'de, D: Deserializer<'de>>(parser: D) -> Result<Events, D::Error> {
    #[derive(Deserialize)]
    enum Action {
        O,
        C,
    }
    #[derive(Deserialize)]
    struct Event {
        r#type: Action,
        frame: u32,
        at: Exact,
    }
    let mut events = Events::default();
    let mut is_valid = true;
    let add = |event: Event| {
        events.actions.push(Some(f64::from(event.frame) * 2.0 + f64::from(event.r#type as u8)));
        let time = event.at.minus(
            *events.base.get_or_insert_with(|| event.at.scaled(0).ok().flatten().unwrap_or(0)),
        );
        is_valid &= time.is_some();
        events.times.push(time);
    };
    json::each(add).deserialize(parser)?;
    if is_valid {
        Ok(events)
    } else {
        Err(serde::de::Error::custom("the time of an event is no number"))
    }
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let file: File = json::parse(source, options.job_count(), "a speedscope profile")?;
    let mut builder = options.builder();
    // Each metric is an axis of its own, so each is played into a profile of its own.
    let mut has_calls = false;
    for (name, threads) in by_metric(&file) {
        let mut part = play(options.builder(), &file, name, &threads)?;
        // Two metrics may well have seen the same calls.
        if let Some(calls) = part.tables.find_metric(|metric| metric.name == "calls")
            && std::mem::replace(&mut has_calls, true)
        {
            part.tables.metrics[calls].name = format!("{name}_calls");
        }
        if builder.tables.metrics.is_empty() { builder = part } else { builder.absorb(part) }
    }
    if let Some(description) = file.flamesmith {
        restore(&mut builder, description);
    }
    Ok(builder)
}

/// Takes from one of our own exports what it says of itself.
fn restore(builder: &mut Builder, stated: Description) {
    if let Some(metric) = builder.tables.metrics.first_mut() {
        (metric.name, metric.accuracy) = (stated.metric, Accuracy::stated_by(&stated.caveat));
        if !stated.things.is_empty() {
            metric.unit = Unit::Count(stated.things);
        }
    }
    let applied = Applied { root: stated.has_chosen_roots, ..Applied::default() };
    builder.tables.contexts.mark(|context| Context { applied, ..context });
    builder.tables.mark_steps(&stated.steps);
    builder.applied_grouping = Grouping::from_name(&stated.grouping).filter(|it| it.is_coarse());
    (builder.is_estimate, builder.selections) = (stated.stacks_estimated, stated.selections);
}

/// The format has no field for what a profile measures, so writers put that in its name. These are
/// the words for it, each with the unit and the metric that it stands for.
const QUANTITIES: [(&[&str], &str, &str); 8] = [
    (&["cpu"], "time", "cpu"),
    (&["wall", "wallclock", "walltime"], "time", "wall"),
    (&["alloc", "allocation", "allocations", "allocated"], "bytes", "alloc_bytes"),
    (&["deallocation", "deallocations", "release", "freed"], "bytes", "freed_bytes"),
    (&["inuse", "live", "retained"], "bytes", "live_bytes"),
    (&["alloc", "allocation", "allocations", "allocated"], "weight", "alloc_objects"),
    (&["inuse", "live", "retained"], "weight", "live_objects"),
    (&["cpu", "samples"], "weight", "samples"),
];

/// The profiles of each metric, the default first.
fn by_metric(file: &File) -> Vec<(&'static str, Vec<&Thread>)> {
    let mut named = BTreeMap::<_, BTreeSet<_>>::new();
    // An export of ours has one metric, whatever its threads are called.
    for thread in &file.profiles {
        let quantity = thread.quantity().filter(|_| file.flamesmith.is_none());
        named.entry(thread.unit.metric().0).or_default().extend(quantity);
    }
    // One such word alone is no sign of two quantities: a thread may be called `cpu-worker`.
    let metric_of = |thread: &Thread| {
        let plain = thread.unit.metric().0;
        thread.quantity().filter(|_| named[plain].len() > 1).unwrap_or(plain)
    };
    let mut metrics = IndexMap::<_, Vec<_>, RandomState>::default();
    for thread in &file.profiles {
        metrics.entry(metric_of(thread)).or_default().push(thread);
    }
    let active =
        file.active_profile_index.and_then(|index| file.profiles.get(index)).map(metric_of);
    let mut metrics = Vec::from_iter(metrics);
    metrics.sort_by_key(|(name, threads)| {
        let plain = threads[0].unit.metric().0;
        (active != Some(*name), plain != "time", plain != "weight")
    });
    metrics
}

/// `threads` all have the metric that is called `name`.
fn play(mut builder: Builder, file: &File, name: &str, threads: &[&Thread]) -> Result<Builder> {
    let exporter = Text::or_empty(&file.exporter);
    let is_dotnet = exporter.contains("TraceEvent") || exporter.contains("dotnet");
    let frames = Vec::from_iter(file.shared.frames.iter().map(|frame| {
        let (name, file) = (Text::or_empty(&frame.name), Text::or_empty(&frame.file));
        let name = if name.is_empty() { "(anonymous)" } else { name };
        let (line, column) = (frame.line.line(), frame.col.whole());
        // py-spy has no column, and its line is the one that was running.
        let start = (column.is_some() || name == "(anonymous)").then(|| (line, frame.col.line()));
        let site = Site { file, line, start, ..Site::default() };
        (!is_dotnet || !dotnet::is_pseudo_frame(name)).then(|| {
            let tables = &mut builder.tables;
            let plain = site.function(tables, name, names::kind_from_source(file, name));
            let stated =
                frame.flamesmith.as_ref().map(|it| as_stated(plain, it, &mut tables.texts));
            tables.functions.intern(stated.unwrap_or(plain)).at_line(line)
        })
    }));
    let frame =
        |index: usize| frames.get(index).copied().ok_or_else(|| Error::dangling("frame", index));
    let unit = threads[0].unit.metric().1;
    let (is_time, axis) = (unit == Unit::Nanoseconds, Axis::of(threads)?);
    builder.saw_time(0);

    let mut known = Memo::default();
    let mut calls = Calls::new(&mut builder.tables);
    (builder.tables.metrics[0].name, builder.tables.metrics[0].unit) = (name.to_owned(), unit);
    for thread in threads {
        let name = thread.name.as_ref().map(|name| {
            builder
                .tables
                .texts
                .intern(name.0.split_once(PROFILE_FOR).map_or(&name.0, |(_, thread)| thread))
        });
        let context =
            builder.tables.contexts.intern(Context { thread: name, ..Context::default() });
        thread.add_samples(&mut builder, context, axis, &mut known, frame)?;
        let (id, Events { actions, times, .. }) = (calls.add_thread(context), &thread.events);
        for (action, time) in actions.iter().flatten().zip(times.iter().flatten()) {
            let at = axis.position(thread, time)?.into();
            let (index, closes) = (action as usize / 2, action as usize % 2 == 1);
            match frames.get(index) {
                Some(None) => {}
                _ if closes => _ = calls.exit(&mut builder, id, at, Some(index)),
                Some(Some(frame)) => _ = calls.enter(&mut builder, id, at, *frame, index),
                None => return Err(Error::dangling("frame", index)),
            }
        }
    }
    calls.finish(&mut builder);
    builder.tables.metrics[0].scale_by(Decimal { digits: 1, scale: axis.decimals });
    builder.tables.metrics.retain(|metric| !metric.is_unused());
    if !is_time {
        builder.time_span = None;
        builder.tables.trace = Default::default();
        for metric in &mut builder.tables.metrics {
            metric.timing = Timing::Sequence;
            metric.timed_samples.iter_mut().for_each(|timed| timed.call = None);
        }
    }
    Ok(builder)
}

/// The whole steps at which events happen, in all the threads of one metric.
#[derive(Clone, Copy)]
struct Axis {
    /// A step is one of the metric's units, with this many decimals.
    decimals: u8,
    origin: i64,
}

impl Axis {
    fn of(threads: &[&Thread]) -> Result<Self> {
        let is_time = threads[0].unit.metric().1 == Unit::Nanoseconds;
        let mut times = threads.iter().flat_map(|thread| thread.events.times.iter().flatten());
        let decimals = if !is_time && times.any(|time| time.fract() != 0.0) { 6 } else { 0 };
        let mut axis = Self { decimals, origin: i64::MAX };
        for thread in threads {
            axis.origin = axis.origin.min(axis.absolute(thread, thread.start())?);
        }
        Ok(axis)
    }

    fn steps(self, thread: &Thread, value: f64) -> f64 {
        value * thread.unit.metric().2 * 10_f64.powi(self.decimals.into())
    }

    fn position(self, thread: &Thread, value: f64) -> Result<u64> {
        Ok((self.absolute(thread, value)? - self.origin).max(0) as u64)
    }

    /// The steps from 0 to a value that counts from its thread's base.
    fn absolute(self, thread: &Thread, value: f64) -> Result<i64> {
        json::check_range(self.steps(thread, thread.base() as f64 + value))?;
        let base = thread.base().saturating_mul(self.steps(thread, 1.0) as i64);
        Ok(base.saturating_add(json::rounded(self.steps(thread, value))?))
    }
}

/// Austin's names are like `CPU time profile for 41:0:41`, which ends in the thread.
const PROFILE_FOR: &str = " profile for ";

impl Thread {
    /// The metric that its name speaks of.
    fn quantity(&self) -> Option<&'static str> {
        let name = Text::or_empty(&self.name).to_lowercase();
        let mut words = name.split(|character: char| !character.is_alphanumeric());
        words.find_map(|word| {
            let mut known = QUANTITIES.iter().filter(|(_, unit, _)| *unit == self.unit.metric().0);
            known.find(|(words, ..)| words.contains(&word)).map(|&(.., metric)| metric)
        })
    }
    fn base(&self) -> i64 {
        self.events.base.or_else(|| self.start_value.scaled(0).ok()?).unwrap_or(0)
    }

    fn start(&self) -> f64 {
        let first = self.events.times.iter().flatten().next();
        self.start_value.minus(self.base()).into_iter().chain(first).reduce(f64::min).unwrap_or(0.0)
    }

    /// Samples have no time stamps: each starts where the one before it ends.
    fn add_samples(
        &self,
        builder: &mut Builder,
        context: ContextId,
        axis: Axis,
        known: &mut Memo<StackId>,
        frame: impl Fn(usize) -> Result<Option<Frame>>,
    ) -> Result<()> {
        let malformed = |message: &str| Error::new(ErrorKind::Malformed, message);
        let (mut time, mut weights) = (axis.position(self, self.start())?, self.weights.iter());
        let (is_time, step) = (self.unit.metric().1 == Unit::Nanoseconds, axis.steps(self, 1.0));
        for row in self.samples.rows() {
            let (key, mut outcome) = (row.bytes.0, Ok(()));
            let stack = known.get([key, &[]], || {
                let mut stack = StackId::EMPTY;
                outcome = (1..).zip(row.flatten()).try_for_each(|(depth, index)| {
                    stack = builder.tables.stacks.extend(stack, frame(index as usize)?);
                    check_depth(depth)
                });
                stack
            });
            outcome?;
            builder.tables.check_size()?;
            let weight =
                weights.next().ok_or_else(|| malformed("it has more samples than weights"))?;
            let weight = match weight.map(|weight| weight * step) {
                Some(steps) if is_time => Some(json::rounded(steps)? as f64),
                steps => steps,
            };
            let amount = weight.and_then(json::decimal);
            let amount =
                amount.ok_or_else(|| malformed("a weight is not a number of 0 or more"))?;
            let end = time.saturating_add(amount.to_f64().ceil() as u64);
            if is_time {
                json::check_range(end as f64)?;
                builder.add_stretch(MetricId::FIRST, (stack, context), time..end, 1, None);
            } else {
                builder.add_sample(MetricId::FIRST, (stack, context), (amount, 1), Some(time));
            }
            time = end;
        }
        if self.samples.len() > 0 {
            builder.saw_time(time);
        }
        weights.next().map_or(Ok(()), |_| Err(malformed("it has more weights than samples")))
    }
}
