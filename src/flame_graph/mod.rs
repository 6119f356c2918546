//! The public API: the options of every output, and the means to write one.

mod filters;
mod output;
mod render;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub use output::Output;
pub use render::Drawing;

use crate::color::Theme;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::layout::Style;
use crate::model::{Decimal, Profile};
use crate::transform::{Arrangement, pattern};
use crate::tree::Side;
use crate::write::folded::Annotations;
use crate::write::{file, report};

/// The options of a picture or any other [`Output`], and the means to draw it.
///
/// Drawing consumes the profile, so that a large one is not held twice. Clone it to draw it again.
#[derive(Clone, Debug)]
pub struct FlameGraph {
    pub(crate) arrangement: Arrangement,
    pub(crate) reversed: bool,
    pub(crate) max_nodes: Option<usize>,
    pub(crate) is_chart: bool,
    /// The side of a comparison that gives the widths.
    pub(crate) widths: Side,
    /// The amount of the whole width, if that is more than the sum.
    pub(crate) total: Option<Decimal>,
    pub(crate) style: Style,
    /// Where the style's palette map is written once it has learnt a picture's names.
    pub(crate) palette_file: Option<PathBuf>,
    pub(crate) annotations: Annotations,
    pub(crate) report: report::Options,
    pub(crate) interactive: bool,
    /// A PNG's pixels for each of the picture's.
    #[cfg(feature = "png")]
    pub(crate) scale: f32,
}

impl Default for FlameGraph {
    fn default() -> Self {
        Self {
            arrangement: Arrangement::default(),
            reversed: false,
            max_nodes: None,
            is_chart: false,
            widths: Side::After,
            total: None,
            style: Style::default(),
            palette_file: None,
            annotations: Annotations::default(),
            report: report::Options::default(),
            interactive: true,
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

    /// Sets the heading.
    #[must_use]
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.style.title = Some(title.into());
        self
    }

    /// Sets a second line under the heading.
    #[must_use]
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.style.subtitle = subtitle.into();
        self
    }

    /// Fixes the width, in pixels. Drawing fails unless it is from 100 to 100,000.
    #[must_use]
    pub fn width(mut self, pixels: u32) -> Self {
        self.style.width = Some(pixels);
        self
    }

    /// Sets the colours.
    #[must_use]
    pub fn theme(mut self, theme: Theme) -> Self {
        self.style.theme = Some(theme);
        self
    }

    /// Draws downwards from a root at the top, as an icicle graph.
    #[must_use]
    pub fn inverted(mut self, inverted: bool) -> Self {
        self.style.inverted = inverted;
        self
    }

    /// Merges stacks from their innermost frames, to show who calls the hottest code.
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

    /// Sets how many frames a picture holds, beyond which the lightest are one "omitted" frame per
    /// caller. The default is 100,000 if it is interactive, and otherwise all.
    #[must_use]
    pub fn max_nodes(mut self, count: NonZeroUsize) -> Self {
        self.max_nodes = Some(count.get());
        self
    }

    /// Makes the frames whose names match a regular expression stand out.
    pub fn highlight(mut self, pattern: &str) -> Result<Self> {
        self.style.highlight = Some(pattern::compile(pattern)?);
        Ok(self)
    }

    /// Sets a PNG's pixels for each of the picture's. Drawing fails unless it is from 0.1 to 16.
    #[cfg(feature = "png")]
    #[must_use]
    pub fn scale(mut self, scale: f32) -> Self {
        self.scale = scale;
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
    pub fn baseline_widths(mut self, of_baseline: bool) -> Self {
        self.widths = if of_baseline { Side::Before } else { Side::After };
        self
    }

    /// Names the unit of the weights, in the plural.
    #[must_use]
    pub fn count_name(mut self, name: impl Into<String>) -> Self {
        self.style.count_name = Some(name.into());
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
        let (drawing, warnings) = self.render(profile, output)?;
        file::buffered(out, drawing).map_err(|cause| Error::io("write", &cause))?;
        Ok(warnings)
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
        let unknown = || {
            Error::new(ErrorKind::InvalidOption, "no output has this extension")
                .in_file(path.display())
        };
        self.save_as(profile, Output::of_path(path).ok_or_else(unknown)?, path).map(drop)
    }

    /// Like [`Self::write`], to a file. If that fails, one that was already there stays as it was.
    pub fn save_as(
        &self,
        profile: Profile,
        output: Output,
        path: impl AsRef<Path>,
    ) -> Result<Vec<Warning>> {
        let (drawing, warnings) = self.render(profile, output)?;
        file::replace(path.as_ref(), drawing)?;
        Ok(warnings)
    }
}
