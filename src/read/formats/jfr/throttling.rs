//! The JDK leaves out events that are short, and from version 25 on those beyond so many a second.

use std::collections::BTreeSet;

use ahash::AHashSet;

use super::quantity::Quantity;
use crate::model::{Accuracy, ContextId, StackId, Unit};
use crate::read::build::Builder;

pub const EXCEPTIONS: &str = "exceptions";

/// The JVM's counter also has the few exceptions from before the recording.
const NOTABLE_FACTOR: f64 = 1.05;

/// What one chunk says of the events that it lacks.
#[derive(Default)]
pub struct Omissions {
    /// The quantities that have a threshold or a throttle.
    limited: AHashSet<Quantity>,
    /// The least and the most that the JVM has counted of all throwables since it started.
    throwables: Option<(u64, u64)>,
    /// The nanoseconds between two samples of running code.
    period: Option<u64>,
    has_every_sleep: bool,
}

impl Omissions {
    pub fn hear_setting(&mut self, quantity: Quantity, name: &str, value: &str) {
        let is_set = value.trim_start_matches(['0', '.']).starts_with(|c: char| c.is_ascii_digit());
        let is_limit = match name {
            // The last is async-profiler's.
            "threshold" | "lock" => quantity.lasts(),
            "throttle" => quantity.lasts() || quantity == Quantity::Exception,
            _ => false,
        };
        match (quantity, name) {
            (Quantity::Execution, "period") => {
                let milliseconds = value.strip_suffix(" ms").and_then(|it| it.parse::<u32>().ok());
                self.period = milliseconds.map(|it| u64::from(it) * 1_000_000);
            }
            (Quantity::Sleep, "threshold") => self.has_every_sleep = !is_set,
            _ => {}
        }
        if is_set && is_limit {
            self.limited.insert(quantity);
        }
    }

    /// What a sample of running code stands for, if it and the waits add up to the elapsed time.
    pub fn wall_period(&self) -> Option<u64> {
        self.period.filter(|_| self.has_every_sleep && !self.limited.iter().any(|it| it.lasts()))
    }

    pub fn hear_throwables(&mut self, count: u64) {
        let (least, most) = self.throwables.unwrap_or((count, count));
        self.throwables = Some((least.min(count), most.max(count)));
    }
}

/// Where and when some exceptions were thrown, and their number.
type Thrown = ((StackId, ContextId), Option<u64>, u64);

/// The same for a whole recording, and the exceptions that wait for it.
#[derive(Default)]
pub struct Throttling {
    limited: BTreeSet<&'static str>,
    counted: Omissions,
    /// An error is reported twice, and counted twice too.
    pub reports: u64,
    pub thrown: Vec<Thrown>,
}

impl Throttling {
    pub fn add_chunk(&mut self, omissions: &Omissions) {
        self.limited.extend(omissions.limited.iter().flat_map(|quantity| quantity.metrics()));
        let counts = omissions.throwables.into_iter().flat_map(<[u64; 2]>::from);
        counts.for_each(|count| self.counted.hear_throwables(count));
    }

    /// Adds the exceptions, and marks the metrics that lack some events.
    pub fn finish(self, builder: &mut Builder, has_started_late: bool) {
        let counted = self.counted.throwables.filter(|_| self.limited.contains(EXCEPTIONS));
        let counted = counted.map(|(first, last)| last - if has_started_late { first } else { 0 });
        let factor = counted.map(|counted| counted as f64 / self.reports.max(1) as f64);
        let scale = factor.filter(|&factor| factor >= NOTABLE_FACTOR);
        let metric = builder.tables.metric_id(EXCEPTIONS, &Unit::count(EXCEPTIONS));
        let (mut seen, mut added) = (0, 0);
        for (place, time, events) in self.thrown {
            // Rounding the running sum keeps the total.
            seen += events;
            let due = ((seen as f64 * scale.unwrap_or(1.0)).round() as u64).max(added);
            builder.add_sample(metric, place, ((due - added).into(), events), time);
            added = due;
        }
        for metric in &mut builder.tables.metrics {
            metric.accuracy = match (&*metric.name, factor) {
                (EXCEPTIONS, Some(NOTABLE_FACTOR..)) => Accuracy::Estimate,
                (EXCEPTIONS, Some(1.0..)) => Accuracy::AsRecorded,
                (name, _) if self.limited.contains(name) => Accuracy::LowerBound,
                _ => Accuracy::AsRecorded,
            };
        }
    }
}
