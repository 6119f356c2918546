//! The maps that bpftrace prints, as far as they have stacks in their keys: `@name[KEY, …]: 12`, or
//! the same in the lines of `-f json`. Each map is a metric.

mod json;
mod key;

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;

use self::key::Key;
use crate::error::{Result, Warning};
use crate::model::{ContextId, Decimal, Frame, Metric, StackId, Unit, check_depth};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::lines::visit_all_lines;
use crate::read::input::memo::Memo;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::lines;

pub fn sniff(head: &[u8]) -> bool {
    let lines = Vec::from_iter(lines(head).filter(|line| !line.is_empty()));
    let opens_stack =
        |line| map_name(line).is_some() && matches!(line, [.., b'[' | b',' | b'(' | b'=']);
    lines.windows(2).any(|pair| opens_stack(pair[0]) && is_frame(pair[1]))
        || lines.iter().any(|line| json::is_bpftrace(line))
}

fn is_frame(line: &[u8]) -> bool {
    line.first().is_none_or(u8::is_ascii_whitespace) && !Key::has_other_parts(line)
        || key::is_raw(line)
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
        maps: IndexMap::default(),
        entry: None,
        printing: 0,
        skipped: Skipped::default(),
    };
    visit_all_lines(source, |number, line| {
        parser.parse(number, line)?;
        check_depth(parser.entry.as_ref().map_or(0, |entry| entry.key.frames))?;
        parser.builder.tables.check_size()
    })?;
    parser.abandon();
    let Parser { mut builder, maps, skipped, .. } = parser;
    for map in maps.into_values().filter(|map| map.has_stacks) {
        if map.is_cumulative() {
            let message = "the map was printed more than once and never shrank, so only its last printing counts";
            let hint =
                "if it was cleared in between, put each printing in a file, and add those up";
            builder.advice.push((map.metric.name, Warning::advice(message).with_hint(hint)));
            builder.tables.metrics.push(map.last_printing.1);
        } else {
            builder.tables.metrics.push(map.metric);
        }
    }
    builder.warnings.extend(skipped.into_warning());
    Ok(builder)
}

struct Parser {
    builder: Builder,
    raw_names: bool,
    known: Memo<Frame>,
    maps: IndexMap<String, Map, RandomState>,
    entry: Option<Entry>,
    /// Changes between two printings of a map.
    printing: u64,
    skipped: Skipped,
}

/// One that turns out to have no stack is some other output of the same script.
struct Map {
    metric: Metric,
    /// The number of its last printing, and that alone.
    last_printing: (u64, Metric),
    has_stacks: bool,
    /// For each key, the last printing that had it and its value there.
    printed: AHashMap<(StackId, ContextId), (u64, f64)>,
    /// Whether a key came again in a later printing, and whether it then ever had less.
    was_reprinted: bool,
    was_cleared: bool,
}

impl Map {
    fn new(name: &str) -> Self {
        Self {
            metric: Metric::new(name, Unit::Unstated),
            last_printing: (0, Metric::new(name, Unit::Unstated)),
            has_stacks: false,
            printed: AHashMap::new(),
            was_reprinted: false,
            was_cleared: false,
        }
    }

    /// Whether it was never cleared, so that each printing repeats the one before.
    fn is_cumulative(&self) -> bool {
        let keeps_every_key = self.printed.values().all(|&(last, _)| last == self.last_printing.0);
        self.was_reprinted && !self.was_cleared && keeps_every_key
    }
}

/// The entry whose lines are being read.
struct Entry {
    line: u64,
    bytes: usize,
    map: String,
    key: Key,
}

impl Parser {
    fn parse(&mut self, number: u64, whole: &[u8]) -> Result<()> {
        let mut line = whole;
        if let Some((name, rest)) = map_name(line) {
            self.abandon();
            let map = String::from_utf8_lossy(name).into_owned();
            (self.entry, line) =
                (Some(Entry { line: number, bytes: 0, map, key: Key::default() }), rest);
        } else if json::is_record(line) {
            return self.parse_json(number, line);
        } else if let Some(entry) = self.entry.as_mut().filter(|_| is_frame(line)) {
            entry.bytes += line.len() + 1;
            entry.key.add_frame(line);
            return Ok(());
        }
        let Some(entry) = &mut self.entry else {
            self.printing += 1;
            return Ok(());
        };
        let end = memchr::memmem::rfind(line, b"]:");
        entry.bytes += whole.len() + 1;
        entry.key.add_other_parts(&line[..end.unwrap_or(line.len())]);
        if let Some(end) = end
            && let Some(entry) = self.entry.take()
        {
            match Decimal::parse(line[end + 2..].trim_ascii()) {
                Ok(amount) => self.add(&entry.map, entry.key, amount),
                Err(_) if entry.key.frames == 0 => {}
                Err(_) => self.skipped.malformed(number, line, EXPECTED_VALUE),
            }
        }
        Ok(())
    }

    fn abandon(&mut self) {
        if let Some(entry) = self.entry.take() {
            self.skipped.line(entry.line, entry.bytes, || "no value follows this key".to_owned());
        }
    }

    fn add(&mut self, map: &str, key: Key, amount: Decimal) {
        let name = if map.is_empty() { "samples" } else { map };
        let map = self.maps.entry(name.to_owned()).or_insert_with(|| Map::new(name));
        map.has_stacks |= key.frames > 0;
        let (stack, context) = key.place(&mut self.builder.tables, &mut self.known, self.raw_names);
        map.metric.add(stack, context, amount, 0);
        if map.last_printing.0 != self.printing {
            map.last_printing = (self.printing, Metric::new(name, Unit::Unstated));
        }
        map.last_printing.1.add(stack, context, amount, 0);
        // Values ascend within a printing, so this is the least of the rows that a stack merges.
        let now = (self.printing, amount.to_f64());
        let first = map.printed.entry((stack, context)).or_insert(now);
        if first.0 != now.0 {
            (map.was_reprinted, map.was_cleared) = (true, map.was_cleared || now.1 < first.1);
            *first = now;
        }
    }
}

const EXPECTED_VALUE: &str = "a count() or sum() of 0 or more";
