//! Choosing the metric to draw.

use super::build::off_cpu;
use super::build::perf_event::plain_name as plain_event_name;
use crate::error::{Error, ErrorKind};
use crate::model::{Profile, Unit};
use crate::names::near_names;

/// Names for the same thing in different formats.
const SYNONYMS: &[(&str, &str)] = &[
    ("alloc", "alloc_bytes"),
    ("alloc_bytes", "alloc"),
    ("live", "live_bytes"),
    ("cycles", "cpu-cycles"),
    ("cpu-cycles", "cycles"),
];

/// Puts the metric called `name` first. Returns whether the profile has one.
pub fn prefer(profile: &mut Profile, name: &str) -> bool {
    let find = |name: &str| profile.metrics.iter().position(|m| m.name.eq_ignore_ascii_case(name));
    let synonym = SYNONYMS
        .iter()
        .find(|(known, _)| *known == name)
        .map_or(plain_event_name(name), |(_, other)| other);
    // simpleperf's switches weigh time when it traces that, and else are only counted.
    let timed_switches = || {
        find(off_cpu::SWITCH_EVENT).filter(|&index| {
            name == off_cpu::METRIC && profile.metrics[index].unit == Unit::Nanoseconds
        })
    };
    let with_settings = || {
        profile
            .metrics
            .iter()
            .position(|m| m.name.split_once('/').is_some_and(|(base, _)| base == name))
    };
    let index = find(name)
        .or_else(|| find(synonym))
        .or_else(with_settings)
        .or_else(timed_switches)
        .or_else(|| {
            let counted =
                profile.metric().counted().filter(|_| name.eq_ignore_ascii_case("samples"))?;
            profile.metrics.push(counted);
            Some(profile.metrics.len() - 1)
        });
    index.map(|index| profile.prefer_metric(index)).is_some()
}

/// The error for a profile that has no metric called `name`.
pub fn missing(profile: &Profile, name: &str) -> Error {
    let mut names: Vec<_> = profile.metrics.iter().map(|metric| metric.name.as_str()).collect();
    if profile.metric().samples().is_some() && !names.contains(&"samples") {
        names.push("samples");
    }
    let message = format!("there is no metric `{name}`; the input has {}", names.join(", "));
    Error::new(ErrorKind::Mismatch, message).with_any_hint(near_names(name, names.into_iter()))
}
