//! Single values, as loosely as profilers write them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, ErrorKind, Result};
use crate::model::Decimal;

/// A weight with the digits that it was written with, unless it is negative or too large.
pub fn decimal(number: f64) -> Option<Decimal> {
    if number as u32 as f64 == number {
        return Some((number as u64).into());
    }
    Decimal::parse(number.to_string().as_bytes()).ok()
}

/// The nearest whole number.
pub fn rounded(number: f64) -> Result<i64> {
    check_range(number).map(|()| number.round() as i64)
}

/// Fails unless a number is so far from overflowing that two can be added.
pub fn check_range(number: f64) -> Result<()> {
    if number.abs() < (i64::MAX / 2) as f64 {
        return Ok(());
    }
    Err(Error::new(ErrorKind::TooLarge, format!("a time or weight of {number:e} is too large")))
}

/// A string in which what is not Unicode is replaced. JavaScript's can hold half a surrogate pair.
#[derive(Default)]
pub struct Text(pub String);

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
        Ok(Self(String::from_utf8_lossy(bytes).into_owned()))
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
    Name(String),
}

impl Scalar {
    pub fn whole(&self) -> Option<i64> {
        if let Self::Whole(number) = self { Some(*number) } else { None }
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

    /// Microseconds as nanoseconds. Since 1970 there have been too many for an `f64` to count.
    pub fn nanoseconds(&self) -> Option<i64> {
        let (whole, fraction) = match *self {
            Self::Real(number) => (number as i64, (number.fract() * 1e3).round() as i64),
            _ => (self.whole()?, 0),
        };
        whole.checked_mul(1000)?.checked_add(fraction)
    }
}

impl From<&str> for Scalar {
    fn from(text: &str) -> Self {
        let real = || text.parse().ok().filter(|_| text.contains('.')).map(Self::Real);
        let number = text.parse().ok().map(Self::Whole).or_else(real);
        number.unwrap_or_else(|| Self::Name(text.to_owned()))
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
