//! The colour codes that `grep --color`, `jq -C` or a recorded terminal leave in a text.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::cleaned::Cleaning;
use crate::error::Warning;
use crate::model::Tables;

pub static CLEANING: Cleaning =
    Cleaning { first_byte: 0x1b, longest_bytes: 64, pattern: &CODE, replacement: b"" };

/// Only what sets a colour or erases to the end of the line. Other codes could be part of a name.
static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b(\[[0-9;:]{0,60}[mK]|\(B)").expect("the pattern is valid"));

/// A code where no name would have it: at an end of a line, beside another, or with a `;` inside.
static STRAY_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR)^ *\x1b\[|\x1b\[[0-9]*(;|m$|m\x1b)").expect("the pattern is valid")
});

/// Whether a text that starts like this was printed in colours, and does not just have odd names.
pub fn is_colored(head: &[u8]) -> bool {
    has_codes(head) && STRAY_CODE.is_match(head)
}

/// Points out the codes that were left in a profile's names.
pub fn advice(tables: &Tables) -> Option<Warning> {
    has_codes(tables.texts.joined().as_bytes()).then(|| {
        Warning::advice("some names hold a terminal's colour codes, which are shown as text")
            .with_hint("if they are no part of the names, save the text with --color=never")
    })
}

/// A colour takes one code to turn it on, and one to turn it off.
fn has_codes(text: &[u8]) -> bool {
    memchr::memmem::find_iter(text, b"\x1b[").nth(1).is_some()
}
