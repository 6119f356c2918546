//! What each packet adds to a trace, and the profile that they come to.

use std::collections::BTreeSet;

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;

use super::clocks::{BOOT_TIME, Clocks, MONOTONIC};
use super::heaps::Heaps;
use super::losses;
use super::names::Names;
use super::schema::{
    self, FtraceEvent, HeapPacket, Interned, Packet, PerfSample, Streamed, Timebase, TrackEvent,
};
use super::sequence::{Ids, Sequence};
use super::slices::{Slices, Track};
use super::stacks::{Location, Path, Stacks};
use crate::error::{Result, Warning, rough_share};
use crate::model::{Context, ContextId, Frame, MetricFinder, TextId, Unit, check_depth};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::spans::Phase;
use crate::read::input::json;
use crate::read::input::text::decoded;

const CLEARS_STATE: u32 = 1;
const NEEDS_STATE: u32 = 2;

/// A time stamp beyond this is damage, and two could not be subtracted.
const TIMES: std::ops::Range<i64> = 0..i64::MAX / 2;

#[derive(Default)]
pub struct Trace {
    pub builder: Builder,
    sequences: AHashMap<u32, Sequence>,
    clocks: Clocks,
    stacks: Stacks,
    /// By their metric, their stack, their thread and, if it matters, their time.
    samples: IndexMap<(TextId, Path, Ids, Option<i64>), u64, RandomState>,
    heaps: Heaps,
    slices: Slices,
    /// The stacks that events carry, each with its track, its time and its weight.
    event_stacks: Vec<(Path, Track, i64, Option<f64>)>,
    names: Names,
    losses: BTreeSet<&'static str>,
    /// The first and the last time stamp of all that is drawn.
    times: Option<(i64, i64)>,
    /// The samples and events, and how many of them are lost or cannot be read.
    events: u64,
    lost: u64,
    has_heap_graph: bool,
}

impl Trace {
    pub fn new(builder: Builder) -> Self {
        Self { builder, ..Self::default() }
    }

    pub fn add(&mut self, mut packet: Packet) -> Result<()> {
        self.losses.extend(losses::told_by(&packet));
        let id = packet.sequence;
        let sequence = self.sequences.entry(id).or_default();
        if packet.clears_state || packet.flags & CLEARS_STATE != 0 {
            *sequence = Sequence::default();
            sequence.is_whole = true;
        } else if packet.follows_loss {
            sequence.is_whole = false;
        }
        let is_event = packet.track_event.is_some()
            || packet.perf_sample.is_some()
            || packet.streamed.is_some();
        let is_orphan = packet.flags & NEEDS_STATE != 0 && !sequence.is_whole;
        if is_orphan || packet.stack_sample.is_some() {
            self.lose((is_event || packet.heap.is_some() || packet.stack_sample.is_some()).into());
            return Ok(());
        }
        sequence.defaults =
            packet.defaults.take().unwrap_or(std::mem::take(&mut sequence.defaults));
        packet
            .interned
            .take()
            .into_iter()
            .for_each(|new| sequence.intern(&mut self.builder.tables.texts, new));
        packet.clock_snapshot.iter().for_each(|snapshot| self.clocks.add(id, snapshot));
        let clock = packet.clock.or(sequence.defaults.clock).unwrap_or(0);
        let time = packet.timestamp.map(|ticks| self.clocks.convert(clock, id, ticks));
        if let Some(thread) = &packet.thread {
            sequence.thread = Some((thread.pid.into(), thread.tid));
            sequence.microseconds = thread.microseconds.unwrap_or(0);
        }
        // A writer with no default track means the thread that it described first.
        let described = packet.track.as_ref().and_then(|track| track.thread.as_ref());
        sequence.thread = sequence.thread.or(described.map(|it| (it.pid.into(), it.tid)));
        self.names.add(&mut self.builder.tables.texts, &packet);
        packet.track.iter().for_each(|track| self.add_track(track));
        packet.deobfuscation.into_iter().for_each(|it| self.stacks.add_originals(it));
        self.has_heap_graph |= packet.heap_graph.is_some();
        packet
            .symbols
            .into_iter()
            .for_each(|it| self.stacks.add_symbols(&mut self.builder.tables, it));
        packet
            .ftrace
            .iter()
            .flat_map(|bundle| &bundle.events)
            .for_each(|event| _ = self.add_atrace(event));
        if let Some(event) = &packet.track_event {
            self.add_event_stack(id, time.flatten(), event)?;
        }
        if packet.track_event.is_some_and(|event| self.add_event(id, time, &event).is_none()) {
            self.lose(1);
        }
        packet
            .perf_sample
            .map_or(Ok(()), |sample| self.add_perf_sample(id, time.flatten(), &sample))?;
        packet.streamed.map_or(Ok(()), |samples| self.add_streamed(id, &samples))?;
        packet.heap.map_or(Ok(()), |heap| self.add_heap(id, heap))?;
        self.builder.tables.check_size()
    }

