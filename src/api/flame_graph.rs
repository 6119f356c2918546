//! The options of every output, and the means to write one.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::Output;

use crate::compare::{Check, Limit};
use crate::error::{Error, Result, Warning};
use crate::layout::Style;
use crate::model::{Amount, Decimal, Profile};
use crate::summary::{Listing, Sort};
use crate::transform::Arrangement;
use crate::tree::Widths;
use crate::write::folded::Annotations;
use crate::write::report;
use crate::write::text::Screen;

/// The options of a picture or any other [`Output`], and the means to draw it.
///
/// [`Self::render`], [`Self::scene`] and [`Self::summarize`] borrow a profile or take it, as you
/// like. Taking it saves memory, because filters can then work in place.
#[derive(Clone, Debug)]
pub struct FlameGraph {
    pub(super) arrangement: Arrangement,
    pub(super) reversed: bool,
    pub(super) max_nodes: Option<usize>,
    pub(super) is_chart: bool,
    /// Without any, they are what is usual for the input.
    pub(super) widths: Option<Widths>,
    pub(super) limits: Vec<Limit>,
    /// One for each limit, in the copy that draws one profile.
    pub(super) checks: Vec<Check>,
    /// The amount of the whole width, if that is more than the sum.
    pub(super) total: Option<Decimal>,
    pub(super) style: Style,
    /// Where a palette map is read before each picture, and written after it.
    pub(super) palette_file: Option<PathBuf>,
    pub(super) annotations: Annotations,
    pub(super) report: report::Options,
    pub(super) listing: Listing,
    pub(super) screen: Screen,
    pub(super) interactive: bool,
    pub(super) is_strict: bool,
    pub(super) spares_palette_file: bool,
    /// A PNG's pixels for each of the picture's.
    #[cfg(feature = "png")]
    pub(super) scale: f32,
}

impl Default for FlameGraph {
    fn default() -> Self {
        Self {
            arrangement: Arrangement::default(),
            reversed: false,
            max_nodes: None,
            is_chart: false,
            widths: None,
            limits: Vec::new(),
            checks: Vec::new(),
            total: None,
            style: Style::default(),
            palette_file: None,
            annotations: Annotations::default(),
            report: report::Options::default(),
            listing: Listing::default(),
            screen: Screen::default(),
            interactive: true,
            is_strict: false,
            spares_palette_file: false,
            #[cfg(feature = "png")]
            scale: 1.0,
        }
    }
}

impl FlameGraph {
    /// An interactive picture in the light theme that fills its window.
    pub fn new() -> Self {
        Self::default()
    }

    /// Merges stacks from their innermost frames, to show who calls the hottest code. Folded stacks and
    /// pprof have no way to say so, and refuse it.
    #[must_use]
    pub fn reversed(mut self, reversed: bool) -> Self {
        self.reversed = reversed;
        self
    }

    /// Chooses whether an SVG has the viewer. Without it, it has no script and no hidden data.
    #[must_use]
    pub fn interactive(mut self, interactive: bool) -> Self {
        self.interactive = interactive;
        self
    }

    /// Keeps the host's name, the program's arguments and the home folders in paths. By default no
    /// output has them, and a home folder is spelt `~`.
    #[must_use]
    pub fn keep_private(mut self, keep: bool) -> Self {
        self.arrangement.keeps_private = keep;
        self
    }

    /// Sets how many frames a picture holds, beyond which the lightest are one "omitted" frame per
    /// caller. The default is 100,000 if it is interactive, and otherwise all.
    #[must_use]
    pub fn max_nodes(mut self, count: NonZeroUsize) -> Self {
        self.max_nodes = Some(count.get());
        self
    }

    /// Keeps the order of time, with a lane per thread. The profile has to have been read with
    /// [`ReadOptions::keep_order`](crate::ReadOptions::keep_order).
    #[must_use]
    pub fn flame_chart(mut self, is_chart: bool) -> Self {
        self.is_chart = is_chart;
        self
    }

