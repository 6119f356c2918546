//! The primitive values of a flight recording.

use std::borrow::Cow;

/// Bytes that don't hold what they should. It says what was being read.
#[derive(Debug)]
pub struct Damage(pub &'static str);

pub type Parsed<T> = Result<T, Damage>;

/// A string, or the key of one in the constant pool.
pub enum Text<'a> {
    Inline(Cow<'a, str>),
    Constant(u64),
}

/// The bytes that are still to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn bytes(&mut self, length: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..length).ok_or(Damage("a value runs past the end of its record"))
    }

    #[inline]
    pub fn byte(&mut self) -> Parsed<u8> {
        self.0.split_off_first().copied().ok_or(Damage("a value runs past the end of its record"))
    }

    /// Any integer: seven bits a byte, lowest first, except that a ninth byte has eight.
    #[inline]
    pub fn number(&mut self) -> Parsed<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Ok(number | u64::from(self.byte()?) << 56)
    }

    /// The number of items that follow. Each takes at least a byte, so the record bounds it.
    pub fn count(&mut self) -> Parsed<usize> {
        let count = usize::try_from(self.number()?).ok().filter(|&count| count <= self.0.len());
        count.ok_or(Damage("a length is greater than its record"))
    }

    pub fn text(&mut self) -> Parsed<Text<'a>> {
        let encoding = self.byte()?;
        Ok(Text::Inline(match encoding {
            // Null, and the empty string.
            0 | 1 => "".into(),
            2 => return self.number().map(Text::Constant),
            3 => {
                let length = self.count()?;
                String::from_utf8_lossy(self.bytes(length)?)
            }
            4 => {
                let units = (0..self.count()?).map(|_| Ok(self.number()? as u16));
                String::from_utf16_lossy(&units.collect::<Parsed<Vec<_>>>()?).into()
            }
            5 => {
                let length = self.count()?;
                self.bytes(length)?.iter().map(|&latin1| char::from(latin1)).collect()
            }
            _ => return Err(Damage("a string has an unknown encoding")),
        }))
    }
}
