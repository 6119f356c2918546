//! Keeping only some frames of each stack.

use regex::Regex;

use super::pattern::{matches_function, matches_name};
use super::restack::{keep, move_rows, rebuild};
use super::select::Filter;
use crate::error::Result;
use crate::model::{Profile, StackId};

/// Takes out the frames that match. Their weight goes to their callers.
pub fn hide(profile: &mut Profile, pattern: &Regex) {
    let is_match =
        Vec::from_iter(profile.functions.ids().map(|id| matches_function(pattern, profile, id)));
    if !is_match.contains(&true) {
        return Filter { flag: "--hide", pattern }.warn_of_no_match(profile);
    }
    rebuild(profile, |profile, caller, frame| {
        if is_match[frame.function.index()] { caller } else { profile.stacks.call(caller, frame) }
    });
}

/// The match at which each stack is to start.
#[derive(Clone, Debug)]
pub enum Start {
    Outermost(Regex),
    Innermost(Regex),
}

/// Starts each stack at a match, and drops the stacks that have none.
pub fn start_from(profile: &mut Profile, start: &Start) -> Result<()> {
    let (filter, restarts) = match start {
        Start::Outermost(pattern) => (Filter { flag: "--from", pattern }, false),
        Start::Innermost(pattern) => (Filter { flag: "--base", pattern }, true),
    };
    let is_match =
        Vec::from_iter(profile.functions.ids().map(|id| matches_name(filter.pattern, profile, id)));
    rebuild(profile, |profile, caller, frame| match is_match[frame.function.index()] {
        true if restarts => profile.stacks.call(StackId::EMPTY, frame),
        false if caller == StackId::EMPTY => caller,
        _ => profile.stacks.call(caller, frame),
    });
    keep(profile, |row| row.stack != StackId::EMPTY);
    if profile.metric().total() == 0 { Err(filter.no_match(profile)) } else { Ok(()) }
}

/// Makes one frame of each run in which a function calls itself. It has the innermost one's line.
pub fn collapse_recursion(profile: &mut Profile) {
    rebuild(profile, |Profile { stacks, functions, .. }, caller, frame| {
        let name = functions[frame.function].name;
        let same =
            stacks.split(caller).filter(|(_, calling)| functions[calling.function].name == name);
        stacks.call(same.map_or(caller, |(above, _)| above), frame)
    });
}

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
