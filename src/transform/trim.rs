//! Keeping only some frames of each stack.

use crate::names::Pattern;

use super::Arranged;
use super::ends::HIDDEN;

use super::restack::{keep, move_rows, rebuild};
use super::unmatched::Filter;
use crate::error::{Result, Warning};
use crate::model::{Frame, StackId, Tables};

/// Takes out the frames that match. Their weight goes to their callers.
pub fn hide(profile: &mut Arranged, pattern: &Pattern, warnings: &mut Vec<Warning>) {
    let is_match = profile.matching(pattern);
    if !is_match.contains(&true) {
        return warnings.push(Filter { flag: "--hide", pattern }.warning(profile));
    }
    rebuild(profile.edit(), |tables, caller, frame| {
        if is_match[frame.function.index()] { caller } else { tables.stacks.push(caller, frame) }
    });
}

/// The frame at which each stack is to start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Start {
    /// The outermost that matches.
    Outermost(Pattern),
    /// The innermost that has just one of these names, as with inferno's `--base`.
    InnermostNamed(Vec<String>),
}

/// Starts each stack at a match, and drops the stacks that have none.
pub fn start_from(profile: &mut Arranged, start: &Start) -> Result<()> {
    let (flag, pattern, restarts) = match start {
        Start::Outermost(pattern) => ("--from", pattern.clone(), false),
        Start::InnermostNamed(names) => {
            let names = Vec::from_iter(names.iter().map(|name| regex::escape(name)));
            ("--base", Pattern::new(&format!("^({})$", names.join("|")))?, true)
        }
    };
    let (filter, mut is_match) = (Filter { flag, pattern: &pattern }, profile.matching(&pattern));
    for (id, is_match) in profile.functions.ids().zip(&mut is_match) {
        let name = profile.name_of(id);
        *is_match &= if restarts { pattern.is_match(name) } else { name != HIDDEN };
    }
    rebuild(profile.edit(), |tables, caller, frame| match is_match[frame.function.index()] {
        true if restarts => tables.stacks.push(StackId::EMPTY, frame),
        false if caller == StackId::EMPTY => caller,
        _ => tables.stacks.push(caller, frame),
    });
    keep(profile.edit(), |row| row.stack != StackId::EMPTY);
    if profile.metric().total() == 0 { Err(filter.no_match(profile)) } else { Ok(()) }
}

/// Ends each stack at its innermost match, if it has one. Returns whether any function matches.
pub fn end_at(profile: &mut Arranged, pattern: &Pattern) -> bool {
    let is_match = profile.matching(pattern);
    if !is_match.contains(&true) {
        return false;
    }
    let tables = profile.edit();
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
