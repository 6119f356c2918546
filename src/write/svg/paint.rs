//! Colours as attributes, in one theme or in both.

use std::fmt;

use svg::Node;

use crate::color::{Color, Mode, Page, Shade, Theme};
use crate::layout::{Emphasis, Style};

/// With the `auto` theme, each element holds its light colour as a plain fill, which is all that
/// simple renderers see, and its dark one as a variable that this rule applies.
pub const AUTO_STYLE: &str = "@media screen and (prefers-color-scheme:dark){.flamesmith-auto .flamesmith-picture [style]{fill:var(--dark)}}";
pub const AUTO_CLASS: &str = "flamesmith-auto";

/// The colour of an element. It displays as attributes.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    fill: Color,
    dark: Option<Color>,
}

impl Paint {
    pub fn apply<N: Node>(self, mut node: N) -> N {
        node.assign("fill", self.fill.to_string());
        if let Some(dark) = self.dark {
            node.assign("style", format!("--dark:{dark}"));
        }
        node
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"fill="{}""#, self.fill)?;
        self.dark.map_or(Ok(()), |dark| write!(f, r#" style="--dark:{dark}""#))
    }
}

/// Gives colours in a picture's theme.
pub struct Painter<'a>(&'a Style);

impl<'a> Painter<'a> {
    pub fn new(style: &'a Style) -> Self {
        Self(style)
    }

    pub fn fill(&self, shade: Shade) -> Paint {
        self.paint(|mode| shade.fill(mode))
    }

    /// The fill of a frame, and the ink of its label.
    pub fn frame(&self, shade: Shade, is_faded: bool) -> [Paint; 2] {
        [0, 1].map(|part| self.paint(|mode| self.0.colors(shade, is_faded, mode)[part]))
    }

    pub fn ink(&self, emphasis: Emphasis) -> Paint {
        self.page(|page| if emphasis == Emphasis::Muted { page.muted } else { page.text })
    }

    pub fn page(&self, choose: impl Fn(Page) -> Color) -> Paint {
        self.paint(|mode| choose(self.0.page(mode)))
    }

    fn paint(&self, color: impl Fn(Mode) -> Color) -> Paint {
        match self.0.theme() {
            Theme::Light => Paint { fill: color(Mode::Light), dark: None },
            Theme::Dark => Paint { fill: color(Mode::Dark), dark: None },
            Theme::Auto => Paint { fill: color(Mode::Light), dark: Some(color(Mode::Dark)) },
        }
    }
}
