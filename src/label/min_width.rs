//! The narrowest frame that is drawn.

use std::str::FromStr;

use crate::error::Error;

/// The narrowest frame that is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MinWidth {
    /// So many pixels.
    Pixels(f64),
    /// So much of the whole width.
    Percent(f64),
}

impl MinWidth {
    /// In pixels, when all the frames together are `span` wide.
    pub(crate) fn pixels(self, span: f64) -> f64 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Percent(percent) => span * percent / 100.0,
        }
    }
}

/// Parses `0.5` or `0.5%`.
impl FromStr for MinWidth {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|n: &f64| n.is_finite() && *n >= 0.0);
        match text.strip_suffix('%') {
            Some(percent) => number(percent).filter(|&percent| percent <= 100.0).map(Self::Percent),
            None => number(text.trim_end_matches("px")).map(Self::Pixels),
        }
        .ok_or_else(|| {
            Error::invalid_option("expected a number of pixels, or a percentage such as 0.5%")
        })
    }
}
