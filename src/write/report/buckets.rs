//! How a report cuts up time: into the bars of its strip, and the cells of its heat map.

use serde::Serialize;

use crate::model::{Metric, Timing};
use crate::transform::Arranged;
use crate::write::viewer::common_divisor;

/// The strip has at most this many bars, and at least two fifths as many.
const MAX_BARS: u64 = 500;

const CELLS_PER_COLUMN: u64 = 50;

/// A column of the heat map is a second, unless there would be fewer or more of them than this.
const COLUMNS: std::ops::RangeInclusive<u64> = 2..=1_200;

const SECOND: u64 = 1_000_000_000;

/// All are nanoseconds, and round, so that a selection reads well.
#[derive(Clone, Copy, Serialize)]
pub struct Buckets {
    /// That of one bucket. Every selection is of whole buckets.
    pub length: u64,
    bar: u64,
    cell: u64,
    column: u64,
    /// The first and the last time that has weight.
    first: u64,
    last: u64,
}

impl Buckets {
    pub fn of(profile: &Arranged) -> Option<Self> {
        let timed = profile.metrics.iter().filter(|metric| is_timed(metric));
        let spans =
            timed.flat_map(|metric| &metric.timed_samples).map(|it| (it.time, it.last_time()));
        let (first, last) = spans
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .filter(|(first, last)| first < last)?;
        // Bars shorter than the time between samples would show the sampling, not the program.
        let timed_samples =
            profile.metrics.iter().map(|metric| metric.timed_samples.len() as u64).max()?;
        let is_traced = profile.metrics.iter().all(|metric| metric.timing != Timing::Sampled);
        let most = if is_traced { MAX_BARS } else { (timed_samples / 4).clamp(20, MAX_BARS) };
        let mut round =
            (0..19).flat_map(|power| [1, 2, 5].map(|factor| factor * 10_u64.pow(power)));
        let bar = round.find(|length| last / length - first / length < most)?;
        let column = column_length(last - first);
        let cell = column / CELLS_PER_COLUMN;
        let length = common_divisor([bar, cell].into_iter().map(u128::from)) as u64;
        Some(Self { length, bar, cell, column, first, last })
    }
}

fn column_length(span: u64) -> u64 {
    let mut column = SECOND;
    while span / column > *COLUMNS.end() {
        column *= 10;
    }
    while span / column < *COLUMNS.start() && column > 2 * CELLS_PER_COLUMN {
        column /= 10;
    }
    column
}

pub fn is_timed(metric: &Metric) -> bool {
    metric.timing.has_time_stamps() && metric.has_order()
}
