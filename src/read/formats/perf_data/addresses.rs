//! The addresses of a sample's stack: those that the kernel followed, and those still to be unwound.

use super::events::Sample;
use super::modules::{Address, Modules};
use super::processes::Mapping;
use crate::binary::{Architecture, RangeMap, Unwinder, Walk};
use crate::codec::cursor::Cursor;

/// Values from here up are no addresses, but say whose the next ones are.
const CONTEXT_MARKS: u64 = -4095_i64 as u64;
const USER_MARK: u64 = -512_i64 as u64;
/// The next value is a cookie, and the user's part of the chain follows in a record of its own.
const DEFERRED_MARK: u64 = -640_i64 as u64;

/// A stack dump is at most 64 KiB, so only a damaged table could lead further.
const MAX_UNWOUND_FRAMES: usize = 8192;

/// Lists the addresses that a sample holds, innermost first. Returns the cookie of those that are
/// still to come, if there are any.
pub fn recorded(
    sample: &Sample,
    is_kernel: bool,
    is_simpleperf: bool,
    addresses: &mut Vec<Address>,
) -> Option<u64> {
    let own = Address { value: sample.ip, is_kernel, is_return: false };
    addresses.clear();
    let cookie = add_chain(sample.chain.unwrap_or_default(), is_kernel, addresses);
    // A chain starts with the sample's own address, unless `--user-callchains` has left out the
    // kernel's part. perf trusts the rest; simpleperf checks.
    let lacks_own = |first: &Address| {
        is_kernel && !first.is_kernel || is_simpleperf && first.value != own.value
    };
    if addresses.first().map_or(is_kernel || cookie.is_none(), lacks_own) {
        addresses.insert(0, own);
    }
    add_branch_calls(sample, addresses);
    cookie
}

/// Appends a call chain, and returns the cookie at its end, if it has one.
pub fn add_chain(chain: Cursor, mut is_kernel: bool, addresses: &mut Vec<Address>) -> Option<u64> {
    let (mut values, mut is_return) = (chain.all_words(), false);
    while let Some(value) = values.next() {
        match value {
            DEFERRED_MARK => return values.next(),
            CONTEXT_MARKS.. => (is_kernel, is_return) = (value != USER_MARK, false),
            _ => {
                addresses.push(Address { value, is_kernel, is_return });
                is_return = true;
            }
        }
    }
    None
}

/// With `--call-graph lbr`, the processor has kept the user's calls. They replace what the kernel
/// guessed from frame pointers, which is only right about the innermost address.
fn add_branch_calls(sample: &Sample, addresses: &mut Vec<Address>) {
    let Some((_, innermost_entry)) = sample.calls().next() else { return };
    // A kernel thread has no user part, and the records are left over from another thread.
    let Some(first_user) = addresses.iter().position(|address| !address.is_kernel) else { return };
    let user = |value| Address { value, is_kernel: false, is_return: false };
    let innermost =
        Some(addresses[first_user].value).filter(|&value| value != 0).unwrap_or(innermost_entry);
    addresses.truncate(first_user);
    addresses.push(user(innermost));
    addresses.extend(sample.calls().map(|(from, _)| user(from)));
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

    /// Adds the caller of an innermost user function that has made no frame, as on AArch64 it need not.
    pub fn add_caller_of_leaf(
        &mut self,
        sample: &Sample,
        space: &RangeMap<Mapping>,
        modules: &Modules,
        addresses: &mut Vec<Address>,
    ) -> Option<()> {
        let index = addresses.iter().position(|address| !address.is_kernel)?;
        let (leaf, mapping) = (addresses[index].value, space.get(addresses[index].value)?);
        let binary = modules.binary(mapping.module).ok()?;
        let own_address = binary.address_of(mapping.offset_of(leaf))?;
        let value = self
            .walk
            .caller_of_leaf(binary.unwinder()?, own_address, |number| sample.register(number))?;
        if addresses.get(index + 1).is_none_or(|next| next.value != value) {
            addresses.insert(index + 1, Address { value, is_kernel: false, is_return: true });
        }
        Some(())
    }

    /// Replaces the user addresses with all that can be unwound.
    pub fn extend(
        &mut self,
        sample: &Sample,
        space: &RangeMap<Mapping>,
        modules: &Modules,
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

            let (unwinder, own_address) = match modules.binary(mapping.module) {
                Ok(binary) => (binary.unwinder()?, binary.address_of(mapping.offset_of(value))?),
                Err(_) if modules.has_no_file(mapping) => (&self.frame_pointers, value),
                // Guessing without the file's tables would make up callers.
                Err(_) => return None,
            };
            value = self.walk.step(unwinder, own_address, is_return, read)?;
            is_return = true;
        }
        None
    }
}
