//! The table of functions, and that of source lines.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Threads;
use super::tally::{Sums, Tally};
use crate::model::{FrameKind, Metric, Row, Sides, StackId};
use crate::transform::Arranged;
use crate::tree::{CallTree, Description, Symbols};

/// All the stacks of a profile, with frames apart by line and address.
pub struct StackTree {
    pub tree: CallTree,
    nodes: Vec<u32>,
    /// For each frame, whether it has self weight in any metric.
    has_self_weight: Vec<bool>,
}

impl StackTree {
    pub fn of(profile: &Arranged, symbols: &Symbols) -> Self {
        let (tree, nodes) = CallTree::unmerged(profile, symbols);
        let (self_nodes, mut has_self_weight) =
            (tree.self_nodes(false), vec![false; tree.frames.len()]);
        for row in profile.metrics.iter().flat_map(Metric::rows) {
            let node = self_nodes[nodes[row.stack.index()] as usize];
            has_self_weight[tree.nodes[node as usize].frame as usize] |= row.weight > 0;
        }
        Self { tree, nodes, has_self_weight }
    }

    /// The node of a stack that some row has.
    pub fn node_of(&self, stack: StackId) -> u32 {
        self.nodes[stack.index()]
    }

    /// For each node, the shown metric's weight of the stacks that end there.
    pub fn own_weights(&self, profile: &Arranged) -> Vec<Sides> {
        let mut weights = vec![Sides::default(); self.tree.nodes.len()];
        for row in profile.metric().rows() {
            weights[self.node_of(row.stack) as usize] += profile.sides_of(row);
        }
        weights
    }

    /// The same with the weight of all that it calls.
    pub fn totals(&self, profile: &Arranged) -> Vec<Sides> {
        let mut totals = self.own_weights(profile);
        for (index, parent) in self.tree.parents().into_iter().enumerate().skip(1).rev() {
            let total = totals[index];
            totals[parent as usize] += total;
        }
        totals
    }

    /// A row as a [`Tally`] takes it.
    pub fn weigh(&self, profile: &Arranged, row: &Row) -> (u32, Sides, u64) {
        let is_baseline = profile.contexts[row.context].is_baseline;
        (self.node_of(row.stack), profile.sides_of(row), if is_baseline { 0 } else { row.samples })
    }

    /// The distinct keys of the frames in their order, and each frame's index among them.
    fn group<'a, K: Ord + Copy>(
        &'a self,
        key: impl Fn(&'a Description) -> Option<K>,
    ) -> (Vec<K>, Vec<Option<u32>>) {
        let of_frames = Vec::from_iter(self.tree.frames.iter().map(key));
        let keys = Vec::from_iter(BTreeSet::from_iter(of_frames.iter().flatten().copied()));
        let index = |key: Option<K>| Some(keys.binary_search(&key?).ok()? as u32);
        let indices = of_frames.into_iter().map(index).collect();
        (keys, indices)
    }
}

/// What a row of the table is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListedFunction<'a> {
    pub name: &'a str,
    pub qualifier: Option<&'a str>,
    pub library: Option<&'a str>,
    /// Only for code that has no symbol. Taken together it would top the table, and say nothing.
    pub address: Option<u64>,
}

impl ListedFunction<'_> {
    /// What follows the name to tell it from others of that name.
    pub fn suffix(&self) -> String {
        self.address.map(|address| format!(" {address:#x}")).unwrap_or_default()
    }

    /// Its name with all that tells it from others in its library.
    pub fn label(&self) -> String {
        let qualifier =
            self.qualifier.map(|qualifier| format!(" ({qualifier})")).unwrap_or_default();
        [self.name, &qualifier, &self.suffix()].concat()
    }
}

/// The distinct functions of some stacks.
pub struct ListedFunctions<'a> {
    /// In the order of their names.
    pub all: Vec<ListedFunction<'a>>,
    /// The root has none, and a thread only if some samples have nothing else.
    pub of_frame: Vec<Option<u32>>,
    /// For each, the first of its frames that has a file, or else the last.
    pub frames: Vec<&'a Description>,
}

