//! Profile to profile: the changes that are made between reading and drawing.

mod deobfuscate;
mod ends;
mod group;
mod packages;
mod rename;
mod restack;
mod select;

pub use ends::{Leaf, Root};
pub use group::Grouping;

use regex::Regex;

use self::restack::restack;
use crate::error::Result;
use crate::profile::{Profile, StackId};

/// How to arrange the stacks of a profile. The changes are made in the order of these fields.
#[derive(Clone, Debug, Default)]
pub struct Arrangement {
    /// The texts of ProGuard mappings.
    pub mappings: Vec<Vec<u8>>,
    /// Each stack starts at its outermost match.
    pub from: Option<Regex>,
    /// How many of the outermost calls to keep.
    pub depth: Option<usize>,
    pub leaf: Leaf,
    /// Without one, it is what is usual for the profile's format.
    pub grouping: Option<Grouping>,
    pub shorten_packages: bool,
    pub mask_digits: bool,
    pub root: Root,
}

impl Arrangement {
    pub fn apply(&self, mut profile: Profile) -> Result<Profile> {
        // Only the first metric is drawn, and every change would have to move the others too.
        profile.metrics.truncate(1);
        if !self.mappings.is_empty() {
            deobfuscate::apply(&mut profile, &self.mappings);
        }
        if let Some(pattern) = &self.from {
            select::start_from(&mut profile, pattern)?;
        }
        if let Some(depth) = self.depth {
            select::limit_depth(&mut profile, depth);
        }
        ends::add_leaves(&mut profile, self.leaf);
        group::apply(&mut profile, self.grouping)?;
        if self.shorten_packages {
            rename::shorten_packages(&mut profile);
        }
        if self.mask_digits {
            rename::mask_digits(&mut profile);
        }
        ends::add_roots(&mut profile, self.root);
        Ok(profile)
    }
}

/// Turns every stack around, so that merging starts from the innermost frames.
pub fn reverse(profile: &mut Profile) {
    restack(profile, |old, new, row| new.extend(StackId::EMPTY, old.frames(row.stack)));
}
