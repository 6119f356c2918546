//! The packets of versions 4 and 5, in which a block of one thread's events is stored as differences.
//!
//! At first a method's id was an index, and a block began with its first event. Later the id became
//! the method's address, and a block began with its size alone.

use super::KEY;
use super::items::{Cursor, Event, Item, Stop};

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
        cursor.0 = &[];
        visit(Item::Sections(text));
        return Ok(());
    }
    match cursor.number(1)? {
        0 => visit(Item::Thread(cursor.number(4)? as u32, cursor.counted(2)?)),
        1 => {
            let id = if is_by_address { cursor.number(8)? } else { cursor.number(4)? << 2 };
            let line = cursor.counted(2)?;
            if line.contains(&0) || !line.ends_with(b"\n") {
                return Err(Stop::Damaged);
            }
            visit(Item::Method(id, line));
        }
        2 => block(cursor, is_by_address, is_dual, visit)?,
        3 => return Err(Stop::CutShort),
        _ => return Err(Stop::Damaged),
    }
    Ok(())
}

fn block<'a>(
    cursor: &mut Cursor,
    is_by_address: bool,
    is_dual: bool,
    visit: &mut impl FnMut(Item<'a>),
) -> Result<(), Stop> {
    let thread = cursor.number(4)? as u32;
    let mut event = Event { thread, method_and_action: 0, time: 0, cpu: is_dual.then_some(0) };
    if !is_by_address {
        event.method_and_action = cursor.number(4)?;
        event.cpu = is_dual.then(|| cursor.number(4)).transpose()?;
        event.time = cursor.number(4)?;
        visit(Item::Event(event));
    }
    // The number of events can overflow its field, and the size makes it needless.
    let (count_bytes, size_bytes) = if is_by_address { (3, 4) } else { (2, 2) };
    cursor.take(count_bytes)?;
    let (mut events, first) = (cursor.counted(size_bytes)?, event.method_and_action);
    let mask = if is_by_address { u64::MAX } else { u32::MAX.into() };
    while !events.is_empty() {
        let base = if is_by_address { event.method_and_action } else { first };
        event.method_and_action = base.wrapping_add(leb128(&mut events, true)?) & mask;
        event.time = event.time.wrapping_add(leb128(&mut events, false)?) & mask;
        if let Some(cpu) = &mut event.cpu {
            *cpu = cpu.wrapping_add(leb128(&mut events, false)?) & mask;
        }
        visit(Item::Event(event));
    }
    Ok(())
}

/// A signed number comes back in two's complement.
fn leb128(bytes: &mut &[u8], is_signed: bool) -> Result<u64, Stop> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(Stop::Damaged)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            let sign = if is_signed && byte >= 0x40 { u64::MAX } else { 0 };
            return Ok(value | sign.checked_shl(shift + 7).unwrap_or(0));
        }
    }
    Err(Stop::Damaged)
}
