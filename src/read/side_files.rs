//! The files that options name, which say what the names or addresses of a profile stand for.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::Input;
use crate::error::{Error, ErrorKind, Result};
use crate::names::proguard::Mapping;

/// Reads the text of a ProGuard or R8 mapping.
pub fn mapping(path: &Path) -> Result<Vec<u8>> {
    text(
        path,
        Mapping::is_valid,
        "this is no ProGuard mapping: it has no line like `shop.Cart -> a.b:`",
    )
}

/// Reads a copy of `/proc/kallsyms`.
pub fn kernel_symbols(path: &Path) -> Result<String> {
    let has_address = |line: &str| {
        line.split_once(' ').is_some_and(|(address, _)| {
            u64::from_str_radix(address, 16).is_ok_and(|address| address != 0)
        })
    };
    let is_valid = |text: &[u8]| String::from_utf8_lossy(text).lines().any(has_address);
    let text = text(
        path,
        is_valid,
        "this lists no kernel symbol with an address; copy /proc/kallsyms as root",
    )?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn text(path: &Path, is_valid: impl Fn(&[u8]) -> bool, otherwise: &str) -> Result<Vec<u8>> {
    let read = || {
        let mut text = Vec::new();
        let mut source = Input::File(path).open(&Arc::default())?.into_text();
        source.read_to_end(&mut text).map_err(|cause| Error::io("read", &cause))?;
        if is_valid(&text) {
            Ok(text)
        } else {
            Err(Error::new(ErrorKind::UnknownFormat, otherwise))
        }
    };
    read().map_err(|error| error.in_file(path.display()))
}
