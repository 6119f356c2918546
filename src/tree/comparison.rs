//! A tree that has the stacks of two profiles, and is as wide as one of them.

use ahash::AHashMap;

use super::symbols::{Symbol, Symbols};
use super::{CallTree, Shape};
use crate::model::{Sides, Weight};
use crate::transform::Arranged;

/// One of the two profiles of a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    Before,
    #[default]
    After,
}

impl CallTree {
    /// Divides the weights of a tree that was merged from both sides, and gives it the widths of
    /// one. If filters have left nothing of that one, it is the other.
    pub(super) fn split_sides(
        &mut self,
        profile: &Arranged,
        symbols: &Symbols,
        wanted: Side,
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
            Sides { after: 0, .. } => Side::Before,
            Sides { before: 0, .. } => Side::After,
            _ => wanted,
        };
        let pick = |sides: Sides| if shown == Side::Before { sides.before } else { sides.after };
        self.set_widths(&parents, &Vec::from_iter(own.iter().map(|&own| pick(own))));
        self.splits.clear();
        self.shape = Shape::Comparison { shown, own, totals, gone };
    }
}
