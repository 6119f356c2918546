//! The ways in which a transform can give rows new stacks.

use ahash::AHashMap;

use crate::model::{Context, Contexts, Frame, Function, Metric, Row, StackId, Stacks, Tables};

/// Gives each row the stack that `place` chooses for it.
pub fn move_rows(metrics: &mut [Metric], mut place: impl FnMut(&Row) -> StackId) {
    for metric in metrics {
        metric.rearrange(|row| Some((place(row), row.context)));
    }
}

/// Leaves out the rows that fail a test.
pub fn keep(tables: &mut Tables, is_kept: impl Fn(&Row) -> bool) {
    for metric in &mut tables.metrics {
        metric.rearrange(|row| is_kept(row).then_some((row.stack, row.context)));
    }
}

/// Gives each row the context that `change` makes of its own.
pub fn change_contexts(
    tables: &mut Tables,
    mut change: impl FnMut(&mut Tables, Context) -> Context,
) {
    let contexts = std::mem::take(&mut tables.contexts);
    let moved = Vec::from_iter(contexts.iter().map(|&context| {
        let context = change(tables, context);
        tables.contexts.intern(context)
    }));
    if moved.iter().enumerate().all(|(index, id)| id.index() == index) {
        return;
    }
    for metric in &mut tables.metrics {
        metric.rearrange(|row| Some((row.stack, moved[row.context.index()])));
    }
}

/// Takes the stacks out of a profile, and leaves it an empty table.
pub fn take_stacks(tables: &mut Tables) -> Stacks {
    tables.stacks.shrink();
    let empty = tables.stacks.emptied();
    std::mem::replace(&mut tables.stacks, empty)
}

/// Gives each row the stack that `place` builds for it in a new table.
pub fn restack(tables: &mut Tables, mut place: impl FnMut(&Stacks, &mut Stacks, &Row) -> StackId) {
    let old = take_stacks(tables);
    move_rows(&mut tables.metrics, |row| place(&old, &mut tables.stacks, row));
}

/// Changes every stack in one pass, in place. `place` gets a frame and the new stack of its caller. It
/// returns the frame's new caller and what stands for it, or `None` to leave it out.
pub fn rewrite(
    tables: &mut Tables,
    mut place: impl FnMut(&mut Tables, StackId, Frame) -> Option<(StackId, Frame)>,
) {
    let (mut moved, mut last) = (vec![StackId::EMPTY; tables.stacks.len()], StackId::EMPTY);
    for stack in tables.stacks.ids() {
        let Some((caller, frame)) = tables.stacks.split(stack) else { continue };
        let caller = moved[caller.index()];
        moved[stack.index()] = place(tables, caller, frame).map_or(caller, |(caller, frame)| {
            last = tables.stacks.overwrite_next(last, caller, frame);
            last
        });
    }
    let have_moved = tables.stacks.len() > last.index() + 1;
    tables.stacks.end_at(last);
    if have_moved {
        move_rows(&mut tables.metrics, |row| moved[row.stack.index()]);
    }
}

/// Replaces each frame with the frames that `replace` gives, outermost first. It runs once for each
/// distinct frame.
pub fn expand_frames(
    tables: &mut Tables,
    mut replace: impl FnMut(&mut Tables, Frame) -> Vec<Frame>,
) {
    let (old, mut replacements) = (take_stacks(tables), AHashMap::new());
    let mut moved = vec![StackId::EMPTY];
    for (_, caller, frame) in old.iter() {
        let frames = replacements.entry(frame).or_insert_with(|| replace(tables, frame));
        let push = |stack, &frame| tables.stacks.push(stack, frame);
        moved.push(frames.iter().fold(moved[caller.index()], push));
    }
    move_rows(&mut tables.metrics, |row| moved[row.stack.index()]);
}

/// Replaces each function with what `change` makes of it. No stack and no row moves.
pub fn replace_functions(
    tables: &mut Tables,
    mut change: impl FnMut(&mut Tables, Function) -> Function,
) {
    let replacements = Vec::from_iter(tables.functions.ids().map(|id| {
        let function = change(tables, tables.functions[id]);
        if function == tables.functions[id] { id } else { tables.functions.intern(function) }
    }));
    if replacements.iter().enumerate().any(|(index, id)| id.index() != index) {
        tables.stacks.relabel(|frame| replacements[frame.function.index()].at_line(frame.line));
    }
}

/// Runs `change`, and spares the rows of the marked contexts.
pub fn sparing(tables: &mut Tables, is_spared: &[bool], change: impl FnOnce(&mut Tables)) {
    let spared = SetAside::take(tables, is_spared);
    change(tables);
    spared.put_back(tables);
}

/// Rows that are out of their profile while it is changed.
#[derive(Default)]
pub struct SetAside {
    stacks: Stacks,
    contexts: Contexts,
    metrics: Vec<Metric>,
}

impl SetAside {
    /// Takes the rows of the marked contexts.
    pub fn take(tables: &mut Tables, is_taken: &[bool]) -> Self {
        if !is_taken.contains(&true) {
            return Self::default();
        }
        let take = |metric: &mut Metric| metric.split_off(|row| is_taken[row.context.index()]);
        let metrics = tables.metrics.iter_mut().map(take).collect();
        Self { stacks: tables.stacks.clone(), contexts: tables.contexts.clone(), metrics }
    }

    pub fn put_back(self, tables: &mut Tables) {
        let mut copies = vec![StackId::EMPTY];
        for (_, caller, frame) in self.stacks.iter() {
            copies.push(tables.stacks.call(copies[caller.index()], frame));
        }
        for (metric, rows) in tables.metrics.iter_mut().zip(&self.metrics) {
            metric.add_all(rows, |row| {
                Some((
                    copies[row.stack.index()],
                    tables.contexts.intern(self.contexts[row.context]),
                ))
            });
        }
    }
}
