//! Applying each filter once. A picture or an export lists the filters that made it, and its samples
//! are spared those.

use std::collections::BTreeSet;

use super::Arranged;
use super::restack::SetAside;
pub use crate::codec::step::step;
use crate::error::{Result, Warning};
use crate::model::{Context, Metric};

/// Runs `change` on the samples that have not been through `step` yet.
pub fn once(
    profile: &mut Arranged,
    step: String,
    mut change: impl FnMut(&mut Arranged) -> Result<()>,
) -> Result<()> {
    for_each_group(profile, vec![step], |profile, _| change(profile))
}

/// Runs `change` on each group of samples that have the same `steps` still to go through, and gives
/// it their indices. Mostly there is one group.
pub fn for_each_group(
    profile: &mut Arranged,
    steps: Vec<String>,
    mut change: impl FnMut(&mut Arranged, &[usize]) -> Result<()>,
) -> Result<()> {
    let pending = |profile: &Arranged| {
        Vec::from_iter(profile.contexts.iter().map(|context| {
            let is_done = |step| stored_steps(profile, context).any(|stored| stored == step);
            Vec::from_iter((0..steps.len()).filter(|&index| !is_done(&steps[index])))
        }))
    };
    let of_contexts = pending(profile);
    let rows = profile.metric().rows().iter().map(|row| &of_contexts[row.context.index()]);
    for group in BTreeSet::from_iter(rows.filter(|group| !group.is_empty())) {
        let is_spared = Vec::from_iter(pending(profile).iter().map(|other| other != group));
        let spared = SetAside::take(profile.edit(), &is_spared);
        change(profile, group)?;
        spared.put_back(profile.edit());
    }
    profile.steps.extend(steps);
    Ok(())
}

/// Adds the steps that all samples were stored with to those that were just applied, and warns if
/// only some samples have been through a step.
pub fn settle(profile: &mut Arranged, warnings: &mut Vec<Warning>) {
    if profile.contexts.iter().all(|context| context.applied.steps.is_none()) {
        return;
    }
    let rows = profile.metrics.iter().flat_map(Metric::rows);
    let used = ahash::AHashSet::from_iter(rows.map(|row| row.context));
    let steps_of = |id| BTreeSet::from_iter(stored_steps(profile, &profile.contexts[id]));
    let lists = BTreeSet::from_iter(used.into_iter().map(steps_of));
    let stored =
        BTreeSet::from_iter(lists.iter().flatten().filter(|it| !profile.steps.contains(**it)));
    let (shared, partial): (Vec<&&str>, Vec<_>) =
        stored.into_iter().partition(|step| lists.iter().all(|list| list.contains(*step)));
    let names = BTreeSet::from_iter(partial.iter().filter_map(|step| step.split(':').next()));
    if !names.is_empty() {
        let names = Vec::from_iter(names).join(", ");
        let message = format!("only some of the inputs have been through these filters: {names}");
        warnings.push(Warning::advice(message).with_hint("give the same filters here"));
    }
    let shared = Vec::from_iter(shared.into_iter().map(|step| (*step).to_owned()));
    profile.steps.extend(shared);
}

/// Whether some samples were stored with names that a filter had rewritten.
pub fn has_stored_renaming(profile: &Arranged) -> bool {
    let mut steps = profile.contexts.iter().flat_map(|context| stored_steps(profile, context));
    steps
        .any(|step| ["rename:", "mask-digits:", "strip-hex:"].iter().any(|it| step.starts_with(it)))
}

fn stored_steps<'a>(
    profile: &'a Arranged,
    context: &Context,
) -> impl Iterator<Item = &'a str> + use<'a> {
    profile.texts.get(context.applied.steps).unwrap_or_default().split_whitespace()
}
