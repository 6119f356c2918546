//! Folded stacks: a line is frames joined by `;`, outermost first, then white space and a weight.

use super::ReadOptions;
use super::blocks::{self, Block, Blocks};
use super::memo::{Memo, Place};
use super::skipped::{Skipped, excerpt};
use super::source::Source;
use super::text::{common_start, decoded, lines};
use crate::error::{Error, ErrorKind, Position, Result};
use crate::names;
use crate::profile::{
    ContextId, Decimal, DecimalError, Function, FunctionId, Metric, Notation, Profile, StackId,
    Timing, Unit,
};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Any line that ends in a number could be a stack, so this goes by the majority.
pub fn sniff(head: &[u8]) -> bool {
    let (mut stacks, mut deep_stacks, mut others) = (0, 0, 0);
    for line in lines(head).filter_map(content) {
        match split_weight(line) {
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
    !text.contains(&b';') && memchr::memmem::find(text, b"  ").is_some()
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Profile> {
    let keeps_order = options.clock.keeps_order && !options.needs_time_stamps;
    let jobs = if keeps_order { 1 } else { options.job_count() };
    let blocks = Blocks::new(source, blocks::after_any_line);
    let new_parser = || Parser::new(keeps_order);
    let parsers =
        blocks.parse_in_parallel(jobs, new_parser, Parser::parse, |parser| &parser.profile)?;
    parsers.into_iter().reduce(Parser::merge).unwrap_or_else(new_parser).finish()
}

/// A text is a comparison only if every line has two weights. Until one line has not, each is read
/// in both ways: into the first of these metrics, and into the other two.
const READINGS: [&str; 3] = ["samples", "before", "after"];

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
    profile: Profile,
    functions: Callees,
    /// The line before, and where each of its frames ends with the stack up to there. Tools sort their
    /// lines, so the next mostly starts alike.
    last_frames: Vec<u8>,
    last_stacks: Vec<(usize, StackId)>,
    keeps_order: bool,
    skipped: Skipped,
    saw_single_weight: bool,
    /// The first line with a weight too large to hold.
    overflow: Option<(u64, String)>,
}

impl Parser {
    fn new(keeps_order: bool) -> Self {
        let metrics = READINGS.map(|name| Metric::new(name, Unit::Unstated)).into();
        Self {
            profile: Profile { metrics, ..Profile::default() },
            functions: Callees::default(),
            last_frames: Vec::new(),
            last_stacks: Vec::new(),
            keeps_order,
            skipped: Skipped::default(),
            saw_single_weight: false,
            overflow: None,
        }
    }

    fn parse(&mut self, block: &Block) {
        for (number, line) in block.lines() {
            let Some(line) = content(line) else { continue };
            match split_weight(line) {
                Ok((frames, weight)) => self.add(frames, weight),
                Err(DecimalError::NotANumber) => {
                    self.skipped.malformed(number, line, "a stack and a weight of 0 or more");
                }
                Err(DecimalError::TooLarge) => {
                    self.overflow.get_or_insert_with(|| (number, excerpt(line)));
                }
            }
        }
    }

    fn add(&mut self, frames: &[u8], weight: Decimal) {
        let stack = self.stack(frames);
        match &mut self.profile.metrics[0] {
            metric if self.keeps_order => {
                metric.add_moment((stack, ContextId::NONE), (weight, 0), 0, None)
            }
            metric => metric.add(stack, ContextId::NONE, weight, 0),
        }
        if self.saw_single_weight {
            return;
        }
        match split_weight(frames) {
            Ok((frames, before)) => {
                let stack = self.stack(frames);
                self.profile.metrics[1].add(stack, ContextId::NONE, before, 0);
                self.profile.metrics[2].add(stack, ContextId::NONE, weight, 0);
            }
            Err(_) => self.saw_single_weight = true,
        }
    }

    fn stack(&mut self, frames: &[u8]) -> StackId {
        // Some scripts end every frame with a separator, the last one too.
        let frames = frames.strip_suffix(b";").unwrap_or(frames);
        let same = common_start(frames, &self.last_frames);
        self.last_stacks.truncate(self.last_stacks.partition_point(|&(end, _)| end < same));
        let (mut start, mut stack) =
            self.last_stacks.last().map_or((0, StackId::EMPTY), |&(end, stack)| (end + 1, stack));
        let mut caller = self.profile.stacks.split(stack).map(|(_, frame)| frame.function);
        while start <= frames.len() {
            let parse = |text: &[u8]| function(&mut self.profile, &decoded(text));
            let (function, length) = self.functions.next(caller, &frames[start..], parse);
            stack = self.profile.stacks.call(stack, function.into());
            self.last_stacks.push((start + length, stack));
            (start, caller) = (start + length + 1, Some(function));
        }
        frames.clone_into(&mut self.last_frames);
        stack
    }

    fn merge(mut self, other: Self) -> Self {
        (self.functions, _) = (Callees::default(), other.functions);
        self.profile.absorb(other.profile);
        self.skipped.absorb(other.skipped);
        self.saw_single_weight |= other.saw_single_weight;
        self.overflow = self.overflow.into_iter().chain(other.overflow).min();
        self
    }

    fn finish(mut self) -> Result<Profile> {
        if let Some((number, line)) = self.overflow {
            let error =
                Error::new(ErrorKind::TooLarge, format!("the weight is too large in {line}"));
            return Err(error.at(Position::Line(number)));
        }
        let sides = self.profile.metrics.split_off(1);
        self.profile.metrics[0].timing = Timing::Sequence;
        if !self.saw_single_weight && !sides[0].is_unused() {
            let contexts = [self.profile.in_baseline(ContextId::NONE), ContextId::NONE];
            let mut both = self.profile.metric().emptied();
            for (side, context) in sides.iter().zip(contexts) {
                both.add_all(side, |row| Some((row.stack, context)));
            }
            self.profile.metrics = vec![both];
        }
        self.profile.warnings.extend(self.skipped.into_warning());
        Ok(self.profile)
    }
}

impl Profile {
    /// A profile with no samples yet, for [`Self::add_stack`] to fill.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `weight` to the stack of these frames, outermost first, in the metric that is drawn.
    ///
    /// A name's kind is judged as in folded stacks, so it may end in a suffix such as `_[k]`.
    pub fn add_stack(&mut self, frames: impl IntoIterator<Item = impl AsRef<str>>, weight: u64) {
        let stack = frames.into_iter().fold(StackId::EMPTY, |caller, name| {
            let function = function(self, name.as_ref());
            self.stacks.call(caller, function.into())
        });
        if self.metrics.is_empty() {
            self.metrics.push(Metric::new(READINGS[0], Unit::Unstated));
        }
        self.metrics[0].add(stack, ContextId::NONE, weight.into(), 0);
    }
}

/// A line's text, unless it is blank or a comment.
fn content(line: &[u8]) -> Option<&[u8]> {
    // Joining files with `cat` leaves each one's mark in the middle.
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_start();
    line.first().is_some_and(|&first| first != b'#').then_some(line)
}

fn split_weight(line: &[u8]) -> Result<(&[u8], Decimal), DecimalError> {
    let space = line.iter().rposition(u8::is_ascii_whitespace).ok_or(DecimalError::NotANumber)?;
    Ok((line[..space].trim_ascii_end(), Decimal::parse(&line[space + 1..])?))
}

fn function(profile: &mut Profile, text: &str) -> FunctionId {
    let suffixed = match text.as_bytes() {
        [_, .., b'_', b'[', letter, b']'] => {
            let name = &text[..text.len() - 4];
            names::kind_from_suffix(*letter, name)
                .map(|kind| (name, kind, Notation::Suffix(*letter)))
        }
        _ => None,
    };
    let (name, kind, notation) =
        suffixed.unwrap_or_else(|| (text, names::kind_from_name(text), Notation::Plain));
    let name = profile.texts.intern(name);
    profile.functions.intern(Function { notation, ..Function::new(name, kind) })
}
