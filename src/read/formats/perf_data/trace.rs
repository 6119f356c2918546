//! The protobuf trace of `simpleperf report-sample --protobuf`, which Android Studio saves too.
//!
//! The messages are those of simpleperf's `cmd_report_sample.proto`. Files, threads and events come
//! after the samples that refer to them, so the trace is read twice.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

use ahash::AHashMap;
use prost::Message;

use super::advice;
use super::modules::add_function;
use super::simpleperf::{self, Role};
use super::weights::{self, Placed, Weights};
use crate::error::{Error, Position, Result, Warning};
use crate::model::{Context, Frame, StackId, Tables};
use crate::names::module;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::source::Source;

const MAGIC: &[u8] = b"SIMPLEPERF";
/// The magic, and a version in 16 bits.
const HEADER_BYTES: u64 = 12;

#[derive(Message)]
struct Record {
    #[prost(message, optional, tag = "1")]
    sample: Option<Sample>,
    #[prost(message, optional, tag = "6")]
    switch: Option<Switch>,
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

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut file = source.into_seekable().map_err(Error::reading)?;
    let mut trace = Trace::default();
    let cut = for_each_record(&mut file, |definition| trace.define(definition))?;

    let mut builder = options.builder();
    let events = trace
        .meta
        .events
        .iter()
        .map(String::as_str)
        .chain(trace.meta.events.is_empty().then_some("events"));
    let mut weights = Weights::new(
        &mut builder.tables,
        events,
        options.metric.as_deref(),
        trace.meta.traces_off_cpu,
    );
    let (mut known, mut frames, mut damaged) = (AHashMap::new(), Vec::new(), 0);
    for_each_record(&mut file, |Record { sample, switch }| {
        if let Some(switch) = switch.filter(|switch| switch.is_in) {
            weights.runs(&mut builder, switch.tid.into(), switch.time);
        }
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
        let placed = Placed {
            tid: sample.tid.into(),
            time: Some(sample.time),
            stack,
            context: builder.tables.contexts.intern(context),
        };
        weights.add(&mut builder, sample.event as usize, &placed, sample.period);
    })?;

    builder.tables.metrics.retain(|metric| !metric.is_unused());
    builder.facts.extend((!trace.meta.app.is_empty()).then_some(("App", trace.meta.app)));
    let cut = cut.map(|position| {
        Warning::skipped(position, "the trace ends early, so the names at its end may be missing")
    });
    let damage = (damaged > 0)
        .then(|| Warning::lost(format!("samples of an event that is never defined: {damaged}")));
    builder.warnings.extend(cut.into_iter().chain(damage).chain(advice::on_losses(trace.lost)));
    Ok(builder)
}

/// Decodes each record, which follows its size. Returns where the file ends, if it ends too soon.
fn for_each_record<M: Message + Default>(
    file: &mut File,
    mut visit: impl FnMut(M),
) -> Result<Option<Position>> {
    let mut position = file.seek(SeekFrom::Start(HEADER_BYTES)).map_err(Error::reading)?;
    let (mut file, mut bytes) = (BufReader::new(file), Vec::new());
    loop {
        let mut size = [0; 4];
        let size = file.read_exact(&mut size).map(|()| u64::from(u32::from_le_bytes(size)));
        bytes.clear();
        match size {
            Ok(0) => return Ok(None),
            Ok(size)
                if file.by_ref().take(size).read_to_end(&mut bytes).map_err(Error::reading)?
                    as u64
                    == size => {}
            _ => return Ok(Some(Position::Byte(position))),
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
}

impl Trace {
    fn define(&mut self, Definition { losses, file, thread, meta }: Definition) {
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
