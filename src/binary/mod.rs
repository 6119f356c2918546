//! Executables and other sources of symbols: finding them, naming addresses, and unwinding.

mod disassemble;
mod elf;
mod jit;
mod kernel;
mod locate;
mod plt;
mod ranges;
mod symbols;
mod unwind;

pub use elf::{Binary, Call};
pub use jit::JitCode;
pub use kernel::{KernelSymbols, is_running_kernel};
pub use locate::{BuildId, Lack, Locator, Wanted, modified, open_regular};
pub use ranges::RangeMap;
pub use symbols::SymbolTable;
pub use unwind::{Architecture, Unwinder, Walk};
