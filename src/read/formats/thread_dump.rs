//! The thread dumps of `jstack` and `jcmd Thread.print`. Each thread of each dump is one sample.
//!
//! A dump is often part of a log, so lines that belong to no thread are passed over in silence.

use crate::error::{Position, Result, Warning};
use crate::model::Tables;
use crate::model::{Context, ContextId, Frame, Metric, StackId, Unit, check_depth};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::java_frame;
use crate::read::build::states::StateFilter;
use crate::read::input::blocks::visit_all_lines;
use crate::read::input::memo::Memo;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{lines, number};

const DUMP: &[u8] = b"Full thread dump ";
const STATE: &[u8] = b"java.lang.Thread.State: ";

/// The JVM calls a thread runnable while it waits in these methods. Each has its true state here.
const WAITING_METHODS: &[(&str, &str)] = &[
    (".waitForReferencePendingList", "waiting"),
    (".takeVirtualThreadListToUnblock", "waiting"),
    // A virtual thread that is pinned to its carrier parks that.
    ("Unsafe.park", "waiting"),
    ("Object.wait0", "waiting"),
    ("Thread.sleep0", "timed_waiting"),
    ("Thread.sleepNanos0", "timed_waiting"),
    (".waitForProcessExit", "waiting"),
    (".waitForProcessExit0", "waiting"),
    ("LinuxWatchService.poll", "waiting"),
    (".epollWait", "waiting"),
    (".epollWait0", "waiting"),
    ("EPoll.wait", "waiting"),
    ("PollArrayWrapper.poll0", "waiting"),
    ("KQueue.poll", "waiting"),
    (".kevent0", "waiting"),
    (".keventWait", "waiting"),
    ("SubSelector.poll0", "waiting"),
    (".socketAccept", "network"),
    (".accept0", "network"),
    (".socketConnect", "network"),
    (".socketRead0", "network"),
    ("SocketDispatcher.read0", "network"),
    ("SocketDispatcher.readv0", "network"),
    ("DatagramChannelImpl.receive0", "network"),
    ("DatagramSocketImpl.receive0", "network"),
    ("DatagramSocketImpl.peekData", "network"),
    (".lookupAllHostAddr", "network"),
    ("sun.nio.ch.Net.accept", "network"),
    ("sun.nio.ch.Net.connect0", "network"),
    ("sun.nio.ch.Net.poll", "network"),
    ("sun.nio.ch.Net.pollConnect", "network"),
];

/// The same for methods that also read files, and only wait if one of their nearest callers is this.
const WAITING_READS: &[(&str, &str, &str)] = &[
    ("FileDispatcherImpl.read0", "SocketDispatcher.", "network"),
    ("FileDispatcherImpl.readv0", "SocketDispatcher.", "network"),
    ("FileInputStream.readBytes", "PipeInputStream.", "waiting"),
];
const NEAREST_CALLERS: usize = 3;

pub fn sniff(head: &[u8]) -> bool {
    lines(head)
        .map(<[u8]>::trim_ascii_start)
        .any(|line| line.starts_with(DUMP) || line.starts_with(STATE))
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let metrics = [Metric::new("samples", Unit::count("samples"))];
    let mut parser = Parser {
        builder: options.builder().with_metrics(metrics),
        states: StateFilter::new(&options.states, "runnable"),
        known: Memo::default(),
        skipped: Skipped::default(),
        thread: None,
        saw_dump: false,
    };
    visit_all_lines(source, |number, line| {
        parser.parse(number, line.trim_ascii_start());
        check_depth(parser.thread.as_ref().map_or(0, |thread| thread.frames.len()))?;
        parser.builder.tables.check_size()
    })?;
    parser.finish()
}

struct Parser {
    builder: Builder,
    states: StateFilter,
    known: Memo<Option<Frame>>,
    skipped: Skipped,
    thread: Option<Thread>,
    saw_dump: bool,
}

/// The thread whose lines are being read.
struct Thread {
    line: u64,
    bytes: u64,
    context: ContextId,
    /// The JVM's own threads have none, and nor do the copies in a report of a deadlock.
    state: Option<String>,
    /// Innermost first.
    frames: Vec<Frame>,
    /// The frames of the platform thread, once those of a virtual thread on it have begun.
    carrier: Vec<Frame>,
}

