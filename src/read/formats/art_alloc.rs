//! The allocation traces of Android's `ti-alloc-sample` agent. Everything is defined once, by index:
//!
//! ```text
//! +7,jthread[main], jclass[[I file: <UNKNOWN_FILE>], size[24, hex: 0x18]
//! +8,Landroid/view/View;::draw(Landroid/graphics/Canvas;)V
//! =9,7;8      a stack: what was allocated, then methods from the outermost
//! 9           one sampled allocation with that stack
//! ```

use std::ops::Range;

use ahash::AHashMap;

use crate::error::{Position, Result, Warning};
use crate::limits::MAX_DEPTH;
use crate::model::{
    Context, ContextId, Decimal, FrameKind, Function, FunctionId, Metric, StackId, Unit, Weight,
};
use crate::names::java_type;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::blocks::{Block, scan_in_parallel};
use crate::read::input::skipped::{Skipped, excerpt};
use crate::read::input::source::Source;
use crate::read::input::text::{lines, number};

pub fn sniff(head: &[u8]) -> bool {
    let mut definitions = lines(head)
        .filter_map(|line| split_definition(line.trim_ascii_start().strip_prefix(b"+")?));
    definitions.any(|(_, text)| text.starts_with(b"jthread["))
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser { raw_names: options.raw_names, ..Parser::default() };
    scan_in_parallel(
        source,
        |_| Scan::of,
        |block, scan| {
            parser.parse_block(block, &scan);
            parser.builder.tables.check_size()
        },
    )?;
    Ok(parser.finish())
}

/// The lines of a block. Nearly all are the index of a stack, which needs no definition to be read.
struct Scan {
    indices: Vec<u32>,
    /// Each other whole line, with the number of indices before it.
    others: Vec<(usize, Range<usize>)>,
    /// Where the last whole line ends.
    end: usize,
}

