//! The shape and the weights of a tree, as packed numbers.

use crate::codec::packed::Packed;
use crate::codec::picture::NodeRecord;
use crate::model::Weight;
use crate::tree::{CallTree, Shape};

/// The greatest common divisor of some weights, which for a clock is its period.
pub fn common_divisor(weights: impl Iterator<Item = Weight>) -> Weight {
    let mut divisor = 0;
    for mut weight in weights {
        while divisor != 0 {
            (weight, divisor) = (divisor, weight % divisor);
        }
        divisor = weight;
        if divisor == 1 {
            break;
        }
    }
    divisor.max(1)
}

/// What all weights are packed as multiples of.
pub fn quantum(tree: &CallTree) -> Weight {
    let splits = tree.splits.iter().flat_map(|(_, kinds)| kinds).map(|&(_, weight)| weight);
    match tree.shape {
        Shape::Merged => common_divisor(tree.nodes.iter().map(|node| node.width).chain(splits)),
        _ => 1,
    }
}

/// A record for each node, in preorder.
pub fn nodes(tree: &CallTree, quantum: Weight) -> Packed {
    let (mut packed, mut deepest_next) = (Packed::default(), 0);
    for (index, node) in tree.nodes.iter().enumerate() {
        let own = match &tree.shape {
            Shape::Comparison { own, .. } => own[index].after,
            _ => tree.own_weight(index),
        };
        let record = NodeRecord {
            frame: node.frame as usize,
            levels_up: (deepest_next - node.depth) as usize,
            // Most nodes have none, and dividing 128 bits is slow.
            own: if own == 0 { 0 } else { own / quantum },
        };
        record.pack(&mut packed);
        deepest_next = node.depth + 1;
    }
    packed
}

/// For each node of a chart: how far after its parent it starts, and its width.
pub fn spans(tree: &CallTree) -> Packed {
    let mut packed = Packed::default();
    for (index, (node, parent)) in tree.nodes.iter().zip(tree.parents()).enumerate() {
        packed.push_weight(
            node.start - if index == 0 { 0 } else { tree.nodes[parent as usize].start },
        );
        packed.push_weight(node.width);
    }
    packed
}
