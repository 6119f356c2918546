//! A recording is a series of chunks, each with its own types, constants and events.

use std::io::Read;

use super::values::Damage;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::read::input::source::read_fully;

pub const MAGIC: &[u8] = b"FLR\0";
pub const NEWEST_VERSION: (u64, u64) = (2, 1);
pub const HEADER_BYTES: usize = 68;

/// What comes next in a recording.
pub enum Next {
    Chunk(Chunk),
    End,
    /// Why the rest can't be read.
    Unfinished(&'static str),
}

#[derive(Clone, Copy)]
pub struct Chunk {
    /// Its place in the file, and its length.
    pub start: u64,
    pub size: u64,
    /// The major and the minor one.
    pub version: (u64, u64),
    pub metadata_offset: u64,
    pub start_nanoseconds: u64,
    pub nanoseconds: u64,
    /// The same moment as its events count time.
    start_ticks: u64,
    ticks_per_second: u64,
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

    /// Takes the header of the chunk that begins at byte `start` from the stream.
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

        let (start_nanoseconds, nanoseconds, start_ticks) =
            (field(32, 8), field(40, 8), field(48, 8));

        Ok(Next::Chunk(Self {
            start,
            size,
            version: (field(4, 2), field(6, 2)),
            metadata_offset,
            start_nanoseconds,
            nanoseconds,
            start_ticks,
            ticks_per_second,
        }))
    }
}

pub fn damaged(position: u64, Damage(what): Damage) -> Error {
    Error::malformed(Position::Byte(position), format!("the recording is damaged: {what}"))
        .with_hint("copy the file again in binary mode, or record again")
}
