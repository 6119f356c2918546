//! The one way in which a pattern finds frames. The viewer's `search.js` follows the same rule.

use std::fmt;
use std::str::FromStr;

use regex::Regex;

use super::Shortening;
use crate::error::{Error, Result};
use crate::model::FrameKind;

/// A regular expression. It matches a frame if it is found in the function's name, as recorded or as
/// its label spells it, or in its package, its source file or its module.
#[derive(Clone, Debug)]
pub struct Pattern(pub(crate) Regex);

/// What a pattern is looked for in.
pub(crate) struct FrameTexts<'a> {
    pub name: &'a str,
    pub kind: FrameKind,
    pub qualifier: Option<&'a str>,
    pub package: Option<&'a str>,
    pub file: Option<&'a str>,
    pub module: Option<&'a str>,
}

impl Pattern {
    /// Fails unless `text` is in the syntax of the `regex` crate.
    pub fn new(text: &str) -> Result<Self> {
        Regex::new(text).map(Self).map_err(|cause| {
            // The last line has the reason, and those before it only point at the place.
            let cause = cause.to_string();
            let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::invalid_option(format!("`{text}` is no regular expression: {reason}"))
                .with_hint("put \\ before ( [ * + to find them; unlike in Perl and JavaScript, there is no look-around and no back-reference")
        })
    }

    /// The text that it was made from.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub(crate) fn matches_frame(&self, frame: FrameTexts) -> bool {
        let FrameTexts { name, kind, qualifier, package, file, module } = frame;
        let mut texts = [Some(name), package, file, module].into_iter().flatten();
        texts.any(|text| !text.is_empty() && self.is_match(text))
            || qualifier.is_some_and(|qualifier| self.is_match(&format!("{name} ({qualifier})")))
            || self.is_match(&Shortening::of(name, kind).step(name, 0))
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
