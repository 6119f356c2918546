//! The choices that shape a picture.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::names::Pattern;

use super::MinWidth;
use super::values::Measure;
use crate::codec::picture::Attributes;
use crate::color::{
    Background, Color, FADED_OPACITY, INK_FOR_ANY_PAGE, Mode, Page, Palette, PaletteMap, Shade,
    Theme,
};
use crate::error::{Error, Result};
use crate::limits::{FONT_SIZES, FRAME_HEIGHTS, GLYPH_WIDTHS, PICTURE_WIDTHS};
use crate::model::{Metric, Unit};
use crate::names::printable;
use crate::transform::Arranged;
use crate::tree::BarId;
use crate::tree::Description;

/// Monospace fonts, none of which is wider than [`GLYPH_WIDTH`].
pub const FONT_FAMILY: &str = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace";
/// The width of a column, as a share of the font size.
pub const GLYPH_WIDTH: f64 = 0.603;
const DEFAULT_WIDTH: u32 = 1200;
const DEFAULT_FRAME_HEIGHT: u32 = 16;
/// The size of a label, as a share of the height of its frame.
const FONT_SHARE: f64 = 0.75;
const MAX_FONT_SIZE: f64 = 12.0;
/// Smaller text can't be read, so lower frames have no labels.
const MIN_FONT_SIZE: f64 = 6.0;

/// A caller's own choice of a colour for a frame with this name.
pub type ChooseColor = dyn Fn(&str, &Description) -> Option<Color> + Send + Sync;

/// Nothing of ours is left half changed if it panics.
pub struct OwnColors(pub AssertUnwindSafe<Box<ChooseColor>>);

impl std::fmt::Debug for OwnColors {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("OwnColors")
    }
}

/// What an author says of the frames whose names match.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub pattern: Pattern,
    pub text: String,
}

#[derive(Clone)]
pub struct FontFile(pub Arc<Vec<u8>>);

impl std::fmt::Debug for FontFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("FontFile")
    }
}

/// How a picture looks. Drawing fails if a size is outside its [limits](crate::limits).
#[derive(Clone, Debug)]
pub struct Style {
    /// The heading. Without one, it says what the widths measure.
    pub title: Option<String>,
    /// A second line under that.
    pub subtitle: String,
    /// Replaces the lines that give the total, and what a comparison comes to.
    pub caption: Option<String>,
    /// Text that is stored in an SVG, and not drawn.
    pub notes: String,
    /// A word before the name in the viewer's details, such as `Function:`.
    pub name_type: String,
    /// Replaces the metric's unit, in the plural.
    pub count_name: Option<String>,
    /// Whether there is a legend.
    pub legend: bool,
    /// If there are any, the legend has only the lines with these headings, such as `Packages`.
    pub legend_sections: Vec<String>,

    /// In pixels. Without one, an interactive picture fills its window.
    pub width: Option<u32>,
    /// The most pixels that the whole picture may be high.
    pub max_height: Option<u32>,
    /// In pixels. The default is 16, or what the font needs.
    pub frame_height: Option<u32>,
    /// The narrowest frame that is drawn. The default is half a pixel.
    pub min_width: MinWidth,
    /// Whether the root is at the top, as in an icicle graph.
    pub inverted: bool,
    /// The widest frame that matches gets the whole width.
    pub zoom: Option<Pattern>,
    /// Overrules that. It has to be from a scene that the same filters made of the same profile.
    pub zoomed_bar: Option<BarId>,
    /// A PNG's pixels for each of the picture's.
    pub scale: f32,

    /// The font of labels. The default is a monospace one.
    pub font_family: Option<String>,
    /// In pixels. The default is 12, or what a frame has room for.
    pub font_size: Option<f64>,
    /// The mean width of a character, as a share of the font size.
    pub glyph_width: f64,
    /// Has a label that must be cut keep its start, even if many others start alike.
    pub keeps_label_starts: bool,

