//! Reading records and putting them in order, which one thread can do while another plays them.

use std::io::BufRead;

use super::events::Events;
use super::order::Sorter;
use super::stream::{Record, Stop, Stream, kind};
use crate::codec::cursor::Cursor;
use crate::parallel::Worker;

const BATCH_BYTES: usize = 256 << 10;

/// Records in the order in which they are to be played.
#[derive(Default)]
pub struct Batch {
    bodies: Vec<u8>,
    /// The type, the flags and the length of each.
    headers: Vec<(u32, u16, usize)>,
}

impl Batch {
    fn add(&mut self, Record { kind, misc, body }: Record) {
        self.bodies.extend_from_slice(body.0);
        self.headers.push((kind, misc, body.0.len()));
    }

    fn is_full(&self) -> bool {
        self.bodies.len() + size_of_val(&*self.headers) >= BATCH_BYTES
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut bodies = &self.bodies[..];
        self.headers.iter().filter_map(move |&(kind, misc, length)| {
            Some(Record { kind, misc, body: Cursor(bodies.split_off(..length)?) })
        })
    }
}

pub struct Feed<R> {
    pub stream: Stream<R>,
    /// How the records have ended, once they have.
    pub end: Option<Result<(), Stop>>,
    events: Events,
    is_in_order: bool,
    sorter: Sorter,
}

impl<R: BufRead> Feed<R> {
    pub fn new(stream: Stream<R>, events: Events, is_in_order: bool) -> Self {
        Self { stream, end: None, events, is_in_order, sorter: Sorter::default() }
    }

    fn fill(&mut self, batch: &mut Batch) {
        let Self { stream, end, events, is_in_order, sorter } = self;
        let mut body = Vec::new();
        while !batch.is_full() {
            if sorter.next(|record| batch.add(record)) {
                continue;
            } else if end.is_some() {
                return;
            }
            let outcome = stream.read(&mut body, &mut |record| {
                if record.kind == kind::ATTRIBUTE {
                    events.add_record(record.body);
                }
                let is_timed = record.kind < kind::ATTRIBUTE && !*is_in_order;
                match is_timed.then(|| time_of(events, record)).flatten() {
                    Some(time @ 1..) => sorter.add(time, record),
                    _ if record.kind == kind::FINISHED_ROUND => sorter.end_round(),
                    _ => sorter.add_now(record),
                }
            });
            if !matches!(outcome, Ok(true)) {
                *end = Some(outcome.map(drop));
                sorter.finish();
            }
        }
    }
}

fn time_of(events: &Events, Record { kind, body, .. }: Record) -> Option<u64> {
    let is_sample = kind == kind::SAMPLE;
    events.all[events.of_record(body, is_sample)?].time_of(body, is_sample)
}

/// All of its work is in fetching.
impl<R: BufRead> Worker<Feed<R>> for Batch {
    type Outcome = Self;

    fn fetch(&mut self, feed: &mut Feed<R>) -> bool {
        self.bodies.reserve(BATCH_BYTES + (64 << 10));
        feed.fill(self);
        !self.headers.is_empty()
    }

    fn work(&mut self) -> Self {
        std::mem::take(self)
    }
}
