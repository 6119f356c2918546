//! Our own outputs, when they were grouped by line: each name then ends in its frame's line.

use super::Builder;
use crate::model::Grouping;

/// How a stored output spells the lines of its frames.
#[derive(Clone, Copy, PartialEq)]
pub enum StoredLines {
    /// Names don't have them.
    Absent,
    /// Each name ends in `:` and its line. The reader takes that off, and grouping puts it back.
    Appended,
    /// The same, but a later step has changed the digits, so the names stay as they are.
    Altered,
}

impl StoredLines {
    /// Which it is in an output that was grouped by line, from its frames' names and lines.
    pub fn of<'a>(mut frames: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let is_intact = frames.all(|(name, line)| line == 0 || without_line(name, line).is_some());
        if is_intact { Self::Appended } else { Self::Altered }
    }

    /// The same for an output that doesn't say how it was grouped. Masked digits are `X`.
    pub fn guess<'a>(frames: impl Iterator<Item = (&'a str, u32)> + Clone) -> Self {
        let mut with_lines = frames.clone().filter(|&(_, line)| line > 0).peekable();
        let ends_like_line = |(name, line): (&str, u32)| {
            let masked = format!(":{}", "X".repeat(line.ilog10() as usize + 1));
            without_line(name, line).is_some() || name.ends_with(&masked)
        };
        if with_lines.peek().is_some() && with_lines.all(ends_like_line) {
            Self::of(frames)
        } else {
            Self::Absent
        }
    }

    /// The name to record for a frame.
    pub fn name(self, stored: &str, line: u32) -> &str {
        without_line(stored, line).filter(|_| self == Self::Appended && line > 0).unwrap_or(stored)
    }

    pub fn record_in(self, builder: &mut Builder) {
        match self {
            Self::Absent => {}
            Self::Appended => builder.default_grouping = Grouping::Line,
            Self::Altered => builder.applied_grouping = Some(Grouping::Line),
        }
    }
}

fn without_line(name: &str, line: u32) -> Option<&str> {
    name.strip_suffix(itoa::Buffer::new().format(line))?.strip_suffix(':')
}
