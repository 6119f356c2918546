//! V8's profiles, as Node, Deno and Chrome save them: `.cpuprofile` and `.heapprofile`.
//!
//! The call tree is a list of `nodes`, or nested under `head` in heap profiles and old CPU ones.

mod cpu;
mod tree;

use serde::de::DeserializeSeed;

pub use self::cpu::CpuProfile;
pub use self::tree::Node;
use crate::error::Result;
use crate::model::ContextId;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json::{self, Collector, Exact, Parser, Scanned};
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    let paths = ["nodes/callFrame", "head/callFrame", "head/functionName"];
    json::has_any(head, &paths) || json::has_any(head, &["profile/nodes", "profile/head"])
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut file = File { builder: options.builder(), cpu: CpuProfile::default() };
    let parser = Parser::with_jobs(source, options.job_count());
    json::parse_nested(parser, |parser| file.parse(parser, false), "a V8 profile")?;
    let File { mut builder, cpu, .. } = file;
    cpu.add_to(&mut builder, ContextId::NONE, 0)?;
    Ok(builder)
}

struct File {
    builder: Builder,
    cpu: CpuProfile,
}

impl File {
    /// The inspector's reply, which some scripts save whole, has all this inside its `profile`.
    fn parse(&mut self, parser: &mut Parser, is_inside: bool) -> Scanned<()> {
        parser.members(|parser, key| {
            let Self { builder, cpu } = self;
            match key {
                "profile" if !is_inside => self.parse(parser, true)?,
                "nodes" => parser.collect(self)?,
                "head" => cpu.tree.nested(builder).deserialize(parser)?,
                "samples" => cpu.samples = parser.value()?,
                "timeDeltas" => cpu.deltas = parser.value()?,
                "timestamps" => cpu.set_timestamps(&parser.value()?),
                "startTime" => cpu.start = parser.value::<Exact>()?.scaled(3)?.unwrap_or(0),
                "endTime" => cpu.end = parser.value::<Exact>()?.scaled(3)?,
                _ => parser.scanner.skip_value()?,
            }
            Ok(())
        })
    }
}

impl Collector for File {
    type Element = Node;

    fn add(&mut self, node: Node) -> Result<()> {
        self.cpu.tree.add(&mut self.builder.tables, node);
        Ok(())
    }
}
