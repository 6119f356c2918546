//! The table of outputs. Reading, arranging, the command's flags and its messages all go by it.

use std::path::Path;

use super::FlameGraph;
use super::rendered::Drawing;
use crate::error::{Result, Warning};
use crate::model::Needs;
use crate::read::ReadOptions;
use crate::transform::Arranged;

/// All that there is to know of one output.
pub(super) struct Row {
    name: &'static str,
    /// The first is the usual one.
    extensions: &'static [&'static str],
    /// Whether it is of any use on a terminal.
    is_text: bool,
    pub needs: Needs,
    pub draw: fn(&FlameGraph, Arranged, &mut Vec<Warning>) -> Result<Drawing>,
}

/// Declares the variants of [`Output`], each with its [`Row`].
macro_rules! outputs {
    ($(#[doc = $doc:literal] $(#[cfg($build:meta)])? $variant:ident => $row:expr,)*) => {
        /// The form in which a profile is written.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Output {
            $(#[doc = $doc] $(#[cfg($build)])? $variant,)*
        }

        impl Output {
            /// Every output of this build.
            pub const ALL: &[Self] = &[$($(#[cfg($build)])? Self::$variant,)*];

            pub(super) fn row(self) -> Row {
                match self {
                    $($(#[cfg($build)])? Self::$variant => $row,)*
                }
            }
        }
    };
}

outputs! {
    /// The picture, with or without its viewer.
    Svg => Row {
        name: "svg",
        extensions: &["svg"],
        is_text: false,
        needs: Needs::PICTURE,
        draw: FlameGraph::draw_svg,
    },
    /// The picture as pixels.
    #[cfg(feature = "png")]
    Png => Row {
        name: "png",
        extensions: &["png"],
        is_text: false,
        needs: Needs::PICTURE,
        draw: FlameGraph::draw_png,
    },
    /// A report in one file: overview, functions, flame graphs, source and calls.
    Html => Row {
        name: "html",
        extensions: &["html", "htm"],
        is_text: false,
        needs: Needs {
            chart: true,
            timeline: true,
            addresses: true,
            machine_code: true,
            wakers: true,
            all_metrics: true,
            ..Needs::SUMS
        },
        draw: FlameGraph::draw_report,
    },
    /// Folded stacks.
    Folded => Row {
        name: "folded",
        extensions: &["folded", "collapsed"],
        is_text: true,
        needs: Needs { recorded_spellings: true, ..Needs::SUMS },
        draw: FlameGraph::draw_folded,
    },
    /// The table of functions, for a terminal.
    Table => Row {
        name: "table",
        extensions: &["table"],
        is_text: true,
        needs: Needs { addresses: true, ..Needs::SUMS },
        draw: FlameGraph::draw_table,
    },
    /// The tables and the tree, for scripts.
    Json => Row {
        name: "json",
        extensions: &["json"],
        is_text: true,
        needs: Needs { addresses: true, ..Needs::SUMS },
        draw: FlameGraph::draw_json,
    },
    /// pprof's format, gzipped, with every metric.
    Pprof => Row {
        name: "pprof",
        extensions: &["pb.gz", "pprof"],
        is_text: false,
        needs: Needs { all_metrics: true, labels: true, defaults: false, ..Needs::SUMS },
        draw: FlameGraph::draw_pprof,
    },
    /// A short summary in Markdown, for a pull request.
    Markdown => Row {
        name: "markdown",
        extensions: &["md", "markdown"],
        is_text: true,
        needs: Needs { addresses: true, ..Needs::SUMS },
        draw: FlameGraph::draw_markdown,
    },
    /// The picture for print, with text that can be selected.
    #[cfg(feature = "pdf")]
    Pdf => Row {
        name: "pdf",
        extensions: &["pdf"],
        is_text: false,
        needs: Needs::PICTURE,
        draw: FlameGraph::draw_pdf,
    },
    /// The heaviest branches of the call tree, for a terminal.
    Tree => Row {
        name: "tree",
        extensions: &["tree"],
        is_text: true,
        needs: Needs { callers_of_focus: true, chart: false, ..Needs::PICTURE },
        draw: FlameGraph::draw_tree,
    },
    /// speedscope's format, with a profile for each thread.
    Speedscope => Row {
        name: "speedscope",
        extensions: &["speedscope.json"],
        is_text: true,
        needs: Needs { timeline: true, ..Needs::SUMS },
        draw: FlameGraph::draw_speedscope,
    },
}

impl Output {
    /// The output that a file of this name holds, by the longest extension that fits.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_ascii_lowercase();
        let fits =
            |extension: &&str| name.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.'));
        let length =
            |output: Self| output.row().extensions.iter().copied().find(fits).map(str::len);
        Self::ALL.iter().copied().filter(|&it| length(it).is_some()).max_by_key(|&it| length(it))
    }

    /// What the command's `--to` calls it.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The usual extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        self.row().extensions[0]
    }

    /// Whether it is text that a terminal can show.
    pub fn is_text(self) -> bool {
        self.row().is_text
    }
}

impl ReadOptions {
    /// Reads just what this output needs, as the command does. Another call adds another output.
    ///
    /// Without it, a profile serves every output, but a report has no times unless
    /// [`Self::keep_order`] says so.
    #[must_use]
    pub fn for_output(self, output: Output) -> Self {
        self.with_needs(output.row().needs)
    }
}
