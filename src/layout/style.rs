//! The choices that shape a picture.

use std::collections::BTreeMap;

use regex::Regex;

use super::values::Measure;
use super::{FONT_FAMILY, GLYPH_WIDTH, MinWidth};
use crate::codec::picture::Attributes;
use crate::color::{Background, Color, Mode, Page, Palette, PaletteMap, Shade, Theme};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{FRAME_HEIGHTS, PICTURE_WIDTHS};
use crate::model::{Metric, Unit};
use crate::names::printable;

const DEFAULT_WIDTH: u32 = 1200;
const MAX_FONT_SIZE: f64 = 12.0;
/// Smaller text can't be read, so lower frames have no labels.
const MIN_FONT_SIZE: f64 = 6.0;

/// How a picture looks.
#[derive(Clone, Debug)]
pub struct Style {
    /// Without one, it says what sort of picture this is.
    pub title: Option<String>,
    pub subtitle: String,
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
    /// Without one, an interactive picture fills its window.
    pub width: Option<u32>,
    pub frame_height: u32,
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
    /// Overrules the palette, and learns from it.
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
            remarks: String::new(),
            name_type: String::new(),
            font_family: None,
            font_size: None,
            glyph_width: GLYPH_WIDTH,
            width: None,
            frame_height: 16,
            min_width: MinWidth::Pixels(0.5),
            count_name: None,
            inverted: false,
            theme: None,
            background: Background::default(),
            legend: true,
            highlight: None,
            palette: Palette::default(),
            seed: String::new(),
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
        let sizes = [
            ("width", self.picture_width(), PICTURE_WIDTHS),
            ("frame height", self.frame_height, FRAME_HEIGHTS),
        ];
        match sizes.into_iter().find(|(_, pixels, range)| !range.contains(pixels)) {
            Some((what, pixels, range)) => {
                let message = format!(
                    "the {what} must be {} to {} pixels, not {pixels}",
                    range.start(),
                    range.end()
                );
                Err(Error::new(ErrorKind::InvalidOption, message))
            }
            None => Ok(()),
        }
    }

    /// The same, with no character in its texts that an output can't hold.
    pub fn printable(mut self) -> Self {
        let optional = [&mut self.title, &mut self.count_name, &mut self.font_family];
        for text in optional.into_iter().flatten().chain([&mut self.subtitle, &mut self.name_type])
        {
            *text = printable(text).into_owned();
        }
        self.remarks = Vec::from_iter(self.remarks.lines().map(printable)).join("\n");
        self
    }

    /// How the weights of `metric` are put in words.
    pub fn measure(&self, metric: &Metric) -> Measure {
        let measure = Measure::of(metric);
        let renamed = self.count_name.as_deref().map(|name| Unit::count(&printable(name)));
        Measure { unit: renamed.unwrap_or(measure.unit), ..measure }
    }

    pub fn page(&self, mode: Mode) -> Page {
        let page = Page::new(mode, self.background);
        self.text_color.map_or(page, |color| Page { text: color, muted: color, ..page })
    }

    pub fn highlight_shade(&self) -> Shade {
        self.highlight_color.map_or(Shade::HIGHLIGHT, Shade::exact)
    }

    pub fn change_shade(&self, level: i8) -> Shade {
        Shade::of_change(if self.negate { -level } else { level })
    }

    pub fn font_family(&self) -> &str {
        self.font_family.as_deref().unwrap_or(FONT_FAMILY)
    }

    /// Whether any label may be wider than its columns, and so has to be clipped.
    pub fn clips_labels(&self) -> bool {
        self.font_family.is_some() || self.glyph_width < GLYPH_WIDTH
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
        let size = (f64::from(self.frame_height) * 0.75).floor().min(MAX_FONT_SIZE);
        self.font_size.or((size >= MIN_FONT_SIZE).then_some(size))
    }

    /// The height of a frame's rectangle, which leaves a line between rows if there is room.
    pub fn bar_height(&self) -> f64 {
        f64::from(self.frame_height - u32::from(self.frame_height > 3))
    }

    /// How far below the top of a frame its label's baseline is.
    pub fn baseline(&self) -> f64 {
        (self.bar_height() / 2.0 + self.font_size().unwrap_or(0.0) * 0.3).round()
    }
}
