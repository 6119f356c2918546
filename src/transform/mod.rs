//! From a recorded profile to an arranged one: filters, renaming, grouping, roots and leaves.

mod align;
mod arranged;
mod attribution;
mod deobfuscate;
mod ends;

mod group;
mod locate;
mod packages;
mod same_names;

mod plan;
mod private;
mod prune;
mod rename;
mod restack;
mod roots;
mod select;
mod steps;

mod unmatched;

pub use arranged::{Arranged, Normalization};
pub use ends::{Leaf, Root};
pub use packages::qualify_levels;
pub use plan::Start;

use crate::names::Pattern;

use self::attribution::Attribution;
use self::plan::Trim;
use self::restack::restack;
use self::select::Owner;
use self::steps::{once, step};
use crate::error::{Result, Setting, Warning, phrase};
use crate::model::{Grouping, Needs, StackId};
use crate::names::home::Homes;
use crate::read::{Input, side_files};

/// Which samples and frames count, and what they are called. They apply in the order of these fields.
#[derive(Clone, Debug, Default)]
pub struct Filters {
    /// Scales the baseline of a comparison to the total of the profile.
    pub normalize: bool,
    /// The texts of ProGuard mappings.
    mappings: Vec<Vec<u8>>,
    /// Keeps apart the names that differ only in generated numbers, such as those of lambdas. By
    /// default they are made alike if the profile comes from several runs.
    pub keeps_generated_names: bool,
    /// What is the user's own code. All else is then a dependency, unless it is the platform's.
    pub own: Vec<Pattern>,
    /// Turns every hexadecimal number in a name into `0x...`.
    pub strip_hex: bool,
    /// Patterns, and what replaces their matches in names. `$1` stands for a group.
    pub renames: Vec<(Pattern, String)>,
    /// If there are any, a sample's process has to have one of these names or ids.
    pub processes: Vec<Pattern>,
    /// The same for its thread.
    pub threads: Vec<Pattern>,
    /// A sample has to have a frame that matches each of these.
    pub focus: Vec<Pattern>,
    /// Drops the samples with such a frame.
    pub ignore: Vec<Pattern>,
    /// Takes out such frames, and gives their weight to their callers.
    pub hide: Vec<Pattern>,
    /// Starts each stack at a frame, and drops those that have none.
    pub start: Option<Start>,
    /// Ends each stack at the last focus, whose callers a reversed view then shows.
    pub ends_at_focus: bool,
    /// Makes one frame of each run in which a function calls itself.
    pub collapse_recursion: bool,
    /// How many of the outermost calls to keep.
    pub depth: Option<usize>,
    /// The innermost frame of every stack.
    pub leaf: Leaf,
    /// What one frame stands for. Without one, it is what is usual for the profile's format.
    pub grouping: Option<Grouping>,
    /// Abbreviates Java packages, as in `j.u.HashMap.put`.
    pub shorten_packages: bool,
    /// Turns the digits in names into `X`, so that numbered ones merge.
    pub mask_digits: bool,
    /// Tells processes and threads apart by their names alone, and not by their ids.
    pub threads_by_name: bool,
    /// The outermost frame of every stack.
    pub root: Root,
    /// Keeps the host's name, the program's arguments and the home folders in paths.
    pub keeps_private: bool,
}

impl Filters {
    /// Restores obfuscated Java names from a ProGuard or R8 mapping. Another call adds more.
    pub fn read_proguard_mapping(&mut self, path: impl AsRef<std::path::Path>) -> Result<()> {
        self.add_proguard_mapping(Input::file(path))
    }

    /// The same, from any input.
    pub fn add_proguard_mapping(&mut self, input: Input) -> Result<()> {
        self.mappings.push(side_files::mapping(input)?);
        Ok(())
    }
    /// Arranges a profile for an output that has these needs.
    pub(crate) fn apply(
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
        if !self.keeps_private {
            private::conceal_arguments(&mut profile);
        }
        self.regroup(&mut profile, needs, warnings)?;
        profile.retain_metrics(|metric| metric.total() > 0);
        steps::settle(&mut profile, warnings);
        if needs.wakers {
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
    pub(crate) fn shareable(&self, message: &str) -> String {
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
        // A stored baseline was renamed from the names of its profile alone. The profile has to go
        // the same way, so the two sides are only made alike after that.
        let is_several = match steps::has_stored_renaming(profile) {
            true => profile.recordings.iter().filter(|it| !it.is_baseline).count() > 1,
            false => is_comparison || profile.recordings.len() > 1,
        };
        if !self.keeps_generated_names && is_several {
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
        profile.attribution =
            Attribution::new(profile, &profile.recordings, &self.own, warnings).into();
        if needs.defaults && !needs.recorded_spellings {
            same_names::tell_apart(profile);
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
            let value = Vec::from_iter(patterns.iter().map(Pattern::as_str)).join("|");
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
        let trims = (self.hide.iter().map(Trim::Hide))
            .chain(self.start.iter().map(Trim::Start))
            .chain(self.collapse_recursion.then_some(Trim::CollapseRecursion));
        plan::apply(profile, &Vec::from_iter(trims), warnings)?;
        if let Some(focus) = self.focus.last()
            && (self.ends_at_focus || needs.callers_of_focus)
        {
            profile.lacks_callees = plan::end_at(profile, focus);
        }
        if let Some(depth) = self.depth {
            once(profile, step("depth", depth.to_string()), |profile| {
                plan::limit_depth(profile.edit(), depth);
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
        profile.has_usual_roots = self.root == Root::Usual;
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
            rename_once(profile, step("mask-digits", ""), |profile| {
                rename::mask_digits(profile, self.keeps_generated_names)
            })?;
        }
        if !self.keeps_generated_names
            && profile.is_comparison()
            && steps::has_stored_renaming(profile)
        {
            align::unify_generated_names(profile.edit(), !needs.recorded_spellings);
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
    mut rename: impl FnMut(&mut Arranged) -> rename::NewNames,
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
    let hint = phrase![
        "reversed stacks share fewer frames; ",
        Setting::CollapseRecursion,
        " or ",
        Setting::Depth,
        " shortens them"
    ];
    profile.stacks.check_size().map_err(|error| error.with_hint(hint))?;
    profile.shrink();
    Ok(profile)
}
