//! Keeping only some frames of each stack.

use regex::Regex;

use super::Arranged;
use super::ends::HIDDEN;
use super::pattern::{matches_function, matches_name};
use super::restack::{keep, move_rows, rebuild};
use super::select::Filter;
use crate::error::{Result, Warning};
use crate::model::{Frame, StackId, Tables};

/// Takes out the frames that match. Their weight goes to their callers.
pub fn hide(tables: &mut Tables, pattern: &Regex, warnings: &mut Vec<Warning>) {
    let is_match =
        Vec::from_iter(tables.functions.ids().map(|id| matches_function(pattern, tables, id)));
    if !is_match.contains(&true) {
        return warnings.push(Filter { flag: "--hide", pattern }.warning(tables));
    }
    rebuild(tables, |tables, caller, frame| {
        if is_match[frame.function.index()] { caller } else { tables.stacks.push(caller, frame) }
    });
}

/// The match at which each stack is to start.
#[derive(Clone, Debug)]
pub enum Start {
    Outermost(Regex),
    Innermost(Regex),
}

/// Starts each stack at a match, and drops the stacks that have none.
pub fn start_from(profile: &mut Arranged, start: &Start) -> Result<()> {
    let (filter, restarts) = match start {
        Start::Outermost(pattern) => (Filter { flag: "--from", pattern }, false),
        Start::Innermost(pattern) => (Filter { flag: "--base", pattern }, true),
    };
    let is_match = Vec::from_iter(
        profile
            .functions
            .ids()
            .map(|id| profile.name_of(id) != HIDDEN && matches_name(filter.pattern, profile, id)),
    );
    rebuild(profile.edit(), |tables, caller, frame| match is_match[frame.function.index()] {
        true if restarts => tables.stacks.push(StackId::EMPTY, frame),
        false if caller == StackId::EMPTY => caller,
        _ => tables.stacks.push(caller, frame),
    });
    keep(profile.edit(), |row| row.stack != StackId::EMPTY);
    if profile.metric().total() == 0 { Err(filter.no_match(profile)) } else { Ok(()) }
}

/// Ends each stack at its innermost match, if it has one. Returns whether any function matches.
pub fn end_at(tables: &mut Tables, pattern: &Regex) -> bool {
    let is_match =
        Vec::from_iter(tables.functions.ids().map(|id| matches_function(pattern, tables, id)));
    if !is_match.contains(&true) {
        return false;
    }
    let mut ends = vec![StackId::EMPTY];
    for (stack, caller, frame) in tables.stacks.iter() {
        ends.push(if is_match[frame.function.index()] { stack } else { ends[caller.index()] });
    }
    move_rows(&mut tables.metrics, |row| match ends[row.stack.index()] {
        StackId::EMPTY => row.stack,
        end => end,
    });
    true
}

/// Makes one frame of each run in which a function calls itself. It has the innermost one's line.
pub fn collapse_recursion(tables: &mut Tables) {
    rebuild(tables, |Tables { stacks, functions, .. }, caller, frame| {
        let identity =
            |frame: Frame| (functions[frame.function].name, functions[frame.function].qualifier);
        let same =
            stacks.split(caller).filter(|&(_, calling)| identity(calling) == identity(frame));
        stacks.push(same.map_or(caller, |(above, _)| above), frame)
    });
}

/// Keeps the outermost `limit` frames of each stack.
pub fn limit_depth(tables: &mut Tables, limit: usize) {
    // Each stack's depth, and the stack that it is cut to.
    let mut cuts = vec![(0, StackId::EMPTY)];
    for (stack, caller, _) in tables.stacks.iter() {
        let (depth, cut) = cuts[caller.index()];
        cuts.push((depth + 1, if depth < limit { stack } else { cut }));
    }
    move_rows(&mut tables.metrics, |row| cuts[row.stack.index()].1);
}
