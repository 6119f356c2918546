//! The records of a recording, decompressed and rejoined.

use std::io::{self, BufRead, Read};

use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer};

use crate::codec::cursor::Cursor;
use crate::limits::MAX_RECORD_BYTES;
use crate::read::input::source::read_fully;

/// The types of record.
pub mod kind {
    pub const MMAP: u32 = 1;
    pub const LOST: u32 = 2;
    pub const COMM: u32 = 3;
    pub const FORK: u32 = 7;
    pub const SAMPLE: u32 = 9;
    pub const MMAP2: u32 = 10;
    pub const LOST_SAMPLES: u32 = 13;
    pub const SWITCH: u32 = 14;
    pub const SWITCH_CPU_WIDE: u32 = 15;
    pub const KERNEL_SYMBOL: u32 = 17;
    pub const DEFERRED_CHAIN: u32 = 22;
    /// From here on they are the recorder's and not the kernel's, and have no time.
    pub const ATTRIBUTE: u32 = 64;
    pub const TRACING_DATA: u32 = 66;
    pub const BUILD_ID: u32 = 67;
    pub const FINISHED_ROUND: u32 = 68;
    pub const AUX_TRACE: u32 = 71;
    pub const FEATURE: u32 = 80;
    pub const COMPRESSED: u32 = 81;
    pub const COMPRESSED_ALIGNED: u32 = 83;
    /// From here on they are simpleperf's, whose size has 32 bits.
    pub const SIMPLEPERF: u32 = 32768;
    pub const KERNEL_SYMBOLS: u32 = 32769;
    pub const SPLIT: u32 = 32772;
    pub const SPLIT_END: u32 = 32773;
    pub const EVENT_IDS: u32 = 32774;
}

const HEADER_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub kind: u32,
    pub misc: u16,
    pub body: Cursor<'a>,
}

