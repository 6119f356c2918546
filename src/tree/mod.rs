//! The tree that a picture draws, as flat arrays in preorder.

mod bar_id;
mod catalog;
mod chart;
mod comparison;

mod fold;
mod merge;
mod self_weight;
mod symbols;
mod timeline;
mod unmerged;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use bar_id::BarId;
pub use catalog::Description;
pub use comparison::Widths;
pub use fold::{Detail, Folded, Folding, Group, Order, Standing};
pub use symbols::Symbols;

use self::catalog::Sorted;

use self::symbols::{Representatives, Symbol};
use crate::model::{FrameKind, Sides, Weight};
use crate::names::provenance::Provenance;
use crate::names::{FrameTexts, Pattern, Shortening};
use crate::transform::Arranged;

/// One rectangle of the picture, if it is wide enough.
#[derive(Clone, Debug)]
pub struct Node {
    /// An index into [`CallTree::frames`].
    pub frame: u32,
    pub depth: u32,
    /// The index of the first node after this one's subtree.
    pub end: u32,
    /// The weight to its left. A node's own weight comes before its children, as in flamegraph.pl.
    pub start: Weight,
    pub width: Weight,
}

/// What a tree's widths and positions mean.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Siblings are in the order of their names.
    Merged,
    /// The same, and each node has weights on two sides, which give its width. That may be 0.
    Comparison {
        shown: Widths,
        own: Vec<Sides>,
        totals: Vec<Sides>,
        /// The weight before of the stacks that only that side has, whether or not they are omitted.
        gone: Weight,
    },
    /// Siblings are in the order in which they ran, and there may be gaps between them.
    Chart {
        /// Whether positions are nanoseconds, and not sums of weights.
        is_timed: bool,
        /// Whether the root's children are threads, each of which has the whole width.
        has_lanes: bool,
        /// For each node that is a run of omitted calls, the part of its width that lies between them.
        bridged: BTreeMap<usize, Weight>,
    },
}

/// The stacks of a profile, merged wherever they start alike.
#[derive(Clone, Debug)]
pub struct CallTree {
    /// The root is first.
    pub nodes: Vec<Node>,
    /// In the order of their names.
    pub frames: Arc<Vec<Description>>,
    /// Printable and sorted, then the root's, then that of omitted calls if there are any.
    pub names: Arc<Vec<String>>,
    /// What tells apart the functions that share a name, by the index of that.
    pub qualifiers: BTreeMap<u32, String>,
    pub packages: Vec<Provenance<'static>>,
    /// For each node of a Java method that ran in more than one way, the weight of each way.
    pub splits: Vec<(u32, Vec<(FrameKind, Weight)>)>,
    pub shape: Shape,
}

impl CallTree {
    /// Merges the shown metric. Beyond `max_nodes`, the lightest subtrees of each parent
    /// become one child called "omitted". A comparison gets the widths of `side`.
    pub fn merge(profile: &Arranged, max_nodes: usize, side: Widths) -> Self {
        let representatives = Representatives::new(profile);
        let (mut tree, symbols) = merge::merge(profile, &representatives, max_nodes);
        if profile.is_comparison() {
            tree.split_sides(
                profile,
                &symbols,
                side,
                comparison::gone_weight(profile, &representatives),
            );
        }
        tree
    }

    /// The shown metric's timed samples in their order.
    pub fn chart(profile: &Arranged, symbols: &Symbols, max_nodes: usize) -> Self {
        chart::build(profile, symbols, max_nodes)
    }

    /// Every stack of every metric, with frames apart by line and address, and each stack's node.
    pub fn unmerged(profile: &Arranged, symbols: &Symbols) -> (Self, Vec<u32>) {
        unmerged::build(profile, symbols)
    }

    /// `nodes` still have the numbers that their frames had before they were sorted.
    fn new(
        mut nodes: Vec<Node>,
        Sorted { frames, names, qualifiers, packages, renumbered }: Sorted,
        shape: Shape,
    ) -> Self {
        nodes.iter_mut().for_each(|node| node.frame = renumbered[node.frame as usize]);
        let (frames, names) = (frames.into(), names.into());
        Self { nodes, frames, names, qualifiers, packages, splits: Vec::new(), shape }
    }

    /// Another tree of the same frames.
    fn with_nodes(&self, nodes: Vec<Node>, shape: Shape) -> Self {
        let Self { frames, names, qualifiers, packages, .. } = self;
        let (frames, names) = (frames.clone(), names.clone());
        let (qualifiers, packages) = (qualifiers.clone(), packages.clone());
        Self { nodes, frames, names, qualifiers, packages, splits: Vec::new(), shape }
    }

    /// Lays out the nodes anew from their own weights.
    fn set_widths(&mut self, parents: &[u32], own: &[Weight]) {
        self.nodes.iter_mut().zip(own).for_each(|(node, &own)| node.width = own);
        for index in (1..own.len()).rev() {
            self.nodes[parents[index] as usize].width += self.nodes[index].width;
        }
        // Where the next node of each depth starts.
        let mut next = vec![0];
        for (node, own) in self.nodes.iter_mut().zip(own) {
            let depth = node.depth as usize;
            node.start = next[depth];
            next.truncate(depth);
            next.extend([node.start + node.width, node.start + own]);
        }
    }

