//! async-profiler's text output, `-o traces`: for each stack a line of totals, then numbered frames.

use crate::error::{Result, Warning, rough_share};
use crate::model::{ContextId, Frame, Row, StackId, Unit, check_depth};
use crate::read::ReadOptions;
use crate::read::build::{Builder, folded_frame};
use crate::read::input::lines::for_each_line;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

pub fn sniff(head: &[u8]) -> bool {
    lines(head).any(|line| {
        line == b"--- Execution profile ---"
            || line.starts_with(b"--- ") && totals(&decoded(line)).is_some()
    })
}

/// The amount, its unit and the samples in `--- 70000000 ns (70.00%), 7 samples`.
fn totals(line: &str) -> Option<(u64, String, u64)> {
    let words = Vec::from_iter(line.split(' '));
    let ["---", amount, unit, _, samples, "sample" | "samples"] = words[..] else { return None };
    Some((amount.parse().ok()?, unit.to_owned(), samples.parse().ok()?))
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut builder, mut skipped) = (options.builder(), Skipped::default());
    let (mut open, mut frames, mut taken) = (None, Vec::new(), 0_u64);
    let unterminated = for_each_line(source, |number, bytes| {
        let line = decoded(bytes);
        if let Some((_, name)) = line.strip_prefix("  [").and_then(|rest| rest.split_once("] ")) {
            frames.push(folded_frame::function(&mut builder.tables, name).into());
            return check_depth(frames.len());
        }
        add(&mut builder, std::mem::replace(&mut open, totals(&line)), &mut frames);
        if open.is_none() && line.starts_with("--- ") && line.contains("%)") {
            skipped.malformed(number, bytes, "a line such as `--- 700 ns (70.00%), 7 samples`");
        } else if let Some(count) = line.strip_prefix("Total samples") {
            taken = taken.saturating_add(count.trim_start_matches([' ', ':']).parse().unwrap_or(0));
        }
        builder.tables.check_size()
    })?;
    match unterminated.filter(|(_, line)| line.starts_with(b" ") && open.is_some()) {
        Some((number, line)) => {
            skipped.line(number, line.len(), || "the input ends inside this stack".to_owned());
        }
        None => add(&mut builder, open, &mut frames),
    }
    builder.warnings.extend(skipped.into_warning());

    if let [counted, weighed, ..] = &mut builder.tables.metrics[..] {
        let missing = u128::from(taken).saturating_sub(counted.total());
        // Samples of the CPU all weigh the same. Those of memory or of locks don't.
        let mean = weighed.total() as f64 / counted.total() as f64;
        let is_even = |row: &Row| (row.weight as f64 / row.samples as f64 / mean - 1.0).abs() < 0.1;
        if weighed.unit == Unit::Bytes || !weighed.rows().iter().all(is_even) {
            std::mem::swap(counted, weighed);
        }
        if missing > 0 {
            let share = rough_share(missing as f64, taken as f64);
            let warning = Warning::advice(format!(
                "it lists no stack for {missing} samples ({share} of all)"
            ));
            builder.warnings.push(warning.with_hint("-o jfr and -o collapsed have them all"));
        }
    } else {
        builder
            .warnings
            .push(Warning::advice("it lists no stacks; record with -o traces, or better -o jfr"));
    }
    Ok(builder)
}

fn add(builder: &mut Builder, totals: Option<(u64, String, u64)>, frames: &mut Vec<Frame>) {
    let (frames, tables) = (frames.drain(..).rev(), &mut builder.tables);
    let Some((amount, unit, samples)) = totals else { return };
    let stack = tables.stacks.extend(StackId::EMPTY, frames);
    let (name, unit) = match &*unit {
        "ns" => ("time", Unit::Nanoseconds),
        "bytes" => ("alloc_bytes", Unit::Bytes),
        "calls" => ("calls", Unit::count("calls")),
        _ => ("events", Unit::count("events")),
    };
    for (name, unit, amount) in [("samples", Unit::count("samples"), samples), (name, unit, amount)]
    {
        let metric = tables.metric_id(name, &unit);
        tables.metrics[metric].add(stack, ContextId::NONE, amount.into(), samples);
    }
}
