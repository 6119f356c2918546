//! From a tree to a [`Scene`], in which every position, label and colour is settled.

mod header;
pub mod label;
mod legend;
mod place;
mod style;
pub mod values;

pub use header::{Emphasis, Header, SWATCH_SIZE};
pub use legend::{Section, Subject};
pub use place::{MAX_BLOCK_SHARE, MinWidth};
pub use style::Style;

use self::place::Placed;
use self::values::{Measure, percent};
use crate::color::Shade;
use crate::names::{self, Shortening, java};
use crate::profile::{FrameKind, Profile, Unit, Weight};
use crate::summary::Shares;
use crate::tree::{CallTree, Description};

/// The space around the frames, in pixels.
pub const MARGIN: f64 = 10.0;
/// The space between a frame's sides and its label.
pub const LABEL_INSET: f64 = 3.0;
/// The space that a frame leaves to its right, if it is at least four times as wide.
pub const GAP: f64 = 0.5;
/// Monospace fonts, none of which is wider than [`GLYPH_WIDTH`].
pub const FONT_FAMILY: &str = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace";
/// The width of a column, as a share of the font size.
pub const GLYPH_WIDTH: f64 = 0.603;

/// What a picture is of.
pub struct Content<'a> {
    pub tree: CallTree,
    pub shares: Shares,
    pub profile: &'a Profile,
    /// Whether the tree starts from the innermost frames.
    pub reversed: bool,
}

/// How one of the tree's frames is shown.
#[derive(Clone, Debug)]
pub struct Look {
    pub shade: Shade,
    /// The package or type under which the legend lists it, as an index into all its entries.
    pub legend_entry: Option<usize>,
    pub highlighted: bool,
}

/// One drawn frame.
#[derive(Clone, Debug)]
pub struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub shade: Shade,
    /// Whether it steps back, because others are highlighted.
    pub faded: bool,
    pub label: Option<String>,
    /// Its whole name and its weight.
    pub tooltip: String,
}

/// A picture that only remains to be spelled out.
#[derive(Debug)]
pub struct Scene {
    pub tree: CallTree,
    pub style: Style,
    pub reversed: bool,
    pub measure: Measure,
    /// The total weight and what it rests on, then whatever else a reader has to know.
    pub notes: Vec<String>,
    pub legend: Vec<Section>,
    /// One for each of the tree's frames.
    pub looks: Vec<Look>,
    pub header: Header,
    placed: Vec<Placed>,
    rows: u32,
}

impl Scene {
    pub fn new(content: Content, mut style: Style) -> Self {
        let Content { tree, shares, profile, reversed } = content;
        for text in [&mut style.title, &mut style.subtitle].into_iter().chain(&mut style.count_name)
        {
            *text = names::printable(text).into_owned();
        }
        let mut measure = Measure::of(profile.metric());
        if let Unit::Count(things) = &mut measure.unit {
            *things = names::printable(things).into_owned();
        }
        measure.unit = style.count_name.as_deref().map_or(measure.unit, Unit::count);

        let legend = if style.legend { legend::sections(&tree, &shares) } else { Vec::new() };
        let looks: Vec<_> =
            tree.frames.iter().map(|frame| look(&tree, frame, &legend, &style)).collect();
        let span = f64::from(style.picture_width()) - 2.0 * MARGIN;
        let placed = place::place(&tree, span, style.min_width);
        let rows = placed.iter().map(|item| tree.nodes[item.node].depth + 1).max().unwrap_or(1);

        let notes = notes(&tree, profile, &measure);
        let mut shown_notes = notes.clone();
        shown_notes.extend(reversed.then(|| "bottom-up".to_owned()));
        shown_notes.extend(
            style.highlight.as_ref().map(|pattern| highlight_note(&tree, &looks, pattern.as_str())),
        );
        let header =
            Header::new(span, &style.title, &style.subtitle, &shown_notes.join(" · "), &legend);
        Self { tree, style, reversed, measure, notes, legend, looks, header, placed, rows }
    }

    pub fn width(&self) -> f64 {
        self.style.picture_width().into()
    }

    pub fn height(&self) -> f64 {
        self.header.height + f64::from(self.rows) * f64::from(self.style.frame_height) + MARGIN
    }

    /// The drawn frames, each before its children. They are made as they are asked for.
    pub fn rectangles(&self) -> impl Iterator<Item = Rectangle> {
        self.placed.iter().map(|item| self.rectangle(item))
    }

