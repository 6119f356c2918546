//! The stages joined up, as the public API.

mod changes;
mod draw;
mod figures;

mod flame_graph;
mod output;
mod picture;
mod render;
mod rendered;
mod scene;
mod summary;
pub mod support;

pub use changes::{Change, Growth};
pub use flame_graph::{FlameGraph, PaletteFile, View};
pub use output::Output;
pub use rendered::Rendered;
pub use scene::{LegendEntry, Scene};
pub use summary::{
    FunctionSummary, Neighbor, OwnFunctionSummary, StackSummary, Summary, ThreadSummary, Weight,
};
