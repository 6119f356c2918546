//! What several readers share in turning their records into stacks and samples.

mod builder;
pub mod call_graph;
pub mod calls;
pub mod cautions;
pub mod dotnet;
pub mod folded_frame;
pub mod go_stacks;
pub mod inlining;
pub mod java_frame;
pub mod kernel_frames;
pub mod labels;
pub mod off_cpu;
pub mod parents;
pub mod perf_event;
pub mod site;
pub mod spans;
pub mod states;
pub mod stored_lines;

pub use builder::{Builder, Clock};

/// The outermost frame of a stack that was deeper than its recorder keeps.
pub const TRUNCATED: &str = "[truncated]";
