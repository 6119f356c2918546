//! V8's profiles, as Node, Deno and Chrome save them: `.cpuprofile` and `.heapprofile`.
//!
//! The call tree is a list of `nodes`, or nested under `head` in heap profiles and old CPU ones.

mod cpu;
mod tree;

use serde::de::MapAccess;

pub use self::cpu::CpuProfile;
pub use self::tree::Node;
use crate::error::Result;
use crate::model::ContextId;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json::{self, Column, Exact, Members, Object};
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    let paths = ["nodes/callFrame", "head/callFrame", "head/functionName"];
    json::has_any(head, &paths) || json::has_any(head, &["profile/nodes", "profile/head"])
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut file =
        File { builder: options.builder(), cpu: CpuProfile::default(), is_inside: false };
    json::parse_nested(source, &mut file, "a V8 profile")?;
    let File { mut builder, cpu, .. } = file;
    cpu.add_to(&mut builder, ContextId::NONE, 0)?;
    Ok(builder)
}

struct File {
    builder: Builder,
    cpu: CpuProfile,
    /// The inspector's reply, which some scripts save whole, has all this under `profile`.
    is_inside: bool,
}

impl Members for File {
    fn member<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        let Self { builder, cpu, is_inside } = self;
        match key {
            "profile" if !*is_inside => {
                *is_inside = true;
                map.next_value_seed(Object(self))?;
            }
            "nodes" => {
                map.next_value_seed(json::each(|node| cpu.tree.add(&mut builder.tables, node)))?
            }
            "head" => map.next_value_seed(cpu.tree.nested(builder))?,
            "samples" => cpu.samples = map.next_value()?,
            "timeDeltas" => cpu.deltas = map.next_value()?,
            "timestamps" => cpu.set_timestamps(&map.next_value::<Column>()?),
            "startTime" => cpu.start = nanoseconds(map)?.unwrap_or(0),
            "endTime" => cpu.end = nanoseconds(map)?,
            _ => json::skip(map)?,
        }
        Ok(())
    }
}

/// The next value, which is in microseconds.
fn nanoseconds<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Option<i64>, A::Error> {
    map.next_value::<Exact>()?.scaled(3).map_err(serde::de::Error::custom)
}
