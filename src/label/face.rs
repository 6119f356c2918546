//! What one drawn frame shows: its colour, its label and its tooltip.

use std::rc::Rc;

use ahash::AHashMap;

use super::change::ChangeScale;
use super::values::{self, percent};
use super::{LabeledTree, fitting};
use crate::codec::picture::Attributes;
use crate::color::Shade;
use crate::model::{Sides, Weight};
use crate::names::Shortening;
use crate::tree::{Group, Shape};

/// A node, or a block of narrow siblings, that is wide enough to draw.
#[derive(Clone, Debug)]
pub struct Placed {
    /// The node, or the first of a block.
    pub node: usize,
    /// How many siblings it stands for.
    pub count: usize,
    /// From the start of the first to the end of the last.
    pub width: Weight,
    /// The same without the gaps that a chart has.
    pub weight: Weight,
    /// Counted from the root's. A chart's lanes follow one another.
    pub row: u32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Frame,
    /// A caller of the frame that fills the width.
    Trail,
    /// So many frames, one above the other, from this one on.
    Folded(u32),
}

impl Placed {
    pub fn is_one_frame(&self) -> bool {
        self.count == 1 && !matches!(self.role, Role::Folded(_))
    }
}

/// What a frame shows, wherever it is drawn.
pub struct Face<'a> {
    pub shade: Shade,
    pub faded: bool,
    pub is_strip: bool,
    pub label: Option<String>,
    pub tooltip: String,
    pub attributes: Option<&'a Attributes>,
}

/// What has been put in words so far. Up a tower of calls, names and weights keep coming back.
#[derive(Default)]
pub struct Wording {
    shortenings: AHashMap<u32, Shortening>,
    /// By the total and the self weight.
    details: AHashMap<(Weight, Option<Weight>), Rc<str>>,
}

impl LabeledTree {
    /// `room` is the number of columns that a label may have.
    pub fn face(&self, item: &Placed, room: Option<usize>, wording: &mut Wording) -> Face<'_> {
        let (node, frame) = (&self.tree.nodes[item.node], self.tree.frame_at(item.node));
        let room = room.filter(|&room| room >= fitting::MIN_COLUMNS);
        let frame_style =
            Some(&self.frame_styles[node.frame as usize]).filter(|_| item.is_one_frame());
        let is_highlighted = item.is_one_frame() && self.is_highlighted[item.node];
        let group = self.groups.get(&item.node).filter(|_| item.is_one_frame());
        let is_strip = matches!(group, Some(Group::Strip { .. }));
        let is_marked = frame_style.is_some_and(|frame_style| frame_style.mark.is_some());
        let steps_back = self.style.highlight.is_some()
            || !self.style.marks.is_empty()
            || item.role == Role::Trail;

        let attributes = self.attributes_of(frame).filter(|_| frame_style.is_some());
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
                .find(|label| room.is_some_and(|room| fitting::columns(label) <= room));
            (
                Shade::MARKER,
                label,
                format!(
                    "{count} nested calls, from {} on ({})",
                    self.groups
                        .get(&item.node)
                        .map_or(self.tree.full_name_of(frame), |it| it.labels().remove(0).into()),
                    self.block_value(item)
                ),
            )
        } else if let Some(labels) = group.map(Group::labels) {
            let tooltip = format!("{} ({})", labels[0], self.block_value(item));
            let label = room.and_then(|room| {
                let fitting = labels.iter().find(|it| fitting::columns(it) <= room).cloned();
                fitting.or(labels
                    .last()
                    .filter(|_| room >= fitting::MIN_CUT_COLUMNS)
                    .map(|it| fitting::cut(it, room)))
            });
            let shade = match (is_highlighted, is_strip) {
                (true, _) => self.style.highlight_shade(),
                (_, true) => Shade::MARKER,
                _ => self.shade(item.node),
            };
            (shade, label, tooltip)
        } else if let Some(name) = self.panel_name(item) {
            let tooltip = format!("{name} ({})", self.details(item.node, wording));
            (Shade::MARKER, room.map(|room| fitting::cut(&name, room)), tooltip)
        } else {
            let name = &*self.tree.full_name_of(frame);
            let label = room.and_then(|room| {
                let shortening = wording
                    .shortenings
                    .entry(node.frame)
                    .or_insert_with(|| self.tree.shortening_of(frame));
                fitting::fit(name, shortening, &self.common_starts, room)
            });
            let title = attributes.and_then(|attributes| attributes.title.clone());
            let shade = if is_highlighted {
                self.style.highlight_shade()
            } else if is_marked {
                self.frame_styles[node.frame as usize].shade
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
            is_strip,
            faded: steps_back && !is_highlighted && !is_marked,
            label,
            tooltip,
            attributes,
        }
    }

    pub(crate) fn shade(&self, index: usize) -> Shade {
        match (&self.tree.shape, self.change_scale) {
            (Shape::Comparison { totals, .. }, Some(change_scale)) => {
                self.style.change_shade(change_scale.level(totals[index]), change_scale.is_tested)
            }
            _ => self.frame_styles[self.tree.nodes[index].frame as usize].shade,
        }
    }

    /// What the root of a panel is called.
    fn panel_name(&self, item: &Placed) -> Option<String> {
        let side = if item.node == 1 { "before" } else { "after" };
        (self.tree.has_panels() && item.row == 0)
            .then(|| format!("{side}: {}", self.measure.format(item.weight)))
    }

    fn block_value(&self, item: &Placed) -> String {
        let (Shape::Comparison { totals, .. }, Some(change_scale)) =
            (&self.tree.shape, self.change_scale)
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
        self.change(change_scale, sum)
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
        if let (Shape::Comparison { totals, .. }, Some(change_scale)) =
            (&tree.shape, self.change_scale)
        {
            let own = (has_self && own.sum() > 0)
                .then(|| format!("; self {}", self.change(change_scale, own)));
            return (self.change(change_scale, totals[index]) + &own.unwrap_or_default()).into();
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

    fn change(&self, change_scale: ChangeScale, sides: Sides) -> String {
        let Sides { before, after } = change_scale.scaled(sides);
        let [before, after] = [before, after].map(|weight| self.measure.format(weight));
        format!("{before} → {after}, {}{}", change_scale.describe(sides), change_scale.doubt(sides))
    }
}
