//! A laid-out picture, for a program that paints it itself.

use super::{FlameGraph, Output};
use crate::color::Color;
use crate::error::{Result, Warning};
use crate::label::LabeledTree;
use crate::layout::{self, Bar, BarId, DrawList, Patch, Rectangle, Text};
use crate::model::Profile;
use crate::names::Pattern;
use crate::read::Frame;
use crate::tree::Description;

/// A picture in which every position, label and colour is settled, so that it only remains to be
/// painted. [`FlameGraph::scene`] makes one.
///
/// Lengths are in pixels, from the top left corner. Paint the background, the patches, the texts, the
/// rectangles and the leaders, in that order.
#[derive(Debug)]
pub struct Scene {
    labeled: LabeledTree,
    list: DrawList,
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

impl FlameGraph {
    /// Lays out the picture of a profile, which it borrows or takes. It also returns the warnings.
    ///
    /// The scene is what a static SVG shows. With [`Theme::Auto`](crate::Theme::Auto) it is light.
    pub fn scene(&self, profile: impl Into<Profile>) -> Result<(Scene, Vec<Warning>)> {
        let profile = profile.into();
        let (graph, _) = self.checked(&profile)?;
        let (profile, mut warnings) = self.arrange(profile, Output::Svg.row().needs)?;
        let (labeled, list) = graph.picture(profile, None, &mut warnings)?;
        Ok((Scene { labeled, list }, warnings))
    }
}

impl Scene {
    /// The width of the whole picture.
    pub fn width(&self) -> f64 {
        self.list.width
    }

    /// The height of the whole picture.
    pub fn height(&self) -> f64 {
        self.list.height
    }

    /// The colour behind everything, unless the picture is transparent.
    pub fn background(&self) -> Option<Color> {
        self.list.background.map(|paint| paint.color)
    }

    /// The swatches of the legend, and the lines of a chart's axis.
    pub fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.list.patches.iter()
    }

    /// The heading, the caption, the words of the legend, the labels of an axis, and call-outs.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.list.texts.iter().chain(&self.list.notes)
    }

    /// The drawn frames, each before its children.
    pub fn rectangles(&self) -> impl Iterator<Item = &Rectangle> {
        self.list.rectangles.iter()
    }

    /// The lines of call-outs, and the dots that show where deeper calls were cut off.
    pub fn leaders(&self) -> impl Iterator<Item = &Patch> {
        self.list.leaders.iter()
    }

    /// Its heading.
    pub fn title(&self) -> &str {
        &self.labeled.title
    }

    /// The first causes of a comparison's difference, then the total and what else a reader has to know.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        let LabeledTree { style, verdict, notes, .. } = &self.labeled;
        let notes = [&style.subtitle, verdict].into_iter().chain(notes);
        notes.map(String::as_str).filter(|note| !note.is_empty())
    }

    /// What its colours mean.
    pub fn legend(&self) -> impl Iterator<Item = LegendEntry<'_>> {
        self.labeled.legend.iter().flat_map(|section| {
            section.entries.iter().map(|entry| LegendEntry {
                heading: section.heading,
                label: &entry.label,
                share: &entry.share,
                color: entry.shade.fill(self.labeled.style.mode()),
            })
        })
    }

    /// The colours of the page, of its text, and of text that matters less.
    pub fn page_colors(&self) -> [Color; 3] {
        let page = self.labeled.style.page(self.labeled.style.mode());
        [page.background, page.text, page.muted]
    }
}

/// On a grid of character cells, which a viewer can zoom and search without the profile.
impl Scene {
    /// The frame that has the whole width: the root, unless the options have zoomed in.
    pub fn zoom(&self) -> BarId {
        BarId::of(&self.labeled.tree, self.labeled.zoom)
    }

    /// The frames on a grid of so many columns, each before its callees, when `zoom` has them all.
    /// Its callers come first. An id from another scene may give no bars.
    pub fn bars(&self, zoom: BarId, columns: u16) -> Vec<Bar<'_>> {
        layout::bars(&self.labeled, zoom, columns)
    }

    /// The caller of a frame or a block. The root has none.
    pub fn caller_of(&self, bar: BarId) -> Option<BarId> {
        bar.caller_in(&self.labeled.tree)
    }

    /// Highlights the frames that match a [`Pattern`], or none.
    pub fn highlight(&mut self, pattern: Option<&str>) -> Result<()> {
        self.labeled.set_highlight(pattern.map(Pattern::new).transpose()?);
        self.list = layout::lay_out(&self.labeled)?;
        Ok(())
    }

    /// The highlighted frames that are not inside another, widest first.
    pub fn matches(&self) -> Vec<BarId> {
        let (tree, mut nodes) = (&self.labeled.tree, self.labeled.highlighted_nodes());
        nodes.retain(|&node| tree.nodes[node].width > 0);
        nodes.sort_by_key(|&node| std::cmp::Reverse(tree.nodes[node].width));
        nodes.into_iter().map(|node| BarId::of(tree, node)).collect()
    }

    /// How much of the weight is highlighted, in words, if there is a pattern for that.
    pub fn highlight_note(&self) -> Option<String> {
        self.labeled.highlight_note()
    }
}

impl Bar<'_> {
    /// The frame that it shows, unless it is the root or stands for several.
    pub fn frame(&self) -> Option<Frame> {
        let (tree, frame) = (&self.labeled.tree, self.labeled.tree.frame_at(self.placed.node));
        (self.placed.is_one_frame() && !tree.is_synthetic(frame))
            .then(|| Frame::described(tree.name_of(frame), frame))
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