/// Why the records end early.
pub enum Stop {
    Io(io::Error),
    Damage(&'static str),
    /// Another recording has been joined to this one.
    NextRecording,
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

const CUT_SHORT: Stop = Stop::Damage("the file ends inside a record");

/// A record's type, its flags and the size of its body.
fn parse_header(header: &[u8; HEADER_BYTES]) -> Result<(u32, u16, usize), Stop> {
    let mut bytes = Cursor(header);
    let (kind, misc, size) =
        (bytes.u32().unwrap_or(0), bytes.u16().unwrap_or(0), bytes.u16().unwrap_or(0));
    let size =
        usize::from(size) | if kind >= kind::SIMPLEPERF { usize::from(misc) << 16 } else { 0 };
    let body = size.checked_sub(HEADER_BYTES).filter(|&body| body <= MAX_RECORD_BYTES);
    Ok((kind, misc, body.ok_or(Stop::Damage("a record has an impossible size"))?))
}

/// Reads records from a stream.
pub struct Stream<R> {
    reader: R,
    /// Where the current record starts in the file.
    pub position: u64,
    decoder: Option<Decoder<'static>>,
    /// The start of a record whose end is in the next compressed one.
    decompressed: Vec<u8>,
    /// The parts so far of a record that simpleperf split.
    split: Vec<u8>,
}

impl<R: BufRead> Stream<R> {
    pub fn new(reader: R, position: u64) -> Self {
        Self { reader, position, decoder: None, decompressed: Vec::new(), split: Vec::new() }
    }

    /// Visits the next record, or all that are compressed in it. Returns `false` at the end.
    pub fn read(
        &mut self,
        body: &mut Vec<u8>,
        visit: &mut impl FnMut(Record),
    ) -> Result<bool, Stop> {
        // Most samples lie whole in the buffer, and need no copy.
        if let Ok(Some((record, _))) = split_record(self.reader.fill_buf()?)
            && record.kind == kind::SAMPLE
        {
            let length = HEADER_BYTES + record.body.0.len();
            visit(record);
            self.reader.consume(length);
            self.position += length as u64;
            return Ok(true);
        }
        let mut header = [0; HEADER_BYTES];
        match read_fully(&mut self.reader, &mut header)? {
            0 if self.decompressed.is_empty() => return Ok(false),
            HEADER_BYTES => {}
            _ => return Err(CUT_SHORT),
        }
        if header == *super::MAGIC {
            return Err(Stop::NextRecording);
        }
        let (kind, misc, size) = parse_header(&header)?;
        self.read_body(size as u64, body)?;
        let mut length = (HEADER_BYTES + size) as u64;
        // These two are followed by data that their size doesn't count.
        if kind == kind::TRACING_DATA {
            let extra = Cursor(body).u32().map_or(0, u64::from).next_multiple_of(8);
            // In simpleperf's own, the data is the rest of the body.
            if size <= 8 {
                self.read_body(extra, body)?;
                length += extra;
            }
        } else if kind == kind::AUX_TRACE {
            let extra = Cursor(body).u64().unwrap_or(0);
            length += io::copy(&mut self.reader.by_ref().take(extra), &mut io::sink())?;
        }
        match kind {
            kind::COMPRESSED => self.decompress(body, visit)?,
            kind::COMPRESSED_ALIGNED => {
                let mut body = Cursor(body);
                self.decompress(
                    body.u64().and_then(|size| body.bytes(size)).ok_or(CUT_SHORT)?,
                    visit,
                )?;
            }
            _ => self.rejoin(Record { kind, misc, body: Cursor(body) }, visit)?,
        }
        self.position += length;
        Ok(true)
    }

    /// Reads whatever is left, so that its share is known, and returns where the records ended.
    pub fn finish(mut self) -> u64 {
        _ = io::copy(&mut self.reader, &mut io::sink());
        self.position
    }

    /// The buffer grows with what is really there, whatever `size` claims.
    fn read_body(&mut self, size: u64, body: &mut Vec<u8>) -> Result<(), Stop> {
        body.clear();
        while (body.len() as u64) < size {
            let available = self.reader.fill_buf()?;
            let length = available
                .len()
                .min(usize::try_from(size - body.len() as u64).unwrap_or(usize::MAX));
            if length == 0 {
                return Err(CUT_SHORT);
            }
            body.extend_from_slice(&available[..length]);
            self.reader.consume(length);
        }
        Ok(())
    }

    /// All the compressed records together are one zstd stream, cut without regard to what is in it.
    fn decompress(
        &mut self,
        compressed: &[u8],
        visit: &mut impl FnMut(Record),
    ) -> Result<(), Stop> {
        const STEP: usize = 256 << 10;
        let (mut input, mut buffer) =
            (InBuffer::around(compressed), std::mem::take(&mut self.decompressed));
        loop {
            let decoder = match &mut self.decoder {
                Some(decoder) => decoder,
                none => none.insert(Decoder::new()?),
            };
            buffer.reserve(STEP);
            let filled = buffer.len();
            let decoded = decoder.run(&mut input, &mut OutBuffer::around_pos(&mut buffer, filled));
            decoded.map_err(|_| Stop::Damage("a compressed record is damaged"))?;
            let is_drained = input.pos() == compressed.len() && buffer.len() < buffer.capacity();
            let mut rest = &buffer[..];
            while let Some((record, after)) = split_record(rest)? {
                self.rejoin(record, visit)?;
                rest = after;
            }
            buffer.drain(..buffer.len() - rest.len());
            if is_drained {
                self.decompressed = buffer;
                return Ok(());
            }
        }
    }

    fn rejoin(&mut self, record: Record, visit: &mut impl FnMut(Record)) -> Result<(), Stop> {
        match record.kind {
            kind::SPLIT if self.split.len() < MAX_RECORD_BYTES => {
                self.split.extend_from_slice(record.body.0)
            }
            kind::SPLIT_END => {
                let whole = std::mem::take(&mut self.split);
                visit(split_record(&whole)?.ok_or(Stop::Damage("a split record lacks a part"))?.0);
            }
            _ => visit(record),
        }
        Ok(())
    }
}

/// The first record of `bytes` and what follows it, if it is whole.
fn split_record(bytes: &[u8]) -> Result<Option<(Record<'_>, &[u8])>, Stop> {
    let Some((header, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let (kind, misc, size) = parse_header(header)?;
    Ok(rest
        .split_at_checked(size)
        .map(|(body, rest)| (Record { kind, misc, body: Cursor(body) }, rest)))
}
