//! The colours of code: a hue for each package, and a strength for each origin.

use palette::convert::FromColorUnclamped;
use palette::{Clamp, IsWithinBounds, LinSrgb, Oklch, Srgb};

use super::{Color, Mode};
use crate::model::Origin;

/// How much a colour stands out from the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strength {
    Vivid,
    Soft,
    Pale,
    /// That of an allocated type, which is nobody's code.
    Type,
}

impl Strength {
    pub fn of(origin: Origin) -> Self {
        match origin {
            Origin::Own => Self::Vivid,
            Origin::Dependency => Self::Soft,
            Origin::Platform | Origin::Kernel => Self::Pale,
        }
    }

    /// Its lightness and chroma in Oklch, and how much lighter its yellows are, which would else be
    /// brown. On a dark page, weaker is darker.
    fn look(self, mode: Mode) -> (f64, f64, f64) {
        match (self, mode) {
            (Self::Vivid, Mode::Light) => (0.725, 0.165, 0.12),
            (Self::Soft, Mode::Light) => (0.825, 0.085, 0.055),
            (Self::Pale, Mode::Light) => (0.885, 0.048, 0.02),
            (Self::Type, Mode::Light) => (0.79, 0.125, 0.08),
            (Self::Vivid, Mode::Dark) => (0.735, 0.150, 0.10),
            (Self::Soft, Mode::Dark) => (0.525, 0.090, 0.01),
            (Self::Pale, Mode::Dark) => (0.41, 0.050, 0.02),
            (Self::Type, Mode::Dark) => (0.76, 0.110, 0.07),
        }
    }
}

/// Anything lighter is lost on a white page.
const LIGHTEST: f64 = 0.93;
const YELLOW: f64 = 100.0;
const YELLOW_WIDTH: f64 = 42.0;

/// `lighter` is added to the strength's own lightness.
pub fn fill(strength: Strength, hue: f64, lighter: f64, mode: Mode) -> Color {
    let (lightness, mut chroma, lift) = strength.look(mode);
    let from_yellow = ((hue - YELLOW + 180.0).rem_euclid(360.0) - 180.0) / YELLOW_WIDTH;
    let lightness = (lightness + lift * (-from_yellow * from_yellow).exp() + lighter).min(LIGHTEST);
    // Clipping would bend the hue, so the chroma gives way.
    loop {
        let color = LinSrgb::<f64>::from_color_unclamped(Oklch::new(lightness, chroma, hue));
        if color.is_within_bounds() || chroma < 0.01 {
            return Color(Srgb::<f64>::from_linear(color.clamp()).into_format());
        }
        chroma *= 0.94;
    }
}