impl<'a> ListedFunctions<'a> {
    /// Paths and addresses differ from build to build, so a comparison goes by names and qualifiers.
    pub fn of(stacks: &'a StackTree, is_comparison: bool) -> Self {
        let tree = &stacks.tree;
        // Folded text doesn't say that a root is a thread, but the other side may.
        let mut is_thread = vec![false; tree.names.len()];
        for frame in tree.frames.iter().filter(|frame| frame.kind == FrameKind::Thread) {
            is_thread[frame.name as usize] = true;
        }
        // A function may well have the name of the thread that runs it.
        for node in tree.nodes.iter().filter(|node| node.depth > 1) {
            let frame = &tree.frames[node.frame as usize];
            is_thread[frame.name as usize] &= frame.kind == FrameKind::Thread;
        }
        let mut has_self_weight = vec![false; tree.names.len()];
        for (frame, has_weight) in tree.frames.iter().zip(&stacks.has_self_weight) {
            has_self_weight[frame.name as usize] |= has_weight;
        }
        let (all, of_frame) = stacks.group(|frame| {
            let name = tree.name_of(frame);
            let is_unnamed = name.starts_with('[') && name.ends_with(']');
            let is_thread = frame.kind == FrameKind::Thread || is_thread[frame.name as usize];
            let is_listed = !is_thread || has_self_weight[frame.name as usize];
            (is_listed && !tree.is_synthetic(frame)).then(|| ListedFunction {
                name,
                qualifier: tree.qualifier_of(frame),
                library: frame.module.as_deref().filter(|_| !is_comparison),
                address: frame.address.filter(|_| is_unnamed && !is_comparison),
            })
        });
        let mut frames = vec![&tree.frames[0]; all.len()];
        let mut has_file = vec![false; all.len()];
        for (frame, function) in tree.frames.iter().zip(&of_frame) {
            if let Some(index) =
                function.map(|index| index as usize).filter(|&index| !has_file[index])
            {
                (frames[index], has_file[index]) = (frame, frame.file.is_some());
            }
        }
        Self { all, of_frame, frames }
    }
}

pub struct FunctionRow<'a> {
    pub function: ListedFunction<'a>,
    pub frame: &'a Description,
    /// An index into the threads, unless the row is for all.
    pub thread: Option<usize>,
    pub sums: Sums,
}

/// The shown metric by function, and by thread if `threads` are given. The most self weight is first.
/// A function with less than `least_share` of the total is left out.
pub fn function_table<'a>(
    profile: &Arranged,
    stacks: &'a StackTree,
    threads: Option<&Threads>,
    least_share: f64,
) -> Vec<FunctionRow<'a>> {
    let functions = ListedFunctions::of(stacks, profile.is_comparison());
    let mut tally = Tally::new(&stacks.tree, &functions.of_frame);
    let thread_of = |row: &Row| threads.map(|threads| threads.index_of(row.context));
    let mut rows = Vec::from_iter(profile.metric().rows());
    rows.sort_by_key(|row| thread_of(row));
    let mut table = Vec::new();
    for same in rows.chunk_by(|a, b| thread_of(a) == thread_of(b)) {
        let sums = tally.sum(same.iter().map(|row| stacks.weigh(profile, row)));
        table.extend(sums.into_iter().map(|(function, sums)| (function, thread_of(same[0]), sums)));
    }
    let least = least_share * profile.metric().total() as f64;
    table.retain(|(.., sums)| sums.total.sum() as f64 >= least);
    table.sort_unstable_by_key(|&(function, thread, sums)| {
        (Reverse((sums.own.after, sums.total.after)), function, thread)
    });
    let row = |(function, thread, sums)| FunctionRow {
        function: functions.all[function as usize],
        frame: functions.frames[function as usize],
        thread,
        sums,
    };
    table.into_iter().map(row).collect()
}

/// The shown metric by source file and line, in the order of those.
pub fn line_table<'a>(profile: &Arranged, stacks: &'a StackTree) -> Vec<((&'a str, u32), Sums)> {
    let (lines, of_frame) =
        stacks.group(|frame| Some((frame.file.as_deref()?, frame.line)).filter(|_| frame.line > 0));
    let rows = profile.metric().rows().iter().map(|row| stacks.weigh(profile, row));
    let sums = Tally::new(&stacks.tree, &of_frame).sum(rows);
    (0..).zip(lines).filter_map(|(index, line)| Some((line, *sums.get(&index)?))).collect()
}
