//! Putting records in the order of time.
//!
//! perf empties one CPU's buffer after another, and marks the end of each such round. No record is
//! older than the newest of the round before the last, so only two rounds ever have to be held.

use std::collections::VecDeque;

use super::stream::Record;
use crate::codec::cursor::Cursor;

/// Past this, what is held is handed on even though no round has ended.
const MAX_HELD_BYTES: usize = 256 << 20;

/// A record with a body of its own.
#[derive(Clone)]
pub struct Held {
    time: u64,
    kind: u32,
    misc: u16,
    body: Vec<u8>,
}

impl Held {
    pub fn record(&self) -> Record<'_> {
        Record { kind: self.kind, misc: self.misc, body: Cursor(&self.body) }
    }

    /// The memory that it takes.
    pub fn size(&self) -> usize {
        self.body.len() + size_of::<Self>()
    }
}

#[derive(Default)]
pub struct Sorter {
    held: Vec<Held>,
    held_bytes: usize,
    /// Those whose turn has come.
    ready: VecDeque<Held>,
    /// The newest time so far, and at the end of the last round.
    newest: u64,
    settled: u64,
    /// The bodies of records that have been handed on, for reuse.
    spare: Vec<Vec<u8>>,
}

impl Sorter {
    pub fn add(&mut self, time: u64, record: Record) {
        let held = self.copy(time, record);
        self.held_bytes += held.size();
        self.held.push(held);
        self.newest = self.newest.max(time);
        if self.held_bytes > MAX_HELD_BYTES {
            self.release(self.newest);
        }
    }

    /// Adds a record that has no time, and doesn't wait for those that are held.
    pub fn add_now(&mut self, record: Record) {
        let held = self.copy(0, record);
        self.ready.push_back(held);
    }

    fn copy(&mut self, time: u64, Record { kind, misc, body: bytes }: Record) -> Held {
        let mut body = self.spare.pop().unwrap_or_default();
        bytes.0.clone_into(&mut body);
        Held { time, kind, misc, body }
    }

    pub fn end_round(&mut self) {
        let settled = std::mem::replace(&mut self.settled, self.newest);
        self.release(settled);
    }

    pub fn finish(&mut self) {
        self.release(u64::MAX);
    }

    fn release(&mut self, until: u64) {
        self.held.sort_by_key(|held| held.time);
        let ready = self.held.partition_point(|held| held.time <= until);
        for held in self.held.drain(..ready) {
            self.held_bytes -= held.size();
            self.ready.push_back(held);
        }
    }

    /// The next record whose turn has come.
    pub fn next(&mut self) -> Option<Held> {
        self.ready.pop_front()
    }

    /// Takes back records that have been played.
    pub fn reuse(&mut self, records: Vec<Held>) {
        self.spare.extend(records.into_iter().map(|held| held.body));
    }
}
