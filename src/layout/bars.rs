//! A labelled tree on a grid of character cells.

use std::ops::Range;

use super::place;
use crate::color::{Background, Color};
use crate::label::{Face, LabeledTree, MinWidth, Placed, Wording};
use crate::model::Weight;
use crate::tree::BarId;

/// One frame on a grid of character cells, or one block of neighbours that are too narrow for a cell.
#[derive(Clone)]
pub struct Bar<'a> {
    pub(crate) labeled: &'a LabeledTree,
    pub(crate) placed: Placed,
    columns: Range<u16>,
}

/// The frames on a grid of so many columns, when `zoom` has them all.
pub fn bars(labeled: &LabeledTree, zoom: BarId, columns: u16) -> Vec<Bar<'_>> {
    let nodes = &labeled.tree.nodes;
    let is_ours = zoom.end <= nodes.len()
        && nodes[zoom.node..zoom.end].iter().all(|it| it.depth >= nodes[zoom.node].depth);
    if !is_ours {
        return Vec::new();
    }
    let (span, start) = (f64::from(columns), nodes[zoom.node].start);
    let column = |weight: Weight| (weight as f64 / zoom.width as f64 * span).round() as u16;
    let least = MinWidth::Pixels(1.0);
    let placed = place::place_siblings(&labeled.tree, zoom.node..zoom.end, zoom.width, span, least);
    let bars = placed.into_iter().map(|placed| {
        let offset = nodes[placed.node].start.saturating_sub(start);
        let [left, right] = [offset, offset + placed.width].map(|it| column(it).min(columns));
        // Only a chart has a burst that is narrower than a cell.
        let cells = left..right.max(left.saturating_add(1)).min(columns);
        Bar { labeled, columns: if placed.node < zoom.node { 0..columns } else { cells }, placed }
    });
    bars.filter(|bar| !bar.columns.is_empty()).collect()
}

impl Bar<'_> {
    /// What names it in [`Scene::bars`](crate::Scene::bars).
    pub fn id(&self) -> BarId {
        let (nodes, &Placed { node, count, width, .. }) = (&self.labeled.tree.nodes, &self.placed);
        let siblings = std::iter::successors(Some(node), |&it| Some(nodes.get(it)?.end as usize));
        let mut drawn = siblings.filter(|&it| nodes[it].width > 0);
        let last = if count == 1 { node } else { drawn.nth(count - 1).unwrap_or(node) };
        BarId { node, end: nodes[last].end as usize, width }
    }

    /// Whether it is that frame, or has it among its callees or in its block.
    pub fn holds(&self, other: BarId) -> bool {
        self.placed.node <= other.node && other.end <= self.id().end
    }

    /// Its row. The root's is 0.
    pub fn row(&self) -> u32 {
        self.placed.row
    }

    /// The cells that it covers.
    pub fn columns(&self) -> Range<u16> {
        self.columns.clone()
    }

    /// Its name, shortened to so many columns, unless they are too few.
    pub fn label(&self, columns: u16) -> Option<String> {
        self.face(Some(columns.into())).label
    }

    /// Its whole name and its weight, in words.
    pub fn tooltip(&self) -> String {
        self.face(None).tooltip
    }

    /// Its colour and that of its label. Neither lets anything show through.
    pub fn colors(&self) -> [Color; 2] {
        let (style, face) = (&self.labeled.style, self.face(None));
        let [fill, ink] = style.colors(face.shade, face.faded, style.mode());
        let is_see_through = face.faded && style.background != Background::Transparent;
        [
            if is_see_through { fill.faded_on(style.page(style.mode()).background) } else { fill },
            ink,
        ]
    }

    fn face(&self, room: Option<usize>) -> Face<'_> {
        self.labeled.face(&self.placed, room, &mut Wording::default())
    }
}

impl std::fmt::Debug for Bar<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Bar");
        fields.field("row", &self.row()).field("columns", &self.columns);
        fields.field("tooltip", &self.tooltip()).finish_non_exhaustive()
    }
}