    fn rectangle(&self, item: &Placed) -> Rectangle {
        let node = &self.tree.nodes[item.node];
        let (frame, look) =
            (&self.tree.frames[node.frame as usize], &self.looks[node.frame as usize]);
        let scale = (self.width() - 2.0 * MARGIN) / self.tree.total() as f64;
        let width = item.weight as f64 * scale;
        let row = if self.style.inverted { node.depth } else { self.rows - 1 - node.depth };
        let room = self
            .style
            .font_size()
            .map(|size| ((width - 2.0 * LABEL_INSET) / (size * GLYPH_WIDTH)) as usize);
        let room = room.filter(|&room| room >= label::MIN_COLUMNS);
        let value = format!(
            "{}, {}",
            self.measure.format(item.weight),
            percent(item.weight, self.tree.total())
        );

        let is_block = item.count > 1;
        let (shade, label, tooltip) = if is_block {
            let name = format!("{} frames", values::count(item.count as u64));
            let label = room.filter(|&room| name.len() <= room).map(|_| name.clone());
            (Shade::MARKER, label, format!("{name}, each too narrow to draw ({value})"))
        } else {
            let name = self.tree.name_of(frame);
            let label = room.map(|room| label::fit(name, &Shortening::of(name, frame.kind), room));
            let own = self
                .self_weight(item.node)
                .map(|own| format!("; self {}", percent(own, self.tree.total())));
            let shade = if look.highlighted { Shade::HIGHLIGHT } else { look.shade };
            (shade, label, format!("{name} ({value}{})", own.unwrap_or_default()))
        };
        Rectangle {
            x: MARGIN + node.start as f64 * scale,
            y: self.header.height + f64::from(row) * f64::from(self.style.frame_height),
            width: if width >= 4.0 * GAP { width - GAP } else { width },
            shade,
            faded: self.style.highlight.is_some() && shade != Shade::HIGHLIGHT,
            label,
            tooltip,
        }
    }

    /// The weight spent in a node's own code, where that has a meaning.
    fn self_weight(&self, index: usize) -> Option<Weight> {
        let node = &self.tree.nodes[index];
        if self.tree.is_synthetic(&self.tree.frames[node.frame as usize]) {
            None
        } else if self.reversed {
            (node.depth == 1).then_some(node.width)
        } else {
            Some(self.tree.own_weight(index))
        }
    }
}

fn look(tree: &CallTree, frame: &Description, legend: &[Section], style: &Style) -> Look {
    let name = tree.name_of(frame);
    let package =
        frame.kind.is_java().then(|| java::package(name, frame.package.as_deref())).flatten();
    let lists_it = |subject: &Subject| match subject {
        Subject::Kind(_) => false,
        Subject::Package(listed) => package.as_deref() == Some(listed),
        Subject::Type(listed) => frame.kind == FrameKind::AllocationType && name == listed,
    };
    // A Java name is found by the spelling of its label too.
    let is_match = |pattern: &regex::Regex| {
        pattern.is_match(name) || pattern.is_match(&Shortening::of(name, frame.kind).step(name, 0))
    };
    Look {
        shade: Shade::of_frame(frame.kind, name, package.as_deref(), frame.module.as_deref()),
        legend_entry: legend
            .iter()
            .flat_map(|section| &section.entries)
            .position(|entry| lists_it(&entry.subject)),
        highlighted: !tree.is_synthetic(frame) && style.highlight.as_ref().is_some_and(is_match),
    }
}

fn notes(tree: &CallTree, profile: &Profile, measure: &Measure) -> Vec<String> {
    let metric = profile.metric();
    let mut total = measure.format(tree.total());
    if !metric.unit.name().starts_with(&metric.name) {
        total += &format!(" ({})", names::printable(&metric.name));
    }
    let samples = metric.samples().filter(|_| measure.unit.name() != "samples").map(|samples| {
        Measure { unit: Unit::count("samples"), step: 1.into() }.format(samples.into())
    });
    let omitted = (tree.omitted > 0).then(|| {
        format!(
            "the lightest calls are omitted from {} of the weight",
            percent(tree.omitted, tree.total())
        )
    });
    let idle = profile.idle.as_ref().map(|idle| {
        let measure = Measure { step: idle.amount(1), ..measure.clone() };
        format!("{} idle, left out", measure.format(idle.total()))
    });
    let share =
        metric.selected_share().map(|share| format!("{} of the profile", values::share(share)));
    [Some(total), samples, share, idle, omitted].into_iter().flatten().collect()
}

fn highlight_note(tree: &CallTree, looks: &[Look], pattern: &str) -> String {
    let (mut matched, mut index) = (0, 0);
    while let Some(node) = tree.nodes.get(index) {
        // A match inside another is already counted.
        let is_match = looks[node.frame as usize].highlighted;
        matched += if is_match { node.width } else { 0 };
        index = if is_match { node.end as usize } else { index + 1 };
    }
    let bound = if tree.omitted > 0 { "at least " } else { "" };
    format!("{} matches {bound}{}", names::printable(pattern), percent(matched, tree.total()))
}
