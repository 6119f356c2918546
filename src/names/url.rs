//! The links that an output may hold, and the URLs by which scripts are known.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// The path that a `file:` URL stands for. Any other text stays as it is.
pub fn as_path(text: &str) -> Cow<'_, str> {
    let Some(path) = text.strip_prefix("file://") else { return text.into() };
    let path = path.strip_prefix("localhost").filter(|it| it.starts_with('/')).unwrap_or(path);
    // Any other host is that of a Windows share, which keeps its two slashes.
    let path = if path.starts_with('/') { path } else { &text["file:".len()..] };
    let has_drive = matches!(path.as_bytes(), [b'/', _, b':', b'/', ..]);
    percent_decode_str(&path[usize::from(has_drive)..]).decode_utf8_lossy()
}

/// Whether `url` leads to a page or a file, and can't be a script.
pub fn is_safe(url: &str) -> bool {
    url.split_once(':').is_some_and(|(scheme, _)| {
        ["http", "https", "file"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe))
    })
}

/// Whether `url` has no scheme, however a browser may tidy it.
pub fn is_relative(url: &str) -> bool {
    url.chars().find(|c| ":/?#".contains(*c)) != Some(':')
}