    /// Gives the frames of a comparison their widths in the baseline, which shows what is gone.
    #[must_use]
    pub fn baseline_widths(self, of_baseline: bool) -> Self {
        self.widths(if of_baseline { Widths::Before } else { Widths::After })
    }

    /// Chooses the widths of a comparison. The default is [`Widths::Both`], except that an input which
    /// is a comparison by itself, such as folded stacks with two weights, has [`Widths::After`].
    #[must_use]
    pub fn widths(mut self, widths: Widths) -> Self {
        self.widths = Some(widths);
        self
    }

    /// Sets the weight of the whole width, if that is more than the sum.
    #[must_use]
    pub fn total(mut self, total: impl Into<Amount>) -> Self {
        self.total = Some(total.into().0);
        self
    }

    /// Adds `_[k]` to the kernel's frames in folded output.
    #[must_use]
    pub fn annotate_kernel(mut self, annotate: bool) -> Self {
        self.annotations.kernel = annotate;
        self
    }

    /// Adds `_[j]` to generated code in folded output.
    #[must_use]
    pub fn annotate_jit(mut self, annotate: bool) -> Self {
        self.annotations.jit = annotate;
        self
    }

    /// Leaves the functions with less than this share of the total, from 0 to 1, out of tables.
    #[must_use]
    pub fn min_function_share(mut self, share: f64) -> Self {
        (self.listing.least_share, self.report.least_function_share) = (share, share);
        self
    }

    /// Sets the most functions or causes in a table, in JSON and in Markdown, and the most lines in a tree.
    #[must_use]
    pub fn top(mut self, count: NonZeroUsize) -> Self {
        self.listing.top = Some(count.get());
        self
    }

    /// Chooses the order of the functions in a table, in JSON and in Markdown.
    #[must_use]
    pub fn sort(mut self, sort: Sort) -> Self {
        self.listing.sort = sort;
        self
    }

    /// Fits a table or a tree to a terminal of this size.
    #[must_use]
    pub fn terminal_size(mut self, columns: u16, rows: u16) -> Self {
        self.screen.size = Some((usize::from(columns).max(20), rows.into()));
        self
    }

    /// Chooses whether a table or a tree has the escape sequences that colour a terminal's text.
    #[must_use]
    pub fn terminal_colors(mut self, has_colors: bool) -> Self {
        self.screen.has_colors = has_colors;
        self
    }

    /// Leaves the callers and callees with less than this share of their function out of a report's
    /// graphs at first.
    #[must_use]
    pub fn min_callchain_share(mut self, share: f64) -> Self {
        self.report.least_chain_share = share;
        self
    }

    /// Links the functions of a report to their source. `{name}` stands for a function's name.
    #[must_use]
    pub fn source_url(mut self, template: impl Into<String>) -> Self {
        self.report.source_url = Some(template.into());
        self
    }

    /// Adds a folder from which a report may quote source files.
    #[must_use]
    pub fn source_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.report.source_folders.push(folder.into());
        self
    }

    /// Writes any output to `out`, which needs no buffer of its own. Returns the warnings of the
    /// profile, and then those of the filters.
    pub fn write(&self, profile: Profile, output: Output, out: impl Write) -> Result<Vec<Warning>> {
        self.render(profile, output)?.write(out)
    }

    /// The same for an SVG, without the warnings.
    pub fn write_svg(&self, profile: Profile, out: impl Write) -> Result<()> {
        self.write(profile, Output::Svg, out).map(drop)
    }

    /// Writes the [`Output`] that the extension of `path` stands for, such as `.svg` or `.html`.
    ///
    /// It is short for [`Self::save_as`], which also returns the warnings.
    pub fn save(&self, profile: Profile, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let unknown =
            || Error::invalid_option("no output has this extension").in_file(path.display());
        self.save_as(profile, Output::of_path(path).ok_or_else(unknown)?, path).map(drop)
    }

    /// Like [`Self::write`], to a file. If that fails, one that was already there stays as it was.
    pub fn save_as(
        &self,
        profile: Profile,
        output: Output,
        path: impl AsRef<Path>,
    ) -> Result<Vec<Warning>> {
        self.render(profile, output)?.save(path)
    }
}
