//! Thread dumps as text, of HotSpot, OpenJ9 and Android. Each thread of each dump is one sample.
//!
//! A dump is often part of a log, so lines that belong to no thread are passed over in silence.

mod android;
pub mod goroutines;
mod header;
pub mod json;
mod threads;
mod waiting;

use self::threads::{State, Thread, Threads};
use crate::error::{Position, Result, Warning};
use crate::model::{FrameKind, check_depth};
use crate::read::ReadOptions;
use crate::read::build::{Builder, TRUNCATED};
use crate::read::input::lines::visit_all_lines;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

const DUMP: &[u8] = b"Full thread dump ";
const STATE: &[u8] = b"java.lang.Thread.State: ";

pub fn sniff(head: &[u8]) -> bool {
    let lines = Vec::from_iter(lines(head).map(<[u8]>::trim_ascii_start));
    let is_mark = |line: &&[u8]| {
        line.starts_with(DUMP)
            || line.starts_with(STATE)
            || line.starts_with(b"1TISIGINFO ") && !line.contains(&b';')
    };
    let starts_thread = |pair: &[&[u8]]| {
        matches!(pair[0], [b'"' | b'#', ..])
            && (pair[1].ends_with(b")") || pair[1].starts_with(b"| group="))
            && header::parse(pair[0]).is_some_and(|thread| thread.state.is_some())
    };
    lines.iter().any(is_mark) || lines.windows(2).any(starts_thread)
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser {
        threads: Threads::new(options),
        raw_names: options.raw_names,
        skipped: Skipped::default(),
        open: None,
        saw_dump: false,
    };
    visit_all_lines(source, |number, line| {
        parser.parse(
            number,
            without_javacore_tag(line).as_deref().unwrap_or(line).trim_ascii_start(),
        );
        check_depth(parser.open.as_ref().map_or(0, |open| open.thread.frames.len()))?;
        parser.threads.builder.tables.check_size()
    })?;
    parser.finish()
}

/// A line of OpenJ9's javacore, as its `jstack` would write it.
fn without_javacore_tag(line: &[u8]) -> Option<Vec<u8>> {
    match line.strip_prefix(b"4XESTACKTRACE ") {
        Some(frame) => Some(decoded(frame).replace("(Compiled Code)", "").replace('/', ".").into()),
        None if line == b"NULL" => Some(Vec::new()),
        None => line.strip_prefix(b"3XMTHREADINFO ").map(<[u8]>::to_vec),
    }
}

struct Parser {
    threads: Threads,
    raw_names: bool,
    skipped: Skipped,
    open: Option<Open>,
    saw_dump: bool,
}

/// The thread whose lines are being read.
struct Open {
    thread: Thread,
    line: u64,
    bytes: u64,
    ends_in_native_frame: bool,
}

impl Parser {
    fn parse(&mut self, number: u64, line: &[u8]) {
        let is_header =
            line.starts_with(b"\"") || line.starts_with(b"#") && header::parse(line).is_some();
        if is_header || line.starts_with(DUMP) || line.starts_with(b"JNI global ref") {
            self.close();
            self.saw_dump |= line.starts_with(DUMP);
            let thread = header::parse(line);
            self.open = thread.map(|thread| Open {
                thread,
                line: number,
                bytes: 0,
                ends_in_native_frame: false,
            });
        } else if let Some(rest) = line.strip_prefix(b"----- pid ") {
            self.close();
            self.threads.process =
                (None, decoded(rest).split(' ').next().and_then(|id| id.parse().ok()));
        } else if let Some(name) = line.strip_prefix(b"Cmd line: ") {
            self.threads.process.0 = Some(self.threads.builder.tables.texts.intern(&decoded(name)));
        }
        if !line.is_empty() {
            self.add_to_thread(number, line);
        } else if self.open.as_ref().is_some_and(|open| !open.thread.frames.is_empty()) {
            self.close();
        }
    }

    fn add_to_thread(&mut self, number: u64, line: &[u8]) {
        let Some(Open { thread, bytes, ends_in_native_frame, .. }) = &mut self.open else { return };
        let tables = &mut self.threads.builder.tables;
        *bytes += line.len() as u64 + 1;
        // JDK 21 has no `at` before a frame.
        let is_bare = thread.state == Some(State::Unstated) && line.ends_with(b")");
        if let Some(text) = line.strip_prefix(b"at ").or(is_bare.then_some(line)) {
            if std::mem::take(ends_in_native_frame) {
                android::cut_at_java(tables, &mut thread.frames);
            }
            match self.threads.java_frame(text) {
                Some(frame) => thread.frames.push(frame),
                None => {
                    self.skipped.malformed(number, line, "a frame such as `at a.B.c(B.java:1)`")
                }
            }
        } else if let Some(state) = line.strip_prefix(STATE) {
            thread.state = decoded(state).split(' ').next().and_then(State::of);
        } else if line.starts_with(b"Carrying virtual thread") {
            thread.state = State::of("RUNNABLE");
        } else if line.starts_with(b"- waiting on the Class initialization monitor") {
            thread.state = State::of("BLOCKED");
        } else if line.starts_with(b"Mounted virtual thread") {
            thread.carrier = std::mem::take(&mut thread.frames);
        } else if line == b"..." && !thread.frames.is_empty() {
            // `ThreadInfo` prints only eight frames.
            thread.frames.push(tables.function(TRUNCATED, FrameKind::Marker).into());
        } else if let Some(details) = line.strip_prefix(b"| ") {
            android::add_details(thread, &decoded(details));
        } else if line.starts_with(b"native: #") || line.starts_with(b"#") {
            let frame = android::native_frame(tables, &decoded(line), self.raw_names);
            *ends_in_native_frame |= frame.is_some();
            thread.frames.extend(frame);
        }
    }

    fn close(&mut self) {
        self.open.take().into_iter().for_each(|open| self.threads.add(open.thread));
    }

    fn finish(mut self) -> Result<Builder> {
        // A whole dump of HotSpot's ends with its own threads, so one that ends in frames has lost some.
        if let Some(open) =
            self.open.take_if(|open| self.saw_dump && !open.thread.frames.is_empty())
        {
            let message = "the file ends inside the stack of this thread, which is left out";
            let warning = Warning::skipped(Position::Line(open.line), message).of_bytes(open.bytes);
            self.threads.builder.warnings.push(warning);
        }
        self.close();
        self.threads.builder.warnings.extend(self.skipped.into_warning());
        self.threads.finish()
    }
}
