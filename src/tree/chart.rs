//! A flame chart: the samples in their order, merged only where neighbours start alike.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::symbols::{Symbol, Symbols};
use super::timeline::{self, Stretch};
use super::{CallTree, Node, Shape};
use crate::model::{Frame, FrameKind, FunctionId, StackId, Timing, Weight};
use crate::transform::Arranged;

/// Omitted calls are one node if less than this share of the whole chart parts them.
const OMITTED_GAPS_PER_CHART: Weight = 5_000;

/// The stretches of one thread, or of all that name none.
struct Lane {
    label: Option<FunctionId>,
    stretches: Vec<Stretch>,
}

pub fn build(profile: &Arranged, symbols: &Symbols, budget: usize) -> CallTree {
    let lanes = lanes(profile, symbols);
    let has_lanes = lanes.iter().any(|lane| lane.label.is_some());
    let stretches = || lanes.iter().flat_map(|lane| &lane.stretches);
    let start = stretches().map(|stretch| stretch.start).min().unwrap_or(0);
    let width = (stretches().map(|stretch| stretch.end).max().unwrap_or(0) - start).max(1);
    let walker = Walker::new(profile, symbols, has_lanes);

    // The first walk only measures, so that the second can leave out the shortest calls at once.
    let mut kept = longest_calls(&walker, &lanes, budget).into_iter().peekable();
    let mut builder = Builder {
        widest_gap: width / OMITTED_GAPS_PER_CHART,
        nodes: Vec::new(),
        open: Vec::new(),
        open_omitted: 0,
        bridged: BTreeMap::new(),
    };
    let mut count = 0;
    builder.open(Item::Marker(Symbol::ROOT), start);
    for lane in &lanes {
        if has_lanes {
            builder.open(
                lane.label.map_or(Item::Marker(Symbol::NO_THREAD), |id| Item::Call(id.into())),
                start,
            );
        }
        walker.walk(&lane.stretches, |step| match step {
            Step::Open { frame, start } => {
                count += 1;
                builder.open_call(frame, start, kept.next_if_eq(&count).is_some());
            }
            Step::Close { start, width } => builder.close_call(start, width),
        });
        if has_lanes {
            builder.close(width);
        }
    }
    builder.close(width);
    drop(lanes);
    let is_timed = profile.metric().timing >= Timing::Sampled;
    let shape = Shape::Chart { is_timed, has_lanes, bridged: std::mem::take(&mut builder.bridged) };
    builder.finish(Catalog::new(profile, symbols), shape)
}

/// The numbers of the longest calls, counted from 1 as they open, in order. Of equals the first stay,
/// so every call's caller is among them. Memory follows the budget, and not the number of calls.
fn longest_calls(walker: &Walker, lanes: &[Lane], budget: usize) -> Vec<u64> {
    let (mut calls, mut open, mut count) = (Vec::new(), Vec::new(), 0);
    let mut first_out = (Reverse(0), 0);
    let trim = |calls: &mut Vec<_>| {
        let out = (calls.len() > budget).then(|| *calls.select_nth_unstable(budget).1);
        calls.truncate(budget);
        out
    };
    for lane in lanes {
        walker.walk(&lane.stretches, |step| match step {
            Step::Open { .. } => {
                count += 1;
                open.push(count);
            }
            Step::Close { width, .. } => {
                calls.extend(
                    open.pop().map(|call| (Reverse(width), call)).filter(|&it| it < first_out),
                );
                if calls.len() / 2 > budget {
                    first_out = trim(&mut calls).unwrap_or(first_out);
                }
            }
        });
    }
    trim(&mut calls);
    let mut numbers = Vec::from_iter(calls.iter().map(|&(_, number)| number));
    numbers.sort_unstable();
    numbers
}

/// The busiest lane comes first.
fn lanes(profile: &Arranged, symbols: &Symbols) -> Vec<Lane> {
    let metric = profile.metric();
    let mut groups = BTreeMap::<_, (Option<FunctionId>, Vec<_>)>::new();
    for timed in &metric.timed_samples {
        let label = profile.lanes[metric.rows()[timed.row as usize].context.index()];
        groups.entry(label.map(|id| symbols.of(id))).or_insert((label, Vec::new())).1.push(timed);
    }
    let (labels, groups): (Vec<_>, Vec<_>) = groups.into_values().unzip();
    let stretches = timeline::stretches(profile, symbols, groups);
    let mut lanes = Vec::from_iter(
        labels.into_iter().zip(stretches).map(|(label, stretches)| Lane { label, stretches }),
    );
    lanes.sort_by_cached_key(|lane| {
        Reverse(lane.stretches.iter().map(|stretch| stretch.end - stretch.start).sum::<Weight>())
    });
    lanes
}

enum Step {
    Open { frame: Frame, start: Weight },
    Close { start: Weight, width: Weight },
}

