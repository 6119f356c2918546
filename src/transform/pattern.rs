//! The regular expressions of filters.

use regex::Regex;

use crate::error::{Error, ErrorKind, Result};
use crate::model::{FrameKind, FunctionId, Tables};
use crate::names::java::{self, Method};

pub fn compile(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|cause| {
        // The last line has the reason, and those before it only point at the place.
        let cause = cause.to_string();
        let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::new(ErrorKind::InvalidOption, format!("`{pattern}` is no regular expression: {reason}"))
            .with_hint("put \\ before ( [ * + to find them; unlike in Perl and JavaScript, there is no look-around and no back-reference")
    })
}

/// Whether a name matches, as it is or, for Java, as its label spells it.
pub fn matches(pattern: &Regex, name: &str, kind: FrameKind) -> bool {
    let method = || Method::split(name).filter(|_| kind.is_java());
    pattern.is_match(name)
        || method().is_some_and(|parts| pattern.is_match(&java::dotted(name, &parts)))
}

pub fn matches_name(pattern: &Regex, tables: &Tables, id: FunctionId) -> bool {
    matches(pattern, tables.name_of(id), tables.functions[id].kind)
}

/// Whether its name, its source file or its module matches, as in pprof.
pub fn matches_function(pattern: &Regex, tables: &Tables, id: FunctionId) -> bool {
    let function = &tables.functions[id];
    let paths = [function.file, function.module].map(|path| tables.texts.get(path));
    matches_name(pattern, tables, id)
        || paths.into_iter().flatten().any(|path| pattern.is_match(path))
}