    /// Without one, it follows the background.
    pub theme: Option<Theme>,
    /// What is behind the frames.
    pub background: Background,
    /// How frames get their colours.
    pub palette: Palette,
    /// Changes which colour of a classic palette each name has.
    pub seed: String,
    /// Makes the frames that match stand out.
    pub highlight: Option<Pattern>,
    /// Whether growth is blue in a comparison, and not red.
    pub negate: bool,
    /// The colour of the text around the frames.
    pub text_color: Option<Color>,
    /// The colour of the frames that a highlight or a search matches.
    pub highlight_color: Option<Color>,
    /// Gives the frames edges of this colour.
    pub stroke_color: Option<Color>,

    pub(crate) marks: Vec<Annotation>,
    pub(crate) callouts: Vec<Annotation>,
    /// The font of a PNG or a PDF.
    pub(crate) font: Option<FontFile>,
    /// Overrule the palette.
    pub(crate) own_colors: Option<Arc<OwnColors>>,
    /// Overrules both, for the names that it has.
    pub(crate) palette_map: Option<PaletteMap>,
    /// By the name of the frames that get them.
    pub(crate) attributes: BTreeMap<String, Attributes>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            title: None,
            subtitle: String::new(),
            caption: None,
            marks: Vec::new(),
            callouts: Vec::new(),
            zoom: None,
            zoomed_bar: None,
            max_height: None,
            legend_sections: Vec::new(),
            font: None,
            notes: String::new(),
            scale: 1.0,
            name_type: String::new(),
            font_family: None,
            font_size: None,
            glyph_width: GLYPH_WIDTH,
            keeps_label_starts: false,
            width: None,
            frame_height: None,
            min_width: MinWidth::Pixels(0.5),
            count_name: None,
            inverted: false,
            theme: None,
            background: Background::default(),
            legend: true,
            highlight: None,
            palette: Palette::default(),
            seed: String::new(),
            own_colors: None,
            palette_map: None,
            negate: false,
            text_color: None,
            highlight_color: None,
            stroke_color: None,
            attributes: BTreeMap::new(),
        }
    }
}

impl Style {
    /// The same, with no character in its texts that an output can't hold.
    pub(crate) fn printable(&self) -> Self {
        let mut style = self.clone();
        let optional =
            [&mut style.title, &mut style.caption, &mut style.count_name, &mut style.font_family];
        for text in
            optional.into_iter().flatten().chain([&mut style.subtitle, &mut style.name_type])
        {
            *text = printable(text).into_owned();
        }
        Self { notes: Vec::from_iter(self.notes.lines().map(printable)).join("\n"), ..style }
    }

    /// For a report, whose reader chooses what it shows.
    pub(crate) fn without_zoom(self) -> Self {
        Self { zoom: None, zoomed_bar: None, ..self }
    }
    pub(crate) fn validate(&self) -> Result<()> {
        let pixels =
            |range: RangeInclusive<u32>| f64::from(*range.start())..=f64::from(*range.end());
        let min_width = match self.min_width {
            MinWidth::Pixels(width) => ("least width", width, 0.0..=f64::MAX, " pixels"),
            MinWidth::Percent(width) => ("least width", width, 0.0..=100.0, "%"),
        };
        let values = [
            ("width", self.picture_width().into(), pixels(PICTURE_WIDTHS), " pixels"),
            ("font size", self.font_size.unwrap_or(MAX_FONT_SIZE), FONT_SIZES, " pixels"),
            ("frame height", self.frame_height().into(), pixels(FRAME_HEIGHTS), " pixels"),
            ("width of a character", self.glyph_width, GLYPH_WIDTHS, " of the font size"),
            min_width,
        ];
        let Some((what, value, range, unit)) =
            values.into_iter().find(|(_, value, range, _)| !range.contains(value))
        else {
            return Ok(());
        };
        let range = match range.into_inner() {
            (least, f64::MAX) => format!("at least {least}"),
            (least, most) => format!("{least} to {most}"),
        };
        Err(Error::invalid_option(format!("the {what} must be {range}{unit}, not {value}")))
    }

    pub(crate) fn title_of(&self, profile: &Arranged, is_chart: bool) -> String {
        let given = self.title.as_deref().map(|title| printable(title).into_owned());
        given.unwrap_or_else(|| super::title::usual(profile, is_chart))
    }

