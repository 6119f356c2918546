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
pub mod own_code;
mod package_colors;
mod style;
mod title;
pub mod values;
pub mod verdict;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use face::{Face, Placed, Role, Wording};
pub use legend::{LEAST_SHARE, Section, Subject};
pub use min_width::MinWidth;
pub use package_colors::{MAX_NAMES, PackageColors};
pub use style::{Annotation, FONT_FAMILY, FontFile, GLYPH_WIDTH, OwnColors, Style};

use self::annotations::{Callout, Targets};
use self::change::ChangeScale;
use self::frame_style::FrameStyle;
use self::values::Measure;
use self::verdict::Verdict;
use crate::codec::picture::Attributes;
use crate::color::PaletteMap;
use crate::compare::Changes;
use crate::error::Phrase;
use crate::model::{Accuracy, Grouping, Recording, Sides, Unit, Weight};
use crate::names::{self, CommonStarts, Pattern};
use crate::summary::Shares;
use crate::transform::Arranged;
use crate::tree::{CallTree, Description, Detail, Folded, Folding, Group, Order, Shape};

/// What a picture is of.
pub struct Content<'a> {
    pub tree: Arc<CallTree>,
    pub shares: &'a Shares,
    pub colors: PackageColors,
    pub profile: &'a Arranged,
    /// Only for a comparison.
    pub changes: Option<&'a Changes>,
    /// Whether the tree starts from the innermost frames.
    pub reversed: bool,
    pub detail: Detail,
    pub order: Order,
    /// Whether only the viewer draws it, and folds it for itself.
    pub is_for_viewer: bool,
}

/// What every front end shows: the viewer, the terminal, the report and a static picture. It has no
/// positions.
#[derive(Debug)]
pub struct LabeledTree {
    /// The tree as it is shown.
    pub tree: Arc<CallTree>,
    /// If that is folded or sorted: the one that it was made from, and the shown node of each of its own.
    source: Option<(Arc<CallTree>, Vec<u32>)>,
    /// How it could be folded, if the user's code can be told from the rest.
    pub folding: Option<Folding>,
    pub is_folded: bool,
    pub order: Order,
    /// The shown nodes that stand for more than one frame.
    pub groups: BTreeMap<usize, Group>,
    /// For each shown node, whether it or a frame that is folded into it is highlighted.
    pub is_highlighted: Vec<bool>,
    /// The names of the heaviest of the user's functions.
    pub heaviest_own: Vec<String>,
    pub samples: Option<u64>,
    pub style: Style,
    pub title: String,
    pub reversed: bool,
    /// Whether the viewer starts with a panel for each side.
    pub opens_side_by_side: bool,
    /// Not if its stacks were ended at a function.
    knows_self_weights: bool,
    /// One for each of the tree's nodes.
    pub self_weights: Vec<Sides>,
    /// The filters that its samples have been through.
    pub steps: Vec<String>,
    /// The name and the unit of the tree's weights, whatever the picture calls them.
    pub metric: (String, Unit),
    pub accuracy: Accuracy,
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
    pub callouts: Vec<Callout>,
    /// The options, with their patterns, that have found no frame.
    pub unmatched: Vec<Phrase>,
    /// The weight of which shares are given.
    whole: Weight,
}

