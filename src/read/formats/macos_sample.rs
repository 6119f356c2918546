//! The report of macOS's `sample`: under `Call graph:`, a tree for each thread, in which a line has
//! the samples of a call and all its callees.

use crate::error::{Position, Result, Warning};
use crate::model::{Context, ContextId, Frame, FrameKind, Metric, StackId, Tables, Unit};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::build::states::StateFilter;
use crate::read::input::lines::visit_all_lines;
use crate::read::input::memo::Memo;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{lines, number};

const START: &[u8] = b"Call graph:";
const ENDS: [&[u8]; 3] = [b"Total number in stack", b"Sort by top of stack", b"Binary Images"];

/// `sample` takes every thread, running or not. One that is in these system calls is waiting.
const WAITING: &[&str] = &[
    "__psynch_cvwait",
    "__select",
    "__semwait_signal",
    "__ulock_wait",
    "__ulock_wait2",
    "__wait4",
    "__workq_kernreturn",
    "kevent",
    "kevent64",
    "kevent_id",
    "mach_msg_trap",
    "mach_msg2_trap",
    "read",
    "semaphore_wait_trap",
];

pub fn sniff(head: &[u8]) -> bool {
    let mut lines = lines(head).filter(|line| !line.is_empty());
    lines.any(|line| line.trim_ascii_start().eq_ignore_ascii_case(START))
        && lines.next().is_none_or(|line| split(line).is_some())
}

/// A line's indentation, count and text.
fn split(line: &[u8]) -> Option<(usize, u64, &[u8])> {
    let indent =
        line.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'+' | b'!' | b':' | b'|'))?;
    let (count, text) =
        line[indent..].split_at(line[indent..].iter().position(|&byte| byte == b' ')?);
    Some((indent, number(count)?, text.trim_ascii_start()))
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let metrics = [Metric::new("samples", Unit::count("samples"))];
    let mut parser = Parser {
        builder: options.builder().with_metrics(metrics),
        raw_names: options.raw_names,
        states: StateFilter::new(&options.states, "runnable"),
        accepts: [None; 2],
        known: Memo::default(),
        process: Context::default(),
        thread: ContextId::NONE,
        open: Vec::new(),
        last_in_graph: None,
        skipped: Skipped::default(),
    };
    visit_all_lines(source, |number, line| {
        parser.parse(number, line);
        parser.builder.tables.check_size()
    })?;
    parser.close(0);
    let Parser { mut builder, skipped, states, last_in_graph, .. } = parser;
    if let Some(number) = last_in_graph {
        let message = "the file ends inside the call graph, so calls may be missing";
        builder.warnings.push(Warning::skipped(Position::Line(number), message));
    }
    builder.warnings.extend(skipped.into_warning());
    states.check(&mut builder)?;
    Ok(builder)
}

struct Parser {
    builder: Builder,
    raw_names: bool,
    states: StateFilter,
    /// What `states` has said of a running and of a waiting thread.
    accepts: [Option<bool>; 2],
    /// A frame, and whether it waits.
    known: Memo<(Frame, bool)>,
    process: Context,
    thread: ContextId,
    /// The thread, and the calls down to the last line.
    open: Vec<Open>,
    /// The number of the last line, while that is in the call graph.
    last_in_graph: Option<u64>,
    skipped: Skipped,
}

struct Open {
    indent: usize,
    stack: StackId,
    waits: bool,
    /// The samples that no callee has claimed.
    own: u64,
}

impl Parser {
    fn parse(&mut self, number: u64, line: &[u8]) {
        if self.last_in_graph.is_none() {
            if line.trim_ascii_start().eq_ignore_ascii_case(START) {
                self.last_in_graph = Some(number);
            } else if let Some(process) = line.strip_prefix(b"Process:") {
                let process = String::from_utf8_lossy(process.trim_ascii());
                let (name, pid) = process.rsplit_once(" [").unwrap_or((&process, ""));
                self.process.process = Some(self.builder.tables.texts.intern(name));
                self.process.pid = pid.trim_end_matches(']').parse().ok();
            }
            return;
        }
        self.last_in_graph = Some(number);
        if let Some((indent, count, text)) = split(line) {
            self.add(number, indent, count, text);
        } else if ENDS.iter().any(|end| line.trim_ascii_start().starts_with(end)) {
            self.close(0);
            self.last_in_graph = None;
        } else if !line.is_empty() {
            self.skipped.malformed(number, line, "a count and a function");
        }
    }

