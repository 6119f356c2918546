//! DTrace's aggregations by `stack()`, `ustack()` or both: frames, innermost first, then a count.
//!
//! A blank line parts two stacks of one key. Any other key, such as `execname`, becomes a root.

mod aggregations;

use std::sync::Arc;

use self::aggregations::Record;
use crate::error::Result;
use crate::limits::MAX_ROWS;
use crate::model::{
    Context, ContextId, Decimal, Frame, FrameKind, Function, Metric, Notation, StackId, Tables,
    Unit, too_many,
};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::blocks::{self, Block, Blocks};
use crate::read::input::memo::Memo;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{self, lines, number};

pub fn sniff(head: &[u8]) -> bool {
    let lines = Vec::from_iter(lines(head).filter(|line| !line.is_empty()));
    let is_deep = |line: &[u8]| line.starts_with(b"        ") && is_frame(line.trim_ascii_start());
    // A line of folded text ends in a weight, even if its frames came from DTrace.
    let is_alone = |line: &[u8]| is_frame(line.trim_ascii_start()) && split_count(line).is_none();
    lines.windows(2).any(|pair| is_alone(pair[0]) && matches!(split_count(pair[1]), Some((b"", _))))
        || lines.iter().filter(|line| is_deep(line) && is_alone(line)).count() * 2 > lines.len()
}

fn is_frame(text: &[u8]) -> bool {
    let is_address = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    let module = memchr::memchr(b'`', text).map(|end| &text[..end]);
    module.is_some_and(|module| !module.is_empty() && !module.ends_with(b" "))
        || text.strip_prefix(b"0x").is_some_and(is_address)
}

/// What stands before a count at the end of a line, and the count. A sum can be negative.
fn split_count(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let is_numeric = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e');
    let (before, count) =
        line.split_at(line.len() - line.iter().rev().take_while(is_numeric).count());
    let is_word = before.last().is_none_or(u8::is_ascii_whitespace);
    (is_word && count.last()?.is_ascii_digit()).then_some((before.trim_ascii(), count))
}

/// The same for a line that ends a record, in which padding sets the count off from a key.
fn record_end(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (key, count) = split_count(line)?;
    let is_padded = || line.trim_ascii_start()[key.len()..].starts_with(b"  ");
    (key.is_empty() || is_padded()).then_some((key, count))
}

fn after_a_record(text: &[u8]) -> Option<usize> {
    let mut end = text.len();
    for start in memchr::memrchr_iter(b'\n', &text[..end - 1]) {
        let is_before_frame =
            lines(&text[end..]).next().is_none_or(|next| is_frame(next.trim_ascii_start()));
        let follows_frame = || {
            text[..start]
                .rsplit(|&byte| byte == b'\n')
                .next()
                .is_some_and(|line| is_frame(line.trim_ascii()))
        };
        if (!is_before_frame || follows_frame())
            && record_end(text[start + 1..end].trim_ascii_end()).is_some()
        {
            return Some(end);
        }
        end = start + 1;
    }
    None
}

/// Whether this is `CPU ID FUNCTION:NAME`, a probe's line under that, or a message of DTrace's.
fn is_banner(text: &[u8]) -> bool {
    let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    match [(); 3].map(|()| words.next().unwrap_or_default()) {
        [b"CPU", b"ID", _] | [b"dtrace:" | b"^C", ..] => true,
        [cpu, id, probe] => number(cpu).and(number(id)).is_some() && probe.contains(&b':'),
    }
}

/// What a script printed on a probe's line.
fn after_probe(banner: &[u8]) -> &[u8] {
    let probe = memchr::memchr(b':', banner).map_or(&[][..], |colon| &banner[colon..]);
    memchr::memchr(b' ', probe).map_or(&[][..], |space| &probe[space..])
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let hasher = ahash::RandomState::new();
    let new_parser = || Parser {
        part: Part { builder: options.builder(), records: Vec::new() },
        others: Vec::new(),
        hasher: hasher.clone(),
        raw_names: options.raw_names,
        known: Memo::default(),
        skipped: Skipped::default(),
    };
    let Parser { part, others: mut parts, skipped, .. } =
        Blocks::new(source, after_a_record).parse_in_parallel(options.job_count(), new_parser)?;
    parts.insert(0, part);
    let mut records = Vec::from_iter(parts.iter().flat_map(|part| &part.records).map(|it| &it.0));
    records.sort_by_key(|record| record.line);
    let lines = Vec::from_iter(records.iter().map(|record| record.line));
    let found = aggregations::tell_apart(&records);

    let fill = |Part { builder, records }| {
        let metrics = found.names.iter().map(|name| Metric::new(name, Unit::Unstated));
        let mut builder = builder.with_metrics(metrics);
        for (record, stack, context) in records {
            let metric = found.of_record[lines.partition_point(|&line| line < record.line)];
            // The value may as well be a sum of anything, so it says nothing of samples.
            builder.tables.metrics[metric].add(stack, context, Decimal::from(record.value), 0);
        }
        builder
    };
    let mut builders = parts.into_iter().map(fill);
    let mut builder = builders.next().unwrap_or_default();
    builders.for_each(|other| builder.absorb(other));
    builder.warnings.extend(skipped.into_warning().into_iter().chain(found.doubt));
    Ok(builder)
}

