//! The merged prefix tree that a flame graph draws, as flat arrays in preorder.

mod flatten;
mod merge;
mod symbols;

use self::merge::Branches;
use self::symbols::Symbols;
use crate::profile::{FrameKind, Profile, Weight};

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

/// What a node shows. If it merged frames that differ, this is the heaviest of them.
#[derive(Clone, Debug)]
pub struct Description {
    /// An index into [`CallTree::names`]. Frames with the same one are the same function.
    pub name: u32,
    pub kind: FrameKind,
    pub package: Option<String>,
    pub module: Option<String>,
    pub file: Option<String>,
    pub line: u32,
}

/// The stacks of a profile, merged wherever they start alike.
#[derive(Debug)]
pub struct CallTree {
    /// The root is first, and siblings are in the order of their names.
    pub nodes: Vec<Node>,
    /// In the order of their names.
    pub frames: Vec<Description>,
    /// Printable and sorted, then the root's, then that of omitted calls if there are any.
    pub names: Vec<String>,
    /// For each node of a Java method that ran in more than one way, the weight of each way.
    pub splits: Vec<(u32, Vec<(FrameKind, Weight)>)>,
    /// The weight of the calls that were over the budget.
    pub omitted: Weight,
}

impl CallTree {
    /// Merges the profile's first metric. Beyond `max_nodes`, the lightest subtrees of each parent
    /// become one child called "omitted".
    pub fn merge(profile: &Profile, max_nodes: usize) -> Self {
        let symbols = Symbols::new(profile);
        flatten::flatten(profile, &symbols, Branches::new(profile, &symbols, max_nodes))
    }

    pub fn total(&self) -> Weight {
        self.nodes[0].width
    }

    /// The indices of a node's children, from left to right.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let next = |&child: &usize| self.nodes.get(child).map(|node| node.end as usize);
        let end = self.nodes[parent].end as usize;
        std::iter::successors(Some(parent + 1), next).take_while(move |&child| child < end)
    }

    /// The weight of the stacks that end at this node.
    pub fn own_weight(&self, index: usize) -> Weight {
        let node = &self.nodes[index];
        self.children(index).next().map_or(node.width, |child| self.nodes[child].start - node.start)
    }

    pub fn name_of(&self, frame: &Description) -> &str {
        &self.names[frame.name as usize]
    }

    /// Whether `frame` is the root or omitted calls, which are no function.
    pub fn is_synthetic(&self, frame: &Description) -> bool {
        frame.name >= self.frames[self.nodes[0].frame as usize].name
    }
}
