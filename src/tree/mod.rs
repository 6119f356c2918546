//! The merged prefix tree that a flame graph draws, as flat arrays in preorder.

mod merge;
mod symbols;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ahash::RandomState;
use indexmap::IndexSet;

use self::merge::{Branch, Branches};
use self::symbols::{Symbol, Symbols};
use crate::names;
use crate::profile::{Frame, FrameKind, Profile, TextId, Weight};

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
        let mut builder =
            Builder { profile, keys: IndexSet::default(), nodes: Vec::new(), splits: Vec::new() };
        let omitted = builder.flatten(&Branches::new(profile, &symbols, max_nodes));
        builder.finish(&symbols, omitted)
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

/// A [`Description`] whose strings are still handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    symbol: Symbol,
    kind: FrameKind,
    package: Option<TextId>,
    module: Option<TextId>,
    file: Option<TextId>,
    line: u32,
}

impl Key {
    fn marker(symbol: Symbol) -> Self {
        Self { symbol, kind: FrameKind::Marker, package: None, module: None, file: None, line: 0 }
    }

    fn of(profile: &Profile, symbol: Symbol, frame: Frame) -> Self {
        let function = &profile.functions[frame.function];
        Self {
            symbol,
            kind: function.kind,
            package: function.package,
            module: function.module,
            file: function.file,
            line: frame.line,
        }
    }

    /// An order that doesn't depend on the numbering of handles.
    fn order<'a>(&self, profile: &'a Profile) -> impl Ord + use<'a> {
        (
            self.symbol,
            self.kind,
            [self.package, self.module, self.file].map(|id| profile.texts.get(id)),
            self.line,
        )
    }
}

struct Builder<'a> {
    profile: &'a Profile,
    keys: IndexSet<Key, RandomState>,
    nodes: Vec<Node>,
    splits: Vec<(u32, Vec<(FrameKind, Weight)>)>,
}

/// What remains to be done in a walk over the branches.
enum Task {
    Enter { branch: usize, depth: u32, start: Weight },
    Leave { node: usize, omitted: Weight },
}

impl Builder<'_> {
    /// Lists the kept branches in preorder, and returns the weight of the others.
    fn flatten(&mut self, branches: &Branches) -> Weight {
        let mut all_omitted = 0;
        self.nodes.reserve(branches.all.len());
        let mut tasks = vec![Task::Enter { branch: 0, depth: 0, start: 0 }];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter { branch, depth, start } => {
                    let branch = &branches.all[branch];
                    let key = if depth == 0 {
                        Key::marker(Symbol::ROOT)
                    } else {
                        self.describe(branches, branch)
                    };
                    let node = self.push(key, depth, start, branch.total);
                    let children = &branches.all[branch.children()];
                    let omitted = children
                        .iter()
                        .filter(|child| !child.is_kept())
                        .map(|child| child.total)
                        .sum();
                    tasks.push(Task::Leave { node, omitted });
                    let mut start = start + branch.total - omitted;
                    for child in
                        branch.children().rev().filter(|&child| branches.all[child].is_kept())
                    {
                        start -= branches.all[child].total;
                        tasks.push(Task::Enter { branch: child, depth: depth + 1, start });
                    }
                }
                Task::Leave { node, omitted } => {
                    let Node { depth, start, width, .. } = self.nodes[node];
                    if omitted > 0 {
                        self.push(
                            Key::marker(Symbol::OMITTED),
                            depth + 1,
                            start + width - omitted,
                            omitted,
                        );
                        all_omitted += omitted;
                    }
                    self.nodes[node].end = self.nodes.len() as u32;
                }
            }
        }
        all_omitted
    }

    fn push(&mut self, key: Key, depth: u32, start: Weight, width: Weight) -> usize {
        let (frame, index) = (self.keys.insert_full(key).0 as u32, self.nodes.len());
        self.nodes.push(Node { frame, depth, end: index as u32 + 1, start, width });
        index
    }

    /// The heaviest frame of a branch's heaviest kind. Records the split if it has several kinds.
    fn describe(&mut self, branches: &Branches, branch: &Branch) -> Key {
        let profile = self.profile;
        let mut keys = branches
            .frames(branch)
            .map(|(frame, weight)| (Key::of(profile, branch.symbol, frame), weight));
        if keys.len() == 1 {
            return keys.next().expect("there is one").0;
        }
        let (mut kinds, mut frames) = (BTreeMap::new(), BTreeMap::new());
        for (key, weight) in keys {
            *kinds.entry(key.kind).or_default() += weight;
            frames.entry(key.order(profile)).or_insert((key, 0)).1 += weight;
        }
        let lightness = |&(key, weight): &(Key, Weight)| Reverse((kinds[&key.kind], weight));
        let (heaviest, _) =
            frames.into_values().min_by_key(lightness).expect("a branch has members");
        if kinds.len() > 1 {
            self.splits.push((self.nodes.len() as u32, kinds.into_iter().collect()));
        }
        heaviest
    }

    /// Sorts the descriptions, and gives them strings of their own.
    fn finish(mut self, symbols: &Symbols, omitted: Weight) -> CallTree {
        let profile = self.profile;
        let mut keys: Vec<(usize, Key)> = self.keys.into_iter().enumerate().collect();
        keys.sort_unstable_by(|(_, a), (_, b)| {
            a.symbol.cmp(&b.symbol).then_with(|| a.order(profile).cmp(&b.order(profile)))
        });
        let text = |id| profile.texts.get(id).map(|text| names::printable(text).into_owned());
        let (mut names, mut frames, mut renumbered) = (Vec::new(), Vec::new(), vec![0; keys.len()]);
        for same in keys.chunk_by(|(_, a), (_, b)| a.symbol == b.symbol) {
            let name = names.len() as u32;
            names.push(symbols.name(profile, same[0].1.symbol));
            for &(number, Key { kind, package, module, file, line, .. }) in same {
                renumbered[number] = frames.len() as u32;
                let [package, module, file] = [package, module, file].map(text);
                frames.push(Description { name, kind, package, module, file, line });
            }
        }
        self.nodes.iter_mut().for_each(|node| node.frame = renumbered[node.frame as usize]);
        CallTree { nodes: self.nodes, frames, names, splits: self.splits, omitted }
    }
}
