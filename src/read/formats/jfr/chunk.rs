//! A recording is a series of chunks, each with its own types, constants and events.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use tempfile::SpooledTempFile;

use super::schema::Schema;
use super::values::{Damage, Parsed, Values};
use crate::codec::cursor::Cursor;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::limits::MAX_RECORD_BYTES;
use crate::read::input::source::{copy_to_temporary_file, read_fully};

pub const MAGIC: &[u8] = b"FLR\0";
pub const NEWEST_VERSION: (u64, u64) = (2, 1);
const HEADER_BYTES: usize = 68;
const METADATA_TYPE: u64 = 0;

/// The types come after the events that need them, so a chunk is read twice. The JDK's are about
/// 12 MB; a larger one waits in a temporary file, so that memory doesn't follow its size.
const MAX_BYTES_IN_MEMORY: usize = 16 << 20;

/// What comes next in a recording.
pub enum Next {
    Chunk(Box<Chunk>),
    End,
    /// Why the rest can't be read.
    Unfinished(&'static str),
}

pub struct Chunk {
    /// Its place in the file, and its length.
    start: u64,
    pub size: u64,
    /// The major and the minor one.
    pub version: (u64, u64),
    metadata_offset: u64,
    pub start_nanoseconds: u64,
    pub nanoseconds: u64,
    /// The same moment as its events count time.
    start_ticks: u64,
    ticks_per_second: u64,
    /// All that follows the header.
    body: BufReader<SpooledTempFile>,
}

impl Chunk {
    /// A number of ticks in nanoseconds.
    pub fn duration(&self, ticks: u128) -> u128 {
        ticks.saturating_mul(1_000_000_000) / u128::from(self.ticks_per_second)
    }

    /// The time stamp of an event in nanoseconds. One that lasts may have begun in an earlier chunk.
    pub fn time_of(&self, ticks: u64) -> u64 {
        let offset = self.duration(ticks.abs_diff(self.start_ticks).into());
        let offset = offset.try_into().unwrap_or(u64::MAX);
        match ticks < self.start_ticks {
            true => self.start_nanoseconds.saturating_sub(offset),
            false => self.start_nanoseconds.saturating_add(offset),
        }
    }

    /// Takes the chunk that begins at byte `start` from the stream.
    pub fn next(stream: &mut impl Read, start: u64) -> Result<Next> {
        let mut header = [0; HEADER_BYTES];
        let length = read_fully(stream, &mut header).map_err(Error::reading)?;
        if length == 0 {
            return Ok(Next::End);
        } else if !header.starts_with(&MAGIC[..length.min(MAGIC.len())]) {
            return Ok(Next::Unfinished("no chunk starts here"));
        } else if length < HEADER_BYTES {
            return Ok(Next::Unfinished("the file ends inside this chunk"));
        }
        let field = |at: usize, bytes: usize| {
            header[at..at + bytes].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
        };
        if !matches!(field(4, 2), 1 | 2) {
            let message = format!(
                "this is version {}.{} of the JFR format, and flamesmith reads 1 and 2",
                field(4, 2),
                field(6, 2)
            );
            return Err(Error::new(ErrorKind::UnknownFormat, message)
                .with_hint("record with OpenJDK 8u262 or later"));
        }
        let (size, metadata_offset, ticks_per_second) = (field(8, 8), field(24, 8), field(56, 8));
        if metadata_offset == 0 {
            return Ok(Next::Unfinished("this chunk was still being written"));
        } else if !(HEADER_BYTES as u64..size).contains(&metadata_offset) || ticks_per_second == 0 {
            return Err(damaged(start, Damage("the chunk's header contradicts itself")));
        }

        let body_bytes = size - HEADER_BYTES as u64;
        let mut body = SpooledTempFile::new(if body_bytes <= MAX_BYTES_IN_MEMORY as u64 {
            usize::MAX
        } else {
            0
        });
        if copy_to_temporary_file(&mut stream.take(body_bytes), &mut body)? < body_bytes {
            return Ok(Next::Unfinished("the file ends inside this chunk"));
        }
        let (start_nanoseconds, nanoseconds, start_ticks) =
            (field(32, 8), field(40, 8), field(48, 8));
        let body = BufReader::with_capacity(256 << 10, body);
        Ok(Next::Chunk(Box::new(Self {
            start,
            size,
            version: (field(4, 2), field(6, 2)),
            metadata_offset,
            start_nanoseconds,
            nanoseconds,
            start_ticks,
            ticks_per_second,
            body,
        })))
    }

    pub fn schema(&mut self) -> Result<Schema> {
        let mut schema = Schema::default();
        self.seek(self.metadata_offset)?;
        self.record(self.metadata_offset, |type_id, cursor| match type_id {
            METADATA_TYPE => Schema::parse(cursor).map(|parsed| schema = parsed),
            _ => Err(Damage("the metadata is not where the header says")),
        })?;
        Ok(schema)
    }

    /// Calls `visit` with the type id and the rest of each record.
    pub fn for_each_record(
        &mut self,
        mut visit: impl FnMut(u64, Cursor) -> Parsed<()>,
    ) -> Result<()> {
        let mut offset = HEADER_BYTES as u64;
        self.seek(offset)?;
        while offset < self.size {
            offset += self.record(offset, &mut visit)?;
        }
        Ok(())
    }

    fn seek(&mut self, offset: u64) -> Result<()> {
        self.body
            .seek(SeekFrom::Start(offset - HEADER_BYTES as u64))
            .map(drop)
            .map_err(Error::reading)
    }

    /// Visits the record that the body stands at, and returns its size.
    #[inline]
    fn record(
        &mut self,
        offset: u64,
        visit: impl FnOnce(u64, Cursor) -> Parsed<()>,
    ) -> Result<u64> {
        let (position, room) = (self.start + offset, self.size - offset);
        let parse = |record: &[u8]| {
            let mut cursor = Cursor(record);
            let (_size, type_id) = (cursor.number()?, cursor.number()?);
            visit(type_id, cursor)
        };
        let buffered = self.body.fill_buf().map_err(Error::reading)?;
        let size = Cursor(buffered).number().ok().and_then(|size| usize::try_from(size).ok());
        if let Some(record) = size.and_then(|size| buffered.get(..size)) {
            let size = record.len();
            parse(record).map_err(|damage| damaged(position, damage))?;
            self.body.consume(size);
            return Ok(size as u64);
        }
        let record = self.copy_record(offset, room)?;
        parse(&record).map_err(|damage| damaged(position, damage))?;
        Ok(record.len() as u64)
    }

    /// Reads a record that runs past the end of the buffer.
    #[cold]
    fn copy_record(&mut self, offset: u64, room: u64) -> Result<Vec<u8>> {
        let mut longest_size = [0; 9];
        read_fully(&mut self.body, &mut longest_size).map_err(Error::reading)?;
        let size = Cursor(&longest_size).number().unwrap_or(u64::MAX);
        if size > room.min(MAX_RECORD_BYTES as u64) {
            return Err(damaged(
                self.start + offset,
                Damage("a record is longer than its chunk, or than the limit"),
            ));
        }
        self.seek(offset)?;
        let mut record = vec![0; size as usize];
        self.body.read_exact(&mut record).map_err(Error::reading)?;
        Ok(record)
    }
}

fn damaged(position: u64, Damage(what): Damage) -> Error {
    Error::malformed(Position::Byte(position), format!("the recording is damaged: {what}"))
        .with_hint("copy the file again in binary mode, or record again")
}
