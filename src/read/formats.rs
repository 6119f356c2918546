//! The table of formats. Detection, `--format` and the messages about both read it.

#[cfg(feature = "native")]
use super::perf_data;
use super::source::Source;
use super::{
    HEAD_BYTES, ReadOptions, art_alloc, folded, hprof, jfr, lookalikes, ostra, perf_script,
    thread_dump,
};
use crate::error::{Error, Result};
use crate::profile::Profile;

/// A format that flamesmith reads.
#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    is_text: bool,
    /// Whether its reader can choose samples by the state of their thread.
    pub(super) has_states: bool,
    /// Whether its reader can choose calls by their object.
    pub(super) has_objects: bool,
    sniff: Sniff,
    pub(super) read: Read,
}

/// Whether the start of an input is in a format. A text is cut at the end of a line.
type Sniff = fn(&[u8]) -> bool;
type Read = fn(Source, &ReadOptions) -> Result<Profile>;

/// In the order of detection: a format that is easily imitated comes late.
pub const FORMATS: &[Format] = &[
    Format { is_text: false, has_states: true, ..Format::text("jfr", jfr::sniff, jfr::read) },
    #[cfg(feature = "native")]
    Format { is_text: false, ..Format::text("perf-data", perf_data::sniff, perf_data::read) },
    #[cfg(feature = "native")]
    Format {
        is_text: false,
        ..Format::text("simpleperf-trace", perf_data::trace::sniff, perf_data::trace::read)
    },
    Format::text("hprof", hprof::sniff, hprof::read),
    Format::text("art-alloc", art_alloc::sniff, art_alloc::read),
    Format { has_states: true, ..Format::text("jstack", thread_dump::sniff, thread_dump::read) },
    Format { has_objects: true, ..Format::text("ostra", ostra::sniff, ostra::read) },
    Format::text("perf-script", perf_script::sniff, perf_script::read),
    Format::text("folded", folded::sniff, folded::read),
];

impl Format {
    const fn text(name: &'static str, sniff: Sniff, read: Read) -> Self {
        Self { name, is_text: true, has_states: false, has_objects: false, sniff, read }
    }
}

/// How far to look when the usual head is all comments, or part of one long line.
const LONGEST_HEAD_BYTES: usize = 32 << 20;

/// Finds the format of `source` unless one is given, and prepares the stream for its reader.
pub(super) fn detect(
    mut source: Source,
    given: Option<&'static Format>,
) -> Result<(&'static Format, Source)> {
    let failed = |cause| Error::io("read", &cause);
    let candidates = |is_text| {
        FORMATS.iter().filter(move |format| {
            format.is_text == is_text && given.is_none_or(|given| given.name == format.name)
        })
    };
    let head = source.head(HEAD_BYTES).map_err(failed)?;
    if let Some(format) = candidates(false).find(|format| given.is_some() || (format.sniff)(head)) {
        return Ok((format, source));
    }

    let mut source = source.into_text();
    let mut length = HEAD_BYTES;
    loop {
        let head = source.head(length).map_err(failed)?;
        let is_whole = head.len() < length;
        if let Some(error) = lookalikes::by_signature(head) {
            return Err(error);
        }
        let lines =
            if is_whole { head } else { &head[..memchr::memrchr(b'\n', head).unwrap_or(0)] };
        if let Some(format) =
            candidates(true).find(|format| given.is_some() || (format.sniff)(lines))
        {
            return Ok((format, source));
        }
        if is_whole || length >= LONGEST_HEAD_BYTES || lookalikes::has_said_enough(lines) {
            return Err(lookalikes::by_content(head, FORMATS.iter().map(|format| format.name)));
        }
        length *= 8;
    }
}
