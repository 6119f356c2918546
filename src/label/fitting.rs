//! Fitting text into a number of columns of a monospace font.

use unicode_width::UnicodeWidthChar;

use crate::names::{CommonStarts, Shortening};

/// Fewer columns than this say nothing.
pub const MIN_COLUMNS: usize = 3;
/// Nor do fewer than this of a name that has to be cut.
pub const MIN_CUT_COLUMNS: usize = 4;
/// With fewer than this, a label that has lost both ends has no room to mark its start.
pub const MIN_TWICE_CUT_COLUMNS: usize = 8;

/// The columns that a character takes.
pub fn width_of(character: char) -> usize {
    character.width().unwrap_or(1)
}

pub fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(width_of).sum() }
}

/// The longest step of `name` that fits, or else the part of the shortest that sets it apart.
pub fn fit(
    name: &str,
    shortening: &Shortening,
    starts: &CommonStarts,
    room: usize,
) -> Option<String> {
    let fits = |&step: &u8| (1..=room).contains(&shortening.pieces(name, step).map(columns).sum());
    if let Some(step) = (0..Shortening::STEPS).find(fits) {
        return Some(shortening.step(name, step));
    }
    let label = Some(shortening.shortest(name))
        .filter(|label| room >= MIN_CUT_COLUMNS && !label.is_empty())?;
    let [first, last] = starts.lengths(&label);
    // A start that reaches well into the label's own words is the plainest.
    if last == 0 || room > last + MIN_CUT_COLUMNS {
        return Some(cut(&label, room));
    }
    let rest =
        [first, last].into_iter().map(|start| &label[start..]).find(|rest| columns(rest) < room);
    Some(match rest {
        Some(rest) => format!("…{rest}"),
        None if room < MIN_TWICE_CUT_COLUMNS => cut(&format!("{}…", &label[last..]), room),
        None => cut(&format!("…{}", &label[last..]), room),
    })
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

/// The same, but a word that is too long goes on in the next line.
pub fn wrap_whole(text: &str, room: usize) -> Vec<String> {
    let (mut broken, mut used) = (String::new(), 0);
    for character in text.chars() {
        used = if character == ' ' { 0 } else { used + width_of(character) };
        if used > room {
            broken.push(' ');
            used = width_of(character);
        }
        broken.push(character);
    }
    wrap(&broken, room)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::FrameKind;

    #[test]
    fn the_longest_label_that_fits_wins() {
        let name = "org.shop.Cart.total";
        let fit = |room| {
            fit(name, &Shortening::of(name, FrameKind::Java), &CommonStarts::default(), room)
                .unwrap_or_default()
        };
        assert_eq!(
            [19, 18, 13, 9, 4].map(fit),
            [name, "o.s.Cart.total", "Cart.total", "total", "tot…"]
        );
    }

    #[test]
    fn a_cut_label_keeps_what_sets_it_apart() {
        let (name, starts) = (
            "sqlite3VdbeMemSetString",
            CommonStarts::of(["sqlite3VdbeExec", "sqlite3VdbeHalt"].into_iter()),
        );
        let fit =
            |room| fit(name, &Shortening::of(name, FrameKind::Native), &starts, room).unwrap();
        assert_eq!(
            [16, 13, 9, 5].map(fit),
            ["sqlite3VdbeMemS…", "…MemSetString", "…MemSetS…", "MemS…"]
        );
    }

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(cut("注文一覧", 8), "注文一覧");
        assert_eq!(cut("注文一覧", 6), "注文…");
    }
}
