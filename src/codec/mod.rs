//! The encodings that several stages have to know.

pub mod cursor;
pub mod folded;
pub mod packed;
pub mod picture;
pub mod pprof;
pub mod speedscope;
pub mod step;
