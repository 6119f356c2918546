//! The one cursor over bytes that every binary reader uses.

/// The bytes that are still to be read. Each read gives `None` if too few are left, so a length
/// from a file is always checked before anything is allocated. Numbers are little-endian.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn bytes(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }

    #[inline]
    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A process or thread id, which is -1 for none.
    pub fn id(&mut self) -> Option<i64> {
        self.array().map(|bytes| i32::from_le_bytes(bytes).into())
    }

    #[inline]
    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// A number of `width` bytes, which are at most eight.
    pub fn uint(&mut self, width: u64) -> Option<u64> {
        Some(self.bytes(width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    /// A number in LEB128: seven bits a byte, lowest first.
    #[inline(always)]
    pub fn varint(&mut self) -> Option<u64> {
        self.varint_and_bits().map(|(number, _)| number)
    }

    /// The same with a sign, which is the highest of its bits.
    pub fn signed_varint(&mut self) -> Option<i64> {
        let (number, bits) = self.varint_and_bits()?;
        let unused = u64::BITS.saturating_sub(bits);
        Some((number << unused).cast_signed() >> unused)
    }

    #[inline(always)]
    fn varint_and_bits(&mut self) -> Option<(u64, u32)> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.u8()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some((number, shift + 7));
            }
        }
        None
    }

    /// `count` numbers of 64 bits.
    pub fn words(&mut self, count: u64) -> Option<Self> {
        self.bytes(count.checked_mul(8)?).map(Self)
    }

    /// All the numbers of 64 bits that are left.
    pub fn all_words(mut self) -> impl Iterator<Item = u64> {
        std::iter::from_fn(move || self.u64())
    }

    /// The number of 64 bits at this byte offset.
    pub fn u64_at(self, offset: u64) -> Option<u64> {
        Self(self.0.get(usize::try_from(offset).ok()?..)?).u64()
    }

    /// Text up to a NUL or the end.
    pub fn c_string(&mut self) -> std::borrow::Cow<'a, str> {
        let (text, rest) = self.0.split_at(memchr::memchr(0, self.0).unwrap_or(self.0.len()));
        self.0 = rest.get(1..).unwrap_or_default();
        String::from_utf8_lossy(text)
    }

    /// Bytes after their length in 32 bits.
    pub fn sized(&mut self) -> Option<Self> {
        self.counted(4).map(Self)
    }

    /// Bytes after their length, which takes `width` bytes.
    pub fn counted(&mut self, width: u64) -> Option<&'a [u8]> {
        let length = self.uint(width)?;
        self.bytes(length)
    }
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn varints_have_seven_bits_a_byte() {
        assert_eq!(Cursor(&[0xe5, 0x8e, 0x26]).varint(), Some(624_485));
        assert_eq!(Cursor(&[0xc0, 0xbb, 0x78]).signed_varint(), Some(-123_456));
        assert_eq!(Cursor(&[0x3f]).signed_varint(), Some(63));
        assert_eq!(Cursor(&[0x80]).varint(), None);
        assert_eq!(Cursor(&[0x80; 11]).varint(), None);
    }

    #[test]
    fn a_length_is_checked_against_what_is_left() {
        assert_eq!(Cursor(&[2, 0, 7, 8, 9]).counted(2), Some(&[7, 8][..]));
        assert_eq!(Cursor(&[0xff; 9]).counted(8), None);
    }
}
