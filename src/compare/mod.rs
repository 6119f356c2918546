//! What a comparison comes to: its causes in their order, what is only noise, and its limits.

mod calls;
mod causes;
mod limit;
mod noise;
#[cfg(test)]
mod simulation;
mod unexplained;

pub use limit::{Check, Limit, Status, growth_of};
pub use noise::{Estimate, Evidence, Noise, deviations_of};

use self::calls::CallIndex;
use self::causes::Findings;
use crate::model::Sides;
use crate::summary::{ListedFunctions, StackTree};
use crate::transform::Arranged;

/// What has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Function {
        name: String,
        qualifier: Option<String>,
    },
    /// Everything alike, so that no function's share has.
    WholeRun,
    /// The same for all that the other causes leave.
    Rest,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub subject: Subject,
    /// All of its weight.
    pub total: Sides,
    /// That of the stacks that no other cause has.
    pub estimate: Estimate,
    /// Its callers, outermost first.
    pub path: Vec<String>,
    /// The functions whose self weight has the most of its change.
    pub inside: Vec<(String, Sides)>,
}

impl Cause {
    /// In JSON, as in a picture, the whole is called `all`.
    pub fn name(&self) -> &str {
        match &self.subject {
            Subject::Function { name, .. } => name,
            Subject::WholeRun | Subject::Rest => "all",
        }
    }
}

/// A comparison in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing differs by more than noise.
    Unchanged,
    /// Something differs, with one run a side.
    Untested,
    Changed,
    OverLimit,
}

/// The one result that every output and the exit code spell.
#[derive(Clone, Debug)]
pub struct Changes {
    pub noise: Noise,
    pub whole: Estimate,
    /// Those that explain the most come first, and a few that are within noise last.
    pub causes: Vec<Cause>,
    pub checks: Vec<Check>,
    /// The greatest chance that counts as a discovery, if there is any.
    pub cutoff: Option<f64>,
    /// The variance that runs give to the relative change of a typical function.
    pub run_variance: f64,
}

impl Changes {
    /// Those of the shown metric, if the profile is a comparison.
    pub fn of(profile: &Arranged, stacks: &StackTree, checks: &[Check]) -> Option<Self> {
        Self::of_metrics(profile, stacks, checks, 1).pop()
    }

    /// Those of the first `count` of [`Arranged::each_metric`]. The checks are of the shown metric.
    pub fn of_metrics(
        profile: &Arranged,
        stacks: &StackTree,
        checks: &[Check],
        count: usize,
    ) -> Vec<Self> {
        if !profile.is_comparison() {
            return Vec::new();
        }
        let functions = ListedFunctions::of(stacks, true);
        let (mut index, mut checks) = (CallIndex::new(stacks, &functions), checks.to_vec());
        let find = |profile| Self::find(&profile, &mut index, std::mem::take(&mut checks));
        profile.each_metric().take(count).map(find).collect()
    }

    fn find(profile: &Arranged, index: &mut CallIndex, checks: Vec<Check>) -> Self {
        let noise = Noise::of(profile);
        let Findings { causes, cutoff, run_variance } = causes::find(profile, index, &noise);
        let mut whole = noise.estimate(&noise.parts(profile, profile.metric().rows().iter()));
        if let Some(check) = exceeded(&checks).find(|check| check.limit.pattern.is_none()) {
            whole.evidence = check.estimate.evidence;
        }
        let cutoff = cutoff.filter(|_| causes.iter().any(|cause| !cause.estimate.is_noise()));
        Self { noise, whole, causes, checks, cutoff, run_variance }
    }

    pub fn beyond_noise(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().filter(|cause| !cause.estimate.is_noise())
    }

    /// Whether the total, a cause or what has exceeded a limit differs by more than noise.
    pub fn has_difference(&self) -> bool {
        !self.whole.is_noise()
            || self.beyond_noise().next().is_some()
            || self.over_limits().next().is_some()
    }

    /// The differences that have exceeded a limit. A gain that is missing need not be one.
    pub fn over_limits(&self) -> impl Iterator<Item = &Estimate> {
        exceeded(&self.checks).map(|check| &check.estimate).filter(|it| !it.is_noise())
    }

    pub fn outcome(&self) -> Outcome {
        match self.has_difference() {
            _ if exceeded(&self.checks).next().is_some() => Outcome::OverLimit,
            true if self.noise.has_runs() => Outcome::Changed,
            true => Outcome::Untested,
            false => Outcome::Unchanged,
        }
    }
}

fn exceeded(checks: &[Check]) -> impl Iterator<Item = &Check> {
    checks.iter().filter(|check| check.status == Status::Exceeded)
}
