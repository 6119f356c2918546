//! Building the shown tree, in which the nodes that folding has made alike are one.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use ahash::RandomState;
use indexmap::IndexSet;

use super::{Group, Order, Packages, Run};
use crate::model::{Index, Sides, Weight};
use crate::tree::{CallTree, Node, Shape};

/// What tells a shown node from its siblings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Name(u32),
    Pool(u32),
    Strip(Run),
    Panel(u32),
}

/// A shown node.
#[derive(Clone, Copy)]
struct Draft {
    parent: u32,
    /// The node of the whole tree whose frame it has: the heaviest of its members.
    model: u32,
    key: Key,
}

/// The shown nodes, each after its parent.
pub(super) struct Drafts<'a> {
    tree: &'a CallTree,
    packages: Packages<'a>,
    all: Vec<Draft>,
    children: Index<(u32, Key)>,
    /// For each frame in a strip: that draft, its package, its node and its place in its run.
    folded: Vec<[u32; 4]>,
    pool_names: IndexSet<&'a str, RandomState>,
    /// For the drafts of pools, their names and how many threads they have.
    pools: BTreeMap<usize, (&'a str, usize)>,
}

impl<'a> Drafts<'a> {
    pub fn new(tree: &'a CallTree, packages: Packages<'a>) -> Self {
        Self {
            tree,
            packages,
            all: vec![Draft { parent: 0, model: 0, key: Key::Panel(0) }],
            children: Index::default(),
            folded: Vec::new(),
            pool_names: IndexSet::default(),
            pools: BTreeMap::new(),
        }
    }

    fn child(&mut self, parent: usize, key: Key, model: usize) -> usize {
        let (fresh, key_of) =
            (self.all.len() as u32, |it: usize| (self.all[it].parent, self.all[it].key));
        let index = self.children.row(parent, (parent as u32, key), fresh, key_of);
        if index == fresh {
            self.all.push(Draft { parent: parent as u32, model: model as u32, key });
        }
        index as usize
    }

    /// The child of `parent` that has the frame of a node of the whole tree.
    pub fn show(&mut self, parent: usize, node: usize, pool: Option<&'a (String, usize)>) -> usize {
        let tree = self.tree;
        let key = match pool {
            Some((name, _)) => Key::Pool(self.pool_names.insert_full(name).0 as u32),
            None if tree.nodes[node].frame == tree.nodes[0].frame => Key::Panel(node as u32),
            None => Key::Name(tree.frame_at(node).name),
        };
        let index = self.child(parent, key, node);
        let model = &mut self.all[index].model;
        // A pool keeps its first thread, by which links name it.
        match pool {
            Some((name, threads)) => self.pools.entry(index).or_insert((name, 0)).1 += threads,
            None if tree.bulk(node) > tree.bulk(*model as usize) => *model = node as u32,
            None => {}
        }
        index
    }

    /// Adds a node to the strip `base`, or with `start` to the strip of that run which stands on `base`.
    pub fn fold(&mut self, start: Option<Run>, base: usize, node: usize, step: u32) -> usize {
        let index = start.map_or(base, |run| self.child(base, Key::Strip(run), 0));
        self.folded.push([index as u32, self.packages.at(node), node as u32, step]);
        index
    }

