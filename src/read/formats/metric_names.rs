//! The names that different formats have for the same metric.

use crate::model::{MetricId, Tables, Unit};
use crate::read::build::{off_cpu, perf_event};

const SYNONYMS: &[(&str, &str)] = &[
    ("alloc", "alloc_bytes"),
    ("alloc_bytes", "alloc"),
    ("live", "live_bytes"),
    ("cycles", "cpu-cycles"),
    ("cpu-cycles", "cycles"),
];

/// The metric that a user means by `name`.
pub fn find(tables: &Tables, name: &str) -> Option<MetricId> {
    let called = |name: &str| tables.find_metric(|metric| metric.name.eq_ignore_ascii_case(name));
    let synonym = SYNONYMS.iter().find(|(known, _)| *known == name);
    let synonym = synonym.map_or(perf_event::plain_name(name), |(_, other)| other);
    // As in `cycles/period=1000/`.
    let with_settings = || {
        tables
            .find_metric(|metric| metric.name.split_once('/').is_some_and(|(base, _)| base == name))
    };
    // simpleperf's switches weigh time when it traces that, and else are only counted.
    let timed_switches = || {
        let switches = called(off_cpu::SWITCH_EVENT).filter(|_| name == off_cpu::METRIC);
        switches.filter(|&id| tables.metrics[id].unit == Unit::Nanoseconds)
    };
    called(name).or_else(|| called(synonym)).or_else(with_settings).or_else(timed_switches)
}
