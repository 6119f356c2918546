//! The packets of versions 4 and 5, in which a block of one thread's events is stored as differences.
//!
//! At first a method's id was an index, and a block began with its first event. Later the id became
//! the method's address, and a block began with its size alone.

use super::KEY;
use super::items::Stop::{CutShort, Damaged};
use super::items::{Event, Item, Stop};
use crate::codec::cursor::Cursor;

/// Reads one packet.
pub fn read<'a>(
    cursor: &mut Cursor<'a>,
    is_by_address: bool,
    is_dual: bool,
    visit: &mut impl FnMut(Item<'a>),
) -> Result<(), Stop> {
    // The summary is the last packet, and has had headers of both these sizes.
    if let Some(text) =
        [3, 7].iter().find_map(|&at| cursor.0.get(at..).filter(|t| t.starts_with(KEY)))
    {
        let end =
            memchr::memmem::find(text, b"\n*end\n").map_or(text.len(), |at| at + b"\n*end\n".len());
        cursor.0 = &text[end..];
        visit(Item::Sections(&text[..end]));
        return Ok(());
    }
    match cursor.uint(1).ok_or(CutShort)? {
        0 => visit(Item::Thread(
            cursor.uint(4).ok_or(CutShort)? as u32,
            cursor.counted(2).ok_or(CutShort)?,
        )),
        1 => {
            let id = if is_by_address {
                cursor.uint(8).ok_or(CutShort)?
            } else {
                cursor.uint(4).ok_or(CutShort)? << 2
            };
            let line = cursor.counted(2).ok_or(CutShort)?;
            if line.contains(&0) || !line.ends_with(b"\n") {
                return Err(Damaged);
            }
            visit(Item::Method(id, line));
        }
        2 => block(cursor, is_by_address, is_dual, visit)?,
        3 => return Err(CutShort),
        _ => return Err(Damaged),
    }
    Ok(())
}

fn block<'a>(
    cursor: &mut Cursor,
    is_by_address: bool,
    is_dual: bool,
    visit: &mut impl FnMut(Item<'a>),
) -> Result<(), Stop> {
    let thread = cursor.uint(4).ok_or(CutShort)? as u32;
    let mut event = Event { thread, method_and_action: 0, time: 0, cpu: is_dual.then_some(0) };
    if !is_by_address {
        event.method_and_action = cursor.uint(4).ok_or(CutShort)?;
        event.cpu = is_dual.then(|| cursor.uint(4).ok_or(CutShort)).transpose()?;
        event.time = cursor.uint(4).ok_or(CutShort)?;
        visit(Item::Event(event));
    }
    // The number of events can overflow its field, and the size makes it needless.
    let (count_bytes, size_bytes) = if is_by_address { (3, 4) } else { (2, 2) };
    cursor.bytes(count_bytes).ok_or(CutShort)?;
    let (mut events, first) =
        (Cursor(cursor.counted(size_bytes).ok_or(CutShort)?), event.method_and_action);
    let mask = if is_by_address { u64::MAX } else { u32::MAX.into() };
    while !events.0.is_empty() {
        let base = if is_by_address { event.method_and_action } else { first };
        event.method_and_action =
            base.wrapping_add_signed(events.signed_varint().ok_or(Damaged)?) & mask;
        event.time = event.time.wrapping_add(events.varint().ok_or(Damaged)?) & mask;
        if let Some(cpu) = &mut event.cpu {
            *cpu = cpu.wrapping_add(events.varint().ok_or(Damaged)?) & mask;
        }
        visit(Item::Event(event));
    }
    Ok(())
}
