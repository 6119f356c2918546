//! The outputs: one file or folder each. They spell out what earlier stages have decided.

pub mod file;
pub mod folded;
#[cfg(any(feature = "pdf", feature = "png"))]
pub mod fonts;
pub mod info;
pub mod json;
pub mod markdown;
#[cfg(feature = "pdf")]
pub mod pdf;
#[cfg(feature = "png")]
pub mod png;
pub mod pprof;
pub mod report;
mod script;
pub mod speedscope;
pub mod svg;
pub mod text;
pub mod viewer;