/// Turns a lane's stretches into the entries and exits of its calls.
struct Walker<'a> {
    profile: &'a Arranged,
    symbols: &'a Symbols,
    /// The number of frames of each stack, less a thread at its root if lanes say that already.
    depths: Vec<usize>,
}

impl<'a> Walker<'a> {
    fn new(profile: &'a Arranged, symbols: &'a Symbols, has_lanes: bool) -> Self {
        let mut depths = vec![0];
        for (_, caller, frame) in profile.stacks.iter() {
            let is_root = caller == StackId::EMPTY
                && profile.functions[frame.function].kind == FrameKind::Thread;
            depths.push(if is_root && has_lanes { 0 } else { depths[caller.index()] + 1 });
        }
        Self { profile, symbols, depths }
    }

    fn walk(&self, stretches: &[Stretch], mut visit: impl FnMut(Step)) {
        // The open calls, outermost first: the stack up to each, its symbol and its start.
        let mut open: Vec<(StackId, Symbol, Weight)> = Vec::new();
        let (mut unopened, mut now) = (Vec::new(), 0);
        for stretch in stretches {
            let continues = stretch.start == now && !stretch.is_outermost_entry;
            let mut stack = stretch.stack;
            while let (depth @ 1.., Some((caller, frame))) =
                (self.depths[stack.index()], self.profile.stacks.split(stack))
                && !(continues && open.get(depth - 1).is_some_and(|call| call.0 == stack))
            {
                unopened.push((stack, self.symbols.of(frame.function), frame));
                stack = caller;
            }
            // Stacks that differ only in their lines, or in how a method ran, are still one call.
            let mut shared = self.depths[stack.index()];
            while let Some(call) = open.get_mut(shared).filter(|_| continues)
                && let Some((stack, ..)) = unopened.pop_if(|next| next.1 == call.1)
            {
                (call.0, shared) = (stack, shared + 1);
            }
            open.drain(shared..)
                .rev()
                .for_each(|call| visit(Step::Close { start: call.2, width: now - call.2 }));
            for (stack, symbol, frame) in unopened.drain(..).rev() {
                open.push((stack, symbol, stretch.start));
                visit(Step::Open { frame, start: stretch.start });
            }
            now = stretch.end;
        }
        open.into_iter()
            .rev()
            .for_each(|call| visit(Step::Close { start: call.2, width: now - call.2 }));
    }
}

/// What a node will show, if it is kept.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Call(Frame),
    Marker(Symbol),
}

struct Builder {
    widest_gap: Weight,
    nodes: Vec<(Item, Node)>,
    /// The index of each open node, and that of its last child.
    open: Vec<(usize, Option<usize>)>,
    /// How many calls are open beyond those, and are omitted.
    open_omitted: usize,
    bridged: BTreeMap<usize, Weight>,
}

impl Builder {
    fn open(&mut self, item: Item, start: Weight) {
        let node = Node { frame: 0, depth: self.open.len() as u32, end: 0, start, width: 0 };
        self.open.push((self.nodes.len(), None));
        self.nodes.push((item, node));
    }

    fn close(&mut self, width: Weight) {
        let (Some((index, _)), end) = (self.open.pop(), self.nodes.len() as u32) else { return };
        let node = &mut self.nodes[index].1;
        (node.width, node.end) = (width, end);
        if let Some((_, last_child)) = self.open.last_mut() {
            *last_child = Some(index);
        }
    }

    /// A call that is too short goes, with its callees.
    fn open_call(&mut self, frame: Frame, start: Weight, is_kept: bool) {
        if is_kept { self.open(Item::Call(frame), start) } else { self.open_omitted += 1 }
    }

    fn close_call(&mut self, start: Weight, width: Weight) {
        match self.open_omitted {
            0 => self.close(width),
            1 if width > 0 => self.omit(start, width),
            _ => {}
        }
        self.open_omitted = self.open_omitted.saturating_sub(1);
    }

    /// Adds a call to the omitted ones just before it, or starts a run of them.
    fn omit(&mut self, start: Weight, width: Weight) {
        const OMITTED: Item = Item::Marker(Symbol::OMITTED);
        if let Some(&(_, Some(before))) = self.open.last()
            && let (OMITTED, run) = &mut self.nodes[before]
            && let gap = start - (run.start + run.width)
            && gap <= self.widest_gap
        {
            run.width += gap + width;
            *self.bridged.entry(before).or_default() += gap;
        } else {
            self.open(OMITTED, start);
            self.close(width);
        }
    }

    fn finish(self, mut catalog: Catalog, shape: Shape) -> CallTree {
        let nodes = self.nodes.into_iter().map(|(item, node)| {
            let frame = match item {
                Item::Call(frame) => catalog.add(frame),
                Item::Marker(symbol) => catalog.add_marker(symbol),
            };
            Node { frame, ..node }
        });
        CallTree::new(nodes.collect(), catalog.sort(), shape)
    }
}
