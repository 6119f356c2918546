//! The words of a message, which know where they mention an option.

use std::borrow::Cow;
use std::ops::Range;

use super::Setting;

/// The text of a message or a hint. Any string converts to one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    text: String,
    settings: Vec<(Range<usize>, Setting)>,
}

/// Joins format strings, settings and phrases.
macro_rules! phrase {
    (@join $phrase:expr;) => { $phrase };
    (@join $phrase:expr; $text:literal $(, $($rest:tt)*)?) => {
        phrase!(@join $phrase.and(format_args!($text).to_string()); $($($rest)*)?)
    };
    (@join $phrase:expr; $other:expr $(, $($rest:tt)*)?) => {
        phrase!(@join $phrase.and($other); $($($rest)*)?)
    };
    ($($parts:tt)*) => { phrase!(@join $crate::error::Phrase::default(); $($parts)*) };
}
pub(crate) use phrase;

impl Phrase {
    pub(crate) fn and(mut self, other: impl Into<Self>) -> Self {
        let (Self { text, settings }, start) = (other.into(), self.text.len());
        let moved = |(at, setting): (Range<usize>, _)| (start + at.start..start + at.end, setting);
        self.settings.extend(settings.into_iter().map(moved));
        self.text += &text;
        self
    }

    /// The same phrases with `separator` between them.
    pub(crate) fn join(parts: impl IntoIterator<Item: Into<Self>>, separator: &str) -> Self {
        let parts = parts.into_iter().map(Into::into);
        parts.reduce(|all, part| all.and(separator).and(part)).unwrap_or_default()
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = Setting> {
        self.settings.iter().map(|&(_, setting)| setting)
    }

    pub(crate) fn rename<'a>(&mut self, name: impl Fn(Setting) -> Option<&'a str>) {
        let (old, mut end) = (std::mem::take(self), 0);
        for (place, setting) in old.settings {
            self.text += &old.text[end..place.start];
            let start = self.text.len();
            end = place.end;
            self.text += name(setting).unwrap_or(&old.text[place]);
            self.settings.push((start..self.text.len(), setting));
        }
        self.text += &old.text[end..];
    }
}

impl From<Setting> for Phrase {
    fn from(setting: Setting) -> Self {
        let text = setting.to_string();
        Self { settings: vec![(0..text.len(), setting)], text }
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self { text, settings: Vec::new() }
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Phrase {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Cow<'_, str>> for Phrase {
    fn from(text: Cow<'_, str>) -> Self {
        text.into_owned().into()
    }
}
