//! Finding the outer structure of a C++ or Rust name.

use std::ops::Range;

/// The outermost bracket groups of `name`, brackets included. One that is never closed, as in a
/// truncated name, runs to the end. The brackets in `operator<<` and `->` are not groups.
pub fn groups(name: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = name.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        let (mut depth, mut start) = (0_usize, 0);
        while let Some(&byte) = bytes.get(at) {
            at += 1;
            match byte {
                b'o' => at += operator_length(bytes, at - 1).saturating_sub(1),
                b'-' if bytes.get(at) == Some(&b'>') => at += 1,
                b'(' | b'<' | b'[' | b'{' => {
                    if depth == 0 {
                        start = at - 1;
                    }
                    depth += 1;
                }
                b')' | b'>' | b']' | b'}' if depth == 1 => return Some(start..at),
                b')' | b'>' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        (depth > 0).then_some(start..bytes.len())
    })
}

/// The length of the operator name at `at`, if one that holds a bracket starts there, or else 0.
fn operator_length(bytes: &[u8], at: usize) -> usize {
    const LONGEST_FIRST: [&[u8]; 11] =
        [b"<=>", b"<<=", b">>=", b"()", b"[]", b"<<", b">>", b"<=", b">=", b"<", b">"];
    let Some(rest) = bytes[at..].strip_prefix(b"operator") else { return 0 };
    if bytes[..at].last().is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return 0;
    }
    let symbol = LONGEST_FIRST.iter().find(|symbol| rest.starts_with(symbol));
    symbol.map_or(0, |symbol| "operator".len() + symbol.len())
}

/// The positions of `separator` outside all brackets.
pub fn find_outside<'a>(name: &'a str, separator: &'a str) -> impl Iterator<Item = usize> + 'a {
    let mut groups = groups(name).peekable();
    // Setting up a search for a whole string takes longer than this does on a name.
    let mut free = 0;
    let starts = memchr::memchr_iter(separator.as_bytes()[0], name.as_bytes()).filter(move |&at| {
        let is_match = at >= free && name[at..].starts_with(separator);
        free = if is_match { at + separator.len() } else { free };
        is_match
    });
    starts.filter(move |&at| {
        while groups.next_if(|group| group.end <= at).is_some() {}
        groups.peek().is_none_or(|group| at < group.start)
    })
}

/// The parts of `name` between the separators that are outside all brackets.
pub fn split_outside(name: &str, separator: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let ends = find_outside(name, separator).chain([name.len()]);
    ends.map(|end| std::mem::replace(&mut start, end + separator.len())..end).collect()
}
