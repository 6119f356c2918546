//! Finding the callers in a copy of a thread's stack, as `--call-graph dwarf` records it.

use std::array::from_fn;

use framehop::aarch64::{CacheAarch64, PtrAuthMask, UnwindRegsAarch64, UnwinderAarch64};
use framehop::x86_64::{CacheX86_64, UnwindRegsX86_64, UnwinderX86_64};
use framehop::{ExplicitModuleSectionInfo, FrameAddress, Module, Unwinder as _};
use object::{Object, ObjectSection, ReadRef};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    Aarch64,
}

/// The unwinding tables of one binary. They use the file's own addresses, so every process that
/// has it mapped can share them.
pub enum Unwinder {
    X86_64(UnwinderX86_64<Vec<u8>>),
    Aarch64(UnwinderAarch64<Vec<u8>>),
}

impl Unwinder {
    /// One with no tables, which follows frame pointers.
    pub fn plain(architecture: Architecture) -> Self {
        match architecture {
            Architecture::X86_64 => Self::X86_64(UnwinderX86_64::new()),
            Architecture::Aarch64 => Self::Aarch64(UnwinderAarch64::new()),
        }
    }

    pub(super) fn of<'data, R: ReadRef<'data>>(file: &object::File<'data, R>) -> Option<Self> {
        let range = |name| {
            file.section_by_name(name)
                .map(|section| section.address()..section.address().saturating_add(section.size()))
        };
        let data = |name| Some(file.section_by_name(name)?.uncompressed_data().ok()?.into_owned());
        let index_address = range(".eh_frame_hdr").map_or(0, |range| range.start);
        let sections = ExplicitModuleSectionInfo {
            text_svma: range(".text"),
            got_svma: range(".got"),
            eh_frame_svma: range(".eh_frame"),
            eh_frame: data(".eh_frame"),
            eh_frame_hdr_svma: range(".eh_frame_hdr"),
            eh_frame_hdr: data(".eh_frame_hdr").filter(|index| is_sound(index, index_address)),
            debug_frame: data(".debug_frame"),
            ..Default::default()
        };
        let module = Module::new(String::new(), 0..u64::from(u32::MAX), 0, sections);
        let mut unwinder = Self::plain(match file.architecture() {
            object::Architecture::X86_64 => Architecture::X86_64,
            object::Architecture::Aarch64 => Architecture::Aarch64,
            _ => return None,
        });
        match &mut unwinder {
            Self::X86_64(unwinder) => unwinder.add_module(module),
            Self::Aarch64(unwinder) => unwinder.add_module(module),
        }
        Some(unwinder)
    }
}

/// Whether an `.eh_frame_hdr` is as linkers write it, with no entry before the start of `.eh_frame`.
/// gimli subtracts the two unchecked. Without this index, the unwinder makes its own.
fn is_sound(index: &[u8], address: u64) -> bool {
    // Version 1, and the encodings that make every number four bytes long.
    let [[1, 0x1b, 0x03, 0x3b], start, _count, entries @ ..] = index.as_chunks().0 else {
        return false;
    };
    // The start counts from its own place, and the entries from that of the index.
    let start = i64::from(i32::from_le_bytes(*start)) + 4;
    let mut places = entries.as_chunks().0.iter().map(|[_, place]| i32::from_le_bytes(*place));
    address.checked_add_signed(start).is_some()
        && address.checked_add(i32::MAX as u64).is_some()
        && places.all(|place| i64::from(place) >= start)
}

/// The registers of a walk up a stack, and the rules that earlier walks have worked out.
pub enum Walk {
    X86_64(UnwindRegsX86_64, [CacheX86_64; CACHES]),
    Aarch64(UnwindRegsAarch64, [CacheAarch64; CACHES]),
}

/// Each holds about 500 rules, and a compiler's stacks have many times as many addresses.
const CACHES: usize = 32;

