//! The regular expressions of filters, and what to say when one matches nothing.

use std::collections::BTreeSet;

use regex::Regex;

use crate::error::{Error, ErrorKind, Result};
use crate::names::java::{self, Method};
use crate::profile::{FunctionId, Profile};

pub fn compile(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|cause| {
        // The last line has the reason, and those before it only point at the place.
        let cause = cause.to_string();
        let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::new(ErrorKind::InvalidOption, format!("`{pattern}` is no regular expression: {reason}"))
            .with_hint("put \\ before ( [ * + to find them; unlike in Perl and JavaScript, there is no look-around and no back-reference")
    })
}

/// Whether a function's name matches, as it is or, for Java, as its label spells it.
pub fn matches_name(pattern: &Regex, profile: &Profile, id: FunctionId) -> bool {
    let name = profile.name_of(id);
    let method = || Method::split(name).filter(|_| profile.functions[id].kind.is_java());
    pattern.is_match(name)
        || method().is_some_and(|parts| pattern.is_match(&java::dotted(name, &parts)))
}

/// Whether its name, its source file or its module matches, as in pprof.
pub fn matches_function(pattern: &Regex, profile: &Profile, id: FunctionId) -> bool {
    let function = &profile.functions[id];
    let paths = [function.file, function.module].map(|path| profile.texts.get(path));
    matches_name(pattern, profile, id)
        || paths.into_iter().flatten().any(|path| pattern.is_match(path))
}

/// The few of `names` that are most like `wanted`, as a hint.
pub fn near_names<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    const LEAST_LIKENESS: f64 = 0.8;
    const LONGEST: usize = 200;
    let wanted = wanted.replace(['^', '$', '\\', '*'], "").to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        // What is typed is mostly one part of a qualified name.
        let parts = name.split(|c: char| !c.is_alphanumeric() && c != '_').chain([&*name]);
        let likeness = parts.map(|part| strsim::jaro_winkler(&wanted, part)).fold(0.0, f64::max);
        if name.contains(&wanted) { likeness.max(0.95) } else { likeness }
    };
    let near = (names.filter(|name| name.len() <= LONGEST))
        .map(|name| (likeness(name), name))
        .filter(|&(likeness, _)| likeness >= LEAST_LIKENESS)
        .map(|(likeness, name)| (((1.0 - likeness) * 1e6) as u32, name.len(), name));
    let nearest =
        BTreeSet::from_iter(near).into_iter().take(3).map(|(.., name)| format!("`{name}`"));
    let nearest = Vec::from_iter(nearest);
    (!nearest.is_empty()).then(|| format!("similar names: {}", nearest.join(", ")))
}
