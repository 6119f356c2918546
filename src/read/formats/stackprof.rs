//! The JSON of Ruby's stackprof. Only a recording with `raw: true` has stacks; others have a call graph.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{ContextId, Frame, FrameKind, MetricId, StackId, Tables, Unit, check_depth};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::call_graph::CallGraph;
use crate::read::build::site::Site;
use crate::read::input::json::{self, Scalar, Text};
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    json::has_any(head, &["gc_samples", "missed_samples"])
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct File {
    mode: String,
    interval: Scalar,
    frames: BTreeMap<String, Method>,
    /// Runs of samples: the depth of their stack, its frames from the outermost on, and their number.
    raw: Option<Vec<u64>>,
    /// The microseconds before each sample.
    raw_timestamp_deltas: Vec<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Method {
    name: Option<Text>,
    file: Option<Text>,
    line: Scalar,
    samples: u64,
    total_samples: u64,
    /// The samples in each callee.
    edges: BTreeMap<String, u64>,
}

impl Method {
    fn frame(&self, tables: &mut Tables) -> Frame {
        let (name, line) = (Text::or_empty(&self.name), self.line.line());
        let file = Some(Text::or_empty(&self.file)).filter(|&file| file != "<cfunc>");
        let kind = match name {
            "(garbage collection)" | "(marking)" | "(sweeping)" => FrameKind::Cpp,
            _ => FrameKind::Script,
        };
        Site { file: file.unwrap_or(""), line, ..Site::default() }.frame(tables, name, kind)
    }
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let file: File = json::parse(source, options.job_count(), "a profile of stackprof's")?;
    let mut builder = options.builder();
    let frames = Vec::from_iter(file.frames.values().map(|it| it.frame(&mut builder.tables)));
    let ids = Vec::from_iter(file.frames.keys().map(String::as_str));
    let index_of =
        |id: &str| ids.binary_search(&id).map_err(|_| Error::dangling("frame", id.escape_debug()));
    // The system's timer is often coarser than the interval, so samples are not turned into time.
    let metric = match &*file.mode {
        "object" => builder.tables.metric_id("alloc_objects", &Unit::count("objects")),
        mode @ ("cpu" | "wall") => builder.tables.metric_id(mode, &Unit::count("samples")),
        _ => builder.tables.metric_id("samples", &Unit::count("samples")),
    };
    match &file.raw {
        Some(raw) => {
            let frame = |id: &u64| Ok(frames[index_of(&id.to_string())?]);
            add_runs(&mut builder, metric, raw, &file.raw_timestamp_deltas, frame)?;
        }
        None => {
            let mut graph = CallGraph::default();
            for (index, method) in file.frames.values().enumerate() {
                graph.add_self(index, method.samples.into());
                graph.add_total(index, method.total_samples.into());
                for (callee, &samples) in &method.edges {
                    graph.add_call(index, index_of(callee)?, samples.into())?;
                }
            }
            graph.add_to(&mut builder, metric, &frames)?;
            builder.warnings.push(Warning::advice("stackprof records stacks with `raw: true`"));
        }
    }
    if let ("object", Some(interval @ 2..)) = (&*file.mode, file.interval.whole()) {
        builder.tables.metrics[metric].scale_by(interval.unsigned_abs().into());
    }
    Ok(builder)
}

fn add_runs(
    builder: &mut Builder,
    metric: MetricId,
    mut raw: &[u64],
    mut deltas: &[i64],
    frame: impl Fn(&u64) -> Result<Frame>,
) -> Result<()> {
    let mut time = 0_u64;
    while let Some((&depth, rest)) = raw.split_first() {
        let Some((ids, [count, rest @ ..])) = rest.split_at_checked(depth as usize) else {
            return Err(Error::new(ErrorKind::Malformed, "`raw` ends inside a stack"));
        };
        check_depth(ids.len())?;
        let frames = ids.iter().map(&frame).collect::<Result<Vec<_>>>()?;
        let place = (builder.tables.stacks.extend(StackId::EMPTY, frames), ContextId::NONE);
        match deltas.split_off(..*count as usize) {
            Some(steps) => steps.iter().for_each(|&step| {
                time = time.saturating_add(step.max(0).unsigned_abs().saturating_mul(1_000));
                builder.add_sample(metric, place, (1.into(), 1), Some(time));
            }),
            None => builder.add_sample(metric, place, ((*count).into(), *count), None),
        }
        builder.tables.check_size()?;
        raw = rest;
    }
    Ok(())
}
