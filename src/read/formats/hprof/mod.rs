//! The text that `java -agentlib:hprof` writes: threads, numbered stacks, and tables that weigh them.

mod table;

use ahash::AHashMap;

use self::table::{Table, TableKind};
use crate::error::{Error, ErrorKind, Position, Result, Warning};
use crate::model::Grouping;
use crate::model::{
    Context, ContextId, Frame, Metric, StackId, Tables, TextId, Weight, check_depth,
};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::java_frame;
use crate::read::input::JOINED;
use crate::read::input::lines::{ByKey, Key, for_each_keyed_line};
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{lines, number};

pub fn sniff(head: &[u8]) -> bool {
    // The opening prose has the names of the records too, but never with a number or `BEGIN`.
    let mut lines = lines(head).map(<[u8]>::trim_ascii_start);
    lines.any(|line| {
        line.starts_with(b"JAVA PROFILE 1.0")
            || line.starts_with(b"THREAD START (obj=")
            || trace_header(line).is_some()
    })
}

pub fn read(source: Source, _: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser::default();
    let unterminated =
        for_each_keyed_line(source, |number, line, key| parser.parse(number, line, key))?;
    // Half a row could pass for a whole one, so only the end of a table may lack its newline.
    if let Some((number, line)) =
        unterminated.filter(|(_, line)| line.trim_ascii().ends_with(b" END"))
    {
        parser.parse(number, line.trim_ascii(), None)?;
    }
    parser.finish()
}

#[derive(Default)]
enum Section {
    /// Prose, threads and events, of which only threads matter.
    #[default]
    Outside,
    Trace {
        id: u64,
        thread: Option<i64>,
    },
    Table(Box<Table>),
    /// A dump of the heap or of monitors.
    Ignored,
}

#[derive(Default)]
struct Parser {
    builder: Builder,
    section: Section,
    thread_names: AHashMap<i64, TextId>,
    traces: AHashMap<u64, (StackId, ContextId)>,
    known: ByKey<Frame>,
    /// Those of the current trace, innermost first.
    frames: Vec<Frame>,
    /// The last of each kind, with what earlier dumps add to it.
    last_tables: [Option<Box<Table>>; 3],
    skipped: Skipped,
}

impl Parser {
    #[inline]
    fn parse(&mut self, number: u64, line: &[u8], key: Option<Key>) -> Result<()> {
        match (&self.section, key.and_then(|key| self.known.get(key))) {
            (Section::Trace { .. }, Some(frame)) => self.frames.push(frame),
            _ => self.parse_new(number, line.trim_ascii_start(), key)?,
        }
        check_depth(self.frames.len())
    }

    fn parse_new(&mut self, number: u64, line: &[u8], key: Option<Key>) -> Result<()> {
        match &mut self.section {
            _ if line.is_empty() => {}
            Section::Trace { .. } if !starts_record(line) => {
                match java_frame::parse(&mut self.builder.tables, line) {
                    Some(frame) => {
                        key.into_iter().for_each(|key| self.known.set(key, frame));
                        self.frames.push(frame);
                    }
                    None if line == b"<empty>" => {}
                    None => {
                        self.skipped.malformed(number, line, "a frame such as `a.B.c(B.java:1)`")
                    }
                }
            }
            Section::Table(_) | Section::Ignored
                if line.ends_with(b" END") && starts_record(line) =>
            {
                self.enter(Section::Outside)
            }
            Section::Ignored => {}
            Section::Table(table) => match table.parse_row(line) {
                Some(row) => {
                    let &(stack, context) = self
                        .traces
                        .get(&row.trace)
                        .ok_or_else(|| undefined_trace(number, row.trace))?;
                    table.add(&mut self.builder.tables, &row, stack, context);
                }
                None if line.starts_with(b"rank") || line.starts_with(b"percent") => {}
                None => self.skipped.malformed(number, line, "a row of the table"),
            },
            Section::Outside | Section::Trace { .. } => {
                let section = self.record(number, line);
                self.enter(section);
                self.builder.tables.check_size()?;
            }
        }
        Ok(())
    }

    /// Reads the first line of a record, and returns the section that it starts.
    fn record(&mut self, number: u64, line: &[u8]) -> Section {
        if let Some((id, thread)) = trace_header(line) {
            return Section::Trace { id, thread };
        }
        let line = String::from_utf8_lossy(line);
        if line.starts_with("JAVA PROFILE ")
            && self.last_tables[TableKind::Sites as usize].is_some()
        {
            let message = "another recording starts here, and only its table of sites is shown";
            self.builder
                .warnings
                .push(Warning::skipped(Position::Line(number), message).with_hint(JOINED));
        }
        if let Some((id, name)) = thread_start(&line) {
            self.thread_names.insert(id, self.builder.tables.texts.intern(name));
        } else if let Some(table) = Table::begin(number, &line) {
            return Section::Table(Box::new(table));
        } else if ["HEAP DUMP BEGIN", "MONITOR DUMP BEGIN", "MONITOR TIME BEGIN"]
            .iter()
            .any(|start| line.starts_with(start))
        {
            return Section::Ignored;
        }
        Section::Outside
    }

