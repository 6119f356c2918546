//! The choices that shape a picture.

use regex::Regex;

use super::MinWidth;
use crate::color::{Background, Mode, Theme};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{FRAME_HEIGHTS, PICTURE_WIDTHS};

const DEFAULT_WIDTH: u32 = 1200;
const MAX_FONT_SIZE: f64 = 12.0;
/// Smaller text can't be read, so lower frames have no labels.
const MIN_FONT_SIZE: f64 = 6.0;

/// How a picture looks.
#[derive(Clone, Debug)]
pub struct Style {
    pub title: String,
    pub subtitle: String,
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
}

impl Default for Style {
    fn default() -> Self {
        Self {
            title: "Flame Graph".to_owned(),
            subtitle: String::new(),
            width: None,
            frame_height: 16,
            min_width: MinWidth::Pixels(0.5),
            count_name: None,
            inverted: false,
            theme: None,
            background: Background::default(),
            legend: true,
            highlight: None,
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
        (size >= MIN_FONT_SIZE).then_some(size)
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
