//! The colours of everything around the frames.

use std::str::FromStr;

use super::{Color, Mode};
use crate::error::{Error, Result};

/// What is behind the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Background {
    /// The theme's own colour.
    #[default]
    Plain,
    /// Whatever the picture stands on.
    Transparent,
    /// A trace of yellow, in either theme.
    Yellow,
    /// A trace of blue.
    Blue,
    /// A trace of green.
    Green,
    /// A trace of grey.
    Grey,
    /// One colour. Unless a theme is chosen, it is the one that suits this colour.
    Exact(Color),
}

/// Parses `none`, `yellow`, `blue`, `green`, `grey` or `#rrggbb`.
impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.to_ascii_lowercase().as_str() {
            "none" | "transparent" => Self::Transparent,
            "yellow" => Self::Yellow,
            "blue" => Self::Blue,
            "green" => Self::Green,
            "grey" | "gray" => Self::Grey,
            hex => Self::Exact(hex.parse().map_err(|_| {
                Error::invalid_option("expected none, yellow, blue, green, grey or #rrggbb")
            })?),
        })
    }
}

impl Background {
    /// The mode that suits this background, if it is the same in both.
    pub(crate) fn mode(self) -> Option<Mode> {
        let Self::Exact(color) = self else { return None };
        let is_light = color.contrast(Color::BLACK) > color.contrast(Color::WHITE);
        Some(if is_light { Mode::Light } else { Mode::Dark })
    }
}

/// The colours of the page in one mode.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// For a transparent picture, what it is expected to stand on.
    pub background: Color,
    pub text: Color,
    /// Text of less importance.
    pub muted: Color,
}

impl Page {
    pub fn new(mode: Mode, background: Background) -> Self {
        let (plain, tint_lightness, text, muted) = match mode {
            Mode::Light => (0xffffff, 0.96, 0x1b1e24, 0x5a616d),
            Mode::Dark => (0x15171c, 0.12, 0xe8eaee, 0x9ea6b3),
        };
        let background = match background {
            Background::Plain | Background::Transparent => Color::hex(plain),
            Background::Yellow => Color::okhsl(100.0, 0.4, tint_lightness),
            Background::Blue => Color::okhsl(260.0, 0.4, tint_lightness),
            Background::Green => Color::okhsl(145.0, 0.25, tint_lightness),
            Background::Grey => Color::okhsl(0.0, 0.0, tint_lightness),
            Background::Exact(color) => color,
        };
        let text = background.legible(&[Color::hex(text)]);
        Self { background, text, muted: background.legible(&[Color::hex(muted), text]) }
    }
}
