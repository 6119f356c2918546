//! The id that a linker gives each build of a binary.

use std::path::PathBuf;

/// What identifies one build of a binary.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BuildId(Vec<u8>);

impl BuildId {
    /// A recording has room for 20 bytes, and pads a shorter id with zeros.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let bytes = &bytes[..bytes.len().min(20)];
        Some(Self(bytes[..=bytes.iter().rposition(|&byte| byte != 0)?].to_vec()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Its digits at each of the lengths that linkers make, as far as it fits.
    pub(super) fn spellings(&self) -> impl Iterator<Item = String> {
        let digits: String = self.0.iter().map(|byte| format!("{byte:02x}")).collect();
        [16, 32, 40]
            .into_iter()
            .filter(move |&length| length >= 2 * self.0.len())
            .map(move |length| format!("{digits:0<length$}"))
    }

    /// `.build-id/ab/cdef…`.
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.spellings().map(|digits| [".build-id", &digits[..2], &digits[2..]].iter().collect())
    }
}
