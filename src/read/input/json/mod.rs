//! What the JSON formats share: they are parsed as they stream by, and never held as a whole.

mod column;
mod nested;
mod paths;
mod values;

use std::fmt;
use std::io::BufReader;
use std::marker::PhantomData;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::de::IoRead;

pub use self::column::Column;
pub use self::nested::{check_depth, parse_nested};
pub use self::paths::{has_any, is_start};
pub use self::values::{Scalar, Text, check_range, decimal, rounded};
use super::source::{Document, Source};
use crate::error::{Error, ErrorKind, Position};

type Parser<'a> = serde_json::Deserializer<IoRead<BufReader<Document<'a>>>>;

fn parser(source: Source) -> Parser {
    serde_json::Deserializer::from_reader(source.into_document())
}

/// Parses a whole input as one value.
pub fn parse<'de, S: DeserializeSeed<'de>>(
    source: Source,
    seed: S,
) -> serde_json::Result<S::Value> {
    let mut parser = parser(source);
    let value = seed.deserialize(&mut parser)?;
    parser.end().map(|()| value)
}

/// The error for JSON that is not the `expected` kind of profile.
pub fn error(cause: serde_json::Error, expected: &str) -> Error {
    if cause.is_io() {
        return Error::reading(cause.into());
    }
    let (text, column) = (cause.to_string(), cause.column());
    let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
    // The reason quotes a misplaced string whole.
    let reason = crate::names::printable(&String::from_iter(reason.chars().take(200))).into_owned();
    let position = Position::Line(cause.line() as u64);
    if cause.is_eof() {
        return Error::malformed(position, format!("the file ends in the middle of {expected}"))
            .with_hint("the profiler may have been stopped while writing; record again");
    }
    let message = format!("column {column}: this is not valid as {expected}: {reason}");
    Error::new(ErrorKind::Malformed, message).at(position)
}

/// Something that takes the members of an object one by one.
pub trait Members {
    /// Has to consume the next value of `map`, if only with [`skip`].
    fn member<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error>;
}

pub fn skip<'de, A: MapAccess<'de>>(map: &mut A) -> Result<(), A::Error> {
    map.next_value().map(|IgnoredAny| ())
}

/// Parses an object into its [`Members`].
pub struct Object<'a, M>(pub &'a mut M);

impl<'de, M: Members> DeserializeSeed<'de> for Object<'_, M> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_map(self)
    }
}

impl<'de, M: Members> Visitor<'de> for Object<'_, M> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Text(key)) = map.next_key()? {
            self.0.member(&key, &mut map)?;
        }
        Ok(())
    }
}

/// Parses an array, and hands each element to `visit` without keeping it.
pub fn each<'de, T: Deserialize<'de>>(
    visit: impl FnMut(T),
) -> impl DeserializeSeed<'de, Value = ()> {
    Each(visit, PhantomData)
}

struct Each<F, T>(F, PhantomData<T>);

impl<'de, T: Deserialize<'de>, F: FnMut(T)> DeserializeSeed<'de> for Each<F, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>, F: FnMut(T)> Visitor<'de> for Each<F, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<(), A::Error> {
        while let Some(element) = array.next_element()? {
            self.0(element);
        }
        Ok(())
    }
}
