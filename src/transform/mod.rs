//! Profile to profile: the changes that are made between reading and drawing.

mod roots;

pub use roots::Root;

use crate::profile::{Profile, Row, StackId, Stacks};

/// How to arrange the stacks of a profile.
#[derive(Clone, Debug, Default)]
pub struct Arrangement {
    pub root: Root,
}

impl Arrangement {
    pub fn apply(&self, mut profile: Profile) -> Profile {
        roots::add(&mut profile, self.root);
        profile
    }
}

/// Turns every stack around, so that merging starts from the innermost frames.
pub fn reverse(profile: &mut Profile) {
    restack(profile, |old, new, row| new.extend(StackId::EMPTY, old.frames(row.stack)));
}

/// Gives each row the stack that `place` builds for it in a new table.
fn restack(profile: &mut Profile, mut place: impl FnMut(&Stacks, &mut Stacks, &Row) -> StackId) {
    let empty = profile.stacks.emptied();
    let old = std::mem::replace(&mut profile.stacks, empty);
    for metric in &mut profile.metrics {
        let mut moved = metric.emptied();
        moved.add_all(metric, |row| (place(&old, &mut profile.stacks, row), row.context));
        *metric = moved;
    }
}