/// What one parser has read. Only the order of all the records tells to which metric each belongs.
struct Part {
    builder: Builder,
    records: Vec<(Record, StackId, ContextId)>,
}

struct Parser {
    part: Part,
    /// Those of the parsers that were merged into this one.
    others: Vec<Part>,
    hasher: ahash::RandomState,
    raw_names: bool,
    /// A line's frame, and those inlined into it.
    known: Memo<(Frame, Option<Arc<[Frame]>>)>,
    skipped: Skipped,
}

impl blocks::Parser for Parser {
    fn parse(&mut self, block: &Block) -> Result<()> {
        // The lines of the record so far, with their indentation.
        let (mut pending, mut first) = (Vec::<(usize, &[u8])>::new(), 0);
        let (mut lines, mut heading) = (block.lines().peekable(), None::<Box<str>>);
        while let Some((number, line)) = lines.next() {
            let text = line.trim_ascii_start();
            let indent = line.len() - text.len();
            let is_other =
                || indent < FRAME_INDENT && !is_frame(text) && (indent == 0 || is_banner(text));
            // A key such as a process id can look like a count, but it has the stack after it.
            let mut is_before_frame =
                || lines.peek().is_some_and(|(_, next)| is_frame(next.trim_ascii_start()));
            let is_key = pending.is_empty() && is_before_frame();
            if let Some((key, count)) = record_end(line).filter(|_| !is_banner(text) && !is_key) {
                if pending.is_empty() && !key.is_empty() {
                    self.skipped.malformed(number, line, "a stack before the count");
                } else if let Some(value) = text::number(count) {
                    let (key_hash, heading) =
                        (self.hasher.hash_one((&pending, key)), heading.take());
                    let (stack, context) = self.place(&pending, key);
                    self.part.records.push((
                        Record { line: number, value, key_hash, heading },
                        stack,
                        context,
                    ));
                } else {
                    self.skipped.malformed(number, line, "a whole count from 0 to 2^64");
                }
                pending.clear();
            } else if !text.is_empty() && is_other() {
                // On a busy machine DTrace reports dropped records in the middle of others.
                if !text.starts_with(b"dtrace:") {
                    self.abandon(&mut pending, first);
                    // One word right before a stack is a key that printa() was given a format for.
                    let is_word = !text.contains(&b' ') && !text.ends_with(b":");
                    if is_banner(text) {
                        heading = Some(aggregations::heading(after_probe(text)));
                    } else if heading.as_deref().is_none_or(str::is_empty)
                        && !(is_word && is_before_frame())
                    {
                        heading = Some(aggregations::heading(text));
                    }
                }
            } else if !text.is_empty() || !pending.is_empty() {
                first = if pending.is_empty() { number } else { first };
                pending.push((indent, text));
            }
        }
        self.abandon(&mut pending, first);
        if self.part.records.len() > MAX_ROWS { Err(too_many(MAX_ROWS, "records")) } else { Ok(()) }
    }

    fn tables(&self) -> &Tables {
        &self.part.builder.tables
    }

    fn merge(mut self, other: Self) -> Self {
        self.others.push(other.part);
        self.others.extend(other.others);
        self.skipped.absorb(other.skipped);
        self
    }
}

impl Parser {
    fn abandon(&mut self, pending: &mut Vec<(usize, &[u8])>, first: u64) {
        let bytes = pending.iter().map(|(indent, text)| indent + text.len() + 1).sum();
        if pending.drain(..).any(|(_, text)| is_frame(text)) {
            self.skipped.line(first, bytes, || "no count follows this stack".to_owned());
        }
    }

