//! The JSON of Valgrind's DHAT, and of the Rust crate `dhat`: sums for each stack that allocates.

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::model::{ContextId, StackId, Unit, check_depth};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json::{self, Text};
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    json::has_any(head, &["dhatFileVersion"])
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct File {
    mode: String,
    #[serde(rename = "pps")]
    sites: Vec<Site>,
    #[serde(rename = "ftbl")]
    frames: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Site {
    #[serde(rename = "tb")]
    bytes: u64,
    #[serde(rename = "tbk")]
    blocks: u64,
    /// At the time when the whole heap was largest.
    #[serde(rename = "gb")]
    bytes_at_peak: u64,
    #[serde(rename = "eb")]
    bytes_at_end: u64,
    /// Innermost first.
    #[serde(rename = "fs")]
    frames: Vec<usize>,
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let file: File = json::parse(source, options.job_count(), "a profile of DHAT's")?;
    let mut builder = options.builder();
    let tables = &mut builder.tables;
    let frames =
        Vec::from_iter(file.frames.iter().map(|it| super::frame(tables, &it.0, options.raw_names)));
    let [amount, count] = match &*file.mode {
        "copy" => [("copied_bytes", Unit::Bytes), ("copies", Unit::count("copies"))],
        mode if mode.ends_with("ad-hoc") => ["units", "events"].map(|it| (it, Unit::count(it))),
        _ => [("alloc_bytes", Unit::Bytes), ("alloc_objects", Unit::count("objects"))],
    };
    let metrics = [amount, count, ("peak_bytes", Unit::Bytes), ("live_bytes", Unit::Bytes)]
        .map(|(name, unit)| tables.metric_id(name, &unit));
    for site in file.sites {
        check_depth(site.frames.len())?;
        let stack = site.frames.iter().rev().try_fold(StackId::EMPTY, |caller, &index| {
            let frame = frames.get(index).ok_or_else(|| Error::dangling("frame", index))?;
            Ok::<_, Error>(tables.stacks.call(caller, *frame))
        })?;
        let amounts = [site.bytes, site.blocks, site.bytes_at_peak, site.bytes_at_end];
        for (metric, amount) in metrics.into_iter().zip(amounts).filter(|&(_, it)| it > 0) {
            tables.metrics[metric].add(stack, ContextId::NONE, amount.into(), 0);
        }
        tables.check_size()?;
    }
    tables.metrics.retain(|metric| !metric.is_unused());
    Ok(builder)
}
