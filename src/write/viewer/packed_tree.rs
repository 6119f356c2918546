//! The part of the viewer's data that follows from the tree alone, and so need not wait for its labels.

use std::borrow::Cow;

use super::nodes::{nodes, quantum};
use crate::codec::packed::Packed;
use crate::codec::picture::{LabelRecord, LabelRun};
use crate::model::Weight;
use crate::tree::CallTree;

#[derive(Clone)]
pub struct PackedTree {
    pub quantum: Weight,
    pub nodes: Packed,
    pub names: String,
    pub labels: Packed,
    pub qualified: Vec<(usize, usize)>,
    pub starts: Packed,
}

impl PackedTree {
    pub fn of(tree: &CallTree) -> Self {
        let (quantum, (names, labels, qualified)) = (quantum(tree), names(tree));
        Self {
            quantum,
            nodes: nodes(tree, quantum),
            names,
            labels,
            qualified,
            starts: starts(tree),
        }
    }
}

fn starts(tree: &CallTree) -> Packed {
    let mut packed = Packed::default();
    for (index, frame) in tree.frames.iter().enumerate() {
        let numbers = frame.start.map(|(line, column)| [index, line as usize, column as usize]);
        numbers.into_iter().flatten().for_each(|number| packed.push(number));
    }
    packed
}

fn names(tree: &CallTree) -> (String, Packed, Vec<(usize, usize)>) {
    let units = |text: &str| if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
    let (mut lines, mut labels, mut previous) = (String::new(), Packed::default(), Cow::from(""));
    let mut label = LabelRecord::default();
    for same in tree.frames.chunk_by(|a, b| a.name == b.name) {
        let name = tree.full_name_of(&same[0]);
        let mut shared = name.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).count();
        while !name.is_char_boundary(shared) {
            shared -= 1;
        }
        lines.extend([&name[shared..], "\n"]);
        label.shared = units(&name[..shared]);

        let shortening = tree.shortening_of(&same[0]);
        label.runs.clear();
        let mut rest = &*name;
        for run in shortening.runs() {
            let (text, after) = rest.split_at(run.length);
            let length = if after.is_empty() { 0 } else { units(text) };
            label.runs.push(LabelRun { as_dot: run.as_dot, steps: run.steps, length });
            rest = after;
        }
        label.pack(&mut labels);
        previous = name;
    }
    let qualified =
        tree.qualifiers.keys().map(|&name| (name as usize, units(&tree.names[name as usize])));
    (lines, labels, qualified.collect())
}
