//! From a tree to a [`LabeledTree`], in which every name, colour and caption is settled.

pub mod annotations;
pub mod attributes;
pub mod change;
mod face;
pub mod fitting;
mod frame_style;
mod legend;
mod min_width;
mod notes;
mod package_colors;
mod style;
mod title;
pub mod values;
pub mod verdict;

use std::sync::Arc;

pub use face::{Face, Placed, Role, Wording};
pub use legend::{LEAST_SHARE, Section, Subject};
pub use min_width::MinWidth;
pub use package_colors::{MAX_NAMES, PackageColors};
pub use style::{Annotation, FONT_FAMILY, FontFile, GLYPH_WIDTH, OwnColors, Style};

use self::annotations::Targets;
use self::change::ChangeScale;
use self::frame_style::FrameStyle;
use self::values::Measure;
use self::verdict::Verdict;
use crate::codec::picture::Attributes;
use crate::color::PaletteMap;
use crate::compare::Changes;
use crate::model::{Grouping, Recording, Sides, Unit, Weight};
use crate::names::{self, CommonStarts, Pattern};
use crate::summary::Shares;
use crate::transform::Arranged;
use crate::tree::{CallTree, Description, Shape};

/// What a picture is of.
pub struct Content<'a> {
    pub tree: CallTree,
    pub shares: &'a Shares,
    pub colors: PackageColors,
    pub profile: &'a Arranged,
    /// Only for a comparison.
    pub changes: Option<&'a Changes>,
    /// Whether the tree starts from the innermost frames.
    pub reversed: bool,
}

/// What every front end shows: the viewer, the terminal, the report and a static picture. It has no
/// positions.
#[derive(Debug)]
pub struct LabeledTree {
    pub tree: CallTree,
    pub style: Style,
    pub title: String,
    pub reversed: bool,
    /// Not if its stacks were ended at a function.
    knows_self_weights: bool,
    /// One for each of the tree's nodes.
    pub self_weights: Vec<Sides>,
    /// The filters that its samples have been through.
    pub steps: Vec<String>,
    /// The name and the unit of the tree's weights, whatever the picture calls them.
    pub metric: (String, Unit),
    pub grouping: Option<Grouping>,
    pub recordings: Arc<[Recording]>,
    pub measure: Measure,
    /// Only for a comparison.
    pub change_scale: Option<ChangeScale>,
    /// The total weight and what it rests on, then whatever else a reader has to know.
    pub notes: Vec<String>,
    /// The first causes of a comparison's difference.
    pub verdict: String,
    pub legend: Vec<Section>,
    pub colors: PackageColors,
    pub common_starts: CommonStarts,
    /// One for each of the tree's frames.
    pub frame_styles: Vec<FrameStyle>,
    /// That of the style, with this picture's names added.
    pub palette_map: Option<PaletteMap>,
    /// The node that has the whole width.
    pub zoom: usize,
    /// Nodes, and what is said of them.
    pub callouts: Vec<(usize, String)>,
    /// The flags, with their patterns, that have found no frame.
    pub unmatched: Vec<String>,
    /// The weight of which shares are given.
    whole: Weight,
}

impl LabeledTree {
    pub fn new(content: Content, style: Style) -> Self {
        let Content { tree, shares, colors, profile, changes, reversed } = content;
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
        let change_scale = changes.map(|changes| ChangeScale::of(profile, changes));
        let mut legend = legend::sections(shares, &colors, change_scale, &style);
        legend.retain(|_| !profile.lacks_callees || change_scale.is_some());
        let (frame_styles, palette_map) = frame_style::frame_styles(&tree, &colors, &style);

        legend.splice(
            0..0,
            annotations::marked(&tree, &frame_styles, &style, &measure).filter(|_| style.legend),
        );
        let Targets { root, callouts, unmatched } =
            Targets::find(&tree, &frame_styles, &style, &measure);
        if let Some(caption) = &style.caption {
            (notes, verdict) = (vec![caption.clone()], String::new());
        }
        let title = style.title_of(profile, matches!(tree.shape, Shape::Chart { .. }));
        let whole = tree.whole();
        let common_starts =
            if style.keeps_label_starts { CommonStarts::default() } else { common_starts(&tree) };
        Self {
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
            change_scale,
            notes,
            verdict,
            legend,
            colors,
            common_starts,
            frame_styles,
            palette_map,
            zoom: root,
            callouts,
            unmatched,
            whole,
        }
    }

    /// Its notes, and what a picture that can't be explored has to say besides.
    pub fn static_notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        if self.style.caption.is_none() {
            let share = || annotations::figures(&self.tree, &[self.zoom], &self.measure)[1].clone();
            notes.extend(self.reversed.then(|| "bottom-up".to_owned()));
            notes.extend((self.zoom > 0).then(|| format!("zoomed to {}", share())));
            notes.extend(self.highlight_note());
        }
        notes
    }

    pub fn set_highlight(&mut self, pattern: Option<Pattern>) {
        for (frame, style) in self.tree.frames.iter().zip(&mut self.frame_styles) {
            style.highlighted = pattern.as_ref().is_some_and(|it| self.tree.matches(frame, it));
        }
        self.style.highlight = pattern;
    }

    /// The highlighted nodes that are not inside another.
    pub fn highlighted_nodes(&self) -> Vec<usize> {
        annotations::outermost(&self.tree, |frame| self.frame_styles[frame].highlighted)
    }

    pub fn highlight_note(&self) -> Option<String> {
        let pattern = self.style.highlight.as_ref()?;
        Some(notes::highlight(&self.tree, &self.highlighted_nodes(), pattern.as_str()))
    }

    /// What a screen reader says of the picture.
    pub fn description(&self) -> String {
        let mut text = match &self.style.caption {
            Some(caption) => format!("A flame graph. {caption}"),
            None => format!("A flame graph of {}.", self.notes.join("; ")),
        };
        if !self.verdict.is_empty() {
            text += &format!(" Changes: {}.", self.verdict);
        }
        if !self.style.subtitle.is_empty() {
            text = format!("{}. {text}", self.style.subtitle.trim_end_matches('.'));
        }
        for Section { heading, entries } in &self.legend {
            let entries =
                entries.iter().map(|it| format!("{} {}", it.label, it.share).trim_end().to_owned());
            let heading = if heading.is_empty() { "Marked" } else { heading };
            text += &format!(" {heading}: {}.", Vec::from_iter(entries).join(", "));
        }
        for (node, note) in &self.callouts {
            let name = self.tree.full_name_of(self.tree.frame_at(*node));
            text += &format!(" Note on {name}: {}.", note.trim_end_matches('.'));
        }
        text
    }

    /// What `--nameattr` gives a frame.
    pub fn attributes_of(&self, frame: &Description) -> Option<&Attributes> {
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
