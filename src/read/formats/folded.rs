//! Folded stacks: a line is frames joined by `;`, outermost first, then white space and a weight.

use crate::codec::folded::{ESTIMATE, Mark, WEIGHTS_ARE, is_comment};
use crate::error::{Error, ErrorKind, Position, Result, Warning};
use crate::limits::MAX_DEPTH;
use crate::model::SampleTime;
use crate::model::{
    Accuracy, ContextId, Decimal, DecimalError, FunctionId, Grouping, Metric, StackId, Tables,
    Timing, Unit, check_depth,
};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::folded_frame::function;
use crate::read::input::HEAD_BYTES;
use crate::read::input::blocks::{self, Block, Blocks};
use crate::read::input::memo::{Memo, Place};
use crate::read::input::skipped::{Skipped, excerpt};
use crate::read::input::source::Source;
use crate::read::input::text::{common_start, decoded, lines};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Any line that ends in a number could be a stack, so this goes by the majority.
pub fn sniff(head: &[u8]) -> bool {
    let (mut stacks, mut deep_stacks, mut others) = (0, 0, 0);
    for line in lines(head).map(content).filter(|line| !line.is_empty() && !is_comment(line)) {
        match split_weight(line) {
            Err(_) if line.starts_with(b"#") || Decimal::parse(line).is_ok() && line.len() < 20 => {
            }
            Ok((stack, _)) if !stack.contains(&0) && !is_table_row(stack) => {
                stacks += 1;
                deep_stacks += usize::from(stack.contains(&b';'));
            }
            _ => others += 1,
        }
    }
    stacks > 2 * others || deep_stacks * 2 >= stacks && deep_stacks * 8 > others
}

fn is_table_row(text: &[u8]) -> bool {
    !text.contains(&b';') && (memchr::memmem::find(text, b"  ").is_some() || text.ends_with(b","))
}

pub fn read(mut source: Source, options: &ReadOptions) -> Result<Builder> {
    let keeps_order = options.keeps_sequence();
    let jobs = if keeps_order { 1 } else { options.job_count() };
    let head = source.head(HEAD_BYTES).map_err(Error::reading)?;
    let mark = Mark::at_start(head);
    let is_estimate = lines(head).take(2).any(|line| line == ESTIMATE.as_bytes());
    let comments = lines(head).take(3).filter(|line| line.starts_with(WEIGHTS_ARE.as_bytes()));
    let accuracy = comments.map(|line| Accuracy::stated_by(&decoded(line))).max();
    let blocks = Blocks::new(source, blocks::after_any_line);
    let new_parser = || Parser::new(keeps_order, mark);
    let parser = blocks.parse_in_parallel(jobs, new_parser)?;
    let mut builder = Builder { is_estimate, ..parser.finish() };
    builder.tables.metrics[0].accuracy = accuracy.unwrap_or_default();
    Ok(builder)
}

/// A text is a comparison only if every line has two weights. Until one line has not, each is read
/// in both ways: into the first of these metrics, and into the other two.
const READINGS: [&str; 3] = ["samples", "before", "after"];

/// A name can end in a number, but a text that starts with this many such lines may well be a
/// comparison that was cut short.
const TELLING_PAIRS: usize = 2;

/// Finds the functions of a line. Most functions call the same one as last time, and one comparison
/// confirms that, where a lookup has to find the name's end, hash it and then compare it.
#[derive(Default)]
struct Callees {
    known: Memo<FunctionId>,
    /// By the index of the caller.
    last: Vec<Option<(Place, FunctionId)>>,
}

