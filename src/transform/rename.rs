//! Changes to the text of names.

use std::borrow::Cow;

use regex::{Captures, Regex};

use super::Arranged;
use super::restack::{change_contexts, replace_functions};
use super::unmatched::Filter;
use crate::error::{Setting, Warning, phrase};
use crate::model::{Context, FrameKind, Function, Tables, TextId};
use crate::names::Pattern;
use crate::names::java::{self, Method};
use crate::names::{generated, java_type};

/// The names that a renaming has given out.
pub type NewNames = ahash::AHashSet<TextId>;

/// `java.util.HashMap.put` becomes `j.u.HashMap.put`.
pub fn shorten_packages(profile: &mut Arranged) -> NewNames {
    rename(profile, |name, kind| match kind {
        FrameKind::AllocationType => {
            let (package, class) = java::split_class(name, 0);
            Some(java_type::initials(&name[package]) + &name[class])
        }
        _ if kind.is_java() => {
            let name = java::dotted(name, &Method::split(name)?);
            let parts = Method::split(&name)?;
            Some(java_type::initials(&name[parts.package]) + &name[parts.class.start..])
        }
        _ => None,
    })
}

/// Turns every digit into `X`, so that numbered names merge. Generated serials go first: they hold
/// letters too, and no later comparison could recognise them once they are masked.
pub fn mask_digits(profile: &mut Arranged, keeps_serials: bool) -> NewNames {
    rename(profile, |name, kind| {
        let name = if keeps_serials { name.into() } else { generated::without_serials(name, kind) };
        Some(name.replace(|c: char| c.is_ascii_digit(), "X"))
    })
}

/// Turns every hexadecimal number into `0x...`.
pub fn strip_hex(profile: &mut Arranged) -> NewNames {
    rename(profile, |name, _| Some(generated::without_addresses(name).into_owned()))
}

/// Replaces each match in the names of functions, allocated types, processes and threads.
pub fn replace_matches(
    profile: &mut Arranged,
    pattern: &Pattern,
    replacement: &str,
    warnings: &mut Vec<Warning>,
) -> NewNames {
    let replacement = &*with_explicit_groups(replacement, &pattern.0, warnings);
    let (mut has_matched, mut has_emptied) = (false, false);
    let mut replace = |name: &str| {
        let new = pattern.is_match(name).then(|| pattern.0.replace_all(name, replacement))?;
        (has_matched, has_emptied) = (true, has_emptied || new.is_empty());
        (!new.is_empty()).then(|| new.into_owned())
    };
    let new_names = rename(profile, |name, kind| {
        let method = || Method::split(name).filter(|_| kind.is_java());
        replace(name).or_else(|| replace(&java::dotted(name, &method()?)))
    });
    change_contexts(profile.edit(), |tables, mut context| {
        let Context { process, thread, usual_root, allocated, usual_leaf, .. } = &mut context;
        for name in [process, thread, usual_root, allocated, usual_leaf].into_iter().flatten() {
            *name = replace(&tables.texts[*name]).map_or(*name, |new| tables.texts.intern(&new));
        }
        context
    });
    if !has_matched {
        warnings.push(Filter { setting: Setting::Rename, pattern }.warning(profile));
    }
    if has_emptied {
        let message =
            phrase![Setting::Rename, " {pattern} would leave nothing of some names, which stay"];
        warnings
            .push(Warning::advice(message).with_hint(phrase![Setting::Hide, " takes out frames"]));
    }
    new_names
}

/// To the regex crate, `$1_x` and Java's `Cart$Line` name groups, and would become nothing. Here only
/// `$1`, sed's `\1` and `${name}` do.
fn with_explicit_groups<'a>(
    replacement: &'a str,
    pattern: &Regex,
    warnings: &mut Vec<Warning>,
) -> Cow<'a, str> {
    let references = Regex::new(r"[$\\](\d+)|\$\{(\w+)\}|\$").expect("the pattern is valid");
    references.replace_all(replacement, |found: &Captures| {
        let Some(group) = found.get(1).or(found.get(2)).map(|group| group.as_str()) else {
            return "$$".to_owned();
        };
        let is_known = group.parse().is_ok_and(|number: usize| number < pattern.captures_len())
            || pattern.capture_names().any(|name| name == Some(group));
        if !is_known {
            let message = phrase![
                Setting::Rename,
                " {pattern} has no group {group}, which stands for nothing"
            ];
            warnings.push(Warning::advice(message));
        }
        format!("${{{group}}}")
    })
}

fn rename(
    profile: &mut Arranged,
    mut new_name: impl FnMut(&str, FrameKind) -> Option<String>,
) -> NewNames {
    let (attribution, mut new_names) = (profile.attribution.clone(), NewNames::new());
    replace_functions(profile.edit(), |Tables { texts, .. }, function| {
        let old = &texts[function.name];
        let Some(name) = new_name(old, function.kind).filter(|name| name != old) else {
            return function;
        };
        let name = texts.intern(&name);
        new_names.insert(name);
        Function { name, ..attribution.pinned(texts, function) }
    });
    new_names
}

/// Whoever gives functions one name wants them to be one frame, with those that had it already.
pub fn merge_by_name(profile: &mut Arranged, names: &NewNames) {
    replace_functions(profile.edit(), |_, function| match names.contains(&function.name) {
        true => Function { qualifier: None, ..function },
        false => function,
    });
}
