//! A flame graph renderer: a profile goes in, an interactive SVG comes out.
//!
//! ```
//! # let folder = tempfile::tempdir().unwrap();
//! # let (input, output) = (folder.path().join("perf.txt"), folder.path().join("graph.svg"));
//! # std::fs::write(&input, "main;parse 3\n").unwrap();
//! let profile = flamesmith::Profile::read(input)?;
//! let graph = flamesmith::FlameGraph::new().title("Start-up");
//! graph.save(profile, output)?;
//! # Ok::<(), flamesmith::Error>(())
//! ```
//!
//! | To | Start at |
//! | --- | --- |
//! | Read a profile | [`Profile::read`], [`Profile::from_bytes`], [`ReadOptions`] |
//! | Build one | [`Profile::add_sample`] |
//! | Ask for its figures | [`Profile::summary`] |
//! | Compare runs | [`ReadOptions::read_comparison`], [`ReadOptions::runs`], [`Summary::changes`] |
//! | Filter it and write any [`Output`] | [`FlameGraph`] |
//! | Paint it yourself | [`FlameGraph::scene`] |
//!
//! The format and the compression are recognised by content. Nothing here prints or exits: see
//! [`Error`] and [`Profile::warnings`].
//!
//! The default features are `cli`, for the `flamesmith` command, `native`, for `perf.data`
//! files and their symbols, `png`, `pdf`, and `tui`, for the command's viewer in a terminal.

// Some code is only reached from perf.data, or from a painter that embeds fonts.
#![cfg_attr(
    not(all(feature = "native", feature = "png", feature = "pdf")),
    allow(dead_code, unused_imports)
)]

// Each module imports only from those before it.
pub mod limits;

mod error;

mod parallel;

mod model;

mod codec;

mod names;

#[cfg(feature = "native")]
mod binary;

mod read;

mod transform;

mod tree;

mod summary;

mod compare;

mod color;

mod label;

mod layout;

mod write;

mod api;

pub use api::support::{files, text};
pub use api::{
    Change, FlameGraph, FunctionSummary, Growth, LegendEntry, Neighbor, Output, OwnFunctionSummary,
    PaletteFile, Rendered, Scene, StackSummary, Summary, ThreadSummary, View, Weight,
};
pub use color::{Background, Color, Palette, Theme, Tint};
pub use error::{Error, ErrorKind, Phrase, Position, Result, Setting, Warning, WarningKind};
pub use label::{MinWidth, Style};
pub use layout::{Bar, BarId, Patch, Rectangle, Text};
pub use model::{Amount, FrameKind, Grouping, Profile, Unit};
pub use names::Pattern;
pub use read::{Frame, Input, ReadOptions, Sample, format_names};
pub use summary::{Sort, TableOptions};
pub use transform::{Filters, Leaf, Root, Start};
pub use tree::{Detail, Order, Widths};
pub use write::folded::FoldedOptions;
pub use write::report::ReportOptions;
pub use write::text::Screen;
