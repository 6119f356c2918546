//! The stages joined up, as the public API. The command uses nothing else to read and to draw.

mod changes;
mod figures;
mod filters;
mod flame_graph;
mod looks;
mod output;
mod render;
mod rendered;
mod scene;
mod summary;

pub use changes::{Change, Growth};
pub use flame_graph::FlameGraph;
pub use output::Output;
pub use rendered::{Drawing, Rendered};
pub use summary::{FunctionSummary, Neighbor, StackSummary, Summary, ThreadSummary, Weight};
