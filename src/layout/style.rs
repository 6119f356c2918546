//! The choices that shape a picture.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use regex::Regex;

use super::values::Measure;
use super::{BarId, FONT_FAMILY, GLYPH_WIDTH, MinWidth};
use crate::codec::picture::Attributes;
use crate::color::{
    Background, Color, FADED_OPACITY, INK_FOR_ANY_PAGE, Mode, Page, Palette, PaletteMap, Shade,
    Theme,
};
use crate::error::{Error, Result};
use crate::limits::{FONT_SIZES, FRAME_HEIGHTS, GLYPH_WIDTHS, PICTURE_WIDTHS};
use crate::model::{Metric, Unit};
use crate::transform::Arranged;
use crate::tree::Description;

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
pub struct Remark {
    pub pattern: Regex,
    pub text: String,
}

#[derive(Clone)]
pub struct FontFile(pub Arc<Vec<u8>>);

impl std::fmt::Debug for FontFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("FontFile")
    }
}

/// How a picture looks. Its texts hold no character that an output can't.
#[derive(Clone, Debug)]
pub struct Style {
    /// Without one, it says what sort of picture this is.
    pub title: Option<String>,
    pub subtitle: String,
    /// Replaces the lines that give the total, and what a comparison comes to.
    pub caption: Option<String>,
    pub marks: Vec<Remark>,
    pub callouts: Vec<Remark>,
    pub zoom: Option<Regex>,
    /// Overrules that.
    pub zoomed_bar: Option<BarId>,
    pub max_height: Option<u32>,
    /// If there are any, the legend has only the sections with these headings.
    pub legend_sections: Vec<String>,
    /// The font of a PNG or a PDF.
    pub font: Option<FontFile>,
    /// Text that is stored and not drawn.
    pub remarks: String,
    /// The word before a name in the details.
    pub name_type: String,
    /// The font of labels, if it is not ours.
    pub font_family: Option<String>,
    /// Without one, it follows the height of a frame.
    pub font_size: Option<f64>,
    /// The width of a label's columns, as a share of the font size.
    pub glyph_width: f64,
    pub keeps_label_starts: bool,
    /// Without one, an interactive picture fills its window.
    pub width: Option<u32>,
    /// Without one, it is what the font needs.
    pub frame_height: Option<u32>,
    pub min_width: MinWidth,
    /// Replaces the metric's unit.
    pub count_name: Option<String>,
    /// Whether the root is at the top.
    pub inverted: bool,
    /// Without one, it follows the background.
    pub theme: Option<Theme>,
    pub background: Background,
    pub legend: bool,
    pub highlight: Option<Regex>,
    pub palette: Palette,
    /// Changes which shade of its family each name has.
    pub seed: String,
    /// Overrule the palette.
    pub own_colors: Option<Arc<OwnColors>>,
    /// Overrules both, for the names that it has.
    pub palette_map: Option<PaletteMap>,
    /// Whether growth is blue in a comparison, and not red.
    pub negate: bool,
    /// Overrule the theme's colours of the page's text, of matches, and of frames' edges.
    pub text_color: Option<Color>,
    pub highlight_color: Option<Color>,
    pub stroke_color: Option<Color>,
    /// By the name of the frames that get them.
    pub attributes: BTreeMap<String, Attributes>,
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
            remarks: String::new(),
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
    pub fn validate(&self) -> Result<()> {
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

    pub fn title_of(&self, profile: &Arranged, is_chart: bool) -> String {
        self.title.clone().unwrap_or_else(|| super::title::usual(profile, is_chart))
    }

    /// How the weights of `metric` are put in words.
    pub fn measure(&self, metric: &Metric) -> Measure {
        let measure = Measure::of(metric);
        let renamed = self.count_name.as_deref().map(Unit::count);
        Measure { unit: renamed.unwrap_or(measure.unit), ..measure }
    }

    pub fn page(&self, mode: Mode) -> Page {
        let page = Page::new(mode, self.background);
        let fits_any_page = self.background == Background::Transparent && self.theme.is_none();
        let color = self.text_color.or(fits_any_page.then_some(INK_FOR_ANY_PAGE));
        color.map_or(page, |color| Page { text: color, muted: color, ..page })
    }

    /// The fill of a frame, and the ink of its label. On an unknown page, fading must not rely on it.
    pub fn colors(&self, shade: Shade, is_faded: bool, mode: Mode) -> [Color; 2] {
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
    pub fn opacity(&self, is_faded: bool) -> f32 {
        if is_faded && self.background != Background::Transparent { FADED_OPACITY } else { 1.0 }
    }

    pub fn highlight_shade(&self) -> Shade {
        self.highlight_color.map_or(Shade::HIGHLIGHT, Shade::exact)
    }

    pub fn change_shade(&self, level: i8, is_tested: bool) -> Shade {
        let level = if self.negate { -level } else { level };
        if is_tested { Shade::of_change(level) } else { Shade::of_untested_change(level) }
    }

    pub fn font_family(&self) -> &str {
        self.font_family.as_deref().unwrap_or(FONT_FAMILY)
    }

    /// Whether any label may be wider than its columns, and so has to be clipped.
    pub fn clips_labels(&self) -> bool {
        self.font_family.is_some() || self.font.is_some() || self.glyph_width < GLYPH_WIDTH
    }

    pub fn frame_height(&self) -> u32 {
        let for_font = self.font_size.map_or(0, |size| (size / FONT_SHARE).ceil() as u32);
        self.frame_height.unwrap_or(for_font.max(DEFAULT_FRAME_HEIGHT))
    }

    /// The mode of a picture that can't follow its reader's preference.
    pub fn mode(&self) -> Mode {
        if self.theme() == Theme::Dark { Mode::Dark } else { Mode::Light }
    }

    /// Whether colours tell kinds and packages, so that a legend can explain them.
    pub fn colors_by_kind(&self) -> bool {
        self.palette == Palette::Kind
            && self.marks.is_empty()
            && self.palette_map.is_none()
            && self.own_colors.is_none()
    }

    pub fn picture_width(&self) -> u32 {
        self.width.unwrap_or(DEFAULT_WIDTH)
    }

    pub fn theme(&self) -> Theme {
        let is_dark = self.background.mode() == Some(Mode::Dark);
        self.theme.unwrap_or(if is_dark { Theme::Dark } else { Theme::Light })
    }

    /// The size of labels, or `None` if frames are too low for any.
    pub fn font_size(&self) -> Option<f64> {
        let size = (f64::from(self.frame_height()) * FONT_SHARE).floor().min(MAX_FONT_SIZE);
        self.font_size.or((size >= MIN_FONT_SIZE).then_some(size))
    }

    /// The height of a frame's rectangle, which leaves a line between rows if there is room.
    pub fn bar_height(&self) -> f64 {
        f64::from(self.frame_height() - u32::from(self.frame_height() > 3))
    }

    /// How far below the top of a frame its label's baseline is.
    pub fn baseline(&self) -> f64 {
        (self.bar_height() / 2.0 + self.font_size().unwrap_or(0.0) * 0.3).round()
    }
}
