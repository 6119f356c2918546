//! Finding the few functions that explain a difference, so that each change is told once.
//!
//! The function that explains the most in the least weight is a cause. Its stacks are then taken out,
//! with them its callees and its part of its callers, and what is left is searched again.

use std::collections::BTreeSet;

use super::calls::CallIndex;
use super::noise::{Evidence, Noise, SIGNIFICANCE, discovery_cutoff};
use super::unexplained::{Account, Unexplained};
use super::{Cause, Subject};
use crate::model::{Origin, Sides, Weight};
use crate::summary::ListedFunctions;
use crate::transform::Arranged;

const MAX_CAUSES: usize = 12;
const MAX_WITHIN_NOISE: usize = 3;
const MAX_INSIDE: usize = 3;

/// The share of a side that a function needs to be tested. Each test makes the others stricter.
const LEAST_TESTED_SHARE: f64 = 0.01;

/// The share of the larger side by which a cause has to change: if there is noise, and if there is none.
const LEAST_CHANGES: [f64; 2] = [0.002, 0.0001];

/// The user can change only their own code, so other code has to explain more to be named instead.
const FOREIGN_DISCOUNT: f64 = 0.6;

/// A callee with this much of a function's change is named instead, if it changed so much more steeply.
const CALLEE_PART: f64 = 0.25;
const CALLEE_STEEPNESS: f64 = 1.75;

/// Unless one function has this much of the self weight, a change of all that is left is no function's.
const DOMINANT_SHARE: f64 = 0.8;

pub struct Findings {
    pub causes: Vec<Cause>,
    /// The greatest chance that counts as a discovery, if there is any.
    pub cutoff: Option<f64>,
    /// That of a typical function.
    pub run_variance: f64,
}

struct Search<'a, 'tree> {
    noise: &'a Noise,
    functions: &'tree ListedFunctions<'tree>,
    unexplained: Unexplained<'a, 'tree>,
    least_change: f64,
}

pub fn find(profile: &Arranged, index: &mut CallIndex, noise: &Noise) -> Findings {
    let whole = profile.sum_by_side(profile.metric(), |row| row.weight);
    let [before, after] = noise.scaled(whole);
    let least_change = before.max(after) * LEAST_CHANGES[usize::from(!noise.is_known())];
    let is_tested = |sides: Sides| match noise.is_known() {
        true => [(sides.before, whole.before), (sides.after, whole.after)]
            .into_iter()
            .any(|(part, whole)| part > 0 && part as f64 >= LEAST_TESTED_SHARE * whole as f64),
        false => noise.scaled(sides).into_iter().any(|weight| weight >= least_change),
    };
    let functions = index.functions;
    let unexplained = Unexplained::new(profile, index, noise, is_tested);

    let all_parts = || unexplained.left.totals.values().chain([&unexplained.left.whole]);
    let cutoff = discovery_cutoff(
        all_parts().map(|parts| noise.chance_among_many(parts, &unexplained.left.whole)).collect(),
    );
    let mut variances = Vec::from_iter(all_parts().map(|parts| noise.run_variance(parts)));
    variances.sort_by(f64::total_cmp);
    let run_variance = variances[variances.len() / 2];

    let mut search = Search { noise, functions, unexplained, least_change };
    let mut causes = Vec::new();
    if let Some(cutoff) = cutoff {
        causes.extend(std::iter::from_fn(|| search.next_cause(Some(cutoff))).take(MAX_CAUSES));
        causes.extend(search.rest(cutoff, whole));
    }
    let is_all_explained =
        causes.iter().any(|cause| !matches!(cause.subject, Subject::Function { .. }));
    if noise.is_known() && !is_all_explained {
        causes.extend(std::iter::from_fn(|| search.next_cause(None)).take(MAX_WITHIN_NOISE));
    }
    let size = |cause: &Cause| noise.difference(cause.estimate.sides).abs();
    causes.sort_by(|a, b| {
        a.estimate.is_noise().cmp(&b.estimate.is_noise()).then(size(b).total_cmp(&size(a)))
    });
    Findings { causes, cutoff, run_variance }
}

impl Search<'_, '_> {
    fn change(&self, parts: &[Weight]) -> f64 {
        self.noise.difference(self.noise.sides(parts))
    }

    /// A change as a share of both weights: 1 for what is new or gone.
    fn steepness(&self, parts: &[Weight]) -> f64 {
        let [before, after] = self.noise.scaled(self.noise.sides(parts));
        (after - before).abs() / (before + after)
    }

    fn is_own(&self, function: u32) -> bool {
        let frame = self.functions.frames[function as usize];
        let provenance = self.unexplained.index.stacks.tree.provenance_of(frame);
        provenance.is_some_and(|it| it.origin == Origin::Own)
    }

    /// The one of some functions that explains the most. Of equals, it is the innermost.
    fn best(&self, functions: impl Iterator<Item = u32>) -> Option<u32> {
        let score = |function: u32| {
            let parts = &self.unexplained.left.totals[&function];
            self.change(parts).powi(2)
                * self.steepness(parts)
                * if self.is_own(function) { 1.0 } else { FOREIGN_DISCOUNT }
        };
        let depth = |function: u32| self.unexplained.index.depths[function as usize];
        functions.max_by(|&a, &b| score(a).total_cmp(&score(b)).then(depth(a).cmp(&depth(b))))
    }