    fn lose(&mut self, count: u64) {
        (self.events, self.lost) =
            (self.events.saturating_add(count), self.lost.saturating_add(count));
    }

    /// Counts a sample or an event, if its time is a possible one.
    fn count(&mut self, time: Option<i64>) -> Option<i64> {
        let time = time.filter(|time| TIMES.contains(time))?;
        self.events = self.events.saturating_add(1);
        self.times = Some(
            self.times.map_or((time, time), |(first, last)| (first.min(time), last.max(time))),
        );
        Some(time)
    }

    fn add_track(&mut self, track: &schema::Track) {
        if let Some(thread) = &track.thread {
            self.slices.describe(track.id, (thread.pid.into(), thread.tid));
        }
        let name = track.name.as_ref().or(track.static_name.as_ref());
        let name = name.map(|name| self.builder.tables.texts.intern(&decoded(name)));
        self.slices.names.extend(name.map(|name| (track.id, name)));
    }

    fn frame(&mut self, name: &str) -> Frame {
        let name = if name.is_empty() { "(unnamed)" } else { name };
        self.builder.tables.function(name, names::kind_from_name(name)).into()
    }

    fn usual_track(sequence: &Sequence) -> Track {
        let stated = sequence.defaults.track_event.as_ref().and_then(|it| it.track);
        stated
            .map(Track::Described)
            .or(sequence.thread.map(Track::Thread))
            .unwrap_or(Track::Described(0))
    }

    fn older_time(&mut self, microseconds: i64) -> Option<i64> {
        self.clocks.convert(MONOTONIC, 0, microseconds.checked_mul(1_000)?.try_into().ok()?)
    }

    /// Returns `None` if it is a call whose time is not known.
    fn add_event(&mut self, id: u32, time: Option<Option<i64>>, event: &TrackEvent) -> Option<()> {
        let (sequence, legacy) =
            (self.sequences.get_mut(&id)?, event.legacy.clone().unwrap_or_default());
        sequence.microseconds =
            sequence.microseconds.saturating_add(event.microseconds_since.unwrap_or(0));
        let phase = match (event.kind, u8::try_from(legacy.phase)) {
            (1, _) | (0, Ok(b'B')) => Phase::Begin,
            (2, _) | (0, Ok(b'E')) => Phase::End,
            (0, Ok(b'X')) => Phase::Complete,
            _ => return Some(()),
        };
        let track = event.track.map_or(Self::usual_track(sequence), Track::Described);
        let track = match (legacy.tid, self.slices.thread_of(track)) {
            (Some(tid), own) => {
                Track::Thread((legacy.pid.map_or(own.unwrap_or_default().0, i64::from), tid.into()))
            }
            _ => track,
        };
        let interned = sequence.event_names.get(&event.name_id.unwrap_or(legacy.name_id)).copied();
        let name = event.name.as_deref().map(decoded).or(self
            .builder
            .tables
            .texts
            .get(interned)
            .map(Into::into));
        let name = name.unwrap_or_default().into_owned();
        let older = event.microseconds.or(event.microseconds_since.map(|_| sequence.microseconds));
        let time = older.map_or(time.flatten(), |microseconds| self.older_time(microseconds));
        let (time, frame) = (self.count(time)?, (phase != Phase::End).then(|| self.frame(&name)));
        let length =
            legacy.microseconds.map(|it| it.saturating_mul(1_000)).filter(|it| TIMES.contains(it));
        self.slices.add(track, phase, frame, (time, length));
        Some(())
    }

