//! Standing each stack on the root of its context.
//!
//! Most stacks belong to one root, and stay where they are. Only those that several share, which are
//! mostly the outermost few calls, are copied under each.

use ahash::AHashMap;

use crate::model::{FunctionId, Metric, StackId, Stacks, Tables};

/// A stack's owner is the number of the one root that all its samples have, or else one of these.
const UNUSED: u32 = 0;
const SHARED: u32 = u32::MAX;

/// `roots` has one for each context. Returns whether the copies alone are within the limit.
pub fn put_under_stacks(tables: &mut Tables, roots: &[Option<FunctionId>]) -> bool {
    let distinct = indexmap::IndexSet::<_, ahash::RandomState>::from_iter(roots.iter().copied());
    let number = |root| distinct.get_index_of(root).map_or(SHARED, |index| index as u32 + 1);
    let numbers = Vec::from_iter(roots.iter().map(number));
    let owners = owners(tables, &numbers);
    let is_shared = |stack: StackId| owners[stack.index()] == SHARED;

    let Tables { stacks, metrics, .. } = tables;
    let mut copies = Copies { old: stacks, new: Stacks::default(), known: AHashMap::new() };
    let mut copy = |owner: u32, stack| copies.of(distinct[owner as usize - 1], stack);
    let rows = metrics.iter().flat_map(Metric::rows).filter(|row| is_shared(row.stack));
    let of_rows = Vec::from_iter(rows.map(|row| copy(numbers[row.context.index()], row.stack)));
    let on_shared = stacks.iter().filter(|&(_, caller, _)| is_shared(caller));
    let owned = on_shared.filter(|&(stack, ..)| ![UNUSED, SHARED].contains(&owners[stack.index()]));
    let callers = Vec::from_iter(
        owned.map(|(stack, caller, _)| (stack, copy(owners[stack.index()], caller))),
    );

    let (fits, base) = (!copies.new.is_overfull(), copies.new);
    let moved = stacks.stand_on(base, callers);
    let mut of_rows = of_rows.into_iter();
    for metric in metrics {
        metric.move_apart(|row| {
            is_shared(row.stack).then(|| of_rows.next()).flatten().unwrap_or(moved(row.stack))
        });
    }
    fits
}

fn owners(tables: &Tables, of_contexts: &[u32]) -> Vec<u32> {
    let add = |owner: &mut u32, other: u32| {
        if *owner != other && other != UNUSED {
            *owner = if *owner == UNUSED { other } else { SHARED };
        }
    };
    let mut owners = vec![UNUSED; tables.stacks.len()];
    for row in tables.metrics.iter().flat_map(Metric::rows) {
        add(&mut owners[row.stack.index()], of_contexts[row.context.index()]);
    }
    for (stack, caller, _) in tables.stacks.iter().rev() {
        let own = owners[stack.index()];
        add(&mut owners[caller.index()], own);
    }
    owners[StackId::EMPTY.index()] = SHARED;
    owners
}

struct Copies<'a> {
    old: &'a Stacks,
    new: Stacks,
    known: AHashMap<(Option<FunctionId>, StackId), StackId>,
}

impl Copies<'_> {
    /// The copy of a shared stack that stands on `root`.
    fn of(&mut self, root: Option<FunctionId>, mut stack: StackId) -> StackId {
        let mut missing = Vec::new();
        let mut copy = loop {
            match (self.known.get(&(root, stack)), self.old.split(stack)) {
                // The result is going to be refused.
                _ if self.new.is_overfull() => return StackId::EMPTY,
                (Some(&copy), _) => break copy,
                (None, None) => break self.new.extend(StackId::EMPTY, root.map(Into::into)),
                (None, Some((caller, frame))) => {
                    missing.push((std::mem::replace(&mut stack, caller), frame))
                }
            }
        };
        let asked = missing.first().map(|&(stack, _)| stack);
        for (step, (stack, frame)) in missing.into_iter().rev().enumerate() {
            copy = self.new.call(copy, frame);
            // Remembering every copy would take more memory than the copies do.
            if step % 8 == 0 || Some(stack) == asked {
                self.known.insert((root, stack), copy);
            }
        }
        copy
    }
}
