//! What can be told from, and done to, the text of a name. Nothing here touches a file.

mod brackets;
pub mod closure;
mod demangle;
pub mod generated;
pub mod home;
pub mod java;
pub mod java_type;
mod kind;
mod located;
pub mod module;
mod near;
mod pattern;
pub mod proguard;
pub mod provenance;
mod qualified;
mod shorten;
mod tidy;
pub mod url;

use std::borrow::Cow;

pub use demangle::{demangle, demangle_whole};
pub use kind::{kind_from_module, kind_from_name, kind_from_source, kind_from_suffix};
pub use located::Located;
pub use near::near_names;
pub(crate) use pattern::FrameTexts;
pub use pattern::Pattern;
pub use shorten::{CommonStarts, Shortening};
pub use tidy::{tidy, tidy_unless, without_llvm_suffix};

/// Replaces with U+FFFD each character that XML forbids or a terminal obeys, those that turn the
/// text after them around, and the byte order mark.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Without an early exit, the compiler checks many bytes at a time.
    let plain_ascii = text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte));
    let forbidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
    };
    if plain_ascii || !text.contains(forbidden) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.replace(forbidden, "\u{FFFD}"))
    }
}

/// The outermost namespace or crate of a C++ or Rust name.
pub fn namespace(name: &str) -> &str {
    let name = name.trim_start_matches(['<', '&']);
    name.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(name)
}

/// The namespaces of a C++ or Rust name, and then the rest.
pub fn levels(name: &str) -> Vec<&str> {
    let levels = brackets::split_outside(name, "::").into_iter().map(|level| &name[level]);
    levels.filter(|level| !level.is_empty()).collect()
}

/// What comes before the first `mark` that is outside all brackets.
pub fn before<'a>(name: &'a str, mark: &str) -> &'a str {
    &name[..brackets::find_outside(name, mark).next().unwrap_or(name.len())]
}

/// Whether this is what Go's compiler adds to the name of the enclosing function.
fn is_go_closure(level: &str) -> bool {
    ["func", "gowrap", "deferwrap"]
        .iter()
        .any(|prefix| level.strip_prefix(prefix).is_some_and(is_number))
}

/// Whether a namespace is that of the standard library of C++ or Rust.
pub fn is_standard(namespace: &str) -> bool {
    matches!(namespace, "std" | "core" | "alloc" | "__gnu_cxx")
}

/// Parses `12:5`.
pub fn line_and_column(text: &str) -> Option<(u32, u32)> {
    let (line, column) = text.split_once(':')?;
    line.parse().ok().zip(column.parse().ok())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
