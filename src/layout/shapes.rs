//! Making the items of a draw list, in the colours of a picture's theme.

use ahash::AHashMap;

use super::draw_list::{Paint, Patch, Text};
use crate::color::{Color, Mode, Shade, Theme};
use crate::label::Style;

/// How much a text or a line stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    Title,
    Normal,
    Muted,
}

impl Style {
    pub(super) fn paint(&self, color: impl Fn(Mode) -> Color) -> Paint {
        let in_dark = (self.theme() == Theme::Auto).then(|| color(Mode::Dark));
        Paint { color: color(self.mode()), in_dark }
    }

    pub(super) fn ink(&self, emphasis: Emphasis) -> Paint {
        self.paint(|mode| match emphasis {
            Emphasis::Muted => self.page(mode).muted,
            _ => self.page(mode).text,
        })
    }

    /// `y` is its baseline.
    pub(super) fn text(
        &self,
        [x, y]: [f64; 2],
        size: f64,
        emphasis: Emphasis,
        text: String,
    ) -> Text {
        let Paint { color, in_dark } = self.ink(emphasis);
        Text { text, x, y, size, is_bold: emphasis == Emphasis::Title, color, in_dark }
    }
}

/// The fills and inks that have been worked out so far. Converting a colour takes long.
#[derive(Default)]
pub struct FramePaints(AHashMap<(Shade, bool), [Paint; 2]>);

impl FramePaints {
    pub fn of(&mut self, style: &Style, shade: Shade, is_faded: bool) -> [Paint; 2] {
        let paint = |part: usize| style.paint(|mode| style.colors(shade, is_faded, mode)[part]);
        *self.0.entry((shade, is_faded)).or_insert_with(|| [0, 1].map(paint))
    }
}

impl Paint {
    pub fn patch(self, [x, y, width, height]: [f64; 4]) -> Patch {
        let (fill, in_dark) = (self.color, self.in_dark);
        Patch { x, y, width, height, radius: 0.0, fill, opacity: 1.0, in_dark }
    }
}
