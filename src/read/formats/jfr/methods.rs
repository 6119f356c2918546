//! The calls of traced methods. One may be inside another, and its time must count only once.

use std::cmp::Reverse;
use std::ops::Range;

use ahash::AHashMap;

use crate::model::{ContextId, SampleTime, StackId, Unit};
use crate::read::build::Builder;

/// Beyond this many calls that wait for a caller, the older half of a thread's become one.
const MAX_UNCLAIMED: usize = 100_000;

/// Where and when a call ran, and how many there were just so.
pub type Call = ((StackId, ContextId), Range<u64>, u64);

/// For each thread, the start and the length of the calls that no traced call has turned out to hold yet.
#[derive(Default)]
pub struct TracedMethods(AHashMap<ContextId, Vec<(u64, u64)>>);

impl TracedMethods {
    /// A call is recorded when it ends, so its callees are in the same chunk or an earlier one.
    pub fn add_chunk(&mut self, builder: &mut Builder, mut calls: Vec<Call>) {
        calls.sort_by_key(|(_, times, _)| (times.end, Reverse(times.start)));
        for (place, times, count) in calls {
            let (unclaimed, length) = (self.0.entry(place.1).or_default(), times.end - times.start);
            let mut own = length;
            while let Some((_, inner)) = unclaimed.pop_if(|(start, _)| *start >= times.start) {
                own = own.saturating_sub(inner);
            }
            unclaimed.push((times.start, length));
            if unclaimed.len() > MAX_UNCLAIMED {
                let older = unclaimed
                    .drain(1..MAX_UNCLAIMED / 2)
                    .fold(0, |sum: u64, (_, length)| sum.saturating_add(length));
                unclaimed[0].1 = unclaimed[0].1.saturating_add(older);
            }
            let metric = builder.tables.metric_id("method_time", &Unit::Nanoseconds);
            builder.add_lasting(
                metric,
                place,
                (own.into(), count),
                SampleTime { times, call: None },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::FrameKind;

    #[test]
    fn a_call_inside_another_counts_once_also_across_chunks() {
        let (mut builder, mut methods) = (Builder::default(), TracedMethods::default());
        let [inner, outer] = ["inner", "outer"].map(|name| {
            let frame = builder.tables.function(name, FrameKind::Java).into();
            (builder.tables.stacks.call(StackId::EMPTY, frame), ContextId::NONE)
        });
        builder.saw_time(0);
        methods.add_chunk(&mut builder, vec![(inner, 20..30, 1), (inner, 0..5, 1)]);
        methods.add_chunk(&mut builder, vec![(outer, 10..100, 1), (inner, 40..60, 1)]);
        let weights = builder.tables.metrics[0].rows().iter().map(|row| row.weight);
        assert_eq!(Vec::from_iter(weights), [35, 60]);
    }
}
