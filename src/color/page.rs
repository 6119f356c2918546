//! The colours of everything around the frames.

use std::str::FromStr;

use super::{Color, Mode};

/// What is behind the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Background {
    #[default]
    Plain,
    Transparent,
    /// A trace of a colour, in either theme.
    Tint {
        hue: f64,
        saturation: f64,
    },
    Exact(Color),
}

impl FromStr for Background {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let tint = |hue, saturation| Ok(Self::Tint { hue, saturation });
        match text.to_ascii_lowercase().as_str() {
            "none" | "transparent" => Ok(Self::Transparent),
            "yellow" => tint(100.0, 0.4),
            "blue" => tint(260.0, 0.4),
            "green" => tint(145.0, 0.25),
            "grey" | "gray" => tint(0.0, 0.0),
            hex => hex
                .parse()
                .map(Self::Exact)
                .or(Err("expected none, yellow, blue, green, grey or #rrggbb")),
        }
    }
}

impl Background {
    /// The mode that suits this background, if it is the same in both.
    pub fn mode(self) -> Option<Mode> {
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
            Background::Tint { hue, saturation } => Color::okhsl(hue, saturation, tint_lightness),
            Background::Exact(color) => color,
        };
        let text = background.legible(&[Color::hex(text)]);
        Self { background, text, muted: background.legible(&[Color::hex(muted), text]) }
    }
}
