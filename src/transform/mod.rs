//! From a recorded profile to an arranged one: filters, renaming, grouping, roots and leaves.

mod align;
mod arranged;
mod attribution;
mod deobfuscate;
mod ends;

mod group;
mod locate;
mod namesakes;
mod packages;
pub mod pattern;
mod private;
mod prune;
mod rename;
mod restack;
mod roots;
mod select;
mod steps;
mod trim;

pub use arranged::{Arranged, Normalization};
pub use ends::{Leaf, Root};
pub use packages::qualify_levels;
pub use trim::Start;

use regex::Regex;

use self::attribution::Attribution;
use self::restack::restack;
use self::select::Owner;
use self::steps::{once, step};
use crate::error::{Result, Warning};
use crate::model::{Grouping, Needs, StackId};
use crate::names::home::Homes;

/// How to arrange the stacks of a profile. The changes are made in the order of these fields.
#[derive(Clone, Debug, Default)]
pub struct Arrangement {
    pub normalize: bool,
    /// The texts of ProGuard mappings.
    pub mappings: Vec<Vec<u8>>,
    /// Whether names that a runtime generates stay apart, even if they come from several runs.
    pub keeps_generated_names: bool,
    /// What is the user's own code, if they have said.
    pub own: Vec<Regex>,
    pub strip_hex: bool,
    /// Patterns, and what replaces their matches.
    pub renames: Vec<(Regex, String)>,
    /// A sample has to match one of the processes, one of the threads, and every focus.
    pub processes: Vec<Regex>,
    pub threads: Vec<Regex>,
    pub focus: Vec<Regex>,
    pub ignore: Vec<Regex>,
    pub hide: Vec<Regex>,
    pub start: Option<Start>,
    /// Whether each stack ends at the last focus, whose callers it then shows bottom-up.
    pub ends_at_focus: bool,
    pub collapse_recursion: bool,
    /// How many of the outermost calls to keep.
    pub depth: Option<usize>,
    pub leaf: Leaf,
    /// Without one, it is what is usual for the profile's format.
    pub grouping: Option<Grouping>,
    pub shorten_packages: bool,
    pub mask_digits: bool,
    pub threads_by_name: bool,
    pub root: Root,
    /// Whether what follows a frame called `--` is the stack of the thread that did the waking.
    pub has_wakers: bool,
    pub keeps_private: bool,
}

impl Arrangement {
    /// Arranges a profile for an output that has these needs.
    pub fn apply(
        &self,
        mut profile: Arranged,
        needs: Needs,
        warnings: &mut Vec<Warning>,
    ) -> Result<Arranged> {
        prune::keep_needed(&mut profile, needs);
        align::average_runs(&mut profile);
        if self.normalize {
            align::normalize(&mut profile, warnings);
        }
        self.settle_names(&mut profile, needs, warnings)?;
        self.select(&mut profile, warnings)?;
        self.trim(&mut profile, needs, warnings)?;
        self.regroup(&mut profile, needs, warnings)?;
        profile.retain_metrics(|metric| metric.total() > 0);
        steps::settle(&mut profile, warnings);
        if self.has_wakers && needs.colors {
            ends::mark_wakers(profile.edit());
        }
        if !self.keeps_private {
            private::conceal(&mut profile);
        }
        if needs.chart || needs.timeline {
            ends::name_lanes(&mut profile);
        }
        if needs.distinct_stacks || needs.chart {
            profile.deduplicate();
        }
        profile.shrink();
        Ok(profile)
    }

    /// A message as an output may hold it.
    pub fn shareable(&self, message: &str) -> String {
        if self.keeps_private {
            message.to_owned()
        } else {
            Homes::of([message]).conceal(message).into()
        }
    }

    fn settle_names(
        &self,
        profile: &mut Arranged,
        needs: Needs,
        warnings: &mut Vec<Warning>,
    ) -> Result<()> {
        if !self.mappings.is_empty() {
            once(profile, step("proguard-mapping", self.mappings.concat()), |profile| {
                deobfuscate::apply(profile.edit(), &self.mappings, warnings);
                Ok(())
            })?;
        }
        let is_comparison = profile.is_comparison();
        if !self.keeps_generated_names && (is_comparison || profile.recordings.len() > 1) {
            align::unify_generated_names(profile.edit(), !needs.recorded_spellings);
        }
        if !self.keeps_generated_names && is_comparison {
            align::forget_tiers(profile.edit());
        }
        if !self.keeps_generated_names && (is_comparison || !needs.recorded_spellings) {
            align::unify_tiers(profile);
        }
        locate::note_files(profile);
        if self.grouping == Some(Grouping::Function) {
            locate::take_out_of_names(profile);
        }
        profile.attribution = Attribution::new(profile, &self.own, warnings).into();
        if needs.defaults && !needs.recorded_spellings {
            namesakes::tell_apart(profile);
        }
        if self.strip_hex {
            rename_once(profile, step("strip-hex", ""), rename::strip_hex)?;
        }
        // The same replacement may be wanted twice.
        for (place, (pattern, text)) in self.renames.iter().enumerate() {
            rename_once(profile, step("rename", format!("{place} {pattern}={text}")), |profile| {
                rename::replace_matches(profile, pattern, text, warnings)
            })?;
        }
        Ok(())
    }