    fn add_event_stack(&mut self, id: u32, time: Option<i64>, event: &TrackEvent) -> Result<()> {
        let path = match (event.stack, &event.inline_stack) {
            (Some(stack), _) => self.path(id, stack)?,
            (_, Some(stack)) => {
                check_depth(stack.frames.len())?;
                Some(stack.frames.iter().try_fold(None, |caller, it| {
                    let [name, file] = [&it.name, &it.file]
                        .map(|text| Some(self.builder.tables.texts.intern(&decoded(text))));
                    self.stacks
                        .call(caller, Location { name, file, line: it.line, ..Location::default() })
                })?)
            }
            _ => return Ok(()),
        };
        let track = event.track.map_or(Self::usual_track(&self.sequences[&id]), Track::Described);
        match path.and_then(|path| Some((path, self.count(time)?))) {
            Some((path, time)) => self.event_stacks.push((path, track, time, event.stack_weight)),
            None => self.lose(1),
        }
        Ok(())
    }

    /// Android's own calls are lines such as `B|1234|inflate` and `E|1234` in the kernel's trace.
    fn add_atrace(&mut self, event: &FtraceEvent) -> Option<()> {
        let line = decoded(&event.print.as_ref()?.text);
        let mut parts = line.trim_end().splitn(3, '|');
        let phase = match parts.next()? {
            "B" => Phase::Begin,
            "E" => Phase::End,
            _ => return None,
        };
        let time = self.clocks.convert(BOOT_TIME, 0, event.time);
        let (tid, pid) = (event.tid.into(), parts.next().and_then(|pid| pid.parse().ok()));
        // An end need not state its process.
        let time = self.count(time)?;
        let Some(pid) = pid.or(self.slices.processes.get(&tid).copied()) else {
            self.slices.early_ends.extend((phase == Phase::End).then_some((tid, time)));
            return None;
        };
        self.slices.processes.insert(tid, pid);
        let frame = (phase == Phase::Begin).then(|| self.frame(parts.next().unwrap_or_default()));
        self.slices.add(Track::Thread((pid, tid)), phase, frame, (time, None));
        Some(())
    }

    fn path(&mut self, id: u32, stack: u64) -> Result<Option<Path>> {
        self.sequences.entry(id).or_default().path(
            stack,
            &mut self.builder.tables.texts,
            &mut self.stacks,
        )
    }

    fn add_sample(&mut self, metric: &str, path: Option<Path>, thread: Ids, time: Option<i64>) {
        let Some((path, time)) = path.and_then(|path| Some((path, self.count(time)?))) else {
            return self.lose(1);
        };
        let time = self.builder.clock.is_needed().then_some(time);
        *self
            .samples
            .entry((self.builder.tables.texts.intern(metric), path, thread, time))
            .or_default() += 1;
    }

    fn add_perf_sample(&mut self, id: u32, time: Option<i64>, sample: &PerfSample) -> Result<()> {
        // The fourth reason is that the process was not chosen.
        self.lose(sample.records_lost.saturating_add(matches!(sample.skip_reason, 1..=3).into()));
        let Some(stack) = sample.stack else { return Ok(()) };
        let timebase =
            self.sequences[&id].defaults.perf_sample.as_ref().and_then(|it| it.timebase.as_ref());
        let (metric, path) =
            (timebase.map_or("samples".to_owned(), metric_of), self.path(id, stack)?);
        self.add_sample(&metric, path, (sample.pid.into(), sample.tid.into()), time);
        Ok(())
    }

    fn add_streamed(&mut self, id: u32, samples: &Streamed) -> Result<()> {
        let thread =
            self.slices.thread_of(Self::usual_track(&self.sequences[&id])).unwrap_or_default();
        for (&stack, &step) in samples.stacks.iter().zip(&samples.microseconds) {
            let now = &mut self.sequences.entry(id).or_default().microseconds;
            *now = now.saturating_add(step);
            let (now, path) = (*now, self.path(id, stack)?);
            let time = self.older_time(now);
            self.add_sample("samples", path, thread, time);
        }
        Ok(())
    }

    fn add_heap(
        &mut self,
        id: u32,
        HeapPacket { texts, frames, stacks, mappings, heaps, is_continued }: HeapPacket,
    ) -> Result<()> {
        // Android 10 has its tables in the dump.
        let tables = Interned {
            function_names: texts.clone(),
            build_ids: texts.clone(),
            mapping_paths: texts,
            frames,
            stacks,
            mappings,
            ..Interned::default()
        };
        self.sequences.entry(id).or_default().intern(&mut self.builder.tables.texts, tables);
        self.heaps.unfinished.entry(id).or_default().extend(heaps);
        for heap in
            (!is_continued).then(|| self.heaps.unfinished.remove(&id)).flatten().unwrap_or_default()
        {
            for sample in &heap.samples {
                match self.path(id, sample.stack)? {
                    Some(path) => self.heaps.set(id, &heap, sample, path),
                    None => self.lost = self.lost.saturating_add(1),
                }
                self.events = self.events.saturating_add(1);
            }
        }
        Ok(())
    }

