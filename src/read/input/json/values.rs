//! Single values, as loosely as profilers write them.

use std::fmt;

use compact_str::CompactString;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::number::Number;
use super::number::RAW;
use crate::read::input::text::decoded;

/// A string in which what is not Unicode is replaced. JavaScript's can hold half a surrogate pair.
///
/// Most are short and need no allocation, which is slow to free on another thread than the parser's.
#[derive(Default)]
pub struct Text(pub CompactString);

impl Text {
    /// The string, or an empty one for `null` and for a member that is missing.
    pub fn or_empty(text: &Option<Self>) -> &str {
        text.as_ref().map_or("", |text| &text.0)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_bytes(Self::default())
    }
}

impl Visitor<'_> for Text {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(decoded(bytes).into()))
    }
}

/// A string of one byte, or 0 for any other.
#[derive(Clone, Copy, Default)]
pub struct Letter(pub u8);

impl<'de> Deserialize<'de> for Letter {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_bytes(Self::default())
    }
}

impl Visitor<'_> for Letter {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(if let &[letter] = bytes { letter } else { 0 }))
    }
}

/// The text of a value that can hold anything, for when it is known whether that matters.
#[derive(Default)]
pub struct Raw(pub Text);

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_newtype_struct(RAW, Text::default()).map(Self)
    }
}

/// An id, a time or a flag. One tool writes `"12"` where another writes `12`.
#[derive(Clone, Default, PartialEq)]
pub enum Scalar {
    /// Also stands for an array or an object.
    #[default]
    Null,
    Whole(i64),
    Real(f64),
    Name(CompactString),
}

impl Scalar {
    pub fn whole(&self) -> Option<i64> {
        match *self {
            Self::Whole(number) => Some(number),
            Self::Real(real) => match Number::Real(real).whole_if_possible() {
                Number::Signed(number) => Some(number),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn real(&self) -> Option<f64> {
        if let Self::Real(number) = self { Some(*number) } else { Some(self.whole()? as f64) }
    }

    pub fn name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// The number of a source line, or 0.
    pub fn line(&self) -> u32 {
        self.whole().and_then(|line| line.try_into().ok()).unwrap_or(0)
    }
}

impl From<&str> for Scalar {
    fn from(text: &str) -> Self {
        if text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Self::Name(text.into());
        }
        let real = || text.parse().ok().filter(|_| text.contains('.')).map(Self::Real);
        let number = text.parse().ok().map(Self::Whole).or_else(real);
        number.unwrap_or_else(|| Self::Name(text.into()))
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(Self::Null)
    }
}

impl<'de> Visitor<'de> for Scalar {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number or a string")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(Self::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self, E> {
        Ok(Self::Whole(flag.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self, E> {
        Ok(Self::Whole(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self, E> {
        // Only an id is ever too large, and it stays distinct.
        Ok(Self::Whole(number.cast_signed()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self, E> {
        Ok(Self::Real(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(array).map(|_| Self::Null)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_map(map).map(|_| Self::Null)
    }
}
