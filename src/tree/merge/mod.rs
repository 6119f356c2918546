//! Merging stacks by symbol from the root down, heaviest first, until a budget of nodes is spent.
//!
//! The table of stacks may have repeats. Only those on the way to a kept node are ever compared, so a
//! light subtree costs no more than its sum.

mod calls;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ahash::AHashMap;

use self::calls::{Calls, ROOT};
use super::catalog::Catalog;
use super::symbols::{Representatives, SortKey, Symbol, Symbols};
use super::{CallTree, Node, Shape};
use crate::model::{Frame, FrameKind, Weight};
use crate::parallel;
use crate::transform::Arranged;

/// A node of the tree. Without a call, it stands for the omitted ones of its parent.
struct Kept {
    call: Option<u32>,
    depth: u32,
    width: Weight,
}

/// The frame that a node shows, and the weight of each kind if it has merged several.
type Shown = (Frame, Vec<(FrameKind, Weight)>);

/// The tree of the `budget` heaviest calls, and the symbols of their functions.
pub fn merge(
    profile: &Arranged,
    representatives: &Representatives,
    budget: usize,
) -> (CallTree, Symbols) {
    let calls = Calls::new(profile, representatives);

    let kept = choose(profile, &calls, budget);
    let functions = kept[1..].iter().filter_map(|node| Some(calls.frame(node.call?).function));
    let symbols = Symbols::of_some(profile, representatives, functions);
    let mut catalog = Catalog::new(profile, &symbols);
    let shown = parallel::map_pieces(&kept, kept.len(), |piece| {
        piece.iter().map(|node| Some(shown_frame(&calls, node.call?, &catalog))).collect()
    });
    drop(calls);
    let (mut nodes, mut splits) = (Vec::with_capacity(kept.len()), Vec::new());
    for ((index, Kept { depth, width, .. }), shown) in (0..).zip(kept).zip(shown) {
        let frame = match shown {
            _ if index == 0 => catalog.add_marker(Symbol::ROOT),
            None => catalog.add_marker(Symbol::OMITTED),
            Some((frame, kinds)) => {
                splits.extend((!kinds.is_empty()).then_some((index, kinds)));
                catalog.add(frame)
            }
        };
        nodes.push(Node { frame, depth, end: 0, start: 0, width });
    }
    settle_positions(&mut nodes);
    (CallTree { splits, ..CallTree::new(nodes, catalog.sort(), Shape::Merged) }, symbols)
}

/// The total of the first call that the budget has no room for, and how many calls of just that
/// total still fit. No callee outweighs its caller, so the heavier ones form a tree.
fn cutoff(calls: &Calls, budget: usize) -> (Weight, usize) {
    let (sure, mut found) = calls.merge_heaviest(budget);
    if budget >= calls.len() {
        return (0, 0);
    }
    // Many calls weigh the same, so only their totals are in the heap.
    let (mut totals, mut waiting) = (BinaryHeap::new(), AHashMap::<_, Vec<u32>>::new());
    let (mut total, mut level, mut heavier) = (Weight::MAX, Vec::new(), 0);
    let mut scratch = Vec::new();
    for seen in sure.. {
        for callee in found.drain(..) {
            match calls.total(callee) {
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
        let caller = level.pop().expect("a total has a call");
        calls.merge_callees(caller, &mut scratch);
        found.extend(calls.callees(caller));
    }
    (0, 0)
}

/// The nodes in preorder. That order depends on names only, so it can settle ties.
fn choose(profile: &Arranged, calls: &Calls, budget: usize) -> Vec<Kept> {
    let (cutoff, mut room) = cutoff(calls, budget);
    let order = |a: &(SortKey, u32), b: &(SortKey, u32)| a.0.compare(&b.0, profile);
    let keep_first = |callees: &mut Vec<_>, count: usize| {
        if callees.len() > count {
            callees.select_nth_unstable_by(count, order);
            callees.truncate(count);
        }
    };
    let keep = |call, depth| Kept { call: Some(call), depth, width: calls.total(call) };
    let (mut kept, mut heavy, mut borderline) = (Vec::new(), Vec::new(), Vec::new());
    let (mut pending, mut scratch) = (vec![keep(ROOT, 0)], Vec::new());
    while let Some(node) = pending.pop() {
        let (call, depth) = (node.call, node.depth + 1);
        kept.push(node);
        let Some(caller) = call else { continue };
        calls.merge_callees(caller, &mut scratch);
        let (is_only, mut omitted) = (calls.callees(caller).nth(1).is_none(), 0);
        for callee in calls.callees(caller) {
            let (total, function) = (calls.total(callee), calls.frame(callee).function);
            omitted += total;
            let list = match total {
                _ if total > cutoff => &mut heavy,
                _ if total == cutoff && room > 0 => &mut borderline,
                _ => continue,
            };
            let key = || SortKey::of(profile, calls.representatives.of(function));
            list.push((if is_only { SortKey::default() } else { key() }, callee));
            if borderline.len() / 2 > room {
                keep_first(&mut borderline, room);
            }
        }
        keep_first(&mut borderline, room);
        room -= borderline.len();
        heavy.append(&mut borderline);
        heavy.sort_unstable_by(order);
        omitted -= heavy.iter().map(|&(_, callee)| calls.total(callee)).sum::<Weight>();
        pending.extend((omitted > 0).then_some(Kept { call: None, depth, width: omitted }));
        pending.extend(heavy.drain(..).rev().map(|(_, callee)| keep(callee, depth)));
    }
    kept
}

/// The heaviest frame of the heaviest kind among a call's members.
fn shown_frame(calls: &Calls, call: u32, catalog: &Catalog) -> Shown {
    if calls.members(call).all(|member| calls.frame(member) == calls.frame(call)) {
        return (calls.frame(call), Vec::new());
    }
    // The first member's total has those of the others in it.
    let mut members =
        Vec::from_iter(calls.members(call).map(|it| (calls.frame(it), calls.total(it))));
    members[0].1 -= members[1..].iter().map(|&(_, total)| total).sum::<Weight>();
    members.sort_unstable_by_key(|(frame, _)| (frame.function.index(), frame.line));
    let (mut kinds, mut frames) = (BTreeMap::new(), BTreeMap::new());
    for same in members.chunk_by(|a, b| a.0 == b.0) {
        let (frame, weight) = (same[0].0, same.iter().map(|&(_, total)| total).sum::<Weight>());
        let key = catalog.key(frame);
        *kinds.entry(key.kind).or_default() += weight;
        frames.entry(key.order(catalog.profile)).or_insert((frame, key.kind, 0)).2 += weight;
    }
    let lightness =
        |&(_, kind, weight): &(Frame, FrameKind, Weight)| Reverse((kinds[&kind], weight));
    let heaviest = frames.into_values().min_by_key(lightness).map_or(members[0].0, |it| it.0);
    (heaviest, if kinds.len() > 1 { Vec::from_iter(kinds) } else { Vec::new() })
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
