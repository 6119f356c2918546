//! Saying what an input looks like when it is in none of the formats, and what to do about it.

use std::path::Path;

use crate::error::{Error, ErrorKind, Phrase, Position, Result, Setting, phrase};
use crate::read::input::json;
use crate::read::input::skipped::excerpt;
use crate::read::input::text::lines;

const XML_KIND: &str = "the XML that it reads is what `xctrace export --input FILE --xpath \
    '//table[@schema=\"time-profile\"]'` writes";
const PERF_SCRIPT: &str = "run `perf script -i FILE | flamesmith`";
const UNPACK: &str = "unpack it and pass the profile inside";
const TAR_MAGIC_AT: usize = 257;
const HEAP_DUMP: &str = "a binary heap dump (a snapshot of objects, with no sampled stacks)";
const RECORD_JAVA: &str =
    "record with -XX:StartFlightRecording, or on JDK 8 with -agentlib:hprof=cpu=samples,depth=100";
const MEMRAY: &str = "run `memray transform speedscope FILE`, and pass what that writes";
const JSON_KINDS: &str = "the JSON that it reads has trace events (`traceEvents`, or an array of \
    events with `ph`), is a tree of `name`, `value` and `children`, or is a profile of V8 (`nodes` or \
    `head`), speedscope (`profiles`), the Firefox Profiler (`meta` and `threads`), OpenTelemetry, \
    stackprof, pyinstrument, DHAT or Pyroscope";

const PYTHON_BINARY: &str = "record with `python -m profiling.sampling run --binary`";

/// What some files start with, what they are, and what to do.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"JAVA PROFILE 1.0.1\0", HEAP_DUMP, RECORD_JAVA),
    (b"JAVA PROFILE 1.0.2\0", HEAP_DUMP, RECORD_JAVA),
    (b"JAVA PROFILE 1.0.3\0", HEAP_DUMP, RECORD_JAVA),
    (b"PERFILE2", "perf.data (this build lacks the feature `native`)", PERF_SCRIPT),
    (b"2ELIFREP", "the perf.data of a big-endian machine", PERF_SCRIPT),
    (
        b"\x7fELF",
        "an executable",
        "record it first: `perf record -g PROGRAM && flamesmith perf.data`",
    ),
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"memray\0", "a capture of memray's", MEMRAY),
    (b"\x04\x22\x4d\x18", "an LZ4 file, such as a capture of memray's", MEMRAY),
    (
        b"v8-version,",
        "the log of `node --prof`",
        "record with `node --cpu-prof`; `node --prof-process FILE` prints this log as text",
    ),
    (
        b"{\"snapshot\":{",
        "a heap snapshot of V8's (objects, with no sampled stacks)",
        "record with `node --heap-prof`",
    ),
    (
        b"\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0",
        "a CPU profile of gperftools'",
        "run `pprof -proto PROGRAM FILE | flamesmith`",
    ),
    (
        b"Nettrace",
        "a trace of .NET's",
        "run `dotnet-trace convert --format speedscope FILE`, and pass what that writes",
    ),
    (b"\x04\x08{", "a Marshal dump of Ruby's", "run `stackprof FILE --json | flamesmith`"),
    (b"BeginHeader", "a dump of xperf's", "fold it with UIforETW's `xperf_to_collapsedstacks.py`"),
    (
        b"{\"type\":\"meta\",\"v\":",
        "the JSON lines of Python's profiler, with no stacks",
        PYTHON_BINARY,
    ),
    (b"BZh9", "a bzip2 file", "run `bzcat FILE | flamesmith`"),
    (b"\x89PNG", "a picture", "pass the profile that it was drawn from"),
    (b"<svg", "a picture that holds no profile", "pass the profile that it was drawn from"),
    (b"<?xml", "an XML or SVG document", XML_KIND),
    (b"<!DOCTYPE", "a web page", "pass the profile itself"),
];

/// What some texts hold, what they are, and what to do.
const PHRASES: &[(&str, &str, &str)] = &[
    ("# Overhead", "the output of `perf report`", "pass the perf.data file itself"),
    ("# Children", "the output of `perf report`", "pass the perf.data file itself"),
    ("Performance counter stats", "the output of `perf stat`", "record with `perf record -g`"),
    ("\n@[", "the output of bpftrace with no stacks", "key a map by kstack or ustack"),
    ("Function Stack", "a VTune report that is not CSV", "add `-format csv -csv-delimiter comma`"),
    ("<title>Tachyon Profiler", "a web page of Python's profiler", PYTHON_BINARY),
    (
        "\"start_call_stack\"",
        "a session of pyinstrument's",
        "run `pyinstrument --load FILE -r json | flamesmith`",
    ),
    ("\"cost_centres\"", "GHC's JSON profile", "run the program with `+RTS -p` or `-P`"),
];

fn unknown(what: &str, hint: impl Into<Phrase>) -> Error {
    let message = format!("this looks like {what}, which is not a format that flamesmith reads");
    Error::new(ErrorKind::UnknownFormat, message).with_hint(hint)
}

