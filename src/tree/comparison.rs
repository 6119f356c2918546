//! A tree that has the stacks of two profiles, and is as wide as either or both.

use ahash::AHashMap;

use super::symbols::{Representatives, Symbol, Symbols};
use super::{CallTree, Node, Shape};
use crate::model::{Sides, StackId, Weight};
use crate::transform::Arranged;

/// What gives the frames of a comparison their widths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Widths {
    /// The weight in the baseline, which shows what is gone.
    Before,
    /// The weight in the profile, which shows what is new.
    After,
    /// The sum of the two, so that a gain is as wide as a loss of the same size.
    Both,
    /// Each in a panel of its own, on one scale.
    SideBySide,
}

/// The space between two panels, as a part of their widths together.
const PANEL_GAP_DIVISOR: Weight = 60;

/// The weight in a baseline of the stacks with which none of the other side starts.
pub fn gone_weight(profile: &Arranged, representatives: &Representatives) -> Weight {
    let (mut merged, mut merged_of) = (profile.stacks.emptied(), vec![StackId::EMPTY]);
    for (_, caller, frame) in profile.stacks.iter() {
        let function = representatives.of(frame.function);
        merged_of.push(merged.call(merged_of[caller.index()], function.into()));
    }
    let rows = profile.metric().rows().iter();
    let rows = rows.map(|row| (merged_of[row.stack.index()], profile.sides_of(row)));
    let mut has_after = vec![false; merged.len()];
    rows.clone().for_each(|(stack, sides)| has_after[stack.index()] |= sides.after > 0);
    for (stack, caller, _) in merged.iter().rev() {
        has_after[caller.index()] |= has_after[stack.index()];
    }
    rows.filter(|(stack, _)| !has_after[stack.index()]).map(|(_, sides)| sides.before).sum()
}

impl CallTree {
    /// Divides the weights of a tree that was merged from both sides, and gives it the widths of
    /// one. If filters have left nothing of that one, it is the other.
    pub(super) fn split_sides(
        &mut self,
        profile: &Arranged,
        symbols: &Symbols,
        wanted: Widths,
        gone: Weight,
    ) {
        let parents = self.parents();
        let children: AHashMap<(u32, Symbol), u32> = (1..self.nodes.len())
            .map(|index| ((parents[index], self.frame_at(index).symbol), index as u32))
            .collect();
        let mut node_of = vec![0];
        for (_, caller, frame) in profile.stacks.iter() {
            let parent = node_of[caller.index()];
            let child = |symbol| children.get(&(parent, symbol)).copied();
            node_of.push(
                child(symbols.of(frame.function))
                    .or_else(|| child(Symbol::OMITTED))
                    .unwrap_or(parent),
            );
        }
        let mut own = vec![Sides::default(); self.nodes.len()];
        for row in profile.metric().rows() {
            own[node_of[row.stack.index()] as usize] += profile.sides_of(row);
        }
        let mut totals = own.clone();
        for index in (1..totals.len()).rev() {
            let total = totals[index];
            totals[parents[index] as usize] += total;
        }

        let shown = match totals[0] {
            Sides { after: 0, .. } => Widths::Before,
            Sides { before: 0, .. } => Widths::After,
            _ => wanted,
        };
        // The running sum is rounded, since many light stacks could each round to nothing.
        let (mut sum, mut rounded) = (0, 0);
        let width = |sides: &Sides| {
            sum += sides.before;
            let earlier = std::mem::replace(&mut rounded, profile.normalization().rounded(sum));
            match shown {
                Widths::Before => sides.before,
                Widths::After => sides.after,
                Widths::Both => rounded - earlier + sides.after,
                Widths::SideBySide => rounded - earlier,
            }
        };
        self.set_widths(&parents, &Vec::from_iter(own.iter().map(width)));
        if shown == Widths::SideBySide {
            let before = self.nodes.clone();
            self.set_widths(&parents, &Vec::from_iter(own.iter().map(|sides| sides.after)));
            self.put_beside(before);
            own = [&[Sides::default()], &own[..], &own].concat();
            totals = [&totals[..1], &totals, &totals].concat();
        }
        self.splits.clear();
        self.shape = Shape::Comparison { shown, own, totals, gone };
    }

    /// Makes these nodes and its own the two children of a new root.
    fn put_beside(&mut self, left: Vec<Node>) {
        let right = std::mem::take(&mut self.nodes);
        let offset = left[0].width + (left[0].width + right[0].width) / PANEL_GAP_DIVISOR;
        let end = (1 + left.len() + right.len()) as u32;
        self.nodes.push(Node { end, width: offset + right[0].width, ..left[0] });
        for (panel, start) in [(left, 0), (right, offset)] {
            let first = self.nodes.len() as u32;
            let moved = |node: Node| Node {
                depth: node.depth + 1,
                end: node.end + first,
                start: node.start + start,
                ..node
            };
            self.nodes.extend(panel.into_iter().map(moved));
        }
    }

    pub fn has_panels(&self) -> bool {
        matches!(self.shape, Shape::Comparison { shown: Widths::SideBySide, .. })
    }
}
