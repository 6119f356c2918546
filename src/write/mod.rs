//! The outputs: one file or folder each. They spell out what earlier stages have decided.

pub mod file;
#[cfg(feature = "cli")]
pub mod folded;
#[cfg(feature = "cli")]
pub mod info;
#[cfg(feature = "png")]
pub mod png;
pub mod svg;
mod viewer;
