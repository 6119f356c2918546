//! What Python's `cProfile` and `pstats` save: for each function its times, and those of each caller's calls.

mod marshal;

use ahash::RandomState;
use indexmap::IndexSet;

use self::marshal::Value::{self, Dictionary, Number, Text, Tuple};
use self::marshal::{Decoder, REFERRED_TO};
use crate::error::{Error, ErrorKind, Position, Result};
use crate::model::{FrameKind, Unit, Weight};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::call_graph::CallGraph;
use crate::read::build::cautions::after_the_end;
use crate::read::build::site::Site;
use crate::read::input::source::Source;
use crate::read::input::text::decoded;

/// It starts as a dictionary whose first key has three parts.
pub fn sniff(head: &[u8]) -> bool {
    let [dictionary, tuple, 3, ..] = head else { return false };
    dictionary & !REFERRED_TO == b'{' && matches!(tuple & !REFERRED_TO, b'(' | b')')
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (bytes, mut builder) = (source.read_whole()?, options.builder());
    let mut decoder = Decoder::new(&bytes);
    let (stats, end) = (decoder.value(0), (bytes.len() - decoder.rest.0.len()) as u64);
    let Some(Dictionary(stats)) = stats else {
        return Err(Error::malformed(
            Position::Byte(end),
            "this is not valid as a profile of Python's",
        )
        .with_hint("it may be cut short; the program has to exit before the file is whole"));
    };
    builder.warnings.extend((!decoder.rest.0.is_empty()).then(|| after_the_end(end)));
    // Each call takes several bytes, unless entries share their callers, as no real ones do.
    let mut calls_left = bytes.len();
    let (mut functions, mut graph) = (Functions::default(), CallGraph::default());
    // The sampler of Python 3.15 marks its files, and lists each line of a function apart.
    let is_mark =
        |it: &[Value]| matches!(&it[0], Tuple(key) if matches!(key[..], [Text(b"__sampled__")]));
    functions.ignores_lines = stats.chunks(2).any(is_mark);
    for entry in stats.chunks(2).filter(|entry| !is_mark(entry)) {
        let [key, Tuple(figures)] = entry else { return Err(damaged()) };
        let [_, Number(calls), own, total, Dictionary(callers)] = &figures[..] else {
            return Err(damaged());
        };
        let (function, total) = (functions.index(key)?, nanoseconds(total)?);
        graph.add_self(function, nanoseconds(own)?);
        graph.add_total(function, total);
        calls_left = calls_left.checked_sub(callers.len()).ok_or_else(damaged)?;
        let mut known_calls = 0.0;
        for call in callers.chunks(2) {
            let (caller, count, time) = match call {
                [caller, Tuple(figures)] => match &figures[..] {
                    [Number(count), _, _, time] => (caller, count, nanoseconds(time)?),
                    _ => return Err(damaged()),
                },
                // The module `profile` only counts them.
                [caller, Number(count)] => {
                    (caller, count, (total as f64 * (count / calls).min(1.0)).ceil() as Weight)
                }
                _ => return Err(damaged()),
            };
            graph.add_call(functions.index(caller)?, function, time)?;
            known_calls += count;
        }
        if known_calls < *calls {
            graph.mark_root(function);
        }
    }
    let frames = Vec::from_iter(functions.keys.iter().map(|&(file, line, name)| {
        // That is the file of what is built in.
        let file = if file == b"~" { "".into() } else { decoded(file) };
        let site = Site { file: &file, line, start: Some((line, 0)), ..Site::default() };
        site.frame(&mut builder.tables, &decoded(name), FrameKind::Script)
    }));
    let metric = builder.tables.metric_id("time", &Unit::Nanoseconds);
    graph.add_to(&mut builder, metric, &frames)?;
    Ok(builder)
}

#[derive(Default)]
struct Functions<'a> {
    /// The file, the line and the name of each.
    keys: IndexSet<(&'a [u8], u32, &'a [u8]), RandomState>,
    ignores_lines: bool,
}

impl<'a> Functions<'a> {
    fn index(&mut self, key: &Value<'a>) -> Result<usize> {
        let Tuple(parts) = key else { return Err(damaged()) };
        let [Text(file), Number(line), Text(name)] = parts[..] else { return Err(damaged()) };
        let line = if self.ignores_lines { 0 } else { line as u32 };
        Ok(self.keys.insert_full((file, line, name)).0)
    }
}

/// Subtracting the profiler's own cost can leave a time a little below 0.
fn nanoseconds(seconds: &Value) -> Result<Weight> {
    match *seconds {
        Number(seconds) if (-1.0..1e18).contains(&seconds) => Ok((seconds * 1e9).round() as Weight),
        _ => Err(damaged()),
    }
}

fn damaged() -> Error {
    Error::new(
        ErrorKind::Malformed,
        "an entry is not a function with its counts, times and callers",
    )
}
