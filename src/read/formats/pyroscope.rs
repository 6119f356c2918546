//! Pyroscope's JSON, which it calls a flamebearer: a list of bars for each row of a picture.
//!
//! A bar is its distance from the bar before it, its total, its self weight and the index of its name.
//! In a comparison, the first three come twice.

use serde::Deserialize;

use crate::error::{Error, ErrorKind, Result};
use crate::model::{ContextId, Metric, MetricId, StackId, Unit, Weight, check_depth};
use crate::read::ReadOptions;
use crate::read::build::{Builder, folded_frame};
use crate::read::input::json::{self, Text};
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    json::has_any(head, &["flamebearer"])
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct File {
    flamebearer: Rows,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Rows {
    names: Vec<Text>,
    levels: Vec<Vec<u64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    format: String,
    units: String,
    sample_rate: u64,
}

impl Metadata {
    fn metric(&self) -> Metric {
        match &*self.units {
            "samples" | "" if self.sample_rate == 1_000_000_000 => {
                Metric::new("time", Unit::Nanoseconds)
            }
            "samples" | "" => Metric::new("samples", Unit::count("samples")),
            "bytes" => Metric::new("bytes", Unit::Bytes),
            "lock_nanoseconds" => Metric::new("lock", Unit::Nanoseconds),
            things => Metric::new(things, Unit::count(things)),
        }
    }
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let File { flamebearer: Rows { names, levels }, metadata } =
        json::parse(source, 1, "a profile of Pyroscope's")?;
    check_depth(levels.len())?;
    let mut builder = options.builder().with_metrics([metadata.metric()]);
    let tables = &mut builder.tables;
    let contexts = match &*metadata.format {
        "double" => vec![tables.in_baseline(ContextId::NONE), ContextId::NONE],
        _ => vec![ContextId::NONE],
    };
    let names = Vec::from_iter(names.iter().map(|name| folded_frame::function(tables, &name.0)));
    let damaged = |row| Error::new(ErrorKind::Malformed, format!("level {row} makes no sense"));
    // The start, the end and the stack of each bar of the row before.
    let mut callers = Vec::<(Weight, Weight, StackId)>::new();
    for (row, numbers) in levels.iter().enumerate() {
        let (bars, mut placed, mut end) = (numbers.chunks(3 * contexts.len() + 1), Vec::new(), 0);
        for bar in bars {
            let (sides, &[name]) = bar.as_chunks::<3>() else { return Err(damaged(row)) };
            let sum = |part: usize| sides.iter().map(|it| Weight::from(it[part])).sum::<Weight>();
            let start = end + sum(0);
            end = start + sum(1);
            if start == end {
                continue;
            }
            let name = *names.get(name as usize).ok_or_else(|| Error::dangling("name", name))?;
            let caller = callers.get(callers.partition_point(|&(_, end, _)| end <= start));
            let stack = match caller.filter(|&&(left, ..)| left <= start) {
                _ if row == 0 => StackId::EMPTY,
                Some(&(.., caller)) => tables.stacks.call(caller, name.into()),
                None => return Err(damaged(row)),
            };
            for (&[.., own], &context) in sides.iter().zip(&contexts).filter(|(it, _)| it[2] > 0) {
                tables.metrics[MetricId::FIRST].add(stack, context, own.into(), 0);
            }
            placed.push((start, end, stack));
        }
        callers = placed;
        tables.check_size()?;
    }
    Ok(builder)
}
