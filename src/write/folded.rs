//! Folded stacks: equal stacks summed, and whole lines sorted bytewise. A comparison has two weights.

use std::io::{self, Write};

use crate::codec::folded::{ESTIMATE, Mark, WEIGHTS_ARE, is_comment};
use crate::model::{Callees, Decimal, Frame, Row};
use crate::model::{FrameKind, FunctionId, Notation, Sides, StackId};
use crate::names::{self, module};
use crate::read::{HEAD_BYTES, is_taken_for_folded};
use crate::transform::Arranged;

/// The suffixes to add to names that were read without one.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FoldedOptions {
    /// Adds `_[k]` to the kernel's frames.
    pub kernel: bool,
    /// Adds `_[j]` to generated code.
    pub jit: bool,
}

/// What follows a stack's text in one line, or in a group of lines that start alike.
struct Continuation {
    /// The length of the text that it continues.
    after: usize,
    /// `name 12\n` for a line, `name;` for a group.
    text: String,
    /// The stacks whose callees make up the group.
    callers: Vec<StackId>,
}

pub fn write(
    profile: &Arranged,
    annotations: FoldedOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let spellings =
        Vec::from_iter(profile.functions.ids().map(|id| spell(profile, id, annotations)));
    let mut lines = Lines::new(profile, &spellings);
    let mut head = String::new();
    while head.len() < HEAD_BYTES
        && let Some(line) = lines.next()
    {
        head.push_str(line);
    }
    if has_misleading_names(profile, &spellings) || !is_taken_for_folded(head.as_bytes()) {
        let mark = if profile.is_comparison() { Mark::TwoWeights } else { Mark::OneWeight };
        writeln!(out, "{}", mark.line())?;
    }
    if profile.is_estimate() {
        writeln!(out, "{ESTIMATE}")?;
    }
    if let Some(caveat) = profile.metric().accuracy.caveat() {
        writeln!(out, "{WEIGHTS_ARE}{caveat}")?;
    }
    out.write_all(head.as_bytes())?;
    while let Some(line) = lines.next() {
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

/// Whether some line would pass for a comment, or all of them for those of a comparison.
fn has_misleading_names(profile: &Arranged, spellings: &[String]) -> bool {
    let spelling = |frame: Frame| &*spellings[frame.function.index()];
    let is_number = |word: &str| Decimal::parse(word.as_bytes()).is_ok();
    let ends_in_number = |row: &Row| {
        let innermost = profile.stacks.frames(row.stack).next().map_or("", spelling);
        innermost.trim_ascii_end().rsplit_once(' ').is_some_and(|(_, last)| is_number(last))
    };
    let rows = profile.metric().rows();
    let starts_comment =
        profile.stacks.starting_with(|frame| is_comment(spelling(frame).trim_ascii().as_bytes()));
    rows.iter().any(|row| starts_comment[row.stack.index()])
        || !profile.is_comparison() && rows.iter().all(ends_in_number)
}

/// The lines in their order, without holding them all in memory.
///
/// No name holds a `;`, so the lines of a group sort together, wherever its text sorts. Sorting each
/// group's continuations thus sorts the whole output.
struct Lines<'a> {
    profile: &'a Arranged,
    spellings: &'a [String],
    callees: Callees,
    /// By stack.
    weights: Vec<Option<Sides>>,
    line: String,
    pending: Vec<Continuation>,
}

impl<'a> Lines<'a> {
    fn new(profile: &'a Arranged, spellings: &'a [String]) -> Self {
        let mut weights: Vec<Option<Sides>> = vec![None; profile.stacks.len()];
        for row in profile.metric().rows() {
            *weights[row.stack.index()].get_or_insert_default() += profile.sides_of(row);
        }
        let pending =
            vec![Continuation { after: 0, text: String::new(), callers: vec![StackId::EMPTY] }];
        Self {
            profile,
            spellings,
            callees: profile.stacks.callees(),
            weights,
            line: String::new(),
            pending,
        }
    }

    fn next(&mut self) -> Option<&str> {
        loop {
            let Continuation { after, text, callers } = self.pending.pop()?;
            self.line.truncate(after);
            self.line.push_str(&text);
            if callers.is_empty() {
                return Some(&self.line);
            }
            self.expand(&callers);
        }
    }

    /// Adds the continuations of the text so far, which these stacks spell.
    fn expand(&mut self, callers: &[StackId]) {
        let Self { profile, spellings, callees, weights, line, pending } = self;
        let spelling = |stack| {
            profile.stacks.split(stack).map_or("", |(_, frame)| &spellings[frame.function.index()])
        };
        let mut stacks = Vec::from_iter(callers.iter().flat_map(|&caller| callees.of(caller)));
        stacks.sort_unstable_by_key(|&stack| spelling(stack));
        let (after, first) = (line.len(), pending.len());
        for same in stacks.chunk_by(|&a, &b| spelling(a) == spelling(b)) {
            let name = spelling(same[0]);
            let mut own = same.iter().filter_map(|stack| weights[stack.index()]);
            if let Some(mut weight) = own.next() {
                own.for_each(|other| weight += other);
                pending.push(Continuation {
                    after,
                    text: ending(profile, name, weight),
                    callers: Vec::new(),
                });
            }
            if same.iter().any(|&stack| callees.of(stack).next().is_some()) {
                pending.push(Continuation {
                    after,
                    text: format!("{name};"),
                    callers: same.to_vec(),
                });
            }
        }
        pending[first..].sort_unstable_by(|a, b| b.text.cmp(&a.text));
    }
}

/// The innermost name of a line, and its weights.
fn ending(profile: &Arranged, name: &str, weight: Sides) -> String {
    // One `;` at the end of a stack counts for nothing, so an empty name needs a second.
    let name = if name.trim_ascii().is_empty() { ";" } else { name };
    let after = profile.metric().amount(weight.after);
    if !profile.is_comparison() {
        return format!("{name} {after}\n");
    }
    // difffolded.pl rounds down.
    let before = profile.metric().amount(profile.normalization().rounded_down(weight.before));
    format!("{name} {before} {after}\n")
}

fn spell(profile: &Arranged, id: FunctionId, annotations: FoldedOptions) -> String {
    let function = &profile.functions[id];
    let name = names::printable(profile.name_of(id)).replace(';', ":");
    let is_in = |test: fn(&str) -> bool| profile.texts.get(function.module).is_some_and(test);
    let is_kernel = || function.kind == FrameKind::Kernel || is_in(module::is_vdso);
    let notation = match function.notation {
        Notation::Plain if function.kind == FrameKind::Inlined && is_in(module::is_jit) => {
            Notation::Suffix(b'i')
        }
        Notation::Plain if annotations.kernel && is_kernel() => Notation::Suffix(b'k'),
        Notation::Plain if annotations.jit && is_in(module::is_jit) => Notation::Suffix(b'j'),
        notation => notation,
    };
    match profile.texts.get(function.file).filter(|_| notation == Notation::WithFile) {
        Some(file) => format!("{name} ({})", names::printable(file).replace(';', ":")),
        None => notation.spell(&name).into_owned(),
    }
}
