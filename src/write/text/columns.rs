//! Setting cells in columns, and giving up the least useful ones where room is short.

use std::io::{self, Write};

use super::Screen;
use crate::color::Color;
use crate::label::fitting::{self, columns};

const GAP: usize = 2;
/// A longer cell pushes the rest of its row to the right.
const WIDEST_PADDED: usize = 48;
/// On a screen, that is how much a name beside the main one may take.
const WIDEST_ASIDE: usize = 22;

pub struct Column {
    pub heading: &'static str,
    pub cells: Vec<String>,
    pub is_number: bool,
    /// Where room is short, the columns of the least worth go first.
    pub worth: u8,
    /// One for each cell, or none.
    pub colors: Vec<Color>,
}

impl Column {
    pub fn numbers(heading: &'static str, worth: u8, cells: Vec<String>) -> Self {
        Self { heading, cells, is_number: true, worth, colors: Vec::new() }
    }

    pub fn texts(heading: &'static str, worth: u8, cells: Vec<String>) -> Self {
        Self { is_number: false, ..Self::numbers(heading, worth, cells) }
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(String::is_empty)
    }

    fn width(&self) -> usize {
        self.cells.iter().map(|cell| columns(cell)).fold(self.heading.len(), usize::max)
    }
}

/// Drops columns until the main one, which is still to come, has the room that it wants or half of
/// the screen. Returns that room.
pub fn make_room(table: &mut Vec<Column>, wanted: usize, screen: Screen) -> usize {
    table.retain(|column| !column.is_blank());
    let Some(width) = screen.columns() else { return usize::MAX };
    for column in table.iter_mut().filter(|column| !column.is_number) {
        column.cells.iter_mut().for_each(|cell| *cell = fitting::cut(cell, WIDEST_ASIDE));
    }
    loop {
        let room = width.saturating_sub(table.iter().map(|column| column.width() + GAP).sum());
        match (0..table.len()).min_by_key(|&index| table[index].worth) {
            Some(least) if room < wanted.min(width / 2) => table.remove(least),
            _ => return room,
        };
    }
}

pub fn write(table: &[Column], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let widths = Vec::from_iter(table.iter().map(|column| column.width().min(WIDEST_PADDED)));
    let rows = table.first().map_or(0, |column| column.cells.len());
    for row in (rows > 0).then_some(None).into_iter().chain((0..rows).map(Some)) {
        let mut line = String::new();
        for (column, width) in table.iter().zip(&widths) {
            let cell = row.map_or(column.heading, |row| &column.cells[row]);
            let padding = " ".repeat(width.saturating_sub(columns(cell)));
            let style = match row {
                None => Some("1".to_owned()),
                Some(row) => column.colors.get(row).map(|it| format!("38;5;{}", it.ansi256())),
            };
            let cell = match style.filter(|_| screen.has_colors) {
                Some(style) => &format!("\x1b[{style}m{cell}\x1b[0m"),
                None => cell,
            };
            line.extend(if column.is_number { [&padding, cell] } else { [cell, &padding] });
            line += &" ".repeat(GAP);
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
