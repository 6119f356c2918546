//! Merging stacks by symbol, and keeping the heaviest within a budget.
//!
//! A profile's tables are too large for the cache, so they are only ever passed over in order. The
//! walk from the root, which has to jump about, happens in the much smaller table of what is kept.

use std::borrow::Cow;

use super::symbols::Representatives;
use crate::model::{Frame, FunctionId, StackId, Stacks, Weight};
use crate::transform::Arranged;

const NONE: u32 = u32::MAX;

/// All the stacks that have the same sequence of symbols.
pub struct Branch {
    /// Whether it is just as light as the lightest that the budget has room for.
    pub is_borderline: bool,
    /// The innermost frame of the first of those stacks. The root has none.
    pub frame: Option<Frame>,
    pub total: Weight,
    /// The weight of its children that are too light to be branches.
    pub too_light: Weight,
    pub parent: u32,
}

/// The branches that are heavy enough to be kept.
pub struct Branches {
    /// The root comes first.
    pub all: Vec<Branch>,
    /// How many of the borderline ones fit in the budget.
    pub borderline_room: usize,
    /// Each frame, with its weight, of the branches that merged more than one stack. It is sorted.
    members: Vec<(u32, Frame, Weight)>,
}

impl Branches {
    pub fn new(profile: &Arranged, representatives: &Representatives, budget: usize) -> Self {
        let (merged, merged_of) = merge_by_symbol(&profile.stacks, representatives);
        let target = |stack: StackId| merged_of.get(stack.index()).copied().unwrap_or(stack);
        let totals = totals(
            &merged,
            profile.metric().rows().iter().map(|row| (target(row.stack), row.weight)),
        );
        let cutoff = Cutoff::new(&totals[1..], budget);

        let branch =
            |total| Branch { is_borderline: false, frame: None, total, too_light: 0, parent: NONE };
        let mut all = Vec::with_capacity(cutoff.candidates + 1);
        all.push(branch(totals[0]));
        let mut branch_of = Vec::with_capacity(totals.len());
        branch_of.push(0);
        for (stack, caller, frame) in merged.iter() {
            let (total, parent, index) =
                (totals[stack.index()], branch_of[caller.index()], all.len() as u32);
            let standing = cutoff.compare(total);
            branch_of.push(if standing.is_ge() { index } else { NONE });
            if standing.is_ge() {
                let frame = merged_of.is_empty().then_some(frame);
                all.push(Branch {
                    is_borderline: standing.is_eq(),
                    frame,
                    parent,
                    ..branch(total)
                });
            } else if parent != NONE {
                all[parent as usize].too_light += total;
            }
        }
        drop((merged, totals));

        let mut branches = Self { all, borderline_room: cutoff.room, members: Vec::new() };
        if !merged_of.is_empty() {
            branches.find_members(profile, |stack| branch_of[target(stack).index()]);
        }
        branches
    }

    /// Finds the frames that each branch merged.
    fn find_members(&mut self, profile: &Arranged, branch_of: impl Fn(StackId) -> u32) {
        let mut is_mixed = vec![false; self.all.len()];
        for (stack, _, frame) in profile.stacks.iter() {
            let index = branch_of(stack) as usize;
            if let Some(branch) = self.all.get_mut(index) {
                is_mixed[index] |= *branch.frame.get_or_insert(frame) != frame;
            }
        }
        if !is_mixed.contains(&true) {
            return;
        }
        // Few stacks are members. Each of the others counts for the nearest caller that is one.
        let (mut members, mut callers) = (Vec::new(), Vec::new());
        let mut nearest = Vec::with_capacity(profile.stacks.len());
        nearest.push(NONE);
        for (stack, caller, frame) in profile.stacks.iter() {
            let (branch, caller) = (branch_of(stack), nearest[caller.index()]);
            let is_member = is_mixed.get(branch as usize) == Some(&true);
            nearest.push(if is_member { members.len() as u32 } else { caller });
            if is_member {
                members.push((branch, frame, 0));
                callers.push(caller);
            }
        }
        for row in profile.metric().rows() {
            if let Some(member) = members.get_mut(nearest[row.stack.index()] as usize) {
                member.2 += row.weight;
            }
        }
        for (index, caller) in callers.into_iter().enumerate().rev().filter(|it| it.1 != NONE) {
            members[caller as usize].2 += members[index].2;
        }
        members.retain(|&(.., weight)| weight > 0);
        members.sort_unstable_by_key(|&(branch, ..)| branch);
        self.members = members;
    }

