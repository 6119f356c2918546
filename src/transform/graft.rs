//! Standing each stack on the root of its context.
//!
//! Most stacks belong to one root, and are only copied. Those that several share, which are mostly
//! the outermost few calls, have to be looked up under each.

use super::restack::take_stacks;
use crate::model::{Frame, FunctionId, StackId, Stacks, Tables};

/// The roots of the samples that have a stack, or one that starts with it.
#[derive(Clone, Copy, PartialEq)]
enum Roots {
    None,
    One(FunctionId),
    Several,
}

impl Roots {
    fn add(&mut self, other: Self) {
        if *self == Self::None {
            *self = other;
        } else if other != Self::None && other != *self {
            *self = Self::Several;
        }
    }
}

/// `roots` has one for each context.
pub fn graft(tables: &mut Tables, roots: &[Option<FunctionId>]) {
    let old = take_stacks(tables);
    let roots_of = roots_of_stacks(tables, &old, roots);
    let Tables { stacks: new, metrics, .. } = tables;
    let mut shared = Shared {
        old: &old,
        last: vec![(StackId::EMPTY, StackId::EMPTY); old.len()],
        unmoved: Vec::new(),
    };

    // All lookups come first, so that the copies need never be indexed.
    let is_shared = |stack: StackId| roots_of[stack.index()] == Roots::Several;
    let rows = metrics.iter().flat_map(|metric| metric.rows()).filter(|row| is_shared(row.stack));
    let of_rows =
        Vec::from_iter(rows.map(|row| shared.place(new, roots[row.context.index()], row.stack)));
    let mut moved = vec![StackId::EMPTY; old.len()];
    for (stack, caller, frame) in old.iter() {
        if let (Roots::One(root), true) = (roots_of[stack.index()], is_shared(caller)) {
            let caller = shared.place(new, Some(root), caller);
            moved[stack.index()] = new.call(caller, frame);
        }
    }
    for (stack, caller, frame) in old.iter() {
        if roots_of[stack.index()] != Roots::None && !is_shared(stack) && !is_shared(caller) {
            moved[stack.index()] = new.push(moved[caller.index()], frame);
        }
    }
    let mut of_rows = of_rows.into_iter();
    for metric in metrics {
        metric.move_apart(|row| {
            is_shared(row.stack)
                .then(|| of_rows.next())
                .flatten()
                .unwrap_or(moved[row.stack.index()])
        });
    }
}

fn roots_of_stacks(tables: &Tables, stacks: &Stacks, roots: &[Option<FunctionId>]) -> Vec<Roots> {
    let mut roots_of = vec![Roots::None; stacks.len()];
    for row in tables.metrics.iter().flat_map(|metric| metric.rows()) {
        // A stack with no root may start with a frame that is another's root, so nothing is surely new.
        let Some(root) = roots[row.context.index()] else {
            return vec![Roots::Several; stacks.len()];
        };
        roots_of[row.stack.index()].add(Roots::One(root));
    }
    for (stack, caller, _) in stacks.iter().rev() {
        let own = roots_of[stack.index()];
        roots_of[caller.index()].add(own);
    }
    roots_of[StackId::EMPTY.index()] = Roots::Several;
    roots_of
}

struct Shared<'a> {
    old: &'a Stacks,
    /// Onto which root each stack went when it was last moved, and where.
    last: Vec<(StackId, StackId)>,
    unmoved: Vec<(StackId, Frame)>,
}

impl Shared<'_> {
    fn place(&mut self, new: &mut Stacks, root: Option<FunctionId>, mut stack: StackId) -> StackId {
        if new.is_overfull() {
            return StackId::EMPTY;
        }
        let root = new.extend(StackId::EMPTY, root.map(Into::into));
        let mut base = loop {
            match (self.old.split(stack), self.last[stack.index()]) {
                (None, _) => break root,
                (_, (onto, to)) if onto == root && to != StackId::EMPTY => break to,
                (Some((caller, frame)), _) => {
                    self.unmoved.push((std::mem::replace(&mut stack, caller), frame))
                }
            }
        };
        for (stack, frame) in self.unmoved.drain(..).rev() {
            base = new.call(base, frame);
            self.last[stack.index()] = (root, base);
        }
        base
    }
}
