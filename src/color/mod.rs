//! From a frame's kind, package and origin to its fill and ink, in each theme.

mod classic;
mod code;
mod hues;
mod map;
mod page;
mod scheme;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use palette::color_difference::Wcag21RelativeContrast;
use palette::{FromColor, Okhsl, Srgb};

pub use classic::{Palette, Tint};
pub use code::Strength;
pub use hues::{Range, Wheel};
pub use map::PaletteMap;
pub use page::{Background, Page};
pub use scheme::Shade;

use crate::error::Error;

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Dark text on a white page.
    #[default]
    Light,
    /// Light text on a dark page.
    Dark,
    /// Whichever the reader's system prefers. Where that is unknown, as in a PNG, it is light.
    Auto,
}

/// What a [`Theme`] comes to when a picture is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Light,
    Dark,
}

/// The least contrast between any text and what is behind it (WCAG 2.1, level AA).
const MIN_CONTRAST: f32 = 4.5;

/// How much of its fill a frame keeps while others are highlighted.
pub const FADED_OPACITY: f32 = 0.3;

/// It has the most contrast that one colour can have with both white and nearly black.
pub const INK_FOR_ANY_PAGE: Color = Color::hex(0x757a83);

/// An sRGB colour. It displays as `#rrggbb`, the one notation that every renderer knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(Srgb<u8>);

impl Color {
    const BLACK: Self = Self::hex(0x000000);
    const WHITE: Self = Self::hex(0xffffff);

    /// The colour with these amounts of red, green and blue.
    pub const fn new(red: u8, green: u8, blue: u8) -> Self {
        Self(Srgb::new(red, green, blue))
    }

    /// Its amounts of red, green and blue.
    pub fn rgb(self) -> [u8; 3] {
        self.0.into()
    }

    /// The nearest of a terminal's 256 colours, but for the first 16, which its user chooses.
    pub fn ansi256(self) -> u8 {
        const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        let distance = |a: u8, b: u8| u32::from(a.abs_diff(b)).pow(2);
        let nearest = |part| (0..6).min_by_key(|&it| distance(part, LEVELS[it])).unwrap_or(0);
        let [red, green, blue] = self.rgb().map(nearest);
        let error =
            |other: [u8; 3]| (0..3).map(|it| distance(self.rgb()[it], other[it])).sum::<u32>();
        let in_cube = (
            error([red, green, blue].map(|it| LEVELS[it])),
            (16 + 36 * red + 6 * green + blue) as u8,
        );
        // A hue tells a package, so a grey has to be clearly nearer.
        let greys = (0..24).map(|step| (error([8 + 10 * step; 3]) * 2, 232 + step));
        greys.fold(in_cube, Ord::min).1
    }

    const fn hex(rgb: u32) -> Self {
        Self(Srgb::new((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8))
    }

    /// Parses `rgb(230,90,40)`.
    fn from_rgb_notation(text: &str) -> Option<Self> {
        let parts = text.trim().strip_prefix("rgb(")?.strip_suffix(')')?.split(',');
        let parts: Option<Vec<u8>> = parts.map(|part| part.trim().parse().ok()).collect();
        <[u8; 3]>::try_from(parts?).ok().map(|parts| Self(parts.into()))
    }

    /// Every colour in Okhsl is inside sRGB, so no hue is bent by clipping.
    fn okhsl(hue: f64, saturation: f64, lightness: f64) -> Self {
        Self(Srgb::from_color(Okhsl::new(hue, saturation, lightness)).into_format())
    }

    fn contrast(self, other: Self) -> f32 {
        self.0.into_format::<f32>().relative_contrast(other.0.into_format())
    }

    /// The first of `choices` that is legible on this colour, or else black or white.
    fn legible(self, choices: &[Self]) -> Self {
        let mut choices = choices.iter().chain(&[Self::BLACK]);
        *choices.find(|&&ink| self.contrast(ink) >= MIN_CONTRAST).unwrap_or(&Self::WHITE)
    }

    /// A grey of this perceived lightness, from 0 to 1.
    pub(crate) fn grey(lightness: f64) -> Self {
        Self::okhsl(0.0, 0.0, lightness)
    }

    /// What it looks like when it is faded over another.
    pub(crate) fn faded_on(self, page: Self) -> Self {
        let [own, page] = [self, page].map(|color| color.rgb().map(f32::from));
        Self(
            [0, 1, 2]
                .map(|part| (page[part] + (own[part] - page[part]) * FADED_OPACITY).round() as u8)
                .into(),
        )
    }

    /// The colour of a label on this fill.
    pub(crate) fn ink(self) -> Self {
        self.legible(&[Self::hex(0x14161a), Self::hex(0xf3f4f6)])
    }
}

/// Parses `#rrggbb` or `rgb(230,90,40)`.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.strip_prefix('#').filter(|digits| digits.is_ascii());
        let hex = digits.and_then(|digits| digits.parse().ok()).map(Self);
        hex.or_else(|| Self::from_rgb_notation(text))
            .ok_or_else(|| Error::invalid_option("expected #rrggbb"))
    }
}

impl Hash for Color {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.into_components().hash(state);
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:x}", self.0)
    }
}

#[cfg(test)]
mod tests;