    /// A function of each branch but the root.
    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        self.all.iter().filter_map(|branch| Some(branch.frame?.function))
    }

    /// The frames of a branch with their weights, or none if it has only its own `frame`.
    pub fn members(&self, branch: usize) -> impl Iterator<Item = (Frame, Weight)> {
        let first = self.members.partition_point(|member| (member.0 as usize) < branch);
        let members =
            self.members[first..].iter().take_while(move |member| member.0 as usize == branch);
        members.map(|&(_, frame, weight)| (frame, weight))
    }
}

/// The weight in a baseline of the stacks with which none of the other side starts.
pub fn gone_weight(profile: &Arranged, representatives: &Representatives) -> Weight {
    let (merged, merged_of) = merge_by_symbol(&profile.stacks, representatives);
    let rows = profile.metric().rows().iter().map(|row| {
        (merged_of.get(row.stack.index()).copied().unwrap_or(row.stack), profile.sides_of(row))
    });
    let after = totals(&merged, rows.clone().map(|(stack, sides)| (stack, sides.after)));
    rows.filter(|(stack, _)| after[stack.index()] == 0).map(|(_, sides)| sides.before).sum()
}

/// The stacks with one function for each symbol and no lines, and where each stack went. If that
/// changes nothing, they are borrowed and the list is empty.
fn merge_by_symbol<'a>(
    stacks: &'a Stacks,
    representatives: &Representatives,
) -> (Cow<'a, Stacks>, Vec<StackId>) {
    let plain = |frame: Frame| Frame::from(representatives.of(frame.function));
    if stacks.iter().all(|(_, _, frame)| plain(frame) == frame) {
        return (Cow::Borrowed(stacks), Vec::new());
    }
    let (mut merged, mut merged_of) = (stacks.emptied(), Vec::with_capacity(stacks.len()));
    merged_of.push(StackId::EMPTY);
    for (_, caller, frame) in stacks.iter() {
        merged_of.push(merged.call(merged_of[caller.index()], plain(frame)));
    }
    (Cow::Owned(merged), merged_of)
}

/// The weight of each stack with all that it calls.
fn totals(stacks: &Stacks, own_weights: impl Iterator<Item = (StackId, Weight)>) -> Vec<Weight> {
    let mut totals = vec![0; stacks.len()];
    own_weights.for_each(|(stack, weight)| totals[stack.index()] += weight);
    for (stack, caller, _) in stacks.iter().rev() {
        totals[caller.index()] += totals[stack.index()];
    }
    totals
}

/// The least total that a budget has room for. No callee outweighs its caller, so the stacks that
/// reach it form a tree.
struct Cutoff {
    total: Weight,
    /// How many stacks reach it, and for how many of those that are exactly at it there is room.
    candidates: usize,
    room: usize,
}

impl Cutoff {
    fn new(totals: &[Weight], budget: usize) -> Self {
        // Counting by class narrows the search without a copy of all totals. Light ones, which are
        // the most, each have a class of their own.
        const EXACT: usize = 1024;
        let class = |total: Weight| match total < EXACT as Weight {
            true => total as usize,
            false => EXACT + total.ilog2() as usize,
        };
        let mut counts = vec![0; EXACT + Weight::BITS as usize];
        totals.iter().for_each(|&total| counts[class(total)] += 1);
        let mut heavier = 0;
        for (own, &count) in counts.iter().enumerate().skip(1).rev() {
            if heavier + count > budget && own < EXACT {
                return Self {
                    total: own as Weight,
                    candidates: heavier + count,
                    room: budget - heavier,
                };
            } else if heavier + count > budget {
                let mut peers = Vec::with_capacity(count);
                peers.extend(totals.iter().copied().filter(|&total| class(total) == own));
                let total = *peers.select_nth_unstable_by(budget - heavier, |a, b| b.cmp(a)).1;
                let count = |counts: fn(&Weight, &Weight) -> bool| {
                    heavier + peers.iter().filter(|peer| counts(peer, &total)).count()
                };
                return Self {
                    total,
                    candidates: count(Weight::ge),
                    room: budget - count(Weight::gt),
                };
            }
            heavier += count;
        }
        Self { total: 1, candidates: heavier, room: usize::MAX }
    }

    fn compare(&self, total: Weight) -> std::cmp::Ordering {
        total.cmp(&self.total)
    }
}
