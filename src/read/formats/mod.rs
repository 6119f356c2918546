//! The table of formats. Detection, `--format` and the messages about both read it.

mod art_alloc;
mod art_trace;
mod bpftrace;
mod call_tree;
mod dtrace;
mod firefox;
pub mod folded;
mod hprof;
mod jfr;
mod lookalikes;
mod macos_sample;
mod ostra;
#[cfg(feature = "native")]
mod perf_data;
mod perf_script;
pub mod picture;
mod pprof;
mod speedscope;
mod thread_dump;
mod trace_event;
mod v8;
mod xctrace;

use self::call_tree::{ghc, visual_studio, vtune};
use super::input::source::Source;
use super::input::{colors, json};
use super::{HEAD_BYTES, LONGEST_HEAD_BYTES, ReadOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Profile;

/// A format that flamesmith reads.
#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    shape: Shape,
    /// Whether its reader can choose samples by the state of their thread.
    pub(super) has_states: bool,
    /// Whether its reader can choose calls by their object.
    pub(super) has_objects: bool,
    sniff: Sniff,
    pub(super) read: Read,
}

/// What a format's sniffer and reader are given.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Binary,
    /// Text, such as JSON, in which lines mean nothing. The head can end anywhere.
    Document,
    /// Text whose head is cut at the end of a line.
    Lines,
}

/// Whether the start of an input is in a format.
type Sniff = fn(&[u8]) -> bool;
type Read = fn(Source, &ReadOptions) -> Result<Profile>;

/// In the order of detection: a format that is easily imitated comes late.
const FORMATS: &[Format] = &[
    Format { has_states: true, ..Format::binary("jfr", jfr::sniff, jfr::read) },
    #[cfg(feature = "native")]
    Format::binary("perf-data", perf_data::sniff, perf_data::read),
    #[cfg(feature = "native")]
    Format::binary("simpleperf-trace", perf_data::trace::sniff, perf_data::trace::read),
    Format::binary("art-trace", art_trace::sniff, art_trace::read),
    Format::binary("pprof", pprof::sniff, pprof::read),
    Format::document("trace-event", trace_event::sniff, trace_event::read),
    Format::document("v8", v8::sniff, v8::read),
    Format::document("speedscope", speedscope::sniff, speedscope::read),
    Format::document("firefox", firefox::sniff, firefox::read),
    Format::document("xctrace", xctrace::sniff, xctrace::read),
    Format::document(picture::FORMAT, picture::sniff, picture::read),
    Format::text("hprof", hprof::sniff, hprof::read),
    Format::text("art-alloc", art_alloc::sniff, art_alloc::read),
    Format { has_states: true, ..Format::text("jstack", thread_dump::sniff, thread_dump::read) },
    Format { has_objects: true, ..Format::text("ostra", ostra::sniff, ostra::read) },
    Format::text("perf-script", perf_script::sniff, perf_script::read),
    Format {
        has_states: true,
        ..Format::text("macos-sample", macos_sample::sniff, macos_sample::read)
    },
    Format::text("ghc", ghc::sniff, ghc::read),
    Format::text("vtune", vtune::sniff, vtune::read),
    Format::text("vsprof", visual_studio::sniff, visual_studio::read),
    Format::text("bpftrace", bpftrace::sniff, bpftrace::read),
    Format::text("dtrace", dtrace::sniff, dtrace::read),
    Format::text("folded", folded::sniff, folded::read),
];

impl Format {
    const fn text(name: &'static str, sniff: Sniff, read: Read) -> Self {
        Self { name, shape: Shape::Lines, has_states: false, has_objects: false, sniff, read }
    }

    const fn binary(name: &'static str, sniff: Sniff, read: Read) -> Self {
        Self { shape: Shape::Binary, ..Self::text(name, sniff, read) }
    }

    const fn document(name: &'static str, sniff: Sniff, read: Read) -> Self {
        Self { shape: Shape::Document, ..Self::text(name, sniff, read) }
    }
}

impl ReadOptions {
    /// Reads inputs as the format of this name, such as `folded`, whatever they look like. The
    /// error for an unknown name lists those that there are.
    pub fn format(mut self, name: &str) -> Result<Self> {
        self.format = format_names().find(|known| known.eq_ignore_ascii_case(name));
        if self.format.is_none() {
            let hint = format!("the formats are {}", Vec::from_iter(format_names()).join(", "));
            let message = format!("no format is called `{name}`");
            return Err(Error::new(ErrorKind::InvalidOption, message).with_hint(hint));
        }
        Ok(self)
    }
}

/// What `--format` calls the formats.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.name)
}

/// Finds the format of `source` unless one is given, and prepares the stream for its reader.
pub(super) fn detect(mut source: Source, given: Option<&str>) -> Result<(&'static Format, Source)> {
    let claim = |shape, head: &[u8]| {
        let mut claims = FORMATS.iter().filter(|format| {
            format.shape == shape
                && given.map_or_else(|| (format.sniff)(head), |given| given == format.name)
        });
        // Among the other shapes, the order of the table is meant to decide.
        match (claims.next(), (shape == Shape::Document).then(|| claims.next()).flatten()) {
            (Some(first), Some(second)) => Err(ambiguous(first, second)),
            (first, _) => Ok(first),
        }
    };
    if let Some(format) = claim(Shape::Binary, source.head(HEAD_BYTES).map_err(Error::reading)?)? {
        return Ok((format, source));
    }

    let mut source = source.into_text();
    if colors::is_colored(source.head(HEAD_BYTES).map_err(Error::reading)?) {
        source = source.into_uncolored();
    }
    let mut length = HEAD_BYTES;
    loop {
        let head = source.head(length).map_err(Error::reading)?;
        let is_whole = head.len() < length;
        if let Some(format) = claim(Shape::Document, head)? {
            return Ok((format, source));
        }
        // A signature that is plain text could be the start of a name.
        let is_overruled = given.is_some() && str::from_utf8(head).is_ok() && !head.contains(&0);
        let signed = lookalikes::by_signature(head).filter(|_| !is_overruled);
        if let Some(error) = signed.or_else(|| lookalikes::by_encoding(head)) {
            return Err(error);
        }
        let lines =
            if is_whole { head } else { &head[..memchr::memrchr(b'\n', head).unwrap_or(0)] };
        if let Some(format) = claim(Shape::Lines, lines)? {
            return Ok((format, source));
        }
        // The key that tells JSON's format can follow any number of lines.
        let has_said_enough = lookalikes::has_said_enough(lines) && !json::is_start(head);
        if is_whole || length >= LONGEST_HEAD_BYTES || has_said_enough {
            return Err(lookalikes::by_content(head, format_names()));
        }
        length *= 8;
    }
}

fn ambiguous(first: &Format, second: &Format) -> Error {
    let message = format!("this has the marks of both {} and {}", first.name, second.name);
    Error::new(ErrorKind::UnknownFormat, message).with_hint("--format chooses one")
}
