//! Fitting text into a number of columns of a monospace font.

use unicode_width::UnicodeWidthChar;

use crate::names::Shortening;

/// Fewer columns than this say nothing.
pub const MIN_COLUMNS: usize = 3;

/// The columns that a character takes.
pub fn width_of(character: char) -> usize {
    character.width().unwrap_or(1)
}

pub fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(width_of).sum() }
}

/// The longest step of `name` that fits, or else the start of the shortest.
pub fn fit(name: &str, shortening: &Shortening, room: usize) -> String {
    let width = |step| shortening.pieces(name, step).map(columns).sum::<usize>();
    let is_last =
        |step| step + 1 == Shortening::STEPS || shortening.pieces(name, step + 1).next().is_none();
    let step = (0..Shortening::STEPS).find(|&step| width(step) <= room || is_last(step));
    match shortening.step(name, step.unwrap_or(0)) {
        label if columns(&label) <= room => label,
        label => cut(&label, room),
    }
}

/// `text`, with an ellipsis for its end if it is too long.
pub fn cut(text: &str, room: usize) -> String {
    if columns(text) <= room {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |&character: &char| {
        used += width_of(character);
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Breaks `text` at spaces into lines that fit.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if columns(line) + 1 + columns(word) <= room => *line += &format!(" {word}"),
            _ => lines.push(cut(word, room)),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::FrameKind;

    #[test]
    fn the_longest_label_that_fits_wins() {
        let name = "org.shop.Cart.total";
        let fit = |room| fit(name, &Shortening::of(name, FrameKind::Java), room);
        assert_eq!(
            [19, 18, 13, 9, 4].map(fit),
            [name, "o.s.Cart.total", "Cart.total", "total", "tot…"]
        );
    }

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(cut("注文一覧", 8), "注文一覧");
        assert_eq!(cut("注文一覧", 6), "注文…");
    }
}
