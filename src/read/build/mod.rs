//! What several readers share in turning their records into stacks and samples.

pub mod calls;
pub mod inlining;
pub mod java_frame;
pub mod off_cpu;
pub mod parents;
pub mod perf_event;
pub mod site;
pub mod states;
