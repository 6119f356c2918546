//! The no-break spaces that a web page or a chat puts in the place of spaces and tabs.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::cleaned::Cleaning;
use super::json;

const SPACE: &str = "\u{a0}";

pub static CLEANING: Cleaning =
    Cleaning { first_byte: 0xc2, longest_bytes: 2, pattern: &ANY_SPACE, replacement: b" " };

static ANY_SPACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(SPACE).expect("the pattern is valid"));

/// One where no name would have it: in an indent, before a last number, or beside a bracket.
static STRAY_SPACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR)^[ \t]*\u{a0}|\u{a0}([0-9.]+$|[(\[])|[)\]]\u{a0}")
        .expect("the pattern is valid")
});

/// Whether a text that starts like this was pasted from such a place, and does not just have odd names.
pub fn is_pasted(head: &[u8]) -> bool {
    let is_document = json::is_start(head) || head.trim_ascii_start().starts_with(b"<");
    memchr::memmem::find(head, SPACE.as_bytes()).is_some()
        && !is_document
        && STRAY_SPACE.is_match(head)
}
