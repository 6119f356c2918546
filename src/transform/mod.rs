//! Profile to profile: the changes that are made between reading and drawing.

mod align;
mod deobfuscate;
mod ends;
mod graft;
mod group;
mod packages;
pub mod pattern;
mod rename;
mod restack;
mod select;
mod trim;

pub use align::forget_ids;
pub use ends::{Leaf, Root, lanes, mark_wakers};
pub use packages::qualify_levels;
pub use trim::Start;

use regex::Regex;

use self::restack::{change_contexts, restack};
use self::select::Owner;
use crate::error::Result;
use crate::model::{Context, Grouping, Profile, StackId};

/// What to do with names that a runtime generates, and with addresses in names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Generated {
    /// They are made alike if the profile comes from several runs.
    #[default]
    Unify,
    /// The same, but addresses stay, as they do in difffolded.pl.
    UnifyNames,
    Keep,
}

/// How to arrange the stacks of a profile. The changes are made in the order of these fields.
#[derive(Clone, Debug, Default)]
pub struct Arrangement {
    pub normalize: bool,
    /// The texts of ProGuard mappings.
    pub mappings: Vec<Vec<u8>>,
    pub generated: Generated,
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
    /// Whether the usual root, leaf and grouping are left to whoever reads the result.
    pub defers_defaults: bool,
}

impl Arrangement {
    pub fn apply(&self, mut profile: Profile) -> Result<Profile> {
        if self.normalize {
            align::normalize(&mut profile);
        }
        self.settle_names(&mut profile);
        self.select(&mut profile)?;
        self.trim(&mut profile)?;
        self.regroup(&mut profile)?;
        profile.metrics.retain(|metric| metric.total() > 0);
        Ok(profile)
    }

    fn settle_names(&self, profile: &mut Profile) {
        if !self.mappings.is_empty() {
            deobfuscate::apply(profile, &self.mappings);
        }
        let is_comparison = profile.is_comparison();
        if self.generated != Generated::Keep && (is_comparison || profile.recordings.len() > 1) {
            align::unify_generated_names(profile, self.generated == Generated::Unify);
        }
        if self.generated != Generated::Keep && is_comparison {
            align::forget_tiers(profile);
        }
        if self.strip_hex {
            rename::strip_hex(profile);
        }
        for (pattern, replacement) in &self.renames {
            rename::replace_matches(profile, pattern, replacement);
        }
    }

    fn select(&self, profile: &mut Profile) -> Result<()> {
        for (owner, patterns) in [(Owner::Process, &self.processes), (Owner::Thread, &self.threads)]
        {
            if !patterns.is_empty() {
                select::run_by(profile, owner, patterns)?;
            }
        }
        self.focus.iter().try_for_each(|pattern| select::focus(profile, pattern))?;
        self.ignore.iter().try_for_each(|pattern| select::ignore(profile, pattern))
    }

    fn trim(&self, profile: &mut Profile) -> Result<()> {
        self.hide.iter().for_each(|pattern| trim::hide(profile, pattern));
        if let Some(start) = &self.start {
            trim::start_from(profile, start)?;
        }
        if self.collapse_recursion {
            trim::collapse_recursion(profile);
        }
        if let Some(depth) = self.depth {
            trim::limit_depth(profile, depth);
        }
        Ok(())
    }

    fn regroup(&self, profile: &mut Profile) -> Result<()> {
        let [has_leaf, has_grouping, has_root] = self.applied();
        if has_leaf {
            ends::add_leaves(profile, self.leaf);
        }
        if has_grouping || profile.grouped_by.is_some() {
            group::apply(profile, self.grouping)?;
        }
        if self.shorten_packages {
            rename::shorten_packages(profile);
        }
        if self.mask_digits {
            rename::mask_digits(profile);
        }
        if self.threads_by_name {
            forget_ids(profile);
        }
        if has_root {
            ends::add_roots(profile, self.root);
            let hint = "each root gets a copy of the stacks that it shares; try --root none";
            profile.stacks.check_size().map_err(|error| error.with_hint(hint))?;
        }
        if has_root || !self.hide.is_empty() {
            ends::name_empty_stacks(profile, !self.hide.is_empty());
        }
        Ok(())
    }

    /// Whether the leaf, the grouping and the root are settled here.
    fn applied(&self) -> [bool; 3] {
        // Grouping has to see the leaves.
        let is_grouped = self.grouping.is_some();
        [self.leaf != Leaf::Usual || is_grouped, is_grouped, self.root != Root::Usual]
            .map(|is_chosen| is_chosen || !self.defers_defaults)
    }

    /// Keeps whoever reads an arranged profile from adding a second root, leaf or line number.
    pub fn forget_applied_defaults(&self, profile: &mut Profile) {
        let [has_leaf, has_grouping, has_root] = self.applied();
        profile.usually_by_line &= !has_grouping;
        change_contexts(profile, |_, context| Context {
            usual_root: context.usual_root.filter(|_| !has_root),
            usual_leaf: context.usual_leaf.filter(|_| !has_leaf),
            allocated: context.allocated.filter(|_| !has_leaf),
            ..context
        });
    }
}

/// Turns every stack around, so that merging starts from the innermost frames.
pub fn reverse(profile: &mut Profile) -> Result<()> {
    // Stacks that started alike no longer share those frames, so there can be very many more.
    restack(profile, |old, new, row| match new.is_overfull() {
        false => new.extend(StackId::EMPTY, old.frames(row.stack)),
        true => StackId::EMPTY,
    });
    let hint = "reversed stacks share fewer frames; --collapse-recursion or --depth shortens them";
    profile.stacks.check_size().map_err(|error| error.with_hint(hint))
}
