//! The tokens of JSON, from a buffer that is refilled as they are used up.
//!
//! serde_json takes a stream one byte at a time, has no limit on a string, and turns a number into an
//! `f64` before anyone can see its digits.

use super::failure::{Failure, Scanned};
use super::number::plain_number;
use crate::error::{Error, ErrorKind, Position};
use crate::limits::MAX_RECORD_BYTES;
use crate::read::input::source::{Source, read_fully};

const BLOCK_BYTES: usize = 128 << 10;

/// How much text there is.
#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: u64,
    lines: u64,
    /// The bytes after the last line end.
    columns: u64,
}

impl Extent {
    fn after(self, text: &[u8]) -> Self {
        let last_line = memchr::memrchr(b'\n', text).map(|end| (text.len() - end - 1) as u64);
        Self {
            bytes: self.bytes + text.len() as u64,
            lines: self.lines
                + last_line.map_or(0, |_| memchr::memchr_iter(b'\n', text).count() as u64),
            columns: last_line.unwrap_or(self.columns + text.len() as u64),
        }
    }
}

pub struct Scanner<'a> {
    /// What follows the buffer, until that is nothing.
    source: Option<Source<'a>>,
    buffer: Vec<u8>,
    at: usize,
    /// The start of the token or value that has to stay in the buffer.
    kept: Option<usize>,
    /// The place of the buffer's start in the text.
    before: Extent,
    /// The last string that had escapes.
    unescaped: Vec<u8>,
}

