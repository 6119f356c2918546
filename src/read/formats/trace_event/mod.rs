//! Chrome's trace events: an array of events, alone or as the `traceEvents` of an object.
//!
//! Events come in any order, so each thread's are kept, in a compact form, until the end.

mod document;
mod events;
mod sampled;
mod trace;

use self::trace::Trace;
use crate::error::{Position, Result, Warning};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json;
use crate::read::input::json::Parser;
use crate::read::input::source::Source;

const EXPECTED: &str = "a list of trace events";

pub fn sniff(head: &[u8]) -> bool {
    let is_array = head.trim_ascii_start().starts_with(b"[");
    json::has_any(head, if is_array { &["ph"] } else { &["traceEvents", "stackFrames"] })
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut trace = Trace::new(options.builder());
    let mut parser = Parser::with_jobs(source, options.job_count());
    let mut document = document::Document::new(&mut trace);
    match document.parse(&mut parser) {
        Ok(()) => parser.check_end(EXPECTED)?,
        Err(failure) if failure.is_end() && document.is_in_bare_array() => {}
        Err(failure) if failure.is_end() && document.has_events => {
            let message = "the file is cut short here, so the trace lacks its end";
            trace
                .builder
                .warnings
                .push(Warning::skipped(Position::Line(parser.scanner.place().0), message));
        }
        Err(failure) => return Err(parser.scanner.error(failure, EXPECTED)),
    }
    trace.finish()
}
