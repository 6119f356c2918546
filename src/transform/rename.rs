//! Changes to the text of names.

use std::borrow::Cow;

use regex::{Captures, Regex};

use super::restack::{change_contexts, replace_functions};
use super::select::Filter;
use crate::names::java::{self, Method};
use crate::names::{generated, java_type};
use crate::profile::{Context, FrameKind, Function, Profile};

/// `java.util.HashMap.put` becomes `j.u.HashMap.put`.
pub fn shorten_packages(profile: &mut Profile) {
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
    });
}

/// Turns every digit into `X`, so that numbered names merge.
pub fn mask_digits(profile: &mut Profile) {
    rename(profile, |name, _| Some(name.replace(|c: char| c.is_ascii_digit(), "X")));
}

/// Turns every hexadecimal number into `0x...`.
pub fn strip_hex(profile: &mut Profile) {
    rename(profile, |name, _| Some(generated::without_addresses(name).into_owned()));
}

/// Replaces each match in the names of functions, allocated types, processes and threads.
pub fn replace_matches(profile: &mut Profile, pattern: &Regex, replacement: &str) {
    let (replacement, mut has_matched) = (&*with_explicit_groups(replacement), false);
    let mut replace = |name: &str| {
        has_matched |= pattern.is_match(name);
        pattern.is_match(name).then(|| pattern.replace_all(name, replacement).into_owned())
    };
    rename(profile, |name, kind| {
        let method = || Method::split(name).filter(|_| kind.is_java());
        replace(name).or_else(|| replace(&java::dotted(name, &method()?)))
    });
    change_contexts(profile, |profile, mut context| {
        let Context { process, thread, usual_root, allocated, usual_leaf, .. } = &mut context;
        for name in [process, thread, usual_root, allocated, usual_leaf].into_iter().flatten() {
            *name = replace(&profile.texts[*name]).map_or(*name, |new| profile.texts.intern(&new));
        }
        context
    });
    if !has_matched {
        Filter { flag: "--rename", pattern }.warn_of_no_match(profile);
    }
}

/// To the regex crate, `$1_x` and Java's `Cart$Line` name groups, and would become nothing. Here only
/// `$1`, sed's `\1` and `${name}` do.
fn with_explicit_groups(replacement: &str) -> Cow<'_, str> {
    let references = Regex::new(r"[$\\](\d+)|(\$\{\w+\})|\$").expect("the pattern is valid");
    references.replace_all(replacement, |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(number), _) => format!("${{{}}}", number.as_str()),
        (_, Some(braced)) => braced.as_str().to_owned(),
        _ => "$$".to_owned(),
    })
}

fn rename(profile: &mut Profile, mut new_name: impl FnMut(&str, FrameKind) -> Option<String>) {
    replace_functions(profile, |Profile { texts, .. }, function| {
        let old = &texts[function.name];
        let Some(name) = new_name(old, function.kind).filter(|name| name != old) else {
            return function;
        };
        // The package still decides the colour, though the name may no longer tell it.
        let package =
            function.kind.is_java().then(|| java::package(old, texts.get(function.package)));
        let package = package.flatten().map(String::from).map(|package| texts.intern(&package));
        Function { name: texts.intern(&name), package, ..function }
    });
}
