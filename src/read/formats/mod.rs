//! The table of formats. Detection, `--format` and the messages about both read it.

mod art_alloc;
mod art_trace;
mod bpftrace;
mod call_tree;
mod dtrace;
mod firefox;
mod folded;
mod hprof;
mod jfr;
mod lookalikes;
mod macos_sample;
pub mod metric_names;
mod ostra;
#[cfg(feature = "native")]
mod perf_data;
mod perf_script;
mod picture;
mod pprof;
mod speedscope;
mod thread_dump;
mod trace_event;
mod v8;
mod xctrace;

use self::call_tree::{ghc, visual_studio, vtune};
use super::ReadOptions;
use super::input::source::Source;
use super::input::{colors, json};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::read::build::Builder;
use crate::read::build::states;
use crate::read::input::{HEAD_BYTES, LONGEST_HEAD_BYTES};

/// A format that flamesmith reads.
#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    shape: Shape,
    features: &'static [Feature],
    /// Whether it is one of our pictures, which holds only what its options left.
    pub is_final: bool,
    sniff: Sniff,
    pub read: Read,
}

/// What only some readers can choose samples by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// The state of their thread.
    States,
    /// The object that a call works on.
    Objects,
}

impl Feature {
    /// The error for asking it of an input that lacks it.
    fn lack(self) -> Error {
        match self {
            Self::States => states::unsupported().with_hint(
                "thread dumps have them, and so do macOS `sample` and async-profiler's wall-clock samples",
            ),
            Self::Objects => {
                Error::new(ErrorKind::Mismatch, "only a ctracer trace has objects for --object to choose from")
            }
        }
    }
}

/// The warning for asking any other input for its instructions.
pub fn no_machine_code() -> Warning {
    Warning::advice("there is no machine code to disassemble")
        .with_hint("that takes perf.data and its binaries, which --symfs can supply")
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
type Read = fn(Source, &ReadOptions) -> Result<Builder>;

/// In the order of detection: a format that is easily imitated comes late.
const FORMATS: &[Format] = &[
    Format { features: &[Feature::States], ..Format::binary("jfr", jfr::sniff, jfr::read) },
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
    Format { is_final: true, ..Format::document("svg", picture::sniff, picture::read) },
    Format::text("hprof", hprof::sniff, hprof::read),
    Format::text("art-alloc", art_alloc::sniff, art_alloc::read),
    Format {
        features: &[Feature::States],
        ..Format::text("jstack", thread_dump::sniff, thread_dump::read)
    },
    Format { features: &[Feature::Objects], ..Format::text("ostra", ostra::sniff, ostra::read) },
    Format::text("perf-script", perf_script::sniff, perf_script::read),
    Format {
        features: &[Feature::States],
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
    pub fn require(&self, feature: Feature) -> Result<()> {
        if self.features.contains(&feature) { Ok(()) } else { Err(feature.lack()) }
    }

    const fn text(name: &'static str, sniff: Sniff, read: Read) -> Self {
        Self { name, shape: Shape::Lines, features: &[], is_final: false, sniff, read }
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

/// See [`Format::is_final`].
pub fn is_final(name: &str) -> bool {
    FORMATS.iter().any(|format| format.name == name && format.is_final)
}

/// What `--format` calls the formats.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.name)
}

/// Finds the format of `source` unless one is given, and prepares the stream for its reader.
pub fn detect<'a>(
    mut source: Source<'a>,
    given: Option<&str>,
) -> Result<(&'static Format, Source<'a>)> {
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