impl Scan {
    fn of(block: &Block) -> Self {
        let (_, text) = block.text();
        let (mut indices, mut others, mut end) = (Vec::with_capacity(text.len() / 4), vec![], 0);
        loop {
            if let Some((index, length)) = short_number(&text[end..], b'\n') {
                indices.push(index as u32);
                end += length + 1;
            } else if let Some(length) = memchr::memchr(b'\n', &text[end..]) {
                others.push((indices.len(), end..end + length));
                end += length + 1;
            } else {
                return Self { indices, others, end };
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
enum Definition {
    #[default]
    Undefined,
    Method(FunctionId),
    /// An index into `allocations`.
    Allocation(u32),
    /// An index into `sites` and `counts`.
    Site(u32),
}

/// The agent counts up from 0, so an array holds all but the indices of a damaged file.
#[derive(Default)]
struct Definitions {
    dense: Vec<Definition>,
    sparse: AHashMap<u64, Definition>,
}

impl Definitions {
    fn set(&mut self, index: u64, definition: Definition) {
        match usize::try_from(index) {
            Ok(index) if index < self.dense.len() => self.dense[index] = definition,
            Ok(index) if index == self.dense.len() => self.dense.push(definition),
            _ => drop(self.sparse.insert(index, definition)),
        }
    }

    #[inline]
    fn get(&self, index: u64) -> Definition {
        let dense = usize::try_from(index).ok().and_then(|index| self.dense.get(index));
        dense.or_else(|| self.sparse.get(&index)).copied().unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct Allocation {
    context: ContextId,
    bytes: u64,
}

#[derive(Default)]
struct Parser {
    raw_names: bool,
    builder: Builder,
    definitions: Definitions,
    allocations: Vec<Allocation>,
    sites: Vec<(StackId, Allocation)>,
    counts: Vec<u64>,
    skipped: Skipped,
}

impl Parser {
    fn parse_block(&mut self, block: &Block, scan: &Scan) {
        let ((mut number, text), mut counted) = (block.text(), 0);
        for (before, line) in &scan.others {
            number = self.count(number, &scan.indices[counted..*before]);
            self.parse_or_skip(number, text[line.clone()].trim_ascii());
            (number, counted) = (number + 1, *before);
        }
        number = self.count(number, &scan.indices[counted..]);
        // The agent never closes its file, and `12` may be the start of `1234`.
        let rest = &text[scan.end..];
        if !rest.trim_ascii().is_empty() {
            let message = "the last line has no end, so it may be cut short, and is left out";
            let warning = Warning::skipped(Position::Line(number), message);
            self.builder.warnings.push(warning.of_bytes(rest.len() as u64));
        }
    }

    /// Counts the samples on the lines from `first` on, and returns the number of the next line.
    fn count(&mut self, first: u64, indices: &[u32]) -> u64 {
        for (number, &index) in (first..).zip(indices) {
            match self.definitions.get(index.into()) {
                Definition::Site(site) => self.counts[site as usize] += 1,
                _ => self.parse_or_skip(number, index.to_string().as_bytes()),
            }
        }
        first + indices.len() as u64
    }

    fn parse_or_skip(&mut self, number: u64, line: &[u8]) {
        if let Err(problem) = self.parse_line(line) {
            self.skipped.line(number, line.len() + 1, || problem.describe(line));
        }
    }

    fn parse_line(&mut self, line: &[u8]) -> Result<(), Problem> {
        match line {
            [] => {}
            [sign @ (b'+' | b'='), rest @ ..] => {
                let (index, text) = split_definition(rest).ok_or(Problem::Malformed)?;
                let definition = if *sign == b'=' {
                    self.site(text)
                } else {
                    self.named(&String::from_utf8_lossy(text))
                };
                self.definitions.set(index, definition.as_ref().copied().unwrap_or_default());
                definition?;
            }
            _ => {
                let index = number(line).ok_or(Problem::Malformed)?;
                let Definition::Site(site) = self.definitions.get(index) else {
                    return Err(Problem::Undefined(index, "stack"));
                };
                self.counts[site as usize] += 1;
            }
        }
        Ok(())
    }

    fn site(&mut self, text: &[u8]) -> Result<Definition, Problem> {
        let mut indices = indices(text);
        let first = indices.next().flatten().ok_or(Problem::Malformed)?;
        let Definition::Allocation(allocation) = self.definitions.get(first) else {
            return Err(Problem::Undefined(first, "allocation"));
        };
        let mut stack = StackId::EMPTY;
        // One frame too many is enough to have the profile refused.
        for index in indices.take(MAX_DEPTH + 1) {
            let index = index.ok_or(Problem::Malformed)?;
            let Definition::Method(method) = self.definitions.get(index) else {
                return Err(Problem::Undefined(index, "method"));
            };
            stack = self.builder.tables.stacks.call(stack, method.into());
        }
        self.sites.push((stack, self.allocations[allocation as usize]));
        self.counts.push(0);
        Ok(Definition::Site(self.sites.len() as u32 - 1))
    }

    fn named(&mut self, text: &str) -> Result<Definition, Problem> {
        if !text.starts_with("jthread[") {
            return Ok(Definition::Method(self.method(text)));
        }
        let allocation = self.allocation(text).ok_or(Problem::Malformed)?;
        self.allocations.push(allocation);
        Ok(Definition::Allocation(self.allocations.len() as u32 - 1))
    }

    /// A thread's name can hold anything, so the fields are found from the end.
    fn allocation(&mut self, record: &str) -> Option<Allocation> {
        let (rest, size) = record.rsplit_once("], size[")?;
        let (thread, class) = rest.strip_prefix("jthread[")?.rsplit_once("], jclass[")?;
        let descriptor = class.split(" file: ").next()?;
        let texts = &mut self.builder.tables.texts;
        let allocated = if self.raw_names {
            texts.intern(descriptor)
        } else {
            texts.intern(&java_type::from_descriptor(descriptor))
        };
        let context = Context {
            thread: Some(texts.intern(thread)),
            allocated: Some(allocated),
            usual_leaf: self.raw_names.then(|| texts.intern(record)),
            ..Context::default()
        };
        let bytes = size.split([',', ']']).next()?.parse().ok()?;
        Some(Allocation { context: self.builder.tables.contexts.intern(context), bytes })
    }

    /// Older agents leave out the class, and any writes `ERROR` for a method that it can't name.
    fn method(&mut self, text: &str) -> FunctionId {
        let Some(parameters) = text.find('(') else {
            return self.builder.tables.function(text, FrameKind::Unknown);
        };
        let (name, descriptor) = text.split_at(parameters);
        let texts = &mut self.builder.tables.texts;
        let name = match name.split_once("::") {
            _ if self.raw_names => texts.intern(text),
            Some((class, method)) => {
                texts.intern(&format!("{}.{method}", java_type::from_descriptor(class)))
            }
            None => texts.intern(name),
        };
        let descriptor = Some(texts.intern(descriptor));
        self.builder
            .tables
            .functions
            .intern(Function { descriptor, ..Function::new(name, FrameKind::Java) })
    }

    fn finish(mut self) -> Builder {
        let mut objects = Metric::new("alloc_objects", Unit::count("objects"));
        let mut bytes = Metric::new("alloc_bytes", Unit::Bytes);
        for ((stack, allocation), count) in
            self.sites.into_iter().zip(self.counts).filter(|&(_, count)| count > 0)
        {
            let digits = Weight::from(count) * Weight::from(allocation.bytes);
            objects.add(stack, allocation.context, count.into(), count);
            bytes.add(stack, allocation.context, Decimal { digits, scale: 0 }, count);
        }
        self.builder.warnings.splice(0..0, self.skipped.into_warning());
        self.builder.with_metrics([objects, bytes])
    }
}

#[derive(Clone, Copy)]
enum Problem {
    Malformed,
    /// An index, and what it should have stood for.
    Undefined(u64, &'static str),
}

impl Problem {
    fn describe(self, line: &[u8]) -> String {
        match self {
            Self::Malformed => {
                format!("expected a definition or a stack's index, found {}", excerpt(line))
            }
            Self::Undefined(index, what) => {
                format!("no {what} has been defined with the index {index}")
            }
        }
    }
}

fn split_definition(line: &[u8]) -> Option<(u64, &[u8])> {
    let comma = memchr::memchr(b',', line)?;
    Some((number(&line[..comma])?, &line[comma + 1..]))
}

/// The numbers between the semicolons of `text`, with `None` for what is no number.
fn indices(mut text: &[u8]) -> impl Iterator<Item = Option<u64>> {
    std::iter::from_fn(move || {
        let (index, length) = short_number(text, b';')
            .map(|(index, length)| (Some(index), length))
            .or_else(|| {
                let word = text.split(|&byte| byte == b';').next().filter(|_| !text.is_empty())?;
                Some((number(word), word.len()))
            })?;
        text = text.get(length + 1..).unwrap_or_default();
        Some(index)
    })
}

/// The value and length of up to seven digits at the start of `text`, if `terminator` follows them.
///
/// A trace is nearly all such numbers, of lengths that no processor can predict. Treating eight bytes as one
/// number finds the end and converts the digits without a branch.
#[inline]
fn short_number(text: &[u8], terminator: u8) -> Option<(u64, usize)> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let bytes = text.first_chunk::<8>()?;
    let values = u64::from_le_bytes(*bytes) ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (values.wrapping_add(EACH_BYTE * (0x80 - 10)) | values) & (EACH_BYTE * 0x80);
    let length = above_nine.trailing_zeros() as usize / 8;
    if length == 0 || bytes.get(length) != Some(&terminator) {
        return None;
    }
    // With zeros shifted in front, neighbours join into pairs, the pairs into fours, and those into one.
    let digits = values << (64 - 8 * length);
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff, length))
}

#[cfg(test)]
mod tests {
    use super::short_number;

    #[test]
    fn short_numbers_are_converted_and_all_else_is_declined() {
        for number in (0..10_000_000).step_by(997).chain([9, 99, 9_999_999]) {
            let text = format!("{number}\n+1,\u{e9}\n\n\n");
            assert_eq!(
                short_number(text.as_bytes(), b'\n'),
                Some((number, number.to_string().len()))
            );
        }
        for text in [
            "\n1234567",
            "12345678\n",
            "12\r\n1234",
            "1:\n12345",
            "1/\n12345",
            "1\u{b1}\n12345",
            "12\n",
        ] {
            assert_eq!(short_number(text.as_bytes(), b'\n'), None, "{text:?}");
        }
    }
}