impl Walk {
    pub fn new(architecture: Architecture) -> Self {
        match architecture {
            Architecture::X86_64 => {
                Self::X86_64(UnwindRegsX86_64::new(0, 0, 0), from_fn(|_| CacheX86_64::new()))
            }
            Architecture::Aarch64 => {
                Self::Aarch64(UnwindRegsAarch64::new(0, 0, 0), from_fn(|_| CacheAarch64::new()))
            }
        }
    }

    /// Starts from the registers that `register` gives by perf's numbers for them. Returns the
    /// program counter and the stack pointer.
    pub fn start(&mut self, register: impl Fn(u32) -> Option<u64>) -> Option<(u64, u64)> {
        match self {
            Self::X86_64(registers, _) => {
                let (bp, sp, ip) = (register(6)?, register(7)?, register(8)?);
                *registers = UnwindRegsX86_64::new(ip, sp, bp);
                Some((ip, sp))
            }
            Self::Aarch64(registers, _) => {
                let (fp, lr, sp, pc) = (register(29)?, register(30)?, register(31)?, register(32)?);
                // Return addresses may be signed in the bits above a process's 48.
                let mask = PtrAuthMask::from_max_known_address(u64::MAX >> 16);
                *registers = UnwindRegsAarch64::new_with_ptr_auth_mask(mask, lr, sp, fp);
                Some((pc, sp))
            }
        }
    }

    /// The caller of the function at `address`, if its tables say that the link register still holds
    /// that. Such a function has made no frame, so a walk by frame pointers misses its caller.
    pub fn caller_of_leaf(
        &mut self,
        unwinder: &Unwinder,
        address: u64,
        register: impl Fn(u32) -> Option<u64>,
    ) -> Option<u64> {
        const LINK: u32 = 30;
        /// No memory is read, so any value that doesn't end the walk will do for the others.
        const ANY_POINTER: u64 = 1 << 32;
        let link = register(LINK).filter(|_| matches!(self, Self::Aarch64(..)))?;
        self.start(|number| Some(if number == LINK { link } else { ANY_POINTER }))?;
        self.step(unwinder, address, false, |_| None)
    }

    /// If the walk has come to where a signal handler returns, goes on from the code that the signal
    /// interrupted, and returns its address. The tables for that need more registers than are kept.
    pub fn step_over_signal(&mut self, read: impl Fn(u64) -> Option<u64>) -> Option<u64> {
        let Self::X86_64(registers, _) = self else { return None };
        // The kernel's `ucontext` is at the stack pointer, and is known by its fixed fields.
        let word = |index: u64| read(registers.sp().checked_add(8 * index)?);
        let (flags, link, segments) = (word(0)?, word(1)?, word(23)?);
        if flags >= 8 || link != 0 || segments & 0xffff != 0x33 {
            return None;
        }
        let (bp, sp, ip) = (word(15)?, word(20)?, word(21)?);
        *registers = UnwindRegsX86_64::new(ip, sp, bp);
        Some(ip)
    }

    /// Steps out of the function at `address`, as its file numbers it, and returns where it returns to.
    pub fn step(
        &mut self,
        unwinder: &Unwinder,
        address: u64,
        is_return: bool,
        read: impl Fn(u64) -> Option<u64>,
    ) -> Option<u64> {
        let cache = address as usize % CACHES;
        let address = if is_return {
            FrameAddress::from_return_address(address)?
        } else {
            FrameAddress::from_instruction_pointer(address)
        };
        let mut read = |address| read(address).ok_or(());
        let caller = match (self, unwinder) {
            (Self::X86_64(registers, caches), Unwinder::X86_64(unwinder)) => {
                unwinder.unwind_frame(address, registers, &mut caches[cache], &mut read)
            }
            (Self::Aarch64(registers, caches), Unwinder::Aarch64(unwinder)) => {
                unwinder.unwind_frame(address, registers, &mut caches[cache], &mut read)
            }
            _ => return None,
        };
        caller.ok()?.filter(|&caller| caller != 0)
    }
}