impl LabeledTree {
    pub fn new(content: Content, style: Style) -> Self {
        let Content {
            tree,
            shares,
            colors,
            profile,
            changes,
            reversed,
            detail,
            order,
            is_for_viewer,
        } = content;
        let mut metric =
            (names::printable(&profile.metric().name).into_owned(), profile.metric().unit.clone());
        let mut measure = style.measure(profile.metric());
        let verdict = changes.map(|changes| Verdict::of(profile, changes, &measure));
        let mut notes = notes::notes(&tree, profile, verdict.as_ref(), &measure);
        let mut verdict = verdict.map(|verdict| verdict.caption).unwrap_or_default();
        if let Shape::Chart { is_timed: true, .. } = tree.shape {
            metric = ("time".to_owned(), Unit::Nanoseconds);
            measure = Measure::whole(Unit::Nanoseconds);
        }
        let change_scale = changes.map(|changes| ChangeScale::of(profile, changes));
        let mut legend = legend::sections(shares, &colors, change_scale, &style);
        legend.retain(|_| !profile.lacks_callees || change_scale.is_some());
        let (frame_styles, palette_map) = frame_style::frame_styles(&tree, &colors, &style);

        let is_chart = matches!(tree.shape, Shape::Chart { .. });
        let own = Some(&shares.own_code).filter(|it| !it.functions.is_empty() && !is_chart);
        let folding = own.filter(|_| !reversed);
        let folding =
            folding.map(|_| own_code::folding(&tree, profile, &style, detail == Detail::Outline));
        let is_folded = folding.is_some() && detail != Detail::AllFrames;
        notes.extend(own.filter(|_| is_folded).and_then(own_code::note));
        if let Some(own) = own.filter(|_| is_folded && !legend.is_empty() && change_scale.is_none())
        {
            legend.insert(0, own_code::section(own, &tree, profile, |it| frame_styles[it].shade));
        }
        let is_chosen =
            |heading: &str| style.legend_sections.iter().any(|it| it.eq_ignore_ascii_case(heading));
        legend.retain(|section| style.legend_sections.is_empty() || is_chosen(section.heading));
        legend.splice(0..0, annotations::marked(&tree, &style, &measure).filter(|_| style.legend));
        let (mut self_weights, mut groups, mut source) =
            (tree.self_weights(reversed), BTreeMap::new(), None);
        let mut tree = tree;
        if (is_folded || order != Order::Name) && !is_chart && !is_for_viewer {
            let Folded { tree: shown, groups: found, holders, self_holders } =
                tree.folded(folding.as_ref().filter(|_| is_folded), order);
            let whole_weights =
                std::mem::replace(&mut self_weights, vec![Sides::default(); shown.nodes.len()]);
            for (holder, weight) in self_holders.into_iter().zip(whole_weights) {
                holder.into_iter().for_each(|it| self_weights[it as usize] += weight);
            }
            (groups, source) = (found, Some((std::mem::replace(&mut tree, shown.into()), holders)));
        }
        let Targets { root, callouts, unmatched } = Targets::find(&tree, &style, &measure);
        if let Some(caption) = &style.caption {
            (notes, verdict) = (vec![caption.clone()], String::new());
        }
        let title = style.title_of(profile, is_chart);
        let whole = tree.whole();
        let common_starts =
            if style.keeps_label_starts { CommonStarts::default() } else { common_starts(&tree) };
        let heaviest = shares.own_code.functions.iter().take(own_code::LISTED_FUNCTIONS);
        let mut labeled = Self {
            self_weights,
            source,
            folding,
            is_folded,
            order,
            groups,
            is_highlighted: Vec::new(),
            heaviest_own: heaviest.map(|it| it.name.clone()).collect(),
            samples: profile.metric().samples(),
            steps: profile.steps.iter().cloned().collect(),
            tree,
            style,
            title,
            reversed,
            opens_side_by_side: false,
            knows_self_weights: !profile.lacks_callees,
            accuracy: profile.metric().accuracy,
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
        };
        labeled.find_highlighted_nodes();
        labeled
    }

    /// The tree with every frame, which is what a picture stores.
    pub fn whole_tree(&self) -> &CallTree {
        self.source.as_ref().map_or(&self.tree, |(tree, _)| tree)
    }

    /// A node of that tree which a shown one stands for.
    pub fn whole_node(&self, shown: usize) -> usize {
        let Some((_, holders)) = &self.source else { return shown };
        holders.iter().position(|&holder| holder as usize == shown).unwrap_or(0)
    }

    fn find_highlighted_nodes(&mut self) {
        let is_match =
            |node: &crate::tree::Node| self.frame_styles[node.frame as usize].highlighted;
        self.is_highlighted = self.tree.nodes.iter().map(is_match).collect();
        if let Some((whole, holders)) = &self.source {
            for (node, &holder) in whole.nodes.iter().zip(holders) {
                self.is_highlighted[holder as usize] |= is_match(node);
            }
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
        self.find_highlighted_nodes();
    }

    /// The highlighted nodes that are not inside another.
    pub fn highlighted_nodes(&self) -> Vec<usize> {
        annotations::outermost(&self.tree, |node| self.is_highlighted[node])
    }

    pub fn highlight_note(&self) -> Option<String> {
        let pattern = self.style.highlight.as_ref()?;
        let tree = self.whole_tree();
        let is_match = |node: usize| self.frame_styles[tree.nodes[node].frame as usize].highlighted;
        Some(notes::highlight(tree, &annotations::outermost(tree, is_match), pattern.as_str()))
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
        for Section { heading, entries, .. } in &self.legend {
            let entries =
                entries.iter().map(|it| format!("{} {}", it.label, it.share).trim_end().to_owned());
            let heading = if heading.is_empty() { "Marked" } else { heading };
            text += &format!(" {heading}: {}.", Vec::from_iter(entries).join(", "));
        }
        for Callout { node, text: note, .. } in &self.callouts {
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
