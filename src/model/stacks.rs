//! Call stacks, stored once each as a caller's stack plus one frame.

use super::index::Index;
use super::{FunctionId, append, next_handle};

/// One call in a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: FunctionId,
    /// The source line, or 0 if it is not known.
    pub line: u32,
}

impl From<FunctionId> for Frame {
    fn from(function: FunctionId) -> Self {
        function.at_line(0)
    }
}

/// A stack in [`Stacks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StackId(u32);

impl StackId {
    /// The stack of no frames, from which all others grow.
    pub const EMPTY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    caller: StackId,
    frame: Frame,
}

/// The stacks of a profile. Once shards have been joined or frames changed, a stack may be there more
/// than once, until [`Tables::deduplicate`](super::Tables::deduplicate).
///
/// A caller is always stored before its callees, so one forward pass maps every stack and one
/// backward pass settles every total.
#[derive(Clone)]
pub struct Stacks {
    calls: Vec<Call>,
    /// Holds only the calls that are not stored directly after their caller. A new stack adds its
    /// frames in a row, so that is about one call per stack, however deep it is.
    branches: Index<Call>,
    /// The calls from this one on are not in it yet. A table that is only read never needs them.
    indexed: usize,
    pub may_repeat: bool,
}

impl Default for Stacks {
    fn default() -> Self {
        let empty = Call { caller: StackId::EMPTY, frame: FunctionId(u32::MAX).into() };
        Self { calls: vec![empty], branches: Index::default(), indexed: 1, may_repeat: false }
    }
}

impl Stacks {
    /// An empty table with room for about as many stacks as this one has.
    pub fn emptied(&self) -> Self {
        let mut empty = Self::default();
        empty.calls.reserve(self.len() + self.len() / 4);
        empty
    }

    /// The stack in which `caller` calls `frame`.
    #[inline]
    pub fn call(&mut self, caller: StackId, frame: Frame) -> StackId {
        if self.indexed < self.calls.len() {
            self.catch_up();
        }
        let call = Call { caller, frame };
        let fresh = next_handle(self.calls.len());
        let row = match self.calls.get(caller.index() + 1) {
            None => fresh,
            Some(next) if *next == call => caller.0 + 1,
            Some(_) => self.branches.row(frame.function.index(), call, fresh, |i| self.calls[i]),
        };
        if row == fresh {
            append(&mut self.calls, call);
            self.indexed += 1;
        }
        StackId(row)
    }

    /// The same with no lookup, so that the stack may be there twice.
    pub fn push(&mut self, caller: StackId, frame: Frame) -> StackId {
        self.may_repeat = true;
        append(&mut self.calls, Call { caller, frame });
        StackId(next_handle(self.calls.len() - 1))
    }

    #[cold]
    fn catch_up(&mut self) {
        for (row, &call) in self.calls.iter().enumerate().skip(self.indexed) {
            if call.caller.index() + 1 != row {
                self.branches.row(call.frame.function.index(), call, row as u32, |i| self.calls[i]);
            }
        }
        self.indexed = self.calls.len();
    }

    /// Adds all of `other`, whose frames `translate` keeps distinct, and returns where each stack went.
    pub(super) fn absorb(
        &mut self,
        other: &Self,
        translate: impl Fn(Frame) -> Frame,
    ) -> Vec<StackId> {
        self.catch_up();
        let may_repeat = self.may_repeat || other.may_repeat;
        let mut moved = Vec::with_capacity(other.len());
        moved.push(StackId::EMPTY);
        for (_, caller, frame) in other.iter() {
            let call = Call { caller: moved[caller.index()], frame: translate(frame) };
            // What a new stack calls is new too.
            let known = match self.calls[..self.indexed].get(call.caller.index() + 1) {
                None => None,
                Some(next) if *next == call => Some(call.caller.0 + 1),
                Some(_) => {
                    self.branches.find(call.frame.function.index(), &call, |i| self.calls[i])
                }
            };
            moved.push(known.map_or_else(|| self.push(call.caller, call.frame), StackId));
        }
        self.may_repeat = may_repeat;
        moved
    }

    /// The same with no lookups, so that what both have is there twice.
    pub(super) fn append(
        &mut self,
        other: &Self,
        translate: impl Fn(Frame) -> Frame,
    ) -> Vec<StackId> {
        let moved = after(self.len());
        let calls = other
            .iter()
            .map(|(_, caller, frame)| Call { caller: moved(caller), frame: translate(frame) });
        self.calls.extend(calls);
        self.may_repeat = true;
        (0..other.len() as u32).map(|row| moved(StackId(row))).collect()
    }

