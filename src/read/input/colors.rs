//! The colour codes that `grep --color`, `jq -C` or a recorded terminal leave in a text.

use std::io::{self, Cursor, Read};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::error::Warning;
use crate::model::Tables;

const ESCAPE: u8 = 0x1b;
const LONGEST_CODE_BYTES: usize = 64;

/// Only what sets a colour or erases to the end of the line. Other codes could be part of a name.
static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b(\[[0-9;:]{0,60}[mK]|\(B)").expect("the pattern is valid"));

/// A code where no name would have it: at an end of a line, beside another, or with a `;` inside.
static STRAY_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR)^ *\x1b\[|\x1b\[[0-9]*(;|m$|m\x1b)").expect("the pattern is valid")
});

/// Whether a text that starts like this was printed in colours, and does not just have odd names.
pub fn is_colored(head: &[u8]) -> bool {
    has_codes(head) && STRAY_CODE.is_match(head)
}

/// Points out the codes that were left in a profile's names.
pub fn advice(tables: &Tables) -> Option<Warning> {
    has_codes(tables.texts.joined().as_bytes()).then(|| {
        Warning::advice("some names hold a terminal's colour codes, which are shown as text")
            .with_hint("if they are no part of the names, save the text with --color=never")
    })
}

/// A colour takes one code to turn it on, and one to turn it off.
fn has_codes(text: &[u8]) -> bool {
    memchr::memmem::find_iter(text, b"\x1b[").nth(1).is_some()
}

/// A text without those codes.
pub struct Uncolored<R> {
    text: R,
    ready: Cursor<Vec<u8>>,
    /// What may be a code whose end has not been read yet.
    held: Vec<u8>,
}

impl<R> Uncolored<R> {
    pub fn new(text: R) -> Self {
        Self { text, ready: Cursor::default(), held: Vec::new() }
    }
}

impl<R: Read> Read for Uncolored<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let length @ 1.. = self.ready.read(buffer)? {
                return Ok(length);
            }
            let length = self.text.read(buffer)?;
            if self.held.is_empty() && memchr::memchr(ESCAPE, &buffer[..length]).is_none() {
                return Ok(length);
            }
            let mut text = std::mem::take(&mut self.held);
            text.extend_from_slice(&buffer[..length]);
            let may_go_on = |start: &usize| length > 0 && text.len() - start < LONGEST_CODE_BYTES;
            if let Some(start) = memchr::memrchr(ESCAPE, &text).filter(may_go_on) {
                self.held = text.split_off(start);
            }
            self.ready = Cursor::new(CODE.replace_all(&text, b"").into_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_go_wherever_a_read_ends() {
        let text = b"\x1b[01;31m\x1b[Kmain\x1b(B\x1b[m;a\x1b]0 1\n\x1b[";
        for cut in 0..text.len() {
            let plain = io::read_to_string(Uncolored::new(text[..cut].chain(&text[cut..])));
            assert_eq!(plain.unwrap(), "main;a\x1b]0 1\n\x1b[", "cut at {cut}");
        }
    }
}
