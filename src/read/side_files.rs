//! The files that options name, which say what the names or addresses of a profile stand for.

use std::path::Path;
use std::sync::Arc;

use super::Input;
use crate::error::{Error, ErrorKind, Result};
use crate::names::proguard::Mapping;

/// Reads the text of a ProGuard or R8 mapping.
pub fn mapping(input: Input) -> Result<Vec<u8>> {
    let otherwise = "this is no ProGuard mapping: it has no line like `shop.Cart -> a.b:`";
    checked_text(input, |text| Mapping::is_valid(text.as_bytes()), otherwise)
        .map(String::into_bytes)
}

/// Reads a copy of `/proc/kallsyms`.
pub fn kernel_symbols(path: &Path) -> Result<String> {
    let has_address = |line: &str| {
        line.split_once(' ').is_some_and(|(address, _)| {
            u64::from_str_radix(address, 16).is_ok_and(|address| address != 0)
        })
    };
    let otherwise = "this lists no kernel symbol with an address; copy /proc/kallsyms as root";
    checked_text(Input::file(path), |text| text.lines().any(has_address), otherwise)
}

fn checked_text(input: Input, is_valid: impl Fn(&str) -> bool, otherwise: &str) -> Result<String> {
    let name = input.name();
    let invalid = || Error::new(ErrorKind::UnknownFormat, otherwise).in_file(name);
    Some(text_of(input)?).filter(|text| is_valid(text)).ok_or_else(invalid)
}

/// Reads a whole text, in any encoding and compression that a profile may have. Its lines end in LF.
pub fn text(path: &Path) -> Result<String> {
    text_of(Input::file(path))
}

pub fn text_of(input: Input) -> Result<String> {
    let name = input.name();
    let read = || -> Result<_> {
        let bytes = input.open(&Arc::default())?.into_text().read_whole()?;
        Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
    };
    read().map_err(|error| error.in_file(name))
}