    fn place(&mut self, lines: &[(usize, &[u8])], last_key: &[u8]) -> (StackId, ContextId) {
        let margin = lines
            .iter()
            .find(|(_, text)| is_frame(text))
            .map_or(FRAME_INDENT, |&(indent, _)| indent);
        let is_key = |&(indent, text): &(usize, &[u8])| {
            indent < margin && !text.is_empty() && !is_frame(text)
        };
        let keys =
            lines.iter().filter(|line| is_key(line)).map(|&(_, text)| text).chain([last_key]);
        let keys = Vec::from_iter(
            keys.flat_map(|text| text.split(u8::is_ascii_whitespace))
                .filter(|word| !word.is_empty()),
        );
        let mut context = ContextId::NONE;
        if !keys.is_empty() {
            let root = Some(
                self.part.builder.tables.texts.intern(&String::from_utf8_lossy(&keys.join(&b' '))),
            );
            context = self.part.builder.tables.contexts.intern(Context {
                process: root,
                usual_root: root,
                ..Context::default()
            });
        }

        // A kernel stack starts in the kernel proper, whichever of its modules it goes on to.
        let is_kernel =
            |part: &[(usize, &[u8])]| part.last().is_some_and(|(_, text)| is_in_kernel(text));
        let parts = || lines.rsplit(|line| line.1.is_empty() || is_key(line));
        let mut stack = StackId::EMPTY;
        for in_kernel in [false, true] {
            let lines = parts()
                .filter(|part| is_kernel(part) == in_kernel)
                .flat_map(|part| part.iter().rev());
            for (_, text) in lines {
                let text = without_offset(text);
                let key = [text, if in_kernel { b"k" } else { b"" }];
                let parse =
                    || frames(&mut self.part.builder.tables, text, in_kernel, self.raw_names);
                let (frame, inlined) = self.known.get(key, parse);
                stack = self.part.builder.tables.stacks.call(stack, frame);
                stack = self
                    .part
                    .builder
                    .tables
                    .stacks
                    .extend(stack, inlined.iter().flat_map(|frames| frames.iter().copied()));
            }
        }
        (stack, context)
    }
}

/// DTrace's default for frames. Keys and banners have less.
const FRAME_INDENT: usize = 14;

fn is_in_kernel(text: &[u8]) -> bool {
    let module = &text[..memchr::memchr(b'`', text).unwrap_or(0)];
    matches!(module, b"unix" | b"genunix" | b"kernel" | b"mach_kernel" | b"vmlinux")
        || module.starts_with(b"kernel.")
}

fn without_offset(text: &[u8]) -> &[u8] {
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_hexdigit()).count();
    text[..text.len() - digits].strip_suffix(b"+0x").unwrap_or(text)
}

/// As in DTrace's own output, a name keeps its module. A Java helper joins inlined calls by `->`.
fn frames(
    tables: &mut Tables,
    text: &[u8],
    in_kernel: bool,
    raw_names: bool,
) -> (Frame, Option<Arc<[Frame]>>) {
    let text = String::from_utf8_lossy(text);
    let (module, symbol) = text.split_once('`').unwrap_or(("", &text));
    let is_chain = !symbol.contains("operator") && !symbol.contains(" -> ");
    let mut links = symbol.splitn(if is_chain { usize::MAX } else { 1 }, "->").map(|link| {
        let is_plain = !link.contains("::") && !link.starts_with('_');
        if raw_names || is_plain {
            link.into()
        } else {
            names::tidy(names::without_llvm_suffix(link))
        }
    });
    let (site, name) = (Site { module, ..Site::default() }, links.next().unwrap_or_default());
    let kind = match module {
        _ if in_kernel => FrameKind::Kernel,
        "" => names::kind_from_name(&name),
        _ => names::kind_from_module(module, &name),
    };
    let name = if module.is_empty() { name } else { format!("{module}`{name}").into() };
    let inlined = Vec::from_iter(links.map(|name| {
        let kind = names::kind_from_suffix(b'i', &name).unwrap_or(FrameKind::InlinedNative);
        let function =
            Function { notation: Notation::Suffix(b'i'), ..site.function(tables, &name, kind) };
        Frame::from(tables.functions.intern(function))
    }));
    (site.frame(tables, &name, kind), (!inlined.is_empty()).then(|| inlined.into()))
}
