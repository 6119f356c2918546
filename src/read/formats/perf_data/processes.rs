//! Following the names and the mappings of processes through fork, exec and mmap.

use std::sync::Arc;

use ahash::AHashMap;

use crate::binary::RangeMap;
use crate::model::TextId;

/// A file's place in the list of those that the recording mapped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ModuleId(pub usize);

/// A module in a process's memory.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub module: ModuleId,
    pub start: u64,
    /// The offset in the file that is at `start`.
    pub offset: u64,
    /// The process that mapped it. A child inherits its generated code, and so its names.
    pub pid: i64,
    /// Whether simpleperf made it up for code that ART compiled, whose symbols are absolute.
    pub is_art_jit: bool,
}

impl Mapping {
    pub fn offset_of(&self, address: u64) -> u64 {
        address.wrapping_sub(self.start).wrapping_add(self.offset)
    }
}

#[derive(Default)]
pub struct Processes {
    /// By pid. A child shares its parent's until either changes.
    spaces: AHashMap<i64, Arc<RangeMap<Mapping>>>,
    pub kernel: RangeMap<Mapping>,
    /// By tid.
    names: AHashMap<i64, TextId>,
}

impl Processes {
    pub fn map(&mut self, pid: i64, length: u64, mapping: Mapping, is_kernel: bool) {
        let space = if is_kernel {
            &mut self.kernel
        } else {
            Arc::make_mut(self.spaces.entry(pid).or_default())
        };
        space.insert(mapping.start..mapping.start.saturating_add(length), mapping);
    }

    pub fn rename(&mut self, pid: i64, tid: i64, name: TextId, is_exec: bool) {
        self.names.insert(tid, name);
        if is_exec {
            self.spaces.remove(&pid);
        }
    }

    /// `copies_memory` is false for the forks that perf makes up for what ran before it started.
    pub fn fork(&mut self, [pid, parent_pid, tid, parent_tid]: [i64; 4], copies_memory: bool) {
        match self.name(parent_pid, parent_tid) {
            Some(name) => self.names.insert(tid, name),
            None => self.names.remove(&tid),
        };
        if pid != parent_pid && copies_memory {
            let space = self.spaces.get(&parent_pid).cloned().unwrap_or_default();
            self.spaces.insert(pid, space);
        }
    }

    pub fn name(&self, pid: i64, tid: i64) -> Option<TextId> {
        self.names.get(&tid).or_else(|| self.names.get(&pid)).copied()
    }

    pub fn space(&self, pid: i64) -> Option<&RangeMap<Mapping>> {
        self.spaces.get(&pid).map(Arc::as_ref)
    }
}
