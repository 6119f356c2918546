//! Text for people to read: as wide as it needs in a file, and fitted to a terminal's screen.

mod columns;
mod lead;
pub mod table;
pub mod tree;

use std::io::{self, Write};

use crate::label::fitting;

/// Where a text is shown.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Screen {
    /// Columns and rows. A file or a pipe has neither.
    pub size: Option<(usize, usize)>,
    /// Whether it has the escape sequences that colour a terminal's text.
    pub has_colors: bool,
}

impl Screen {
    fn columns(self) -> Option<usize> {
        self.size.map(|(columns, _)| columns.max(20))
    }

    /// How many rows there are beside the headings and the prompts before and after.
    fn free_rows(self) -> Option<usize> {
        self.size.map(|(_, rows)| rows.saturating_sub(7).max(10))
    }

    fn write_paragraph(self, text: &str, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.columns().map(|room| fitting::wrap_whole(text, room).join("\n"));
        writeln!(out, "{}", lines.as_deref().unwrap_or(text))
    }
}
