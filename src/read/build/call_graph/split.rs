//! Dividing the stacks of a function among the ways on from it.

use std::cmp::Reverse;
use std::collections::VecDeque;

use ahash::RandomState;
use indexmap::IndexMap;

use crate::model::{StackId, Weight};

/// Returns parts that add up to the weight of each stack and of each way, given that those have the
/// same sum. They are in proportion, except that a stack is not divided into parts below `least`
/// unless a way needs them.
pub fn split<Way: Copy>(
    mut stacks: Vec<(StackId, Weight)>,
    mut ways: Vec<(Way, Weight)>,
    least: Weight,
) -> Vec<(StackId, Way, Weight)> {
    // One stack can have come in several parts.
    let mut sums = IndexMap::<_, Weight, RandomState>::default();
    stacks.drain(..).for_each(|(stack, weight)| *sums.entry(stack).or_default() += weight);
    stacks.extend(sums);
    stacks.sort_by_key(|&(_, weight)| Reverse(weight));
    ways.sort_by_key(|&(_, weight)| Reverse(weight));
    let mut whole: Weight = ways.iter().map(|&(_, weight)| weight).sum();
    let (mut ways, mut parts) = (VecDeque::from(ways), Vec::new());
    for (stack, weight) in stacks {
        let mut left = weight;
        for (way, room) in &mut ways {
            let part = (weight as f64 * *room as f64 / whole as f64) as Weight;
            let part = part.min(left).min(*room);
            if part < least {
                break;
            }
            parts.push((stack, *way, part));
            (left, *room) = (left - part, *room - part);
        }
        whole -= weight;
        // A sizeable rest is the share of the light ways. A crumb joins the heaviest.
        let is_crumb = left < least;
        while left > 0
            && let Some((way, room)) = if is_crumb { ways.front_mut() } else { ways.back_mut() }
        {
            let part = left.min(*room);
            parts.extend((part > 0).then_some((stack, *way, part)));
            (left, *room) = (left - part, *room - part);
            if *room == 0 {
                _ = if is_crumb { ways.pop_front() } else { ways.pop_back() };
            }
        }
    }
    parts
}
