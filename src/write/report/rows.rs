//! A metric's weights by stack, thread and stretch of time, from which every view is summed.

use serde::Serialize;

use super::buckets::{Buckets, is_timed};
use super::contents::Contents;
use crate::codec::packed::Packed;
use crate::codec::picture::Unit;
use crate::compare::Changes;
use crate::label::change::ChangeScale;
use crate::label::verdict::Verdict;
use crate::model::{TimedSample, Weight};
use crate::names::printable;
use crate::summary::Threads;
use crate::transform::Arranged;
use crate::write::viewer::{self, common_divisor};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rows {
    name: String,
    unit: Unit,
    is_timed: bool,
    has_samples: bool,
    caveat: Option<&'static str>,
    /// The share of the recording that filters have left.
    selected_share: Option<f64>,
    change_scale: Option<ChangeScale>,
    verdict: Option<Verdict>,
    /// For each row: its node less that of the row before, `thread * 2 + is baseline`,
    /// `bucket * 2 + lasts`, weight in quanta, and samples. One that lasts beyond its bucket then has
    /// the nanoseconds from the start of that to its own, and its length.
    rows: Packed,
}

/// The sum of what happened at one place.
#[derive(Clone, Copy)]
struct Cell {
    place: Place,
    weight: Weight,
    samples: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    node: u32,
    /// `thread * 2 + is baseline`
    who: u32,
    bucket: u64,
    /// These are 0 unless it lasts beyond that bucket.
    offset: u64,
    length: u64,
}

impl Place {
    fn at(self, timed: &TimedSample, Buckets { length, .. }: Buckets) -> Self {
        let bucket = timed.time / length;
        match timed.last_time() / length == bucket {
            true => Self { bucket, ..self },
            false => Self { bucket, offset: timed.time % length, length: timed.length, ..self },
        }
    }
}

impl Rows {
    /// The rows of the metric that `profile` shows.
    pub fn of(
        contents: &Contents,
        profile: &Arranged,
        changes: Option<&Changes>,
        threads: &Threads,
        buckets: Option<Buckets>,
    ) -> Self {
        let (Contents { stacks, labeled, .. }, metric) = (contents, profile.metric());
        let buckets = buckets.filter(|_| is_timed(metric));
        let cells = metric.rows().iter().map(|row| {
            let side = usize::from(profile.contexts[row.context].is_baseline);
            let who = (threads.index_of(row.context) * 2 + side) as u32;
            let place = Place { node: stacks.node_of(row.stack), who, ..Place::default() };
            Cell { place, weight: row.weight, samples: row.samples }
        });
        let mut cells = Vec::from_iter(cells);
        if let Some(buckets) = buckets {
            let timed = metric.timed_samples.iter().map(|timed| Cell {
                place: cells[timed.row as usize].place.at(timed, buckets),
                weight: timed.weight,
                samples: timed.samples,
            });
            cells = timed.collect();
        }
        add_up(&mut cells);

        // The script scales a baseline and divides what lasts, which takes the finest steps.
        let is_fine = profile.is_comparison()
            || !profile.trace.calls.is_empty()
            || cells.iter().any(|cell| cell.place.length > 0);
        let quantum =
            if is_fine { 1 } else { common_divisor(cells.iter().map(|cell| cell.weight)) };
        let rows = pack(&cells, quantum);
        let is_drawn = profile.metric_id() == contents.profile.metric_id();
        let measure = if is_drawn {
            labeled.measure.clone()
        } else {
            crate::label::values::Measure::of(metric)
        };
        Self {
            name: printable(&metric.name).into_owned(),
            unit: viewer::unit(&measure, quantum, metric.samples()),
            is_timed: buckets.is_some(),
            has_samples: metric.samples().is_some(),
            caveat: metric.accuracy.caveat(),
            selected_share: metric.stored_share(),
            change_scale: changes.map(|changes| ChangeScale::of(profile, changes)),
            verdict: changes.map(|changes| Verdict::of(profile, changes, &measure)),
            rows,
        }
    }
}

/// Sorts the cells, and makes one of those that have the same place. What lasts stays apart, as the
/// script has to divide each just as `--time` does.
fn add_up(cells: &mut Vec<Cell>) {
    cells.retain(|cell| cell.weight > 0);
    cells.sort_unstable_by_key(|cell| (cell.place, cell.weight, cell.samples));
    cells.dedup_by(|next, sum| {
        let is_same = next.place == sum.place && sum.place.length == 0;
        if is_same {
            sum.weight += next.weight;
            sum.samples = sum.samples.saturating_add(next.samples);
        }
        is_same
    });
}

fn pack(cells: &[Cell], quantum: Weight) -> Packed {
    let (mut rows, mut previous) = (Packed::default(), 0);
    for &Cell { place, weight, samples } in cells {
        let lasts = place.length > 0;
        rows.push((place.node - std::mem::replace(&mut previous, place.node)) as usize);
        rows.push(place.who as usize);
        rows.push_weight(u128::from(place.bucket) * 2 + u128::from(lasts));
        rows.push_weight(weight / quantum);
        rows.push_weight(samples.into());
        if lasts {
            rows.push_weight(place.offset.into());
            rows.push_weight(place.length.into());
        }
    }
    rows
}
