//! Total and self weight per key, where a key is whatever frames have in common: a function, a line.
//! The report's `tally.js` follows the same rules.

use ahash::AHashMap;

use crate::model::Sides;
use crate::tree::CallTree;

#[derive(Clone, Copy, Debug, Default)]
pub struct Sums {
    /// The weight of the stacks that have the key. Recursion counts once.
    pub total: Sides,
    /// Its self weight, and the number of samples in that.
    pub own: Sides,
    pub samples: u64,
}

pub struct Tally<'a> {
    tree: &'a CallTree,
    /// The key of each of the tree's frames.
    keys: &'a [Option<u32>],
    parents: Vec<u32>,
    self_nodes: Vec<u32>,
    /// Whether none of a node's callers has its key.
    is_outermost: Vec<bool>,
    /// The weight of each node in the sum that is under way, if that reaches it.
    weights: Vec<Option<Sides>>,
}

impl<'a> Tally<'a> {
    pub fn new(tree: &'a CallTree, keys: &'a [Option<u32>]) -> Self {
        // For each key, the end of the last subtree that starts with it.
        let mut ends = vec![0; keys.iter().flatten().max().map_or(0, |&key| key as usize + 1)];
        let is_outermost = (0..).zip(&tree.nodes).map(|(index, node)| {
            let end = keys[node.frame as usize].map(|key| &mut ends[key as usize]);
            end.filter(|end| **end <= index).map(|end| *end = node.end).is_some()
        });
        let is_outermost = is_outermost.collect();
        Self {
            tree,
            keys,
            parents: tree.parents(),
            self_nodes: tree.self_nodes(false),
            is_outermost,
            weights: vec![None; tree.nodes.len()],
        }
    }

    /// Sums rows of a node, a weight and a number of samples. It takes a step for each node that
    /// they reach, so that many threads cost no more than their stacks.
    pub fn sum(&mut self, rows: impl Iterator<Item = (u32, Sides, u64)>) -> AHashMap<u32, Sums> {
        let mut sums = AHashMap::<u32, Sums>::new();
        let key_of = |node: u32| self.keys[self.tree.nodes[node as usize].frame as usize];
        // Every node comes after its parent.
        let mut reached = Vec::new();
        for (node, weight, samples) in rows {
            let (known, mut above) = (reached.len(), node);
            while self.weights[above as usize].is_none() {
                self.weights[above as usize] = Some(Sides::default());
                reached.push(above);
                above = self.parents[above as usize];
            }
            reached[known..].reverse();
            *self.weights[node as usize].get_or_insert_default() += weight;

            if let Some(key) = key_of(self.self_nodes[node as usize]) {
                let sum = sums.entry(key).or_default();
                sum.own += weight;
                sum.samples = sum.samples.saturating_add(samples);
            }
        }
        for node in reached.into_iter().rev() {
            let weight = self.weights[node as usize].take().unwrap_or_default();
            if let Some(above) = &mut self.weights[self.parents[node as usize] as usize] {
                *above += weight;
            }
            if let Some(key) = key_of(node).filter(|_| self.is_outermost[node as usize]) {
                sums.entry(key).or_default().total += weight;
            }
        }
        sums.retain(|_, sum| sum.total.sum() > 0);
        sums
    }
}
