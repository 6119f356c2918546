//! Every limit on input and output. `docs/reference.md` lists the same figures.

/// The longest line, or run of lines that make one sample, in bytes.
pub const MAX_RECORD_BYTES: usize = 256 << 20;

/// The most bytes, after decompression, of a file that has to be in memory all at once.
pub const MAX_WHOLE_BYTES: u64 = 512 << 20;

/// The deepest call tree in a JSON format that nests each call inside its caller.
pub const MAX_NESTED_CALLS: usize = 5_000;

/// Digits after the decimal point that a weight keeps; the rest are rounded.
pub const MAX_WEIGHT_DECIMALS: u8 = 18;

/// The range of a picture's width, in pixels.
pub const PICTURE_WIDTHS: std::ops::RangeInclusive<u32> = 100..=100_000;

/// The range of one frame's height, in pixels.
pub const FRAME_HEIGHTS: std::ops::RangeInclusive<u32> = 1..=1_000;

/// The most calls of a trace that a report lists, and the most changes of fields.
pub const MAX_LISTED_CALLS: usize = 200_000;

/// The largest source file that a report quotes from.
pub const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The longest C++ name that a symbol is turned into. Beyond it, the symbol stays mangled.
pub const MAX_DEMANGLED_BYTES: usize = 256 << 10;

/// The most machine code of one function that is disassembled.
#[cfg(feature = "native")]
pub const MAX_FUNCTION_BYTES: u64 = 1 << 20;

/// The most pixels in a PNG. Each takes four bytes while it is drawn.
#[cfg(feature = "png")]
pub const MAX_PNG_PIXELS: u64 = 200_000_000;
