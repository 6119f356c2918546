//! The calls of a trace that filters have left, in their order.

use std::ops::Range;

use ahash::AHashMap;

use super::{StackTree, Threads};
use crate::limits::MAX_LISTED_CALLS;
use crate::model::{CallId, FrameKind, Metric};
use crate::transform::Arranged;

pub struct Listed {
    pub id: CallId,
    pub thread: usize,
    /// The node of its stack.
    pub node: u32,
    /// How many listed calls it is inside of.
    pub level: usize,
    pub start: u64,
    /// Whether it started before the time that counts.
    pub was_open: bool,
    /// When its own code ran, so far as filters have left that.
    pub own: Vec<Range<u64>>,
}

pub struct CallList {
    /// Thread by thread. Each call comes before those inside it.
    pub calls: Vec<Listed>,
    /// How many more there are, and the time at which the first of those starts.
    pub left_out: Option<(usize, u64)>,
}

impl CallList {
    pub fn of(profile: &Arranged, stacks: &StackTree, threads: &Threads) -> Self {
        let is_traced =
            |metric: &&Metric| metric.timed_samples.iter().any(|timed| timed.call.is_some());
        let mut calls = profile
            .metrics
            .iter()
            .find(is_traced)
            .map_or(Vec::new(), |metric| entries(profile, metric, stacks, threads));
        calls.sort_by_key(|call| (call.thread, call.id.index()));

        // The thread, node, depth in the trace, and times of each open call.
        let mut open: Vec<(usize, u32, u32, std::ops::RangeInclusive<u64>)> = Vec::new();
        calls.retain_mut(|listed| {
            let call = &profile.trace.calls[listed.id.index()];
            while open.last().is_some_and(|(thread, _, depth, times)| {
                *thread != listed.thread || *depth >= call.depth || !times.contains(&listed.start)
            }) {
                open.pop();
            }
            // A call whose frame was hidden or cut has the stack of its caller, or none.
            let kind = stacks.tree.frame_at(listed.node as usize).kind;
            if matches!(kind, FrameKind::Marker | FrameKind::Thread)
                || open.last().is_some_and(|caller| caller.1 == listed.node)
            {
                return false;
            }
            listed.level = open.len();
            let times = listed.start..=listed.start.saturating_add(call.nanoseconds);
            open.push((listed.thread, listed.node, call.depth, times));
            true
        });

        let left_out = (calls.len() > MAX_LISTED_CALLS).then(|| {
            let order = |call: &Listed| (call.start, call.id.index());
            let mut starts = Vec::from_iter(calls.iter().map(order));
            let first = *starts.select_nth_unstable(MAX_LISTED_CALLS).1;
            calls.retain(|call| order(call) < first);
            (starts.len() - calls.len(), first.0)
        });
        Self { calls, left_out }
    }
}

/// The calls that a metric's timed samples enter. Each timed sample counts for the call that has its stack.
fn entries(
    profile: &Arranged,
    metric: &Metric,
    stacks: &StackTree,
    threads: &Threads,
) -> Vec<Listed> {
    let mut calls: Vec<Listed> = Vec::new();
    // By context and node: the index of the outermost call that has that stack now, and its end.
    let mut running = AHashMap::new();
    for timed in &metric.timed_samples {
        let row = &metric.rows()[timed.row as usize];
        let node = stacks.node_of(row.stack);
        let (owner, end) = running.entry((row.context, node)).or_insert((0, 0));
        if let Some(id) = timed.call {
            let call = &profile.trace.calls[id.index()];
            if timed.time >= *end {
                (*owner, *end) = (calls.len(), call.start.saturating_add(call.nanoseconds));
            }
            calls.push(Listed {
                id,
                thread: threads.index_of(row.context),
                node,
                level: 0,
                start: call.start,
                was_open: call.start < timed.time,
                own: Vec::new(),
            });
        }
        if timed.time < *end && timed.length > 0 {
            calls[*owner].own.push(timed.time..timed.time + timed.length);
        }
    }
    calls
}
