//! The protobuf trace of `simpleperf report-sample --protobuf`, which Android Studio saves too.
//!
//! The messages are those of simpleperf's `cmd_report_sample.proto`. Files, threads and events come
//! after the samples that refer to them, so the trace is read twice.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use ahash::AHashMap;
use prost::Message;

use super::advice;
use super::modules::add_function;
use super::simpleperf::{self, Role};
use super::weights::{self, Taken, Weights};
use crate::codec::cursor::Cursor;
use crate::error::{Error, Position, Result, Warning, rough_share};
use crate::model::Metric;
use crate::model::{Context, Frame, StackId, Tables};
use crate::names::module;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::cautions::{after_the_end, newer_version};
use crate::read::input::source::Source;

const MAGIC: &[u8] = b"SIMPLEPERF";
/// The magic, and a version in 16 bits.
const HEADER_BYTES: u64 = 12;
const VERSION: u16 = 1;

#[derive(Message)]
struct Record {
    #[prost(message, optional, tag = "1")]
    sample: Option<Sample>,
}

/// The other records. Decoding them apart lets the first pass skip the samples.
#[derive(Message)]
struct Definition {
    #[prost(message, optional, tag = "2")]
    losses: Option<Losses>,
    #[prost(message, optional, tag = "3")]
    file: Option<Library>,
    #[prost(message, optional, tag = "4")]
    thread: Option<Thread>,
    #[prost(message, optional, tag = "5")]
    meta: Option<Meta>,
    #[prost(message, optional, tag = "6")]
    switch: Option<Switch>,
}

#[derive(Message)]
struct Sample {
    #[prost(uint64, tag = "1")]
    time: u64,
    #[prost(int32, tag = "2")]
    tid: i32,
    /// Innermost first.
    #[prost(message, repeated, tag = "3")]
    chain: Vec<Entry>,
    #[prost(uint64, tag = "4")]
    period: u64,
    #[prost(uint32, tag = "5")]
    event: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Message)]
struct Entry {
    #[prost(uint64, tag = "1")]
    address: u64,
    #[prost(uint32, tag = "2")]
    file: u32,
    /// An index into the file's symbols, or -1.
    #[prost(int32, tag = "3")]
    symbol: i32,
    /// 1 for an interpreted method, 2 for a compiled one.
    #[prost(int32, tag = "4")]
    execution: i32,
}

#[derive(Message)]
struct Switch {
    #[prost(bool, tag = "1")]
    is_in: bool,
    #[prost(uint64, tag = "2")]
    time: u64,
    #[prost(uint32, tag = "3")]
    tid: u32,
}

#[derive(Message)]
struct Losses {
    #[prost(uint64, tag = "2")]
    lost: u64,
}

#[derive(Message)]
struct Library {
    #[prost(uint32, tag = "1")]
    id: u32,
    #[prost(string, tag = "2")]
    path: String,
    #[prost(string, repeated, tag = "3")]
    symbols: Vec<String>,
}

#[derive(Message)]
struct Thread {
    #[prost(uint32, tag = "1")]
    tid: u32,
    #[prost(uint32, tag = "2")]
    pid: u32,
    #[prost(string, tag = "3")]
    name: String,
}

#[derive(Message)]
struct Meta {
    #[prost(string, repeated, tag = "1")]
    events: Vec<String>,
    #[prost(string, tag = "2")]
    app: String,
    #[prost(bool, tag = "6")]
    traces_off_cpu: bool,
}

