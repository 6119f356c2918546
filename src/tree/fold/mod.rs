//! Folding: a view of a tree in which the user's own code comes first. The viewer's `fold.js` follows
//! the same rules.
//!
//! A run of other people's frames that leads to own code becomes one strip, and paths that differ only
//! inside it merge. Stacks with no own frame fold to a strip for each package, up to where they fork.
//! What own code calls stays as it is, or in an outline ends at its first frame.

mod drafts;

use std::collections::{BTreeMap, BTreeSet};

use self::drafts::Drafts;
use super::{CallTree, Shape};
use crate::model::Weight;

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
    /// No code.
    Kept,
    /// Someone else's frame that an author has pointed at.
    Pinned,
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
enum Run {
    ToOwnCode,
    /// An index into the names of [`Packages`].
    Package(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Shown,
    Folded(Run),
    LeftOut,
}

/// The packages of a tree by name alone, whatever their origins.
struct Packages<'a> {
    tree: &'a CallTree,
    /// Sorted, so that the empty one is first.
    names: Vec<&'a str>,
    /// For each of the tree's packages, the index of its name.
    numbers: Vec<u32>,
}

impl<'a> Packages<'a> {
    fn of(tree: &'a CallTree) -> Self {
        let all = || tree.packages.iter().map(|it| &*it.package);
        let names = Vec::from_iter(BTreeSet::from_iter(all().chain([""])));
        let numbers = all().map(|name| names.partition_point(|&it| it < name) as u32).collect();
        Self { tree, names, numbers }
    }

    fn at(&self, node: usize) -> u32 {
        self.tree.frame_at(node).package.map_or(0, |it| self.numbers[it as usize])
    }
}

impl CallTree {
    /// The tree as it is shown. With no folding, only the order can change.
    pub fn folded(&self, folding: Option<&Folding>, order: Order) -> Folded {
        let parents = self.parents();
        let packages = Packages::of(self);
        let fates = match folding {
            Some(folding) => self.fates(folding, &parents, &packages),
            None => vec![Fate::Shown; parents.len()],
        };
        let mut drafts = Drafts::new(self, packages);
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
        let (tree, groups, places) = drafts.finish(&endings, order);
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

    fn fates(&self, folding: &Folding, parents: &[u32], packages: &Packages) -> Vec<Fate> {
        let standing = |index: usize| folding.standings[self.nodes[index].frame as usize];
        // For each node, the weight that goes on to own code, and that of its heaviest callee.
        let (mut reaching, mut heaviest) = (vec![0; parents.len()], vec![0; parents.len()]);
        let mut leads_to_pinned = vec![false; parents.len()];
        for (index, &parent) in parents.iter().enumerate().skip(1).rev() {
            let (parent, bulk) = (parent as usize, self.bulk(index));
            leads_to_pinned[parent] |= standing(index) == Standing::Pinned
                || leads_to_pinned[index] && standing(index) != Standing::Own;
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
                Standing::Own | Standing::Kept | Standing::Pinned => Fate::Shown,
                _ if reaching[index] >= least_reaching => Fate::Folded(Run::ToOwnCode),
                _ if is_above_own[index] => {
                    is_called[index] = true;
                    match folding.is_outline && is_called[parent] {
                        false => Fate::Shown,
                        // Or else that frame would stand on one that never calls it.
                        true if leads_to_pinned[index] => Fate::Folded(Run::ToOwnCode),
                        true => Fate::LeftOut,
                    }
                }
                _ if heaviest[index] >= bulk - bulk / 4 => {
                    Fate::Folded(Run::Package(packages.at(index)))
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
