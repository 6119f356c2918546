//! The weight of some functions taken together, and of those that call them or that they call.

use std::collections::BTreeMap;

use super::StackTree;
use super::functions::{ListedFunction, ListedFunctions};
use crate::model::Sides;
use crate::transform::Arranged;

/// Every stack counts once in each of these sums, however often it passes through the functions.
#[derive(Default)]
pub struct Neighborhood<'a> {
    pub total: Sides,
    pub callers: BTreeMap<ListedFunction<'a>, Sides>,
    pub callees: BTreeMap<ListedFunction<'a>, Sides>,
}

impl<'a> Neighborhood<'a> {
    /// `is_chosen` has an entry for each of the tree's frames. Calls among the chosen ones don't count.
    pub fn of(profile: &Arranged, stacks: &'a StackTree, is_chosen: &[bool]) -> Self {
        let (tree, totals) = (&stacks.tree, stacks.totals(profile));
        let functions = ListedFunctions::of(stacks, profile.is_comparison());
        let mut sums = Self::default();
        // The end of the last subtree that each sum has counted.
        let mut total_end = 0;
        let mut caller_ends = vec![0; functions.all.len()];
        let mut callee_ends = vec![0; functions.all.len()];
        for (index, (node, parent)) in tree.nodes.iter().zip(tree.parents()).enumerate().skip(1) {
            let (frame, calling) =
                (node.frame as usize, tree.nodes[parent as usize].frame as usize);
            let is_new = |end: &mut u32| {
                let is_new = *end as usize <= index && totals[index].sum() > 0;
                *end = node.end.max(*end);
                is_new
            };
            if is_chosen[frame] && is_new(&mut total_end) {
                sums.total += totals[index];
            }
            let (neighbor, ends, list) = match (is_chosen[calling], is_chosen[frame]) {
                (false, true) => (calling, &mut caller_ends, &mut sums.callers),
                (true, false) => (frame, &mut callee_ends, &mut sums.callees),
                _ => continue,
            };
            if let Some(function) = functions.of_frame[neighbor].map(|function| function as usize)
                && is_new(&mut ends[function])
            {
                *list.entry(functions.all[function]).or_default() += totals[index];
            }
        }
        sums
    }
}
