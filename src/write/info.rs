//! `--info`: what a profile holds, for a terminal.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::label::values::{Measure, count, percent};
use crate::model::{Fact, Metric, Profile, Recording, TimeSpan, Unit, Weight};
use crate::names::printable;

const MAX_THREADS: usize = 10;

pub fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Format: {}", profile.formats().join(", "))?;
    for (label, value) in shared_facts(&profile.recordings) {
        writeln!(out, "{label}: {}", printable(value))?;
    }
    if let Some(span) = TimeSpan::of(&profile.recordings) {
        let length = Measure::whole(Unit::Nanoseconds).format(span.nanoseconds().into());
        writeln!(out, "Time span: {length}")?;
    }
    writeln!(out, "Metrics (the first is drawn):")?;
    let width = profile.metrics().map(|metric| metric.name.len()).max().unwrap_or(0);
    for metric in profile.metrics() {
        writeln!(out, "{}", printable(&format!("  {:width$}  {}", metric.name, describe(metric))))?;
    }
    write_threads(profile, out)
}

/// Only what holds for every recording is a fact of their sum.
fn shared_facts(recordings: &[Recording]) -> impl Iterator<Item = &Fact> {
    let first = recordings.iter().take(1).flat_map(|recording| &recording.facts);
    first.filter(|fact| recordings.iter().all(|recording| recording.facts.contains(fact)))
}

fn describe(metric: &Metric) -> String {
    let mut text = Measure::of(metric).format(metric.total());
    if let Some(samples) = metric.samples().filter(|_| metric.unit.name() != "samples") {
        text += &format!(" in {} sample{}", count(samples), if samples == 1 { "" } else { "s" });
    }
    text
}

fn write_threads(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let Some(metric) = profile.metrics().next() else { return Ok(()) };
    let mut threads = BTreeMap::<_, Weight>::new();
    for row in metric.rows() {
        let context = &profile.tables.contexts[row.context];
        if context.thread.is_some() || context.tid.is_some() {
            *threads.entry((profile.tables.texts.get(context.thread), context.tid)).or_default() +=
                row.weight;
        }
    }
    if threads.is_empty() {
        return Ok(());
    }
    let mut threads = Vec::from_iter(threads);
    threads.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
    writeln!(out, "Threads: {}", count(threads.len() as u64))?;
    for &((name, tid), weight) in threads.iter().take(MAX_THREADS) {
        let tid = tid.map(|tid| format!(" ({tid})")).unwrap_or_default();
        writeln!(
            out,
            "  {:>7}  {}{tid}",
            percent(weight, metric.total()),
            printable(name.unwrap_or("unnamed"))
        )?;
    }
    if threads.len() > MAX_THREADS {
        writeln!(out, "  and {} more", count((threads.len() - MAX_THREADS) as u64))?;
    }
    Ok(())
}
