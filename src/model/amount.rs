//! A weight as the public API gives and takes it.

use std::fmt;
use std::str::FromStr;

use super::Decimal;
use crate::error::{Error, ErrorKind};

/// An exact number of some metric's units, with up to 38 digits. It displays with all of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Amount(pub(crate) Decimal);

impl Amount {
    /// Drops the zeros at the end, so that equal amounts are stored alike.
    pub(crate) fn new(Decimal { mut digits, mut scale }: Decimal) -> Self {
        while scale > 0 && digits.is_multiple_of(10) {
            (digits, scale) = (digits / 10, scale - 1);
        }
        Self(Decimal { digits, scale })
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.0.to_f64()
    }
}

impl From<u64> for Amount {
    fn from(whole: u64) -> Self {
        Self(whole.into())
    }
}

/// Parses `12`, `0.25` or `1.5e-3`.
impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let message = "expected a number of 0 or more, with at most 38 digits";
        let number = Decimal::parse(text.as_bytes());
        number.map(Self::new).map_err(|_| Error::new(ErrorKind::InvalidOption, message))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad_integral(true, "", &self.0.to_string())
    }
}

impl fmt::Debug for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Amount {
    /// The product, unless it has too many digits.
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        self.0.times(other.0).map(Self::new)
    }
}
