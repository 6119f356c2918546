//! Folded stacks: a line is frames joined by `;`, outermost first, then white space and a weight.

use super::ReadOptions;
use super::blocks::{self, Block, Blocks};
use super::memo::Memo;
use super::skipped::{Skipped, excerpt};
use super::source::Source;
use super::text::lines;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::names;
use crate::profile::{
    ContextId, Decimal, DecimalError, Function, FunctionId, Metric, Notation, Profile, StackId,
    Unit,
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
    let blocks = Blocks::new(source, blocks::after_any_line);
    let parsers = blocks.parse_in_parallel(options.job_count(), Parser::new, Parser::parse)?;
    parsers.into_iter().reduce(Parser::merge).unwrap_or_else(Parser::new).finish()
}

struct Parser {
    profile: Profile,
    functions: Memo<FunctionId>,
    skipped: Skipped,
    /// Whether some line has one weight only. In a comparison every line has two.
    saw_single_weight: bool,
    /// The first line with a weight too large to hold.
    overflow: Option<(u64, String)>,
}

impl Parser {
    fn new() -> Self {
        let metrics = vec![Metric::new("samples", Unit::Unstated)];
        Self {
            profile: Profile { metrics, ..Profile::default() },
            functions: Memo::default(),
            skipped: Skipped::default(),
            saw_single_weight: false,
            overflow: None,
        }
    }

    fn parse(&mut self, block: &Block) {
        for (number, line) in block.lines() {
            let Some(line) = content(line) else { continue };
            match split_weight(line) {
                Ok((frames, weight)) => {
                    self.saw_single_weight =
                        self.saw_single_weight || split_weight(frames).is_err();
                    let stack = self.stack(frames);
                    self.profile.metrics[0].add(stack, ContextId::NONE, weight, 0);
                }
                Err(DecimalError::NotANumber) => {
                    self.skipped.malformed(number, line, "a stack and a weight of 0 or more");
                }
                Err(DecimalError::TooLarge) => {
                    self.overflow.get_or_insert_with(|| (number, excerpt(line)));
                }
            }
        }
    }

    fn stack(&mut self, frames: &[u8]) -> StackId {
        // Some scripts end every frame with a separator, the last one too.
        let frames = frames.strip_suffix(b";").unwrap_or(frames);
        let (mut stack, mut start) = (StackId::EMPTY, 0);
        for end in memchr::memchr_iter(b';', frames).chain([frames.len()]) {
            let text = &frames[start..end];
            let function = self.functions.get([text, &[]], || function(&mut self.profile, text));
            stack = self.profile.stacks.call(stack, function.into());
            start = end + 1;
        }
        stack
    }

    fn merge(mut self, other: Self) -> Self {
        (self.functions, _) = (Memo::default(), other.functions);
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
        if !self.saw_single_weight && !self.profile.metric().rows().is_empty() {
            let message = "every line has two weights, so this is a comparison, which flamesmith does not draw";
            return Err(Error::new(ErrorKind::UnknownFormat, message)
                .with_hint("draw each of the two profiles that it was made from"));
        }
        self.profile.warnings.extend(self.skipped.into_warning());
        Ok(self.profile)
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

fn function(profile: &mut Profile, text: &[u8]) -> FunctionId {
    let text = String::from_utf8_lossy(text);
    let suffixed = match text.as_bytes() {
        [_, .., b'_', b'[', letter, b']'] => {
            let name = &text[..text.len() - 4];
            names::kind_from_suffix(*letter, name)
                .map(|kind| (name, kind, Notation::Suffix(*letter)))
        }
        _ => None,
    };
    let (name, kind, notation) =
        suffixed.unwrap_or_else(|| (&text, names::kind_from_name(&text), Notation::Plain));
    let name = profile.texts.intern(name);
    profile.functions.intern(Function { notation, ..Function::new(name, kind) })
}