    /// The tree, its groups, and the place of each draft in it. `endings` has, for each node of the
    /// whole tree, the draft that gets its own weight.
    pub fn finish(
        mut self,
        endings: &[usize],
        order: Order,
    ) -> (CallTree, BTreeMap<usize, Group>, Vec<u32>) {
        self.children = Index::default();
        let (whole, drafts) = (self.tree, &self.all);
        let own_widths = self.gather(endings, |node| whole.own_weight(node));
        let widths = self.summed(own_widths.clone());
        let sizes = self.summed(vec![1_u32; drafts.len()]);
        let sides = matches!(whole.shape, Shape::Comparison { .. }).then(|| {
            let own = self.gather(endings, |node| whole.own_sides(node));
            (self.summed(own.clone()), own)
        });
        let bulk = |index: usize| match &sides {
            Some((totals, _)) if whole.has_panels() => totals[index].sum(),
            _ => widths[index],
        };
        let mut siblings = Vec::from_iter((0..).zip(drafts).skip(1).map(|(index, it)| {
            let run = if let Key::Strip(run) = it.key { Some(run) } else { None };
            (it.parent, whole.frame_at(it.model as usize).name, run, index)
        }));
        siblings.sort_unstable();
        let root = Node { end: sizes[0], ..whole.nodes[0] };
        let (mut nodes, mut places) = (vec![root; drafts.len()], vec![0; drafts.len()]);
        for same in siblings.chunk_by_mut(|a, b| a.0 == b.0) {
            let parent = same[0].0 as usize;
            let are_panels = parent == 0 && whole.has_panels();
            if order == Order::Weight && !are_panels {
                same.sort_by_key(|&(.., index): &(_, _, _, u32)| Reverse(bulk(index as usize)));
            }
            let Node { depth, mut start, .. } = nodes[places[parent] as usize];
            start += if order == Order::Name && parent > 0 { own_widths[parent] } else { 0 };
            let mut place = places[parent] + 1;
            for index in same.iter().map(|&(.., index)| index as usize) {
                let (model, width) = (&whole.nodes[drafts[index].model as usize], widths[index]);
                start = if are_panels { model.start } else { start };
                let (frame, end) = (model.frame, place + sizes[index]);
                nodes[place as usize] = Node { frame, depth: depth + 1, end, start, width };
                (places[index], place, start) = (place, end, start + width);
            }
        }
        let mut shape = whole.shape.clone();
        if let (Shape::Comparison { own, totals, .. }, Some(sides)) = (&mut shape, sides) {
            let all = totals[0];
            [*own, *totals] = [0; 2].map(|_| vec![Sides::default(); nodes.len()]);
            for (index, &place) in places.iter().enumerate() {
                (totals[place as usize], own[place as usize]) = (sides.0[index], sides.1[index]);
            }
            totals[0] = all;
        }
        let groups = self.groups().into_iter().map(|(index, it)| (places[index] as usize, it));
        (whole.with_nodes(nodes, shape), groups.collect(), places)
    }

    /// For each draft, the sum of a value of the nodes that end in it.
    fn gather<T: AddAssign + Copy + Default>(
        &self,
        endings: &[usize],
        value: impl Fn(usize) -> T,
    ) -> Vec<T> {
        let mut sums = vec![T::default(); self.all.len()];
        endings.iter().enumerate().for_each(|(node, &ending)| sums[ending] += value(node));
        sums
    }

    /// Adds each draft's value to those of all that are below it.
    fn summed<T: AddAssign + Copy>(&self, mut values: Vec<T>) -> Vec<T> {
        for (index, draft) in self.all.iter().enumerate().skip(1).rev() {
            let value = values[index];
            values[draft.parent as usize] += value;
        }
        values
    }

    fn groups(mut self) -> Vec<(usize, Group)> {
        self.folded.sort_unstable();
        let strips = self.folded.chunk_by(|a, b| a[0] == b[0]);
        let strips = strips.map(|members| (members[0][0] as usize, self.strip(members)));
        let pools = self.pools.iter().filter(|(_, (_, threads))| *threads > 1);
        let pools = pools
            .map(|(&index, &(name, threads))| (index, Group::Pool { name: name.into(), threads }));
        strips.chain(pools).collect()
    }

    /// `members` are sorted by package.
    fn strip(&self, members: &[[u32; 4]]) -> Group {
        let area = |same: &[[u32; 4]]| {
            let bulks = same.iter().map(|&[_, _, node, _]| self.tree.bulk(node as usize));
            (self.packages.names[same[0][1] as usize], bulks.fold(0, Weight::saturating_add))
        };
        let areas = members.chunk_by(|a, b| a[1] == b[1]).map(area);
        let mut areas = Vec::from_iter(areas.filter(|(package, _)| !package.is_empty()));
        areas.sort_by_key(|&(_, area)| Reverse(area));
        let large = areas.iter().take(2).filter(|(_, area)| *area >= areas[0].1.div_ceil(2));
        Group::Strip {
            packages: Vec::from_iter(large.map(|(package, _)| *package)).join(", "),
            frames: members.iter().map(|&[.., step]| step).max().unwrap_or(0),
        }
    }
}
