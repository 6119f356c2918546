//! A text in which short sequences of bytes are replaced as it streams by.

use std::io::{self, Cursor, Read};
use std::sync::LazyLock;

use regex::bytes::Regex;

/// What is replaced, and by what.
pub struct Cleaning {
    /// The byte that every match starts with.
    pub first_byte: u8,
    pub longest_bytes: usize,
    pub pattern: &'static LazyLock<Regex>,
    pub replacement: &'static [u8],
}

pub struct Cleaned<R> {
    text: R,
    cleaning: &'static Cleaning,
    ready: Cursor<Vec<u8>>,
    /// What may be a match whose end has not been read yet.
    held: Vec<u8>,
}

impl<R> Cleaned<R> {
    pub fn new(text: R, cleaning: &'static Cleaning) -> Self {
        Self { text, cleaning, ready: Cursor::default(), held: Vec::new() }
    }
}

impl<R: Read> Read for Cleaned<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let &Cleaning { first_byte, longest_bytes, pattern, replacement } = self.cleaning;
        loop {
            if let length @ 1.. = self.ready.read(buffer)? {
                return Ok(length);
            }
            let length = self.text.read(buffer)?;
            if self.held.is_empty() && memchr::memchr(first_byte, &buffer[..length]).is_none() {
                return Ok(length);
            }
            let mut text = std::mem::take(&mut self.held);
            text.extend_from_slice(&buffer[..length]);
            let may_go_on = |start: &usize| length > 0 && text.len() - start < longest_bytes;
            if let Some(start) = memchr::memrchr(first_byte, &text).filter(may_go_on) {
                self.held = text.split_off(start);
            }
            self.ready = Cursor::new(pattern.replace_all(&text, replacement).into_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::input::{colors, pasted};

    #[test]
    fn matches_go_wherever_a_read_ends() {
        for (cleaning, text, expected) in [
            (
                &colors::CLEANING,
                "\x1b[01;31m\x1b[Kmain\x1b(B\x1b[m;a\x1b]0 1\n\x1b[",
                "main;a\x1b]0 1\n\x1b[",
            ),
            (&pasted::CLEANING, "\u{a0}\u{a0}µs\u{a0}1", "  µs 1"),
        ] {
            for (start, rest) in (0..text.len()).map(|cut| text.as_bytes().split_at(cut)) {
                let cleaned = io::read_to_string(Cleaned::new(start.chain(rest), cleaning));
                assert_eq!(cleaned.unwrap(), expected, "cut at {}", start.len());
            }
        }
    }
}
