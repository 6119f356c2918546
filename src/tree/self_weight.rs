//! Whose self weight a sample is: that of its innermost frame that is no label. A thread or an
//! allocated type says whose weight it is, and not where it was spent, so it has self weight only
//! if the stack has nothing else. The viewer's `tree.js` follows the same rule.

use super::CallTree;
use crate::model::Sides;

impl CallTree {
    /// For each node, the one that has the self weight of the stacks that end there.
    pub fn self_nodes(&self, is_reversed: bool) -> Vec<u32> {
        // The root, and that of a panel, stand for none.
        let outside = u32::from(self.has_panels());
        let (mut code, mut self_nodes) = (Vec::<Option<u32>>::new(), Vec::new());
        for ((index, node), parent) in (0..).zip(&self.nodes).zip(self.parents()) {
            let parent = parent as usize;
            let is_code = !self.frames[node.frame as usize].kind.is_label();
            let (found, fallback) = match (node.depth.saturating_sub(outside), is_reversed) {
                (0, _) => (None, index),
                (1, _) => (is_code.then_some(index), index),
                (_, true) => (code[parent].or(is_code.then_some(index)), self_nodes[parent]),
                (_, false) => (is_code.then_some(index).or(code[parent]), index),
            };
            code.push(found);
            self_nodes.push(found.unwrap_or(fallback));
        }
        self_nodes
    }

    /// The self weight of each node. Together they are the total.
    pub fn self_weights(&self, is_reversed: bool) -> Vec<Sides> {
        let mut weights = vec![Sides::default(); self.nodes.len()];
        for (index, holder) in self.self_nodes(is_reversed).into_iter().enumerate() {
            weights[holder as usize] += self.own_sides(index);
        }
        weights
    }
}
