//! The table of formats. Detection, `--format` and the messages about both read it.

use super::source::Source;
use super::{HEAD_BYTES, ReadOptions, folded, lookalikes, perf_script};
use crate::error::{Error, Result};
use crate::profile::Profile;

/// A format that flamesmith reads.
#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    /// Whether the start of an input is in this format.
    sniff: fn(&[u8]) -> bool,
    pub(super) read: fn(Source, &ReadOptions) -> Result<Profile>,
}

/// In the order of detection: a format that is easily imitated comes late.
pub const FORMATS: &[Format] = &[
    Format { name: "perf-script", sniff: perf_script::sniff, read: perf_script::read },
    Format { name: "folded", sniff: folded::sniff, read: folded::read },
];

/// How far to look when the usual head is all comments, or part of one long line.
const LONGEST_HEAD_BYTES: usize = 32 << 20;

/// Finds the format of `source` unless one is given, and prepares the stream for its reader.
pub(super) fn detect(
    source: Source,
    given: Option<&'static Format>,
) -> Result<(&'static Format, Source)> {
    let mut source = source.into_text();
    if let Some(format) = given {
        return Ok((format, source));
    }
    let mut length = HEAD_BYTES;
    loop {
        let head = source.head(length).map_err(|cause| Error::io("read", &cause))?;
        let is_whole = head.len() < length;
        if let Some(error) = lookalikes::by_signature(head) {
            return Err(error);
        }
        let lines =
            if is_whole { head } else { &head[..memchr::memrchr(b'\n', head).unwrap_or(0)] };
        if let Some(format) = FORMATS.iter().find(|format| (format.sniff)(lines)) {
            return Ok((format, source));
        }
        if is_whole || length >= LONGEST_HEAD_BYTES || lookalikes::has_said_enough(lines) {
            return Err(lookalikes::by_content(head, FORMATS.iter().map(|format| format.name)));
        }
        length *= 8;
    }
}
