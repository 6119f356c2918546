//! Executables and other sources of symbols: finding them, naming addresses, and unwinding.

mod build_id;
mod disassemble;
mod elf;
mod files;
mod jit;
mod kernel;
mod locate;
mod plt;
mod ranges;
mod symbols;
mod unwind;

pub use build_id::BuildId;
pub use elf::{Binary, Call};
pub use files::{modified, open_regular};
pub use jit::JitCode;
pub use kernel::{KernelSymbols, is_running_kernel};
pub use locate::{Lack, Locator, Wanted};
pub use ranges::RangeMap;
pub use symbols::SymbolTable;
pub use unwind::{Architecture, Unwinder, Walk};