    pub fn finish(mut self, options: &ReadOptions) -> Result<Builder> {
        self.lose(
            self.heaps.unfinished.values().flatten().map(|heap| heap.samples.len() as u64).sum(),
        );
        let Self { mut builder, names, .. } = self;
        let stack_of = self.stacks.resolve(&mut builder.tables, options)?;
        let (of_process, of_thread) = (|pid| names.of_process(pid), |ids| names.of_thread(ids));
        let rooted = |builder: &mut Builder, context: Context| -> ContextId {
            builder.tables.contexts.intern(Context { usual_root: context.process, ..context })
        };
        let (origin, mut finder) =
            (self.times.map_or(0, |(first, _)| first), MetricFinder::default());
        self.times
            .into_iter()
            .flat_map(<[i64; 2]>::from)
            .for_each(|time| builder.saw_time(time.abs_diff(origin)));
        for ((name, path, thread, time), count) in self.samples {
            let name = builder.tables.texts[name].to_owned();
            let metric = finder.id(&mut builder.tables, &name, &Unit::count("samples"));
            let place = (stack_of(path), rooted(&mut builder, of_thread(thread)));
            builder.add_sample(
                metric,
                place,
                (count.into(), count),
                Some(time.unwrap_or(origin).abs_diff(origin)),
            );
        }
        builder.warnings.extend(self.losses.into_iter().map(Warning::lost));
        self.heaps.for_each_amount(|name, unit, pid, path, amount| {
            let metric = finder.id(&mut builder.tables, name, &unit);
            let place = (stack_of(path), rooted(&mut builder, of_process(pid)));
            if amount > 0 {
                builder.add_sample(metric, place, (amount.into(), 0), None);
            }
        });
        builder.needs_only_first_metric &= builder.tables.metrics.is_empty();
        let threads =
            Vec::from_iter(self.event_stacks.iter().map(|it| self.slices.thread_of(it.1)));
        self.slices.play(&mut builder, origin, of_thread);
        for ((path, _, time, weight), thread) in self.event_stacks.into_iter().zip(threads) {
            let context = rooted(&mut builder, thread.map(of_thread).unwrap_or_default());
            let counted = ("event_stacks", Unit::count("events"), 1.into());
            let weighed =
                weight.and_then(json::decimal).map(|it| ("event_weight", Unit::Unstated, it));
            for (name, unit, amount) in weighed.into_iter().chain([counted]) {
                let metric = finder.id(&mut builder.tables, name, &unit);
                let time = Some(time.abs_diff(origin));
                builder.add_sample(metric, (stack_of(path), context), (amount, 1), time);
            }
        }
        builder.tables.metrics.retain(|metric| !metric.is_unused());
        if self.lost > 0 {
            let share = rough_share(self.lost as f64, self.events as f64);
            let message = format!(
                "samples and events that are lost, or cannot be read: {} ({share} of all)",
                self.lost
            );
            builder.warnings.push(Warning::lost(message).with_hint("a larger buffer loses fewer"));
        }
        if builder.tables.metrics.is_empty() {
            let heap_graph =
                if self.has_heap_graph { ", which a Java heap dump is not" } else { "" };
            builder.warnings.push(Warning::advice(format!(
                "only stack samples, heap profiles and slices are drawn{heap_graph}"
            )));
        }
        Ok(builder)
    }
}

/// Samples of different events don't add up. Those of a clock are the usual ones.
fn metric_of(timebase: &Timebase) -> String {
    match (&timebase.tracepoint, timebase.counter) {
        _ if !timebase.name.is_empty() => decoded(&timebase.name).into_owned(),
        (Some(tracepoint), _) => decoded(&tracepoint.name).into_owned(),
        (None, 0 | 1 | 3) => "samples".to_owned(),
        (None, 2) => "page-faults".to_owned(),
        (None, 10) => "cycles".to_owned(),
        (None, 11) => "instructions".to_owned(),
        (None, counter) => format!("counter-{counter}"),
    }
}