    fn select(&self, profile: &mut Arranged, warnings: &mut Vec<Warning>) -> Result<()> {
        let owners = [
            ("process", Owner::Process, &self.processes),
            ("thread", Owner::Thread, &self.threads),
        ];
        for (flag, owner, patterns) in owners.into_iter().filter(|it| !it.2.is_empty()) {
            let value = Vec::from_iter(patterns.iter().map(Regex::as_str)).join("|");
            once(profile, step(flag, value), |it| select::run_by(it, owner, patterns, warnings))?;
        }
        for pattern in &self.focus {
            once(profile, step("focus", pattern.as_str()), |it| select::focus(it, pattern))?;
        }
        for pattern in &self.ignore {
            once(profile, step("ignore", pattern.as_str()), |it| {
                select::ignore(it, pattern, warnings)
            })?;
        }
        Ok(())
    }

    fn trim(
        &self,
        profile: &mut Arranged,
        needs: Needs,
        warnings: &mut Vec<Warning>,
    ) -> Result<()> {
        for pattern in &self.hide {
            once(profile, step("hide", pattern.as_str()), |profile| {
                trim::hide(profile.edit(), pattern, warnings);
                ends::name_empty_stacks(profile, true);
                Ok(())
            })?;
        }
        if let Some(start) = &self.start {
            let step = match start {
                Start::Outermost(pattern) => step("from", pattern.as_str()),
                Start::Innermost(pattern) => step("base", pattern.as_str()),
            };
            once(profile, step, |profile| trim::start_from(profile, start))?;
        }
        if let Some(focus) = self.focus.last()
            && (self.ends_at_focus || needs.callers_of_focus)
        {
            profile.lacks_callees = trim::end_at(profile.edit(), focus);
        }
        if self.collapse_recursion {
            once(profile, step("collapse-recursion", ""), |profile| {
                trim::collapse_recursion(profile.edit());
                Ok(())
            })?;
        }
        if let Some(depth) = self.depth {
            once(profile, step("depth", depth.to_string()), |profile| {
                trim::limit_depth(profile.edit(), depth);
                Ok(())
            })?;
        }

        Ok(())
    }

    fn regroup(
        &self,
        profile: &mut Arranged,
        needs: Needs,
        warnings: &mut Vec<Warning>,
    ) -> Result<()> {
        // Grouping has to see the leaves.
        profile.has_leaves = needs.defaults || self.leaf != Leaf::Usual || self.grouping.is_some();
        profile.has_roots = needs.defaults || self.root != Root::Usual;
        if profile.has_leaves && !profile.lacks_callees {
            ends::add_leaves(profile, self.leaf, warnings);
        }
        if needs.defaults || self.grouping.is_some() || group::is_partly_applied(profile) {
            group::apply(profile, self.grouping, warnings)?;
        }
        if self.shorten_packages {
            rename_once(profile, step("shorten-packages", ""), rename::shorten_packages)?;
        }
        if self.mask_digits {
            rename_once(profile, step("mask-digits", ""), rename::mask_digits)?;
        }
        if self.threads_by_name {
            align::forget_ids(profile.edit());
        }
        if profile.has_roots {
            ends::add_roots(profile, self.root, warnings)?;
        }
        if profile.has_roots {
            ends::name_empty_stacks(profile, false);
        }
        Ok(())
    }
}

fn rename_once(
    profile: &mut Arranged,
    step: String,
    rename: impl FnOnce(&mut Arranged) -> rename::NewNames,
) -> Result<()> {
    let mut new_names = rename::NewNames::new();
    once(profile, step, |profile| {
        new_names = rename(profile);
        Ok(())
    })?;
    rename::merge_by_name(profile, &new_names);
    Ok(())
}

/// Turns every stack around, so that merging starts from the innermost frames.
pub fn reverse(mut profile: Arranged) -> Result<Arranged> {
    profile.deduplicate();
    // Stacks that started alike no longer share those frames, so there can be very many more.
    restack(profile.edit(), |old, new, row| match new.is_overfull() {
        false => new.extend(StackId::EMPTY, old.frames(row.stack)),
        true => StackId::EMPTY,
    });
    let hint = "reversed stacks share fewer frames; --collapse-recursion or --depth shortens them";
    profile.stacks.check_size().map_err(|error| error.with_hint(hint))?;
    profile.shrink();
    Ok(profile)
}
