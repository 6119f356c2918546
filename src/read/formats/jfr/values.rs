//! The primitive values of a flight recording.

use std::borrow::Cow;

use crate::codec::cursor::Cursor;

/// Bytes that don't hold what they should. It says what was being read.
#[derive(Debug)]
pub struct Damage(pub &'static str);

pub type Parsed<T> = Result<T, Damage>;

/// A string, or the key of one in the constant pool.
pub enum Text<'a> {
    Inline(Cow<'a, str>),
    Constant(u64),
}

const CUT_SHORT: Damage = Damage("a value runs past the end of its record");

/// Reads them from a cursor.
pub trait Values<'a> {
    fn skip(&mut self, length: u64) -> Parsed<()>;

    /// Any integer: seven bits a byte, lowest first, except that a ninth byte has eight.
    fn number(&mut self) -> Parsed<u64>;

    /// The number of items that follow. Each takes at least a byte, so the record bounds it.
    fn count(&mut self) -> Parsed<u64>;

    fn text(&mut self) -> Parsed<Text<'a>>;
}

impl<'a> Values<'a> for Cursor<'a> {
    fn skip(&mut self, length: u64) -> Parsed<()> {
        self.bytes(length).map(drop).ok_or(CUT_SHORT)
    }

    #[inline]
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

    fn count(&mut self) -> Parsed<u64> {
        let count = Some(self.number()?).filter(|&count| count <= self.0.len() as u64);
        count.ok_or(Damage("a length is greater than its record"))
    }

    fn text(&mut self) -> Parsed<Text<'a>> {
        let encoding = self.u8().ok_or(CUT_SHORT)?;
        Ok(Text::Inline(match encoding {
            // Null, and the empty string.
            0 | 1 => "".into(),
            2 => return self.number().map(Text::Constant),
            3 => {
                let length = self.count()?;
                String::from_utf8_lossy(self.bytes(length).ok_or(CUT_SHORT)?)
            }
            4 => {
                let units = (0..self.count()?).map(|_| Ok(self.number()? as u16));
                String::from_utf16_lossy(&units.collect::<Parsed<Vec<_>>>()?).into()
            }
            5 => {
                let length = self.count()?;
                self.bytes(length)
                    .ok_or(CUT_SHORT)?
                    .iter()
                    .map(|&latin1| char::from(latin1))
                    .collect()
            }
            _ => return Err(Damage("a string has an unknown encoding")),
        }))
    }
}
