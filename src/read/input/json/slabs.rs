//! JSLB, in which samply and the Firefox Profiler keep the long arrays of a JSON text as binary.
//!
//! A table lists the slabs. One is the root, and in any that is JSON, `{"$s":7}` stands for slab 7.

use std::io::Write;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::codec::cursor::Cursor;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::limits::MAX_WHOLE_BYTES;
use crate::read::input::JOINED;
use crate::read::input::text::number;

const MAGIC: &[u8] = b"\xdc\xdfJSLB\x01\x00";
const VERSION: u32 = 1;
const JSON: u32 = 10;
const MAX_NESTING: usize = 32;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\{\s*"\$s"\s*:\s*(\d+)\s*\}"#).expect("the pattern is valid"));

pub fn is_slabs(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

/// The plain JSON that such a file stands for.
pub fn join_slabs(file: &[u8]) -> Result<Vec<u8>> {
    let damaged = || Error::malformed(Position::Byte(0), "this JSLB file is damaged or cut short");
    let mut header = Cursor(&file[MAGIC.len()..]);
    let [version, count, root] = [(); 3].map(|()| header.u32());
    if let Some(version) = version.filter(|&version| version != VERSION) {
        let message = format!("this is version {version} of JSLB, and flamesmith reads {VERSION}");
        return Err(Error::new(ErrorKind::UnknownFormat, message)
            .with_hint("have samply write JSON: `samply record --save-only -o profile.json.gz`"));
    }
    let mut end = 0;
    let slab = |_| {
        let (kind, start, length) = (header.u32()?, header.u32()? as usize, header.u32()? as usize);
        end = end.max(start.checked_add(length)?);
        Some(Some((kind, file.get(start..start + length)?)))
    };
    let slabs =
        (0..count.ok_or_else(damaged)?).map(slab).collect::<Option<_>>().ok_or_else(damaged)?;
    if file[end..].iter().any(|&byte| byte != 0) {
        let message = "the JSLB file ends here, and more follows";
        return Err(Error::malformed(Position::Byte(end as u64), message).with_hint(JOINED));
    }
    let mut joiner = Joiner { slabs, text: Vec::new() };
    let outcome = root.and_then(|root| joiner.append(root as usize, 0));
    if joiner.is_too_long() {
        let message = format!("it has to be read whole, and is over {} MiB", MAX_WHOLE_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    outcome.map(|()| joiner.text).ok_or_else(damaged)
}

struct Joiner<'a> {
    /// Each one's type and bytes. It is taken when it is used, so none can contain itself.
    slabs: Vec<Option<(u32, &'a [u8])>>,
    text: Vec<u8>,
}

impl Joiner<'_> {
    fn is_too_long(&self) -> bool {
        self.text.len() as u64 > MAX_WHOLE_BYTES
    }

    fn append(&mut self, index: usize, nesting: usize) -> Option<()> {
        let (kind, bytes) = self.slabs.get_mut(index)?.take().filter(|_| nesting < MAX_NESTING)?;
        if kind != JSON {
            return self.append_numbers(kind, bytes);
        }
        let mut copied = 0;
        for found in PLACEHOLDER.captures_iter(bytes) {
            let place = found.get(0)?.range();
            self.text.extend_from_slice(&bytes[copied..place.start]);
            self.append(number(&found[1])?.try_into().ok()?, nesting + 1)?;
            copied = place.end;
        }
        self.text.extend_from_slice(&bytes[copied..]);
        (!self.is_too_long()).then_some(())
    }

    fn append_numbers(&mut self, kind: u32, bytes: &[u8]) -> Option<()> {
        let mut numbers = Cursor(bytes);
        self.text.push(b'[');
        while !numbers.0.is_empty() && !self.is_too_long() {
            let number: f64 = match kind {
                0 => numbers.u8()?.cast_signed().into(),
                1 => numbers.u8()?.into(),
                2 => numbers.u16()?.cast_signed().into(),
                3 => numbers.u16()?.into(),
                4 => numbers.u32()?.cast_signed().into(),
                5 => numbers.u32()?.into(),
                6 => f32::from_bits(numbers.u32()?).into(),
                7 => f64::from_bits(numbers.u64()?),
                8 => numbers.u64()?.cast_signed() as f64,
                9 => numbers.u64()? as f64,
                _ => return None,
            };
            // NaN stands for a value that was not measured.
            match number.is_finite() {
                true => write!(self.text, "{number},").ok()?,
                false => self.text.extend_from_slice(b"null,"),
            }
        }
        self.text.pop_if(|last| *last == b',');
        self.text.push(b']');
        Some(())
    }
}