    /// How the weights of `metric` are put in words.
    pub(crate) fn measure(&self, metric: &Metric) -> Measure {
        let measure = Measure::of(metric);
        let renamed = self.count_name.as_deref().map(|name| Unit::count(&printable(name)));
        Measure { unit: renamed.unwrap_or(measure.unit), ..measure }
    }

    pub(crate) fn page(&self, mode: Mode) -> Page {
        let page = Page::new(mode, self.background);
        let fits_any_page = self.background == Background::Transparent && self.theme.is_none();
        let color = self.text_color.or(fits_any_page.then_some(INK_FOR_ANY_PAGE));
        color.map_or(page, |color| Page { text: color, muted: color, ..page })
    }

    /// The fill of a frame, and the ink of its label. On an unknown page, fading must not rely on it.
    pub(crate) fn colors(&self, shade: Shade, is_faded: bool, mode: Mode) -> [Color; 2] {
        let (fill, page) = (shade.fill(mode), Page::new(mode, self.background));
        match is_faded {
            false => [fill, fill.ink()],
            true if self.background == Background::Transparent => {
                [fill.faded_on(page.background), page.text]
            }
            true => [fill, self.page(mode).text],
        }
    }

    /// How much of that fill shows.
    pub(crate) fn opacity(&self, is_faded: bool) -> f32 {
        if is_faded && self.background != Background::Transparent { FADED_OPACITY } else { 1.0 }
    }

    pub(crate) fn highlight_shade(&self) -> Shade {
        self.highlight_color.map_or(Shade::HIGHLIGHT, Shade::exact)
    }

    pub(crate) fn change_shade(&self, level: i8, is_tested: bool) -> Shade {
        let level = if self.negate { -level } else { level };
        if is_tested { Shade::of_change(level) } else { Shade::of_untested_change(level) }
    }

    pub(crate) fn font_family(&self) -> &str {
        self.font_family.as_deref().unwrap_or(FONT_FAMILY)
    }

    /// Whether any label may be wider than its columns, and so has to be clipped.
    pub(crate) fn clips_labels(&self) -> bool {
        self.font_family.is_some() || self.font.is_some() || self.glyph_width < GLYPH_WIDTH
    }

    pub(crate) fn frame_height(&self) -> u32 {
        let for_font = self.font_size.map_or(0, |size| (size / FONT_SHARE).ceil() as u32);
        self.frame_height.unwrap_or(for_font.max(DEFAULT_FRAME_HEIGHT))
    }

    /// The mode of a picture that can't follow its reader's preference.
    pub(crate) fn mode(&self) -> Mode {
        if self.theme() == Theme::Dark { Mode::Dark } else { Mode::Light }
    }

    /// Whether colours tell kinds and packages, so that a legend can explain them.
    pub(crate) fn colors_by_kind(&self) -> bool {
        self.has_kind_palette() && self.marks.is_empty()
    }

    /// Whether it would, but for its marks.
    pub(crate) fn has_kind_palette(&self) -> bool {
        self.palette == Palette::Kind && self.palette_map.is_none() && self.own_colors.is_none()
    }

    pub(crate) fn picture_width(&self) -> u32 {
        self.width.unwrap_or(DEFAULT_WIDTH)
    }

    pub(crate) fn theme(&self) -> Theme {
        let is_dark = self.background.mode() == Some(Mode::Dark);
        self.theme.unwrap_or(if is_dark { Theme::Dark } else { Theme::Light })
    }

    /// The size of labels, or `None` if frames are too low for any.
    pub(crate) fn font_size(&self) -> Option<f64> {
        let size = (f64::from(self.frame_height()) * FONT_SHARE).floor().min(MAX_FONT_SIZE);
        self.font_size.or((size >= MIN_FONT_SIZE).then_some(size))
    }

    /// The height of a frame's rectangle, which leaves a line between rows if there is room.
    pub(crate) fn bar_height(&self) -> f64 {
        f64::from(self.frame_height() - u32::from(self.frame_height() > 3))
    }

    /// How far below the top of a frame its label's baseline is.
    pub(crate) fn baseline(&self) -> f64 {
        (self.bar_height() / 2.0 + self.font_size().unwrap_or(0.0) * 0.3).round()
    }
}
