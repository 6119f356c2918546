//! Where each function is called. All metrics share this, so that each costs only its own rows.

use crate::summary::{ListedFunctions, StackTree, Tally};

pub struct CallIndex<'a> {
    pub stacks: &'a StackTree,
    pub functions: &'a ListedFunctions<'a>,
    pub tally: Tally<'a>,
    parents: Vec<u32>,
    /// Each function with the nodes of its outermost calls, sorted.
    calls: Vec<(u32, u32)>,
    /// For each function, the depth of its shallowest call.
    pub depths: Vec<u32>,
}

impl<'a> CallIndex<'a> {
    pub fn new(stacks: &'a StackTree, functions: &'a ListedFunctions<'a>) -> Self {
        let nodes = &stacks.tree.nodes;
        let (mut calls, mut depths) = (Vec::new(), vec![u32::MAX; functions.all.len()]);
        for (index, node) in (0..).zip(nodes) {
            if let Some(function) = functions.of_frame[node.frame as usize] {
                calls.push((function, index));
                depths[function as usize] = node.depth.min(depths[function as usize]);
            }
        }
        calls.sort_unstable();
        calls.dedup_by(|inner, outer| inner.0 == outer.0 && inner.1 < nodes[outer.1 as usize].end);
        let tally = Tally::new(&stacks.tree, &functions.of_frame);
        Self { stacks, functions, tally, parents: stacks.tree.parents(), calls, depths }
    }

    /// Finds the outermost call of a function that a node is within.
    pub fn calls_of(&self, function: u32) -> impl Fn(u32) -> Option<u32> {
        let [start, end] =
            [function, function + 1].map(|first| self.calls.partition_point(|it| it.0 < first));
        let (calls, nodes) = (&self.calls[start..end], &self.stacks.tree.nodes);
        move |node| {
            let &(_, call) = calls[..calls.partition_point(|it| it.1 <= node)].last()?;
            (node < nodes[call as usize].end).then_some(call)
        }
    }

    /// The functions that lead to a call, innermost first.
    pub fn callers(&self, call: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(call), |&node| Some(self.parents[node as usize]))
            .skip(1)
            .take_while(|&node| node > 0)
            .map(|node| self.stacks.tree.nodes[node as usize].frame)
            .filter_map(|frame| self.functions.of_frame[frame as usize])
    }
}
