//! From the viewer's state to the cells of the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::colors::Colors;
use super::flame::Flame;
use super::list::List;
use super::viewer::{Mode, Viewer};
use flamesmith::Bar;

const KEYS: &str = "? keys  / search  Enter zoom  Esc out  b bottom-up  p callers  f table  q quit";

/// A name or a message may come from the profile, and must not steer the terminal.
fn plain<'a>(text: &str, style: impl Into<Style>) -> Span<'a> {
    let steers = |it: char| {
        it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    Span::styled(text.replace(steers, "\u{fffd}"), style)
}

impl Viewer {
    pub(super) fn paint(&mut self, buffer: &mut Buffer) {
        let area = buffer.area;
        let [page, text, muted] = self.page.scene.page_colors().map(|it| self.colors.of(it));
        buffer.set_style(area, Style::new().bg(page).fg(text));
        let header = self.header(area, Style::new().fg(muted));
        let heights =
            [Constraint::Length(header.len() as u16), Constraint::Fill(1), Constraint::Length(3)];
        let [top, middle, bottom] = area.layout(&Layout::vertical(heights));
        Paragraph::new(header).render(top, buffer);
        self.window.area = middle;
        let details = if let Mode::List(list) = &mut self.mode {
            paint_list(list, middle, buffer);
            match list.filter.as_str() {
                "" => String::new(),
                filter => format!("names with {filter}: {}", list.entries().len()),
            }
        } else {
            self.paint_flame(buffer)
        };

        let [status, keys] = bottom.layout(&Layout::vertical([2, 1]));
        let details = match &self.message {
            Some(message) => plain(message, Modifier::BOLD),
            None => plain(&keeping_end(&details, status.area() as usize * 3 / 4), Style::new()),
        };
        Paragraph::new(details).wrap(Wrap { trim: false }).render(status, buffer);
        let hint = match &self.mode {
            Mode::Picture => plain(KEYS, muted),
            Mode::List(List { is_typing: false, hint, .. }) => plain(hint, muted),
            Mode::Searching(pattern) | Mode::List(List { filter: pattern, .. }) => {
                plain(&keeping_end(&format!("/{pattern}█"), keys.width.into()), text)
            }
        };
        hint.render(keys, buffer);
    }

    /// The title, the notes and the legend, in at most a quarter of the screen.
    fn header(&self, area: Rect, muted: Style) -> Vec<Line<'static>> {
        let (page, width) = (&self.page, usize::from(area.width));
        let mut lines = vec![Line::from(plain(page.scene.title(), Modifier::BOLD))];
        let view = page.query.describe().into_iter().chain(page.match_note.clone());
        let view = view.map(|note| plain(&note, Style::new()));
        for note in view.chain(page.scene.notes().map(|note| plain(note, muted))) {
            match lines.last_mut().filter(|line| line.width() + 3 + note.width() <= width) {
                Some(line) => line.extend([plain(" · ", muted), note]),
                None => lines.push(note.into()),
            }
        }
        let shows_colors = self.colors != Colors::None && !matches!(self.mode, Mode::List(_));
        let entries = Vec::from_iter(page.scene.legend().filter(|_| shows_colors));
        for section in entries.chunk_by(|a, b| a.heading == b.heading) {
            let mut line = Line::from(plain(&format!("{:9}", section[0].heading), muted));
            for entry in section {
                let share = if entry.share.is_empty() {
                    String::new()
                } else {
                    format!(" {}", entry.share)
                };
                let swatch = plain(
                    if entry.share.is_empty() { "■" } else { "■ " },
                    self.colors.of(entry.color),
                );
                let spans =
                    [swatch, plain(entry.label, Style::new()), plain(&(share + " "), muted)];
                if line.width() + spans.iter().map(Span::width).sum::<usize>() > width + 1 {
                    break;
                }
                line.extend(spans);
            }
            lines.push(line);
        }
        lines.truncate(usize::from(area.height / 4).max(1));
        lines
    }

    /// Returns what there is to say of the selected bar.
    fn paint_flame(&mut self, buffer: &mut Buffer) -> String {
        let flame = Flame::new(&self.page, &self.window);
        self.window.follow(flame.selected().map_or(0, Bar::row), flame.rows());
        let page = self.colors.of(self.page.scene.page_colors()[0]);
        for (index, bar) in flame.bars.iter().enumerate() {
            let Some(y) = self.window.line_of(bar.row()) else { continue };
            let cells = Rect::new(bar.columns().start, y, bar.columns().len() as u16, 1);
            let is_selected = flame.selected == Some(index);
            let [fill, ink] = match is_selected {
                true => [1, 0].map(|part| self.page.scene.page_colors()[part]),
                false => bar.colors(),
            };
            let mut style = Style::new().bg(self.colors.of(fill)).fg(self.colors.of(ink));
            if self.colors == Colors::None && !is_selected {
                style = style.add_modifier(Modifier::REVERSED);
            }
            buffer.set_style(
                cells,
                if is_selected { style.add_modifier(Modifier::BOLD) } else { style },
            );
            // Neighbours may have one colour, so a thin line parts them.
            buffer[(cells.right() - 1, y)].set_char('▕').set_fg(page);
            let label = bar.label(cells.width - 1).unwrap_or_default();
            buffer.set_stringn(cells.x, y, label, usize::from(cells.width - 1), Style::new());
        }
        let end = self.window.first_row + u32::from(self.window.area.height);
        if let Some(y) = end.checked_sub(1).and_then(|row| self.window.line_of(row)) {
            let arrow = if self.window.is_icicle { '▾' } else { '▴' };
            for bar in flame.bars.iter().filter(|bar| bar.row() == end) {
                let cell = &mut buffer[(bar.columns().end - 1, y)];
                if [" ", "▕"].contains(&cell.symbol()) {
                    cell.set_char(arrow);
                }
            }
        }
        flame.selected().map(Bar::tooltip).unwrap_or_default()
    }
}

/// The end of a long name says the most, and any figures follow it, so its start goes.
fn keeping_end(text: &str, room: usize) -> String {
    match text.chars().count().checked_sub(room) {
        Some(excess @ 1..) => ['…'].into_iter().chain(text.chars().skip(excess + 1)).collect(),
        _ => text.to_owned(),
    }
}

fn paint_list(list: &mut List, area: Rect, buffer: &mut Buffer) {
    let height = usize::from(area.height.max(2)) - 1;
    list.first = list.first.clamp((list.selected + 1).saturating_sub(height), list.selected);
    let lines = list.entries().enumerate().skip(list.first).map(|(index, entry)| {
        let room = usize::from(area.width).saturating_sub(entry.figures.chars().count());
        let modifier = if index == list.selected { Modifier::REVERSED } else { Modifier::empty() };
        (entry.figures.clone() + &keeping_end(&entry.name, room), modifier)
    });
    let heading = (list.heading.clone(), Modifier::BOLD | Modifier::UNDERLINED);
    for (row, (text, modifier)) in area.rows().zip([heading].into_iter().chain(lines)) {
        Line::from(plain(&text, Style::new())).style(modifier).render(row, buffer);
    }
}