    fn add(&mut self, number: u64, indent: usize, count: u64, text: &[u8]) {
        self.close(indent);
        let Some(caller) = self.open.last_mut() else {
            self.thread = self.thread_context(&String::from_utf8_lossy(text));
            return self.open.push(Open {
                indent,
                stack: StackId::EMPTY,
                waits: false,
                own: count,
            });
        };
        if count > caller.own {
            self.skipped.line(number, text.len(), || {
                "this call has more samples than its caller has left".to_owned()
            });
        }
        caller.own = caller.own.saturating_sub(count);
        // The offset and the address differ from line to line, and come before any source file.
        let module_end = memchr::memmem::rfind(text, b") + ")
            .or_else(|| memchr::memmem::rfind(text, b")  load address"));
        let (head, tail) = text.split_at(module_end.map_or(text.len(), |end| end + 1));
        let source = memchr::memrchr(b']', tail).map_or(&b""[..], |end| &tail[end + 1..]);
        let parse = || frame(&mut self.builder.tables, head, source, self.raw_names);
        let (frame, waits) = self.known.get([head, source], parse);
        let stack = self.builder.tables.stacks.call(caller.stack, frame);
        self.open.push(Open { indent, stack, waits, own: count });
    }

    /// Parses `Thread_12`, `Thread_12: name` or `Thread_12   DispatchQueue_1: name  (serial)`.
    fn thread_context(&mut self, text: &str) -> ContextId {
        let text = text.split("  (").next().unwrap_or(text);
        let digits = text.strip_prefix("Thread_").and_then(|rest| rest.split([' ', ':']).next());
        let (tid, thread) =
            (digits.and_then(|id| id.parse().ok()), Some(self.builder.tables.texts.intern(text)));
        self.builder.tables.contexts.intern(Context {
            thread,
            tid,
            usual_root: thread,
            ..self.process
        })
    }

    /// Closes the calls that are indented this far or further.
    fn close(&mut self, indent: usize) {
        while let Some(Open { stack, waits, own, .. }) =
            self.open.pop_if(|open| open.indent >= indent)
        {
            let ask = || self.states.accepts(if waits { "waiting" } else { "runnable" });
            if own > 0 && *self.accepts[usize::from(waits)].get_or_insert_with(ask) {
                self.builder.tables.metrics[0].add(stack, self.thread, own.into(), own);
            }
        }
    }
}

/// Parses `name  (in module)`, and `file.c:12` if there is one.
fn frame(tables: &mut Tables, head: &[u8], source: &[u8], raw_names: bool) -> (Frame, bool) {
    let (head, source) = (String::from_utf8_lossy(head), String::from_utf8_lossy(source));
    let (symbol, module) = head.rsplit_once(" (in ").unwrap_or((&head, ""));
    let (symbol, module) = (symbol.trim_end(), module.split(')').next().unwrap_or(module));
    let (file, line) = source.trim().rsplit_once(':').unwrap_or_default();
    let site = Site { module, file, line: line.parse().unwrap_or(0), start: None };
    let name =
        if raw_names { symbol.into() } else { names::tidy(names::without_llvm_suffix(symbol)) };
    let kind = if name.starts_with("???") {
        FrameKind::Unknown
    } else {
        names::kind_from_module(module, &name)
    };
    let spelled = match module.strip_suffix(".dylib").unwrap_or(module) {
        "" => name.to_string(),
        module => format!("{module}`{name}"),
    };
    (site.frame(tables, &spelled, kind), WAITING.contains(&&*name))
}
