//! The small pieces that every text format is made of.

/// The lines of `text`, without the white space at their ends.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let unterminated = text.last().is_some_and(|&byte| byte != b'\n').then_some(text.len());
    let mut start = 0;
    memchr::memchr_iter(b'\n', text).chain(unterminated).map(move |end| {
        let line = &text[start..end];
        start = end + 1;
        line.trim_ascii_end()
    })
}

/// The value of some decimal digits, if that is all there is and it fits.
#[inline]
pub fn number(digits: &[u8]) -> Option<u64> {
    let append = |sum: u64, digit: &u8| {
        let digit = digit.is_ascii_digit().then(|| digit - b'0')?;
        sum.checked_mul(10)?.checked_add(digit.into())
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}