    /// Ends the current section.
    fn enter(&mut self, next: Section) {
        match std::mem::replace(&mut self.section, next) {
            Section::Trace { id, thread: tid } => {
                let builder = &mut self.builder;
                let stack =
                    match builder.tables.stacks.extend(StackId::EMPTY, self.frames.drain(..).rev())
                    {
                        StackId::EMPTY => builder.tables.unknown_stack(),
                        stack => stack,
                    };
                let thread = tid.and_then(|tid| self.thread_names.get(&tid).copied());
                let usual_root =
                    tid.map(|tid| builder.tables.texts.intern(&format!("Thread {tid}")));
                let context = builder.tables.contexts.intern(Context {
                    thread,
                    tid,
                    usual_root,
                    ..Context::default()
                });
                self.traces.insert(id, (stack, context));
            }
            Section::Table(mut table) => {
                let kind = table.kind as usize;
                self.last_tables[kind].iter().for_each(|earlier| table.add_earlier(earlier));
                self.last_tables[kind] = Some(table);
            }
            Section::Outside | Section::Ignored => {}
        }
    }

    fn finish(mut self) -> Result<Builder> {
        if let Section::Table(table) = self.section {
            let (line, earlier) = (table.line, &mut self.last_tables[table.kind as usize]);
            let outcome = if earlier.is_some() {
                "the dump before it is shown"
            } else {
                "its lighter rows are missing"
            };
            earlier.get_or_insert(table);
            let warning = Warning::skipped(
                Position::Line(line),
                format!("the file ends inside this table, so {outcome}"),
            );
            self.builder
                .warnings
                .push(warning.with_hint("let the JVM exit before copying the file"));
        }
        let mut builder = Builder { default_grouping: Grouping::Line, ..self.builder };
        for (metric, advice) in
            self.last_tables.into_iter().flatten().flat_map(|table| table.into_metrics())
        {
            let advice = advice.into_iter().chain(depth_advice(&builder.tables, &metric));
            builder.advice.extend(advice.map(|advice| (metric.name.clone(), advice)));
            builder.tables.metrics.push(metric);
        }
        if builder.tables.metrics.is_empty() {
            let message =
                format!("this HPROF file has none of the tables {}", TableKind::NAMES.join(", "));
            return Err(Error::new(ErrorKind::NoSamples, message)
                .with_hint("record with -agentlib:hprof=cpu=samples,depth=100 or heap=sites, and let the JVM exit"));
        }
        builder.warnings.extend(self.skipped.into_warning());
        Ok(builder)
    }
}

/// Every record starts with a word in capitals, as no frame does.
fn starts_record(line: &[u8]) -> bool {
    let capitals = line.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    capitals >= 3 && matches!(line.get(capitals), Some(b' ' | b':'))
}

/// Parses `TRACE 300107:` or `TRACE 300107: (thread=200004)`.
fn trace_header(line: &[u8]) -> Option<(u64, Option<i64>)> {
    let (id, rest) = str::from_utf8(line.strip_prefix(b"TRACE ")?).ok()?.split_once(':')?;
    let thread =
        rest.trim().strip_prefix("(thread=").and_then(|rest| rest.strip_suffix(')')?.parse().ok());
    Some((number(id.as_bytes())?, thread))
}

/// Parses `THREAD START (obj=5000, id = 200004, name="worker", group="main")`.
fn thread_start(line: &str) -> Option<(i64, &str)> {
    let (id, rest) =
        line.strip_prefix("THREAD START (")?.split_once("id = ")?.1.split_once(", name=\"")?;
    Some((id.parse().ok()?, rest.rsplit_once("\", group=")?.0))
}

fn undefined_trace(line: u64, trace: u64) -> Error {
    Error::malformed(
        Position::Line(line),
        format!("this row refers to TRACE {trace}, which the file never defines"),
    )
    .with_hint("the JVM may have been killed while writing; record again and let it exit")
}

/// The agent keeps only the innermost frames, four by default. Stacks that were cut all have the
/// greatest depth, and start in the middle of nowhere.
fn depth_advice(tables: &Tables, metric: &Metric) -> Option<Warning> {
    const NOTABLE_SHARE: Weight = 10;
    // Each stack's depth, and whether its outermost frame is one at which a thread starts.
    let mut shapes = vec![(0_u32, false)];
    for (_, caller, frame) in tables.stacks.iter() {
        let is_entry = || {
            [".main", "Thread.run"]
                .iter()
                .any(|entry| tables.name_of(frame.function).ends_with(entry))
        };
        let (depth, is_whole) = shapes[caller.index()];
        shapes.push((depth + 1, if depth == 0 { is_entry() } else { is_whole }));
    }
    let deepest = shapes.iter().map(|&(depth, _)| depth).max()?;
    let cut = metric.weight_where(|stack| shapes[stack.index()] == (deepest, false));
    (cut > 0 && cut * 100 >= metric.total() * NOTABLE_SHARE).then(|| {
        let message = format!(
            "{}% of the weight is in stacks that look cut at {deepest} frames",
            cut * 100 / metric.total()
        );
        Warning::advice(message).with_hint("record with a greater depth=, such as depth=100")
    })
}
