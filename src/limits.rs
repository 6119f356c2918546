//! The limits on input and output. `docs/limits.md` lists the same figures.

/// The longest line, or run of lines that make one sample, in bytes.
pub const MAX_RECORD_BYTES: usize = 256 << 20;

/// The most bytes, after decompression, of a file that has to be in memory all at once.
pub const MAX_WHOLE_BYTES: u64 = 512 << 20;

/// The most frames in one stack.
pub const MAX_DEPTH: usize = 1_000_000;

// Each of the next four is reached within 2 GB.

/// The most distinct functions.
pub const MAX_FUNCTIONS: usize = 12_000_000;
/// The most bytes in all distinct names together.
pub const MAX_NAME_BYTES: usize = 500_000_000;

/// The most distinct pairs of a stack and a thread, in one metric.
pub const MAX_ROWS: usize = 12_000_000;

/// The most nodes in the tree of all stacks.
pub const MAX_NODES: usize = 50_000_000;

/// The deepest nesting of XML, and of calls in a JSON format that puts each inside its caller.
pub const MAX_NESTED_CALLS: usize = 5_000;

/// The longest C++ name that a symbol is turned into. Beyond it, the symbol stays mangled.
pub const MAX_DEMANGLED_BYTES: usize = 256 << 10;

/// Digits after the decimal point that a weight keeps; the rest are rounded.
pub const MAX_WEIGHT_DECIMALS: u8 = 18;

/// The range of a picture's width, in pixels.
pub const PICTURE_WIDTHS: std::ops::RangeInclusive<u32> = 100..=100_000;

/// The range of one frame's height, in pixels.
pub const FRAME_HEIGHTS: std::ops::RangeInclusive<u32> = 1..=1_000;

/// The range of a label's size in pixels.
pub const FONT_SIZES: std::ops::RangeInclusive<f64> = 1.0..=500.0;
/// The range of a character's width, as a share of that.
pub const GLYPH_WIDTHS: std::ops::RangeInclusive<f64> = 0.05..=5.0;

/// The range of a PNG's pixels for each of the picture's.
#[cfg(feature = "png")]
pub const PNG_SCALES: std::ops::RangeInclusive<f32> = 0.1..=16.0;

/// The most marks of one picture, and the most call-outs.
pub const MAX_ANNOTATIONS: usize = 50;

/// The most calls of a trace that a report lists, and the most changes of fields.
pub const MAX_LISTED_CALLS: usize = 200_000;

/// The largest source file that a report quotes from.
pub const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The most machine code of one function that is disassembled.
#[cfg(feature = "native")]
pub const MAX_FUNCTION_BYTES: u64 = 1 << 20;

/// The most pixels in a PNG. Each takes four bytes while it is drawn.
#[cfg(feature = "png")]
pub const MAX_PNG_PIXELS: u64 = 200_000_000;
