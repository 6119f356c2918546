//! What Python 3.15's `profiling.sampling` writes with `--binary`. CPython's
//! `InternalDocs/profiling_binary_format.md` describes it.
//!
//! After a header come the samples, each a change to its thread's last stack, then the strings, the
//! frames and a footer.

use ahash::AHashMap;

use crate::codec::cursor::Cursor;
use crate::error::{Error, Position, Result};
use crate::model::{Context, Decimal, Frame, FrameKind, StackId, Tables, Unit, check_depth};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::cautions::newer_version;
use crate::read::build::site::Site;
use crate::read::input::JOINED;
use crate::read::input::source::Source;
use crate::read::input::text::decoded;

const HEADER_BYTES: usize = 64;
const FOOTER_BYTES: usize = 32;
const VERSION: u32 = 1;

/// The script by which the profiler starts a program.
const LAUNCHER: &str = "_sync_coordinator.py";

pub fn sniff(head: &[u8]) -> bool {
    matches!(head, [b'H', b'C', b'A', b'T', _, 0, 0, 0, ..])
}

struct File<'a> {
    version: u32,
    microseconds: u64,
    mode: u32,
    samples: &'a [u8],
    /// The launcher's are left out.
    frames: Vec<Option<Frame>>,
}

impl<'a> File<'a> {
    fn parse(bytes: &'a [u8], tables: &mut Tables) -> Option<Self> {
        let at = |offset: u64| bytes.get(usize::try_from(offset).ok()?..).map(Cursor);
        let mut footer = Cursor(bytes.last_chunk::<FOOTER_BYTES>()?);
        let (string_count, frame_count) = (footer.u32()?, footer.u32()?);
        footer.u64().filter(|&length| length == bytes.len() as u64)?;
        let (strings_start, frames_start) = (at(40)?.u64()?, at(48)?.u64()?);
        let (mut strings, mut frames) = (at(strings_start)?, at(frames_start)?);
        let mut string = || strings.varint().and_then(|length| strings.bytes(length)).map(decoded);
        let strings = (0..string_count).map(|_| string()).collect::<Option<Vec<_>>>()?;
        let mut frame = || {
            let mut string = || strings.get(usize::try_from(frames.varint()?).ok()?);
            let (file, name, zigzag) = (string()?, string()?, frames.varint()?);
            let _end_and_columns = [frames.varint()?, frames.varint()?, frames.varint()?];
            let _opcode = frames.u8()?;
            let line = if zigzag % 2 == 0 { (zigzag / 2) as u32 } else { 0 };
            let site = Site { file: if file == "~" { "" } else { file }, line, ..Site::default() };
            Some((!file.ends_with(LAUNCHER)).then(|| site.frame(tables, name, FrameKind::Script)))
        };
        Some(Self {
            version: at(4)?.u32()?,
            microseconds: at(20)?.u64()?,
            mode: at(60)?.u32()? & 7,
            samples: bytes.get(HEADER_BYTES..strings_start as usize)?,
            frames: (0..frame_count).map(|_| frame()).collect::<Option<_>>()?,
        })
    }
}

#[derive(Default)]
struct Thread {
    /// The stack up to each of its frames.
    stacks: Vec<StackId>,
    microseconds: u64,
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (bytes, mut builder) = (source.read_whole()?, options.builder());
    let damaged = |byte: usize, message| Error::malformed(Position::Byte(byte as u64), message);
    let file = File::parse(&bytes, &mut builder.tables).ok_or_else(|| {
        damaged(bytes.len(), "its tables are not where they should be")
            .with_hint(format!("the profiler writes them when it ends; {JOINED}"))
    })?;
    if file.version > VERSION {
        builder.warnings.push(newer_version("Python's sampling profile", file.version, VERSION));
    }
    let samples = Source::new(file.samples, None).map_err(Error::reading)?.read_whole()?;
    let name = match file.mode {
        2 => "cpu",
        3 => "gil",
        5 => "exception",
        _ => "wall",
    };
    let metric = builder.tables.metric_id(name, &Unit::Nanoseconds);
    let interval = Decimal { digits: u128::from(file.microseconds) * 1_000, scale: 0 };
    let (mut rest, mut threads) = (Cursor(&samples), AHashMap::<_, Thread>::new());
    builder.saw_time(0);
    while !rest.0.is_empty() {
        let mut add_record = || {
            let (tid, interpreter) = (rest.u64()?, rest.u32()?);
            let thread = threads.entry((tid, interpreter)).or_default();
            let steps = thread.advance(&mut rest, &file.frames, &mut builder.tables)?;
            let context = Context { tid: Some(tid.cast_signed()), ..Context::default() };
            let stack = thread.stacks.last().copied().unwrap_or(StackId::EMPTY);
            let place = (stack, builder.tables.contexts.intern(context));
            for step in steps {
                thread.microseconds = thread.microseconds.saturating_add(step);
                let time = thread.microseconds.saturating_mul(1_000);
                builder.add_sample(metric, place, (interval, 1), Some(time));
            }
            Some(thread.stacks.len())
        };
        check_depth(add_record().ok_or_else(|| damaged(HEADER_BYTES, "its samples are damaged"))?)?;
        builder.tables.check_size()?;
    }
    Ok(builder)
}

impl Thread {
    /// Applies one record, and returns the microseconds before each of its samples.
    fn advance(
        &mut self,
        record: &mut Cursor,
        frames: &[Option<Frame>],
        tables: &mut Tables,
    ) -> Option<Vec<u64>> {
        let encoding = record.u8()?;
        let count = if encoding == 0 { record.varint()? } else { 1 };
        let steps = (0..count).map(|_| record.varint().filter(|_| record.u8().is_some()));
        let steps = steps.collect();
        let kept = match encoding {
            0 => return steps,
            1 => 0,
            2 => record.varint()? as usize,
            3 => self.stacks.len().checked_sub(record.varint()? as usize)?,
            _ => return None,
        };
        self.stacks.truncate(kept);
        let added = (0..record.varint()?).map(|_| frames.get(record.varint()? as usize).copied());
        for frame in added.collect::<Option<Vec<_>>>()?.into_iter().rev() {
            let caller = self.stacks.last().copied().unwrap_or(StackId::EMPTY);
            self.stacks.push(tables.stacks.extend(caller, frame));
        }
        steps
    }
}
