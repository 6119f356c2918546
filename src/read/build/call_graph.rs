//! Stacks for a profile that only says which function called which, and for how long.
//!
//! Each function's time is shared among its callers as their calls were, on the assumption that it does
//! the same whoever calls it. Its self time stays exact. The call that closes a cycle is dropped, so a
//! recursion is drawn once.

use std::cmp::Reverse;

use ahash::RandomState;
use indexmap::IndexMap;

use super::Builder;
use crate::error::{Result, Warning};
use crate::limits::MAX_ROWS;
use crate::model::{ContextId, Decimal, Frame, MetricId, StackId, Weight, too_many};

/// A way to a function that has less of the whole is left to the heavier ways.
const LEAST_SHARE: f64 = 1.0 / 20_000.0;

/// After this many stacks, each further function gets only its heaviest.
const BUDGET: usize = 200_000;

/// The functions have the indices of their frames.
#[derive(Default)]
pub struct CallGraph {
    own: Vec<Weight>,
    /// By caller and callee, the weight of all that happened in those calls. With no caller, they came
    /// from outside the profile.
    calls: IndexMap<(Option<usize>, usize), Weight, RandomState>,
}

impl CallGraph {
    pub fn add_self(&mut self, function: usize, weight: Weight) {
        self.own.resize(self.own.len().max(function + 1), 0);
        self.own[function] = self.own[function].saturating_add(weight);
    }

    pub fn add_call(&mut self, caller: Option<usize>, callee: usize, weight: Weight) -> Result<()> {
        let sum = self.calls.entry((caller, callee)).or_default();
        *sum = sum.saturating_add(weight);
        if self.calls.len() > MAX_ROWS { Err(too_many(MAX_ROWS, "distinct calls")) } else { Ok(()) }
    }

    pub fn add_to(mut self, builder: &mut Builder, metric: MetricId, frames: &[Frame]) {
        if !std::mem::replace(&mut builder.is_estimate, true) {
            let message = "this is a call graph, so its stacks and totals are estimates; self weights are exact";
            builder.warnings.push(Warning::advice(message));
        }
        self.own.resize(frames.len(), 0);
        let order = self.callers_first();
        let callers = self.shares_of_callers(&order);
        let mut totals = Vec::from_iter(self.own.iter().map(|&own| own as f64));
        let least = totals.iter().sum::<f64>() * LEAST_SHARE;
        for &function in order.iter().rev() {
            for &(caller, share) in &callers[function] {
                caller.into_iter().for_each(|caller| totals[caller] += share * totals[function]);
            }
        }
        // For each function its stacks with their shares, the greatest first.
        let (mut stacks, mut count) = (vec![Vec::new(); frames.len()], 0);
        for function in order {
            let least = if count < BUDGET && least > 0.0 {
                least / totals[function]
            } else {
                f64::INFINITY
            };
            let mut ways = ways_in(&callers[function], &stacks, least);
            count += ways.len();
            let mut left = self.own[function];
            for (index, (stack, share)) in ways.iter_mut().enumerate().rev() {
                *stack = builder.tables.stacks.call(*stack, frames[function]);
                let digits = if index == 0 {
                    left
                } else {
                    left.min((self.own[function] as f64 * *share) as Weight)
                };
                left -= digits;
                if digits > 0 {
                    builder.tables.metrics[metric].add(
                        *stack,
                        ContextId::NONE,
                        Decimal { digits, scale: 0 },
                        0,
                    );
                }
            }
            stacks[function] = ways;
        }
    }

    /// The order of a search from the outermost functions along the heaviest calls. In it only the calls
    /// that close a cycle lead backwards.
    fn callers_first(&self) -> Vec<usize> {
        let mut callees = vec![Vec::new(); self.own.len()];
        let (mut totals, mut is_called, mut is_entered) =
            (self.own.clone(), vec![false; self.own.len()], vec![false; self.own.len()]);
        for (&(caller, callee), &weight) in &self.calls {
            match caller {
                Some(caller) => {
                    callees[caller].push((weight, callee));
                    totals[caller] = totals[caller].saturating_add(weight);
                    is_called[callee] |= caller != callee;
                }
                None => is_entered[callee] = true,
            }
        }
        callees.iter_mut().for_each(|callees| callees.sort_unstable());
        let mut starts = Vec::from_iter(0..totals.len());
        starts.sort_by_key(|&function| {
            (is_called[function] && !is_entered[function], Reverse(totals[function]))
        });
        let (mut order, mut path, mut is_seen) =
            (Vec::new(), Vec::new(), vec![false; totals.len()]);
        let mut is_new = |function: &usize| !std::mem::replace(&mut is_seen[*function], true);
        for start in starts {
            path.extend(Some(start).filter(&mut is_new));
            while let Some(&function) = path.last() {
                match callees[function].pop() {
                    Some((_, callee)) => path.extend(Some(callee).filter(&mut is_new)),
                    None => order.extend(path.pop()),
                }
            }
        }
        order.reverse();
        order
    }

    /// For each function, the callers that come before it, with shares that add up to 1.
    fn shares_of_callers(&self, order: &[usize]) -> Vec<Vec<(Option<usize>, f64)>> {
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &function)| places[function] = place);
        let mut callers = vec![Vec::new(); order.len()];
        for (&(caller, callee), &weight) in &self.calls {
            if caller.is_none_or(|caller| places[caller] < places[callee]) {
                // A call that took no time still shows where its callee belongs.
                callers[callee].push((caller, (weight as f64).max(1e-6)));
            }
        }
        for shares in &mut callers {
            shares.extend(shares.is_empty().then_some((None, 1.0)));
            normalize(shares);
        }
        callers
    }
}

/// The stacks of a function's callers, with their shares of it: the greatest, and all others of `least` or more.
fn ways_in(
    callers: &[(Option<usize>, f64)],
    stacks: &[Vec<(StackId, f64)>],
    least: f64,
) -> Vec<(StackId, f64)> {
    let mut ways = Vec::new();
    for &(caller, share) in callers {
        let outer = caller.map_or(&[(StackId::EMPTY, 1.0)][..], |caller| &stacks[caller]);
        let count = outer.partition_point(|&(_, part)| part * share >= least).max(1);
        // A caller's lighter ways go to its own heavier ones, so that its share stays.
        let kept: f64 = outer[..count].iter().map(|&(_, part)| part).sum();
        ways.extend(outer[..count].iter().map(|&(stack, part)| (stack, part / kept * share)));
    }
    ways.sort_by(|a, b| b.1.total_cmp(&a.1));
    ways.truncate(ways.partition_point(|&(_, share)| share >= least).max(1));
    normalize(&mut ways);
    ways
}

fn normalize<T>(shares: &mut [(T, f64)]) {
    let sum: f64 = shares.iter().map(|(_, share)| share).sum();
    shares.iter_mut().for_each(|(_, share)| *share /= sum);
}
