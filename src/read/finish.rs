//! From what a reader has built to the profile of one recording.

use std::sync::Arc;

use super::build::Builder;
use super::formats::{self, Format};
use super::input::colors;
use super::{ReadOptions, choose};
use crate::error::{Error, ErrorKind, Result, Setting, Warning, WarningKind, phrase};
use crate::model::{
    Applied, Context, Contexts, Decimal, Metric, MetricId, Profile, Recording, Tables, TimeSpan,
};

/// Checks the recording called `name`, which was `length` bytes long, and applies the options that no reader has to know of.
pub fn profile(
    builder: Builder,
    name: &str,
    length: u64,
    format: &Format,
    options: &ReadOptions,
) -> Result<Profile> {
    let Builder {
        mut tables,
        mut warnings,
        advice,
        facts,
        time_span,
        default_grouping,
        applied_grouping,
        merges_same_names,
        is_estimate,
        period,
        selections,
        stored_from,
        registry_crates,
        clock: _,
        needs_only_first_metric: _,
        origin: _,
    } = builder;
    tables.check_size()?;
    tables.stacks.check_depths()?;
    warnings.extend(colors::advice(&tables));
    if !options.raw_names && !formats::is_final(format.name) && stored_from.is_none() {
        warnings.extend(super::source_maps::apply(&mut tables, options));
    }
    for warning in &mut warnings {
        warning.set_file(name);
        warning.tell_share(length);
    }
    if let Some(warning) =
        warnings.iter().find(|warning| options.strict && warning.kind() == WarningKind::LostInput)
    {
        return Err(warning.to_error());
    }
    if applied_grouping.is_some() {
        tables.contexts.mark(|it| Context {
            applied: Applied { grouping: applied_grouping, ..it.applied },
            ..it
        });
    }
    let recording = Recording {
        facts,
        time_span,
        default_grouping,
        applied_grouping,
        merges_same_names,
        is_estimate,
        period,
        selections,
        stored_from,
        registry_crates,
        lost_order: !options.clock().keeps_order,
        ..Recording::new(name, format.name)
    };
    let mut profile = Profile {
        tables: Arc::new(tables),
        recordings: vec![recording],
        default_metric: MetricId::FIRST,
        warnings,
    };
    if profile.tables.metrics.is_empty() {
        return Err(no_samples(&profile, format));
    }

    if options.metric.is_none() {
        pass_over_empty_default(&mut profile, name);
    }
    let advised = choose_metric(&mut profile, options)?;
    if options.window.is_some() {
        check_window(&mut profile)?;
    }
    if profile.metric().total() == 0 {
        return Err(no_samples(&profile, format));
    }
    drop_other_comparisons(&mut profile);
    if !options.needs_all_metrics() {
        profile.retain_metrics(|_| false);
    }
    if let Some(factor) = options.factor {
        scale(profile.tables_mut(), factor)?;
    }
    let advice =
        advice.into_iter().filter(|(metric, _)| *metric == advised).map(|(_, advice)| advice);
    let lacks_code = options.disassembles() && profile.tables.listings.is_empty();
    for mut advice in advice.chain(lacks_code.then(formats::no_machine_code)) {
        advice.set_file(name);
        profile.warnings.push(advice);
    }
    Ok(profile)
}

/// A heap profile often has nothing in use, and much that was allocated.
fn pass_over_empty_default(profile: &mut Profile, file: &str) {
    let (tables, empty) = (&profile.tables, profile.metric());
    let alike = tables.find_metric(|metric| metric.total() > 0 && metric.unit == empty.unit);
    let other = alike.or_else(|| tables.find_metric(|metric| metric.total() > 0));
    // One that a filter has emptied is still the one that was meant.
    if let Some(other) = other.filter(|_| empty.total() == 0 && empty.selected_share().is_none()) {
        let message =
            format!("its {} is empty, so {} is shown", empty.name, tables.metrics[other].name);
        let mut warning = Warning::advice(crate::names::printable(&message));
        warning.set_file(file);
        profile.warnings.push(warning);
        profile.default_metric = other;
    }
}