    /// The functions that may be causes. Without a cutoff, noise may be one too.
    fn candidates(&self, cutoff: Option<f64>) -> Vec<u32> {
        let Account { whole, totals, own } = &self.unexplained.left;
        let heaviest = own.values().map(|sides| sides.sum()).max().unwrap_or(0);
        let all_moves = cutoff.is_some_and(|cutoff| self.noise.chance(whole) <= cutoff)
            && (heaviest as f64) < DOMINANT_SHARE * self.noise.sides(whole).sum() as f64;
        // So many functions move with the whole that one of them would stand out by chance.
        let share_cutoff = SIGNIFICANCE / self.unexplained.tested.len() as f64;
        let functions = self.unexplained.tested.keys().copied();
        functions
            .filter(|function| {
                let parts = &totals[function];
                self.change(parts).abs() >= self.least_change
                    && cutoff
                        .is_none_or(|cutoff| self.noise.chance_among_many(parts, whole) <= cutoff)
                    && (!all_moves || self.noise.chance_of_share(parts, whole) <= share_cutoff)
            })
            .collect()
    }

    fn next_cause(&mut self, cutoff: Option<f64>) -> Option<Cause> {
        let mut candidates = self.candidates(cutoff);
        let mut function = self.best(candidates.iter().copied())?;
        if cutoff.is_some() && self.noise.has_runs() && !self.is_own(function) {
            candidates.extend(self.own_functions_around(function));
            function = self.best(candidates.iter().copied())?;
        }
        let mut within = self.unexplained.within(function);
        while let Some(callee) =
            self.best(candidates.iter().copied().filter(|callee| self.is_source(*callee, &within)))
        {
            (function, within) = (callee, self.unexplained.within(callee));
        }
        let path = self.unexplained.explain(function, &within);
        let listed = self.functions.all[function as usize];
        let mut estimate = self.noise.estimate(&within.whole);
        if cutoff.is_none() {
            // Among so many functions, some would pass a test of their own by chance.
            estimate.evidence = Evidence::Noise;
        }
        Some(Cause {
            subject: Subject::Function {
                name: listed.name.to_owned(),
                qualifier: listed.qualifier.map(str::to_owned),
            },
            total: self.unexplained.tested[&function],
            estimate,
            path: path
                .into_iter()
                .map(|caller| self.functions.all[caller as usize].label())
                .collect(),
            inside: self.inside(&within),
        })
    }

    /// The user's functions that hold most of a discovered change, and pass a test of their own. Among few
    /// runs, it is chance which part of a change is the plainest.
    fn own_functions_around(&mut self, discovered: u32) -> Vec<u32> {
        let (within, left) = (self.unexplained.within(discovered), &self.unexplained.left);
        let holds_change = |function: &u32| {
            let (part, all) = (&within.totals[function], &left.totals[function]);
            self.change(part) / self.change(&within.whole) >= DOMINANT_SHARE
                && self.change(all) / self.change(&within.whole) >= 1.0
                && self.noise.chance(all) <= SIGNIFICANCE
                && self.noise.chance_of_share(all, &left.whole) <= SIGNIFICANCE
        };
        let own = within.totals.keys().copied().filter(|&function| self.is_own(function));
        Vec::from_iter(BTreeSet::from_iter(own.filter(holds_change)))
    }

    /// Whether a function's change comes from a callee, and is only diluted in itself.
    fn is_source(&self, callee: u32, within: &Account) -> bool {
        within.totals.get(&callee).is_some_and(|parts| {
            self.change(parts) / self.change(&within.whole) >= CALLEE_PART
                && self.steepness(&self.unexplained.left.totals[&callee])
                    >= CALLEE_STEEPNESS * self.steepness(&within.whole)
        })
    }

    /// The functions whose self weight has the most of an account's change.
    fn inside(&self, account: &Account) -> Vec<(String, Sides)> {
        const LEAST_PART: f64 = 0.03;
        let part = |sides: Sides| self.noise.difference(sides) / self.change(&account.whole);
        let mut own =
            Vec::from_iter(account.own.iter().filter(|(_, sides)| part(**sides) >= LEAST_PART));
        own.sort_by(|a, b| part(*b.1).total_cmp(&part(*a.1)).then(a.0.cmp(b.0)));
        let labelled = own
            .into_iter()
            .map(|(&function, &sides)| (self.functions.all[function as usize].label(), sides));
        labelled.take(MAX_INSIDE).collect()
    }

    /// What is left, if that has changed as a whole.
    fn rest(&self, cutoff: f64, whole: Sides) -> Option<Cause> {
        let left = &self.unexplained.left;
        let estimate = self.noise.estimate(&left.whole);
        (self.noise.chance(&left.whole) <= cutoff
            && self.change(&left.whole).abs() >= self.least_change)
            .then(|| Cause {
                subject: if estimate.sides == whole { Subject::WholeRun } else { Subject::Rest },
                total: estimate.sides,
                estimate,
                path: Vec::new(),
                inside: Vec::new(),
            })
    }
}
