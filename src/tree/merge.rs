//! Merging stacks by symbol from the root down, heaviest first, until a budget of nodes is spent.
//!
//! The table of stacks may have repeats. Only those on the way to a kept node are ever compared, so a
//! light subtree costs no more than its sum.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ahash::AHashMap;

use super::catalog::Catalog;
use super::symbols::{Representatives, SortKey, Symbol, Symbols};
use super::{CallTree, Node, Shape};
use crate::model::{Frame, FrameKind, FunctionId, StackId, Weight};
use crate::transform::Arranged;

/// The root is nobody's callee, so its index ends a list.
const END: u32 = 0;

/// One stack. Merging jumps about, so all that it needs of one is in one place, with no padding.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
struct Call {
    /// That of all the calls that have been merged into it too.
    total: Weight,
    frame: Frame,
    first_callee: u32,
    next_sibling: u32,
    /// The next of the calls that have been merged into this one, or into the same one.
    next_merged: u32,
    has_merged_callees: bool,
}

/// A node of the tree. Without a call, it stands for the omitted ones of its parent.
struct Kept {
    call: Option<u32>,
    depth: u32,
    width: Weight,
    /// Its frame, unless it has merged some that differ.
    frame: Option<Frame>,
}

pub struct Merger<'a> {
    profile: &'a Arranged,
    representatives: &'a Representatives,
    /// By the index of the stack.
    calls: Vec<Call>,
    scratch: Vec<(FunctionId, u32)>,
}

impl<'a> Merger<'a> {
    pub fn new(profile: &'a Arranged, representatives: &'a Representatives) -> Self {
        let call = |frame| Call {
            total: 0,
            frame,
            first_callee: END,
            next_sibling: END,
            next_merged: END,
            has_merged_callees: false,
        };
        let stacks = &profile.stacks;
        let mut calls = Vec::with_capacity(stacks.len());
        calls.push(call(stacks.top(StackId::EMPTY)));
        calls.extend(stacks.iter().map(|(_, _, frame)| call(frame)));
        profile.metric().rows().iter().for_each(|row| calls[row.stack.index()].total += row.weight);
        for (stack, caller, _) in stacks.iter().rev() {
            let (stack, caller, total) =
                (stack.index(), caller.index(), calls[stack.index()].total);
            if total > 0 {
                calls[caller].total += total;
                calls[stack].next_sibling = calls[caller].first_callee;
                calls[caller].first_callee = stack as u32;
            }
        }
        Self { profile, representatives, calls, scratch: Vec::new() }
    }

    /// The tree of the `budget` heaviest calls, and the symbols of their functions.
    pub fn into_tree(mut self, budget: usize) -> (CallTree, Symbols) {
        let kept = self.choose(budget);
        let frame_of = |node: &Kept| node.frame.or_else(|| Some(self.at(node.call?).frame));
        let functions = kept.iter().skip(1).filter_map(frame_of).map(|frame| frame.function);
        let symbols = Symbols::of_some(self.profile, self.representatives, functions);
        let mut catalog = Catalog::new(self.profile, &symbols);
        let (mut nodes, mut splits) = (Vec::with_capacity(kept.len()), Vec::new());
        for (index, Kept { call, depth, width, frame }) in (0..).zip(kept) {
            let frame = match (call, frame) {
                _ if index == 0 => catalog.add_marker(Symbol::ROOT),
                (None, _) => catalog.add_marker(Symbol::OMITTED),
                (_, Some(frame)) => catalog.add(frame),
                (Some(call), None) => {
                    let (frame, kinds) = self.heaviest_frame(call, &catalog);
                    splits.extend((kinds.len() > 1).then(|| (index, Vec::from_iter(kinds))));
                    catalog.add(frame)
                }
            };
            nodes.push(Node { frame, depth, end: 0, start: 0, width });
        }
        drop(self);
        settle_positions(&mut nodes);
        (CallTree { splits, ..CallTree::new(nodes, catalog.sort(), Shape::Merged) }, symbols)
    }

    fn at(&self, call: u32) -> &Call {
        &self.calls[call as usize]
    }

    fn callees(&self, caller: u32) -> impl Iterator<Item = u32> {
        let first = self.at(caller).first_callee;
        std::iter::successors(Some(first), |&it| Some(self.at(it).next_sibling))
            .take_while(|&it| it != END)
    }

