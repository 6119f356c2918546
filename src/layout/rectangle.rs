//! One drawn frame, with its label and its tooltip.

use std::rc::Rc;

use ahash::AHashMap;

use super::change::Yardstick;
use super::place::{Placed, Role};
use super::values::{self, percent};
use super::{GAP, LABEL_INSET, MARGIN, Scene, label};
use crate::codec::picture::Attributes;
use crate::color::Shade;
use crate::model::{Sides, Weight};
use crate::names::Shortening;
use crate::tree::Shape;

/// One drawn frame of a [`Scene`], or one block of neighbours that are too narrow to draw.
#[derive(Clone)]
pub struct Rectangle<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) placed: &'a Placed,
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) shade: Shade,
    /// Whether it steps back, because others are highlighted.
    pub(crate) faded: bool,
    pub(crate) label: Option<String>,
    /// Its whole name and its weight.
    pub(crate) tooltip: String,
    pub(crate) attributes: Option<&'a Attributes>,
}

/// What a frame shows, wherever it is drawn.
pub(super) struct Face<'a> {
    pub shade: Shade,
    pub faded: bool,
    pub label: Option<String>,
    pub tooltip: String,
    attributes: Option<&'a Attributes>,
}

/// What has been put in words so far. Up a tower of calls, names and weights keep coming back.
#[derive(Default)]
pub(super) struct Wording {
    shortenings: AHashMap<u32, Shortening>,
    /// By the total and the self weight.
    details: AHashMap<(Weight, Option<Weight>), Rc<str>>,
}

