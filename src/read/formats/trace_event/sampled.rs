//! The samples inside a trace: V8's profiles, and `samples` that point into `stackFrames`.

use serde::Deserialize;
use serde::de::MapAccess;

use super::trace::{Event, Id, Trace};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{Frame, FrameKind, StackId, Unit};
use crate::names;
use crate::read::build::parents;
use crate::read::build::site::Site;
use crate::read::formats::v8::{CpuProfile, Node};
use crate::read::input::json::{self, Column, Exact, Members, Scalar, Text};

#[derive(Deserialize)]
struct Args {
    #[serde(default)]
    data: Chunk,
}

/// A `ProfileChunk` has its times beside its `cpuProfile`. Before Chrome 69, one event has it all.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk {
    cpu_profile: Option<Box<Chunk>>,
    start_time: Exact,
    nodes: Vec<Node>,
    samples: Column,
    time_deltas: Column,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StackFrame {
    name: Option<Text>,
    category: Option<Text>,
    parent: Scalar,
}

impl Trace {
    pub fn add_v8_chunk(&mut self, event: &Event) -> Result<()> {
        let name = Text::or_empty(&event.name);
        if !matches!(name, "Profile" | "ProfileChunk" | "CpuProfile") {
            return Ok(());
        }
        let args: Args = json::parse_text(event.args().as_bytes()).map_err(|cause| {
            Error::new(ErrorKind::Malformed, format!("in the args of a {name} event, {cause}"))
        })?;
        let thread = self.thread_of(event);
        let id = if name == "CpuProfile" { thread.1 } else { self.id(&event.id) };
        let (owner, cpu) =
            self.sampled.profiles.entry((thread.0, id)).or_insert((thread, CpuProfile::default()));
        if name == "Profile" {
            // The chunks come from the profiler's own thread.
            *owner = thread;
        }
        if name == "Profile" || cpu.samples.len() == 0 && cpu.start == 0 {
            cpu.start = event.ts.nanoseconds()?.unwrap_or(0);
        }
        let mut next = Some(Box::new(args.data));
        while let Some(chunk) = next {
            // A `Profile` starts at its own time stamp. Its `startTime` can be by another clock.
            if name == "CpuProfile" {
                cpu.start = chunk.start_time.scaled(3)?.unwrap_or(cpu.start);
            }
            chunk.nodes.into_iter().for_each(|node| cpu.tree.add(&mut self.builder.tables, node));
            chunk.samples.iter().for_each(|id| cpu.samples.push(id));
            chunk.time_deltas.iter().for_each(|delta| cpu.deltas.push(delta));
            next = chunk.cpu_profile;
        }
        self.origin = self.origin.min(cpu.start);
        Ok(())
    }

    fn frame_index(&mut self, id: &Scalar) -> usize {
        let id = self.id(id);
        let entry = self.sampled.frames.entry(id);
        let index = entry.index();
        entry.or_default();
        index
    }

    pub fn add_sample(&mut self, sample: Event) -> Result<()> {
        self.events += 1;
        let Some(time) = sample.ts.nanoseconds()? else {
            self.timeless += 1;
            return Ok(());
        };
        self.origin = self.origin.min(time);
        let (thread, frame) = (self.thread_of(&sample), self.frame_index(&sample.sf));
        let weight = sample.weight.real().unwrap_or(1.0);
        self.threads.entry(thread).or_default().samples.push((frame, time, weight));
        Ok(())
    }

    fn undefined(&self, id: Id) -> Error {
        match id {
            Id::Number(number) => Error::dangling("stack frame", number),
            Id::Name(name) => {
                Error::dangling("stack frame", names::printable(&self.builder.tables.texts[name]))
            }
            Id::None => Error::dangling("stack frame", "null"),
        }
    }

    pub fn add_all_samples(&mut self) -> Result<()> {
        for (thread, cpu) in std::mem::take(&mut self.sampled.profiles).into_values() {
            let context = self.context(thread);
            cpu.add_to(&mut self.builder, context, self.origin)?;
        }
        let nodes =
            self.sampled.frames.iter().map(|(&id, node)| node.ok_or_else(|| self.undefined(id)));
        let nodes = nodes.collect::<Result<Vec<_>>>()?;
        let stacks = parents::resolve(&mut self.builder.tables.stacks, &nodes)?;
        let metric = self.builder.tables.metric_id("samples", &Unit::count("samples"));
        let mut idle = 0;
        for thread in Vec::from_iter(self.threads.keys().copied()) {
            for (frame, time, weight) in std::mem::take(&mut self.threads[&thread].samples) {
                // Hermes samples its root while no script runs.
                if stacks[frame] == StackId::EMPTY {
                    idle += 1;
                    continue;
                }
                let (place, time) =
                    ((stacks[frame], self.context(thread)), time.abs_diff(self.origin));
                let weight = json::decimal(weight).ok_or_else(|| {
                    Error::new(ErrorKind::Malformed, format!("a sample cannot weigh {weight:e}"))
                })?;
                self.builder.add_sample(metric, place, (weight, 1), Some(time));
            }
        }
        if idle > 0 {
            let warning =
                Warning::advice(format!("samples in which nothing ran are left out: {idle}"));
            self.builder.advice.push(("samples".to_owned(), warning));
        }
        Ok(())
    }

    fn stack_frame(&mut self, frame: &StackFrame) -> Option<Frame> {
        let (name, module) = (Text::or_empty(&frame.name), Text::or_empty(&frame.category));
        // Hermes has these categories, and spells a frame as `name(url:line:column)`.
        if module == "root" {
            return None;
        }
        let located = name.strip_suffix(')').and_then(|name| name.split_once('('));
        let (name, site, kind) = match located {
            _ if module != "JavaScript" => {
                (name, Site { module, ..Site::default() }, names::kind_from_name(name))
            }
            Some((name, position)) if !name.is_empty() => {
                (name, Site::in_script(position), FrameKind::Script)
            }
            _ => (name, Site::default(), FrameKind::Script),
        };
        Some(site.frame(&mut self.builder.tables, name, kind))
    }
}

/// The members of `stackFrames`.
impl Members for Trace {
    fn member<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        let frame: StackFrame = map.next_value()?;
        let index = self.frame_index(&Scalar::from(key));
        let parent = (frame.parent != Scalar::Null).then(|| self.frame_index(&frame.parent) as u32);
        self.sampled.frames[index] =
            Some(parents::Node { parent, frame: self.stack_frame(&frame) });
        Ok(())
    }
}
