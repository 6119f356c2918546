//! Folding: a view of a tree in which the user's own code comes first. The viewer's `fold.js` follows
//! the same rules.
//!
//! A run of other people's frames that leads to own code becomes one strip, and paths that differ only
//! inside it merge. Stacks with no own frame fold to a strip for each package, up to where they fork.
//! What own code calls stays as it is, or in an outline ends at its first frame.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ahash::AHashMap;

use super::{CallTree, Node, Shape};
use crate::model::{Sides, Weight};

/// Which frames a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The frames that only lead to the user's own code are folded into strips.
    #[default]
    Folded,
    /// The same, and above own code there is only the first call into a library.
    Outline,
    /// Every frame has a row of its own.
    AllFrames,
}

/// The order of the callees of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// By their names.
    #[default]
    Name,
    /// The heaviest is first.
    Weight,
}

/// What folding may do with a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Own,
    Foreign,
    /// No code, or a frame that an author has pointed at.
    Kept,
}

/// How a tree is folded.
#[derive(Clone, Debug)]
pub struct Folding {
    pub is_outline: bool,
    /// One for each of the tree's frames.
    pub standings: Vec<Standing>,
    /// For the name of each thread: that of its pool, and how many threads have just that name.
    pub pools: BTreeMap<u32, (String, usize)>,
}

/// A node that stands for more than one frame.
#[derive(Clone, Debug)]
pub enum Group {
    /// The packages that fill most of it, and the most frames that it has on any path.
    Strip {
        packages: String,
        frames: u32,
    },
    Pool {
        name: String,
        threads: usize,
    },
}

/// A tree as it is shown, and how its nodes come from those of the whole one.
#[derive(Debug)]
pub struct Folded {
    /// It has the same frames. A strip has the root's.
    pub tree: CallTree,
    pub groups: BTreeMap<usize, Group>,
    /// For each node of the whole tree, the one that shows it or that it is folded into.
    pub holders: Vec<u32>,
    /// For each, the one that has its self weight, unless an outline has left it out.
    pub self_holders: Vec<Option<u32>>,
}