    /// Makes the root wider than what stands on it, or says why not.
    pub fn widen(&mut self, total: Weight) -> Result<(), &'static str> {
        match self.shape {
            Shape::Comparison { .. } => return Err("a comparison has two totals"),
            Shape::Chart { .. } => return Err("a chart is as wide as its samples"),
            _ if total < self.total() => return Err("it is less than the sum of the weights"),
            _ => self.nodes[0].width = total,
        }
        Ok(())
    }

    /// The width of the whole picture.
    pub fn total(&self) -> Weight {
        self.nodes[0].width
    }

    /// The weight of which shares are given. In a chart, that is the time in which threads ran.
    pub fn whole(&self) -> Weight {
        match self.shape {
            Shape::Chart { .. } => (0..self.nodes.len()).map(|index| self.own_weight(index)).sum(),
            _ => self.total(),
        }
    }

    /// The weight of the calls that were over the budget, if there are any.
    pub fn omitted(&self) -> Option<Weight> {
        let frame = self.frames.len() as u32 - 1;
        let nodes = (0..self.nodes.len()).filter(|&index| self.nodes[index].frame == frame);
        (self.frames[frame as usize].symbol == Symbol::OMITTED)
            .then(|| nodes.map(|index| self.weight(index)).sum())
    }

    /// The index of each node's parent. The root is its own.
    pub fn parents(&self) -> Vec<u32> {
        let mut path = Vec::new();
        let parent = |(index, node): (u32, &Node)| {
            path.truncate(node.depth as usize);
            let parent = path.last().copied().unwrap_or(0);
            path.push(index);
            parent
        };
        (0..).zip(&self.nodes).map(parent).collect()
    }

    /// The indices of a node's children, from left to right.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let next = |&child: &usize| self.nodes.get(child).map(|node| node.end as usize);
        let end = self.nodes[parent].end as usize;
        std::iter::successors(Some(parent + 1), next).take_while(move |&child| child < end)
    }

    /// Whether a node is a chart's root or one of its lanes, whose width is no weight.
    pub fn is_backdrop(&self, index: usize) -> bool {
        matches!(self.shape, Shape::Chart { has_lanes, .. } if self.nodes[index].depth <= has_lanes.into())
    }

    /// The weight of the stacks that pass through a node that is no backdrop.
    pub fn weight(&self, index: usize) -> Weight {
        let gaps = match &self.shape {
            Shape::Chart { bridged, .. } => bridged.get(&index).copied(),
            _ => None,
        };
        self.nodes[index].width - gaps.unwrap_or(0)
    }

    /// The weight of the stacks that end at this node.
    pub fn own_weight(&self, index: usize) -> Weight {
        let node = &self.nodes[index];
        match self.children(index).next() {
            _ if self.is_backdrop(index) => 0,
            None => self.weight(index),

            Some(_) => {
                node.width - self.children(index).map(|child| self.weight(child)).sum::<Weight>()
            }
        }
    }

    /// The same on each side. Without a baseline, all is after.
    pub fn own_sides(&self, index: usize) -> Sides {
        match &self.shape {
            Shape::Comparison { own, .. } => own[index],
            _ => Sides { before: 0, after: self.own_weight(index) },
        }
    }

    pub fn is_omitted(&self, frame: &Description) -> bool {
        frame.symbol == Symbol::OMITTED
    }

    pub fn frame_at(&self, index: usize) -> &Description {
        &self.frames[self.nodes[index].frame as usize]
    }

    pub fn name_of(&self, frame: &Description) -> &str {
        &self.names[frame.name as usize]
    }

    pub fn qualifier_of(&self, frame: &Description) -> Option<&str> {
        self.qualifiers.get(&frame.name).map(String::as_str)
    }

    /// A frame's name, with its qualifier if it has one.
    pub fn full_name_of(&self, frame: &Description) -> Cow<'_, str> {
        let name = self.name_of(frame);
        self.qualifier_of(frame)
            .map_or(name.into(), |qualifier| format!("{name} ({qualifier})").into())
    }

    /// The ways to shorten that.
    pub fn shortening_of(&self, frame: &Description) -> Shortening {
        Shortening::of_qualified(&self.full_name_of(frame), self.name_of(frame).len(), frame.kind)
    }

    pub fn provenance_of(&self, frame: &Description) -> Option<&Provenance<'static>> {
        Some(&self.packages[frame.package? as usize])
    }

    pub fn matches(&self, frame: &Description, pattern: &Pattern) -> bool {
        !self.is_synthetic(frame)
            && pattern.matches_frame(FrameTexts {
                name: self.name_of(frame),
                kind: frame.kind,
                qualifier: self.qualifier_of(frame),
                package: self.provenance_of(frame).map(|it| &*it.package),
                file: frame.file.as_deref(),
                module: frame.module.as_deref(),
            })
    }

    /// Whether `frame` is the root or omitted calls, which are no function.
    pub fn is_synthetic(&self, frame: &Description) -> bool {
        frame.name >= self.frame_at(0).name
    }
}
