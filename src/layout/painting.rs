//! A scene as shapes and texts, for a writer or another program to paint.

use super::header::{self, Emphasis};
use super::{LABEL_INSET, Rectangle, SWATCH_SIZE, Scene, Stroke};
use crate::color::{Background, Color};
use crate::model::{Amount, Decimal};

/// One line of text in a [`Scene`]. Its font is a monospace one, unless another was chosen for labels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Text<'a> {
    /// What it says.
    pub text: &'a str,
    /// Its left end.
    pub x: f64,
    /// Its baseline.
    pub y: f64,
    /// The size of its font.
    pub size: f64,
    /// Whether its font is bold.
    pub is_bold: bool,
    /// Its colour.
    pub color: Color,
}

/// A plain area of colour in a [`Scene`]: a swatch of the legend, or a line of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Its left edge.
    pub x: f64,
    /// Its top edge.
    pub y: f64,
    /// Its width.
    pub width: f64,
    /// Its height.
    pub height: f64,
    /// Its colour.
    pub fill: Color,
    /// How much of that colour shows, from 0 to 1.
    pub opacity: f32,
}

/// Paint the background, the patches, the texts, the [rectangles](Self::rectangles) and the leaders, in that order.
impl Scene {
    /// The colour behind everything, unless the picture is transparent.
    pub fn background(&self) -> Option<Color> {
        let page = self.style.page(self.style.mode());
        (self.style.background != Background::Transparent).then_some(page.background)
    }

    /// The swatches of the legend, and the lines of a chart's axis.
    pub fn patches(&self) -> impl Iterator<Item = Patch> {
        let mode = self.style.mode();
        let swatches = self.header.swatches.iter().map(move |swatch| Patch {
            x: swatch.x,
            y: swatch.y,
            width: SWATCH_SIZE,
            height: SWATCH_SIZE,
            fill: swatch.shade.fill(mode),
            opacity: 1.0,
        });
        swatches.chain(self.rules().map(|rule| self.patch(rule)))
    }

    /// The lines of call-outs, and the dots that show where deeper calls were cut off. They lie over the rectangles.
    pub fn leaders(&self) -> impl Iterator<Item = Patch> {
        self.overlay.strokes.iter().map(|&stroke| self.patch(stroke))
    }

    fn patch(&self, Stroke { x, y, width, height, emphasis, opacity }: Stroke) -> Patch {
        let page = self.style.page(self.style.mode());
        Patch {
            x,
            y,
            width,
            height,
            fill: if emphasis == Emphasis::Muted { page.muted } else { page.text },
            opacity,
        }
    }

    /// The heading, the caption, the words of the legend, the labels of an axis, and call-outs.
    pub fn texts(&self) -> impl Iterator<Item = Text<'_>> {
        let page = self.style.page(self.style.mode());
        self.header.texts.iter().chain(&self.overlay.texts).map(
            move |header::Text { x, y, size, emphasis, text }| Text {
                text,
                x: *x,
                y: *y,
                size: *size,
                is_bold: *emphasis == Emphasis::Title,
                color: if *emphasis == Emphasis::Muted { page.muted } else { page.text },
            },
        )
    }
}

impl Rectangle<'_> {
    /// Its left edge.
    pub fn x(&self) -> f64 {
        self.x
    }

    /// Its top edge.
    pub fn y(&self) -> f64 {
        self.y
    }

    /// Its width, less the gap to its neighbour.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// Its height, less the gap to the next row.
    pub fn height(&self) -> f64 {
        self.scene.style.bar_height()
    }

    /// Its colour.
    pub fn fill(&self) -> Color {
        self.scene.style.colors(self.shade, self.faded, self.scene.style.mode())[0]
    }

    /// How much of that colour shows. It is less than 1 while other frames are highlighted.
    pub fn opacity(&self) -> f32 {
        self.scene.style.opacity(self.faded)
    }

    /// Its name, shortened to fit, unless it has no room for one.
    pub fn label(&self) -> Option<Text<'_>> {
        let style = &self.scene.style;
        Some(Text {
            text: self.label.as_deref()?,
            x: self.x + LABEL_INSET,
            y: self.y + style.baseline(),
            size: style.font_size()?,
            is_bold: false,
            color: style.colors(self.shade, self.faded, style.mode())[1],
        })
    }

    /// Its whole name and its weight, in words.
    pub fn tooltip(&self) -> &str {
        &self.tooltip
    }

    /// How many frames lie between it and the root, counting itself. The root's depth is 0.
    pub fn depth(&self) -> usize {
        self.scene.tree.nodes[self.placed.node].depth as usize
    }

    /// The weight that its width stands for. In a chart of time, that is nanoseconds.
    pub fn amount(&self) -> Amount {
        Amount::new(Decimal { digits: self.placed.weight, ..self.scene.measure.step })
    }
}

impl std::fmt::Debug for Rectangle<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Rectangle");
        fields.field("x", &self.x).field("y", &self.y).field("width", &self.width);
        fields.field("tooltip", &self.tooltip).finish_non_exhaustive()
    }
}
