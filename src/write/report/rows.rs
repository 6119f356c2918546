//! A metric's weights by stack, thread and stretch of time, from which every view is summed.

use serde::Serialize;

use super::contents::Contents;
use crate::codec::packed::Packed;
use crate::codec::picture::Unit;
use crate::layout::change::Yardstick;
use crate::model::{Metric, Moment, Timing, Weight};
use crate::names::printable;
use crate::summary::Threads;
use crate::transform::Arranged;
use crate::write::viewer::{self, common_divisor};

/// Time is cut into at most this many equal buckets, and at least two fifths as many.
const MAX_BUCKETS: u64 = 500;

#[derive(Clone, Copy, Serialize)]
pub struct Buckets {
    /// In nanoseconds. It is round, so that a selection reads well.
    length: u64,
    /// The number of the first, counted from the start of the recording.
    first: u64,
    count: u64,
}

impl Buckets {
    pub fn of(profile: &Arranged) -> Option<Self> {
        let timed = profile.metrics.iter().filter(|metric| is_timed(metric));
        let spans = timed.flat_map(|metric| {
            metric.moments.iter().map(|moment| (moment.time, last_time(metric, moment)))
        });
        let (start, last) = spans
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .filter(|(start, last)| start < last)?;
        // Buckets shorter than the time between samples would show the sampling, not the program.
        let moments = profile.metrics.iter().map(|metric| metric.moments.len() as u64).max()?;
        let most = if profile.metric().timing == Timing::Traced {
            MAX_BUCKETS
        } else {
            (moments / 4).clamp(20, MAX_BUCKETS)
        };
        let mut round =
            (0..19).flat_map(|power| [1, 2, 5].map(|factor| factor * 10_u64.pow(power)));
        let length = round.find(|length| last / length - start / length < most)?;
        Some(Self { length, first: start / length, count: last / length - start / length + 1 })
    }
}

fn is_timed(metric: &Metric) -> bool {
    metric.timing.has_time_stamps() && metric.has_order()
}

/// The last nanosecond of a moment.
fn last_time(metric: &Metric, moment: &Moment) -> u64 {
    let length = if metric.timing == Timing::Traced {
        metric.amount(moment.weight).to_f64() as u64
    } else {
        0
    };
    moment.time.saturating_add(length.saturating_sub(1))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rows {
    name: String,
    unit: Unit,
    is_timed: bool,
    has_samples: bool,
    /// The share of the recording that filters have left.
    selected_share: Option<f64>,
    yardstick: Option<Yardstick>,
    /// For each row: its node less that of the row before, `thread * 2 + is baseline`, bucket,
    /// weight in quanta, and samples.
    rows: Packed,
}

/// A node, `thread * 2 + is baseline` and a bucket, with their weight and samples.
type Cell = ((u32, usize, u64), Weight, u64);

impl Rows {
    /// The rows of the metric that `profile` shows.
    pub fn of(
        contents: &Contents,
        profile: &Arranged,
        threads: &Threads,
        buckets: Option<Buckets>,
    ) -> Self {
        let (Contents { stacks, scene, .. }, metric) = (contents, profile.metric());
        let buckets = buckets.filter(|_| is_timed(metric));
        let place = |row: usize, bucket| {
            let row = &metric.rows()[row];
            let side = usize::from(profile.contexts[row.context].is_baseline);
            (stacks.node_of(row.stack), threads.index_of(row.context) * 2 + side, bucket)
        };
        let mut cells: Vec<Cell> = match buckets {
            Some(buckets) => in_buckets(metric, buckets, place),
            None => metric
                .rows()
                .iter()
                .enumerate()
                .map(|(index, row)| (place(index, 0), row.weight, row.samples))
                .collect(),
        };
        cells.sort_unstable_by_key(|cell| cell.0);
        cells.dedup_by(|next, sum| {
            let is_same = next.0 == sum.0;
            if is_same {
                (sum.1, sum.2) = (sum.1 + next.1, sum.2.saturating_add(next.2));
            }
            is_same
        });
        cells.retain(|cell| cell.1 > 0);

        // The script scales a baseline, and adds up the times of calls, which takes the finest steps.
        let is_fine = profile.is_comparison() || !profile.trace.calls.is_empty();
        let quantum = if is_fine { 1 } else { common_divisor(cells.iter().map(|cell| cell.1)) };
        let (mut rows, mut previous) = (Packed::default(), 0);
        for ((node, thread, bucket), weight, samples) in cells {
            rows.push((node - std::mem::replace(&mut previous, node)) as usize);
            rows.push(thread);
            [bucket.into(), weight / quantum, samples.into()]
                .into_iter()
                .for_each(|number| rows.push_weight(number));
        }
        let is_drawn = profile.metric_id() == contents.profile.metric_id();
        let measure = if is_drawn {
            scene.measure.clone()
        } else {
            crate::layout::values::Measure::of(metric)
        };
        Self {
            name: printable(&metric.name).into_owned(),
            unit: viewer::unit(&measure, quantum),
            is_timed: buckets.is_some(),
            has_samples: metric.samples().is_some(),
            selected_share: metric.stored_share(),
            yardstick: profile.is_comparison().then(|| Yardstick::of(profile)),
            rows,
        }
    }
}

/// A stretch that lasts beyond its bucket is shared among those that it covers.
fn in_buckets(
    metric: &Metric,
    buckets: Buckets,
    place: impl Fn(usize, u64) -> (u32, usize, u64),
) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(metric.moments.len());
    for (moment, mut samples) in metric.moments.iter().zip(metric.samples_by_moment()) {
        let last = last_time(metric, moment);
        let (per_nanosecond, mut left) =
            (moment.weight / (Weight::from(last - moment.time) + 1), moment.weight);
        for bucket in moment.time / buckets.length..=last / buckets.length {
            let start = moment.time.max(bucket * buckets.length);
            let weight = match (bucket * buckets.length).checked_add(buckets.length) {
                Some(end) if end <= last => per_nanosecond * Weight::from(end - start),
                _ => left,
            };
            left -= weight;
            cells.push((
                place(moment.row as usize, bucket - buckets.first),
                weight,
                std::mem::take(&mut samples),
            ));
        }
    }
    cells
}
