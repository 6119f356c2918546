//! The small pieces that every text format is made of.

use std::borrow::Cow;

/// The lines of `text`, without the white space at their ends.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines_with_starts(text).map(|(_, line)| line)
}

/// The same, each with its offset.
#[inline]
pub fn lines_with_starts(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let unterminated = text.last().is_some_and(|&byte| byte != b'\n').then_some(text.len());
    let mut next = 0;
    memchr::memchr_iter(b'\n', text).chain(unterminated).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, text[start..end].trim_ascii_end())
    })
}

/// `text` from the first line that starts with a tag, if at most a short banner comes before it.
pub fn xml_start(text: &[u8]) -> Option<&[u8]> {
    let mut lines = lines_with_starts(text).filter(|(_, line)| !line.is_empty()).take(5);
    let is_tag = |line: &[u8]| line.trim_ascii_start().starts_with(b"<") && line.ends_with(b">");
    let first = text.trim_ascii_start().starts_with(b"<").then_some(0);
    Some(&text[first.or_else(|| lines.find(|(_, line)| is_tag(line)).map(|(start, _)| start))?..])
}

/// Bytes as text, with U+FFFD for what is not UTF-8. The check comes first, as it is much quicker.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// Comparing this many bytes at a time takes one vector instruction.
const CHUNK: usize = 16;

/// The length of what two texts both start with.
pub fn common_start(a: &[u8], b: &[u8]) -> usize {
    let chunks = a.as_chunks::<CHUNK>().0.iter().zip(b.as_chunks::<CHUNK>().0);
    let same = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

/// The length of what two texts both end with.
pub fn common_end(a: &[u8], b: &[u8]) -> usize {
    let chunks = a.as_rchunks::<CHUNK>().1.iter().rev().zip(b.as_rchunks::<CHUNK>().1.iter().rev());
    let same = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    let rest = |text: &'_ [u8]| text.len() - same;
    same + a[..rest(a)]
        .iter()
        .rev()
        .zip(b[..rest(b)].iter().rev())
        .take_while(|(a, b)| a == b)
        .count()
}

/// The value of some decimal digits, if that is all there is and it fits.
#[inline]
pub fn number(digits: &[u8]) -> Option<u64> {
    let append = |sum: u64, digit: &u8| {
        let digit = digit.is_ascii_digit().then(|| digit - b'0')?;
        sum.checked_mul(10)?.checked_add(digit.into())
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}
