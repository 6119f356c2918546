//! The call traces of dwarves' ctracer: every entry and exit of the functions that take a pointer
//! to one struct, with that object's fields. A line is `NANOSECONDS ACTION:FUNCTION:OBJECT:VALUE…`.

mod class;

use ahash::AHashMap;

use self::class::{Class, Column};
use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::model::Tables;
use crate::model::{CallId, Change, ContextId, FrameKind, FunctionId, TextId, check_depth};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::calls::{Calls, ThreadId};
use crate::read::input::blocks::{Block, scan_in_parallel};
use crate::read::input::memo::Memo;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{lines, number};

pub fn sniff(head: &[u8]) -> bool {
    let is_record = |line: &[u8]| {
        split_time(line).is_some_and(|(_, rest)| {
            let values = Vec::from_iter(rest.split(|&byte| byte == b':').take(3));
            matches!(values[..], [action, id, _] if is_exit(action).is_some()
                && action.iter().all(u8::is_ascii_alphabetic)
                && number(id).is_some())
        })
    };
    let lines = || lines(head).filter(|line| !line.is_empty());
    2 * lines().filter(|line| is_record(line)).count() > lines().count()
}

fn split_time(line: &[u8]) -> Option<(u64, &[u8])> {
    let line = line.trim_ascii_start();
    let (time, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace)?);
    Some((number(time)?, rest.trim_ascii_start()))
}

fn is_exit(action: &[u8]) -> Option<bool> {
    match action.first()?.to_ascii_lowercase() {
        b'i' => Some(false),
        b'o' => Some(true),
        _ => None,
    }
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    if !options.local_files && options.class.is_none() {
        let error = Error::new(ErrorKind::Mismatch, "a ctracer trace needs the files of its class");
        return Err(error.with_hint("name them with ReadOptions::class"));
    }
    let class = Class::find(source.path.as_deref(), options.class.as_deref())?;
    let mut parser = Parser::new(&class, options);
    scan_in_parallel(
        source,
        |_| |_: &Block| (),
        |block, ()| {
            parser.parse(block);
            check_depth(parser.calls.depth(parser.thread))?;
            parser.builder.tables.check_size()
        },
    )?;
    parser.finish()
}

/// What an exit shares with its entry: the function's id, and a hash of the object's. Objects come
/// and go, so a table of them would grow with the trace.
type Key = (u64, u64);

/// One line of the trace.
struct Record<'a> {
    is_exit: bool,
    function: u64,
    object: &'a [u8],
    values: &'a [&'a [u8]],
}

struct Parser<'a> {
    class: &'a Class,
    /// The one object whose calls count.
    wanted: Option<&'a str>,
    builder: Builder,
    calls: Calls<Key>,
    /// Records name no thread.
    thread: ThreadId,
    functions: AHashMap<u64, FunctionId>,
    hasher: ahash::RandomState,
    texts: Memo<TextId>,
    /// The last value of each field of each object.
    states: AHashMap<TextId, Vec<Option<TextId>>>,
    /// The calls of all objects, if only one is wanted, to tell its share.
    whole: Option<Box<(Builder, Calls<Key>)>>,
    /// Some of the objects that are not wanted.
    others: Vec<String>,
    skipped: Skipped,
}

impl<'a> Parser<'a> {
    fn new(class: &'a Class, options: &'a ReadOptions) -> Self {
        let mut builder = options.builder();
        builder.tables.trace.fields = class.fields.iter().map(|(_, field)| field.clone()).collect();
        let mut calls = Calls::new(&mut builder.tables);
        let whole = options.object.as_ref().map(|_| {
            let mut whole = Builder::default();
            let mut calls = Calls::new(&mut whole.tables);
            calls.add_thread(ContextId::NONE);
            Box::new((whole, calls))
        });
        Self {
            class,
            whole,
            wanted: options.object.as_deref(),
            builder,
            thread: calls.add_thread(ContextId::NONE),
            calls,
            functions: AHashMap::new(),
            hasher: ahash::RandomState::new(),
            texts: Memo::default(),
            states: AHashMap::new(),
            others: Vec::new(),
            skipped: Skipped::default(),
        }
    }

    fn parse(&mut self, block: &Block) {
        let mut values = Vec::new();
        for (number, line) in block.lines().filter(|(_, line)| !matches!(line, [] | [b'#', ..])) {
            if self.parse_line(line, &mut values).is_none() {
                self.skipped.malformed(number, line, "NANOSECONDS ACTION:FUNCTION:OBJECT");
            }
        }
    }

