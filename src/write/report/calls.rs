//! The calls of a trace and the changes of its fields. `trace.js` has the same fields.

use std::collections::BTreeMap;

use ahash::RandomState;
use indexmap::IndexSet;
use serde::Serialize;

use crate::codec::packed::Packed;
use crate::limits::MAX_LISTED_CALLS;
use crate::model::{Plot, TextId};
use crate::names::printable;
use crate::summary::{CallList, StackTree, Threads};
use crate::transform::Arranged;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Calls {
    /// For each call: thread, node, `level * 2 + was open`, its start less that of the one before
    /// (signed), its duration, and its time on a CPU + 1. Then the number of stretches in which its own
    /// code ran, with the gap before each and its length. Then its object, result and exit point, which
    /// are indices of texts, plus 1.
    calls: Packed,
    /// How many calls are not listed, and when the first of them starts.
    left_out: Option<(usize, u64)>,
    fields: Vec<Field>,
    /// For each change: its time less that of the one before (signed),
    /// `field * 4 + is first * 2 + at exit`, its object, value and function as texts, its call + 1,
    /// and how many of the listed calls had been entered.
    changes: Packed,
    changes_left_out: usize,
    texts: Vec<String>,
}

#[derive(Serialize)]
struct Field {
    name: String,
    plot: &'static str,
    labels: Vec<(String, String)>,
}

impl Calls {
    pub fn of(profile: &Arranged, stacks: &StackTree, threads: &Threads) -> Option<Self> {
        let (trace, list) = (&profile.trace, CallList::of(profile, stacks, threads));
        list.calls.first()?;
        let mut texts = IndexSet::<TextId, RandomState>::default();
        let mut text = |id: Option<TextId>| id.map_or(0, |id| texts.insert_full(id).0 + 1);

        let (mut calls, mut previous) = (Packed::default(), 0);
        for listed in &list.calls {
            let call = &trace.calls[listed.id.index()];
            [listed.thread, listed.node as usize, listed.level * 2 + usize::from(listed.was_open)]
                .into_iter()
                .for_each(|number| calls.push(number));
            calls.push_step(&mut previous, listed.start);
            calls.push_weight(call.nanoseconds.into());
            calls.push_weight(call.cpu_nanoseconds.map_or(0, |time| u128::from(time) + 1));
            calls.push(listed.own.len());
            listed.own.iter().fold(listed.start, |end, times| {
                calls.push_weight(times.start.saturating_sub(end).into());
                calls.push_weight((times.end - times.start).into());
                times.end
            });
            [call.object, call.result, call.exit_point]
                .into_iter()
                .for_each(|id| calls.push(text(id)));
        }

        // Each input with fields is one thread, but the threads need not be in the order of the inputs.
        let listed = list.calls.iter().enumerate().filter(|_| !trace.changes.is_empty());
        let ranks = BTreeMap::from_iter(listed.map(|(rank, listed)| (listed.id.index(), rank)));
        let entered =
            |count: usize| ranks.range(..count).next_back().map_or(0, |(_, rank)| rank + 1);
        let end = list.left_out.map_or(u64::MAX, |(_, time)| time);
        let (mut changes, mut previous, mut count) = (Packed::default(), 0, 0);
        for change in
            trace.changes.iter().filter(|change| change.time <= end).take(MAX_LISTED_CALLS)
        {
            changes.push_step(&mut previous, change.time);
            changes.push(
                change.field as usize * 4
                    + usize::from(change.is_first) * 2
                    + usize::from(change.at_exit),
            );
            [change.object, change.value, change.function]
                .into_iter()
                .for_each(|id| changes.push(text(Some(id))));
            changes
                .push(change.call.and_then(|id| ranks.get(&id.index())).map_or(0, |rank| rank + 1));
            changes.push(entered(change.entered as usize));
            count += 1;
        }
        let clean = |text: &str| printable(text).into_owned();
        let fields = trace.fields.iter().map(|field| Field {
            name: clean(&field.name),
            plot: plot_name(field.plot),
            labels: field
                .labels
                .iter()
                .map(|(value, label)| (clean(value), clean(label)))
                .collect(),
        });
        Some(Self {
            calls,
            left_out: list.left_out,
            fields: fields.collect(),
            changes,
            changes_left_out: trace.changes.len() - count,
            texts: texts.into_iter().map(|id| clean(&profile.texts[id])).collect(),
        })
    }
}

fn plot_name(plot: Plot) -> &'static str {
    match plot {
        Plot::Numbers => "numbers",
        Plot::Steps => "steps",
        Plot::Microseconds => "microseconds",
        Plot::BytesPerSecond => "bytesPerSecond",
        Plot::WithoutOutliers => "withoutOutliers",
        Plot::None => "none",
    }
}
