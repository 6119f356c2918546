//! A handle on a part of a tree that outlives a zoom.

use super::CallTree;
use crate::model::Weight;

/// Names a frame of one [`Scene`](crate::Scene), or a block of neighbours, however that scene is zoomed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BarId {
    pub(crate) node: usize,
    /// The first node after its subtrees.
    pub(crate) end: usize,
    pub(crate) width: Weight,
}

impl BarId {
    pub(crate) fn of(tree: &CallTree, node: usize) -> Self {
        Self { node, end: tree.nodes[node].end as usize, width: tree.nodes[node].width }
    }

    /// The node that a picture zooms to for it. That of a block is its caller.
    pub(crate) fn node_in(self, tree: &CallTree) -> Option<usize> {
        tree.nodes.get(..=self.node)?.iter().rposition(|node| node.end as usize >= self.end)
    }

    pub(crate) fn caller_in(self, tree: &CallTree) -> Option<Self> {
        let before = tree.nodes.get(..self.node)?;
        Some(Self::of(tree, before.iter().rposition(|node| node.end as usize > self.node)?))
    }
}