impl<'a> Scanner<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source: Some(source), ..Self::of_text(Vec::new()) }
    }

    pub fn of_text(buffer: Vec<u8>) -> Self {
        Self {
            source: None,
            buffer,
            at: 0,
            kept: None,
            before: Extent::default(),
            unescaped: Vec::new(),
        }
    }

    /// The text that it was made of.
    pub fn into_text(self) -> Vec<u8> {
        self.buffer
    }

    /// How many bytes have been used up.
    pub fn offset(&self) -> u64 {
        self.before.bytes + self.at as u64
    }

    /// The line and the column that it has come to, counted from 1.
    pub fn place(&self) -> (u64, u64) {
        let Extent { lines, columns, .. } = self.before.after(&self.buffer[..self.at]);
        (lines + 1, columns + 1)
    }

    /// What it has read and not used up.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    /// Gives away all that is not used up, for others to parse. [`Self::resume`] takes back what they leave.
    pub fn suspend(&mut self) -> (Vec<u8>, Option<Source<'a>>) {
        let ahead = self.buffer.split_off(std::mem::take(&mut self.at));
        self.before = self.before.after(&std::mem::take(&mut self.buffer));
        (ahead, self.source.take())
    }

    /// Hears of some text that others have parsed.
    pub fn pass(&mut self, text: &[u8]) {
        self.before = self.before.after(text);
    }

    pub fn resume(&mut self, ahead: Vec<u8>, source: Option<Source<'a>>) {
        (self.buffer, self.source) = (ahead, source);
    }

    /// The error for a text that has turned out not to be the `expected` kind of profile.
    pub fn error(&self, failure: Failure, expected: &str) -> Error {
        let (line, column) = self.place();
        let error = failure.into_error(column, expected);
        error.at(Position::Line(line))
    }

    /// Reads more, and returns whether there was any. What has been used up goes.
    #[cold]
    fn refill(&mut self) -> Scanned<bool> {
        if self.source.is_none() {
            return Ok(false);
        }
        let used = self.kept.unwrap_or(self.at);
        self.before = self.before.after(&self.buffer[..used]);
        self.buffer.drain(..used);
        (self.at, self.kept) = (self.at - used, self.kept.map(|_| 0));
        let held = self.buffer.len();
        if held >= MAX_RECORD_BYTES {
            let message = format!("a value is longer than {} MiB", MAX_RECORD_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message).into());
        }
        self.buffer.resize(held + BLOCK_BYTES, 0);
        let read = self
            .source
            .as_mut()
            .map_or(Ok(0), |source| read_fully(source, &mut self.buffer[held..]));
        self.buffer.truncate(held + *read.as_ref().unwrap_or(&0));
        self.source.take_if(|_| self.buffer.len() < held + BLOCK_BYTES);
        Ok(read.map_err(Error::reading)? > 0)
    }

    /// The next byte that is no white space, unless the text has ended. It is not used up.
    #[inline(never)]
    pub fn peek_or_end(&mut self) -> Scanned<Option<u8>> {
        loop {
            match self.buffer.get(self.at) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => self.at += 1,
                Some(&byte) => return Ok(Some(byte)),
                None => {
                    if !self.refill()? {
                        return Ok(None);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Scanned<u8> {
        match self.buffer.get(self.at) {
            Some(&byte) if byte > b' ' => Ok(byte),
            _ => self.peek_or_end()?.ok_or_else(Failure::ended),
        }
    }

    /// Uses up the next byte if it is this one.
    #[inline(always)]
    pub fn take(&mut self, byte: u8) -> Scanned<bool> {
        let is_there = self.peek()? == byte;
        self.at += usize::from(is_there);
        Ok(is_there)
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Scanned<()> {
        match self.take(byte)? {
            true => Ok(()),
            false => Err(Failure::lacking(byte)),
        }
    }

    /// Runs `scan`, and returns where in the buffer the text starts that it has used up.
    #[inline]
    fn keeping(&mut self, scan: impl FnOnce(&mut Self) -> Scanned<()>) -> Scanned<usize> {
        let (start, is_outermost) = (self.offset(), self.kept.is_none());
        self.kept.get_or_insert(self.at);
        let outcome = scan(self);
        self.kept.take_if(|_| is_outermost);
        outcome.map(|()| (start - self.before.bytes) as usize)
    }

    /// The number, `true`, `false` or `null` that comes next, or whatever is in its place.
    #[inline(always)]
    pub fn word(&mut self) -> Scanned<&[u8]> {
        match self.ahead().iter().position(|byte| !is_in_word(&byte)) {
            Some(length) => Ok(self.advance(length)),
            None => self.word_across_blocks(),
        }
    }

    #[inline(always)]
    fn advance(&mut self, length: usize) -> &[u8] {
        self.at += length;
        &self.buffer[self.at - length..self.at]
    }

    /// Uses up the plain numbers that come next, as long as a comma follows each. Most of a profile's
    /// text can be these.
    #[inline]
    pub fn plain_numbers(&mut self, mut visit: impl FnMut(f64)) {
        let mut rest = self.ahead();
        while let Some((number, [b',', after @ ..])) = plain_number(rest) {
            visit(number);
            rest = after.strip_prefix(b" ").unwrap_or(after);
        }
        self.at = self.buffer.len() - rest.len();
    }

    #[cold]
    fn word_across_blocks(&mut self) -> Scanned<&[u8]> {
        let start = self.keeping(|scanner| {
            loop {
                scanner.at += scanner.buffer[scanner.at..].iter().take_while(is_in_word).count();
                // A text never ends in a word, so that one may have been cut.
                match scanner.at < scanner.buffer.len() {
                    true => return Ok(()),
                    false if scanner.refill()? => {}
                    false => return Err(Failure::ended()),
                }
            }
        })?;
        Ok(&self.buffer[start..self.at])
    }

    /// The string that comes next. It need not be UTF-8.
    #[inline(always)]
    pub fn string(&mut self) -> Scanned<&[u8]> {
        self.expect(b'"')?;
        match self.plain_string_length() {
            Some(length) => Ok(&self.advance(length + 1)[..length]),
            None => self.rest_of_string(),
        }
    }

    /// How far off the closing quote is, if that is in the buffer and no escape comes before it.
    #[inline(always)]
    fn plain_string_length(&self) -> Option<usize> {
        find_quote_or_backslash(self.ahead()).filter(|&at| self.ahead()[at] == b'"')
    }

    #[inline(never)]
    fn rest_of_string(&mut self) -> Scanned<&[u8]> {
        let mut has_escapes = false;
        let start =
            self.keeping(|scanner| scanner.pass_string().map(|found| has_escapes = found))?;
        let text = &self.buffer[start..self.at - 1];
        if !has_escapes {
            return Ok(text);
        }
        unescape(text, &mut self.unescaped).ok_or_else(|| Failure::invalid("invalid escape"))?;
        Ok(&self.unescaped)
    }

    /// Goes on to just after the closing quote, and returns whether there were escapes on the way.
    #[inline]
    fn pass_string(&mut self) -> Scanned<bool> {
        let mut has_escapes = false;
        loop {
            let rest = &self.buffer[self.at..];
            match find_quote_or_backslash(rest).map(|at| (at, rest[at])) {
                Some((at, b'"')) => {
                    self.at += at + 1;
                    return Ok(has_escapes);
                }
                Some((at, _)) if at + 1 < rest.len() => {
                    (self.at, has_escapes) = (self.at + at + 2, true)
                }
                unfinished => {
                    self.at += unfinished.map_or(rest.len(), |(at, _)| at);
                    self.refill()?.then_some(()).ok_or_else(Failure::ended)?;
                }
            }
        }
    }

    /// The text of the value that comes next. Of what is inside it, only the brackets are checked.
    #[inline]
    pub fn raw_value(&mut self) -> Scanned<&[u8]> {
        if self.peek()?.is_ascii_digit() {
            return self.word();
        }
        let start = self.keeping(Self::skip_value)?;
        Ok(&self.buffer[start..self.at])
    }

    pub fn skip_value(&mut self) -> Scanned<()> {
        let mut depth = 0_u64;
        loop {
            match self.peek()? {
                b'"' => {
                    self.at += 1;
                    match self.plain_string_length() {
                        Some(length) => self.at += length + 1,
                        None => _ = self.keeping(|scanner| scanner.pass_string().map(drop))?,
                    }
                }
                b'[' | b'{' => (self.at, depth) = (self.at + 1, depth + 1),
                b']' | b'}' if depth > 0 => (self.at, depth) = (self.at + 1, depth - 1),
                _ if depth > 0 => self.at += 1,
                _ if self.word()?.is_empty() => return Err(Failure::invalid("expected value")),
                _ => {}
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }
}

#[inline(always)]
fn is_in_word(byte: &&u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'.' | b'-' | b'+' | b'E')
}

/// Most strings end before a vector search would have got going, so this looks at eight bytes at once.
#[inline(always)]
fn find_quote_or_backslash(text: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let Some(&start) = text.first_chunk() else { return memchr::memchr2(b'"', b'\\', text) };
    // The lowest bit that is set marks the first byte that is equal.
    let find = |byte: u8| {
        let differences = u64::from_le_bytes(start) ^ (ONES * u64::from(byte));
        differences.wrapping_sub(ONES) & !differences & ONES << 7
    };
    match find(b'"') | find(b'\\') {
        0 => Some(8 + memchr::memchr2(b'"', b'\\', &text[8..])?),
        found => Some(found.trailing_zeros() as usize / 8),
    }
}

/// Half a surrogate pair, which JavaScript's strings can hold, becomes U+FFFD.
fn unescape(mut text: &[u8], plain: &mut Vec<u8>) -> Option<()> {
    plain.clear();
    let mut units = Vec::new();
    while let Some(at) = memchr::memchr(b'\\', text) {
        plain.extend_from_slice(text.split_off(..at)?);
        while let Some(rest) = text.strip_prefix(b"\\u") {
            units.push(u16::from_str_radix(str::from_utf8(rest.get(..4)?).ok()?, 16).ok()?);
            text = &rest[4..];
        }
        if !units.is_empty() {
            plain.extend(String::from_utf16_lossy(&std::mem::take(&mut units)).bytes());
            continue;
        }
        plain.push(match text.split_off(..2)?[1] {
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            itself @ (b'"' | b'\\' | b'/') => itself,
            _ => return None,
        });
    }
    plain.extend_from_slice(text);
    Some(())
}