impl Scene {
    /// The drawn frames, each before its children. They are made as they are asked for.
    pub fn rectangles(&self) -> impl Iterator<Item = Rectangle<'_>> {
        let mut wording = Wording::default();
        self.placed.iter().map(move |item| self.rectangle(item, &mut wording))
    }

    /// The pixels that a weight of 1 has.
    pub(super) fn scale(&self) -> f64 {
        (self.width() - 2.0 * MARGIN) / self.tree.nodes[self.root].width as f64
    }

    /// Its left edge and its width.
    pub(super) fn extent(&self, item: &Placed) -> (f64, f64) {
        let span = self.width() - 2.0 * MARGIN;
        if item.node < self.root {
            return (MARGIN, span);
        }
        let start = self.tree.nodes[item.node].start - self.tree.nodes[self.root].start;
        // Only a chart draws what is narrower, so that a short burst is not taken for a gap.
        let least = self.style.min_width.pixels(span).min(1.0);
        (MARGIN + start as f64 * self.scale(), (item.width as f64 * self.scale()).max(least))
    }

    fn rectangle<'a>(&'a self, item: &'a Placed, wording: &mut Wording) -> Rectangle<'a> {
        let (x, width) = self.extent(item);
        let row_height = f64::from(self.style.frame_height());
        let column = self.style.font_size().map(|size| size * self.style.glyph_width);
        let room = column.map(|column| ((width - 2.0 * LABEL_INSET) / column) as usize);
        let Face { shade, faded, label, tooltip, attributes } = self.face(item, room, wording);
        Rectangle {
            scene: self,
            placed: item,
            x,
            y: self.top_of(f64::from(item.row) * row_height, row_height),
            width: if width >= 4.0 * GAP { width - GAP } else { width },
            shade,
            faded,
            label,
            tooltip,
            attributes,
        }
    }

    /// `room` is the number of columns that a label may have.
    pub(super) fn face(
        &self,
        item: &Placed,
        room: Option<usize>,
        wording: &mut Wording,
    ) -> Face<'_> {
        let (node, frame) = (&self.tree.nodes[item.node], self.tree.frame_at(item.node));
        let room = room.filter(|&room| room >= label::MIN_COLUMNS);
        let look = Some(&self.looks[node.frame as usize])
            .filter(|_| item.count == 1 && !matches!(item.role, Role::Folded(_)));
        let is_highlighted = look.is_some_and(|look| look.highlighted);
        let is_marked = look.is_some_and(|look| look.mark.is_some());
        let steps_back = self.style.highlight.is_some()
            || !self.style.marks.is_empty()
            || item.role == Role::Trail;

        let attributes = self.attributes_of(frame).filter(|_| look.is_some());
        let (shade, label, tooltip) = if item.count > 1 {
            let name = format!("{} frames", values::count(item.count as u64));
            let label = room.filter(|&room| name.len() <= room).map(|_| name.clone());
            (
                Shade::MARKER,
                label,
                format!("{name}, each too narrow to draw ({})", self.block_value(item)),
            )
        } else if let Role::Folded(count) = item.role {
            let labels = [
                format!("… {count} nested calls"),
                format!("… {count} calls"),
                format!("+{count}"),
            ];
            let label = labels
                .into_iter()
                .find(|label| room.is_some_and(|room| label::columns(label) <= room));
            (
                Shade::MARKER,
                label,
                format!(
                    "{count} nested calls, from {} on ({})",
                    self.tree.full_name_of(frame),
                    self.block_value(item)
                ),
            )
        } else if let Some(name) = self.panel_name(item) {
            let tooltip = format!("{name} ({})", self.details(item.node, wording));
            (Shade::MARKER, room.map(|room| label::cut(&name, room)), tooltip)
        } else {
            let name = &*self.tree.full_name_of(frame);
            let label = room.and_then(|room| {
                let shortening = wording
                    .shortenings
                    .entry(node.frame)
                    .or_insert_with(|| self.tree.shortening_of(frame));
                label::fit(name, shortening, &self.common_starts, room)
            });
            let title = attributes.and_then(|attributes| attributes.title.clone());
            let shade = if is_highlighted {
                self.style.highlight_shade()
            } else if is_marked {
                self.looks[node.frame as usize].shade
            } else {
                self.shade(item.node)
            };
            (
                shade,
                label,
                title.unwrap_or_else(|| {
                    [name, " (", &self.details(item.node, wording), ")"].concat()
                }),
            )
        };
        Face {
            shade,
            faded: steps_back && !is_highlighted && !is_marked,
            label,
            tooltip,
            attributes,
        }
    }

    pub(crate) fn shade(&self, index: usize) -> Shade {
        match (&self.tree.shape, self.yardstick) {
            (Shape::Comparison { totals, .. }, Some(yardstick)) => {
                self.style.change_shade(yardstick.level(totals[index]), yardstick.is_tested)
            }
            _ => self.looks[self.tree.nodes[index].frame as usize].shade,
        }
    }

    /// What the root of a panel is called.
    fn panel_name(&self, item: &Placed) -> Option<String> {
        let side = if item.node == 1 { "before" } else { "after" };
        (self.tree.has_panels() && item.row == 0)
            .then(|| format!("{side}: {}", self.measure.format(item.weight)))
    }

    fn block_value(&self, item: &Placed) -> String {
        let (Shape::Comparison { totals, .. }, Some(yardstick)) =
            (&self.tree.shape, self.yardstick)
        else {
            return self.value(item.weight);
        };
        let (mut sum, mut index) = (Sides::default(), item.node);
        for _ in 0..item.count {
            while self.tree.nodes[index].width == 0 {
                index = self.tree.nodes[index].end as usize;
            }
            sum += totals[index];
            index = self.tree.nodes[index].end as usize;
        }
        self.change(yardstick, sum)
    }

    fn value(&self, weight: Weight) -> String {
        format!("{}, {}", self.measure.format(weight), percent(weight, self.whole))
    }

    fn details(&self, index: usize, wording: &mut Wording) -> Rc<str> {
        let (tree, node) = (&self.tree, &self.tree.nodes[index]);
        let own = self.self_weights[index];
        // Bottom-up, a caller has none to speak of.
        let has_self = self.knows_self_weights
            && !tree.is_synthetic(tree.frame_at(index))
            && (!self.reversed || own.sum() > 0);
        if let (Shape::Comparison { totals, .. }, Some(yardstick)) = (&tree.shape, self.yardstick) {
            let own = (has_self && own.sum() > 0)
                .then(|| format!("; self {}", self.change(yardstick, own)));
            return (self.change(yardstick, totals[index]) + &own.unwrap_or_default()).into();
        }
        if tree.is_backdrop(index) {
            return self
                .value((index..node.end as usize).map(|below| tree.own_weight(below)).sum())
                .into();
        }
        let total = tree.weight(index);
        let own = has_self.then_some(own.after);
        let details = wording.details.entry((total, own)).or_insert_with(|| {
            let own = own.map(|own| format!("; self {}", percent(own, self.whole)));
            (self.value(total) + &own.unwrap_or_default()).into()
        });
        Rc::clone(details)
    }

    fn change(&self, yardstick: Yardstick, sides: Sides) -> String {
        let Sides { before, after } = yardstick.scaled(sides);
        let [before, after] = [before, after].map(|weight| self.measure.format(weight));
        format!("{before} → {after}, {}{}", yardstick.describe(sides), yardstick.doubt(sides))
    }
}
