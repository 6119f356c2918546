//! How long each sample lasts in a flame chart.

use super::symbols::Symbols;
use crate::model::{StackId, TimedSample, Timing, Unit, Weight};
use crate::transform::Arranged;

/// A sample lasts until the next one, unless that comes this many usual intervals later or more.
const GAP_INTERVALS: f64 = 1.75;

/// The nanoseconds between samples, if no thread has two to tell it from.
const DEFAULT_INTERVAL: u64 = 1_000_000;

/// A part of the chart's width in which one stack ran.
pub struct Stretch {
    pub start: Weight,
    pub end: Weight,
    pub stack: StackId,
    /// Whether a trace enters a call here that has no caller, so that nothing goes on from before.
    pub is_outermost_entry: bool,
}

/// For each lane's timed samples, its stretches from left to right. None overlaps the next.
pub fn stretches(
    profile: &Arranged,
    symbols: &Symbols,
    mut lanes: Vec<Vec<&TimedSample>>,
) -> Vec<Vec<Stretch>> {
    let metric = profile.metric();
    let stack_of = |timed: &TimedSample| metric.rows()[timed.row as usize].stack;
    let stretch = |timed: &TimedSample, start, end| Stretch {
        start,
        end,
        stack: stack_of(timed),
        is_outermost_entry: timed
            .call
            .is_some_and(|call| profile.trace.calls[call.index()].depth == 0),
    };
    if metric.timing == Timing::Sequence {
        // flamegraph.pl draws the last line at the left.
        let mut end = 0;
        let mut next = |timed: &TimedSample| {
            end += timed.weight;
            stretch(timed, end - timed.weight, end)
        };
        return lanes
            .into_iter()
            .map(|lane| lane.into_iter().rev().map(&mut next).collect())
            .collect();
    }

    // Samples may have been read by several threads, so their own order must not settle a tie.
    let names =
        |timed| profile.stacks.frames(stack_of(timed)).map(|frame| symbols.of(frame.function));
    for lane in &mut lanes {
        lane.sort_by(|a, b| match a.time.cmp(&b.time) {
            order if order.is_ne() || metric.timing == Timing::Traced => order,
            _ => names(a).cmp(names(b)).then(a.weight.cmp(&b.weight)),
        });
    }
    let interval = usual_interval(&lanes);
    let lasting = |timed: &TimedSample, next: Option<u64>| {
        let (length, slack) = match metric.unit {
            _ if timed.length > 0 => (timed.length, 1.0),
            Unit::Nanoseconds => (metric.amount(timed.weight).to_f64() as u64, GAP_INTERVALS),
            _ => (interval, GAP_INTERVALS),
        };
        let reaches = |next: &u64| ((next - timed.time) as f64) < length as f64 * slack;
        let end = next.filter(reaches).unwrap_or(timed.time.saturating_add(length));
        stretch(timed, timed.time.into(), end.min(next.unwrap_or(end)).into())
    };
    let of_lane = |lane: &Vec<&TimedSample>| {
        let next_times = lane.iter().skip(1).map(|next| Some(next.time)).chain([None]);
        lane.iter().zip(next_times).map(|(timed, next)| lasting(timed, next)).collect()
    };
    lanes.iter().map(of_lane).collect()
}

/// The median time from one sample to the next of the same thread.
fn usual_interval(lanes: &[Vec<&TimedSample>]) -> u64 {
    let pairs = lanes.iter().flat_map(|lane| lane.windows(2));
    let mut intervals =
        Vec::from_iter(pairs.map(|pair| pair[1].time - pair[0].time).filter(|&time| time > 0));
    match intervals.len() {
        0 => DEFAULT_INTERVAL,
        count => *intervals.select_nth_unstable((count - 1) / 2).1,
    }
}
