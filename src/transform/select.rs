//! Keeping a part of each stack, or only some stacks.

use regex::Regex;

use super::restack::move_rows;
use crate::error::{Error, ErrorKind, Result};
use crate::names::java::{self, Method};
use crate::profile::{Profile, StackId};

/// Keeps the outermost `limit` frames of each stack.
pub fn limit_depth(profile: &mut Profile, limit: usize) {
    // Each stack's depth, and the stack that it is cut to.
    let mut cuts = vec![(0, StackId::EMPTY)];
    for (stack, caller, _) in profile.stacks.iter() {
        let (depth, cut) = cuts[caller.index()];
        cuts.push((depth + 1, if depth < limit { stack } else { cut }));
    }
    move_rows(&mut profile.metrics, |row| cuts[row.stack.index()].1);
}

/// Starts each stack at its outermost match, and drops the stacks that have none.
pub fn start_from(profile: &mut Profile, pattern: &Regex) -> Result<()> {
    let is_match = Vec::from_iter(profile.functions.ids().map(|id| {
        let name = profile.name_of(id);
        let method = Method::split(name).filter(|_| profile.functions[id].kind.is_java());
        pattern.is_match(name)
            || method.is_some_and(|parts| pattern.is_match(&java::dotted(name, &parts)))
    }));
    super::restack::rebuild(profile, |profile, caller, frame| {
        let is_kept = caller != StackId::EMPTY || is_match[frame.function.index()];
        if is_kept { profile.stacks.call(caller, frame) } else { StackId::EMPTY }
    });
    for metric in &mut profile.metrics {
        metric.rearrange(|row| (row.stack != StackId::EMPTY).then_some((row.stack, row.context)));
    }
    if profile.metric().total() == 0 {
        return Err(Error::new(ErrorKind::NoSamples, format!("no frame matches --from {pattern}")));
    }
    Ok(())
}
