//! Exact weights: integers with a decimal scale, so that sums never drift.

use std::fmt;

use crate::limits::MAX_WEIGHT_DECIMALS;

/// An amount of some metric, in that metric's smallest step.
///
/// 64 bits would overflow at 184 when a script has printed `0.30000000000000004` somewhere.
pub type Weight = u128;

/// The number `digits / 10^scale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub digits: Weight,
    pub scale: u8,
}

/// Why some text is not a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalError {
    NotANumber,
    TooLarge,
}

impl From<u64> for Decimal {
    fn from(whole: u64) -> Self {
        Self { digits: whole.into(), scale: 0 }
    }
}

impl Decimal {
    /// Parses `12`, `0.25` or `1.5e-3`. There is no sign: a weight is never negative.
    pub fn parse(text: &[u8]) -> Result<Self, DecimalError> {
        if (1..20).contains(&text.len()) && text.iter().all(u8::is_ascii_digit) {
            return Ok(text.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')).into());
        }
        let text = str::from_utf8(text).map_err(|_| DecimalError::NotANumber)?;
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i16 = exponent.parse().map_err(|_| DecimalError::NotANumber)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        if digits().next().is_none() || !digits().all(|byte| byte.is_ascii_digit()) {
            return Err(DecimalError::NotANumber);
        }
        let point = whole.len() as i64 + i64::from(exponent);
        Self::from_digits(digits().map(|digit| digit - b'0'), point).ok_or(DecimalError::TooLarge)
    }

    /// The number that has its decimal point after the first `point` of these digits.
    fn from_digits(mut digits: impl Iterator<Item = u8> + Clone, point: i64) -> Option<Self> {
        let mut scale =
            (digits.clone().count() as i64 - point).clamp(0, MAX_WEIGHT_DECIMALS.into());
        let mut value: Weight = 0;
        for _ in 0..point + scale {
            value = value.checked_mul(10)?.checked_add(digits.next().unwrap_or(0).into())?;
        }
        if point + scale >= 0 && digits.next().is_some_and(|digit| digit >= 5) {
            value = value.checked_add(1)?;
        }
        while scale > 0 && value.is_multiple_of(10) {
            (value, scale) = (value / 10, scale - 1);
        }
        Some(Self { digits: value, scale: scale as u8 })
    }

    /// The product, unless it has too many digits.
    pub fn times(self, other: Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(other.digits)?,
            scale: self.scale + other.scale,
        })
    }

    /// The nearest number with at most so many decimals.
    pub fn rounded(self, decimals: u8) -> Self {
        let step = Weight::pow(10, self.scale.saturating_sub(decimals).into());
        Self {
            digits: self.digits.saturating_add(step / 2) / step,
            scale: self.scale.min(decimals),
        }
    }

    pub fn to_f64(self) -> f64 {
        self.digits as f64 / 10_f64.powi(self.scale.into())
    }
}

/// Prints the exact value, with no exponent and no trailing zeros.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.scale == 0 {
            return write!(f, "{}", self.digits);
        }
        let one = Weight::pow(10, self.scale.into());
        write!(f, "{}", self.digits / one)?;
        let fraction = format!("{:0width$}", self.digits % one, width = self.scale.into());
        match fraction.trim_end_matches('0') {
            "" => Ok(()),
            fraction => write!(f, ".{fraction}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reprinted(text: &str) -> Result<String, DecimalError> {
        Decimal::parse(text.as_bytes()).map(|number| number.to_string())
    }

    #[test]
    fn numbers_keep_their_exact_value() {
        for (text, expected) in [
            ("0", "0"),
            ("19.0", "19"),
            (".5", "0.5"),
            ("7.", "7"),
            ("0.30000000000000004", "0.30000000000000004"),
            ("1.5e-05", "0.000015"),
            ("2E+3", "2000"),
            ("18446744073709551617", "18446744073709551617"),
            ("0.0000000000000000015", "0.000000000000000002"),
            ("9e-30", "0"),
        ] {
            assert_eq!(reprinted(text).as_deref(), Ok(expected), "{text}");
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", ".", "-1", "NaN", "inf", "1,5", "0x10", "1e", "e5", "1.2.3"] {
            assert_eq!(reprinted(text), Err(DecimalError::NotANumber), "{text}");
        }
        assert_eq!(reprinted("1e39"), Err(DecimalError::TooLarge));
    }
}
