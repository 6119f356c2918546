//! Saying where a recording's own figures mislead.

use ahash::AHashMap;

use super::constants::Reference;
use super::digest::Digest;
use crate::error::{Setting, Warning, phrase, rough_share};
use crate::model::Weight;
use crate::read::build::{Builder, TRUNCATED};

/// A recording that began this long after its JVM was started by hand.
const LATE_START_NANOSECONDS: u64 = 1_000_000_000;
const NOTABLE_SHARE: f64 = 0.05;
const NOTABLE_FIRST_SHARE: f64 = 0.25;

#[derive(Default)]
pub struct Doubts {
    pub lost_cpu_samples: Weight,
    has_rate_limit: bool,
    started_late: Option<bool>,
    /// By thread, the weight of its first allocation sample.
    first_allocations: AHashMap<Reference, u64>,
}

impl Doubts {
    pub fn add_chunk(&mut self, Digest { chunk, settings, first_allocations, .. }: &Digest) {
        self.has_rate_limit |= settings.has_rate_limit;
        let uptime = chunk.start_nanoseconds.saturating_sub(chunk.time_of(0));
        self.started_late.get_or_insert(uptime > LATE_START_NANOSECONDS);
        for (&thread, &(_, weight)) in first_allocations {
            self.first_allocations.entry(thread).or_insert(weight);
        }
    }

    pub fn has_started_late(&self) -> bool {
        self.started_late == Some(true)
    }

    pub fn advise(&self, builder: &mut Builder) {
        if self.has_rate_limit {
            let message = "it was recorded with a rate limit, so busy seconds weigh too little";
            builder.warnings.push(Warning::advice(message));
        }
        advise_on_truncation(builder);
        for metric in &builder.tables.metrics {
            let advice = match metric.name.as_str() {
                "cpu_time" => self.on_lost_samples(metric.samples().unwrap_or(0)),
                "alloc" if builder.clock.window.is_none() => {
                    self.on_first_allocations(metric.total())
                }
                _ => None,
            };
            builder.advice.extend(advice.map(|advice| (metric.name.clone(), advice)));
        }
    }

    fn on_lost_samples(&self, kept: u64) -> Option<Warning> {
        let (lost, all) = (self.lost_cpu_samples, self.lost_cpu_samples as f64 + kept as f64);
        let message =
            format!("the JVM lost {lost} samples ({} of all)", rough_share(lost as f64, all));
        (lost as f64 >= all * NOTABLE_SHARE).then(|| Warning::advice(message))
    }

    /// A sample weighs all that its thread has allocated since the one before, or since it started.
    fn on_first_allocations(&self, total: Weight) -> Option<Warning> {
        let first: f64 = self.first_allocations.values().map(|&weight| weight as f64).sum();
        let message = format!(
            "{} of the weight is in the first sample of each thread, which includes all that it allocated before the recording",
            rough_share(first, total as f64)
        );
        let is_notable = self.has_started_late() && first >= total as f64 * NOTABLE_FIRST_SHARE;
        is_notable.then(|| {
            Warning::advice(message)
                .with_hint(phrase![Setting::Time, " 1s.. leaves out most of those"])
        })
    }
}

fn advise_on_truncation(builder: &mut Builder) {
    let is_truncated = builder
        .tables
        .stacks
        .starting_with(|frame| builder.tables.name_of(frame.function) == TRUNCATED);
    for metric in &builder.tables.metrics {
        let percent = metric.percent_where(|stack| is_truncated[stack.index()]);
        if percent >= NOTABLE_SHARE * 100.0 {
            let warning = Warning::advice(format!(
                "{percent:.0}% of the weight is in stacks that the recorder truncated"
            ));
            builder.advice.push((
                metric.name.clone(),
                warning.with_hint("record with -XX:FlightRecorderOptions=stackdepth=1024"),
            ));
        }
    }
}
