//! The options of every output, and the means to write one.

use std::io::Write;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Output;
use crate::color::Color;
use crate::compare::{Check, Limit};
use crate::error::{Error, Result, Setting, Warning};
use crate::label::{MinWidth, OwnColors, Style};
use crate::model::{Amount, Profile};
use crate::names::Pattern;
use crate::read::Frame;
use crate::summary::TableOptions;
use crate::transform::Filters;
use crate::tree::{Description, Detail, Order, Widths};
use crate::write::folded::FoldedOptions;
use crate::write::report::ReportOptions;
use crate::write::text::Screen;

/// The options of a picture or any other [`Output`], and the means to draw it. The commonest have a
/// method, and all are fields:
///
/// ```
/// let mut graph = flamesmith::FlameGraph::new().title("Start-up").focus("parse")?;
/// graph.filters.hide.push("^tokio".parse()?);
/// graph.style.theme = Some(flamesmith::Theme::Dark);
/// # Ok::<(), flamesmith::Error>(())
/// ```
///
/// [`Self::render`], [`Self::scene`] and [`Self::summarize`] borrow a profile or take it, as you
/// like. Taking it saves memory, because filters can then work in place.
#[derive(Clone, Debug, Default)]
pub struct FlameGraph {
    /// Which samples and frames count.
    pub filters: Filters,
    /// Which tree is drawn of them.
    pub view: View,
    /// How a picture looks.
    pub style: Style,
    /// Which rows a table has.
    pub table: TableOptions,
    /// The terminal that a table or a tree is for.
    pub screen: Screen,
    /// What a report has besides the profile.
    pub report: ReportOptions,
    /// How folded text spells frames.
    pub folded: FoldedOptions,
    /// Keeps each name's colour from one picture to the next, like flamegraph.pl's `palette.map`.
    pub palette_file: Option<PaletteFile>,
    /// Makes a mark, a call-out or a zoom that matches nothing an error, and not a warning.
    pub is_strict: bool,
    /// A front end's names for the options that outputs mention, as a report's warnings do.
    pub setting_names: Option<fn(Setting) -> Option<&'static str>>,
    pub(super) limits: Vec<Limit>,
    /// What has come of those, once they have been checked.
    pub(super) checks: Vec<Check>,
}

/// Which tree a picture shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct View {
    /// Which frames are folded, where the user's own code can be told from the rest.
    pub detail: Detail,
    /// The order of the callees of a frame.
    pub order: Order,
    /// Merges stacks from their innermost frames, to show who calls the hottest code.
    pub is_reversed: bool,
    /// Keeps the order of time, with a lane per thread. The profile has to have been read with
    /// [`ReadOptions::keep_order`](crate::ReadOptions::keep_order).
    pub is_chart: bool,
    /// Leaves the viewer and its data out of an SVG.
    pub is_static: bool,
    /// How many frames it holds, beyond which the lightest are one "omitted" frame per caller. The
    /// default is 100,000 with the viewer, and otherwise all.
    pub max_nodes: Option<usize>,
    /// The widths of a comparison. The default is [`Widths::Both`], except that an input which is a
    /// comparison by itself, such as folded stacks with two weights, has [`Widths::After`].
    pub widths: Option<Widths>,
    /// The weight of the whole width, if that is more than the sum.
    pub total: Option<Amount>,
}

/// A palette map. Each picture reads it, if it exists.
#[derive(Clone, Debug)]
pub struct PaletteFile {
    /// Where it is.
    pub path: PathBuf,
    /// Whether each picture adds its new names to it.
    pub is_updated: bool,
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

    /// Keeps the samples with a frame that matches this [`Pattern`].
    pub fn focus(mut self, pattern: &str) -> Result<Self> {
        self.filters.focus.push(Pattern::new(pattern)?);
        Ok(self)
    }

    /// Makes one frame of each run in which a function calls itself.
    #[must_use]
    pub fn collapse_recursion(mut self, collapse: bool) -> Self {
        self.filters.collapse_recursion = collapse;
        self
    }

    /// Scales the baseline of a comparison to the total of the profile.
    #[must_use]
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.filters.normalize = normalize;
        self
    }

    /// Fixes the width, in pixels.
    #[must_use]
    pub fn width(mut self, pixels: u32) -> Self {
        self.style.width = Some(pixels);
        self
    }

    /// Sets the narrowest frame that is drawn.
    #[must_use]
    pub fn min_width(mut self, width: MinWidth) -> Self {
        self.style.min_width = width;
        self
    }

    /// Sets the mean width of a character, as a share of the font's size.
    #[must_use]
    pub fn font_width(mut self, share: f64) -> Self {
        self.style.glyph_width = share;
        self
    }

    /// Draws downwards from a root at the top, as an icicle graph.
    #[must_use]
    pub fn inverted(mut self, inverted: bool) -> Self {
        self.style.inverted = inverted;
        self
    }

    /// Names the unit of the weights, in the plural.
    #[must_use]
    pub fn count_name(mut self, name: impl Into<String>) -> Self {
        self.style.count_name = Some(name.into());
        self
    }

    /// Gives each frame the colour that `choose` returns, or the palette's where that is `None`.
    /// Labels get an ink that is legible on it, and there is no legend.
    ///
    /// ```
    /// use flamesmith::{Color, FlameGraph};
    ///
    /// let gold = Color::new(240, 190, 60);
    /// let graph = FlameGraph::new().color_with(move |frame| frame.name().starts_with("shop::").then_some(gold));
    /// ```
    #[must_use]
    pub fn color_with(
        mut self,
        choose: impl Fn(&Frame) -> Option<Color> + Send + Sync + 'static,
    ) -> Self {
        let choose = move |name: &str, frame: &Description| choose(&Frame::described(name, frame));
        self.style.own_colors = Some(Arc::new(OwnColors(AssertUnwindSafe(Box::new(choose)))));
        self
    }

    pub(super) fn name_of(&self, setting: Setting) -> Option<&'static str> {
        self.setting_names?(setting)
    }

    /// Writes any output to `out`, which needs no buffer of its own. Returns the warnings of the
    /// profile, and then those of the filters.
    pub fn write(&self, profile: Profile, output: Output, out: impl Write) -> Result<Vec<Warning>> {
        self.render(profile, output)?.write(out)
    }

    /// The same, to a file, in the [`Output`] that its extension stands for. If that fails, a file
    /// that was already there stays as it was.
    pub fn save(&self, profile: Profile, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        let path = path.as_ref();
        let unknown =
            || Error::invalid_option("no output has this extension").in_file(path.display());
        self.render(profile, Output::of_path(path).ok_or_else(unknown)?)?.save(path)
    }
}