impl Callees {
    /// The function that `frames` start with, and the length of its text.
    #[inline]
    fn next(
        &mut self,
        caller: Option<FunctionId>,
        frames: &[u8],
        parse: impl FnOnce(&[u8]) -> FunctionId,
    ) -> (FunctionId, usize) {
        let slot = caller.map_or(0, |caller| caller.index() + 1);
        if let Some(&Some((place, function))) = self.last.get(slot)
            && let Some(text) = self.known.key_at(place)
            && matches!(frames.get(text.len()), None | Some(b';'))
            && frames.starts_with(text)
        {
            return (function, text.len());
        }
        let text = &frames[..memchr::memchr(b';', frames).unwrap_or(frames.len())];
        let (function, place) = self.known.get_with_place([text, &[]], || parse(text));
        if let Some(place) = place {
            self.last.resize(self.last.len().max(slot + 1), None);
            self.last[slot] = Some((place, function));
        }
        (function, text.len())
    }
}

struct Parser {
    builder: Builder,
    functions: Callees,
    /// The line before, and where each of its frames ends with the stack up to there. Tools sort their
    /// lines, so the next mostly starts alike.
    last_frames: Vec<u8>,
    last_stacks: Vec<(usize, StackId)>,
    keeps_order: bool,
    has_comments: bool,
    skipped: Skipped,
    /// The first line that has one weight, and the first few before it that have two.
    first_single: Option<u64>,
    first_pairs: Vec<u64>,
}

impl blocks::Parser for Parser {
    fn parse(&mut self, block: &Block) -> Result<()> {
        for (number, whole) in block.lines() {
            let line = content(whole);
            if line.is_empty() || line[0] == b'#' && self.skips_as_comment(number, line) {
                continue;
            }
            let is_indented = whole[0].is_ascii_whitespace();
            let position = Position::Line(number);
            if line.len() >= MAX_DEPTH {
                check_depth(memchr::memchr_iter(b';', line).count()).map_err(|e| e.at(position))?;
            }
            match split_line(line, is_indented) {
                Ok((frames, weight)) => self.add(number, frames, weight, is_indented),
                Err(DecimalError::NotANumber) => {
                    self.skipped.malformed(number, line, "a stack and a weight of 0 or more");
                }
                Err(DecimalError::TooLarge) => {
                    let message = format!("the weight is too large in {}", excerpt(line));
                    return Err(Error::new(ErrorKind::TooLarge, message).at(position));
                }
            }
        }
        Ok(())
    }

    fn tables(&self) -> &Tables {
        &self.builder.tables
    }

    fn merge(mut self, other: Self) -> Self {
        (self.functions, _) = (Callees::default(), other.functions);
        self.builder.absorb(other.builder);
        self.skipped.absorb(other.skipped);
        self.first_single = self.first_single.into_iter().chain(other.first_single).min();
        self.first_pairs.extend(other.first_pairs);
        self
    }
}

impl Parser {
    fn new(keeps_order: bool, mark: Option<Mark>) -> Self {
        let metrics = READINGS.map(|name| Metric::new(name, Unit::Unstated));
        Self {
            builder: Builder::default().with_metrics(metrics),
            functions: Callees::default(),
            last_frames: Vec::new(),
            last_stacks: Vec::new(),
            keeps_order,
            skipped: Skipped::default(),
            has_comments: mark.is_none(),
            first_single: (mark == Some(Mark::OneWeight)).then_some(0),
            first_pairs: Vec::new(),
        }
    }

    fn skips_as_comment(&mut self, number: u64, line: &[u8]) -> bool {
        // Files that were joined have their marks in the middle.
        if Mark::at_start(line) == Some(Mark::OneWeight) {
            self.first_single.get_or_insert(number);
        }
        self.has_comments && is_comment(line) || split_weight(line) == Err(DecimalError::NotANumber)
    }

    fn add(&mut self, number: u64, frames: &[u8], weight: Decimal, is_indented: bool) {
        let stack = self.stack(frames);
        match &mut self.builder.tables.metrics[0] {
            metric if self.keeps_order => {
                metric.add_timed((stack, ContextId::NONE), (weight, 0), SampleTime::default())
            }
            metric => metric.add(stack, ContextId::NONE, weight, 0),
        }
        if self.first_single.is_some() {
            return;
        }
        match split_line(frames, is_indented) {
            Ok((frames, before)) => {
                let stack = self.stack(frames);
                self.builder.tables.metrics[1].add(stack, ContextId::NONE, before, 0);
                self.builder.tables.metrics[2].add(stack, ContextId::NONE, weight, 0);
                self.first_pairs.extend((self.first_pairs.len() < TELLING_PAIRS).then_some(number));
            }
            Err(_) => self.first_single = Some(number),
        }
    }

