//! Asking a comparison what has changed, and holding it to limits.

use super::{FlameGraph, Summary, Weight};
use crate::compare::{self, Changes, Estimate, Subject};
use crate::error::{Error, Result};
use crate::layout::values::Measure;
use crate::layout::values::number;
use crate::layout::verdict::{Verdict, describe};
use crate::transform::pattern;

/// How a weight of a comparison has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The change as a share of the weight before, so 1 if it has doubled. It is infinite for what is new.
    pub estimate: f64,
    /// The 95% interval of that, if both sides have weight and something is known of noise.
    pub interval: Option<(f64, f64)>,
    /// Whether noise could well have made the change.
    pub is_noise: bool,
}

/// One cause of the difference between the sides of a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The name of the function. Without one, it is all that no other cause has, changing alike.
    pub function: Option<String>,
    /// The weight of the stacks that have it.
    pub total: Weight,
    /// That of those stacks which no other cause has.
    pub growth: Growth,
    /// The callers through which it changed the most, outermost first.
    pub path: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Limit {
    /// Without one, it is for the total.
    pattern: Option<String>,
    share: f64,
}

fn growth(estimate: &Estimate, is_noise: bool) -> Growth {
    Growth { estimate: estimate.growth, interval: estimate.interval, is_noise }
}

impl FlameGraph {
    /// Limits the growth of the stacks that have a function which matches, or else of the total, to a
    /// share of their weight before. [`Summary::breaches`] and Markdown say if it is passed. Another
    /// call adds another limit.
    pub fn max_growth(mut self, pattern: Option<&str>, share: f64) -> Result<Self> {
        pattern.map(pattern::compile).transpose()?;
        if !share.is_finite() {
            return Err(Error::invalid_option("a limit on growth has to be a number"));
        }
        self.limits.push(Limit { pattern: pattern.map(str::to_owned), share });
        Ok(self)
    }
}

impl Summary {
    /// The causes of a comparison's difference, as every output ranks them. A few of the largest
    /// changes within noise come last. Without a baseline there are none.
    pub fn changes(&self) -> Vec<Change> {
        let causes = Changes::of(&self.profile, &self.stacks).map_or(Vec::new(), |it| it.causes);
        let changes = causes.into_iter().map(|cause| Change {
            function: matches!(cause.subject, Subject::Function { .. })
                .then(|| cause.name().to_owned()),
            total: self.weight(cause.total),
            growth: growth(&cause.estimate, cause.is_noise),
            path: cause.path,
        });
        changes.collect()
    }

    /// How the stacks have grown that have a function which matches, or else all of them. It fails
    /// without a baseline.
    pub fn growth(&self, pattern: Option<&str>) -> Result<Growth> {
        self.estimate(pattern).map(|estimate| growth(&estimate, estimate.is_noise()))
    }

    /// A sentence for each limit of [`FlameGraph::max_growth`] that is passed by more than noise.
    pub fn breaches(&self) -> Result<Vec<String>> {
        let mut breaches = Vec::new();
        for Limit { pattern, share } in &self.limits {
            let estimate = self.estimate(pattern.as_deref())?;
            // A limit below 0 asks for a gain, and noise is none.
            if estimate.growth > share + 1e-12 && (!estimate.is_noise() || *share < 0.0) {
                let subject =
                    pattern.as_deref().map_or("the total".into(), crate::names::printable);
                let cause = if pattern.is_none() { self.first_growth() } else { None };
                let limit = format!(
                    "{}{}%",
                    if *share < 0.0 { "−" } else { "" },
                    number(share.abs() * 100.0, 4)
                );
                breaches.push(format!(
                    "{subject}: {}, past the limit of {limit}{}",
                    describe(&estimate, false),
                    cause.unwrap_or_default()
                ));
            }
        }
        Ok(breaches)
    }

    fn first_growth(&self) -> Option<String> {
        let changes = Changes::of(&self.profile, &self.stacks)?;
        let verdict = Verdict::of(&self.profile, &changes, &Measure::of(self.profile.metric()));
        let cause = verdict.causes.iter().find(|cause| cause.has_grown)?;
        Some(format!("; the cause is {} {} ({})", cause.label, cause.growth, cause.difference))
    }

    fn estimate(&self, pattern: Option<&str>) -> Result<Estimate> {
        if !self.profile.is_comparison() {
            return Err(Error::invalid_option("growth needs a baseline")
                .with_hint("name one with --baseline"));
        }
        let is_chosen = match pattern {
            Some(pattern) => self.matching_frames(pattern)?,
            None if self.profile.normalization().is_applied()
                && self.profile.metric().selected_share().is_none() =>
            {
                let error = Error::invalid_option("with --normalize, the total cannot grow");
                return Err(
                    error.with_hint("limit the share of some functions with --max-growth RE=N%")
                );
            }
            None => vec![true; self.stacks.tree.frames.len()],
        };
        Ok(compare::growth_of(&self.profile, &self.stacks, &is_chosen))
    }
}