    /// Changes every frame. No stack moves.
    pub fn relabel(&mut self, relabel: impl Fn(Frame) -> Frame) {
        self.calls[1..].iter_mut().for_each(|call| call.frame = relabel(call.frame));
        self.may_repeat = true;
        self.shrink();
    }

    /// Overwrites the stack after `previous`, and returns it. [`Self::end_at`] has to follow.
    pub fn overwrite_next(&mut self, previous: StackId, caller: StackId, frame: Frame) -> StackId {
        self.calls[previous.index() + 1] = Call { caller, frame };
        StackId(previous.0 + 1)
    }

    /// Drops the stacks after `last`.
    pub fn end_at(&mut self, last: StackId) {
        self.calls.truncate(last.index() + 1);
        self.may_repeat = true;
        self.shrink();
    }

    /// The handles of all the stacks so far.
    pub fn ids(&self) -> impl Iterator<Item = StackId> + use<> {
        (0..next_handle(self.calls.len())).map(StackId)
    }

    /// Puts all of `base` first, and gives some stacks a caller from it. Returns where each stack went.
    pub fn stand_on(
        &mut self,
        base: Self,
        callers: Vec<(StackId, StackId)>,
    ) -> impl Fn(StackId) -> StackId + use<> {
        let moved = after(base.len());
        self.calls.iter_mut().for_each(|call| call.caller = moved(call.caller));
        callers.into_iter().for_each(|(stack, caller)| self.calls[stack.index()].caller = caller);
        self.calls.reserve_exact(base.len());
        self.calls.splice(..1, base.calls);
        self.may_repeat = true;
        self.shrink();
        moved
    }

    /// The innermost frame of a stack. That of the empty one is no function's.
    pub fn top(&self, stack: StackId) -> Frame {
        self.calls[stack.index()].frame
    }

    /// The stack in which `caller` calls these frames, outermost first.
    pub fn extend(&mut self, caller: StackId, frames: impl IntoIterator<Item = Frame>) -> StackId {
        frames.into_iter().fold(caller, |stack, frame| self.call(stack, frame))
    }

    /// Frees the index until it is needed again.
    pub fn shrink(&mut self) {
        (self.branches, self.indexed) = (Index::default(), 1);
    }

    /// The number of stacks, counting the empty one.
    pub fn len(&self) -> usize {
        self.calls.len()
    }

    /// The caller and the innermost frame of a stack that is not empty.
    pub fn split(&self, stack: StackId) -> Option<(StackId, Frame)> {
        let Call { caller, frame } = self.calls[stack.index()];
        (stack != StackId::EMPTY).then_some((caller, frame))
    }

    /// The frames of a stack, innermost first.
    pub fn frames(&self, mut stack: StackId) -> impl Iterator<Item = Frame> {
        std::iter::from_fn(move || {
            let (caller, frame) = self.split(stack)?;
            stack = caller;
            Some(frame)
        })
    }

    /// Every stack but the empty one, with its caller and innermost frame. Callers come first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (StackId, StackId, Frame)> {
        let numbered = self.calls.iter().enumerate().skip(1);
        numbered.map(|(row, call)| (StackId(row as u32), call.caller, call.frame))
    }

    /// For each stack, whether its outermost frame passes `test`. The empty one doesn't.
    pub fn starting_with(&self, test: impl Fn(Frame) -> bool) -> Vec<bool> {
        let mut passes = vec![false];
        for (_, caller, frame) in self.iter() {
            passes.push(if caller == StackId::EMPTY {
                test(frame)
            } else {
                passes[caller.index()]
            });
        }
        passes
    }

    /// Lists each stack's callees, for walks that start at the root.
    pub fn callees(&self) -> Callees {
        let none = vec![StackId::EMPTY; self.len()];
        let mut callees = Callees { first: none.clone(), next: none };
        for (stack, caller, _) in self.iter() {
            callees.next[stack.index()] = callees.first[caller.index()];
            callees.first[caller.index()] = stack;
        }
        callees
    }
}

/// Where the stacks of a table go when they follow those of a table of this length.
fn after(length: usize) -> impl Fn(StackId) -> StackId + Copy {
    let offset = next_handle(length) - 1;
    move |stack| if stack == StackId::EMPTY { stack } else { StackId(stack.0 + offset) }
}

/// The stacks that are one frame longer than each stack, as linked lists. The empty stack, which
/// is nobody's callee, ends a list.
pub struct Callees {
    first: Vec<StackId>,
    next: Vec<StackId>,
}

impl Callees {
    pub fn of(&self, caller: StackId) -> impl Iterator<Item = StackId> {
        let first = self.first[caller.index()];
        std::iter::successors(Some(first), |stack| Some(self.next[stack.index()]))
            .take_while(|&stack| stack != StackId::EMPTY)
    }
}
