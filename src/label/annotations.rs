//! The frames that an author's patterns mean, and the figures that go with them.

use crate::error::{Phrase, Setting, phrase};
use crate::names::Pattern;

use super::Style;

use super::legend::{Entry, Section, Subject};
use super::values::{Measure, percent};
use crate::model::{Sides, Weight};
use crate::tree::{CallTree, Shape};

/// What an author says of one node.
#[derive(Debug)]
pub struct Callout {
    pub node: usize,
    pub text: String,
    /// The text before its figures were filled in.
    pub template: String,
}

/// What an author's patterns have found.
pub struct Targets {
    /// The node to zoom to, or else the root.
    pub root: usize,
    pub callouts: Vec<Callout>,
    /// The flags, with their patterns, that have found nothing.
    pub unmatched: Vec<Phrase>,
}

impl Targets {
    pub fn find(tree: &CallTree, style: &Style, measure: &Measure) -> Self {
        let mut unmatched = Vec::new();
        let mut find = |setting: Setting, root, pattern: &Pattern| {
            let node = widest_match(tree, root, pattern);
            unmatched.extend(node.is_none().then(|| phrase![setting, " {pattern}"]));
            node
        };
        let is_zoomable = !matches!(tree.shape, Shape::Chart { .. }) && !tree.has_panels();
        let chosen = style.zoomed_bar.filter(|_| is_zoomable).and_then(|bar| bar.node_in(tree));
        let root = chosen.or_else(|| find(Setting::Zoom, 0, style.zoom.as_ref()?)).unwrap_or(0);
        let callouts = Vec::from_iter(style.callouts.iter().filter_map(|callout| {
            let node = find(Setting::Callout, root, &callout.pattern)?;
            let text = fill_in(&callout.text, &figures(tree, &[node], measure));
            Some(Callout { node, text, template: callout.text.clone() })
        }));
        style.marks.iter().for_each(|mark| _ = find(Setting::Mark, 0, &mark.pattern));
        Self { root, callouts, unmatched }
    }
}

/// The widest node under `root` that matches. Of equals, it is the outermost and first.
pub fn widest_match(tree: &CallTree, root: usize, pattern: &Pattern) -> Option<usize> {
    let matches = Vec::from_iter(tree.frames.iter().map(|frame| tree.matches(frame, pattern)));
    widest(tree, root, |frame| matches[frame])
}

pub fn widest(tree: &CallTree, root: usize, is_chosen: impl Fn(usize) -> bool) -> Option<usize> {
    let nodes = (root..tree.nodes[root].end as usize).filter(|&index| {
        let node = &tree.nodes[index];
        node.width > 0 && is_chosen(node.frame as usize) && !tree.is_backdrop(index)
    });
    nodes.min_by_key(|&index| std::cmp::Reverse(tree.nodes[index].width))
}

/// The weight of some nodes and its share of the whole, in words. A comparison has both sides.
pub fn figures(tree: &CallTree, nodes: &[usize], measure: &Measure) -> [String; 2] {
    let Shape::Comparison { totals, .. } = &tree.shape else {
        let weight = nodes.iter().map(|&index| tree.weight(index)).sum::<Weight>();
        return [measure.format(weight), percent(weight, tree.whole())];
    };
    let mut sum = Sides::default();
    nodes.iter().for_each(|&index| sum += totals[index]);
    [
        format!("{} → {}", measure.format(sum.before), measure.format(sum.after)),
        format!(
            "{} → {}",
            percent(sum.before, totals[0].before),
            percent(sum.after, totals[0].after)
        ),
    ]
}

pub fn fill_in(text: &str, [value, share]: &[String; 2]) -> String {
    text.replace("{share}", share).replace("{value}", value)
}

/// The chosen nodes that are not inside another.
pub fn outermost(tree: &CallTree, is_chosen: impl Fn(usize) -> bool) -> Vec<usize> {
    // Both panels have the same nodes.
    let end = if tree.has_panels() { tree.nodes[1].end as usize } else { tree.nodes.len() };
    let (mut matches, mut index) = (Vec::new(), 0);
    while let Some(node) = tree.nodes[..end].get(index) {
        let is_match = is_chosen(index) && !tree.is_backdrop(index);
        matches.extend(is_match.then_some(index));
        index = if is_match { node.end as usize } else { index + 1 };
    }
    matches
}

/// The legend of the marks that match some frame. Each counts all that it matches, whichever of them
/// gives the colour.
pub fn marked(tree: &CallTree, style: &Style, measure: &Measure) -> Option<Section> {
    let entries = (0..=u8::MAX).zip(&style.marks).filter_map(|(index, mark)| {
        let matches = Vec::from_iter(tree.frames.iter().map(|it| tree.matches(it, &mark.pattern)));
        let nodes = outermost(tree, |node| matches[tree.nodes[node].frame as usize]);
        let figures = figures(tree, &nodes, measure);
        let bound = if tree.omitted().is_some() { "≥" } else { "" };
        (!nodes.is_empty()).then(|| Entry {
            subject: Subject::Mark,
            label: fill_in(&mark.text, &figures.clone().map(|figure| format!("{bound}{figure}"))),
            share: if mark.text.contains("{share}") {
                String::new()
            } else {
                format!("{bound}{}", figures[1])
            },
            shade: style.palette.mark(index.into()),
        })
    });
    Some(Section { heading: "", entries: entries.collect(), basis: "" })
        .filter(|it| !it.entries.is_empty())
}
