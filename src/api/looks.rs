//! The part of the public API that says how a picture looks.

use std::hash::BuildHasher;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::FlameGraph;
use crate::color::{Background, Color, Palette, PaletteMap, Theme};
use crate::error::{ErrorKind, Result};
use crate::layout::{MinWidth, OwnColors, attributes};
use crate::names::printable;
use crate::read::{Frame, side_files};
use crate::transform::pattern;
use crate::tree::Description;

/// Texts.
impl FlameGraph {
    /// Sets the heading.
    #[must_use]
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.style.title = Some(clean(title));
        self
    }

    /// Sets a second line under the heading.
    #[must_use]
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.style.subtitle = clean(subtitle);
        self
    }

    /// Sets a text that is stored in an SVG, and not drawn.
    #[must_use]
    pub fn notes(mut self, text: impl Into<String>) -> Self {
        self.style.remarks = Vec::from_iter(text.into().lines().map(printable)).join("\n");
        self
    }

    /// Names the unit of the weights, in the plural.
    #[must_use]
    pub fn count_name(mut self, name: impl Into<String>) -> Self {
        self.style.count_name = Some(clean(name));
        self
    }

    /// Sets a word before the name in the viewer's details, such as `Function:`.
    #[must_use]
    pub fn name_type(mut self, word: impl Into<String>) -> Self {
        self.style.name_type = clean(word);
        self
    }

    /// Chooses whether there is a legend.
    #[must_use]
    pub fn legend(mut self, has_legend: bool) -> Self {
        self.style.legend = has_legend;
        self
    }

    /// Has a label that must be cut keep its start, even if many others start alike.
    #[must_use]
    pub fn keep_label_starts(mut self, keep: bool) -> Self {
        self.style.keeps_label_starts = keep;
        self
    }

    /// Gives frames links, titles and attributes by their names, from a file in the format of
    /// flamegraph.pl's `--nameattr`.
    pub fn name_attributes(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let parsed = attributes::parse(&side_files::text(path)?);
        self.style.attributes = parsed.map_err(|error| error.in_file(path.display()))?;
        Ok(self)
    }
}

/// Sizes and fonts.
impl FlameGraph {
    /// Fixes the width, in pixels. Drawing fails unless it is from 100 to 100,000.
    #[must_use]
    pub fn width(mut self, pixels: u32) -> Self {
        self.style.width = Some(pixels);
        self
    }

    /// Sets one frame's height in pixels, from 1 to 1,000. The default is 16, or what the font needs.
    #[must_use]
    pub fn frame_height(mut self, pixels: u32) -> Self {
        self.style.frame_height = Some(pixels);
        self
    }

    /// Sets the narrowest frame that is drawn. The default is half a pixel.
    #[must_use]
    pub fn min_width(mut self, width: MinWidth) -> Self {
        self.style.min_width = width;
        self
    }

    /// Draws downwards from a root at the top, as an icicle graph.
    #[must_use]
    pub fn inverted(mut self, inverted: bool) -> Self {
        self.style.inverted = inverted;
        self
    }

    /// Sets the font of labels. The default is a monospace one.
    #[must_use]
    pub fn font_family(mut self, family: impl Into<String>) -> Self {
        self.style.font_family = Some(clean(family));
        self
    }

    /// Sets the size of labels in pixels, from 1 to 500. The default is 12, or what a frame has room for.
    #[must_use]
    pub fn font_size(mut self, pixels: f64) -> Self {
        self.style.font_size = Some(pixels);
        self
    }

    /// Sets the mean width of a character as a share of the font's size, from 0.05 to 5.
    #[must_use]
    pub fn font_width(mut self, share: f64) -> Self {
        self.style.glyph_width = share;
        self
    }

    /// Sets a PNG's pixels for each of the picture's. Drawing fails unless it is from 0.1 to 16.
    #[cfg(feature = "png")]
    #[must_use]
    pub fn scale(mut self, scale: f32) -> Self {
        self.scale = scale;
        self
    }
}

/// Colours.
impl FlameGraph {
    /// Sets the colours.
    #[must_use]
    pub fn theme(mut self, theme: Theme) -> Self {
        self.style.theme = Some(theme);
        self
    }

    /// Sets what is behind the frames.
    #[must_use]
    pub fn background(mut self, background: Background) -> Self {
        self.style.background = background;
        self
    }

    /// Chooses how frames get their colours.
    #[must_use]
    pub fn palette(mut self, palette: Palette) -> Self {
        self.style.palette = palette;
        self.arrangement.has_wakers = palette == Palette::Chain;
        self
    }

    /// Chooses among the colours of a classic palette by chance, and not by name alone.
    #[must_use]
    pub fn random_colors(mut self, is_random: bool) -> Self {
        let seed = || std::hash::RandomState::new().hash_one(()).to_string();
        self.style.seed = is_random.then(seed).unwrap_or_default();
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

    /// Keeps each name's colour from one picture to the next, in a file like flamegraph.pl's
    /// `palette.map`. Each picture reads it, if it exists, and writes it with its new names.
    pub fn palette_file(mut self, path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        read_palette_map(&path)?;
        self.palette_file = Some(path);
        Ok(self)
    }

    /// Makes the frames whose names match a regular expression stand out.
    pub fn highlight(mut self, pattern: &str) -> Result<Self> {
        self.style.highlight = Some(pattern::compile(pattern)?);
        Ok(self)
    }

    /// Sets the colour of the frames that a highlight or a search matches.
    #[must_use]
    pub fn highlight_color(mut self, color: Color) -> Self {
        self.style.highlight_color = Some(color);
        self
    }

    /// Sets the colour of the text around the frames.
    #[must_use]
    pub fn text_color(mut self, color: Color) -> Self {
        self.style.text_color = Some(color);
        self
    }

    /// Gives the frames edges of this colour.
    #[must_use]
    pub fn stroke_color(mut self, color: Color) -> Self {
        self.style.stroke_color = Some(color);
        self
    }

    /// Swaps the colours of what grew and what shrank in a comparison.
    #[must_use]
    pub fn negate(mut self, negate: bool) -> Self {
        self.style.negate = negate;
        self
    }
}

pub(super) fn clean(text: impl Into<String>) -> String {
    printable(&text.into()).into_owned()
}

/// A file that doesn't exist yet is an empty map.
pub(super) fn read_palette_map(path: &Path) -> Result<PaletteMap> {
    match side_files::text(path) {
        Err(error) if error.kind() == ErrorKind::Io(std::io::ErrorKind::NotFound) => {
            Ok(PaletteMap::default())
        }
        text => PaletteMap::parse(&text?).map_err(|error| error.in_file(path.display())),
    }
}