pub fn sniff(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

pub fn read(mut source: Source, options: &ReadOptions) -> Result<Builder> {
    let version = source
        .head(HEADER_BYTES as usize)
        .map_err(Error::reading)?
        .get(MAGIC.len()..)
        .and_then(|rest| Cursor(rest).u16());
    let mut file = source.into_seekable()?;
    let mut trace = Trace::default();
    let ending = for_each_record(&mut file, |definition| trace.define(definition))?;

    trace.switches_in.values_mut().for_each(|times| times.sort_unstable());

    let mut builder = options.builder();
    let events = trace
        .meta
        .events
        .iter()
        .map(String::as_str)
        .chain(trace.meta.events.is_empty().then_some("events"))
        .map(|event| (event, true));
    let mut weights = Weights::new(
        &mut builder.tables,
        events,
        options.metric.as_deref(),
        trace.meta.traces_off_cpu,
    );
    let (mut known, mut frames, mut damaged) = (AHashMap::new(), Vec::new(), 0);
    for_each_record(&mut file, |Record { sample }| {
        let Some(sample) = sample.filter(|_| builder.tables.fits(1)) else { return };
        if sample.event as usize >= trace.meta.events.len().max(1) {
            return damaged += 1;
        }
        frames.clear();
        frames.extend(sample.chain.iter().map(|&entry| {
            *known.entry(entry).or_insert_with(|| trace.frame(&mut builder.tables, entry, options))
        }));
        simpleperf::simplify(&mut frames, &builder.tables, options.art_frames);
        let (stack, context) = (
            weights::stack_of(&mut builder.tables, StackId::EMPTY, &frames),
            trace.context(&mut builder.tables, sample.tid.into()),
        );
        let taken = Taken {
            event: sample.event as usize,
            pid: context.pid.unwrap_or(-1),
            tid: sample.tid.into(),
            time: Some(sample.time),
            period: sample.period,
            context: builder.tables.contexts.intern(context),
            readings: Vec::new(),
        };
        weights.add(&mut builder, &taken, stack);
        if let Some(time) =
            trace.next_switch_in(taken.tid, sample.time).filter(|_| weights.is_switch(taken.event))
        {
            weights.runs(&mut builder, taken.tid, time);
        }
    })?;

    builder.tables.metrics.retain(|metric| !metric.is_unused());
    builder.facts.extend((!trace.meta.app.is_empty()).then_some(("App", trace.meta.app)));
    let samples = builder.tables.metrics.iter().filter_map(Metric::samples).max().unwrap_or(0);
    let damage = (damaged > 0).then(|| {
        let share = rough_share(damaged as f64, (damaged + samples) as f64);
        Warning::lost(format!(
            "samples of an event that is never defined: {damaged} ({share} of all)"
        ))
    });
    let newer = version
        .filter(|&version| version > VERSION)
        .map(|version| newer_version("simpleperf's trace", version, VERSION));
    builder.warnings.extend(
        [ending, damage, newer, advice::on_losses(&builder.tables, trace.lost)]
            .into_iter()
            .flatten(),
    );
    Ok(builder)
}

/// Decodes each record, which follows its size. Returns a warning if the file ends too soon or too late.
fn for_each_record<M: Message + Default>(
    file: &mut File,
    mut visit: impl FnMut(M),
) -> Result<Option<Warning>> {
    let mut position = file.seek(SeekFrom::Start(HEADER_BYTES)).map_err(Error::reading)?;
    let (mut file, mut bytes) = (BufReader::new(file), Vec::new());
    loop {
        let mut size = [0; 4];
        let size = file.read_exact(&mut size).map(|()| u64::from(u32::from_le_bytes(size)));
        bytes.clear();
        match size {
            Ok(0) => {
                return Ok(file
                    .fill_buf()
                    .is_ok_and(|rest| !rest.is_empty())
                    .then(|| after_the_end(position + 4)));
            }
            Ok(size)
                if file.by_ref().take(size).read_to_end(&mut bytes).map_err(Error::reading)?
                    as u64
                    == size => {}
            _ => {
                let message = "the trace ends early, so the names at its end may be missing";
                return Ok(Some(Warning::skipped_rest(position, message)));
            }
        }
        visit(
            M::decode(&*bytes)
                .map_err(|cause| Error::malformed(Position::Byte(position), cause.to_string()))?,
        );
        position += 4 + bytes.len() as u64;
    }
}

/// What samples refer to.
#[derive(Default)]
struct Trace {
    files: AHashMap<u32, Library>,
    threads: AHashMap<i64, Thread>,
    meta: Meta,
    lost: u64,
    /// When each thread got a CPU. The writer holds some samples back, so these can come before them.
    switches_in: AHashMap<i64, Vec<u64>>,
}

impl Trace {
    fn next_switch_in(&self, tid: i64, time: u64) -> Option<u64> {
        let times = self.switches_in.get(&tid)?;
        times.get(times.partition_point(|&earlier| earlier < time)).copied()
    }

    fn define(&mut self, Definition { losses, file, thread, meta, switch }: Definition) {
        if let Some(switch) = switch.filter(|switch| switch.is_in) {
            self.switches_in.entry(switch.tid.into()).or_default().push(switch.time);
        }
        self.files.extend(file.map(|file| (file.id, file)));
        self.threads.extend(thread.map(|thread| (thread.tid.into(), thread)));
        self.lost = losses.map_or(self.lost, |losses| losses.lost);
        self.meta = meta.unwrap_or_else(|| std::mem::take(&mut self.meta));
    }

    fn frame(&self, tables: &mut Tables, entry: Entry, options: &ReadOptions) -> (Frame, Role) {
        let file = self.files.get(&entry.file);
        let path = file.map(|file| file.path.as_str()).filter(|path| *path != "unknown");
        let symbol = file.and_then(|file| file.symbols.get(usize::try_from(entry.symbol).ok()?));
        let name = match symbol {
            Some(symbol) => simpleperf::name(symbol, options.raw_names),
            None if options.raw_names => simpleperf::raw_placeholder(path, entry.address),
            None => module::placeholder(path, None),
        };
        let path = path.unwrap_or_default();
        let role = if entry.execution == 2 {
            Role::Jit
        } else {
            Role::of(path, &name, entry.execution == 1)
        };
        (add_function(tables, &name, path, role.kind()).into(), role)
    }

    fn context(&self, tables: &mut Tables, tid: i64) -> Context {
        let pid = self.threads.get(&tid).map(|thread| i64::from(thread.pid));
        let mut name = |tid| self.threads.get(&tid).map(|thread| tables.texts.intern(&thread.name));
        let (thread, process) = (name(tid), pid.and_then(&mut name));
        let thread = thread.or_else(|| Some(tables.texts.intern("unknown")));
        Context {
            process: process.or(thread),
            pid,
            thread,
            tid: Some(tid),
            usual_root: thread,
            ..Context::default()
        }
    }
}
