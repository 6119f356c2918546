//! A picture as rectangles, texts and lines. A painter spells them out, and decides nothing.

use crate::codec::picture::Attributes;
use crate::color::Color;
use crate::label::FontFile;

/// In the order in which they are painted. Lengths are in pixels, from the top left corner.
#[derive(Debug)]
pub struct DrawList {
    pub width: f64,
    pub height: f64,
    pub title: String,
    /// What a screen reader says of it.
    pub description: String,
    /// Text that is stored and not drawn.
    pub metadata: String,
    /// The colour that a painter without transparency takes the page for.
    pub page: Paint,
    pub label_font: LabelFont,
    /// The colour of the edges of frames, if they have any.
    pub stroke: Option<Color>,
    pub background: Option<Paint>,
    pub texts: Vec<Text>,
    pub patches: Vec<Patch>,
    pub rectangles: Vec<Rectangle>,
    pub leaders: Vec<Patch>,
    /// The texts of call-outs.
    pub notes: Vec<Text>,
}

#[derive(Debug)]
pub struct LabelFont {
    /// Without one, it is that of all other texts.
    pub family: Option<String>,
    /// For every text, where a painter embeds fonts.
    pub file: Option<FontFile>,
    pub size: f64,
    /// The width of a column, as a share of the size.
    pub column: f64,
    /// Whether any label may be wider than its columns, and so has to be clipped.
    pub may_overflow: bool,
}

/// A colour, and the one that replaces it if the picture follows a reader who prefers a dark theme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub color: Color,
    pub in_dark: Option<Color>,
}

/// One line of text in a [`Scene`](crate::Scene). Its font is a monospace one, unless another was
/// chosen for labels.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// What it says.
    pub text: String,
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
    pub(crate) in_dark: Option<Color>,
}

/// A plain area of colour in a [`Scene`](crate::Scene): a swatch of the legend, a line or a dot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    /// Its left edge.
    pub x: f64,
    /// Its top edge.
    pub y: f64,
    /// Its width.
    pub width: f64,
    /// Its height.
    pub height: f64,
    /// The radius of its corners.
    pub radius: f64,
    /// Its colour.
    pub fill: Color,
    /// How much of that colour shows, from 0 to 1.
    pub opacity: f32,
    pub(crate) in_dark: Option<Color>,
}

/// One drawn frame of a [`Scene`](crate::Scene), or one block of neighbours that are too narrow to draw.
#[derive(Clone, Debug)]
pub struct Rectangle {
    pub(crate) area: Patch,
    pub(crate) label: Option<Text>,
    pub(crate) tooltip: String,
    pub(crate) attributes: Option<Box<Attributes>>,
    /// Whether a painter with a viewer may leave out its tooltip, as one of very many slivers.
    pub(crate) is_sliver: bool,
}

impl Rectangle {
    /// Its left edge.
    pub fn x(&self) -> f64 {
        self.area.x
    }

    /// Its top edge.
    pub fn y(&self) -> f64 {
        self.area.y
    }

    /// Its width, less the gap to its neighbour.
    pub fn width(&self) -> f64 {
        self.area.width
    }

    /// Its height, less the gap to the next row.
    pub fn height(&self) -> f64 {
        self.area.height
    }

    /// Its colour.
    pub fn fill(&self) -> Color {
        self.area.fill
    }

    /// How much of that colour shows. It is less than 1 while other frames are highlighted.
    pub fn opacity(&self) -> f32 {
        self.area.opacity
    }

    /// Its name, shortened to fit, unless it has no room for one.
    pub fn label(&self) -> Option<&Text> {
        self.label.as_ref()
    }

    /// Its whole name and its weight, in words.
    pub fn tooltip(&self) -> &str {
        &self.tooltip
    }
}
