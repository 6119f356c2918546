//! Listing the kept branches in preorder, and deciding what each one shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::merge::Branches;
use super::symbols::{Symbol, Symbols};
use super::{CallTree, Node, Shape};
use crate::model::{Frame, FrameKind, Weight};
use crate::transform::Arranged;

pub fn flatten(profile: &Arranged, symbols: &Symbols, branches: Branches) -> CallTree {
    let mut builder = Builder {
        catalog: Catalog::new(profile, symbols),
        nodes: Vec::with_capacity(2 * branches.all.len()),
        splits: Vec::new(),
    };
    builder.walk(&branches);
    drop(branches);
    let Builder { catalog, nodes, splits } = builder;
    CallTree { splits, ..CallTree::new(nodes, catalog.sort(), Shape::Merged) }
}

struct Builder<'a> {
    catalog: Catalog<'a>,
    nodes: Vec<Node>,
    splits: Vec<(u32, Vec<(FrameKind, Weight)>)>,
}

/// What remains to be done in a walk over the branches.
enum Task {
    Enter { branch: usize, depth: u32, start: Weight },
    Leave { node: usize, omitted: Weight },
}

impl Builder<'_> {
    /// Lists the branches that fit in the budget.
    fn walk(&mut self, branches: &Branches) {
        let (mut room, mut children) = (branches.borderline_room, Vec::new());
        let (siblings, firsts) = self.siblings(branches);
        let mut omitted_frame = None;
        let mut tasks = vec![Task::Enter { branch: 0, depth: 0, start: 0 }];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter { branch: index, depth, start } => {
                    let branch = &branches.all[index];
                    let frame = self.describe(branches, index);
                    let node = self.push(frame, depth, start, branch.total);

                    children.extend(&siblings[firsts[index] as usize..firsts[index + 1] as usize]);
                    children.sort_unstable();
                    let mut omitted = branch.too_light;
                    // The order of the walk depends on names only, so it can settle ties.
                    children.retain(|&(_, child): &(Symbol, u32)| {
                        let child = &branches.all[child as usize];
                        let fits = !child.is_borderline
                            || room.checked_sub(1).map(|left| room = left).is_some();
                        omitted += if fits { 0 } else { child.total };
                        fits
                    });
                    tasks.push(Task::Leave { node, omitted });
                    let mut start = start + branch.total - omitted;
                    for (_, child) in children.drain(..).rev() {
                        let child = child as usize;
                        start -= branches.all[child].total;
                        tasks.push(Task::Enter { branch: child, depth: depth + 1, start });
                    }
                }
                Task::Leave { node, omitted } => {
                    let Node { depth, start, width, .. } = self.nodes[node];
                    if omitted > 0 {
                        let frame = *omitted_frame
                            .get_or_insert_with(|| self.catalog.add_marker(Symbol::OMITTED));
                        self.push(frame, depth + 1, start + width - omitted, omitted);
                    }
                    self.nodes[node].end = self.nodes.len() as u32;
                }
            }
        }
    }

    /// Every branch with its symbol, siblings side by side, and where each one's children start.
    fn siblings(&self, branches: &Branches) -> (Vec<(Symbol, u32)>, Vec<u32>) {
        let mut firsts = vec![0; branches.all.len() + 1];
        branches.all[1..].iter().for_each(|branch| firsts[branch.parent as usize] += 1);
        firsts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        let mut siblings = vec![(Symbol::ROOT, 0); branches.all.len() - 1];
        for (index, branch) in (0..).zip(&branches.all) {
            let Some(frame) = branch.frame else { continue };
            let first = &mut firsts[branch.parent as usize];
            *first -= 1;
            siblings[*first as usize] = (self.catalog.symbols.of(frame.function), index);
        }
        (siblings, firsts)
    }

    fn push(&mut self, frame: u32, depth: u32, start: Weight, width: Weight) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node { frame, depth, end: index as u32 + 1, start, width });
        index
    }

    /// The number of the frame that a branch shows.
    fn describe(&mut self, branches: &Branches, index: usize) -> u32 {
        match self.heaviest(branches.members(index)).or(branches.all[index].frame) {
            Some(frame) => self.catalog.add(frame),
            None => self.catalog.add_marker(Symbol::ROOT),
        }
    }

    /// The heaviest frame of the heaviest kind. Records the split if there are several kinds.
    fn heaviest(&mut self, members: impl Iterator<Item = (Frame, Weight)>) -> Option<Frame> {
        let (mut kinds, mut frames) = (BTreeMap::new(), BTreeMap::new());
        for (frame, weight) in members {
            let key = self.catalog.key(frame);
            *kinds.entry(key.kind).or_default() += weight;
            frames.entry(key.order(self.catalog.profile)).or_insert((frame, key.kind, 0)).2 +=
                weight;
        }
        let lightness =
            |&(_, kind, weight): &(Frame, FrameKind, Weight)| Reverse((kinds[&kind], weight));
        let (heaviest, ..) = frames.into_values().min_by_key(lightness)?;
        if kinds.len() > 1 {
            self.splits.push((self.nodes.len() as u32, kinds.into_iter().collect()));
        }
        Some(heaviest)
    }
}
