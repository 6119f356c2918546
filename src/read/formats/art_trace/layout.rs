//! The header of a trace, and the records of versions 1 to 3.
//!
//! A buffered trace is a text that ends in `*end`, then the header and records. A streamed one
//! starts with the header, has `0xF0` in its version, and names things between its records.

use super::items::Stop::{CutShort, Damaged};
use super::items::{Event, Item, Stop};
use super::{KEY, MAGIC, packets};
use crate::codec::cursor::Cursor;
use crate::error::{Error, Position, Result};

const HEADER_BYTES: usize = 32;

#[derive(Clone, Copy)]
enum Body {
    Records {
        thread_bytes: u64,
        record_bytes: u64,
    },
    /// Versions 4 and 5, which changed without a new number.
    Packets {
        is_by_address: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Layout {
    /// Where the header starts, and where the body does.
    header: usize,
    start: usize,
    body: Body,
    is_dual: bool,
    is_streamed: bool,
}

impl Layout {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        const END: &[u8] = b"\n*end\n";
        let end = || memchr::memmem::find(bytes, END).map_or(bytes.len(), |end| end + END.len());
        let header = if bytes.starts_with(KEY) { end() } else { 0 };
        let malformed = |message| Error::malformed(Position::Byte(header as u64), message);
        let fields = bytes[header..].first_chunk::<18>().filter(|fields| fields.starts_with(MAGIC));
        let Some(fields) = fields else {
            return Err(malformed("expected the header of an ART method trace, `SLOW`".to_owned())
                .with_hint("the file may be cut short, or copied as text; use `adb pull`"));
        };
        let field = |at: usize| Cursor(&fields[at..]).uint(2).unwrap_or(0);
        let (is_streamed, version) = (field(4) & 0xF0 == 0xF0, field(4) & !0xF0);
        let (body, is_dual) = match (version, field(16)) {
            (1, _) => (Body::Records { thread_bytes: 1, record_bytes: 9 }, false),
            (2, _) => (Body::Records { thread_bytes: 2, record_bytes: 10 }, false),
            (3, record_bytes @ 10..) => {
                (Body::Records { thread_bytes: 2, record_bytes }, record_bytes >= 14)
            }
            (4 | 5, _) => (Body::Packets { is_by_address: true }, version == 5),
            (3, bytes) => return Err(malformed(format!("a record cannot be {bytes} bytes long"))),
            _ => {
                return Err(malformed(format!(
                    "ART's traces have no version {version} that flamesmith knows"
                )));
            }
        };
        let start = header + if version < 4 { field(6) as usize } else { HEADER_BYTES };
        let layout = Self { header, start, body, is_dual, is_streamed };
        if version < 4 {
            return Ok(layout);
        }
        let older = Self { body: Body::Packets { is_by_address: false }, ..layout };
        let reach = |layout: Self| layout.walk(bytes, |_| ()).map_or_else(|e| e.0, |()| usize::MAX);
        let reached = reach(layout);
        Ok(if reached < usize::MAX && reach(older) > reached { older } else { layout })
    }

    /// Whether this is the latest layout, in which a method's id is its address.
    pub fn is_by_address(self) -> bool {
        matches!(self.body, Body::Packets { is_by_address: true })
    }

    /// Visits all that the trace holds, or fails with the offset of what could not be read.
    pub fn walk<'a>(
        self,
        bytes: &'a [u8],
        mut visit: impl FnMut(Item<'a>),
    ) -> Result<(), (usize, Stop)> {
        visit(Item::Sections(&bytes[..self.header]));
        let mut cursor = Cursor(bytes.get(self.start..).ok_or((bytes.len(), CutShort))?);
        let mut has_sections = self.header > 0;
        while !cursor.0.is_empty() {
            let offset = bytes.len() - cursor.0.len();
            if has_sections && super::sniff(cursor.0) {
                return Err((offset, Stop::NextTrace));
            }
            let mut visit = |item| {
                has_sections |= matches!(item, Item::Sections(_));
                visit(item);
            };
            match self.body {
                Body::Records { thread_bytes, record_bytes } => {
                    self.record(&mut cursor, thread_bytes, record_bytes).map(visit)
                }
                Body::Packets { is_by_address } => {
                    packets::read(&mut cursor, is_by_address, self.is_dual, &mut visit)
                }
            }
            .map_err(|stop| (offset, stop))?;
        }
        if has_sections { Ok(()) } else { Err((bytes.len(), CutShort)) }
    }

    fn record<'a>(
        self,
        cursor: &mut Cursor<'a>,
        thread_bytes: u64,
        record_bytes: u64,
    ) -> Result<Item<'a>, Stop> {
        let thread = cursor.uint(thread_bytes).ok_or(CutShort)? as u32;
        if thread == 0 && self.is_streamed {
            return Ok(match cursor.uint(1).ok_or(CutShort)? {
                1 => Item::MethodLine(cursor.counted(2).ok_or(CutShort)?),
                2 => Item::Thread(
                    cursor.uint(2).ok_or(CutShort)? as u32,
                    cursor.counted(2).ok_or(CutShort)?,
                ),
                3 => Item::Sections(cursor.counted(4).ok_or(CutShort)?),
                _ => return Err(Damaged),
            });
        }
        let mut record = Cursor(cursor.bytes(record_bytes - thread_bytes).ok_or(CutShort)?);
        let method_and_action = record.uint(4).ok_or(CutShort)?;
        let cpu = self.is_dual.then(|| record.uint(4).ok_or(CutShort)).transpose()?;
        Ok(Item::Event(Event {
            thread,
            method_and_action,
            time: record.uint(4).ok_or(CutShort)?,
            cpu,
        }))
    }
}
