//! Folded stacks: equal stacks summed, and whole lines sorted bytewise.

use std::io::{self, Write};

use crate::names::{self, module};
use crate::profile::{FrameKind, FunctionId, Notation, Profile, StackId, Weight};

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

pub fn write(profile: &Profile, annotations: Annotations, out: &mut dyn Write) -> io::Result<()> {
    let spellings: Vec<String> =
        profile.functions.ids().map(|id| spell(profile, id, annotations)).collect();
    let spelling = |stack| {
        profile.stacks.split(stack).map_or("", |(_, frame)| &spellings[frame.function.index()])
    };
    let callees = profile.stacks.callees();
    let metric = profile.metric();
    let mut weights: Vec<Option<Weight>> = vec![None; profile.stacks.len()];
    for row in metric.rows() {
        *weights[row.stack.index()].get_or_insert(0) += row.weight;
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
                same.iter().filter_map(|stack| weights[stack.index()]).reduce(|a, b| a + b)
            {
                let text = format!("{name} {}\n", metric.amount(weight));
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

fn spell(profile: &Profile, id: FunctionId, annotations: Annotations) -> String {
    let function = &profile.functions[id];
    let name = names::printable(profile.name_of(id)).replace(';', ":");
    let is_in = |test: fn(&str) -> bool| profile.texts.get(function.module).is_some_and(test);
    let suffix = match function.notation {
        Notation::Command => return name.replace(' ', "_"),
        Notation::Suffix(letter) => letter,
        Notation::Plain if function.kind == FrameKind::Inlined && is_in(module::is_jit) => b'i',
        Notation::Plain
            if annotations.kernel
                && (function.kind == FrameKind::Kernel || is_in(module::is_vdso)) =>
        {
            b'k'
        }
        Notation::Plain if annotations.jit && is_in(module::is_jit) => b'j',
        Notation::Plain => return name,
    };
    format!("{name}_[{}]", char::from(suffix))
}
