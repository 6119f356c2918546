//! How a picture or an export names the options that made it.

use std::hash::Hasher;

/// A filter as files store it: its flag, and a hash of its value, which may be private.
pub fn step(flag: &str, value: impl AsRef<[u8]>) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(value.as_ref());
    format!("{flag}:{:x}", hasher.finish())
}
