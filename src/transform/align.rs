//! Making several runs of a program comparable, by removing what only happens to differ.

use std::borrow::Cow;

use ahash::AHashMap;

use super::restack::{change_contexts, replace_functions};
use super::{Arranged, Normalization};
use crate::error::{Setting, Warning, phrase};
use crate::model::{Context, FrameKind, Function, Notation, Recording, Tables, TextId};
use crate::names::generated::{without_addresses, without_serials, without_tier};

/// Gives names that differ only in generated numbers one spelling. A name that is alone in its kind
/// stays as it is.
pub fn unify_generated_names(tables: &mut Tables, with_addresses: bool) {
    let functions = tables.functions.ids().map(|id| tables.functions[id]);
    let types = tables.contexts.iter().flat_map(|context| [context.allocated, context.usual_leaf]);
    let names = (functions.map(|function| (function.name, function.kind)))
        .chain(types.flatten().map(|name| (name, FrameKind::AllocationType)));
    let respelled = names.filter_map(|(id, kind)| {
        let name = &tables.texts[id];
        let stable = without_serials(name, kind);
        let stable =
            if with_addresses { without_addresses(&stable) } else { Cow::Borrowed(&*stable) };
        (stable != name).then(|| (id, stable.into_owned()))
    });
    unify(tables, respelled.collect());
}

/// Makes one function of those that differ only in their tier of compilation.
pub fn unify_tiers(profile: &mut Arranged) {
    let functions = profile.functions.ids().map(|id| &profile.functions[id]);
    let generated = functions
        .filter(|it| matches!(it.kind, FrameKind::Script | FrameKind::Jit | FrameKind::Cpp));
    let respelled = Vec::from_iter(
        generated.filter_map(|it| Some((it.name, without_tier(&profile.texts[it.name], it.kind)?))),
    );
    if !respelled.is_empty() {
        unify(profile.edit(), respelled);
    }
}

/// Gives each of these names its other spelling, if it shares that with another.
fn unify(tables: &mut Tables, respelled: Vec<(TextId, String)>) {
    let mut spellings = AHashMap::<String, Vec<TextId>>::new();
    respelled.into_iter().for_each(|(id, stable)| spellings.entry(stable).or_default().push(id));
    let mut renamed = AHashMap::new();
    for (stable, ids) in spellings {
        if ids.iter().any(|&id| id != ids[0]) || tables.texts.find(&stable).is_some() {
            let stable = tables.texts.intern(&stable);
            renamed.extend(ids.into_iter().map(|id| (id, stable)));
        }
    }
    if renamed.is_empty() {
        return;
    }
    let rename = |name| renamed.get(&name).copied().unwrap_or(name);
    replace_functions(tables, |_, function| Function { name: rename(function.name), ..function });
    change_contexts(tables, |_, context| Context {
        allocated: context.allocated.map(rename),
        usual_leaf: context.usual_leaf.map(rename),
        ..context
    });
}

/// Drops the suffixes with which folded text says how a function was compiled.
pub fn forget_tiers(tables: &mut Tables) {
    replace_functions(tables, |_, function| match function.notation {
        Notation::Suffix(_)
            if function.kind.is_java() || function.kind == FrameKind::InlinedNative =>
        {
            Function { notation: Notation::Plain, ..function }
        }
        _ => function,
    });
}

/// Leaves processes and threads only their names, so that those with the same name are one.
pub fn forget_ids(tables: &mut Tables) {
    let mut processes = tables.contexts.process_names().into_iter();
    change_contexts(tables, |_, context| Context {
        process: processes.next().flatten(),
        pid: None,
        tid: context.tid.filter(|_| context.thread.is_none()),
        ..context
    });
}

/// Has each metric's baseline shown as if it had the same total as the profile.
pub fn normalize(profile: &mut Arranged, warnings: &mut Vec<Warning>) {
    if !profile.is_comparison() {
        let warning = Warning::advice(phrase![Setting::Normalize, " has no baseline to scale"]);
        return warnings.push(warning.with_hint(phrase!["name one with ", Setting::Baseline]));
    }
    let normalization = |metric| {
        let totals = profile.sum_by_side(metric, |row| row.weight);
        Normalization(Some(totals).filter(|_| totals.before > 0 && totals.after > 0))
    };
    profile.normalizations = Vec::from_iter(profile.metrics.iter().map(normalization)).into();
}

/// Makes the weights of each side those of its mean run.
pub fn average_runs(profile: &mut Arranged) {
    let counts = Recording::count_runs(&profile.recordings);
    if counts == [1, 1] {
        return;
    }
    let Tables { metrics, contexts, trace, .. } = profile.edit();
    *trace = Default::default();
    for metric in metrics {
        metric.average(counts, |row| counts[usize::from(!contexts[row.context].is_baseline)]);
    }
}
