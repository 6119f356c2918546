//! Applying each filter once. A picture or an export lists the filters that made it, and its samples
//! are spared those.

use std::collections::BTreeSet;
use std::hash::Hasher;

use super::Arranged;
use super::restack::SetAside;
use crate::error::{Result, Warning};
use crate::model::{Context, Metric};

/// A filter as files store it: its flag, and a hash of its value, which may be private.
pub fn step(flag: &str, value: impl AsRef<[u8]>) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(value.as_ref());
    format!("{flag}:{:x}", hasher.finish())
}

/// Runs `change` on the samples that have not been through `step` yet.
pub fn once(
    profile: &mut Arranged,
    step: String,
    change: impl FnOnce(&mut Arranged) -> Result<()>,
) -> Result<()> {
    let is_done = |context| stored_steps(profile, context).any(|stored| stored == step);
    let is_done = Vec::from_iter(profile.contexts.iter().map(is_done));
    profile.steps.insert(step);
    if profile.metric().rows().iter().all(|row| is_done[row.context.index()]) {
        return Ok(());
    }
    let spared = SetAside::take(profile.edit(), &is_done);
    change(profile)?;
    spared.put_back(profile.edit());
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
    let flags = BTreeSet::from_iter(partial.iter().filter_map(|step| step.split(':').next()));
    if !flags.is_empty() {
        let flags = Vec::from_iter(flags).join(", --");
        let message = format!("only some of the inputs were written with --{flags}");
        warnings.push(Warning::advice(message).with_hint("give the same filters here"));
    }
    let shared = Vec::from_iter(shared.into_iter().map(|step| (*step).to_owned()));
    profile.steps.extend(shared);
}

fn stored_steps<'a>(
    profile: &'a Arranged,
    context: &Context,
) -> impl Iterator<Item = &'a str> + use<'a> {
    profile.texts.get(context.applied.steps).unwrap_or_default().split_whitespace()
}
