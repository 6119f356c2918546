//! The records of one chunk. Its types come after the events that need them, so it is read twice.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use super::chunk::{Chunk, HEADER_BYTES, Next, damaged};
use super::values::{Damage, Parsed, Values};
use crate::codec::cursor::Cursor;
use crate::error::{Error, Result};
use crate::limits::MAX_RECORD_BYTES;
use crate::read::input::source::{read_fully, temporary_copy};

/// The JDK's chunks are about 12 MB. A larger one waits in a temporary file, so that memory doesn't
/// follow its size. WebAssembly has no files.
const MAX_BYTES_IN_MEMORY: u64 = if cfg!(target_family = "wasm") { 1 << 30 } else { 16 << 20 };

/// How much of such a file is read at a time.
const WINDOW_BYTES: u64 = 256 << 10;

/// No number is longer.
const SIZE_BYTES: u64 = 9;

/// All that follows a chunk's header.
#[derive(Default)]
pub struct Body {
    /// The bytes from `start` on: all of them, unless there is a file.
    window: Vec<u8>,
    start: u64,
    file: Option<File>,
}

impl Body {
    /// Takes the chunk that begins at byte `start` from the stream, and keeps its records.
    pub fn next_chunk(&mut self, stream: &mut impl Read, start: u64) -> Result<Next> {
        Ok(match Chunk::next(stream, start)? {
            Next::Chunk(chunk) if !self.fill(stream, chunk.size - HEADER_BYTES as u64)? => {
                Next::Unfinished("the file ends inside this chunk")
            }
            next => next,
        })
    }

    /// Takes the next `length` bytes, and returns whether there were as many.
    fn fill(&mut self, stream: &mut impl Read, length: u64) -> Result<bool> {
        (self.start, self.file) = (0, None);
        if length <= MAX_BYTES_IN_MEMORY {
            self.window.resize(length as usize, 0);
            return Ok(
                read_fully(stream, &mut self.window).map_err(Error::reading)? as u64 == length
            );
        }
        let (file, copied) = temporary_copy(&mut stream.take(length))?;
        self.window.clear();
        self.file = Some(file);
        Ok(copied == length)
    }

    /// Calls `visit` with the type id and the rest of each record.
    pub fn for_each_record(
        &mut self,
        chunk: &Chunk,
        mut visit: impl FnMut(u64, Cursor) -> Parsed<()>,
    ) -> Result<()> {
        let mut offset = HEADER_BYTES as u64;
        while offset < chunk.size {
            offset += self.record(chunk, offset, &mut visit)?;
        }
        Ok(())
    }

    /// Visits the record at an offset in the chunk, and returns its size.
    #[inline]
    pub fn record(
        &mut self,
        chunk: &Chunk,
        offset: u64,
        visit: impl FnOnce(u64, Cursor) -> Parsed<()>,
    ) -> Result<u64> {
        let (place, room) = (offset - HEADER_BYTES as u64, chunk.size - offset);
        let size =
            Cursor(self.bytes(place, SIZE_BYTES.min(room), room)?).number().unwrap_or(u64::MAX);
        let damaged = |damage| damaged(chunk.start + offset, damage);
        if size > room.min(MAX_RECORD_BYTES as u64) {
            return Err(damaged(Damage("a record is longer than its chunk, or than the limit")));
        }
        let mut cursor = Cursor(self.bytes(place, size, room)?);
        let type_id = cursor.number().and_then(|_size| cursor.number());
        type_id.and_then(|type_id| visit(type_id, cursor)).map_err(damaged)?;
        Ok(size)
    }

    /// The bytes at a place that has `room` of them before the end.
    #[inline]
    fn bytes(&mut self, place: u64, length: u64, room: u64) -> Result<&[u8]> {
        if place < self.start || place + length > self.start + self.window.len() as u64 {
            self.load(place, length.max(WINDOW_BYTES).min(room)).map_err(Error::reading)?;
        }
        Ok(&self.window[(place - self.start) as usize..][..length as usize])
    }

    #[cold]
    fn load(&mut self, start: u64, length: u64) -> std::io::Result<()> {
        let file = self.file.as_mut().expect("a body in memory is whole");
        self.start = file.seek(SeekFrom::Start(start))?;
        self.window.resize(length as usize, 0);
        file.read_exact(&mut self.window)
    }
}
