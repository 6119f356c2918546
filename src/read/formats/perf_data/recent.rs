//! Each thread's last stack. The next one mostly has the same outer calls, which then need no lookup.

use super::modules::Address;
use crate::model::StackId;

/// Threads share these slots, so that their number doesn't matter.
const SLOTS: usize = 64;

/// While this is the same, so is the meaning of every address.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Epoch {
    pub pid: i64,
    pub mapping_changes: u64,
    pub pending_jit_loads: usize,
}

#[derive(Default)]
struct Slot {
    epoch: Epoch,
    /// Outermost first: each address, and the stack up to it.
    calls: Vec<(Address, StackId)>,
}

pub struct RecentStacks([Slot; SLOTS]);

impl Default for RecentStacks {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Slot::default()))
    }
}

impl RecentStacks {
    /// The stack of `addresses`, which come innermost first. `call` adds one of them to a stack.
    pub fn find(
        &mut self,
        tid: i64,
        epoch: Epoch,
        addresses: &[Address],
        mut call: impl FnMut(StackId, Address) -> StackId,
    ) -> StackId {
        let slot = &mut self.0[tid as usize % SLOTS];
        if std::mem::replace(&mut slot.epoch, epoch) != epoch {
            slot.calls.clear();
        }
        let inwards = || addresses.iter().rev().copied();
        let shared = inwards().zip(&slot.calls).take_while(|(new, (old, _))| new == old).count();
        slot.calls.truncate(shared);
        let mut stack = slot.calls.last().map_or(StackId::EMPTY, |&(_, stack)| stack);
        for address in inwards().skip(shared) {
            stack = call(stack, address);
            slot.calls.push((address, stack));
        }
        stack
    }
}
