//! Holding a comparison to a limit on growth.

use super::noise::{Estimate, Evidence, Noise};
use crate::summary::StackTree;
use crate::transform::Arranged;

/// How much some stacks may grow.
#[derive(Clone, Debug)]
pub struct Limit {
    /// Without one, it is for the total.
    pub pattern: Option<String>,
    /// As a share of the weight before. Below 0, it asks for a gain.
    pub share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Met,
    /// The estimate is past the limit, but the runs vary too much to show any growth.
    Inconclusive,
    Exceeded,
}

/// A limit, and how a comparison stands to it.
#[derive(Clone, Debug)]
pub struct Check {
    pub limit: Limit,
    pub estimate: Estimate,
    pub status: Status,
}

impl Limit {
    pub fn check(&self, mut estimate: Estimate, noise: &Noise) -> Check {
        const ROUNDING: f64 = 1e-12;
        let status = if estimate.growth <= self.share + ROUNDING {
            Status::Met
        } else if !noise.has_runs() {
            // One run cannot show that a build is within its limit either, so noise is no excuse.
            if estimate.growth != 0.0 {
                estimate.evidence = Evidence::Untested;
            }
            Status::Exceeded
        } else if estimate.is_noise() && self.share >= 0.0 {
            Status::Inconclusive
        } else {
            Status::Exceeded
        };
        Check { limit: self.clone(), estimate, status }
    }
}

/// How the stacks have grown that have one of the chosen frames.
pub fn growth_of(
    profile: &Arranged,
    stacks: &StackTree,
    noise: &Noise,
    is_chosen: &[bool],
) -> Estimate {
    let mut is_within = Vec::with_capacity(stacks.tree.nodes.len());
    for (node, parent) in stacks.tree.nodes.iter().zip(stacks.tree.parents()) {
        is_within
            .push(is_chosen[node.frame as usize] || is_within.get(parent as usize) == Some(&true));
    }
    let rows =
        profile.metric().rows().iter().filter(|row| is_within[stacks.node_of(row.stack) as usize]);
    noise.estimate(&noise.parts(profile, rows))
}