    fn stack(&mut self, frames: &[u8]) -> StackId {
        if frames.is_empty() {
            return StackId::EMPTY;
        }
        // Some scripts end every frame with a separator, the last one too.
        let frames = frames.strip_suffix(b";").unwrap_or(frames);
        let same = common_start(frames, &self.last_frames);
        self.last_stacks.truncate(self.last_stacks.partition_point(|&(end, _)| end < same));
        let (mut start, mut stack) =
            self.last_stacks.last().map_or((0, StackId::EMPTY), |&(end, stack)| (end + 1, stack));
        let mut caller = self.builder.tables.stacks.split(stack).map(|(_, frame)| frame.function);
        while start <= frames.len() {
            let parse =
                |text: &[u8]| function(&mut self.builder.tables, &decoded(text.trim_ascii()));
            let (function, length) = self.functions.next(caller, &frames[start..], parse);
            stack = self.builder.tables.stacks.call(stack, function.into());
            self.last_stacks.push((start + length, stack));
            (start, caller) = (start + length + 1, Some(function));
        }
        frames.clone_into(&mut self.last_frames);
        stack
    }

    fn finish(mut self) -> Builder {
        let sides = self.builder.tables.metrics.split_off(1);
        self.builder.tables.metrics[0].timing = Timing::Sequence;
        if let Some(single) = self.first_single {
            if self.first_pairs.iter().filter(|&&pair| pair < single).count() >= TELLING_PAIRS {
                let message =
                    "this line has one weight, so the two of those before it are not compared";
                let warning = Warning::advice(message).at(Position::Line(single));
                self.builder
                    .warnings
                    .push(warning.with_hint("if the file is a comparison, remove the line"));
            }
        } else if !sides[0].is_unused() {
            let contexts = [self.builder.tables.in_baseline(ContextId::NONE), ContextId::NONE];
            let mut both = self.builder.tables.metrics[0].emptied();
            for (side, context) in sides.iter().zip(contexts) {
                both.add_all(side, |row| Some((row.stack, context)));
            }
            self.builder.tables.metrics = vec![both];
        }
        self.builder.warnings.extend(self.skipped.into_warning());
        self.builder.applied_grouping =
            looks_grouped_by_line(&self.builder.tables).then_some(Grouping::Line);
        self.builder
    }
}

/// Folded text doesn't say how it was grouped, so this is the one place that goes by the names.
fn looks_grouped_by_line(tables: &Tables) -> bool {
    let has_line = |name: &&str| {
        let bare = name.trim_end_matches(|c: char| c.is_ascii_digit());
        bare.len() < name.len() && bare.ends_with(':')
    };
    2 * tables.texts.iter().filter(has_line).count() >= tables.texts.iter().len()
}

/// A line's text, from its first character that is no space.
fn content(line: &[u8]) -> &[u8] {
    // Joining files with `cat` leaves each one's mark in the middle.
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_start()
}

/// The frames and the last weight of a line. py-spy writes a sample that has no frames as a space and
/// its weight.
fn split_line(line: &[u8], is_indented: bool) -> Result<(&[u8], Decimal), DecimalError> {
    match split_weight(line) {
        Err(DecimalError::NotANumber) if is_indented => Ok((&[], Decimal::parse(line)?)),
        split => split,
    }
}

fn split_weight(line: &[u8]) -> Result<(&[u8], Decimal), DecimalError> {
    let space = line.iter().rposition(u8::is_ascii_whitespace).ok_or(DecimalError::NotANumber)?;
    Ok((line[..space].trim_ascii_end(), Decimal::parse(&line[space + 1..])?))
}
