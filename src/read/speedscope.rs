//! speedscope's own format: a table of frames, and a sampled or evented profile for each thread.

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer};

use super::ReadOptions;
use super::calls::Calls;
use super::json::{self, Column, Scalar, Text};
use super::site::Site;
use super::source::Source;
use crate::error::{Error, ErrorKind, Result};
use crate::names;
use crate::profile::{
    Context, ContextId, Decimal, Frame, Profile, StackId, Timing, Unit, check_depth,
};

pub fn sniff(head: &[u8]) -> bool {
    json::has_any(
        head,
        &["shared/frames", "profiles/startValue", "profiles/events", "profiles/weights"],
    ) || json::has_any(head, &["$schema"]) && json::has_any(head, &["profiles"])
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct File {
    shared: Shared,
    profiles: Vec<Thread>,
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
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Thread {
    name: Option<Text>,
    unit: Measure,
    start_value: Scalar,
    /// Each stack's frames, outermost first, and then a null.
    #[serde(deserialize_with = "samples")]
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

fn samples<'de, D: Deserializer<'de>>(parser: D) -> Result<Column, D::Error> {
    let mut column = Column::default();
    let add = |stack: Vec<u32>| {
        stack
            .into_iter()
            .map(|frame| Some(frame.into()))
            .chain([None])
            .for_each(|cell| column.push(cell));
    };
    json::each(add).deserialize(parser).map(|()| column)
}

#[derive(Default)]
struct Events {
    /// Twice the frame, and one more if it closes.
    actions: Column,
    times: Column,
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
        at: f64,
    }
    let mut events = Events::default();
    let add = |event: Event| {
        events.actions.push(Some(f64::from(event.frame) * 2.0 + f64::from(event.r#type as u8)));
        events.times.push(Some(event.at));
    };
    json::each(add).deserialize(parser).map(|()| events)
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Profile> {
    let file: File = json::parse(source, std::marker::PhantomData)
        .map_err(|cause| json::error(cause, "a speedscope profile"))?;
    let mut profile = options.new_profile();
    // Each unit is an axis of its own, so each is played into a profile of its own.
    for name in ["time", "weight", "bytes"] {
        let threads = Vec::from_iter(file.profiles.iter().filter(|t| t.unit.metric().0 == name));
        if !threads.is_empty() {
            let part = play(options.new_profile(), &file.shared, &threads)?;
            if profile.metrics.is_empty() { profile = part } else { profile.absorb(part) }
        }
    }
    Ok(profile)
}

/// `threads` all have the same metric.
fn play(mut profile: Profile, shared: &Shared, threads: &[&Thread]) -> Result<Profile> {
    let frames = Vec::from_iter(shared.frames.iter().map(|frame| {
        let (name, file) = (Text::or_empty(&frame.name), Text::or_empty(&frame.file));
        let name = if name.is_empty() { "(anonymous)" } else { name };
        let site = Site { file, line: frame.line.line(), ..Site::default() };
        site.frame(&mut profile, name, names::kind_from_source(file, name))
    }));
    let frame =
        |index: usize| frames.get(index).copied().ok_or_else(|| Error::dangling("frame", index));
    let (name, unit, factor) = threads[0].unit.metric();
    let is_time = unit == Unit::Nanoseconds;
    // Events happen at whole steps, which have to be fine enough for a unit that has fractions.
    let mut times = threads.iter().flat_map(|thread| thread.events.times.iter().flatten());
    let decimals = if !is_time && times.any(|time| (time * factor).fract() != 0.0) { 6 } else { 0 };
    let fineness = 10_f64.powi(decimals.into());
    let starts = threads.iter().map(|thread| thread.start(fineness));
    let origin = starts.collect::<Result<Vec<_>>>()?.into_iter().min().unwrap_or(0);
    profile.saw_time(0);

    let mut calls = Calls::new(&mut profile);
    (profile.metrics[0].name, profile.metrics[0].unit) = (name.to_owned(), unit);
    for thread in threads {
        let name = thread.name.as_ref().map(|name| profile.texts.intern(&name.0));
        let context = profile.contexts.intern(Context { thread: name, ..Context::default() });
        thread.add_samples(&mut profile, context, (origin, fineness), frame)?;
        let (id, Events { actions, times }) = (calls.add_thread(context), &thread.events);
        for (action, time) in actions.iter().flatten().zip(times.iter().flatten()) {
            let at = (thread.steps(time * fineness)?.saturating_sub(origin).max(0) as u64).into();
            let (index, closes) = (action as usize / 2, action as usize % 2 == 1);
            if closes {
                calls.exit(&mut profile, id, at, Some(index));
            } else {
                calls.enter(&mut profile, id, at, frame(index)?, index);
            }
        }
    }
    calls.finish(&mut profile);
    profile.metrics[0].scale_by(Decimal { digits: 1, scale: decimals });
    profile.metrics.retain(|metric| !metric.is_unused());
    if !is_time {
        profile.time_span = None;
        profile.trace = Default::default();
        for metric in &mut profile.metrics {
            metric.timing = Timing::Sequence;
            metric.moments.iter_mut().for_each(|moment| moment.call = None);
        }
    }
    Ok(profile)
}

impl Thread {
    /// A value in the metric's unit.
    fn steps(&self, value: f64) -> Result<i64> {
        json::rounded(value * self.unit.metric().2)
    }

    fn start(&self, fineness: f64) -> Result<i64> {
        let first = self.events.times.iter().flatten().next();
        let start = self.start_value.real().into_iter().chain(first).reduce(f64::min);
        self.steps(start.unwrap_or(0.0) * fineness)
    }

    /// Samples have no time stamps: each starts where the one before it ends.
    fn add_samples(
        &self,
        profile: &mut Profile,
        context: ContextId,
        (origin, fineness): (i64, f64),
        frame: impl Fn(usize) -> Result<Frame>,
    ) -> Result<()> {
        let malformed = |message: &str| Error::new(ErrorKind::Malformed, message);
        let (mut stack, mut time) = (StackId::EMPTY, self.start(fineness)?.abs_diff(origin));
        let (mut weights, mut depth) = (self.weights.iter(), 0);
        for cell in self.samples.iter() {
            if let Some(index) = cell {
                (stack, depth) = (profile.stacks.call(stack, frame(index as usize)?), depth + 1);
                check_depth(depth)?;
                continue;
            }
            profile.check_size()?;
            let weight =
                weights.next().ok_or_else(|| malformed("it has more samples than weights"))?;
            let is_time = self.unit.metric().1 == Unit::Nanoseconds;
            let weight = match weight {
                Some(weight) if is_time => Some(self.steps(weight)? as f64),
                weight => weight.map(|weight| weight * fineness),
            };
            let amount = weight.and_then(json::decimal);
            let amount =
                amount.ok_or_else(|| malformed("a weight is not a number of 0 or more"))?;
            let end = time.saturating_add(amount.to_f64().ceil() as u64);
            if is_time {
                json::rounded(end as f64)?;
                profile.add_stretch(0, (stack, context), time..end, 1, None);
            } else {
                profile.add_sample(0, (stack, context), (amount, 1), Some(time));
            }
            (stack, depth, time) = (StackId::EMPTY, 0, end);
        }
        if self.samples.len() > 0 {
            profile.saw_time(time);
        }
        weights.next().map_or(Ok(()), |_| Err(malformed("it has more weights than samples")))
    }
}
