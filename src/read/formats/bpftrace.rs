//! The maps that bpftrace prints, as far as they have stacks in their keys: `@name[KEY, …]: 12`.
//!
//! A stack is a run of indented lines, innermost first. Each map is a metric.

use crate::error::Result;
use crate::model::{
    Context, Decimal, Frame, FrameKind, Metric, StackId, Tables, Unit, check_depth,
};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::blocks::visit_all_lines;
use crate::read::input::memo::Memo;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{lines, number};

/// How the outermost function of a Linux kernel stack can start. Nothing else in the output tells
/// such a stack from a user's.
const KERNEL_ENTRIES: &[&str] = &[
    "entry_SYSCALL",
    "entry_SYSENTER",
    "do_syscall_64",
    "ret_from_",
    "secondary_startup",
    "common_startup_64",
    "start_secondary",
    "start_kernel",
    "x86_64_start",
    "cpu_startup_entry",
    "do_idle",
    "asm_exc_",
    "asm_sysvec_",
    "asm_common_interrupt",
    "page_fault",
    "el0_",
    "el0t_",
    "el1h_",
    "__primary_switched",
    "__secondary_switched",
    "0xffff",
    "ffff",
];

pub fn sniff(head: &[u8]) -> bool {
    let lines = Vec::from_iter(lines(head).filter(|line| !line.is_empty()));
    let opens_stack = |line| map_name(line).is_some() && matches!(line, [.., b'[' | b',']);
    lines.windows(2).any(|pair| opens_stack(pair[0]) && pair[1][0].is_ascii_whitespace())
}

/// The name in `@name[`, and the rest of the line.
fn map_name(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.strip_prefix(b"^C").unwrap_or(line).strip_prefix(b"@")?;
    let length = line.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    Some((&line[..length], line[length..].strip_prefix(b"[")?))
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser {
        builder: options.builder(),
        raw_names: options.raw_names,
        known: Memo::default(),
        maps: indexmap::IndexMap::default(),
        entry: None,
        skipped: Skipped::default(),
    };
    visit_all_lines(source, |number, line| {
        parser.parse(number, line);
        check_depth(parser.entry.as_ref().map_or(0, |entry| entry.frames))?;
        parser.builder.tables.check_size()
    })?;
    parser.abandon();
    let Parser { mut builder, maps, skipped, .. } = parser;
    builder
        .tables
        .metrics
        .extend(maps.into_values().filter(|map| map.has_stacks).map(|map| map.metric));
    builder.warnings.extend(skipped.into_warning());
    Ok(builder)
}

struct Parser {
    builder: Builder,
    raw_names: bool,
    known: Memo<Frame>,
    maps: indexmap::IndexMap<String, Map, ahash::RandomState>,
    entry: Option<Entry>,
    skipped: Skipped,
}

/// One that turns out to have no stack is some other output of the same script.
struct Map {
    metric: Metric,
    has_stacks: bool,
}

/// The entry whose lines are being read.
#[derive(Default)]
struct Entry {
    line: u64,
    map: String,
    /// The lines of each stack. The last is the one that the next line would add to.
    stacks: Vec<Vec<Vec<u8>>>,
    /// How many frames it has come to.
    frames: usize,
    /// The keys that are no stack.
    others: Vec<String>,
}

impl Parser {
    fn parse(&mut self, number: u64, mut line: &[u8]) {
        if let Some((name, rest)) = map_name(line) {
            self.abandon();
            let map =
                if name.is_empty() { "samples".into() } else { String::from_utf8_lossy(name) };
            (self.entry, line) =
                (Some(Entry { line: number, map: map.into_owned(), ..Entry::default() }), rest);
        } else if let Some(Entry { stacks, frames, .. }) = &mut self.entry
            && let Some(stack) = stacks.last_mut()
            && line.first().is_none_or(u8::is_ascii_whitespace)
        {
            *frames += usize::from(!line.is_empty());
            return stack.extend((!line.is_empty()).then(|| line.trim_ascii_start().to_vec()));
        }
        let Some(entry) = &mut self.entry else { return };
        let end = memchr::memmem::rfind(line, b"]:");
        let keys = String::from_utf8_lossy(&line[..end.unwrap_or(line.len())]);
        entry.others.extend(
            keys.split(',').map(str::trim).filter(|key| !key.is_empty()).map(str::to_owned),
        );
        entry.stacks.push(Vec::new());
        let Some((end, mut entry)) = end.and_then(|end| Some((end, self.entry.take()?))) else {
            return;
        };
        entry.stacks.retain(|stack| !stack.is_empty());
        match Decimal::parse(line[end + 2..].trim_ascii()) {
            Ok(amount) => self.add(entry, amount),
            Err(_) if entry.stacks.is_empty() => {}
            Err(_) => self.skipped.malformed(number, line, "a count() or sum() of 0 or more"),
        }
    }

