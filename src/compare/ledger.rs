//! The weights that no cause has explained yet.

use ahash::AHashMap;

use super::noise::{Noise, Parts};
use crate::model::{Row, Sides};
use crate::summary::{ListedFunctions, StackTree, Tally};
use crate::transform::Arranged;

/// The sums of some rows, by the index of a function.
pub struct Account {
    pub whole: Parts,
    pub totals: AHashMap<u32, Parts>,
    pub own: AHashMap<u32, Sides>,
}

pub struct Ledger<'a> {
    profile: &'a Arranged,
    stacks: &'a StackTree,
    functions: &'a ListedFunctions<'a>,
    noise: &'a Noise,
    tally: Tally<'a>,
    parents: Vec<u32>,
    /// In the order of their runs.
    rows: Vec<&'a Row>,
    pub left: Account,
}

impl<'a> Ledger<'a> {
    pub fn new(
        profile: &'a Arranged,
        stacks: &'a StackTree,
        functions: &'a ListedFunctions<'a>,
        noise: &'a Noise,
    ) -> Self {
        let mut rows = Vec::from_iter(profile.metric().rows());
        rows.sort_by_key(|row| noise.run_of(profile, row));
        let mut ledger = Self {
            profile,
            stacks,
            functions,
            noise,
            tally: Tally::new(&stacks.tree, &functions.of_frame),
            parents: stacks.tree.parents(),
            rows: Vec::new(),
            left: Account { whole: Vec::new(), totals: AHashMap::new(), own: AHashMap::new() },
        };
        (ledger.left, ledger.rows) = (ledger.account(&rows), rows);
        ledger
    }

    fn account(&mut self, rows: &[&Row]) -> Account {
        let (profile, noise) = (self.profile, self.noise);
        let whole = noise.parts(profile, rows.iter().copied());
        let mut account = Account { totals: AHashMap::new(), own: AHashMap::new(), whole };
        for same in rows.chunk_by(|a, b| noise.run_of(profile, a) == noise.run_of(profile, b)) {
            let run = noise.run_of(profile, same[0]);
            for (function, sums) in
                self.tally.sum(same.iter().map(|row| self.stacks.weigh(profile, row)))
            {
                account.totals.entry(function).or_insert_with(|| vec![0; account.whole.len()])
                    [run] = sums.total.sum();
                *account.own.entry(function).or_default() += sums.own;
            }
        }
        account
    }

    fn function_at(&self, node: usize) -> Option<u32> {
        self.functions.of_frame[self.stacks.tree.nodes[node].frame as usize]
    }

    /// For each node, the outermost call of a function that it is within, or else 0.
    fn calls_of(&self, function: u32) -> Vec<u32> {
        let mut calls = vec![0; self.parents.len()];
        for node in 1..calls.len() {
            calls[node] = match calls[self.parents[node] as usize] {
                0 if self.function_at(node) == Some(function) => node as u32,
                above => above,
            };
        }
        calls
    }

    /// The sums of what is left within a function.
    pub fn within(&mut self, function: u32) -> Account {
        let calls = self.calls_of(function);
        let is_within = |row: &&Row| calls[self.stacks.node_of(row.stack) as usize] > 0;
        self.account(&Vec::from_iter(self.rows.iter().copied().filter(is_within)))
    }

    /// Takes out what is within a function. Returns the callers, outermost first, through which it
    /// changed the most.
    pub fn explain(&mut self, function: u32, within: &Account) -> Vec<u32> {
        let subtract = |from: &mut Parts, parts: &Parts| {
            from.iter_mut().zip(parts).for_each(|(from, part)| *from -= part)
        };
        subtract(&mut self.left.whole, &within.whole);
        for (function, parts) in &within.totals {
            self.left.totals.entry(*function).and_modify(|left| subtract(left, parts));
            self.left.own.entry(*function).and_modify(|left| *left -= within.own[function]);
        }
        let (calls, mut by_call) = (self.calls_of(function), AHashMap::<u32, Sides>::new());
        self.rows.retain(|row| {
            let call = calls[self.stacks.node_of(row.stack) as usize];
            if call > 0 {
                *by_call.entry(call).or_default() += self.profile.sides_of(row);
            }
            call == 0
        });
        // Calls from several lines, or in several threads, have one path.
        let mut by_path = std::collections::BTreeMap::<Vec<u32>, Sides>::new();
        let mut heaviest = Vec::from_iter(by_call);
        heaviest.sort_unstable_by_key(|&(call, sides)| (std::cmp::Reverse(sides.sum()), call));
        for (call, sides) in heaviest.into_iter().take(MAX_PATHS) {
            let callers = std::iter::successors(Some(call as usize), |&node| {
                Some(self.parents[node] as usize)
            });
            let callers = callers.skip(1).take_while(|&node| node > 0);
            *by_path
                .entry(callers.filter_map(|node| self.function_at(node)).collect())
                .or_default() += sides;
        }
        let sign = self.noise.difference(self.noise.sides(&within.whole)).signum();
        let size = |sides: &Sides| sign * self.noise.difference(*sides);
        let path = by_path.into_iter().max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        path.map_or(Vec::new(), |(path, _)| path.into_iter().rev().collect())
    }

    /// For each function, the depth of its outermost call.
    pub fn depths(&self) -> Vec<u32> {
        let mut depths = vec![u32::MAX; self.functions.all.len()];
        for (index, node) in self.stacks.tree.nodes.iter().enumerate() {
            if let Some(function) = self.function_at(index) {
                depths[function as usize] = node.depth.min(depths[function as usize]);
            }
        }
        depths
    }
}

/// Only this many of a function's heaviest calls are followed back to the root.
const MAX_PATHS: usize = 200;
