//! Each thread's last stack, and the frames of recent addresses. The next stack mostly has the same
//! outer calls, which then need no lookup, and most of its other addresses have been seen too.

use super::modules::{Address, Frames};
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

/// Enough for the hot code of a large program, and small enough to stay in the core's cache.
const ADDRESS_BITS: u32 = 15;

pub struct RecentAddresses {
    /// An address, the number of the epoch in which it was looked up, and what was found.
    entries: Vec<Option<(Address, u64, Frames)>>,
    /// The last epoch of the processes that share each slot, and its number.
    epochs: [(Epoch, u64); SLOTS],
    count: u64,
}

impl Default for RecentAddresses {
    fn default() -> Self {
        Self {
            entries: vec![None; 1 << ADDRESS_BITS],
            epochs: [Default::default(); SLOTS],
            count: 0,
        }
    }
}

impl RecentAddresses {
    pub fn number_of(&mut self, epoch: Epoch) -> u64 {
        let slot = &mut self.epochs[epoch.pid as usize % SLOTS];
        if slot.0 != epoch {
            self.count += 1;
            *slot = (epoch, self.count);
        }
        slot.1
    }

    #[inline]
    pub fn find(
        &mut self,
        epoch: u64,
        address: Address,
        look_up: impl FnOnce() -> Frames,
    ) -> Frames {
        let hash = address.value.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - ADDRESS_BITS);
        match &mut self.entries[hash as usize] {
            Some((known, number, frames)) if (*known, *number) == (address, epoch) => {
                frames.clone()
            }
            entry => entry.insert((address, epoch, look_up())).2.clone(),
        }
    }
}
