//! A scene on a grid of character cells, which a viewer can zoom and search without the profile.

use std::cmp::Reverse;
use std::ops::Range;

use regex::Regex;

use super::place::{self, MinWidth, Placed, Role};
use super::rectangle::{Face, Wording};
use super::{Scene, look, notes, remarks};
use crate::color::{Background, Color, Page};
use crate::model::Weight;

/// Names a frame of one [`Scene`], or a block of neighbours, however that scene is zoomed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BarId {
    node: usize,
    /// The first node after its subtrees.
    end: usize,
    width: Weight,
}

/// One frame on a grid of character cells, or one block of neighbours that are too narrow for a cell.
#[derive(Clone)]
pub struct Bar<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) placed: Placed,
    columns: Range<u16>,
}

/// One colour of a [`Scene`], and what it means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LegendEntry<'a> {
    /// The heading of its line, such as `Packages`.
    pub heading: &'a str,
    /// What has the colour.
    pub label: &'a str,
    /// Its share in words, unless it is a step of a scale.
    pub share: &'a str,
    /// The colour.
    pub color: Color,
}

impl BarId {
    fn of(scene: &Scene, node: usize) -> Self {
        let (end, width) = (scene.tree.nodes[node].end as usize, scene.tree.nodes[node].width);
        Self { node, end, width }
    }

    /// The node that a picture zooms to for it. That of a block is its caller.
    pub(crate) fn node_in(self, tree: &crate::tree::CallTree) -> Option<usize> {
        let nodes = tree.nodes.get(..=self.node)?;
        nodes.iter().rposition(|node| node.end as usize >= self.end)
    }
}

impl Scene {
    /// The frame that has the whole width: the root, unless the options have zoomed in.
    pub fn zoom(&self) -> BarId {
        BarId::of(self, self.root)
    }

    /// The frames on a grid of so many columns, each before its callees, when `zoom` has them all.
    /// Its callers come first. An id from another scene may give no bars.
    pub fn bars(&self, zoom: BarId, columns: u16) -> Vec<Bar<'_>> {
        let nodes = &self.tree.nodes;
        let is_ours = zoom.end <= nodes.len()
            && nodes[zoom.node..zoom.end].iter().all(|it| it.depth >= nodes[zoom.node].depth);
        if !is_ours {
            return Vec::new();
        }
        let (span, start) = (f64::from(columns), nodes[zoom.node].start);
        let column = |weight: Weight| (weight as f64 / zoom.width as f64 * span).round() as u16;
        let least = MinWidth::Pixels(1.0);
        let placed =
            place::place_siblings(&self.tree, zoom.node..zoom.end, zoom.width, span, least);
        let bars = placed.into_iter().map(|placed| {
            let offset = nodes[placed.node].start.saturating_sub(start);
            let [left, right] = [offset, offset + placed.width].map(|it| column(it).min(columns));
            // Only a chart has a burst that is narrower than a cell.
            let cells = left..right.max(left.saturating_add(1)).min(columns);
            Bar {
                scene: self,
                columns: if placed.node < zoom.node { 0..columns } else { cells },
                placed,
            }
        });
        bars.filter(|bar| !bar.columns.is_empty()).collect()
    }

    /// The caller of a frame or a block. The root has none.
    pub fn caller_of(&self, bar: BarId) -> Option<BarId> {
        let before = self.tree.nodes.get(..bar.node)?;
        let caller = before.iter().rposition(|node| node.end as usize > bar.node)?;
        Some(BarId::of(self, caller))
    }

    pub(crate) fn set_highlight(&mut self, pattern: Option<Regex>) {
        for (frame, look) in self.tree.frames.iter().zip(&mut self.looks) {
            look.highlighted =
                pattern.as_ref().is_some_and(|it| look::is_match(&self.tree, frame, it));
        }
        self.style.highlight = pattern;
    }

    /// The highlighted frames that are not inside another, widest first.
    pub fn matches(&self) -> Vec<BarId> {
        let nodes = remarks::outermost(&self.tree, |frame| self.looks[frame].highlighted);
        let mut matches = Vec::from_iter(nodes.into_iter().map(|node| BarId::of(self, node)));
        matches.retain(|it| it.width > 0);
        matches.sort_by_key(|it| Reverse(it.width));
        matches
    }

    /// How much of the weight is highlighted, in words, if there is a pattern for that.
    pub fn highlight_note(&self) -> Option<String> {
        let pattern = self.style.highlight.as_ref()?;
        Some(notes::highlight(&self.tree, &self.looks, pattern.as_str()))
    }

    /// Its heading.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The first causes of a comparison's difference, then the total and what else a reader has to know.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        let notes = [&self.style.subtitle, &self.verdict].into_iter().chain(&self.notes);
        notes.map(String::as_str).filter(|note| !note.is_empty())
    }

    /// What its colours mean.
    pub fn legend(&self) -> impl Iterator<Item = LegendEntry<'_>> {
        self.legend.iter().flat_map(|section| {
            section.entries.iter().map(|entry| LegendEntry {
                heading: section.heading,
                label: &entry.label,
                share: &entry.share,
                color: entry.shade.fill(self.style.mode()),
            })
        })
    }

    /// The colours of the page, of its text, and of text that matters less.
    pub fn page_colors(&self) -> [Color; 3] {
        let Page { background, text, muted, .. } = self.style.page(self.style.mode());
        [background, text, muted]
    }
}

impl Bar<'_> {
    /// What names it in [`Scene::bars`].
    pub fn id(&self) -> BarId {
        let (nodes, &Placed { node, count, width, .. }) = (&self.scene.tree.nodes, &self.placed);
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
        let (style, face) = (&self.scene.style, self.face(None));
        let [fill, ink] = style.colors(face.shade, face.faded, style.mode());
        let is_see_through = face.faded && style.background != Background::Transparent;
        [if is_see_through { fill.faded_on(self.scene.page_colors()[0]) } else { fill }, ink]
    }

    pub(crate) fn is_one_frame(&self) -> bool {
        self.placed.count == 1 && !matches!(self.placed.role, Role::Folded(_))
    }

    fn face(&self, room: Option<usize>) -> Face<'_> {
        self.scene.face(&self.placed, room, &mut Wording::default())
    }
}

impl std::fmt::Debug for Bar<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Bar");
        fields.field("row", &self.row()).field("columns", &self.columns);
        fields.field("tooltip", &self.tooltip()).finish_non_exhaustive()
    }
}
