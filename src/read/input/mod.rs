//! Getting at an input's bytes, lines and values. Nothing here knows a format.

pub mod blocks;
pub mod colors;
pub mod json;
pub mod memo;
pub mod protobuf;
pub mod skipped;
pub mod source;
pub mod text;
