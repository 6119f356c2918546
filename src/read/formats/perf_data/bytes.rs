//! Little-endian values. Each read gives `None` if too few bytes are left.

#[derive(Clone, Copy, Default)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    #[inline]
    pub fn bytes(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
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
        let length = self.u32()?;
        self.bytes(length.into()).map(Self)
    }
}
