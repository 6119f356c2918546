//! Folded stacks: equal stacks summed, and whole lines sorted bytewise. A comparison has two weights.

use std::io::{self, Write};

use crate::model::{FrameKind, FunctionId, Notation, Sides, StackId};
use crate::names::{self, module};
use crate::transform::Arranged;

/// The suffixes to add to names that were read without one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Annotations {
    pub kernel: bool,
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

pub fn write(profile: &Arranged, annotations: Annotations, out: &mut dyn Write) -> io::Result<()> {
    let spellings: Vec<String> =
        profile.functions.ids().map(|id| spell(profile, id, annotations)).collect();
    let spelling = |stack| {
        profile.stacks.split(stack).map_or("", |(_, frame)| &spellings[frame.function.index()])
    };
    let callees = profile.stacks.callees();
    let (metric, is_comparison) = (profile.metric(), profile.is_comparison());
    let mut weights: Vec<Option<Sides>> = vec![None; profile.stacks.len()];
    for row in metric.rows() {
        *weights[row.stack.index()].get_or_insert_default() += profile.sides_of(row);
    }

    // No name holds a `;`, so the lines of a group sort together, wherever its text sorts. Sorting
    // each group's continuations thus sorts the whole output, without holding it in memory.
    let mut line = String::new();
    let mut pending =
        vec![Continuation { after: 0, text: String::new(), callers: vec![StackId::EMPTY] }];
    while let Some(Continuation { after, text, callers }) = pending.pop() {
        line.truncate(after);
        line.push_str(&text);
        if callers.is_empty() {
            out.write_all(line.as_bytes())?;
        }
        let mut stacks: Vec<StackId> =
            callers.iter().flat_map(|&caller| callees.of(caller)).collect();
        stacks.sort_unstable_by_key(|&stack| spelling(stack));
        let (after, first) = (line.len(), pending.len());
        for same in stacks.chunk_by(|&a, &b| spelling(a) == spelling(b)) {
            let name = spelling(same[0]);
            if let Some(weight) =
                same.iter().filter_map(|stack| weights[stack.index()]).reduce(|mut sum, other| {
                    sum += other;
                    sum
                })
            {
                let after_weight = metric.amount(weight.after);
                let text = match is_comparison {
                    // difffolded.pl rounds down.
                    true => format!(
                        "{name} {} {after_weight}\n",
                        metric.amount(profile.normalization().rounded_down(weight.before))
                    ),
                    false => format!("{name} {after_weight}\n"),
                };
                pending.push(Continuation { after, text, callers: Vec::new() });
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
    Ok(())
}

fn spell(profile: &Arranged, id: FunctionId, annotations: Annotations) -> String {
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
    notation.spell(&name).into_owned()
}
