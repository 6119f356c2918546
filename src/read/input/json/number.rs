//! Numbers, with all the digits that a time since 1970 has.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};

use crate::error::{Error, ErrorKind, Result};
use crate::model::{Decimal, DecimalError};
use crate::read::input::text::number;

/// The name under which a type asks for the text of its value.
pub const RAW: &str = "$raw";

#[derive(Clone, Copy)]
pub enum Number {
    Unsigned(u64),
    Signed(i64),
    Real(f64),
}

impl Number {
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        if let Some(whole) = number(text) {
            return Some(Self::Unsigned(whole));
        }
        let text = str::from_utf8(text).ok()?;
        let real = || text.parse().ok().filter(|real: &f64| real.is_finite()).map(Self::Real);
        text.parse().ok().map(Self::Signed).or_else(real)
    }

    pub fn whole_if_possible(self) -> Self {
        match self {
            Self::Real(real) if real as i64 as f64 == real && real < i64::MAX as f64 => {
                Self::Signed(real as i64)
            }
            other => other,
        }
    }
}

/// The number that `text` starts with and what follows, if it has no sign and at most 15 digits. An `f64`
/// holds those and their power of ten exactly, so one division rounds as well as a full parser.
#[inline(always)]
pub fn plain_number(text: &[u8]) -> Option<(f64, &[u8])> {
    let append_digits = |mut sum: i64, text: &[u8]| {
        let mut count = 0;
        while let Some(&digit @ b'0'..=b'9') = text.get(count) {
            (sum, count) = (sum.wrapping_mul(10).wrapping_add((digit - b'0').into()), count + 1);
        }
        (sum, count)
    };
    let (whole, length @ 1..=15) = append_digits(0, text) else { return None };
    let Some(fraction) = text[length..].strip_prefix(b".") else {
        return Some((whole as f64, &text[length..]));
    };
    let (digits, decimals) = append_digits(whole, fraction);
    (length + decimals <= 15)
        .then(|| (digits as f64 / 10_i64.pow(decimals as u32) as f64, &fraction[decimals..]))
}

/// A number as it was written, also if that was in quotes. Anything else is no number.
#[derive(Clone, Copy, Default)]
pub enum Exact {
    #[default]
    Missing,
    Value {
        size: Decimal,
        is_negative: bool,
    },
    TooLarge,
}

impl Exact {
    #[inline]
    pub fn parse(text: &[u8]) -> Self {
        let text =
            text.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\"")).unwrap_or(text);
        let (is_negative, digits) =
            text.strip_prefix(b"-").map_or((false, text), |rest| (true, rest));
        match Decimal::parse(digits) {
            Ok(size) => Self::Value { size, is_negative },
            Err(DecimalError::TooLarge) => Self::TooLarge,
            Err(DecimalError::NotANumber) => Self::Missing,
        }
    }

    /// How far it lies above `base`. That has far fewer digits, if the two are near.
    pub fn minus(self, base: i64) -> Option<f64> {
        let Self::Value { size, is_negative } = self else {
            return matches!(self, Self::TooLarge).then_some(f64::MAX);
        };
        let one = 10_u128.pow(size.scale.into());
        let sign = if is_negative { -1 } else { 1 };
        let whole = i128::try_from(size.digits / one)
            .unwrap_or(i128::MAX)
            .saturating_mul(sign)
            .saturating_sub(base.into());
        Some(whole as f64 + Decimal { digits: size.digits % one, ..size }.to_f64() * sign as f64)
    }

    /// The nearest whole number to it times `10^exponent`. It is an error if that is out of range.
    #[inline]
    pub fn scaled(self, exponent: u8) -> Result<Option<i64>> {
        let (size, is_negative) = match self {
            Self::Missing => return Ok(None),
            Self::TooLarge => return Err(too_large("more than 38 digits")),
            Self::Value { size, is_negative } => (size, is_negative),
        };
        let power = |exponent: u8| 10_u128.pow(exponent.into());
        let digits = match exponent.checked_sub(size.scale) {
            Some(finer) => size.digits.saturating_mul(power(finer)),
            None => (size.digits / power(size.scale - exponent - 1)).saturating_add(5) / 10,
        };
        let whole = i64::try_from(digits)
            .ok()
            .filter(|&whole| whole < LARGEST)
            .ok_or_else(|| too_large(size))?;
        Ok(Some(if is_negative { -whole } else { whole }))
    }
}

impl<'de> Deserialize<'de> for Exact {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_newtype_struct(RAW, Self::Missing)
    }
}

impl Visitor<'_> for Exact {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number")
    }

    #[inline]
    fn visit_bytes<E>(self, text: &[u8]) -> Result<Self, E> {
        Ok(Self::parse(text))
    }
}

/// Numbers below this can be added without overflow. In nanoseconds it is 146 years.
const LARGEST: i64 = i64::MAX / 2;

#[cold]
fn too_large(number: impl fmt::Display) -> Error {
    Error::new(ErrorKind::TooLarge, format!("a time or weight of {number} is too large"))
}

/// A weight with the digits that it was written with, unless it is negative or too large.
#[inline]
pub fn decimal(number: f64) -> Option<Decimal> {
    if number as u32 as f64 == number {
        return Some((number as u64).into());
    }
    Decimal::parse(number.to_string().as_bytes()).ok()
}

/// The nearest whole number.
pub fn rounded(number: f64) -> Result<i64> {
    check_range(number).map(|()| nearest(number))
}

/// The same for a number that is in range. Most are whole already, and rounding is a call.
#[inline]
pub fn nearest(number: f64) -> i64 {
    if number as i64 as f64 == number { number as i64 } else { number.round() as i64 }
}

/// Fails unless a number is so far from overflowing that two can be added.
pub fn check_range(number: f64) -> Result<()> {
    if number.abs() < LARGEST as f64 { Ok(()) } else { Err(too_large(format_args!("{number:e}"))) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_plain_number_is_what_the_full_parser_gives(text in r"[0-9]{1,7}(\.[0-9]{1,8})?") {
            prop_assert_eq!(super::plain_number(text.as_bytes()), Some((text.parse()?, &[][..])));
        }
    }
}
