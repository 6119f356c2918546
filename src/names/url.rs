//! The links that an output may hold.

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