/// Puts the input's path, if it has one, in the place of `FILE`, so that the command can be pasted.
pub fn with_path_in_hint(error: Error, path: Option<&Path>) -> Error {
    let hint = error.hint().filter(|hint| hint.contains("FILE"));
    let Some((hint, path)) = hint.zip(path.and_then(Path::to_str)) else { return error };
    let path = [if path.starts_with('-') { "./" } else { "" }, path].concat();
    let word = match path.chars().all(|c| c.is_alphanumeric() || "+,-./:=_".contains(c)) {
        true => path,
        false if cfg!(windows) => format!("\"{path}\""),
        false => format!("'{}'", path.replace('\'', r"'\''")),
    };
    let hint = hint.replace("FILE", &word);
    error.with_hint(hint)
}

/// The error for a file whose first bytes rule out every format.
pub fn by_signature(head: &[u8]) -> Option<Error> {
    if let Some([b'u', b's', b't', b'a', b'r', 0 | b' ', ..]) = head.get(TAR_MAGIC_AT..)
        && head[..TAR_MAGIC_AT].contains(&0)
    {
        return Some(unknown("a tar archive", UNPACK));
    }
    if let [b'M', b'O', b'J', 1..=8, ..] = head {
        return Some(unknown(
            "a MOJO file of Austin's",
            "run `mojo2austin FILE out.txt`, and pass out.txt",
        ));
    }
    if head.starts_with(b"go 1.") && head.get(..16).is_some_and(|it| it.ends_with(b"\0\0\0")) {
        let hint =
            "run `go tool trace -pprof=sched FILE | flamesmith`, or with sync, syscall or net";
        return Some(unknown("an execution trace of Go's", hint));
    }
    let (_, what, hint) = SIGNATURES.iter().find(|(signature, ..)| head.starts_with(signature))?;
    Some(unknown(what, *hint))
}

/// The error for a text that no reader would find the lines of.
pub fn by_encoding(head: &[u8]) -> Option<Error> {
    if let [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] = head {
        return Some(unknown("UTF-16 text with no byte order mark", "save it as UTF-8"));
    }
    if memchr::memchr(b'\n', head).is_none() && memchr::memchr(b'\r', head.trim_ascii()).is_some() {
        return Some(unknown(
            "text whose lines end in CR alone",
            "run `tr '\\r' '\\n' < FILE | flamesmith`",
        ));
    }
    None
}

/// Fails for a folder that is one recording, and not a set of them.
pub fn check_folder(folder: &Path) -> Result<()> {
    match folder.join("form.template").exists() {
        true => {
            let error = unknown("a bundle of Instruments", XML_KIND).in_file(folder.display());
            Err(with_path_in_hint(error, Some(folder)))
        }
        false => Ok(()),
    }
}

fn not_json(cause: &serde_json::Error) -> Error {
    let text = cause.to_string();
    let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
    let message = format!("column {}: this is not valid as JSON: {reason}", cause.column());
    Error::malformed(Position::Line(cause.line() as u64), message).with_hint(JSON_KINDS)
}

fn has_json_below(head: &[u8]) -> bool {
    memchr::memchr_iter(b'\n', head).take(10).any(|end| json::is_start(&head[end..]))
}

fn content(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).filter(|line| !line.is_empty() && !line.starts_with(b"#"))
}

/// Whether `head` has so many lines that reading on would not reveal a format.
pub fn has_said_enough(head: &[u8]) -> bool {
    content(head).nth(100).is_some()
}

/// The error for an input that no format claimed.
pub fn by_content(head: &[u8]) -> Error {
    let holds = |phrase: &str| memchr::memmem::find(head, phrase.as_bytes()).is_some();
    if let Some((_, what, hint)) = PHRASES.iter().find(|(phrase, ..)| holds(phrase)) {
        return unknown(what, *hint);
    }
    let Some(first_line) = content(head).next() else {
        let message = if head.trim_ascii().is_empty() {
            "the input is empty"
        } else {
            "the input has only comments"
        };
        return Error::new(ErrorKind::NoSamples, message).with_hint(
            "check that the recording ran while the program was busy, and ended cleanly",
        );
    };
    let hint = phrase!["if it is a profile, ", Setting::Format, " names its format"];
    match first_line.trim_ascii_start() {
        _ if head.contains(&0) => unknown("binary data", hint),
        [b'{', ..] | [b'['] | [b'[', b'{' | b'"' | b' ', ..] => {
            match serde_json::from_slice::<serde::de::IgnoredAny>(head) {
                Err(cause) if !cause.is_eof() => not_json(&cause),
                _ => unknown("JSON of another kind", JSON_KINDS),
            }
        }
        line if has_json_below(head) => unknown(
            &format!("JSON with {} before it", excerpt(line)),
            "remove the text around the JSON",
        ),
        line if line.windows(4).any(|part| part == b" -> ") && line.ends_with(b":") => unknown(
            "a ProGuard mapping",
            phrase!["pass a profile, and this as ", Setting::ProguardMapping],
        ),
        // A `;` at the end alone is more likely to be source code.
        line if line[..line.len().saturating_sub(1)].contains(&b';') => unknown(
            &format!("stacks with no weight of 0 or more after a space ({})", excerpt(line)),
            "end each line like `main;parse 12`",
        ),
        _ if holds("`") && holds("+0x") => unknown(
            "the output of DTrace with no counts",
            "aggregate the stacks: `@[ustack()] = count()`",
        ),
        line => unknown(&format!("text that starts with {}", excerpt(line)), hint),
    }
}