impl Parser {
    fn parse(&mut self, number: u64, line: &[u8]) {
        if line.starts_with(b"\"") || line.starts_with(DUMP) || line.starts_with(b"JNI global ref")
        {
            self.close();
            self.saw_dump |= line.starts_with(DUMP);
            self.thread = self.open(number, line);
        }
        let Some(thread) = &mut self.thread else { return };
        thread.bytes += line.len() as u64 + 1;
        if let Some(text) = line.strip_prefix(b"at ") {
            match self.known.get([text, &[]], || java_frame::parse(&mut self.builder.tables, text))
            {
                Some(frame) => thread.frames.push(frame),
                None => {
                    self.skipped.malformed(number, line, "a frame such as `at a.B.c(B.java:1)`")
                }
            }
        } else if let Some(state) = line.strip_prefix(STATE) {
            thread.state = String::from_utf8_lossy(state).split(' ').next().map(str::to_owned);
        } else if line.starts_with(b"Carrying virtual thread") {
            thread.state = Some("RUNNABLE".to_owned());
        } else if line.starts_with(b"- waiting on the Class initialization monitor") {
            thread.state = Some("BLOCKED".to_owned());
        } else if line.starts_with(b"Mounted virtual thread") {
            thread.carrier = std::mem::take(&mut thread.frames);
        } else if line.is_empty() && !thread.frames.is_empty() {
            self.close();
        }
    }

    /// Parses `"pool-1-thread-2" #19 prio=5 tid=0x7f nid=0x48f6 runnable`.
    fn open(&mut self, line: u64, header: &[u8]) -> Option<Thread> {
        let header = String::from_utf8_lossy(header);
        let (name, fields) = header.strip_prefix('"')?.rsplit_once('"')?;
        let tid = fields.split(' ').find_map(|field| match field.strip_prefix("nid=")? {
            hex if hex.starts_with("0x") => i64::from_str_radix(&hex[2..], 16).ok(),
            decimal => decimal.parse().ok(),
        });
        // The threads of a pool do the same work, so they share a root.
        let numbered =
            name.rsplit_once('-').filter(|(_, serial)| number(serial.as_bytes()).is_some());
        let usual_root =
            Some(self.builder.tables.texts.intern(numbered.map_or(name, |(pool, _)| pool)));
        let thread = Some(self.builder.tables.texts.intern(name));
        let context = self.builder.tables.contexts.intern(Context {
            thread,
            tid,
            usual_root,
            ..Context::default()
        });
        Some(Thread {
            line,
            bytes: 0,
            context,
            state: None,
            frames: Vec::new(),
            carrier: Vec::new(),
        })
    }

    fn close(&mut self) {
        let Some(Thread { context, state: Some(state), frames, carrier, .. }) = self.thread.take()
        else {
            return;
        };
        if frames.is_empty() {
            return;
        }
        let waiting =
            (state == "RUNNABLE").then(|| true_state(&self.builder.tables, &frames)).flatten();
        if self.states.accepts(waiting.unwrap_or(&state)) {
            let stack = self
                .builder
                .tables
                .stacks
                .extend(StackId::EMPTY, frames.into_iter().chain(carrier).rev());
            self.builder.tables.metrics[0].add(stack, context, 1.into(), 1);
        }
    }

    fn finish(mut self) -> Result<Builder> {
        // A whole dump ends with the JVM's own threads, so one that ends in frames has lost some.
        if let Some(thread) =
            self.thread.take_if(|thread| self.saw_dump && !thread.frames.is_empty())
        {
            let message = "the file ends inside the stack of this thread, which is left out";
            self.builder.warnings.push(
                Warning::skipped(Position::Line(thread.line), message).of_bytes(thread.bytes),
            );
        }
        self.close();
        self.builder.warnings.extend(self.skipped.into_warning());
        self.states.check(&mut self.builder)?;
        Ok(self.builder)
    }
}

/// The state of a thread that the JVM calls runnable, if its innermost frames show that it waits.
fn true_state(tables: &Tables, frames: &[Frame]) -> Option<&'static str> {
    let mut names = frames.iter().map(|frame| tables.name_of(frame.function));
    let (method, callers) = (names.next()?, names.take(NEAREST_CALLERS));
    let always = WAITING_METHODS.iter().find(|(ending, _)| method.ends_with(ending));
    always.map(|&(_, state)| state).or_else(|| {
        let is_it = |(ending, caller, _): &&(&str, &str, &str)| {
            method.ends_with(ending) && callers.clone().any(|name| name.contains(caller))
        };
        WAITING_READS.iter().find(is_it).map(|&(.., state)| state)
    })
}
