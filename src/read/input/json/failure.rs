//! What can go wrong in JSON.

use std::fmt;

use crate::error::{Error, ErrorKind};

/// Why parsing stopped. The scanner knows where.
#[derive(Debug)]
pub struct Failure(Box<Cause>);

#[derive(Debug)]
enum Cause {
    Ended,
    Invalid(String),
    /// One that is no matter of JSON's grammar.
    Other(Error),
}

impl Failure {
    #[cold]
    pub fn ended() -> Self {
        Self(Box::new(Cause::Ended))
    }

    #[cold]
    pub fn invalid(reason: impl fmt::Display) -> Self {
        Self(Box::new(Cause::Invalid(reason.to_string())))
    }

    #[cold]
    pub fn lacking(byte: u8) -> Self {
        Self::invalid(format_args!("expected `{}`", char::from(byte)))
    }

    pub fn into_error(self, column: u64, expected: &str) -> Error {
        match *self.0 {
            Cause::Other(error) => error,
            Cause::Ended => Error::new(
                ErrorKind::Malformed,
                format!("the file ends in the middle of {expected}"),
            )
            .with_hint("the profiler may have been stopped while writing; record again"),
            Cause::Invalid(reason) => {
                // The reason quotes a misplaced string whole.
                let reason = String::from_iter(reason.chars().take(200));
                let reason = crate::names::printable(&reason);
                Error::new(
                    ErrorKind::Malformed,
                    format!("column {column}: this is not valid as {expected}: {reason}"),
                )
            }
        }
    }

    /// Whether the text ends in the middle of a value.
    pub fn is_end(&self) -> bool {
        matches!(*self.0, Cause::Ended)
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        Self(Box::new(Cause::Other(error)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Ended => f.write_str("it ends too soon"),
            Cause::Invalid(reason) => f.write_str(reason),
            Cause::Other(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

impl serde::de::Error for Failure {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::invalid(reason)
    }
}

pub type Scanned<T> = Result<T, Failure>;
