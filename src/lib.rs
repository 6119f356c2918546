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

// Some code is only reached from the command line, or from perf.data.
#![cfg_attr(
    not(all(
        feature = "cli",
        feature = "native",
        feature = "png",
        feature = "pdf",
        feature = "tui"
    )),
    allow(dead_code, unused_imports)
)]

// Each module imports only from those before it.
mod limits;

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

mod layout;

mod write;

mod api;

#[cfg(feature = "tui")]
mod tui;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use api::{
    Change, FlameGraph, FunctionSummary, Growth, Neighbor, Output, Rendered, StackSummary, Summary,
    ThreadSummary, Weight,
};
pub use color::{Background, Color, Palette, Theme, Tint};
pub use error::{Error, ErrorKind, Result, Warning};
pub use layout::{Bar, BarId, LegendEntry, MinWidth, Patch, Rectangle, Scene, Text};
pub use model::{Amount, FrameKind, Grouping, Profile, Unit};
pub use read::{Frame, Input, ReadOptions, Sample};
pub use summary::Sort;
pub use transform::{Leaf, Root};
pub use tree::Widths;
