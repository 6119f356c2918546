//! From a tree to a [`Scene`], in which every position, label and colour is settled.

pub mod attributes;
mod axis;
mod bars;
mod callouts;
pub mod change;
mod figure;
mod fit;
mod header;
pub mod label;
mod legend;
mod look;
mod notes;
mod painting;
mod paints;
mod place;
mod rectangle;
mod remarks;
mod style;
mod title;
pub mod values;
pub mod verdict;

use std::sync::Arc;

pub use axis::TICK_SPACING;
pub use bars::{Bar, BarId, LegendEntry};
pub use figure::Stroke;
pub use header::{AXIS_HEIGHT, Emphasis, Header, RULE_OPACITY, SWATCH_SIZE, Text as Line};
pub use legend::{LEAST_SHARE, MAX_NAMES, Section, Subject};
pub use painting::{Patch, Text};
pub use paints::Paints;
pub use place::{MAX_BLOCK_SHARE, MinWidth, Role};
pub use rectangle::Rectangle;
pub use style::{FontFile, OwnColors, Remark, Style};

use self::change::Yardstick;
use self::figure::Overlay;
use self::look::Look;
use self::place::Placed;
use self::remarks::Targets;
use self::values::Measure;
use self::verdict::Verdict;
use crate::codec::picture::Attributes;
use crate::color::PaletteMap;
use crate::compare::Changes;
use crate::error::Result;
use crate::model::{Grouping, Recording, Sides, Unit, Weight};
use crate::names::{self, CommonStarts};
use crate::summary::Shares;
use crate::transform::Arranged;
use crate::tree::{CallTree, Description, Shape};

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
    pub shares: &'a Shares,
    pub paints: Paints,
    pub profile: &'a Arranged,
    /// Only for a comparison.
    pub changes: Option<&'a Changes>,
    /// Whether the tree starts from the innermost frames.
    pub reversed: bool,
}

/// A picture in which every position, label and colour is settled, so that it only remains to be
/// painted. [`FlameGraph::scene`](crate::FlameGraph::scene) makes one.
///
/// Lengths are in pixels, from the top left corner.
#[derive(Debug)]
pub struct Scene {
    pub(crate) tree: CallTree,
    pub(crate) style: Style,
    pub(crate) title: String,
    pub(crate) reversed: bool,
    /// Not if its stacks were ended at a function.
    knows_self_weights: bool,
    /// One for each of the tree's nodes.
    pub(crate) self_weights: Vec<Sides>,
    /// The filters that its samples have been through.
    pub(crate) steps: Vec<String>,
    /// The name and the unit of the tree's weights, whatever the picture calls them.
    pub(crate) metric: (String, Unit),
    pub(crate) grouping: Option<Grouping>,
    pub(crate) recordings: Arc<[Recording]>,
    pub(crate) measure: Measure,
    /// Only for a comparison.
    pub(crate) yardstick: Option<Yardstick>,
    /// The total weight and what it rests on, then whatever else a reader has to know.
    pub(crate) notes: Vec<String>,
    /// The first causes of a comparison's difference.
    pub(crate) verdict: String,
    pub(crate) legend: Vec<Section>,
    pub(crate) paints: Paints,
    pub(crate) common_starts: CommonStarts,
    /// One for each of the tree's frames.
    pub(crate) looks: Vec<Look>,
    /// That of the style, with this picture's names added.
    pub(crate) palette_map: Option<PaletteMap>,
    pub(crate) header: Header,
    pub(crate) overlay: Overlay,
    /// The node that has the whole width.
    pub(crate) root: usize,
    /// Nodes, and what is said of them.
    pub(crate) callouts: Vec<(usize, String)>,
    /// The flags, with their patterns, that have found no frame.
    pub(crate) unmatched: Vec<String>,
    /// That of the frames and their call-outs.
    body_height: f64,
    whole: Weight,
    placed: Vec<Placed>,
    rows: u32,
}

