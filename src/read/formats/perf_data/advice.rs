//! Saying how much of a recording lacks names or callers, and what to do about it.

use std::collections::{BTreeMap, BTreeSet};

use ahash::{AHashMap, AHashSet};

use super::modules::KERNEL;
use crate::binary::Lack;
use crate::error::{Phrase, Setting, Warning, phrase, rough_share};
use crate::model::{FrameKind, FunctionId, Weight};
use crate::model::{Metric, Tables};
use crate::names::module;
use crate::read::build::Builder;

const MAX_LISTED_FILES: usize = 5;
/// A few stacks are always caught half built, at the start or the end of a function.
const NOTABLE_BROKEN_PERCENT: f64 = 20.0;

/// One summary of the files whose addresses could not be named.
pub fn on_symbols(
    builder: &mut Builder,
    lacking: &AHashMap<FunctionId, Lack>,
    is_simpleperf: bool,
) {
    // The innermost frame with no name, of each stack.
    let mut unnamed: Vec<Option<FunctionId>> = vec![None];
    for (_, caller, frame) in builder.tables.stacks.iter() {
        unnamed.push(
            lacking
                .contains_key(&frame.function)
                .then_some(frame.function)
                .or(unnamed[caller.index()]),
        );
    }
    for metric in &builder.tables.metrics {
        let mut files = BTreeMap::<_, Weight>::new();
        for (row, function) in
            metric.rows().iter().filter_map(|row| Some((row, unnamed[row.stack.index()]?)))
        {
            let path = builder
                .tables
                .texts
                .get(builder.tables.functions[function].module)
                .unwrap_or(KERNEL);
            *files.entry((path, lacking[&function])).or_default() += row.weight;
        }
        let mut files = Vec::from_iter(files);
        files.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        let percent = metric.percent_where(|stack| unnamed[stack.index()].is_some());
        let is_notable =
            percent >= 1.0 || files.iter().any(|((_, lack), _)| *lack != Lack::NoSymbols);
        if !is_notable {
            continue;
        }
        let mut listed =
            Vec::from_iter(files.iter().take(MAX_LISTED_FILES).map(|((path, lack), _)| {
                let reason = match lack {
                    Lack::NotFound => "not found",
                    Lack::AnotherBuild => "not the recorded build",
                    Lack::NoSymbols => "no symbol there",
                };
                format!("{path} ({reason})")
            }));
        listed.extend(
            (files.len() > listed.len())
                .then(|| format!("{} more", files.len() - MAX_LISTED_FILES)),
        );
        let mut remedies =
            Vec::from_iter(files.iter().map(|((path, _), _)| remedy(path, is_simpleperf)));
        remedies.sort_unstable_by(|a, b| a.as_str().cmp(b.as_str()));
        remedies.dedup();
        let message = format!(
            "{percent:.1}% of the weight has frames with no name, in {}",
            listed.join(", ")
        );
        builder.advice.push((
            metric.name.clone(),
            Warning::advice(message).with_hint(Phrase::join(remedies, "; ")),
        ));
    }
}

fn remedy(path: &str, is_simpleperf: bool) -> Phrase {
    match path {
        _ if module::is_kernel(path) => {
            phrase![
                "pass the recorded machine's /proc/kallsyms, read as root, as ",
                Setting::Kallsyms
            ]
        }
        _ if module::is_perf_map(path) => {
            "have the runtime write a perf map, and keep it beside the recording".into()
        }
        _ if is_simpleperf && path.starts_with("/vendor/") => {
            "only the device's maker has the symbols of what is in /vendor".into()
        }
        _ if is_simpleperf => {
            phrase![
                "put the unstripped libraries in binary_cache, or name their folder with ",
                Setting::Symfs
            ]
        }
        _ => {
            phrase![
                "install the debug symbols, or name a copy of the recorded machine's files with ",
                Setting::Symfs
            ]
        }
    }
}

/// A whole stack starts where a thread starts. `was_unwound` tells which way it was recorded.
pub fn on_broken_stacks(builder: &mut Builder, was_unwound: bool) {
    let is_broken = builder.tables.stacks.starting_with(|frame| {
        let name = builder.tables.name_of(frame.function);
        let is_entry = ["start", "main", "clone", "init", "goexit", "mcall"]
            .iter()
            .any(|word| name.contains(word));
        match builder.tables.functions[frame.function].kind {
            FrameKind::Unknown => true,
            // Without a name there is no telling.
            kind => kind != FrameKind::Kernel && !is_entry && !name.ends_with(']'),
        }
    });
    let hint = if was_unwound {
        "record more of each stack, as with --call-graph dwarf,65528, and supply any missing binaries"
    } else {
        "build with frame pointers (-fno-omit-frame-pointer, or for Rust -C force-frame-pointers=yes), or record with --call-graph dwarf"
    };
    for metric in &builder.tables.metrics {
        let percent = metric.percent_where(|stack| is_broken[stack.index()]);
        if percent >= NOTABLE_BROKEN_PERCENT {
            let message = format!("{percent:.0}% of the weight is in stacks that look cut short");
            builder.advice.push((metric.name.clone(), Warning::advice(message).with_hint(hint)));
        }
    }
}

pub fn on_losses(tables: &Tables, lost: u64) -> Option<Warning> {
    let kept: u64 = tables.metrics.iter().filter_map(Metric::samples).max().unwrap_or(0);
    let share = rough_share(lost as f64, lost as f64 + kept as f64);
    let message =
        format!("the recorder could not keep up, and lost {lost} samples ({share} of all)");
    (lost > 0).then(|| {
        Warning::advice(message).with_hint("record less often, or with a larger buffer (-m)")
    })
}

/// perf stores one build id for each path, however many files were there in turn or in containers.
pub fn on_replaced_files(tables: &Tables, paths: &BTreeSet<String>) -> Option<Warning> {
    let modules =
        AHashSet::from_iter(tables.functions.ids().filter_map(|id| tables.functions[id].module));
    let is_sampled =
        |path: &&String| tables.texts.find(path).is_some_and(|id| modules.contains(&id));
    let path = paths.iter().find(is_sampled)?;
    let message =
        format!("more than one file was at {path}, and all are named as if they were one build");
    Some(Warning::advice(message).with_hint("record with --buildid-mmap"))
}

pub fn on_missing_user_stacks(samples: u64) -> Option<Warning> {
    let message = format!("the user stacks of {samples} samples were deferred, and never recorded");
    (samples > 0).then(|| Warning::advice(message))
}
