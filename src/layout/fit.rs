//! Keeping a picture within a number of rows, by giving up the least.
//!
//! Thin towers are simply cut off. For wider frames, chains of calls under them are folded into one
//! row each. What still doesn't fit is cut off too, unless an author has pointed at it.

use std::ops::Range;

use crate::label::{Placed, Role};
use crate::model::Weight;

/// The share of a frame that its callee has to have for the two to be a chain, strictest first.
const CHAIN_SHARES: [f64; 2] = [0.98, 0.85];

/// The same on the way to a frame that has to stay.
const FORCED_SHARES: [f64; 2] = [0.5, 0.0];

/// A shorter chain is hardly worth a row that names none of its frames.
const LEAST_CHAIN: usize = 3;

const MAX_TIPS: usize = 200;

pub struct Fit<'a> {
    pub rows: u32,
    /// A narrower frame has no room for a name that says much.
    pub least_width: Weight,
    pub is_marked: &'a dyn Fn(usize) -> bool,
    /// The nodes that have to stay.
    pub essential: &'a [usize],
    /// The rows of a chart are lanes too, and cannot be folded.
    pub may_fold: bool,
}

impl Fit<'_> {
    /// Returns the indices of the frames whose callees were cut off.
    pub fn apply(&self, placed: &mut Vec<Placed>) -> Vec<usize> {
        if self.may_fold {
            let tips = self.tips(placed);
            let usual =
                tips.iter().chain(self.essential).map(|&tip| (tip, CHAIN_SHARES, LEAST_CHAIN));
            for (tip, shares, least) in
                usual.chain(self.essential.iter().map(|&tip| (tip, FORCED_SHARES, 2)))
            {
                shares
                    .into_iter()
                    .for_each(|share| while self.fold_towards(placed, tip, share, least) {});
            }
        }
        let mut cut = Vec::new();
        let mut kept = 0;
        placed.retain(|item| {
            let stays = item.row < self.rows;
            kept += usize::from(stays);
            if !stays && cut.last() != Some(&(kept - 1)) {
                cut.push(kept - 1);
            }
            stays
        });
        cut
    }

    /// The nodes out of reach that matter, and have no callee that does. The widest comes first.
    fn tips(&self, placed: &[Placed]) -> Vec<usize> {
        let matters = |item: &&Placed| {
            item.count == 1 && (item.width >= self.least_width || (self.is_marked)(item.node))
        };
        let items = Vec::from_iter(placed.iter().filter(matters));
        let is_tip = |&(index, item): &(usize, &&Placed)| {
            item.row >= self.rows && items.get(index + 1).is_none_or(|next| next.row <= item.row)
        };
        let mut tips =
            Vec::from_iter(items.iter().enumerate().filter(is_tip).map(|(_, item)| *item));
        tips.sort_by_key(|item| std::cmp::Reverse(item.width));
        tips.into_iter().take(MAX_TIPS).map(|item| item.node).collect()
    }

    /// Folds the longest chain under a node, if that is out of reach. Returns whether it did.
    fn fold_towards(
        &self,
        placed: &mut Vec<Placed>,
        node: usize,
        share: f64,
        least: usize,
    ) -> bool {
        let Some(tip) = placed.iter().position(|item| item.node == node && item.row >= self.rows)
        else {
            return false;
        };
        let mut path = vec![tip];
        for index in (0..tip).rev() {
            path.extend((placed[index].row < placed[path[path.len() - 1]].row).then_some(index));
        }
        path.reverse();
        let end_of = |index: usize| {
            index
                + 1
                + placed[index + 1..].iter().take_while(|it| it.row > placed[index].row).count()
        };
        // The callees of a chain's frames that are not in it go with it.
        let essential = Vec::from_iter(
            self.essential.iter().filter_map(|&node| placed.iter().position(|it| it.node == node)),
        );
        let forks =
            Vec::from_iter(essential.iter().map(|&other| {
                path.iter().rposition(|&step| step <= other && other < end_of(step))
            }));
        let may_go = |step: usize| {
            let item = &placed[path[step]];
            item.row > 0
                && item.role != Role::Trail
                && !essential.contains(&path[step])
                && (share < 0.5 || !(self.is_marked)(item.node))
        };
        let is_folded = |step: usize| matches!(placed[path[step]].role, Role::Folded(_));
        // Two folded rows in a row say nothing, so a frame stays between them where that is possible.
        let spaced = |Range { start, end }: Range<usize>| match share < 0.5 {
            true => start..end,
            false => {
                start + usize::from(start > 0 && is_folded(start - 1))
                    ..end - usize::from(is_folded(end))
            }
        };
        let (mut longest, mut first) = (0..0, 0);
        for step in 0..path.len() - 1 {
            let joins = step > first
                && !forks.contains(&Some(step - 1))
                && placed[path[step]].width as f64 >= share * placed[path[first]].width as f64;
            first = if !may_go(step) {
                step + 1
            } else if joins {
                first
            } else {
                step
            };
            longest = std::cmp::max_by_key(spaced(first..step + 1), longest, Range::len);
        }
        if longest.len() < least {
            return false;
        }
        // The frames at the ends of a chain say the most, so its middle goes first.
        let length = ((placed[tip].row - self.rows) as usize + 2).clamp(least, longest.len());
        let middle = longest.clone().find(|&step| is_folded(step));
        let middle = middle.unwrap_or(longest.start.midpoint(longest.end));
        let start = middle.saturating_sub(length / 2).clamp(longest.start, longest.end - length);
        let chain = &path[start..start + length];
        let frames = chain
            .iter()
            .map(|&index| if let Role::Folded(count) = placed[index].role { count } else { 1 })
            .sum();
        let (outer, inner) = (chain[0], chain[length - 1]);
        let (outer_end, inner_end) = (end_of(outer), end_of(inner));
        placed[outer].role = Role::Folded(frames);
        placed[inner + 1..inner_end].iter_mut().for_each(|item| item.row -= length as u32 - 1);
        placed.drain(inner_end..outer_end);
        placed.drain(outer + 1..=inner);
        true
    }
}
