//! Making several runs of a program comparable, by removing what only happens to differ.

use std::borrow::Cow;

use ahash::AHashMap;

use super::restack::{change_contexts, replace_functions};
use crate::error::Warning;
use crate::model::{Context, FrameKind, Function, Notation, Profile, TextId};
use crate::names::generated::{without_addresses, without_serials};

/// Gives names that differ only in generated numbers one spelling. A name that is alone in its kind
/// stays as it is.
pub fn unify_generated_names(profile: &mut Profile, with_addresses: bool) {
    let functions = profile.functions.ids().map(|id| profile.functions[id]);
    let types = profile.contexts.iter().flat_map(|context| [context.allocated, context.usual_leaf]);
    let names = (functions.map(|function| (function.name, function.kind)))
        .chain(types.flatten().map(|name| (name, FrameKind::AllocationType)));
    let mut spellings = AHashMap::<String, Vec<TextId>>::new();
    for (id, kind) in names {
        let name = &profile.texts[id];
        let stable = without_serials(name, kind);
        let stable =
            if with_addresses { without_addresses(&stable) } else { Cow::Borrowed(&*stable) };
        if stable != name {
            spellings.entry(stable.into_owned()).or_default().push(id);
        }
    }
    let mut renamed = AHashMap::new();
    for (stable, ids) in spellings {
        if ids.iter().any(|&id| id != ids[0]) || profile.texts.find(&stable).is_some() {
            let stable = profile.texts.intern(&stable);
            renamed.extend(ids.into_iter().map(|id| (id, stable)));
        }
    }
    if renamed.is_empty() {
        return;
    }
    let rename = |name| renamed.get(&name).copied().unwrap_or(name);
    replace_functions(profile, |_, function| Function { name: rename(function.name), ..function });
    change_contexts(profile, |_, context| Context {
        allocated: context.allocated.map(rename),
        usual_leaf: context.usual_leaf.map(rename),
        ..context
    });
}

/// Drops the suffixes with which folded text says how a function was compiled.
pub fn forget_tiers(profile: &mut Profile) {
    replace_functions(profile, |_, function| match function.notation {
        Notation::Suffix(_)
            if function.kind.is_java() || function.kind == FrameKind::InlinedNative =>
        {
            Function { notation: Notation::Plain, ..function }
        }
        _ => function,
    });
}

/// Leaves processes and threads only their names, so that those with the same name are one.
pub fn forget_ids(profile: &mut Profile) {
    let mut processes = profile.contexts.process_names().into_iter();
    change_contexts(profile, |_, context| Context {
        process: processes.next().flatten(),
        pid: None,
        tid: context.tid.filter(|_| context.thread.is_none()),
        ..context
    });
}

/// Has each metric's baseline shown as if it had the same total as the profile.
pub fn normalize(profile: &mut Profile) {
    if !profile.is_comparison() {
        let warning = Warning::advice("--normalize has no baseline to scale");
        return profile.warnings.push(warning.with_hint("name one with --baseline"));
    }
    for index in 0..profile.metrics.len() {
        let totals = profile.sum_by_side(&profile.metrics[index], |row| row.weight);
        profile.metrics[index].normalized =
            Some(totals).filter(|_| totals.before > 0 && totals.after > 0);
    }
}