    fn abandon(&mut self) {
        if let Some(entry) = self.entry.take() {
            self.skipped.line(entry.line, || "no value follows this key".to_owned());
        }
    }

    fn add(&mut self, Entry { map, mut stacks, mut others, .. }: Entry, amount: Decimal) {
        let name = others.iter().position(|key| number(key.as_bytes()).is_none());
        let process = name.map(|index| self.builder.tables.texts.intern(&others.remove(index)));
        let context = self.builder.tables.contexts.intern(Context {
            process,
            usual_root: process,
            ..Context::default()
        });
        let roots = Vec::from_iter(
            others.iter().map(|key| self.builder.tables.function(key, FrameKind::Thread).into()),
        );
        let mut stack = self.builder.tables.stacks.extend(StackId::EMPTY, roots);

        // Scripts put `kstack` first by custom, but not all of them.
        let is_kernel = |lines: &Vec<Vec<u8>>| {
            let outermost = String::from_utf8_lossy(&lines[lines.len() - 1]);
            KERNEL_ENTRIES.iter().any(|entry| outermost.starts_with(entry))
        };
        stacks.sort_by_key(|lines| !is_kernel(lines));
        for (index, lines) in stacks.iter().enumerate().rev() {
            let in_kernel = is_kernel(lines) || index == 0 && stacks.len() == 2;
            for text in lines.iter().rev() {
                let parse = || frame(&mut self.builder.tables, text, in_kernel, self.raw_names);
                let frame = self.known.get([text, if in_kernel { b"k" } else { b"" }], parse);
                stack = self.builder.tables.stacks.call(stack, frame);
            }
        }
        let new =
            |name: &String| Map { metric: Metric::new(name, Unit::Unstated), has_stacks: false };
        let map = self.maps.entry(map).or_insert_with_key(new);
        map.has_stacks |= !stacks.is_empty();
        map.metric.add(stack, context, amount, 0);
    }
}

/// Parses `name+12`, `name+12@file.c:3`, or in perf's style `7f3a10 name+12 (/lib/libc.so)`.
fn frame(tables: &mut Tables, text: &[u8], in_kernel: bool, raw_names: bool) -> Frame {
    let (text, mut site) = (String::from_utf8_lossy(text), Site::default());
    let is_address =
        |word: &str| word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut symbol = &*text;
    if let Some((_, rest)) = text.split_once(' ').filter(|(first, _)| is_address(first)) {
        let located = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        (symbol, site.module) = located.unwrap_or((rest, ""));
    }
    if let Some((before, source)) = symbol.rsplit_once('@')
        && let Some((file, Ok(line))) =
            source.rsplit_once(':').map(|(file, line)| (file, line.parse()))
    {
        (symbol, site.file, site.line) = (before, file, line);
    }
    let is_offset = |(_, offset): &(&str, &str)| {
        number(offset.as_bytes()).is_some() || offset.starts_with("0x")
    };
    let symbol = symbol.rsplit_once('+').filter(is_offset).map_or(symbol, |(name, _)| name);
    let inlined = symbol.strip_prefix("[inlined] ");
    let name = if raw_names { symbol.into() } else { names::tidy(inlined.unwrap_or(symbol)) };
    let kind = match site.module {
        _ if in_kernel => FrameKind::Kernel,
        _ if inlined.is_some() => FrameKind::InlinedNative,
        "" | "[unknown]" => names::kind_from_name(&name),
        module => names::kind_from_module(module, &name),
    };
    site.frame(tables, &name, kind)
}
