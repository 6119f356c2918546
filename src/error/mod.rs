//! The one error type, and the warnings that accompany a profile.

mod phrase;
mod setting;

use std::{fmt, io};

pub use self::phrase::Phrase;
pub(crate) use self::phrase::phrase;
pub use self::setting::Setting;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a profile could not be read or drawn.
///
/// It displays as one line that says where and what; [`Error::hint`] says what to try.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    position: Option<Position>,
    message: Phrase,
    hint: Option<Phrase>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or stream could not be read or written.
    Io(io::ErrorKind),
    /// The input is in no format that flamesmith reads.
    UnknownFormat,
    /// The input is damaged, or breaks the rules of its format.
    Malformed,
    /// The input holds nothing to draw.
    NoSamples,
    /// The input can't give what was asked for, such as a metric that it lacks.
    Mismatch,
    /// An option's value is not valid for any input.
    InvalidOption,
    /// The input or the picture is larger than a documented limit.
    TooLarge,
}

/// A place in an input, after decompression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Position {
    /// Counted from 1.
    Line(u64),
    /// Counted from 0.
    Byte(u64),
}

impl Error {
    /// An error of a front end's own, to report like those of the library.
    pub fn new(kind: ErrorKind, message: impl Into<Phrase>) -> Self {
        Self(Box::new(Details {
            kind,
            file: None,
            position: None,
            message: message.into(),
            hint: None,
        }))
    }

    pub(crate) fn malformed(position: Position, message: impl Into<Phrase>) -> Self {
        Self::new(ErrorKind::Malformed, message).at(position)
    }

    /// The same, of the kind [`ErrorKind::InvalidOption`].
    pub fn invalid_option(message: impl Into<Phrase>) -> Self {
        Self::new(ErrorKind::InvalidOption, message)
    }

    /// For a reference that leads nowhere.
    pub(crate) fn dangling(what: &str, id: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, format!("it refers to {what} {id}, which it never defines"))
    }

    pub(crate) fn reading(cause: io::Error) -> Self {
        Self::io("read", &cause)
    }

    /// The same for an `action` such as `read` that has failed.
    pub fn io(action: &str, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Io(cause.kind()), format!("cannot {action}: {cause}"))
    }

    /// Gives it a file, unless it has one.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Gives it a position, unless it has one.
    #[must_use]
    pub fn at(mut self, position: Position) -> Self {
        self.0.position.get_or_insert(position);
        self
    }

    /// Says what to try next.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<Phrase>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn with_any_hint(mut self, hint: Option<impl Into<Phrase>>) -> Self {
        self.0.hint = hint.map(Into::into);
        self
    }

    /// The file or stream that it is about.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Where in that it is.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// What it says, without those.
    pub fn message(&self) -> &str {
        self.0.message.as_str()
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What to try next, where there is an obvious remedy.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_ref().map(Phrase::as_str)
    }

    /// The options that its message and its hint mention.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        [&self.0.message].into_iter().chain(&self.0.hint).flat_map(Phrase::settings)
    }

    /// Calls those by a front end's own names, such as flags.
    #[must_use]
    pub fn naming<'a>(mut self, name: impl Fn(Setting) -> Option<&'a str>) -> Self {
        self.0.message.rename(&name);
        self.0.hint.iter_mut().for_each(|hint| hint.rename(&name));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = &self.0;
        match (&details.file, details.position) {
            (Some(file), Some(Position::Line(line))) => write!(f, "{file}:{line}: ")?,
            (Some(file), Some(Position::Byte(byte))) => write!(f, "{file}: byte {byte}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(details.message.as_str())
    }
}

impl std::error::Error for Error {}

/// Something that the reader of a picture should know, such as input that was skipped.
///
/// It displays as one line, like an [`Error`].
#[derive(Clone, Debug)]
pub struct Warning {
    file: Option<String>,
    position: Option<Position>,
    message: Phrase,
    hint: Option<Phrase>,
    kind: WarningKind,
    extent: Option<Extent>,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// Some input was left out.
    LostInput,
    /// A pattern has found nothing.
    NoMatch,
    /// The runs vary too much to check a limit on growth.
    Inconclusive,
    /// Anything else about input that was read whole, or about an option.
    Advice,
}

/// How much of an input was left out, until its length is known and this can become a share.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    Bytes(u64),
    /// All from this byte on.
    From(u64),
}

