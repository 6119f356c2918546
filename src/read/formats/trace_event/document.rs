//! The outside of a trace: an array, which its writer need not close, or an object.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::trace::Trace;
use crate::error::Error;
use crate::read::input::json::{self, Members, Object};

pub struct Document<'a> {
    trace: &'a mut Trace,
    depth: Depth,
    is_object: bool,
    pub has_events: bool,
    /// Why an event that is valid JSON ended the parse.
    pub refusal: Option<Error>,
}

/// Where the parser is, and so where it was if it failed.
#[derive(PartialEq)]
enum Depth {
    Outside,
    BetweenEvents,
    InEvent,
}

impl<'a> Document<'a> {
    pub fn new(trace: &'a mut Trace) -> Self {
        Self { trace, depth: Depth::Outside, is_object: false, has_events: false, refusal: None }
    }

    fn refuse<E: serde::de::Error>(&mut self, error: Error) -> E {
        self.refusal = Some(error);
        E::custom("an event is refused")
    }

    /// Whether the parser is between the events of an array that needs no closing bracket.
    pub fn is_in_bare_array(&self) -> bool {
        !self.is_object && self.depth == Depth::BetweenEvents
    }
}

impl<'de> DeserializeSeed<'de> for &mut Document<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        match self.depth {
            Depth::Outside if self.is_object => parser.deserialize_seq(self),
            Depth::Outside => parser.deserialize_any(self),
            Depth::BetweenEvents | Depth::InEvent => {
                self.depth = Depth::InEvent;
                if let Some(event) = Deserialize::deserialize(parser)? {
                    self.trace.add(event).map_err(|error| self.refuse(error))?;
                }
                (self.depth, self.has_events) = (Depth::BetweenEvents, true);
                Ok(())
            }
        }
    }
}

impl<'de> Visitor<'de> for &mut Document<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        self.depth = Depth::BetweenEvents;
        while array.next_element_seed(&mut *self)?.is_some() {}
        self.depth = Depth::Outside;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        self.is_object = true;
        Object(self).visit_map(map)
    }
}

impl Members for Document<'_> {
    fn member<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        match key {
            "traceEvents" => map.next_value_seed(self),
            "samples" => {
                let mut outcome = Ok(());
                map.next_value_seed(json::each(|sample| {
                    outcome = std::mem::replace(&mut outcome, Ok(()))
                        .and_then(|()| self.trace.add_sample(sample))
                }))?;
                outcome.map_err(|error| self.refuse(error))
            }
            "beginningOfTime" => {
                self.trace.is_from_llvm = true;
                json::skip(map)
            }
            "stackFrames" => map.next_value_seed(Object(self.trace)),
            _ => json::skip(map),
        }
    }
}
