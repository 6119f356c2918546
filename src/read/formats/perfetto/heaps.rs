//! heapprofd's dumps. Each has all that has happened at a stack so far, so the last one counts.

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;

use super::schema::{Heap, HeapSample};
use super::stacks::Path;
use crate::model::Unit;

#[derive(Default)]
pub struct Heaps {
    /// By sequence, the parts of a dump whose stacks may be yet to come.
    pub unfinished: AHashMap<u32, Vec<Heap>>,
    /// By the prefix of its heap's metrics, its sequence, its process and the id of its stack.
    latest: IndexMap<(String, u32, u64, u64), (Path, HeapSample), RandomState>,
    pub has_stopped_early: bool,
}

impl Heaps {
    pub fn set(&mut self, sequence: u32, heap: &Heap, sample: &HeapSample, path: Path) {
        let prefix = match &heap.name[..] {
            b"" | b"libc.malloc" | b"malloc" => String::new(),
            b"com.android.art" => "java_".to_owned(),
            name => format!("{}_", String::from_utf8_lossy(name)),
        };
        self.has_stopped_early |= heap.has_overrun || heap.is_corrupt || heap.hit_guardrail;
        self.latest.insert((prefix, sequence, heap.pid, sample.stack), (path, sample.clone()));
    }

    /// Calls `add` with the name and the unit of a metric, a process, a stack and an amount.
    pub fn for_each_amount(mut self, mut add: impl FnMut(&str, Unit, i64, Path, u64)) {
        self.latest.sort_keys();
        // ART tells of no frees, so all of its objects would seem to be alive.
        let frees_objects =
            self.latest.iter().any(|(key, (_, it))| key.0 == "java_" && it.freed > 0);
        for ((prefix, _, pid, _), (path, it)) in self.latest {
            let live = |all: u64, gone, at_peak: u64| match prefix != "java_" || frees_objects {
                true => all.saturating_sub(gone).max(at_peak),
                false => 0,
            };
            let amounts = [
                ("live_bytes", Unit::Bytes, live(it.allocated, it.freed, it.at_peak)),
                ("alloc_bytes", Unit::Bytes, it.allocated),
                (
                    "live_objects",
                    Unit::count("objects"),
                    live(it.allocations, it.frees, it.objects_at_peak),
                ),
                ("alloc_objects", Unit::count("objects"), it.allocations),
            ];
            for (name, unit, amount) in amounts {
                add(&format!("{prefix}{name}"), unit, pid.cast_signed(), path, amount);
            }
        }
    }
}