    /// A call, and those that have been merged into it.
    fn members(&self, call: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(call), |&it| {
            Some(self.at(it).next_merged).filter(|&it| it != END)
        })
    }

    /// Gives a call one callee for each symbol among the callees of its members.
    fn merge_callees(&mut self, caller: u32) {
        if std::mem::replace(&mut self.calls[caller as usize].has_merged_callees, true) {
            return;
        }
        let mut callees = std::mem::take(&mut self.scratch);
        for member in self.members(caller) {
            for callee in self.callees(member) {
                callees.push((self.representatives.of(self.at(callee).frame.function), callee));
            }
        }
        callees.sort_unstable_by_key(|(function, _)| function.index());
        let mut first = END;
        for same in callees.chunk_by(|a, b| a.0 == b.0) {
            for pair in same.windows(2) {
                self.calls[pair[0].1 as usize].next_merged = pair[1].1;
            }
            let total = same.iter().map(|&(_, callee)| self.at(callee).total).sum();
            let merged = &mut self.calls[same[0].1 as usize];
            (merged.total, merged.next_sibling, first) = (total, first, same[0].1);
        }
        self.calls[caller as usize].first_callee = first;
        callees.clear();
        self.scratch = callees;
    }

    /// The total of the first call that the budget has no room for, and how many calls of just that
    /// total still fit. No callee outweighs its caller, so the heavier ones form a tree.
    fn cutoff(&mut self, budget: usize) -> (Weight, usize) {
        if budget >= self.calls.len() {
            return (0, 0);
        }
        // Many calls weigh the same, so only their totals are in the heap.
        let (mut totals, mut waiting) = (BinaryHeap::new(), AHashMap::<_, Vec<u32>>::new());
        let (mut total, mut level, mut heavier) = (Weight::MAX, Vec::new(), 0);
        let mut caller = 0;
        for seen in 0.. {
            self.merge_callees(caller);
            for callee in self.callees(caller) {
                let Call { total: own, .. } = *self.at(callee);
                match own {
                    same if same == total => level.push(callee),
                    less => {
                        let peers = waiting.entry(less).or_default();
                        totals.extend(peers.is_empty().then_some(less));
                        peers.push(callee);
                    }
                }
            }
            if level.is_empty() {
                let Some(next) = totals.pop() else { break };
                (total, heavier, level) = (next, seen, waiting.remove(&next).unwrap_or_default());
            }
            if seen + level.len() > budget {
                return (total, budget - heavier);
            }
            caller = level.pop().expect("a total has a call");
        }
        (0, 0)
    }

    /// The nodes in preorder. That order depends on names only, so it can settle ties.
    fn choose(&mut self, budget: usize) -> Vec<Kept> {
        let (profile, (cutoff, mut room)) = (self.profile, self.cutoff(budget));
        let order = |a: &(SortKey, u32), b: &(SortKey, u32)| a.0.compare(&b.0, profile);
        let keep_first = |calls: &mut Vec<_>, count: usize| {
            if calls.len() > count {
                calls.select_nth_unstable_by(count, order);
                calls.truncate(count);
            }
        };
        let (mut kept, mut heavy, mut borderline) = (Vec::new(), Vec::new(), Vec::new());
        let mut pending = vec![self.keep(0, 0)];
        while let Some(node) = pending.pop() {
            let (call, depth) = (node.call, node.depth + 1);
            kept.push(node);
            let Some(caller) = call else { continue };
            self.merge_callees(caller);
            let (is_only, mut omitted) = (self.callees(caller).nth(1).is_none(), 0);
            for callee in self.callees(caller) {
                let Call { total, frame, .. } = *self.at(callee);
                omitted += total;
                let list = match total {
                    _ if total > cutoff => &mut heavy,
                    _ if total == cutoff && room > 0 => &mut borderline,
                    _ => continue,
                };
                let key = || SortKey::of(profile, self.representatives.of(frame.function));
                list.push((if is_only { SortKey::default() } else { key() }, callee));
                if borderline.len() / 2 > room {
                    keep_first(&mut borderline, room);
                }
            }
            keep_first(&mut borderline, room);
            room -= borderline.len();
            heavy.append(&mut borderline);
            heavy.sort_unstable_by(order);
            omitted -= heavy.iter().map(|&(_, callee)| self.at(callee).total).sum::<Weight>();
            pending.extend((omitted > 0).then_some(Kept {
                call: None,
                depth,
                width: omitted,
                frame: None,
            }));
            pending.extend(heavy.drain(..).rev().map(|(_, callee)| self.keep(callee, depth)));
        }
        kept
    }

    fn keep(&self, call: u32, depth: u32) -> Kept {
        let Call { total, frame, .. } = *self.at(call);
        let is_plain = self.members(call).all(|member| self.at(member).frame == frame);
        Kept { call: Some(call), depth, width: total, frame: is_plain.then_some(frame) }
    }

    /// The heaviest frame of the heaviest kind among a call's members, and the weight of each kind.
    fn heaviest_frame(&self, call: u32, catalog: &Catalog) -> (Frame, BTreeMap<FrameKind, Weight>) {
        let others: Weight = self.members(call).skip(1).map(|it| self.at(it).total).sum();
        let (mut kinds, mut frames) = (BTreeMap::new(), BTreeMap::new());
        for member in self.members(call) {
            let Call { total, frame, .. } = *self.at(member);
            let (key, weight) =
                (catalog.key(frame), if member == call { total - others } else { total });
            *kinds.entry(key.kind).or_default() += weight;
            frames.entry(key.order(self.profile)).or_insert((frame, key.kind, 0)).2 += weight;
        }
        let lightness =
            |&(_, kind, weight): &(Frame, FrameKind, Weight)| Reverse((kinds[&kind], weight));
        let heaviest = frames.into_values().min_by_key(lightness);
        (heaviest.map_or(self.at(call).frame, |(frame, ..)| frame), kinds)
    }
}

/// Gives nodes that have their depths and widths their ends and starts. Children stand at the right.
fn settle_positions(nodes: &mut [Node]) {
    // For each depth, the end of the subtree and the width of the siblings that have been passed.
    let mut after: Vec<(u32, Weight)> = Vec::new();
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        let depth = node.depth as usize;
        node.end = after.get(depth + 1).map_or(index as u32 + 1, |&(end, _)| end);
        after.resize(depth + 1, (node.end, 0));
        after[depth].1 += node.width;
        node.start = after[depth].1;
    }
    // So far, a start is the distance from the parent's right edge.
    let mut right_edges = vec![nodes[0].width];
    for node in nodes {
        right_edges.truncate(node.depth as usize + 1);
        node.start = right_edges[node.depth as usize] - node.start;
        right_edges.push(node.start + node.width);
    }
}
