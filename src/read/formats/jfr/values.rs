//! The primitive values of a flight recording.

use std::borrow::Cow;

use crate::codec::cursor::Cursor;

/// Bytes that don't hold what they should. It says what was being read.
#[derive(Debug)]
pub struct Damage(pub &'static str);

pub type Parsed<T> = Result<T, Damage>;

/// A string, or the key of one in the constant pool.
pub enum Text<'a> {
    /// It is meant to be UTF-8.
    Inline(Cow<'a, [u8]>),
    Constant(u64),
}

const CUT_SHORT: Damage = Damage("a value runs past the end of its record");

/// Reads them from a cursor.
pub trait Values<'a> {
    fn skip(&mut self, length: u64) -> Parsed<()>;

    /// Any integer: seven bits a byte, lowest first, except that a ninth byte has eight.
    fn number(&mut self) -> Parsed<u64>;

    fn skip_numbers(&mut self, count: u64) -> Parsed<()>;

    /// The number of items that follow. Each takes at least a byte, so the record bounds it.
    fn count(&mut self) -> Parsed<u64>;

    fn text(&mut self) -> Parsed<Text<'a>>;
}

impl<'a> Values<'a> for Cursor<'a> {
    #[inline]
    fn skip(&mut self, length: u64) -> Parsed<()> {
        self.bytes(length).map(drop).ok_or(CUT_SHORT)
    }

    #[inline(always)]
    fn number(&mut self) -> Parsed<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.u8().ok_or(CUT_SHORT)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Ok(number | u64::from(self.u8().ok_or(CUT_SHORT)?) << 56)
    }

    /// Most of a recording is stacks, so this looks at eight bytes at once.
    #[inline]
    fn skip_numbers(&mut self, mut count: u64) -> Parsed<()> {
        const HIGH_BITS: u64 = 0x8080_8080_8080_8080;
        while count > 0 {
            let (mut passed, mut unended) = (0, 0);
            for &word in self.0.as_chunks().0 {
                let ends = !u64::from_le_bytes(word) & HIGH_BITS;
                // A ninth byte ends a number whatever its high bit is.
                if count <= 8 || unended + ends.trailing_zeros() / 8 >= 8 {
                    break;
                }
                // This counts the bits, for which not every x86 has an instruction.
                count -= (ends >> 7).wrapping_mul(HIGH_BITS >> 7) >> 56;
                (passed, unended) = (passed + 8, ends.leading_zeros() / 8);
            }
            self.skip(passed - u64::from(unended))?;
            let singly = if count <= 8 { count } else { 1 };
            (0..singly).try_for_each(|_| self.number().map(drop))?;
            count -= singly;
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self) -> Parsed<u64> {
        let count = Some(self.number()?).filter(|&count| count <= self.0.len() as u64);
        count.ok_or(Damage("a length is greater than its record"))
    }

    #[inline]
    fn text(&mut self) -> Parsed<Text<'a>> {
        let encoding = self.u8().ok_or(CUT_SHORT)?;
        Ok(Text::Inline(match encoding {
            // Null, and the empty string.
            0 | 1 => Cow::default(),
            2 => return self.number().map(Text::Constant),
            3 => {
                let length = self.count()?;
                self.bytes(length).ok_or(CUT_SHORT)?.into()
            }
            4 => {
                let units = (0..self.count()?).map(|_| Ok(self.number()? as u16));
                String::from_utf16_lossy(&units.collect::<Parsed<Vec<_>>>()?).into_bytes().into()
            }
            5 => {
                let length = self.count()?;
                let latin1 = self.bytes(length).ok_or(CUT_SHORT)?.iter().copied();
                String::from_iter(latin1.map(char::from)).into_bytes().into()
            }
            _ => return Err(Damage("a string has an unknown encoding")),
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Cursor, Values};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn skipping_numbers_ends_where_reading_them_does(
            bytes in prop::collection::vec(prop_oneof![1 => 0..0x80_u8, 3 => 0x80..=0xff_u8], 0..300),
            count in 0..60_u64,
        ) {
            let (mut skipped, mut read) = (Cursor(&bytes), Cursor(&bytes));
            let expected = (0..count).try_for_each(|_| read.number().map(drop)).ok().map(|()| read.0);
            prop_assert_eq!(skipped.skip_numbers(count).ok().map(|()| skipped.0), expected);
        }
    }
}
