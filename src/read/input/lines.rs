//! The lines of a format that has to be parsed in order. Other threads find them ahead of time.

use std::ops::Range;

use super::blocks::{Block, scan_in_parallel};
use super::memo::Memo;
use super::source::Source;
use super::text::lines_with_starts;
use crate::error::{Position, Result};

/// A last line that has no end, and its number. It may have been cut short.
pub type Unterminated = Option<(u64, Vec<u8>)>;

/// Calls `visit` with each whole line and its number.
pub fn for_each_line(
    source: Source,
    mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<Unterminated> {
    for_each_marked_line(source, |_| |_: &[u8]| (), |number, line, ()| visit(number, line))
}

/// The same for a format in which a last line with no end counts like any other.
pub fn visit_all_lines(
    source: Source,
    mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<()> {
    let unterminated = for_each_line(source, &mut visit)?;
    unterminated.map_or(Ok(()), |(number, line)| visit(number, line.trim_ascii_end()))
}

/// The same as [`for_each_line`] for a format whose frames are indented lines, which mostly recur. Those
/// come with a key, so that a [`ByKey`] can hold what they parsed to.
pub fn for_each_keyed_line(
    source: Source,
    visit: impl FnMut(u64, &[u8], Option<Key>) -> Result<()>,
) -> Result<Unterminated> {
    /// This bounds the memory for a text in which few lines recur.
    const MAX_KEYS: u32 = 1 << 20;
    let new_marker = |thread: usize| {
        let (mut known, mut count) = (Memo::default(), 0);
        move |line: &[u8]| {
            line.first().filter(|first| first.is_ascii_whitespace() && count < MAX_KEYS)?;
            let number = known.get([line, &[]], || {
                count += 1;
                count - 1
            });
            Some(Key { thread: thread as u8, number })
        }
    };
    for_each_marked_line(source, new_marker, visit)
}

/// Lines with the same key have the same text.
#[derive(Clone, Copy)]
pub struct Key {
    thread: u8,
    number: u32,
}

/// A value for some keys.
pub struct ByKey<V>(Vec<Vec<Option<V>>>);

impl<V> Default for ByKey<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Copy> ByKey<V> {
    #[inline]
    pub fn get(&self, key: Key) -> Option<V> {
        *self.0.get(usize::from(key.thread))?.get(key.number as usize)?
    }

    pub fn set(&mut self, key: Key, value: V) {
        let (thread, number) = (usize::from(key.thread), key.number as usize);
        self.0.resize(self.0.len().max(thread + 1), Vec::new());
        let values = &mut self.0[thread];
        values.resize(values.len().max(number + 1), None);
        values[number] = Some(value);
    }
}

/// Each line comes with what the marker of some thread has made of it.
fn for_each_marked_line<F: FnMut(&[u8]) -> M + Send, M: Send>(
    source: Source,
    new_marker: impl Fn(usize) -> F,
    mut visit: impl FnMut(u64, &[u8], M) -> Result<()>,
) -> Result<Unterminated> {
    let whole_length = |text: &[u8]| memchr::memrchr(b'\n', text).map_or(0, |end| end + 1);
    let new_scanner = |thread| {
        let mut mark = new_marker(thread);
        move |block: &Block| {
            let (_, text) = block.text();
            let lines = lines_with_starts(&text[..whole_length(text)]);
            // No block is long enough to overflow these.
            Vec::from_iter(
                lines.map(|(start, line)| (start as u32..(start + line.len()) as u32, mark(line))),
            )
        }
    };
    let mut unterminated = None;
    scan_in_parallel(source, new_scanner, |block, lines| {
        let (mut number, text) = block.text();
        for (Range { start, end }, mark) in lines {
            visit(number, &text[start as usize..end as usize], mark)
                .map_err(|error| error.at(Position::Line(number)))?;
            number += 1;
        }
        let rest = &text[whole_length(text)..];
        unterminated = (!rest.is_empty()).then(|| (number, rest.to_vec()));
        Ok(())
    })?;
    Ok(unterminated)
}
