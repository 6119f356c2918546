//! The text of Austin, a sampler for Python: `P41;T0:41;app.py:main:3 700`, with its mode in a comment.

use crate::error::Result;
use crate::model::{Context, Decimal, Frame, FrameKind, StackId, Tables, Unit, check_depth};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::lines::visit_all_lines;
use crate::read::input::memo::Memo;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

pub fn sniff(head: &[u8]) -> bool {
    lines(head).take(10).any(|line| line.starts_with(b"# austin: "))
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut builder, mut skipped) = (options.builder(), Skipped::default());
    let (mut mode, mut frames) = ("wall".to_owned(), Memo::default());
    visit_all_lines(source, |number, bytes| {
        let (line, tables) = (decoded(bytes), &mut builder.tables);
        if let Some(stated) = line.strip_prefix("# mode: ") {
            stated.clone_into(&mut mode);
        } else if line.starts_with('P') && line.contains(";T") {
            let sample =
                line.rsplit_once(' ').and_then(|(it, values)| Some((it, amounts(&mode, values)?)));
            let Some((stack, amounts)) = sample else {
                skipped.malformed(number, bytes, "a stack and its figures");
                return Ok(());
            };
            let mut parts = stack.split(';');
            let mut id = || parts.next()?.get(1..)?.rsplit(':').next()?.parse().ok();
            let context = Context { pid: id(), tid: id(), ..Context::default() };
            let (context, mut stack) = (tables.contexts.intern(context), StackId::EMPTY);
            for (depth, text) in parts.enumerate() {
                let frame = frames.get([text.as_bytes(), &[]], || frame(tables, text));
                stack = tables.stacks.call(stack, frame);
                check_depth(depth)?;
            }
            for (name, unit, digits) in amounts.into_iter().filter(|&(.., digits)| digits > 0) {
                let metric = tables.metric_id(name, &unit);
                tables.metrics[metric].add(stack, context, Decimal { digits, scale: 0 }, 0);
            }
        }
        builder.tables.check_size()
    })?;
    let rank = |name: &str| ["wall", "cpu", "alloc_bytes"].iter().position(|it| *it == name);
    builder.tables.metrics.sort_by_key(|metric| rank(&metric.name).unwrap_or(usize::MAX));
    builder.warnings.extend(skipped.into_warning());
    Ok(builder)
}

/// Times are in microseconds. In the mode `full`, a sample has its time, whether it was idle, and its memory.
fn amounts(mode: &str, values: &str) -> Option<Vec<(&'static str, Unit, u128)>> {
    let time = |name, text: &str| {
        Some((name, Unit::Nanoseconds, u128::from(text.parse::<u64>().ok()?) * 1_000))
    };
    let memory = |text: &str| {
        let change: i64 = text.parse().ok()?;
        let name = if change < 0 { "freed_bytes" } else { "alloc_bytes" };
        Some((name, Unit::Bytes, change.unsigned_abs().into()))
    };
    match (mode, &Vec::from_iter(values.split(','))[..]) {
        ("full", [elapsed, is_idle, change]) => {
            let busy = if *is_idle == "0" { elapsed } else { "0" };
            Some(vec![time("wall", elapsed)?, time("cpu", busy)?, memory(change)?])
        }
        ("memory", [change]) => Some(vec![memory(change)?]),
        ("cpu", [elapsed]) => Some(vec![time("cpu", elapsed)?]),
        (_, [elapsed]) => Some(vec![time("wall", elapsed)?]),
        _ => None,
    }
}

/// Parses `app.py:main:3`, and marks such as `:GC:`.
fn frame(tables: &mut Tables, text: &str) -> Frame {
    let (rest, line) = text.rsplit_once(':').unwrap_or((text, ""));
    // A Windows path has a colon near its start, and a native name can have some of its own.
    let colon = rest.match_indices(':').map(|(at, _)| at).find(|&at| at != 1);
    let (file, name) = colon.map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
    let (name, kind) = match name.strip_suffix("_[k]") {
        Some(name) => (name, FrameKind::Kernel),
        None if file.is_empty() => (name, FrameKind::Script),
        None => (name, names::kind_from_source(file, name)),
    };
    Site { file, line: line.parse().unwrap_or(0), ..Site::default() }.frame(tables, name, kind)
}
