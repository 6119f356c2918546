//! Where each visible frame goes. `viewer/place.js` follows the same rules.

use std::ops::Range;

use crate::label::{MinWidth, Placed, Role};
use crate::model::Weight;
use crate::tree::{CallTree, Shape};

/// Neighbours that are too narrow to draw are shown as one block, so that they don't pass for
/// their parent's self weight. A click on a block has to get closer, so it is at most this share
/// of the picture.
pub const MAX_BLOCK_SHARE: f64 = 1.0 / 10.0;

impl Placed {
    fn whole(tree: &CallTree, node: usize, row: u32, role: Role) -> Self {
        let width = tree.nodes[node].width;
        Self { node, count: 1, width, weight: width, row, role }
    }
}

/// The root and the last callers of a node, with any others folded into one row.
fn trail(tree: &CallTree, root: usize) -> Vec<Placed> {
    const LAST_CALLERS: usize = 1;
    let mut callers = Vec::from_iter(
        (0..root)
            .filter(|&index| tree.nodes[index].end as usize > root)
            .map(|index| (index, Role::Trail)),
    );
    if callers.len() > LAST_CALLERS + 2 {
        let folded = 1..callers.len() - LAST_CALLERS;
        callers.splice(folded.clone(), [(callers[1].0, Role::Folded(folded.len() as u32))]);
    }
    (0..).zip(callers).map(|(row, (node, role))| Placed::whole(tree, node, row, role)).collect()
}

/// What to draw of `tree`, in preorder, when the node `root` is `span` pixels wide.
pub fn place(tree: &CallTree, root: usize, span: f64, min_width: MinWidth) -> Vec<Placed> {
    place_siblings(
        tree,
        root..tree.nodes[root].end as usize,
        tree.nodes[root].width,
        span,
        min_width,
    )
}

/// The same for the nodes of one or more siblings, which together have this `width`.
pub fn place_siblings(
    tree: &CallTree,
    Range { start: root, end }: Range<usize>,
    width: Weight,
    span: f64,
    min_width: MinWidth,
) -> Vec<Placed> {
    let (scale, min_width) = (span / width as f64, min_width.pixels(span));
    let pixels = |weight: Weight| weight as f64 * scale;
    let mut placed = trail(tree, root);
    let (first_row, nodes) = (placed.len() as u32, &tree.nodes[..end]);
    let is_one = nodes[root].end as usize == end;
    placed.extend(is_one.then(|| Placed::whole(tree, root, first_row, Role::Frame)));
    let (mut index, mut rows_before_lane, mut last_row) =
        (root + usize::from(is_one), first_row, 0);
    while let Some(node) = nodes.get(index) {
        if tree.is_backdrop(index) {
            rows_before_lane = last_row;
        }
        let mut item = Placed {
            node: index,
            count: 1,
            width: node.width,
            weight: tree.weight(index),
            row: rows_before_lane + node.depth - nodes[root].depth,
            role: Role::Frame,
        };
        if node.width == 0 {
            index = node.end as usize;
            continue;
        } else if pixels(node.width) >= min_width {
            index += 1;
        } else {
            index = node.end as usize;
            while let Some(next) = nodes.get(index)
                && next.depth == node.depth
                && pixels(next.width) < min_width
                && pixels(next.start - node.start - item.width) < min_width
                && pixels(next.start + next.width - node.start) <= span * MAX_BLOCK_SHARE
            {
                item.count += usize::from(next.width > 0);
                item.weight += tree.weight(index);
                (item.width, index) = (next.start + next.width - node.start, next.end as usize);
            }
        }
        // In a chart, a short burst must not pass for a gap.
        let is_burst = matches!(tree.shape, Shape::Chart { has_lanes, .. } if node.depth == 1 + u32::from(has_lanes));
        if pixels(item.width) >= min_width || is_burst {
            last_row = last_row.max(item.row);
            placed.push(item);
        }
    }
    placed
}
