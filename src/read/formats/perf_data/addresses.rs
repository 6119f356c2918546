//! The addresses of a sample's stack: those that the kernel followed, and those still to be unwound.

use super::events::Sample;
use super::modules::{Address, Modules};
use super::processes::Mapping;
use crate::binary::{Architecture, RangeMap, Unwinder, Walk};

/// Values from here up are no addresses, but say whose the next ones are.
const CONTEXT_MARKS: u64 = -4095_i64 as u64;
const USER_MARKS: [u64; 2] = [-512_i64 as u64, -2560_i64 as u64];

/// A stack dump is at most 64 KiB, so only a damaged table could lead further.
const MAX_UNWOUND_FRAMES: usize = 8192;

/// Lists the addresses that a sample holds, innermost first.
pub fn recorded(
    sample: &Sample,
    mut is_kernel: bool,
    is_simpleperf: bool,
    addresses: &mut Vec<Address>,
) {
    let own = Address { value: sample.ip, is_kernel, is_return: false };
    addresses.clear();
    let mut is_return = false;
    for value in sample.chain.unwrap_or_default().all_words() {
        if value >= CONTEXT_MARKS {
            (is_kernel, is_return) = (!USER_MARKS.contains(&value), false);
        } else {
            addresses.push(Address { value, is_kernel, is_return });
            is_return = true;
        }
    }
    // A chain starts with the sample's own address. perf trusts that; simpleperf checks.
    if addresses.first().is_none_or(|first| is_simpleperf && first.value != own.value) {
        addresses.insert(0, own);
    }
}

/// Unwinds the user stacks that samples hold a copy of.
pub struct Unwinding {
    walk: Walk,
    /// For code that has no tables.
    frame_pointers: Unwinder,
}

impl Unwinding {
    pub fn new(architecture: Architecture) -> Self {
        Self { walk: Walk::new(architecture), frame_pointers: Unwinder::plain(architecture) }
    }

    /// Replaces the user addresses with all that can be unwound.
    pub fn extend(
        &mut self,
        sample: &Sample,
        space: &RangeMap<Mapping>,
        modules: &mut Modules,
        addresses: &mut Vec<Address>,
    ) -> Option<()> {
        let (mut value, stack_pointer) = self.walk.start(|number| sample.register(number))?;
        let read = |address: u64| sample.stack.u64_at(address.checked_sub(stack_pointer)?);
        addresses.retain(|address| address.is_kernel);
        let mut is_return = false;
        for depth in 0..MAX_UNWOUND_FRAMES {
            if is_return && let Some(interrupted) = self.walk.step_over_signal(read) {
                (value, is_return) = (interrupted, false);
            }
            // A caller in no mapping is a sign of a wrong turn, not a frame.
            let mapping = space.get(value);
            if mapping.is_some() || depth == 0 {
                addresses.push(Address { value, is_kernel: false, is_return });
            }
            let mapping = mapping?;
            let has_frame_pointers = modules.has_no_file(mapping);
            let (unwinder, own_address) = match modules.binary(mapping.module) {
                Ok(binary) => (binary.unwinder()?, binary.address_of(mapping.offset_of(value))?),
                Err(_) if has_frame_pointers => (&self.frame_pointers, value),
                // Guessing without the file's tables would make up callers.
                Err(_) => return None,
            };
            value = self.walk.step(unwinder, own_address, is_return, read)?;
            is_return = true;
        }
        None
    }
}
