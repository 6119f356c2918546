//! The table of formats. Detection, `--format` and the messages about both read it.

mod art_alloc;
mod art_trace;
mod async_profiler;
mod austin;
mod bcc;
mod bpftrace;
mod call_tree;

mod cprofile;
mod detect;
mod drawn;
mod dtrace;
mod firefox;
mod folded;
mod hprof;
mod jfr;
mod lookalikes;
mod macos_sample;
pub mod metric_names;
mod ostra;
mod otlp;
#[cfg(feature = "native")]
mod perf_data;
mod perf_script;
mod perfetto;
mod picture;
mod pprof;
mod pprof_text;
mod pyroscope;
mod speedscope;
mod stackprof;
mod tachyon;
mod thread_dump;
mod trace_event;
mod v8;
mod valgrind;
mod xctrace;

use self::call_tree::{d3, ghc, pyinstrument, visual_studio, vtune};
pub use self::detect::{Detected, detect, format_of, is_taken_for_folded};
pub use self::lookalikes::check_folder;
pub use self::pprof::sniff as is_pprof;
use self::thread_dump::goroutines;
use self::valgrind::{callgrind, dhat, massif};
use super::ReadOptions;
use super::input::source::Source;
use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::read::build::Builder;
use crate::read::build::states;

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
    /// pprof's labels.
    Labels,
}

impl Feature {
    /// The error for asking it of an input that lacks it.
    fn lack(self) -> Error {
        match self {
            Self::States => states::unsupported().with_hint(
                "thread dumps have them, and so do macOS `sample` and async-profiler's wall-clock samples",
            ),
            Self::Labels => Error::new(ErrorKind::Mismatch, "only a pprof profile or a goroutine dump has labels to choose by"),
            Self::Objects => {
                Error::new(ErrorKind::Mismatch, phrase!["only a ctracer trace has objects for ", Setting::Object, " to choose from"])
            }
        }
    }
}

/// The warning for asking any other input for its instructions.
pub fn no_machine_code() -> Warning {
    Warning::advice("there is no machine code to disassemble").with_hint(phrase![
        "that takes perf.data and its binaries, which ",
        Setting::Symfs,
        " can supply"
    ])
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
    Format::binary("jfr", jfr::sniff, jfr::read).with(&[Feature::States]),
    #[cfg(feature = "native")]
    Format::binary("perf-data", perf_data::sniff, perf_data::read),
    #[cfg(feature = "native")]
    Format::binary("simpleperf-trace", perf_data::trace::sniff, perf_data::trace::read),
    Format::binary("art-trace", art_trace::sniff, art_trace::read),
    Format::binary("cprofile", cprofile::sniff, cprofile::read),
    Format::binary("pprof", pprof::sniff, pprof::read).with(&[Feature::Labels]),
    Format::binary("tachyon", tachyon::sniff, tachyon::read),
    Format::binary("otlp", otlp::sniff, otlp::read),
    Format::binary("perfetto", perfetto::sniff, perfetto::read),
    Format::document("trace-event", trace_event::sniff, trace_event::read),
    Format::document("v8", v8::sniff, v8::read),
    Format::document("speedscope", speedscope::sniff, speedscope::read),
    Format::document("firefox", firefox::sniff, firefox::read),
    Format::document("jcmd-json", thread_dump::json::sniff, thread_dump::json::read)
        .with(&[Feature::States]),
    Format::document("otlp-json", otlp::sniff_json, otlp::read_json),
    Format::document("stackprof", stackprof::sniff, stackprof::read),
    Format::document("pyinstrument", pyinstrument::sniff, pyinstrument::read),
    Format::document("dhat", dhat::sniff, dhat::read),
    Format::document("d3", d3::sniff, d3::read),
    Format::document("pyroscope", pyroscope::sniff, pyroscope::read),
    Format::document("xctrace", xctrace::sniff, xctrace::read),
    Format { is_final: true, ..Format::document("svg", picture::sniff, picture::read) },
    Format::document("flamegraph-svg", drawn::svg::sniff, drawn::svg::read),
    Format::document("flamegraph-html", drawn::html::sniff, drawn::html::read),
    Format::text("hprof", hprof::sniff, hprof::read),
    Format::text("art-alloc", art_alloc::sniff, art_alloc::read),
    Format::text("jstack", thread_dump::sniff, thread_dump::read).with(&[Feature::States]),
    Format::text("goroutines", goroutines::sniff, goroutines::read)
        .with(&[Feature::States, Feature::Labels]),
    Format::text("pprof-text", pprof_text::sniff, pprof_text::read).with(&[Feature::Labels]),
    Format::text("async-profiler", async_profiler::sniff, async_profiler::read),
    Format::text("callgrind", callgrind::sniff, callgrind::read),
    Format::text("massif", massif::sniff, massif::read),
    Format::text("austin", austin::sniff, austin::read),
    Format::text("bcc", bcc::sniff, bcc::read),
    Format::text("ostra", ostra::sniff, ostra::read).with(&[Feature::Objects]),
    Format::text("perf-script", perf_script::sniff, perf_script::read),
    Format::text("macos-sample", macos_sample::sniff, macos_sample::read).with(&[Feature::States]),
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

    const fn with(self, features: &'static [Feature]) -> Self {
        Self { features, ..self }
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