impl Scene {
    pub(crate) fn new(content: Content, style: Style) -> Result<Self> {
        let Content { tree, shares, paints, profile, changes, reversed } = content;
        let mut metric =
            (names::printable(&profile.metric().name).into_owned(), profile.metric().unit.clone());
        let mut measure = style.measure(profile.metric());
        let verdict = changes.map(|changes| Verdict::of(profile, changes, &measure));
        let mut notes = notes::notes(&tree, profile, verdict.as_ref(), &measure);
        let mut verdict = verdict.map(|verdict| verdict.caption()).unwrap_or_default();
        if let Shape::Chart { is_timed: true, .. } = tree.shape {
            metric = ("time".to_owned(), Unit::Nanoseconds);
            measure = Measure::whole(Unit::Nanoseconds);
        }
        let yardstick = changes.map(|changes| Yardstick::of(profile, changes));
        let mut legend = legend::sections(shares, &paints, yardstick, &style);
        legend.retain(|_| !profile.lacks_callees || yardstick.is_some());
        let (looks, palette_map) = look::looks(&tree, &paints, &style);
        let span = f64::from(style.picture_width()) - 2.0 * MARGIN;
        legend.splice(
            0..0,
            remarks::marked(&tree, &looks, &style, &measure).filter(|_| style.legend),
        );
        let Targets { root, callouts, unmatched } = Targets::find(&tree, &looks, &style, &measure);
        let mut placed = place::place(&tree, root, span, style.min_width);
        if tree.has_panels() {
            // The root only holds the two together.
            placed.remove(0);
            placed.iter_mut().for_each(|item| item.row -= 1);
        }
        let mut shown_notes = notes.clone();
        shown_notes.extend(reversed.then(|| "bottom-up".to_owned()));
        shown_notes.extend(
            (root > 0)
                .then(|| format!("zoomed to {}", remarks::figures(&tree, &[root], &measure)[1])),
        );
        shown_notes.extend(
            style
                .highlight
                .as_ref()
                .map(|pattern| notes::highlight(&tree, &looks, pattern.as_str())),
        );
        if let Some(caption) = &style.caption {
            (notes, shown_notes, verdict) =
                (vec![caption.clone()], vec![caption.clone()], String::new());
        }
        let is_chart = matches!(tree.shape, Shape::Chart { .. });
        let title = style.title_of(profile, is_chart);
        let ticks =
            is_chart.then(|| axis::ticks(&measure, tree.nodes[0].start, tree.total(), span));
        let heading = (
            title.clone(),
            [style.subtitle.clone(), verdict.clone()],
            legend.clone(),
            style.caption.is_none(),
        );
        let header = |note: &str| {
            let (title, [subtitle, verdict], legend, takes_notes) = &heading;
            let notes = shown_notes
                .iter()
                .map(String::as_str)
                .chain((*takes_notes && !note.is_empty()).then_some(note));
            let mut header = Header::new(
                span,
                title,
                &[subtitle, verdict],
                &Vec::from_iter(notes).join(" · "),
                legend,
            );
            ticks.iter().for_each(|ticks| header.add_axis(ticks.clone()));
            header
        };
        let whole = tree.whole();
        let common_starts =
            if style.keeps_label_starts { CommonStarts::default() } else { common_starts(&tree) };
        let mut scene = Self {
            self_weights: tree.self_weights(reversed),
            steps: profile.steps.iter().cloned().collect(),
            tree,
            style,
            title,
            reversed,
            knows_self_weights: !profile.lacks_callees,
            metric,
            grouping: profile.grouping.filter(|&grouping| grouping != Grouping::Function),
            recordings: profile.recordings.clone(),
            measure,
            yardstick,
            notes,
            verdict,
            legend,
            paints,
            common_starts,
            looks,
            palette_map,
            header: header(""),
            overlay: Overlay::default(),
            root,
            callouts,
            unmatched,
            body_height: 0.0,
            whole,
            placed,
            rows: 0,
        };
        scene.arrange(header)?;
        Ok(scene)
    }

    /// Whether it is a chart with so many frames that most have to be slivers.
    pub(crate) fn is_crowded_chart(&self) -> bool {
        matches!(self.tree.shape, Shape::Chart { .. }) && self.placed.len() > 5_000
    }

    /// Whether even the widest frame is too narrow to draw.
    pub(crate) fn is_bare(&self) -> bool {
        self.placed.len() == 1 && self.tree.nodes.len() > 1
    }

    /// The width of the whole picture.
    pub fn width(&self) -> f64 {
        self.style.picture_width().into()
    }

    /// The height of the whole picture.
    pub fn height(&self) -> f64 {
        self.header.height + self.body_height + MARGIN
    }

    /// What `--nameattr` gives a frame.
    pub(crate) fn attributes_of(&self, frame: &Description) -> Option<&Attributes> {
        let known = Some(&self.style.attributes).filter(|known| !known.is_empty())?;
        let name = self.tree.name_of(frame);
        known.get(&*frame.notation.spell(name)).or_else(|| known.get(name))
    }
}

/// Only the frames that are wide enough to be seen together count.
fn common_starts(tree: &CallTree) -> CommonStarts {
    const PARTS_OF_WIDTH: Weight = 200;
    let least = (tree.total() / PARTS_OF_WIDTH).max(1);
    let mut is_seen = vec![false; tree.names.len()];
    let frames = tree
        .nodes
        .iter()
        .filter(|node| node.width >= least)
        .map(|node| &tree.frames[node.frame as usize]);
    let frames = frames.filter(|frame| !std::mem::replace(&mut is_seen[frame.name as usize], true));
    let labels = ahash::AHashSet::from_iter(
        frames.map(|frame| tree.shortening_of(frame).shortest(&tree.full_name_of(frame))),
    );
    CommonStarts::of(labels.iter().map(String::as_str))
}
