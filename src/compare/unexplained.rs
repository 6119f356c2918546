//! The weights that no cause has explained yet.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::calls::CallIndex;
use super::noise::{Noise, Parts};
use crate::model::{Row, Sides};
use crate::transform::Arranged;

/// Only this many of a function's heaviest calls are followed back to the root.
const MAX_PATHS: usize = 200;

/// The sums of some rows, by the index of a function.
#[derive(Default)]
pub struct Account {
    pub whole: Parts,
    /// Only for the functions that are tested: parts take memory for every run, and most functions
    /// of many runs may be in only one.
    pub totals: AHashMap<u32, Parts>,
    pub own: AHashMap<u32, Sides>,
}

pub struct Unexplained<'a, 'tree> {
    profile: &'a Arranged,
    pub index: &'a mut CallIndex<'tree>,
    noise: &'a Noise,
    /// The functions that are tested, with their whole weights.
    pub tested: BTreeMap<u32, Sides>,
    /// In the order of their runs.
    rows: Vec<&'a Row>,
    pub left: Account,
}

impl<'a, 'tree> Unexplained<'a, 'tree> {
    pub fn new(
        profile: &'a Arranged,
        index: &'a mut CallIndex<'tree>,
        noise: &'a Noise,
        is_tested: impl Fn(Sides) -> bool,
    ) -> Self {
        let mut rows = Vec::from_iter(profile.metric().rows());
        rows.sort_by_key(|row| noise.run_of(profile, row));
        let sums = index.tally.sum(rows.iter().map(|row| index.stacks.weigh(profile, row)));
        let totals = sums.into_iter().map(|(function, sums)| (function, sums.total));
        let tested = totals.filter(|&(_, total)| is_tested(total)).collect();
        let mut unexplained =
            Self { profile, index, noise, tested, rows: Vec::new(), left: Account::default() };
        (unexplained.left, unexplained.rows) = (unexplained.account(&rows), rows);
        unexplained
    }

    fn account(&mut self, rows: &[&Row]) -> Account {
        let (profile, noise, stacks) = (self.profile, self.noise, self.index.stacks);
        let whole = noise.parts(profile, rows.iter().copied());
        let mut account = Account { whole, ..Account::default() };
        for same in rows.chunk_by(|a, b| noise.run_of(profile, a) == noise.run_of(profile, b)) {
            let run = noise.run_of(profile, same[0]);
            for (function, sums) in
                self.index.tally.sum(same.iter().map(|row| stacks.weigh(profile, row)))
            {
                if self.tested.contains_key(&function) {
                    let parts = account.totals.entry(function);
                    parts.or_insert_with(|| vec![0; account.whole.len()])[run] = sums.total.sum();
                }
                *account.own.entry(function).or_default() += sums.own;
            }
        }
        account
    }

    /// The sums of what is left within a function.
    pub fn within(&mut self, function: u32) -> Account {
        let rows = {
            let call_of = self.index.calls_of(function);
            let is_within = |row: &&Row| call_of(self.index.stacks.node_of(row.stack)).is_some();
            Vec::from_iter(self.rows.iter().copied().filter(is_within))
        };
        self.account(&rows)
    }

    /// Takes out what is within a function. Returns the callers, outermost first, through which it
    /// changed the most.
    pub fn explain(&mut self, function: u32, within: &Account) -> Vec<u32> {
        let subtract = |from: &mut Parts, parts: &Parts| {
            from.iter_mut().zip(parts).for_each(|(from, part)| *from -= part)
        };
        subtract(&mut self.left.whole, &within.whole);
        for (&function, parts) in &within.totals {
            self.left.totals.entry(function).and_modify(|left| subtract(left, parts));
        }
        for (&function, &own) in &within.own {
            self.left.own.entry(function).and_modify(|left| *left -= own);
        }
        let (call_of, mut by_call) = (self.index.calls_of(function), AHashMap::<u32, Sides>::new());
        self.rows.retain(|row| {
            let call = call_of(self.index.stacks.node_of(row.stack));
            if let Some(call) = call {
                *by_call.entry(call).or_default() += self.profile.sides_of(row);
            }
            call.is_none()
        });
        // Calls from several lines, or in several threads, have one path.
        let mut by_path = BTreeMap::<Vec<u32>, Sides>::new();
        let mut heaviest = Vec::from_iter(by_call);
        heaviest.sort_unstable_by_key(|&(call, sides)| (std::cmp::Reverse(sides.sum()), call));
        for (call, sides) in heaviest.into_iter().take(MAX_PATHS) {
            *by_path.entry(self.index.callers(call).collect()).or_default() += sides;
        }
        let sign = self.noise.difference(self.noise.sides(&within.whole)).signum();
        let size = |sides: &Sides| sign * self.noise.difference(*sides);
        let path = by_path.into_iter().max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        path.map_or(Vec::new(), |(path, _)| path.into_iter().rev().collect())
    }
}
