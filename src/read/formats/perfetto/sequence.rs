//! What one writer has said so far, and its later packets rely on.

use ahash::AHashMap;

use super::schema::{self, Defaults, Interned};
use super::stacks::{Location, Path, Stacks, build_id};
use crate::error::Result;
use crate::model::{TextId, Texts, check_depth};
use crate::read::input::text::decoded;

/// The ids of a process and of a thread.
pub type Ids = (i64, i64);

#[derive(Default)]
pub struct Sequence {
    /// Whether no packet has been lost since it last started afresh.
    pub is_whole: bool,
    pub defaults: Defaults,
    /// An older writer states its thread once, and counts microseconds from one event to the next.
    pub thread: Option<Ids>,
    pub microseconds: i64,
    pub event_names: AHashMap<u64, TextId>,
    function_names: AHashMap<u64, TextId>,
    mapping_paths: AHashMap<u64, TextId>,
    source_paths: AHashMap<u64, TextId>,
    build_ids: AHashMap<u64, TextId>,
    mappings: AHashMap<u64, schema::Mapping>,
    frames: AHashMap<u64, schema::Frame>,
    stacks: AHashMap<u64, Vec<u64>>,
    locations: AHashMap<u64, Location>,
    paths: AHashMap<u64, Path>,
}

impl Sequence {
    pub fn intern(&mut self, texts: &mut Texts, new: Interned) {
        let tables = [
            (&mut self.event_names, new.event_names),
            (&mut self.function_names, new.function_names),
            (&mut self.mapping_paths, new.mapping_paths),
            (&mut self.source_paths, new.source_paths),
        ];
        for (known, new) in tables {
            known.extend(new.iter().map(|it| (it.id, texts.intern(&decoded(&it.text)))));
        }
        let build_ids =
            new.build_ids.iter().filter_map(|it| Some((it.id, build_id(texts, &it.text)?)));
        self.build_ids.extend(build_ids);
        self.mappings.extend(new.mappings.into_iter().map(|it| (it.id, it)));
        self.frames.extend(new.frames.into_iter().map(|it| (it.id, it)));
        self.stacks.extend(new.stacks.into_iter().map(|it| (it.id, it.frames)));
    }

    /// The stack with an id, if it and all its frames are defined.
    pub fn path(
        &mut self,
        id: u64,
        texts: &mut Texts,
        stacks: &mut Stacks,
    ) -> Result<Option<Path>> {
        if let Some(frames) = self.stacks.remove(&id) {
            check_depth(frames.len())?;
            let mut path = None;
            for frame in frames {
                let Some(location) = self.location(frame, texts) else { return Ok(None) };
                path = stacks.call(path, location)?;
            }
            self.paths.insert(id, path);
        }
        Ok(self.paths.get(&id).copied())
    }

    fn location(&mut self, id: u64, texts: &mut Texts) -> Option<Location> {
        const MAX_PATH_PARTS: usize = 100;
        if let Some(frame) = self.frames.remove(&id) {
            let mapping = self.mappings.get(&frame.mapping);
            let parts = mapping.into_iter().flat_map(|it| &it.path).take(MAX_PATH_PARTS);
            let path = Vec::from_iter(
                parts.filter_map(|id| texts.get(self.mapping_paths.get(id).copied())),
            )
            .join("/");
            let root = if path.starts_with(['/', '[']) { "" } else { "/" };
            let location = Location {
                name: self.function_names.get(&frame.name).copied(),
                module: (!path.is_empty()).then(|| texts.intern(&format!("{root}{path}"))),
                build_id: mapping.and_then(|it| self.build_ids.get(&it.build_id)).copied(),
                address: frame.address,
                file: self.source_paths.get(&frame.file).copied(),
                line: frame.line,
            };
            self.locations.insert(id, location);
        }
        self.locations.get(&id).copied()
    }
}
