//! Listing the kept branches in preorder, and deciding what each one shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ahash::RandomState;
use indexmap::IndexSet;

use super::merge::Branches;
use super::symbols::{Symbol, Symbols};
use super::{CallTree, Description, Node};
use crate::names;
use crate::profile::{Frame, FrameKind, Profile, TextId, Weight};

pub fn flatten(profile: &Profile, symbols: &Symbols, branches: Branches) -> CallTree {
    let mut builder = Builder {
        profile,
        keys: IndexSet::default(),
        last_keys: vec![None; profile.functions.ids().len()],
        nodes: Vec::with_capacity(2 * branches.all.len()),
        splits: Vec::new(),
    };
    let omitted = builder.walk(&branches);
    drop(branches);
    builder.finish(symbols, omitted)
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
    /// For each function, the line and the index of its last key. It mostly has only one.
    last_keys: Vec<Option<(u32, u32)>>,
    nodes: Vec<Node>,
    splits: Vec<(u32, Vec<(FrameKind, Weight)>)>,
}

/// What remains to be done in a walk over the branches.
enum Task {
    Enter { branch: usize, depth: u32, start: Weight },
    Leave { node: usize, omitted: Weight },
}

impl Builder<'_> {
    /// Lists the branches that fit in the budget, and returns the weight of all that doesn't.
    fn walk(&mut self, branches: &Branches) -> Weight {
        let (mut all_omitted, mut room, mut children) = (0, branches.borderline_room, Vec::new());
        let mut omitted_frame = None;
        let mut tasks = vec![Task::Enter { branch: 0, depth: 0, start: 0 }];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter { branch: index, depth, start } => {
                    let branch = &branches.all[index];
                    let frame = self.describe(branches, index);
                    let node = self.push(frame, depth, start, branch.total);

                    children.extend(
                        branches.children(index).map(|child| (branches.all[child].symbol, child)),
                    );
                    children.sort_unstable();
                    let mut omitted = branch.too_light;
                    // The order of the walk depends on names only, so it can settle ties.
                    children.retain(|&(_, child)| {
                        let child = &branches.all[child];
                        let fits = !child.is_borderline
                            || room.checked_sub(1).map(|left| room = left).is_some();
                        omitted += if fits { 0 } else { child.total };
                        fits
                    });
                    tasks.push(Task::Leave { node, omitted });
                    let mut start = start + branch.total - omitted;
                    for (_, child) in children.drain(..).rev() {
                        start -= branches.all[child].total;
                        tasks.push(Task::Enter { branch: child, depth: depth + 1, start });
                    }
                }
                Task::Leave { node, omitted } => {
                    let Node { depth, start, width, .. } = self.nodes[node];
                    if omitted > 0 {
                        let frame = *omitted_frame
                            .get_or_insert_with(|| self.intern(Key::marker(Symbol::OMITTED)));
                        self.push(frame, depth + 1, start + width - omitted, omitted);
                        all_omitted += omitted;
                    }
                    self.nodes[node].end = self.nodes.len() as u32;
                }
            }
        }
        all_omitted
    }

    fn push(&mut self, frame: u32, depth: u32, start: Weight, width: Weight) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node { frame, depth, end: index as u32 + 1, start, width });
        index
    }

    fn intern(&mut self, key: Key) -> u32 {
        self.keys.insert_full(key).0 as u32
    }

    /// The index of the key that a branch shows.
    fn describe(&mut self, branches: &Branches, index: usize) -> u32 {
        let symbol = branches.all[index].symbol;
        let Some(frame) = branches.all[index].frame else {
            return self.intern(Key::marker(symbol));
        };
        if let Some(key) = self.heaviest(symbol, branches.members(index)) {
            return self.intern(key);
        }
        match self.last_keys[frame.function.index()] {
            Some((line, key)) if line == frame.line => key,
            _ => {
                let key = self.intern(Key::of(self.profile, symbol, frame));
                self.last_keys[frame.function.index()] = Some((frame.line, key));
                key
            }
        }
    }

    /// The heaviest frame of the heaviest kind. Records the split if there are several kinds.
    fn heaviest(
        &mut self,
        symbol: Symbol,
        members: impl Iterator<Item = (Frame, Weight)>,
    ) -> Option<Key> {
        let (mut kinds, mut frames) = (BTreeMap::new(), BTreeMap::new());
        for (frame, weight) in members {
            let key = Key::of(self.profile, symbol, frame);
            *kinds.entry(key.kind).or_default() += weight;
            frames.entry(key.order(self.profile)).or_insert((key, 0)).1 += weight;
        }
        let lightness = |&(key, weight): &(Key, Weight)| Reverse((kinds[&key.kind], weight));
        let (heaviest, _) = frames.into_values().min_by_key(lightness)?;
        if kinds.len() > 1 {
            self.splits.push((self.nodes.len() as u32, kinds.into_iter().collect()));
        }
        Some(heaviest)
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
