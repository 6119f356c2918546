//! Keeping only some frames of each stack. The filters that change stacks become one action for each
//! function, and one pass applies them all, in place. Those that cut off callees only move rows.

use super::Arranged;
use super::ends::{HIDDEN, name_empty_stacks};
use super::restack::{keep, move_rows, rewrite};
use super::steps::{for_each_group, step};
use super::unmatched::Filter;
use crate::error::{Result, Setting, Warning};
use crate::model::{Frame, StackId, Tables};
use crate::names::Pattern;

/// The frame at which each stack is to start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Start {
    /// The outermost that matches.
    Outermost(Pattern),
    /// The innermost that has just one of these names, as with inferno's `--base`.
    InnermostNamed(Vec<String>),
}

/// What becomes of the frames of one function.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Keep,
    /// Its weight goes to its caller.
    Hide,
    /// The same, unless a caller has been kept.
    HideAtBase,
    /// Its callers go.
    Restart,
}

/// A filter that takes out frames.
#[derive(Clone, Copy)]
pub enum Trim<'a> {
    Hide(&'a Pattern),
    Start(&'a Start),
    /// Makes one frame of each run in which a function calls itself. It has the innermost one's line.
    CollapseRecursion,
}

impl Trim<'_> {
    fn step(&self) -> String {
        match self {
            Self::Hide(pattern) => step("hide", pattern.as_str()),
            Self::Start(Start::Outermost(pattern)) => step("from", pattern.as_str()),
            Self::Start(Start::InnermostNamed(names)) => step("base", names.join("|")),
            Self::CollapseRecursion => step("collapse-recursion", ""),
        }
    }
}

/// Applies `trims` to the samples that have not been through them.
pub fn apply(profile: &mut Arranged, trims: &[Trim], warnings: &mut Vec<Warning>) -> Result<()> {
    let (mut warned, mut start, mut has_started) = (vec![false; trims.len()], None, false);
    for_each_group(profile, trims.iter().map(Trim::step).collect(), |profile, pending| {
        let mut plan = Plan::new(profile);
        for &index in pending {
            match trims[index] {
                Trim::Hide(pattern) => {
                    if !plan.hide(profile, pattern) && !std::mem::replace(&mut warned[index], true)
                    {
                        warnings.push(Filter { setting: Setting::Hide, pattern }.warning(profile));
                    }
                }
                Trim::Start(start) => plan.start_at(profile, start)?,
                Trim::CollapseRecursion => plan.collapses_recursion = true,
            }
        }
        plan.apply(profile);
        has_started |= plan.start.is_some() && profile.metric().total() > 0;
        start = plan.start.or(start.take());
        Ok(())
    })?;
    match start.filter(|_| !has_started) {
        Some((setting, pattern)) => Err(Filter { setting, pattern: &pattern }.no_match(profile)),
        None => Ok(()),
    }
}

struct Plan {
    /// By the index of the function.
    actions: Vec<Action>,
    hides: bool,
    /// The setting and the pattern at which stacks start.
    start: Option<(Setting, Pattern)>,
    collapses_recursion: bool,
}

impl Plan {
    fn new(profile: &Arranged) -> Self {
        let actions = vec![Action::Keep; profile.functions.ids().len()];
        Self { actions, hides: false, start: None, collapses_recursion: false }
    }

    /// Returns whether any function matches.
    fn hide(&mut self, profile: &Arranged, pattern: &Pattern) -> bool {
        let is_match = profile.matching(pattern);
        let matching = self.actions.iter_mut().zip(&is_match).filter(|(_, is_match)| **is_match);
        matching.for_each(|(action, _)| *action = Action::Hide);
        self.hides = true;
        is_match.contains(&true)
    }

    fn start_at(&mut self, profile: &Arranged, start: &Start) -> Result<()> {
        let (setting, pattern, restarts) = match start {
            Start::Outermost(pattern) => (Setting::From, pattern.clone(), false),
            Start::InnermostNamed(names) => {
                let names = Vec::from_iter(names.iter().map(|name| regex::escape(name)));
                (Setting::Base, Pattern::new(&format!("^({})$", names.join("|")))?, true)
            }
        };
        for (id, is_match) in profile.functions.ids().zip(profile.matching(&pattern)) {
            let (name, action) = (profile.name_of(id), &mut self.actions[id.index()]);
            *action = match *action {
                Action::Hide => Action::Hide,
                _ if is_match && restarts && pattern.is_match(name) => Action::Restart,
                _ if is_match && !restarts && name != HIDDEN => Action::Keep,
                _ => Action::HideAtBase,
            };
        }
        self.start = Some((setting, pattern));
        Ok(())
    }

    fn apply(&self, profile: &mut Arranged) {
        rewrite(profile.edit(), |tables, caller, frame| {
            let caller = match self.actions[frame.function.index()] {
                Action::Hide => return None,
                Action::HideAtBase if caller == StackId::EMPTY => return None,
                Action::Restart => StackId::EMPTY,
                Action::Keep | Action::HideAtBase => caller,
            };
            let outer = self.collapses_recursion.then(|| before_recursion(tables, caller, frame));
            Some((outer.flatten().unwrap_or(caller), frame))
        });
        if self.start.is_some() {
            keep(profile.edit(), |row| row.stack != StackId::EMPTY);
        } else if self.hides {
            name_empty_stacks(profile, true);
        }
    }
}

/// If `caller` ends in the function of `frame`, the stack without that.
fn before_recursion(tables: &Tables, caller: StackId, frame: Frame) -> Option<StackId> {
    let identity = |frame: Frame| {
        (tables.functions[frame.function].name, tables.functions[frame.function].qualifier)
    };
    let (outer, calling) = tables.stacks.split(caller)?;
    (identity(calling) == identity(frame)).then_some(outer)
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