/// What makes consecutive frames one strip.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Run<'a> {
    ToOwnCode,
    Package(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
enum Fate<'a> {
    Shown,
    Folded(Run<'a>),
    LeftOut,
}

/// What tells a shown node from its siblings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Name(u32),
    Pool(&'a str),
    Strip(Run<'a>),
    Panel(usize),
}

#[derive(Default)]
struct Draft<'a> {
    parent: usize,
    /// The frame of its heaviest member, and that member's weight.
    frame: (u32, Weight),
    /// Its place among siblings by name.
    rank: (u32, Option<Run<'a>>),
    own: Sides,
    own_width: Weight,
    /// For a strip, the sum of its frames' weights in each package, and its longest run.
    areas: BTreeMap<&'a str, Weight>,
    frames: u32,
    pool: Option<(&'a str, usize)>,
}

impl CallTree {
    /// The tree as it is shown. With no folding, only the order can change.
    pub fn folded(&self, folding: Option<&Folding>, order: Order) -> Folded {
        let parents = self.parents();
        let fates = folding.map_or(vec![Fate::Shown; parents.len()], |it| self.fates(it, &parents));
        let mut drafts =
            Drafts { tree: self, all: vec![Draft::default()], children: AHashMap::new() };
        drafts.all[0].frame.0 = self.nodes[0].frame;
        // For each node: what shows it, where the stacks that end in it end, and its place in its run.
        let (mut holders, mut endings, mut steps) = (vec![0], vec![0], vec![0]);
        for (index, &parent) in parents.iter().enumerate().skip(1) {
            let (parent, frame) = (parent as usize, self.frame_at(index));
            // A label belongs on the frame that it is a label of.
            let base = match fates[parent] {
                Fate::Folded(_) if frame.kind.is_label() => {
                    drafts.show(holders[parent], parent, None)
                }
                _ => holders[parent],
            };
            let continues = fates[index] == fates[parent];
            steps.push(if continues { steps[parent] + 1 } else { 1 });
            let pool = folding
                .filter(|_| self.is_outermost(index))
                .and_then(|it| it.pools.get(&frame.name));
            let holder = match fates[index] {
                Fate::Shown => drafts.show(base, index, pool),
                Fate::Folded(run) => {
                    drafts.fold((!continues).then_some(run), base, index, steps[index])
                }
                Fate::LeftOut => base,
            };
            // The time that a strip spends in itself is drawn on it, under the name of its frame.
            let is_busy =
                matches!(fates[index], Fate::Folded(_)) && self.own_sides(index).sum() > 0;
            let has_label = || self.children(index).any(|it| self.frame_at(it).kind.is_label());
            let is_echoed = is_busy || matches!(fates[index], Fate::Folded(_)) && has_label();
            endings.push(if is_echoed { drafts.show(holder, index, None) } else { holder });
            holders.push(holder);
        }
        for (index, &ending) in endings.iter().enumerate() {
            drafts.all[ending].own += self.own_sides(index);
            drafts.all[ending].own_width += self.own_weight(index);
        }
        let (tree, groups, places) = drafts.finish(order);
        let is_counted =
            |(&ending, &fate): (&usize, &Fate)| (fate != Fate::LeftOut).then(|| places[ending]);
        Folded {
            tree,
            groups,
            self_holders: endings.iter().zip(&fates).map(is_counted).collect(),
            holders: holders.into_iter().map(|holder| places[holder]).collect(),
        }
    }

    fn is_outermost(&self, index: usize) -> bool {
        self.nodes[index].depth == 1 + u32::from(self.has_panels())
    }

    /// The weight by which a node is folded. Both sides of a comparison fold alike.
    fn bulk(&self, index: usize) -> Weight {
        match &self.shape {
            Shape::Comparison { totals, .. } => totals[index].sum(),
            _ => self.nodes[index].width,
        }
    }

    fn package_at(&self, index: usize) -> &str {
        self.provenance_of(self.frame_at(index)).map_or("", |it| &it.package)
    }

    fn fates(&self, folding: &Folding, parents: &[u32]) -> Vec<Fate<'_>> {
        let standing = |index: usize| folding.standings[self.nodes[index].frame as usize];
        // For each node, the weight that goes on to own code, and that of its heaviest callee.
        let (mut reaching, mut heaviest) = (vec![0; parents.len()], vec![0; parents.len()]);
        for (index, &parent) in parents.iter().enumerate().skip(1).rev() {
            let (parent, bulk) = (parent as usize, self.bulk(index));
            reaching[parent] +=
                if standing(index) == Standing::Own { bulk } else { reaching[index] };
            heaviest[parent] = bulk.max(heaviest[parent]);
        }
        let mut fates = vec![Fate::Shown; parents.len()];
        let (mut is_above_own, mut is_called) =
            (vec![false; parents.len()], vec![false; parents.len()]);
        for (index, &parent) in parents.iter().enumerate().skip(1) {
            let (parent, bulk) = (parent as usize, self.bulk(index));
            is_above_own[index] = is_above_own[parent] || standing(parent) == Standing::Own;
            // A parser that calls back now and then is still a call out of own code.
            let least_reaching = if is_above_own[index] { bulk.div_ceil(2) } else { 1 };
            fates[index] = match standing(index) {
                Standing::Own | Standing::Kept => Fate::Shown,
                _ if reaching[index] >= least_reaching => Fate::Folded(Run::ToOwnCode),
                _ if is_above_own[index] => {
                    is_called[index] = true;
                    if folding.is_outline && is_called[parent] {
                        Fate::LeftOut
                    } else {
                        Fate::Shown
                    }
                }
                _ if heaviest[index] >= bulk - bulk / 4 => {
                    Fate::Folded(Run::Package(self.package_at(index)))
                }
                _ => Fate::Shown,
            };
        }
        // A run of one frame may as well have its name.
        let mut is_long = vec![false; parents.len()];
        for (index, &parent) in parents.iter().enumerate().skip(1) {
            if fates[index] == fates[parent as usize] {
                (is_long[index], is_long[parent as usize]) = (true, true);
            }
        }
        for (fate, is_long) in fates.iter_mut().zip(is_long) {
            if matches!(fate, Fate::Folded(_)) && !is_long {
                *fate = Fate::Shown;
            }
        }
        fates
    }
}

/// The shown nodes, each after its parent.
struct Drafts<'a> {
    tree: &'a CallTree,
    all: Vec<Draft<'a>>,
    children: AHashMap<(usize, Key<'a>), usize>,
}

impl<'a> Drafts<'a> {
    fn child(&mut self, parent: usize, key: Key<'a>, frame: u32, run: Option<Run<'a>>) -> usize {
        let rank = (self.tree.frames[frame as usize].name, run);
        *self.children.entry((parent, key)).or_insert_with(|| {
            self.all.push(Draft { parent, frame: (frame, 0), rank, ..Draft::default() });
            self.all.len() - 1
        })
    }

    /// The child of `parent` that has the frame of a node of the whole tree.
    fn show(&mut self, parent: usize, node: usize, pool: Option<&'a (String, usize)>) -> usize {
        let (tree, frame) = (self.tree, self.tree.nodes[node].frame);
        let key = match pool {
            Some((name, _)) => Key::Pool(name),
            None if frame == tree.nodes[0].frame => Key::Panel(node),
            None => Key::Name(tree.frame_at(node).name),
        };
        let index = self.child(parent, key, frame, None);
        let draft = &mut self.all[index];
        // A pool keeps its first thread, by which links name it.
        match pool {
            Some((name, threads)) => draft.pool.get_or_insert((name, 0)).1 += threads,
            None if tree.bulk(node) > draft.frame.1 => draft.frame = (frame, tree.bulk(node)),
            None => {}
        }
        index
    }

    /// Adds a node to the strip `base`, or with `start` to the strip of that run which stands on `base`.
    fn fold(&mut self, start: Option<Run<'a>>, base: usize, node: usize, step: u32) -> usize {
        let root = self.tree.nodes[0].frame;
        let index = start.map_or(base, |run| self.child(base, Key::Strip(run), root, start));
        let draft = &mut self.all[index];
        let area = draft.areas.entry(self.tree.package_at(node)).or_default();
        *area = area.saturating_add(self.tree.bulk(node));
        draft.frames = draft.frames.max(step);
        index
    }

    /// The tree, its groups, and the place of each draft in it.
    fn finish(self, order: Order) -> (CallTree, BTreeMap<usize, Group>, Vec<u32>) {
        let (whole, drafts) = (self.tree, self.all);
        let mut sums = Vec::from_iter(drafts.iter().map(|it| (it.own, it.own_width, 1_u32)));
        for (index, draft) in drafts.iter().enumerate().skip(1).rev() {
            let ((sides, width, size), sum) = (sums[index], &mut sums[draft.parent]);
            sum.0 += sides;
            (sum.1, sum.2) = (sum.1 + width, sum.2 + size);
        }
        let is_panel = |parent: usize| parent == 0 && whole.has_panels();
        let mut siblings = Vec::from_iter(1..drafts.len());
        siblings.sort_by_key(|&index| {
            let Draft { parent, rank, .. } = drafts[index];
            let weight = if whole.has_panels() { sums[index].0.sum() } else { sums[index].1 };
            (
                parent,
                Reverse(if order == Order::Weight && !is_panel(parent) { weight } else { 0 }),
                rank,
            )
        });
        let root = Node { end: sums[0].2, ..whole.nodes[0] };
        let (mut nodes, mut places) = (vec![root; drafts.len()], vec![0; drafts.len()]);
        for same in siblings.chunk_by(|&a, &b| drafts[a].parent == drafts[b].parent) {
            let parent = drafts[same[0]].parent;
            let Node { depth, mut start, .. } = nodes[places[parent] as usize];
            start += if order == Order::Name && parent > 0 { drafts[parent].own_width } else { 0 };
            let mut place = places[parent] + 1;
            for (position, &index) in same.iter().enumerate() {
                let (_, width, size) = sums[index];
                if let Some(panel) = whole.children(0).nth(position).filter(|_| is_panel(parent)) {
                    start = whole.nodes[panel].start;
                }
                let (frame, end) = (drafts[index].frame.0, place + size);
                nodes[place as usize] = Node { frame, depth: depth + 1, end, start, width };
                (places[index], place, start) = (place, end, start + width);
            }
        }
        let mut shape = whole.shape.clone();
        if let Shape::Comparison { own, totals, .. } = &mut shape {
            let all = totals[0];
            [*own, *totals] = [0; 2].map(|_| vec![Sides::default(); nodes.len()]);
            for (index, &place) in places.iter().enumerate() {
                (own[place as usize], totals[place as usize]) = (drafts[index].own, sums[index].0);
            }
            totals[0] = all;
        }
        let groups = drafts
            .iter()
            .zip(&places)
            .filter_map(|(it, &place)| Some((place as usize, it.group()?)));
        (whole.with_nodes(nodes, shape), groups.collect(), places)
    }
}

impl Draft<'_> {
    fn group(&self) -> Option<Group> {
        if let Some((name, threads @ 2..)) = self.pool {
            return Some(Group::Pool { name: name.to_owned(), threads });
        }
        self.rank.1?;
        let mut areas =
            Vec::from_iter(self.areas.iter().filter(|(package, _)| !package.is_empty()));
        areas.sort_by_key(|&(_, area)| Reverse(area));
        let large = areas.iter().take(2).filter(|(_, area)| **area >= areas[0].1.div_ceil(2));
        let packages = Vec::from_iter(large.map(|(package, _)| **package)).join(", ");
        Some(Group::Strip { packages, frames: self.frames })
    }
}
