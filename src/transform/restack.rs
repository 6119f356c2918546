//! The ways in which a transform can give rows new stacks.

use ahash::AHashMap;

use crate::model::{Context, Frame, Function, Metric, Profile, Row, StackId, Stacks};

/// Gives each row the stack that `place` chooses for it.
pub fn move_rows(metrics: &mut [Metric], mut place: impl FnMut(&Row) -> StackId) {
    for metric in metrics {
        metric.rearrange(|row| Some((place(row), row.context)));
    }
}

/// Leaves out the rows that fail a test.
pub fn keep(profile: &mut Profile, is_kept: impl Fn(&Row) -> bool) {
    for metric in &mut profile.metrics {
        metric.rearrange(|row| is_kept(row).then_some((row.stack, row.context)));
    }
}

/// Gives each row the context that `change` makes of its own.
pub fn change_contexts(
    profile: &mut Profile,
    mut change: impl FnMut(&mut Profile, Context) -> Context,
) {
    let contexts = std::mem::take(&mut profile.contexts);
    let moved = Vec::from_iter(contexts.iter().map(|&context| {
        let context = change(profile, context);
        profile.contexts.intern(context)
    }));
    for metric in &mut profile.metrics {
        metric.rearrange(|row| Some((row.stack, moved[row.context.index()])));
    }
}

/// Takes the stacks out of a profile, and leaves it an empty table.
pub fn take_stacks(profile: &mut Profile) -> Stacks {
    profile.stacks.shrink();
    let empty = profile.stacks.emptied();
    std::mem::replace(&mut profile.stacks, empty)
}

/// Gives each row the stack that `place` builds for it in a new table.
pub fn restack(
    profile: &mut Profile,
    mut place: impl FnMut(&Stacks, &mut Stacks, &Row) -> StackId,
) {
    let old = take_stacks(profile);
    move_rows(&mut profile.metrics, |row| place(&old, &mut profile.stacks, row));
}

/// Rebuilds every stack, frame by frame. `call` gets the new stack of a frame's caller, and returns
/// that of the frame. It runs once per stack, however many rows share it.
pub fn rebuild(
    profile: &mut Profile,
    mut call: impl FnMut(&mut Profile, StackId, Frame) -> StackId,
) {
    let old = take_stacks(profile);
    let mut moved = Vec::with_capacity(old.len());
    moved.push(StackId::EMPTY);
    for (_, caller, frame) in old.iter() {
        moved.push(call(profile, moved[caller.index()], frame));
    }
    move_rows(&mut profile.metrics, |row| moved[row.stack.index()]);
}

/// Replaces each frame with the frames that `replace` gives, outermost first. It runs once for each
/// distinct frame.
pub fn replace_frames<F: AsRef<[Frame]>>(
    profile: &mut Profile,
    mut replace: impl FnMut(&mut Profile, Frame) -> F,
) {
    let mut replacements = AHashMap::new();
    rebuild(profile, |profile, caller, frame| {
        let frames = replacements.entry(frame).or_insert_with(|| replace(profile, frame));
        profile.stacks.extend(caller, frames.as_ref().iter().copied())
    });
}

/// Replaces each function with what `change` makes of it. If that is no other, nothing is rebuilt.
pub fn replace_functions(
    profile: &mut Profile,
    mut change: impl FnMut(&mut Profile, Function) -> Function,
) {
    let replacements = Vec::from_iter(profile.functions.ids().map(|id| {
        let function = change(profile, profile.functions[id]);
        profile.functions.intern(function)
    }));
    if replacements.iter().enumerate().any(|(index, id)| id.index() != index) {
        rebuild(profile, |profile, caller, frame| {
            profile.stacks.call(caller, replacements[frame.function.index()].at_line(frame.line))
        });
    }
}
