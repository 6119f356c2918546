//! The stacks as linked lists, in which those of one symbol are merged on demand.
//!
//! Merging the callees of a call changes only that call and those callees, so threads can work on
//! different subtrees. The fields are atomic only to allow that, and no two threads share one.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use crate::model::{Frame, FunctionId, StackId, Weight};
use crate::parallel;
use crate::transform::Arranged;
use crate::tree::symbols::Representatives;

pub const ROOT: u32 = 0;
/// The root is nobody's callee, so its index ends a list.
const END: u32 = ROOT;

/// So many subtrees keep every thread busy.
const MANY_SUBTREES: usize = 1_000;

/// One stack. Merging jumps about, so all that it needs of one is in one place.
struct Call {
    /// The high and the low half. It is that of all the calls that have been merged into it too.
    total: [AtomicU64; 2],
    frame: Frame,
    first_callee: AtomicU32,
    next_sibling: AtomicU32,
    /// The next of the calls that have been merged into this one, or into the same one.
    next_merged: AtomicU32,
    has_merged_callees: AtomicBool,
}

/// Room to sort callees in.
pub type Scratch = Vec<(FunctionId, u32)>;

pub struct Calls<'a> {
    pub representatives: &'a Representatives,
    /// By the index of the stack.
    all: Vec<Call>,
}

impl<'a> Calls<'a> {
    pub fn new(profile: &Arranged, representatives: &'a Representatives) -> Self {
        let call = |frame| Call {
            total: Default::default(),
            frame,
            first_callee: END.into(),
            next_sibling: END.into(),
            next_merged: END.into(),
            has_merged_callees: false.into(),
        };
        let stacks = &profile.stacks;
        let mut all = Vec::with_capacity(stacks.len());
        all.push(call(stacks.top(StackId::EMPTY)));
        all.extend(stacks.iter().map(|(_, _, frame)| call(frame)));
        let calls = Self { representatives, all };
        let add = |call, weight| calls.set_total(call, calls.total(call) + weight);
        profile.metric().rows().iter().for_each(|row| add(row.stack.index() as u32, row.weight));
        for (stack, caller, _) in stacks.iter().rev() {
            let (stack, caller) = (stack.index() as u32, caller.index() as u32);
            if let total @ 1.. = calls.total(stack) {
                add(caller, total);
                let first = &calls.at(caller).first_callee;
                calls.at(stack).next_sibling.store(first.load(Relaxed), Relaxed);
                first.store(stack, Relaxed);
            }
        }
        calls
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    fn at(&self, call: u32) -> &Call {
        &self.all[call as usize]
    }

    pub fn frame(&self, call: u32) -> Frame {
        self.at(call).frame
    }

    pub fn total(&self, call: u32) -> Weight {
        let [high, low] = &self.at(call).total;
        Weight::from(high.load(Relaxed)) << 64 | Weight::from(low.load(Relaxed))
    }

    fn set_total(&self, call: u32, total: Weight) {
        let [high, low] = &self.at(call).total;
        high.store((total >> 64) as u64, Relaxed);
        low.store(total as u64, Relaxed);
    }

    pub fn callees(&self, caller: u32) -> impl Iterator<Item = u32> {
        let linked = |link: &AtomicU32| Some(link.load(Relaxed)).filter(|&it| it != END);
        let first = linked(&self.at(caller).first_callee);
        std::iter::successors(first, move |&it| linked(&self.at(it).next_sibling))
    }

    /// A call, and those that have been merged into it.
    pub fn members(&self, call: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(call), |&it| {
            Some(self.at(it).next_merged.load(Relaxed)).filter(|&it| it != END)
        })
    }

    /// Gives a call one callee for each symbol among the callees of its members.
    pub fn merge_callees(&self, caller: u32, callees: &mut Scratch) {
        if self.at(caller).has_merged_callees.load(Relaxed) {
            return;
        }
        callees.clear();
        for callee in self.members(caller).flat_map(|member| self.callees(member)) {
            callees.push((self.representatives.of(self.frame(callee).function), callee));
        }
        callees.sort_unstable_by_key(|(function, _)| function.index());
        let mut first = END;
        for same in callees.chunk_by(|a, b| a.0 == b.0) {
            for pair in same.windows(2) {
                self.at(pair[0].1).next_merged.store(pair[1].1, Relaxed);
            }
            let merged = same[0].1;
            self.set_total(merged, same.iter().map(|&(_, callee)| self.total(callee)).sum());
            self.at(merged).next_sibling.store(std::mem::replace(&mut first, merged), Relaxed);
        }
        self.at(caller).first_callee.store(first, Relaxed);
        self.at(caller).has_merged_callees.store(true, Relaxed);
    }

    /// Merges, on all threads, the callees of calls that are surely among the `budget` heaviest. Each
    /// round goes on to lighter ones. Returns how many it has done, and their callees that it has not.
    pub fn merge_heaviest(&self, budget: usize) -> (usize, Vec<u32>) {
        self.merge_callees(ROOT, &mut Vec::new());
        let (mut done, mut waiting) = (0, Vec::from_iter(self.callees(ROOT)));
        let mut least = self.total(ROOT);
        // Once the calls that are known fill the budget, a round would hardly fit.
        while !waiting.is_empty() && done + waiting.len() <= budget && least > 1 {
            let takes_all = budget >= self.len() && waiting.len() >= MANY_SUBTREES;
            least = if takes_all { 1 } else { least / 2 };
            let ready = Vec::from_iter(waiting.extract_if(.., |it| self.total(*it) >= least));
            let reached = AtomicUsize::new(done);
            let lighter = parallel::map_pieces(&ready, self.len(), |subtrees| {
                let room = budget.saturating_add(1).saturating_sub(reached.load(Relaxed));
                let (count, lighter) = self.merge_down_to(least, subtrees, room);
                reached.fetch_add(count, Relaxed);
                lighter
            });
            if reached.load(Relaxed) > budget {
                waiting.extend(ready);
                break;
            }
            done = reached.into_inner();
            waiting.extend(lighter);
        }
        (done, waiting)
    }

    /// Merges the callees of at most `room` calls in these subtrees that weigh `least` or more. Returns
    /// how many that were, and their lighter callees.
    fn merge_down_to(&self, least: Weight, subtrees: &[u32], room: usize) -> (usize, Vec<u32>) {
        let (mut heavy, mut lighter, mut scratch) = (subtrees.to_vec(), Vec::new(), Vec::new());
        let mut count = 0;
        while let Some(caller) = heavy.pop().filter(|_| count < room) {
            self.merge_callees(caller, &mut scratch);
            for callee in self.callees(caller) {
                if self.total(callee) >= least { &mut heavy } else { &mut lighter }.push(callee);
            }
            count += 1;
        }
        (count, lighter)
    }
}
