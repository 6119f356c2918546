//! The method traces of Android's runtime: each entry and exit, by up to two clocks.
//!
//! A streamed trace names its clock, and some of its threads, only at its end. So one pass gathers
//! the names, and a second plays the events.

mod items;
mod key;
mod layout;
mod packets;

use ahash::AHashMap;

use self::items::{Event, Item, Stop};
use self::key::Key;
use self::layout::Layout;
use crate::error::{Error, Position, Result, Warning};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::calls::{Calls, Instant};
use crate::read::build::cautions::after_the_end;
use crate::read::input::source::Source;

const KEY: &[u8] = b"*version";
const MAGIC: &[u8] = b"SLOW";

pub fn sniff(head: &[u8]) -> bool {
    let is_key = |rest: &[u8]| rest.starts_with(b"\n") || rest.starts_with(b"\r\n");
    head.strip_prefix(KEY).is_some_and(is_key) || head.starts_with(MAGIC) && head.get(5) == Some(&0)
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let bytes = source.read_whole()?;
    let (layout, mut key, mut first) = (Layout::of(&bytes)?, Key::default(), u64::MAX);
    let outcome = layout.walk(&bytes, |item| match item {
        Item::Event(event) => first = first.min(event.time),
        item => key.learn(item),
    });
    let mut builder = options.builder();
    match outcome {
        Ok(()) => {}
        Err((offset, Stop::CutShort)) => {
            let message = "the file is cut short here, so the trace lacks its end";
            builder.warnings.push(Warning::skipped_rest(offset as u64, message));
        }
        Err((offset, Stop::NextTrace)) => builder.warnings.push(after_the_end(offset as u64)),
        Err((offset, Stop::Damaged)) => {
            let message = "this is no record of an ART method trace";
            return Err(Error::malformed(Position::Byte(offset as u64), message));
        }
    }
    if key.setting("data-file-overflow") == Some("true") {
        let warning = Warning::advice("the trace buffer filled up, so the trace ends early");
        builder
            .warnings
            .push(warning.with_hint("record with a larger buffer, or with --streaming"));
    }
    if first < u64::MAX {
        play(&mut builder, &bytes, layout, &key, first);
    }
    Ok(builder)
}

fn play(builder: &mut Builder, bytes: &[u8], layout: Layout, key: &Key, first: u64) {
    let is_fine = layout.is_by_address() && key.setting("elapsed-time-usec").is_none();
    let nanoseconds = |ticks: u64| ticks.saturating_mul(if is_fine { 1 } else { 1000 });
    builder.saw_time(nanoseconds(first));
    let mut calls = Calls::new(&mut builder.tables);
    let (mut threads, mut frames) = (AHashMap::new(), AHashMap::new());
    let mut play = |event: Event| {
        let (thread, last) = (threads.entry(event.thread)).or_insert_with(|| {
            (calls.add_thread(key.context(&mut builder.tables, event.thread)), event)
        });
        *last = if is_fine { event } else { event.unwrapped_after(*last) };
        let at = Instant { wall: nanoseconds(last.time), cpu: last.cpu.map(nanoseconds) };
        let method = event.method_and_action & !3;
        // An exception that unwinds a method is an exit too.
        if event.method_and_action & 3 == 0 {
            let frame =
                *frames.entry(method).or_insert_with(|| key.frame(&mut builder.tables, method));
            calls.enter(builder, *thread, at, frame, method);
        } else {
            calls.exit(builder, *thread, at, Some(method));
        }
    };
    // The first pass has dealt with how the walk ends.
    _ = layout.walk(bytes, |item| {
        if let Item::Event(event) = item {
            play(event);
        }
    });
    if key.setting("clock") == Some("thread-cpu") {
        // Each thread has a clock of its own, which stops when the thread does.
        threads.values().for_each(|&(thread, _)| calls.end_thread(&mut builder.tables, thread));
        "thread_time".clone_into(&mut builder.tables.metrics[0].name);
    } else if let Some(end) = end_of_trace(key, layout) {
        // A sampled trace has only the changes of each stack, so the last one lasts until then.
        builder.saw_time(end);
    }
    calls.finish(builder);
    if let count @ 1.. = frames.keys().filter(|&&method| key.method(method).is_none()).count() {
        builder.warnings.push(Warning::advice(format!("method ids that have no name: {count}")));
    }
}

/// The nanoseconds from the start to the end of a trace that is whole, if its events count from that start.
fn end_of_trace(key: &Key, layout: Layout) -> Option<u64> {
    let is_whole = key.setting("data-file-overflow") != Some("true") && !layout.is_by_address();
    let number = |name| key.setting(name)?.parse::<u64>().ok();
    number("elapsed-time-usec")
        .and_then(|time| time.checked_mul(1000))
        .or(number("elapsed-time-nsec"))
        .filter(|_| is_whole)
}
