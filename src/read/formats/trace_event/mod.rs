//! Chrome's trace events: an array of events, alone or as the `traceEvents` of an object.
//!
//! Events come in any order, so each thread's are kept, in a compact form, until the end.

mod document;
mod events;
mod sampled;
mod spans;
mod trace;

use self::trace::Trace;
use crate::error::{Position, Result, Warning};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json;
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    let is_array = head.trim_ascii_start().starts_with(b"[");
    json::has_any(head, if is_array { &["ph"] } else { &["traceEvents", "stackFrames"] })
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut trace = Trace::new(options.builder());
    let mut document = document::Document::new(&mut trace);
    if let Err(cause) = json::parse(source, &mut document)
        && !document.is_open_array(&cause)
    {
        if !cause.is_eof() || !document.has_events {
            return Err(json::error(cause, "a list of trace events"));
        }
        let message = "the file is cut short here, so the trace lacks its end";
        trace.builder.warnings.push(Warning::skipped(Position::Line(cause.line() as u64), message));
    }
    trace.finish()
}
