//! Keeping only some samples: by who ran them, or by what their stacks hold.

use std::collections::BTreeSet;

use crate::names::Pattern;

use super::Arranged;
use super::restack::keep;
use super::unmatched::Filter;
use crate::error::{Error, ErrorKind, Result, Setting, Warning, WarningKind, phrase};
use crate::model::Row;
use crate::names::near_names;

/// Tests whether a row has a frame that matches. An allocated type counts as one.
fn row_test(tables: &Arranged, pattern: &Pattern) -> impl Fn(&Row) -> bool + use<> {
    let functions = tables.matching(pattern);
    let mut stacks = vec![false];
    for (_, caller, frame) in tables.stacks.iter() {
        stacks.push(stacks[caller.index()] || functions[frame.function.index()]);
    }
    let contexts = Vec::from_iter(tables.contexts.iter().map(|context| {
        tables.texts.get(context.allocated).is_some_and(|name| pattern.is_match(name))
    }));
    move |row| stacks[row.stack.index()] || contexts[row.context.index()]
}

/// Keeps the samples with a frame that matches.
pub fn focus(profile: &mut Arranged, pattern: &Pattern) -> Result<()> {
    let is_match = row_test(profile, pattern);
    if profile.metric().rows().iter().any(|row| row.weight > 0 && is_match(row)) {
        keep(profile.edit(), is_match);
        return Ok(());
    }
    let filter = Filter { setting: Setting::Focus, pattern };
    if profile.matching(pattern).contains(&true) {
        let message = phrase![Setting::Focus, " {pattern} leaves no samples"];
        let hint =
            "the frames that match are in another metric, or in samples that other filters drop";
        return Err(Error::new(ErrorKind::NoSamples, message).with_hint(hint));
    }
    Err(filter.no_match(profile))
}

/// Drops the samples with a frame that matches.
pub fn ignore(
    profile: &mut Arranged,
    pattern: &Pattern,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let is_match = row_test(profile, pattern);
    if !profile.metric().rows().iter().any(&is_match) {
        warnings.push(Filter { setting: Setting::Ignore, pattern }.warning(profile));
    }
    keep(profile.edit(), |row| !is_match(row));
    if profile.metric().total() == 0 {
        return Err(Error::new(
            ErrorKind::NoSamples,
            phrase![Setting::Ignore, " {pattern} leaves no samples"],
        )
        .with_hint(phrase![
            "every stack has a match; ",
            Setting::Hide,
            " takes out frames and keeps their samples"
        ]));
    }
    Ok(())
}

/// Who ran a sample.
#[derive(Clone, Copy)]
pub enum Owner {
    Process,
    Thread,
}

/// Keeps the samples of the processes or threads whose name matches a pattern, or whose id is one.
pub fn run_by(
    profile: &mut Arranged,
    owner: Owner,
    patterns: &[Pattern],
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let (setting, noun, plural) = match owner {
        Owner::Process => (Setting::Process, "process", "processes"),
        Owner::Thread => (Setting::Thread, "thread", "threads"),
    };
    let names = match owner {
        Owner::Process => profile.contexts.process_names(),
        Owner::Thread => profile.contexts.iter().map(|context| context.thread).collect(),
    };
    let runners = Vec::from_iter(profile.contexts.iter().zip(names).map(|(context, name)| {
        let id = if let Owner::Process = owner { context.pid } else { context.tid };
        (profile.texts.get(name).map(str::to_owned), id.map(|id| id.to_string()))
    }));
    let rows = profile.metric().rows().iter().filter(|row| row.weight > 0);
    let present = BTreeSet::from_iter(rows.map(|row| row.context.index()));
    let present = Vec::from_iter(present.into_iter().map(|index| &runners[index]));
    let labels = present.iter().filter_map(|(name, id)| name.as_deref().or(id.as_deref()));
    let labels = BTreeSet::from_iter(labels);
    if labels.is_empty() {
        let message = phrase!["the input has no {plural} for ", setting, " to choose from"];
        return Err(Error::new(ErrorKind::Mismatch, message).with_hint(phrase![
            "if they are the outermost frames, as in folded stacks, ",
            Setting::Focus,
            " chooses them"
        ]));
    }

    let with_whole = |pattern| Ok((pattern, Pattern::new(&format!("^(?:{pattern})$"))?));
    let patterns: Vec<(&Pattern, Pattern)> =
        patterns.iter().map(with_whole).collect::<Result<_>>()?;
    let is_match = |(part, whole): &(&Pattern, Pattern),
                    (name, id): &(Option<String>, Option<String>)| {
        name.as_ref().is_some_and(|name| part.is_match(name))
            || id.as_ref().is_some_and(|id| whole.is_match(id))
    };
    let unmatched =
        patterns.iter().filter(|pattern| !present.iter().any(|known| is_match(pattern, known)));
    let unmatched = Vec::from_iter(unmatched);
    for (pattern, _) in &unmatched {
        let message = phrase!["no {noun} matches ", setting, " {pattern}"];
        let hint = near_names(pattern.as_str(), labels.iter().copied()).unwrap_or_else(|| {
            format!(
                "some {plural} are {}",
                Vec::from_iter(labels.iter().copied().take(8)).join(", ")
            )
        });
        if unmatched.len() == patterns.len() {
            return Err(Error::new(ErrorKind::NoSamples, message).with_hint(hint));
        }
        warnings.push(Warning::of_kind(WarningKind::NoMatch, message).with_hint(hint));
    }
    // Dropping a whole side of a comparison would make everything on the other look new.
    let contexts = || profile.contexts.iter().zip(&runners);
    let is_known = |side| {
        contexts().any(|(context, runner)| context.is_baseline == side && *runner != (None, None))
    };
    let rows = profile.metric().rows();
    let has_rows = |side| rows.iter().any(|row| profile.contexts[row.context].is_baseline == side);
    let whole_side = [false, true].into_iter().find(|&side| has_rows(side) && !is_known(side));
    let is_kept = Vec::from_iter(contexts().map(|(context, runner)| {
        Some(context.is_baseline) == whole_side
            || patterns.iter().any(|pattern| is_match(pattern, runner))
    }));
    if let Some(is_baseline) = whole_side {
        let side = if is_baseline { "baseline" } else { "profile" };
        let message = phrase![
            "the {side} has no {plural} for ",
            setting,
            " to choose from, so all of it counts"
        ];
        warnings.push(Warning::advice(message));
    }
    keep(profile.edit(), |row| is_kept[row.context.index()]);
    Ok(())
}
