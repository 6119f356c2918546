//! The encodings that both a reader and a writer have to know.

pub mod packed;
pub mod picture;
pub mod pprof;
