//! Counting the input that a reader could not use, to report it once.

use crate::error::{Position, Warning};

/// How many lines were skipped, and why the first one was.
#[derive(Default)]
pub struct Skipped {
    count: u64,
    bytes: u64,
    first: Option<(u64, String)>,
}

impl Skipped {
    /// Counts the line with this number, which makes so many bytes useless. `reason` is called only if
    /// it is the first.
    #[cold]
    pub fn line(&mut self, number: u64, bytes: usize, reason: impl FnOnce() -> String) {
        self.count += 1;
        self.bytes += bytes as u64;
        if self.first.as_ref().is_none_or(|(first, _)| number < *first) {
            self.first = Some((number, reason()));
        }
    }

    /// Counts a line that is not what its format expects there.
    pub fn malformed(&mut self, number: u64, line: &[u8], expected: &str) {
        self.line(number, line.len() + 1, || {
            format!("expected {expected}, found {}", excerpt(line))
        });
    }

    pub fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.bytes += other.bytes;
        self.first = self.first.take().into_iter().chain(other.first).min();
    }

    pub fn into_warning(self) -> Option<Warning> {
        let (number, reason) = self.first?;
        let message = match self.count {
            1 => format!("1 unusable line: {reason}"),
            count => format!("{count} unusable lines, the first here: {reason}"),
        };
        Some(Warning::skipped(Position::Line(number), message).of_bytes(self.bytes))
    }
}

/// A line in quotes, with the middle of a long one left out.
pub fn excerpt(line: &[u8]) -> String {
    const HALF: usize = 30;
    let line = line.trim_ascii();
    let text = |bytes| crate::names::printable(&String::from_utf8_lossy(bytes)).into_owned();
    if line.len() <= 2 * HALF {
        format!("`{}`", text(line))
    } else {
        format!("`{}…{}`", text(&line[..HALF]), text(&line[line.len() - HALF..]))
    }
}
