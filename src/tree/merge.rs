//! Merging stacks from the root outwards, heaviest first, until the budget of nodes is spent.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::symbols::{Symbol, Symbols};
use crate::profile::{Callees, Frame, Profile, StackId, Weight};

/// All the stacks that have the same sequence of symbols.
pub struct Branch {
    pub symbol: Symbol,
    pub total: Weight,
    members: Range<u32>,
    /// In the order of names, or `None` for a branch that was not kept.
    children: Option<Range<u32>>,
}

impl Branch {
    pub fn is_kept(&self) -> bool {
        self.children.is_some()
    }

    pub fn children(&self) -> Range<usize> {
        self.children.as_ref().map_or(0..0, widen)
    }
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The kept branches and their children. Only those are ever visited, so the cost of a picture
/// follows its budget more than the size of its profile.
pub struct Branches<'a> {
    profile: &'a Profile,
    /// The weight of each stack with all that it calls.
    totals: Vec<Weight>,
    members: Vec<(Symbol, StackId)>,
    /// The root comes first.
    pub all: Vec<Branch>,
}

impl<'a> Branches<'a> {
    pub fn new(profile: &'a Profile, symbols: &Symbols, budget: usize) -> Self {
        let mut totals = vec![0; profile.stacks.len()];
        for row in profile.metric().rows() {
            totals[row.stack.index()] += row.weight;
        }
        for (stack, caller, _) in profile.stacks.iter().rev() {
            totals[caller.index()] += totals[stack.index()];
        }
        let root = Branch { symbol: Symbol::ROOT, total: totals[0], members: 0..1, children: None };
        // Room that is never touched costs nothing, while growing leaves copies behind.
        let (members, all) = (Vec::with_capacity(totals.len()), Vec::with_capacity(totals.len()));
        let mut branches = Self { profile, totals, members, all };
        branches.members.push((Symbol::ROOT, StackId::EMPTY));
        branches.all.push(root);
        branches.grow(symbols, budget);
        branches
    }

    fn grow(&mut self, symbols: &Symbols, budget: usize) {
        let callees = self.profile.stacks.callees();
        // Among equals the older goes first. Age depends on names and weights only.
        let mut waiting = BinaryHeap::new();
        let mut next = Some(0);
        for _ in 0..=budget {
            let heaviest = || waiting.pop().map(|(_, Reverse(index))| index);
            let Some(index) = next.take().or_else(heaviest) else { break };
            self.keep(index, symbols, &callees);
            let (total, children) = (self.all[index].total, self.all[index].children());
            if children.len() == 1 && self.all[children.start].total == total {
                next = Some(children.start);
            } else {
                waiting.extend(children.map(|child| (self.all[child].total, Reverse(child))));
            }
        }
    }

    /// Finds the children of the branch at `index`.
    fn keep(&mut self, index: usize, symbols: &Symbols, callees: &Callees) {
        let mut start = self.members.len();
        for member in widen(&self.all[index].members) {
            for callee in
                callees.of(self.members[member].1).filter(|callee| self.totals[callee.index()] > 0)
            {
                self.members.push((symbols.of(self.frame(callee).function), callee));
            }
        }
        self.members[start..].sort_unstable();

        let first_child = self.all.len() as u32;
        for same in self.members[start..].chunk_by(|a, b| a.0 == b.0) {
            let total = same.iter().map(|(_, stack)| self.totals[stack.index()]).sum();
            let members = start as u32..(start + same.len()) as u32;
            self.all.push(Branch { symbol: same[0].0, total, members, children: None });
            start += same.len();
        }
        self.all[index].children = Some(first_child..self.all.len() as u32);
    }

    fn frame(&self, stack: StackId) -> Frame {
        self.profile.stacks.split(stack).expect("only the root has the empty stack").1
    }

    /// The frames that a branch other than the root merged, each with its weight.
    pub fn frames(&self, branch: &Branch) -> impl ExactSizeIterator<Item = (Frame, Weight)> {
        let members = self.members[widen(&branch.members)].iter();
        members.map(|&(_, stack)| (self.frame(stack), self.totals[stack.index()]))
    }
}
