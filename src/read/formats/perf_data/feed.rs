//! Reading records and putting them in order, which one thread can do while others play them.

use std::io::BufRead;

use super::events::Events;
use super::order::{Held, Sorter};
use super::stream::{Record, Stop, Stream, kind};

const BATCH_BYTES: usize = 256 << 10;

pub struct Feed<R> {
    pub stream: Stream<R>,
    /// How the records have ended, once they have.
    pub end: Option<Result<(), Stop>>,
    events: Events,
    is_in_order: bool,
    pub sorter: Sorter,
}

impl<R: BufRead> Feed<R> {
    pub fn new(stream: Stream<R>, events: Events, is_in_order: bool) -> Self {
        Self { stream, end: None, events, is_in_order, sorter: Sorter::default() }
    }

    /// The next records, in the order in which they are to be played. There are none at the end.
    pub fn next_batch(&mut self) -> Vec<Held> {
        let Self { stream, end, events, is_in_order, sorter } = self;
        let (mut batch, mut bytes, mut body) = (Vec::new(), 0, Vec::new());
        while bytes < BATCH_BYTES {
            if let Some(held) = sorter.next() {
                bytes += held.size();
                batch.push(held);
                continue;
            } else if end.is_some() {
                break;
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
        batch
    }
}

fn time_of(events: &Events, Record { kind, body, .. }: Record) -> Option<u64> {
    let is_sample = kind == kind::SAMPLE;
    events.all[events.of_record(body, is_sample)?].time_of(body, is_sample)
}
