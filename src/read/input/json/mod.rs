//! What the JSON formats share: they are parsed as they stream by, and never held as a whole.

mod column;
mod failure;
mod nested;
mod number;
mod parser;
mod paths;
mod pieces;
mod scanner;
mod slabs;
mod values;

use std::fmt;
use std::marker::PhantomData;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

pub use self::column::Column;
pub use self::failure::{Failure, Scanned};
pub use self::nested::{check_depth, parse_nested};
pub use self::number::{Exact, check_range, decimal, nearest, rounded};
pub use self::parser::Parser;
pub use self::paths::{has_any, is_start};
pub use self::pieces::Collector;
pub use self::scanner::Scanner;
pub use self::slabs::{is_slabs, join_slabs};
pub use self::values::{Letter, Raw, Scalar, Text};
use super::JOINED;
use super::source::Source;

/// Parses a whole input as one value, which is to be the `expected` kind of profile.
pub fn parse<'de, T: Deserialize<'de>>(
    source: Source,
    jobs: usize,
    expected: &str,
) -> crate::Result<T> {
    Parser::with_jobs(source, jobs).parse_all(Parser::value, expected)
}

/// Parses a text that is in memory.
pub fn parse_text<'de, T: Deserialize<'de>>(text: &[u8]) -> Result<T, Failure> {
    parse_text_with(text, PhantomData)
}

pub fn parse_text_with<'de, S: DeserializeSeed<'de>>(
    text: &[u8],
    seed: S,
) -> Result<S::Value, Failure> {
    seed.deserialize(&mut Parser::new(Scanner::of_text(text.to_vec())))
}

impl Parser<'_> {
    fn parse_all<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Scanned<T>,
        expected: &str,
    ) -> crate::Result<T> {
        let value = parse(self).map_err(|failure| self.scanner.error(failure, expected))?;
        self.check_end(expected).map(|()| value)
    }

    /// Fails unless only white space is left.
    pub fn check_end(&mut self, expected: &str) -> crate::Result<()> {
        match self.scanner.peek_or_end() {
            Ok(None) => Ok(()),
            Ok(Some(_)) => Err(self
                .scanner
                .error(Failure::invalid("trailing characters"), expected)
                .with_hint(JOINED)),
            Err(failure) => Err(self.scanner.error(failure, expected)),
        }
    }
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