/// Makes the metric that was asked for the default. Returns the name of the one whose advice
/// applies, which for a count of samples is the metric that they were taken for.
fn choose_metric(profile: &mut Profile, options: &ReadOptions) -> Result<String> {
    let (first, recorded) = (profile.metric().name.clone(), profile.tables.metrics.len());
    let Some(name) = &options.metric else { return Ok(first) };
    if !choose::prefer(profile, name) && !profile.metric().is_nameless() {
        return Err(choose::missing(profile, name));
    }
    let is_count = profile.default_metric.index() >= recorded;
    Ok(if is_count { first } else { profile.metric().name.clone() })
}

fn scale(tables: &mut Tables, factor: Decimal) -> Result<()> {
    if !tables.trace.calls.is_empty() {
        let message = phrase![
            "the calls of a trace have their own times, which ",
            Setting::Factor,
            " cannot scale"
        ];
        return Err(Error::new(ErrorKind::Mismatch, message));
    }
    tables.metrics.iter_mut().for_each(|metric| metric.scale_by(factor));
    tables.check_sums()
}

/// Fails if `--time` means nothing to the default metric, or leaves nothing of it.
fn check_window(profile: &mut Profile) -> Result<()> {
    let metric = profile.metric();
    if !metric.timing.has_time_stamps() {
        let message = phrase![
            "its ",
            metric.unit.name(),
            " have no time stamps for ",
            Setting::Time,
            " to choose by"
        ];
        return Err(Error::new(ErrorKind::Mismatch, message).with_hint(phrase![
            Setting::Info,
            " gives a time span for the inputs that have them"
        ]));
    }
    if metric.total() == 0 {
        let nanoseconds = TimeSpan::of(&profile.recordings).map_or(0, TimeSpan::nanoseconds);
        let seconds = Decimal { digits: nanoseconds.into(), scale: 9 };
        return Err(Error::new(ErrorKind::NoSamples, phrase![Setting::Time, " leaves no samples"])
            .with_hint(format!("times count from the start, and the recording lasts {seconds}s")));
    }
    profile.retain_metrics(|metric| metric.timing.has_time_stamps());
    Ok(())
}

/// Makes this no comparison if only other metrics than the default have a baseline, and leaves
/// those out. In a profile of how a heap has changed, only the bytes in use can be negative.
fn drop_other_comparisons(profile: &mut Profile) {
    let compares = |contexts: &Contexts, metric: &Metric| {
        metric.rows().iter().any(|row| contexts[row.context].is_baseline)
    };
    let contexts = &profile.tables.contexts;
    if !profile.tables.is_comparison() || compares(contexts, profile.metric()) {
        return;
    }
    let others = profile.metrics().filter(|metric| compares(contexts, metric));
    let others = Vec::from_iter(others.map(|metric| metric.name.as_str())).join(", ");
    if others.is_empty() {
        return;
    }
    let message = format!("negative weights make a comparison of {others}, which is left out");
    profile
        .warnings
        .push(Warning::advice(message).with_hint(phrase![Setting::Metric, " chooses it"]));
    let old = std::mem::take(&mut profile.tables_mut().contexts);
    profile.retain_metrics(|metric| !compares(&old, metric));
    let Tables { metrics, contexts, .. } = profile.tables_mut();
    for metric in metrics {
        metric.rearrange(|row| Some((row.stack, contexts.intern(old[row.context]))));
    }
}

fn no_samples(profile: &Profile, format: &Format) -> Error {
    let has_rows = profile.metrics().next().is_some_and(|metric| !metric.rows().is_empty());
    let lack = if has_rows { "every weight is 0" } else { "it has no samples" };
    let hint = match profile.warnings.first() {
        Some(warning) => warning.to_phrase(),
        None => "check that the recording ran while the program was busy".into(),
    };
    Error::new(ErrorKind::NoSamples, format!("read as {}, {lack}", format.name)).with_hint(hint)
}
