//! Putting records in the order of time.
//!
//! perf empties one CPU's buffer after another, and marks the end of each such round. No record is
//! older than the newest of the round before the last, so only two rounds ever have to be held.

use super::stream::Record;
use crate::codec::cursor::Cursor;

/// Past this, what is held is handed on even though no round has ended.
const MAX_HELD_BYTES: usize = 256 << 20;

struct Held {
    time: u64,
    kind: u32,
    misc: u16,
    body: Vec<u8>,
}

#[derive(Default)]
pub struct Sorter {
    held: Vec<Held>,
    held_bytes: usize,
    /// The newest time so far, and at the end of the last round.
    newest: u64,
    settled: u64,
    /// The bodies of records that have been handed on, for reuse.
    spare: Vec<Vec<u8>>,
}

impl Sorter {
    pub fn add(&mut self, time: u64, record: Record, visit: impl FnMut(Record)) {
        let mut body = self.spare.pop().unwrap_or_default();
        body.clear();
        body.extend_from_slice(record.body.0);
        self.held_bytes += body.len() + size_of::<Held>();
        self.held.push(Held { time, kind: record.kind, misc: record.misc, body });
        self.newest = self.newest.max(time);
        if self.held_bytes > MAX_HELD_BYTES {
            self.hand_on(self.newest, visit);
        }
    }

    pub fn end_round(&mut self, visit: impl FnMut(Record)) {
        let settled = std::mem::replace(&mut self.settled, self.newest);
        self.hand_on(settled, visit);
    }

    pub fn finish(mut self, visit: impl FnMut(Record)) {
        self.hand_on(u64::MAX, visit);
    }

    fn hand_on(&mut self, until: u64, mut visit: impl FnMut(Record)) {
        self.held.sort_by_key(|held| held.time);
        let ready = self.held.partition_point(|held| held.time <= until);
        for Held { kind, misc, body, .. } in self.held.drain(..ready) {
            visit(Record { kind, misc, body: Cursor(&body) });
            self.held_bytes -= body.len() + size_of::<Held>();
            self.spare.push(body);
        }
    }
}
