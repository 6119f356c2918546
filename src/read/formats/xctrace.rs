//! What `xctrace export` writes for the table `time-profile` or `cpu-profile`: XML with a row for
//! each sample. An element is spelled out once, with an `id`, and after that is a `ref` to it.

use ahash::AHashMap;
use quick_xml::events::{BytesStart, Event};

use crate::error::rough_share;
use crate::error::{Error, ErrorKind, Position, Result, Warning};
use crate::limits::MAX_NESTED_CALLS;
use crate::model::{Context, ContextId, Frame, FrameKind, StackId, TextId, Unit, check_depth};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::skipped::excerpt;
use crate::read::input::source::Source;
use crate::read::input::text::xml_start;

pub fn sniff(head: &[u8]) -> bool {
    xml_start(&head[..head.len().min(1024)])
        .is_some_and(|start| memchr::memmem::find(start, b"<trace-query-result").is_some())
}

/// What an element comes to.
#[derive(Clone, Copy)]
enum Value {
    Time(u64),
    Nanoseconds(u64),
    Cycles(u64),
    Pid(i64),
    Tid(i64),
    /// A process, or a thread with its process.
    Who(ContextId),
    Binary(TextId),
    Path(TextId),
    Source(Option<TextId>, u32),
    Frame(Frame),
    Stack(StackId),
}

/// An element whose end has not come yet.
#[derive(Default)]
struct Open {
    tag: String,
    id: Option<u64>,
    reference: Option<u64>,
    /// The one attribute that says what it is.
    label: String,
    text: String,
    children: Vec<Value>,
}

struct Parser {
    builder: Builder,
    raw_names: bool,
    open: Vec<Open>,
    known: AHashMap<u64, Option<Value>>,
    stackless: u64,
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut reader = quick_xml::Reader::from_reader(source.into_document());
    reader.config_mut().expand_empty_elements = true;
    let (builder, raw_names) = (options.builder(), options.raw_names);
    let mut parser =
        Parser { builder, raw_names, open: Vec::new(), known: AHashMap::new(), stackless: 0 };
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        let offset = reader.buffer_position();
        let position = Position::Byte(offset);
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) if parser.open.is_empty() => break,
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_))
                if reader.get_ref().buffer().is_empty() =>
            {
                let message = "the file is cut short here, so the recording lacks its end";
                parser.builder.warnings.push(Warning::skipped_rest(offset, message));
                break;
            }
            Ok(event) => {
                parser.add(event).and_then(|()| parser.check_size()).map_err(|e| e.at(position))?;
            }
            Err(quick_xml::Error::Io(cause)) => return Err(Error::io("read", &cause)),
            Err(cause) => return Err(invalid(cause).at(position)),
        }
    }
    let Parser { mut builder, stackless, .. } = parser;
    if builder.tables.metrics.is_empty() {
        builder.warnings.push(Warning::advice(
            "no row has frames; export the table time-profile, with Xcode 14.3 or later",
        ));
    } else if stackless > 0 {
        let kept = builder.tables.metrics[0].samples().unwrap_or(0);
        let share = rough_share(stackless as f64, (stackless + kept) as f64);
        builder.warnings.push(Warning::advice(format!(
            "samples left out for having no stack: {stackless} ({share} of all)"
        )));
    }
    Ok(builder)
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Malformed,
        format!("this is not valid XML: {}", names::printable(&cause.to_string())),
    )
}

impl Open {
    fn new(start: &BytesStart) -> Result<Self> {
        let mut open = Self { tag: start.name().into_inner().to_owned(), ..Self::default() };
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(invalid)?;
            match (attribute.key.into_inner(), &*open.tag) {
                ("id", _) => open.id = attribute.value.parse().ok(),
                ("ref", _) => open.reference = attribute.value.parse().ok(),
                ("name", "binary") | ("addr", "frame") if !open.label.is_empty() => {}
                ("name" | "addr", "frame")
                | ("name" | "path", "binary")
                | ("fmt", "thread" | "process")
                | ("line", "source") => {
                    open.label = quick_xml::escape::unescape(&attribute.value)
                        .map_err(invalid)?
                        .into_owned();
                }
                _ => {}
            }
        }
        Ok(open)
    }
}

