//! The outside of a trace: an array, which its writer need not close, or an object.

use serde::de::DeserializeSeed;

use super::trace::{Event, Trace};
use crate::error::Result;
use crate::read::input::json::{Collector, Object, Parser, Scanned};

pub struct Document<'a> {
    trace: &'a mut Trace,
    is_object: bool,
    is_in_event: bool,
    pub has_events: bool,
}

impl<'a> Document<'a> {
    pub fn new(trace: &'a mut Trace) -> Self {
        Self { trace, is_object: false, is_in_event: true, has_events: false }
    }

    /// Whether the parser is between the events of an array that needs no closing bracket.
    pub fn is_in_bare_array(&self) -> bool {
        !self.is_object && !self.is_in_event
    }

    pub fn parse(&mut self, parser: &mut Parser) -> Scanned<()> {
        (self.is_object, self.is_in_event) = (parser.scanner.peek()? == b'{', false);
        if !self.is_object {
            return parser.collect(self);
        }
        parser.members(|parser, key| match key {
            "traceEvents" => parser.collect(self),
            "samples" => parser.collect(&mut Samples(self.trace)),
            "stackFrames" => Object(self.trace).deserialize(parser),
            _ => {
                self.trace.is_from_llvm |= key == "beginningOfTime";
                parser.scanner.skip_value()
            }
        })
    }
}

impl Collector for Document<'_> {
    type Element = Option<Event>;

    fn enter(&mut self) {
        self.is_in_event = true;
    }

    fn lighten(event: &mut Option<Event>) {
        event.iter_mut().for_each(Event::drop_unused_args);
    }

    fn add(&mut self, event: Option<Event>) -> Result<()> {
        (self.is_in_event, self.has_events) = (false, true);
        event.map_or(Ok(()), |event| self.trace.add(event))
    }
}

struct Samples<'a>(&'a mut Trace);

impl Collector for Samples<'_> {
    type Element = Event;

    fn add(&mut self, sample: Event) -> Result<()> {
        self.0.add_sample(sample)
    }
}