impl Warning {
    /// Advice about input that was read whole.
    pub(crate) fn advice(message: impl Into<Phrase>) -> Self {
        Self {
            file: None,
            position: None,
            message: message.into(),
            hint: None,
            kind: WarningKind::Advice,
            extent: None,
        }
    }

    /// Input was left out from `position` on. A strict read fails instead.
    pub(crate) fn skipped(position: Position, message: impl Into<Phrase>) -> Self {
        Self::lost(message).at(position)
    }

    /// The same for all from this byte on.
    pub(crate) fn skipped_rest(byte: u64, message: impl Into<Phrase>) -> Self {
        Self { extent: Some(Extent::From(byte)), ..Self::skipped(Position::Byte(byte), message) }
    }

    /// Says how many bytes were left out.
    pub(crate) fn of_bytes(self, bytes: u64) -> Self {
        Self { extent: Some(Extent::Bytes(bytes)), ..self }
    }

    /// Adds to its message the share that it left out of an input of this length.
    pub(crate) fn tell_share(&mut self, length: u64) {
        let bytes = match self.extent.take() {
            Some(Extent::Bytes(bytes)) => bytes,
            Some(Extent::From(byte)) => length.saturating_sub(byte),
            None => 0,
        };
        if bytes > 0 {
            let share = rough_share(bytes as f64, length as f64);
            self.message = phrase![std::mem::take(&mut self.message), " ({share} of the bytes)"];
        }
    }

    /// Input was left out here and there. A strict read fails instead.
    pub(crate) fn lost(message: impl Into<Phrase>) -> Self {
        Self { kind: WarningKind::LostInput, ..Self::advice(message) }
    }

    pub(crate) fn of_kind(kind: WarningKind, message: impl Into<Phrase>) -> Self {
        Self { kind, ..Self::advice(message) }
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<Phrase>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub(crate) fn at(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    pub(crate) fn with_any_hint(self, hint: Option<impl Into<Phrase>>) -> Self {
        Self { hint: hint.map(Into::into), ..self }
    }

    pub(crate) fn set_file(&mut self, file: &str) {
        self.file = Some(file.to_owned());
    }

    /// What it says, without the file.
    pub fn message(&self) -> &str {
        self.message.as_str()
    }

    /// The file or stream that it is about.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Where in that it is.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// What it displays as.
    pub(crate) fn to_phrase(&self) -> Phrase {
        let place = Self { message: Phrase::default(), ..self.clone() };
        phrase![place.to_string(), self.message.clone()]
    }

    pub(crate) fn to_error(&self) -> Error {
        let Self { file, position, message, hint, .. } = self.clone();
        Error(Box::new(Details { kind: ErrorKind::Malformed, file, position, message, hint }))
    }

    /// What to try next, where there is an obvious remedy.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_ref().map(Phrase::as_str)
    }

    /// The options that its message and its hint mention.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        [&self.message].into_iter().chain(&self.hint).flat_map(Phrase::settings)
    }

    /// Calls those by a front end's own names, such as flags.
    #[must_use]
    pub fn naming<'a>(mut self, name: impl Fn(Setting) -> Option<&'a str>) -> Self {
        self.message.rename(&name);
        self.hint.iter_mut().for_each(|hint| hint.rename(&name));
        self
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_error().fmt(f)
    }
}

/// A share as a message gives it.
pub(crate) fn rough_share(part: f64, whole: f64) -> String {
    match (part / whole.max(part) * 100.0, part < whole) {
        (..0.1, _) => "under 0.1%".to_owned(),
        (99.9.., true) => "over 99.9%".to_owned(),
        (percent, _) => format!("{percent:.1}%"),
    }
}
