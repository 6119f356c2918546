//! A laid-out picture, for a program that paints it itself.

use super::{FlameGraph, Output};
use crate::color::{Background, Color, FADED_OPACITY};
use crate::error::{Result, Warning};
use crate::layout::{
    self, AXIS_HEIGHT, Emphasis, LABEL_INSET, MARGIN, RULE_OPACITY, Rectangle, SWATCH_SIZE, Scene,
};
use crate::model::{Amount, Decimal, Profile};
use crate::read::Frame;
use crate::tree::Description;
use crate::write::svg::Interactivity;

impl FlameGraph {
    /// Lays out the picture of a profile, which it borrows or takes. It also returns the warnings.
    ///
    /// The scene is what a static SVG shows. With [`Theme::Auto`](crate::Theme::Auto) it is light.
    pub fn scene(&self, profile: impl Into<Profile>) -> Result<(Scene, Vec<Warning>)> {
        let (profile, mut warnings) = self.arrange(profile.into(), Output::Svg.row().needs)?;
        let scene = self.picture(profile, Interactivity::Static, &mut warnings)?;
        Ok((scene, warnings))
    }
}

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

/// Paint the background, the patches, the texts and the [rectangles](Self::rectangles), in that order.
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
        let (y, fill) = (self.header.height - AXIS_HEIGHT, self.style.page(mode).muted);
        let height = self.height() - MARGIN - y;
        let rule = move |&x| Patch { x, y, width: 1.0, height, fill, opacity: RULE_OPACITY };
        swatches.chain(self.header.rules.iter().map(rule))
    }

    /// The heading, the caption, the words of the legend and the labels of an axis.
    pub fn texts(&self) -> impl Iterator<Item = Text<'_>> {
        let page = self.style.page(self.style.mode());
        self.header.texts.iter().map(move |layout::Text { x, y, size, emphasis, text }| Text {
            text,
            x: *x,
            y: *y,
            size: *size,
            is_bold: *emphasis == Emphasis::Title,
            color: if *emphasis == Emphasis::Muted { page.muted } else { page.text },
        })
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
        self.shade.fill(self.scene.style.mode())
    }

    /// How much of that colour shows. It is less than 1 while other frames are highlighted.
    pub fn opacity(&self) -> f32 {
        if self.faded { FADED_OPACITY } else { 1.0 }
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
            color: if self.faded { style.page(style.mode()).text } else { self.fill().ink() },
        })
    }

    /// Its whole name and its weight, in words.
    pub fn tooltip(&self) -> &str {
        &self.tooltip
    }

    /// The frame that it shows, unless it stands for several. The root is called `all`.
    pub fn frame(&self) -> Option<Frame> {
        let (tree, frame) = (&self.scene.tree, self.scene.tree.frame_at(self.placed.node));
        (self.placed.count == 1).then(|| Frame::described(tree.name_of(frame), frame))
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

impl Frame {
    pub(super) fn described(name: &str, frame: &Description) -> Self {
        Self {
            name: name.to_owned(),
            kind: Some(frame.kind),
            module: frame.module.clone(),
            file: frame.file.clone(),
            line: frame.line,
        }
    }
}
