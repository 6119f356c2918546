//! heapprofd's dumps. Each has all that has happened at a stack so far, so the last one counts.

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;

use super::schema::{Heap, HeapSample};
use super::stacks::Path;
use crate::model::Unit;

const JAVA: &str = "java_";

/// The prefix of a heap's metrics, a sequence, a process, the id of a stack, and that stack.
type Key = (String, u32, u64, u64, Path);

#[derive(Default)]
pub struct Heaps {
    /// By sequence, the parts of a dump whose stacks may be yet to come.
    pub unfinished: AHashMap<u32, Vec<Heap>>,
    /// The last figures, and the bytes and objects from before the counting last started again.
    latest: IndexMap<Key, (HeapSample, [u64; 2]), RandomState>,
}

impl Heaps {
    pub fn set(&mut self, sequence: u32, heap: &Heap, sample: &HeapSample, path: Path) {
        let prefix = match &heap.name[..] {
            b"" | b"libc.malloc" | b"malloc" => String::new(),
            b"com.android.art" => JAVA.to_owned(),
            name => format!("{}_", String::from_utf8_lossy(name)),
        };
        let key = (prefix, sequence, heap.pid, sample.stack, path);
        let (last, [bytes, objects]) = self.latest.entry(key).or_default();
        if sample.allocated < last.allocated || sample.allocations < last.allocations {
            *bytes = bytes.saturating_add(last.allocated);
            *objects = objects.saturating_add(last.allocations);
        }
        *last = sample.clone();
    }

    /// Calls `add` with the name and the unit of a metric, a process, a stack and an amount.
    pub fn for_each_amount(mut self, mut add: impl FnMut(&str, Unit, i64, Path, u64)) {
        self.latest.sort_keys();
        for ((prefix, _, pid, _, path), (it, [bytes, objects])) in self.latest {
            // ART tells of no frees. Those that heapprofd infers from reused addresses are only a few.
            let live = |all: u64, gone, at_peak: u64| match prefix == JAVA {
                true => 0,
                false => all.saturating_sub(gone).max(at_peak),
            };
            let live_objects = live(it.allocations, it.frees, it.objects_at_peak);
            let amounts = [
                ("live_bytes", Unit::Bytes, live(it.allocated, it.freed, it.at_peak)),
                ("alloc_bytes", Unit::Bytes, it.allocated.saturating_add(bytes)),
                ("live_objects", Unit::count("objects"), live_objects),
                ("alloc_objects", Unit::count("objects"), it.allocations.saturating_add(objects)),
            ];
            for (name, unit, amount) in amounts {
                add(&format!("{prefix}{name}"), unit, pid.cast_signed(), path, amount);
            }
        }
    }
}
