//! The tokens of JSON, from a buffer that is refilled as they are used up.
//!
//! serde_json takes a stream one byte at a time, has no limit on a string, and turns a number into an
//! `f64` before anyone can see its digits.

use std::fmt;

use crate::error::{Error, ErrorKind, Position};
use crate::limits::MAX_RECORD_BYTES;
use crate::read::input::source::{Source, read_fully};

const BLOCK_BYTES: usize = 128 << 10;

/// Why parsing stopped. The scanner knows where.
#[derive(Debug)]
pub struct Failure(Box<Cause>);

#[derive(Debug)]
enum Cause {
    Ended,
    Invalid(String),
    /// One that is no matter of JSON's grammar.
    Other(Error),
}

impl Failure {
    #[cold]
    pub fn ended() -> Self {
        Self(Box::new(Cause::Ended))
    }

    #[cold]
    pub fn invalid(reason: impl fmt::Display) -> Self {
        Self(Box::new(Cause::Invalid(reason.to_string())))
    }

    /// Whether the text ends in the middle of a value.
    pub fn is_end(&self) -> bool {
        matches!(*self.0, Cause::Ended)
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        Self(Box::new(Cause::Other(error)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Ended => f.write_str("it ends too soon"),
            Cause::Invalid(reason) => f.write_str(reason),
            Cause::Other(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

impl serde::de::Error for Failure {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::invalid(reason)
    }
}

pub type Scanned<T> = Result<T, Failure>;

pub struct Scanner<'a> {
    /// What follows the buffer, until that is nothing.
    source: Option<Source<'a>>,
    buffer: Vec<u8>,
    at: usize,
    /// The start of the token or value that has to stay in the buffer.
    kept: Option<usize>,
    /// The place of the buffer's start in the text.
    bytes_before: u64,
    lines_before: u64,
    columns_before: u64,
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
            bytes_before: 0,
            lines_before: 0,
            columns_before: 0,
            unescaped: Vec::new(),
        }
    }

    /// How many bytes have been used up.
    pub fn offset(&self) -> u64 {
        self.bytes_before + self.at as u64
    }

    /// The line and the column that it has come to, counted from 1.
    pub fn place(&self) -> (u64, u64) {
        let (lines, columns) = self.place_after(self.at);
        (lines + 1, columns + 1)
    }

    fn place_after(&self, length: usize) -> (u64, u64) {
        let text = &self.buffer[..length];
        match memchr::memrchr(b'\n', text) {
            Some(last) => (
                self.lines_before + memchr::memchr_iter(b'\n', text).count() as u64,
                (length - last - 1) as u64,
            ),
            None => (self.lines_before, self.columns_before + length as u64),
        }
    }

    /// The error for a text that has turned out not to be the `expected` kind of profile.
    pub fn error(&self, failure: Failure, expected: &str) -> Error {
        let (line, column) = self.place();
        let error = match *failure.0 {
            Cause::Other(error) => error,
            Cause::Ended => Error::new(
                ErrorKind::Malformed,
                format!("the file ends in the middle of {expected}"),
            )
            .with_hint("the profiler may have been stopped while writing; record again"),
            Cause::Invalid(reason) => {
                // The reason quotes a misplaced string whole.
                let reason = String::from_iter(reason.chars().take(200));
                let reason = crate::names::printable(&reason);
                Error::new(
                    ErrorKind::Malformed,
                    format!("column {column}: this is not valid as {expected}: {reason}"),
                )
            }
        };
        error.at(Position::Line(line))
    }

    /// Reads more, and returns whether there was any. What has been used up goes.
    #[cold]
    fn refill(&mut self) -> Scanned<bool> {
        if self.source.is_none() {
            return Ok(false);
        }
        let used = self.kept.unwrap_or(self.at);
        (self.lines_before, self.columns_before) = self.place_after(used);
        self.bytes_before += used as u64;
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
    #[inline]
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

    #[inline]
    pub fn peek(&mut self) -> Scanned<u8> {
        self.peek_or_end()?.ok_or_else(Failure::ended)
    }

    /// Uses up the next byte if it is this one.
    #[inline]
    pub fn take(&mut self, byte: u8) -> Scanned<bool> {
        let is_there = self.peek()? == byte;
        self.at += usize::from(is_there);
        Ok(is_there)
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Scanned<()> {
        match self.take(byte)? {
            true => Ok(()),
            false => Err(Failure::invalid(format_args!("expected `{}`", char::from(byte)))),
        }
    }

    /// Runs `scan`, and returns where in the buffer the text starts that it has used up.
    #[inline]
    fn keeping(&mut self, scan: impl FnOnce(&mut Self) -> Scanned<()>) -> Scanned<usize> {
        let (start, is_outermost) = (self.offset(), self.kept.is_none());
        self.kept.get_or_insert(self.at);
        let outcome = scan(self);
        self.kept.take_if(|_| is_outermost);
        outcome.map(|()| (start - self.bytes_before) as usize)
    }

    /// The number, `true`, `false` or `null` that comes next, or whatever is in its place.
    #[inline]
    pub fn word(&mut self) -> Scanned<&[u8]> {
        let is_in_word =
            |byte: &&u8| matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'.' | b'-' | b'+' | b'E');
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
    #[inline]
    pub fn string(&mut self) -> Scanned<&[u8]> {
        self.expect(b'"')?;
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
    pub fn raw_value(&mut self) -> Scanned<&[u8]> {
        self.peek()?;
        let start = self.keeping(Self::skip_value)?;
        Ok(&self.buffer[start..self.at])
    }

    pub fn skip_value(&mut self) -> Scanned<()> {
        let mut depth = 0_u64;
        loop {
            match self.peek()? {
                b'"' => {
                    self.at += 1;
                    self.keeping(|scanner| scanner.pass_string().map(drop))?;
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

/// Most strings end before a vector search would have got going.
#[inline]
fn find_quote_or_backslash(text: &[u8]) -> Option<usize> {
    const SHORT: usize = 12;
    let near = text.iter().take(SHORT).position(|&byte| byte == b'"' || byte == b'\\');
    near.or_else(|| Some(SHORT + memchr::memchr2(b'"', b'\\', text.get(SHORT..)?)?))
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
