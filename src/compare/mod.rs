//! What a comparison comes to: its causes in their order, and what is only noise.

mod causes;
mod ledger;
mod noise;
#[cfg(test)]
mod simulation;

pub use noise::{Estimate, Noise, SIGNIFICANCE, deviations_of};

use self::causes::Findings;
use crate::model::Sides;
use crate::summary::StackTree;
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
    pub is_noise: bool,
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

/// The one ranking that every output shows.
#[derive(Clone, Debug)]
pub struct Changes {
    pub noise: Noise,
    pub whole: Estimate,
    /// Those that explain the most come first, and a few that are within noise last.
    pub causes: Vec<Cause>,
    /// The greatest chance that counts as a discovery, if there is any.
    pub cutoff: Option<f64>,
    /// The variance that runs give to the relative change of a typical function.
    pub run_variance: f64,
}

impl Changes {
    /// Those of the shown metric, if the profile is a comparison.
    pub fn of(profile: &Arranged, stacks: &StackTree) -> Option<Self> {
        let noise = profile.is_comparison().then(|| Noise::of(profile))?;
        let Findings { causes, cutoff, run_variance } = causes::find(profile, stacks, &noise);
        let whole = noise.estimate(&noise.parts(profile, profile.metric().rows().iter()));
        let cutoff = cutoff.filter(|_| causes.iter().any(|cause| !cause.is_noise));
        Some(Self { noise, whole, causes, cutoff, run_variance })
    }

    pub fn beyond_noise(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().filter(|cause| !cause.is_noise)
    }
}

impl Estimate {
    /// Whether it is within noise, if it is the only weight that is asked about.
    pub fn is_noise(&self) -> bool {
        self.chance > SIGNIFICANCE
    }
}

/// How the stacks have grown that have one of the chosen frames.
pub fn growth_of(profile: &Arranged, stacks: &StackTree, is_chosen: &[bool]) -> Estimate {
    let mut is_within = Vec::with_capacity(stacks.tree.nodes.len());
    for (node, parent) in stacks.tree.nodes.iter().zip(stacks.tree.parents()) {
        is_within
            .push(is_chosen[node.frame as usize] || is_within.get(parent as usize) == Some(&true));
    }
    let rows =
        profile.metric().rows().iter().filter(|row| is_within[stacks.node_of(row.stack) as usize]);
    let noise = Noise::of(profile);
    noise.estimate(&noise.parts(profile, rows))
}