    fn parse_line<'b>(&mut self, line: &'b [u8], values: &mut Vec<&'b [u8]>) -> Option<()> {
        let (class, (time, rest)) = (self.class, split_time(line)?);
        let needed = match self.builder.clock.keeps_order {
            true => usize::MAX,
            false => class.action.max(class.function).max(class.object).saturating_add(1),
        };
        values.clear();
        values.extend(rest.split(|&byte| byte == b':').take(needed).map(<[u8]>::trim_ascii));
        let record = Record {
            is_exit: is_exit(values.get(class.action)?)?,
            function: number(values.get(class.function)?)?,
            object: values.get(class.object)?,
            values,
        };
        self.play_in_whole(time, &record);
        if self.wanted.is_none_or(|wanted| is_same_object(wanted.as_bytes(), record.object)) {
            self.play(time, &record);
        } else {
            self.builder.saw_time(time);
            self.remember_other(record.object);
        }
        Some(())
    }

    fn key(&self, record: &Record) -> Key {
        (record.function, self.hasher.hash_one(record.object))
    }

    fn play_in_whole(&mut self, time: u64, record: &Record) {
        let key = self.whole.is_some().then(|| self.key(record));
        let (Some((builder, calls)), Some(key)) = (self.whole.as_deref_mut(), key) else { return };
        if record.is_exit {
            calls.exit(builder, self.thread, time.into(), Some(key));
        } else {
            let any = builder.tables.function("", FrameKind::Unknown);
            calls.enter(builder, self.thread, time.into(), any.into(), key);
        }
    }

    fn play(&mut self, time: u64, record: &Record) {
        let (function, at, key) = (self.function(record.function), time.into(), self.key(record));
        let call = if record.is_exit {
            self.calls.exit(&mut self.builder, self.thread, at, Some(key))
        } else {
            Some(self.calls.enter(&mut self.builder, self.thread, at, function.into(), key))
        };
        if let Some(call) = call.filter(|_| self.builder.clock.keeps_order) {
            self.follow_fields(record, function, call);
            call.into_iter().for_each(|call| self.describe_call(record, call));
        }
    }

    fn function(&mut self, id: u64) -> FunctionId {
        *self.functions.entry(id).or_insert_with(|| match self.class.functions.get(&id) {
            Some(function) => self.builder.tables.function(&function.name, FrameKind::Native),
            None => self.builder.tables.function(&format!("[function {id}]"), FrameKind::Unknown),
        })
    }

    fn text(&mut self, text: &[u8]) -> TextId {
        self.texts
            .get([text, &[]], || self.builder.tables.texts.intern(&String::from_utf8_lossy(text)))
    }

    fn describe_call(&mut self, record: &Record, call: CallId) {
        let class = self.class;
        let has_result = class.functions.get(&record.function).is_none_or(|known| known.has_result);
        let mut value = |column: Option<Column>| {
            let value = column?.value(record.values, true).filter(|_| record.is_exit)?;
            Some(self.text(value))
        };
        let (result, exit_point) =
            (value(class.result.filter(|_| has_result)), value(class.exit_point));
        let object = Some(self.text(record.object));
        let call = &mut self.builder.tables.trace.calls[call.index()];
        (call.object, call.result, call.exit_point) = (object, result, exit_point);
    }

    /// Compares each field with its last value in the same object.
    fn follow_fields(&mut self, record: &Record, function: FunctionId, call: Option<CallId>) {
        let time = self.builder.elapsed(self.calls.now(self.thread));
        if !self.builder.is_in_window(time) {
            return;
        }
        let (object, fields) = (self.text(record.object), &self.class.fields);
        let state = self.states.entry(object).or_insert_with(|| vec![None; fields.len()]);
        let Tables { texts, functions, trace, .. } = &mut self.builder.tables;
        for (field, ((column, _), last)) in (0..).zip(fields.iter().zip(state)) {
            let Some(value) = column.value(record.values, record.is_exit) else { continue };
            if last.is_some_and(|last| texts[last].as_bytes() == value) {
                continue;
            }
            let value = texts.intern(&String::from_utf8_lossy(value));
            let before = last.replace(value);
            trace.changes.extend((before != Some(value)).then_some(Change {
                time,
                field,
                object,
                value,
                is_first: before.is_none(),
                call,
                function: functions[function].name,
                at_exit: record.is_exit,
                entered: trace.calls.len() as u32,
            }));
        }
    }

    fn remember_other(&mut self, object: &[u8]) {
        const EXAMPLES: usize = 5;
        if self.others.len() < EXAMPLES
            && self.others.iter().all(|other| other.as_bytes() != object)
        {
            self.others.push(String::from_utf8_lossy(object).into_owned());
        }
    }

    fn finish(mut self) -> Result<Builder> {
        if let Some(wanted) = self.wanted.filter(|_| self.functions.is_empty()) {
            return Err(Error::new(
                ErrorKind::NoSamples,
                phrase!["no call has ", Setting::Object, " {wanted}"],
            )
            .with_hint(format!("the first objects are {}", self.others.join(", "))));
        }
        self.builder.warnings.extend(self.skipped.into_warning());
        self.calls.finish(&mut self.builder);
        if let Some((mut whole, calls)) = self.whole.map(|whole| *whole) {
            calls.finish(&mut whole);
            for (own, all) in self.builder.tables.metrics.iter_mut().zip(&whole.tables.metrics) {
                own.set_recorded_total(all.amount(all.total()));
            }
        }
        let unknown = self.functions.keys().filter(|id| !self.class.functions.contains_key(id));
        if let count @ 1.. = unknown.count() {
            let warning = Warning::advice(format!("function ids that have no name: {count}"));
            self.builder
                .warnings
                .push(warning.with_hint("use the .functions file of the same build"));
        }
        Ok(self.builder)
    }
}

/// An address is the same with or without `0x` and leading zeros, in either case.
fn is_same_object(wanted: &[u8], object: &[u8]) -> bool {
    let digits = |id: &[u8]| id.iter().position(|byte| !b"0xX".contains(byte)).unwrap_or(id.len());
    wanted[digits(wanted)..].eq_ignore_ascii_case(&object[digits(object)..])
}
