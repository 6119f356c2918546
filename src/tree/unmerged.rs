//! A tree in which frames stay apart by line, address and kind, for tables and for a report.

use ahash::AHashMap;

use super::catalog::Catalog;
use super::symbols::{Symbol, Symbols};
use super::{CallTree, Node, Shape};
use crate::model::StackId;
use crate::transform::Arranged;

/// The tree of all the stacks that any metric has, with the weights of the shown one, and the index of
/// each such stack's node.
pub fn build(profile: &Arranged, symbols: &Symbols) -> (CallTree, Vec<u32>) {
    let is_used = profile.used_stacks();

    // Each call's caller and frame. Functions that differ in nothing that is shown become one here.
    let mut catalog = Catalog::new(profile, symbols);
    let mut calls = vec![(0, catalog.add_marker(Symbol::ROOT))];
    let mut known = AHashMap::with_capacity(is_used.iter().filter(|&&is_used| is_used).count());
    let mut call_of = vec![0; profile.stacks.len()];
    for (stack, caller, frame) in profile.stacks.iter().filter(|(stack, ..)| is_used[stack.index()])
    {
        let call = (call_of[caller.index()], catalog.add(frame));
        call_of[stack.index()] = *known.entry(call).or_insert_with(|| {
            calls.push(call);
            calls.len() as u32 - 1
        });
    }
    drop(known);
    let sorted = catalog.sort();

    // A node's place in preorder follows from its parent's and the sizes of its elder siblings.
    let mut sizes = vec![1; calls.len()];
    for (index, &(caller, _)) in calls.iter().enumerate().skip(1).rev() {
        sizes[caller as usize] += sizes[index];
    }
    let ranked = (1..)
        .zip(&calls[1..])
        .map(|(index, &(caller, frame))| (caller, sorted.renumbered[frame as usize], index));
    let mut ranked: Vec<(u32, u32, u32)> = ranked.collect();
    ranked.sort_unstable();
    let root = Node { frame: calls[0].1, depth: 0, end: sizes[0], start: 0, width: 0 };
    let (mut nodes, mut places) = (vec![root; calls.len()], vec![0; calls.len()]);
    for siblings in ranked.chunk_by(|a, b| a.0 == b.0) {
        let parent = places[siblings[0].0 as usize];
        let (mut place, depth) = (parent + 1, nodes[parent as usize].depth + 1);
        for index in siblings.iter().map(|&(.., index)| index as usize) {
            let end = place + sizes[index];
            nodes[place as usize] = Node { frame: calls[index].1, depth, end, start: 0, width: 0 };
            (places[index], place) = (place, end);
        }
    }

    let node_of = Vec::from_iter(call_of.into_iter().map(|call| places[call as usize]));
    let mut own = vec![0; nodes.len()];
    let node = |stack: StackId| node_of[stack.index()] as usize;
    profile.metric().rows().iter().for_each(|row| own[node(row.stack)] += row.weight);
    let mut tree = CallTree::new(nodes, sorted, Shape::Merged);
    tree.set_widths(&tree.parents(), &own);
    (tree, node_of)
}