impl Parser {
    fn check_size(&self) -> Result<()> {
        if self.open.len() > MAX_NESTED_CALLS {
            let message = format!("elements are nested more than {MAX_NESTED_CALLS} deep");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if let Some(stack) = self.open.last().filter(|open| open.tag.ends_with("backtrace")) {
            check_depth(stack.children.len())?;
        }
        self.builder.tables.check_size()
    }

    fn add(&mut self, event: Event) -> Result<()> {
        match (event, self.open.last_mut()) {
            (Event::Start(start), _) => self.open.push(Open::new(&start)?),
            (Event::Text(text), Some(open)) if open.children.is_empty() => {
                open.text.push_str(&text)
            }
            (Event::GeneralRef(name), Some(open)) => {
                open.text.push_str(
                    &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(invalid)?,
                );
            }
            (Event::End(_), Some(open)) => {
                let open = std::mem::take(open);
                self.open.pop();
                let value = match open.reference {
                    Some(id) => {
                        *self.known.get(&id).ok_or_else(|| Error::dangling("element", id))?
                    }
                    None => self.value(&open),
                };
                if value.is_none() && open.tag.ends_with("weight") && !open.text.is_empty() {
                    let message =
                        format!("a sample cannot weigh {}", excerpt(open.text.as_bytes()));
                    return Err(Error::new(ErrorKind::Malformed, message));
                }
                self.known.extend(open.id.map(|id| (id, value)));
                self.open.last_mut().into_iter().for_each(|parent| parent.children.extend(value));
            }
            _ => {}
        }
        Ok(())
    }

    fn value(&mut self, open: &Open) -> Option<Value> {
        let (text, texts) = (open.text.trim(), &mut self.builder.tables.texts);
        Some(match &*open.tag {
            "sample-time" => Value::Time(text.parse().ok()?),
            "weight" => Value::Nanoseconds(text.parse().ok()?),
            "cycle-weight" => Value::Cycles(text.parse().ok()?),
            "pid" => Value::Pid(text.parse().ok()?),
            "tid" => Value::Tid(text.parse().ok()?),
            "binary" => Value::Binary(texts.intern(&open.label)),
            "path" => Value::Path(texts.intern(text)),
            "source" => {
                let file =
                    if let [Value::Path(file), ..] = open.children[..] { Some(file) } else { None };
                Value::Source(file, open.label.parse().unwrap_or(0))
            }
            "process" | "thread" => Value::Who(self.who(open)),
            "frame" => Value::Frame(self.frame(open)),
            // The second wraps the first, or in later versions stands in for it.
            "backtrace" | "tagged-backtrace" => {
                let stack =
                    open.children.iter().rev().fold(StackId::EMPTY, |stack, child| match *child {
                        Value::Frame(frame) => self.builder.tables.stacks.call(stack, frame),
                        Value::Stack(whole) => whole,
                        _ => stack,
                    });
                Value::Stack(stack)
            }
            "row" => return self.add_row(&open.children).and(None),
            _ => return None,
        })
    }

    /// A process is labelled `name (12)`, and a thread `name 0x3f (process, pid: 12)`.
    fn who(&mut self, open: &Open) -> ContextId {
        let mut context = Context::default();
        for child in &open.children {
            match *child {
                Value::Who(process) => {
                    context = Context { tid: context.tid, ..self.builder.tables.contexts[process] }
                }
                Value::Pid(pid) => context.pid = Some(pid),
                Value::Tid(tid) => context.tid = Some(tid),
                _ => {}
            }
        }
        let ends = if open.tag == "thread" { &[" (0x", " 0x", " ("][..] } else { &[" ("] };
        let name = ends
            .iter()
            .find_map(|end| open.label.rsplit_once(end))
            .map_or(&*open.label, |(name, _)| name)
            .trim();
        let name = (!name.is_empty()).then(|| self.builder.tables.texts.intern(name));
        *(if open.tag == "thread" { &mut context.thread } else { &mut context.process }) = name;
        self.builder.tables.contexts.intern(context)
    }

    fn frame(&mut self, open: &Open) -> Frame {
        let demangled =
            names::demangle(names::without_llvm_suffix(&open.label)).filter(|_| !self.raw_names);
        let name = demangled.as_deref().unwrap_or(&open.label);
        let mut function = Site::default().function(
            &mut self.builder.tables,
            name,
            names::kind_from_module("", name),
        );
        let mut line = 0;
        for child in &open.children {
            match *child {
                Value::Binary(path) => function.module = Some(path),
                Value::Source(file, number) => (function.file, line) = (file, number),
                _ => {}
            }
        }
        if self
            .builder
            .tables
            .texts
            .get(function.module)
            .is_some_and(|path| names::module::file_name(path).starts_with("kernel."))
        {
            function.kind = FrameKind::Kernel;
        }
        self.builder.tables.functions.intern(function).at_line(line)
    }

    fn add_row(&mut self, columns: &[Value]) -> Option<()> {
        let (mut stack, mut who, mut time, mut weight) = (StackId::EMPTY, None, None, None);
        for column in columns {
            match *column {
                Value::Stack(id) => stack = id,
                // The thread comes before the process, and includes it.
                Value::Who(id) => who = who.or(Some(id)),
                Value::Time(nanoseconds) => time = Some(nanoseconds),
                Value::Nanoseconds(amount) => weight = Some(("time", Unit::Nanoseconds, amount)),
                Value::Cycles(amount) => weight = Some(("cycles", Unit::count("cycles"), amount)),
                _ => {}
            }
        }
        if stack == StackId::EMPTY {
            self.stackless += 1;
            return None;
        }
        // Instruments counts from the start of the run.
        self.builder.saw_time(0);
        for (name, unit, amount) in
            [("samples", Unit::count("samples"), 1)].into_iter().chain(weight)
        {
            let metric = self.builder.tables.metric_id(name, &unit);
            self.builder.add_sample(
                metric,
                (stack, who.unwrap_or(ContextId::NONE)),
                (amount.into(), 1),
                time,
            );
        }
        Some(())
    }
}
