//! What each key and click does.

use crossterm::event::{
    Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::flame::Step;
use super::list::{List, Ranking};
use super::page::exactly;
use super::viewer::{Mode, Viewer};
use flamesmith::Result;

impl Viewer {
    /// Whether an event may take a pass over the whole profile.
    pub(super) fn may_be_slow(&self, event: &Event) -> bool {
        match (&self.mode, event.as_key_press_event().map(|key| key.code)) {
            (Mode::Searching(_) | Mode::List(List { is_typing: true, .. }), _) => false,
            (_, Some(KeyCode::Char(letter))) => "odpebfTxtSs".contains(letter),
            (mode, code) => matches!(mode, Mode::List(_)) && code == Some(KeyCode::Enter),
        }
    }

    pub(super) fn handle(&mut self, event: &Event) {
        let outcome = match *event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.message = None;
                if key.modifiers.contains(KeyModifiers::CONTROL) {
                    self.has_quit = key.code == KeyCode::Char('c');
                    return;
                }
                self.press(key.code)
            }
            Event::Mouse(mouse) => self.point(mouse),
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            self.message = Some(error.naming(crate::flags::flag).to_string());
        }
    }

    fn press(&mut self, key: KeyCode) -> Result<()> {
        let page = self.window.area.height.max(2) as isize - 1;
        match (&mut self.mode, key) {
            (Mode::Picture, _) => return self.press_in_picture(key),
            (Mode::Searching(pattern), KeyCode::Char(letter)) => pattern.push(letter),
            (Mode::Searching(pattern), KeyCode::Backspace) => _ = pattern.pop(),
            (Mode::Searching(pattern), KeyCode::Enter) => {
                let pattern = std::mem::take(pattern);
                self.mode = Mode::Picture;
                return self.search(pattern);
            }
            (Mode::List(list), KeyCode::Char(letter)) if list.is_typing => {
                list.edit_filter(|filter| filter.push(letter));
            }
            (Mode::List(list), KeyCode::Backspace) if list.is_typing => {
                list.edit_filter(|filter| _ = filter.pop());
            }
            (Mode::List(list), KeyCode::Enter) if list.is_typing => list.is_typing = false,
            (Mode::List(list), KeyCode::Esc) if list.is_typing || !list.filter.is_empty() => {
                list.is_typing = false;
                list.edit_filter(String::clear);
            }
            (Mode::List(list), KeyCode::Char('/')) => list.is_typing = true,
            (Mode::List(list), KeyCode::Up | KeyCode::Char('k')) => list.move_by(-1),
            (Mode::List(list), KeyCode::Down | KeyCode::Char('j')) => list.move_by(1),
            (Mode::List(list), KeyCode::PageUp) => list.move_by(-page),
            (Mode::List(list), KeyCode::PageDown) => list.move_by(page),
            (Mode::List(list), KeyCode::Home) => list.move_by(isize::MIN),
            (Mode::List(list), KeyCode::End) => list.move_by(isize::MAX),
            (Mode::List(list), KeyCode::Enter) => {
                let choice = list.choice();
                return self.choose(choice);
            }
            (Mode::List(List { ranking: Some(ranking), .. }), KeyCode::Char('s')) => {
                let next = ranking.next();
                return self.list_functions(next);
            }
            (Mode::List(_), KeyCode::Char(letter @ ('p' | 'e'))) => {
                return self.pivot(letter == 'p');
            }
            (_, KeyCode::Char('q')) => self.has_quit = true,
            (_, KeyCode::Esc | KeyCode::Char('f' | '?')) => self.mode = Mode::Picture,
            _ => {}
        }
        Ok(())
    }

    fn press_in_picture(&mut self, key: KeyCode) -> Result<()> {
        let vertical =
            |is_up: bool| if is_up == self.window.is_icicle { Step::Caller } else { Step::Callee };
        match key {
            KeyCode::Up | KeyCode::Down => self.step(vertical(key == KeyCode::Up)),
            KeyCode::PageUp | KeyCode::PageDown => {
                let step = vertical(key == KeyCode::PageUp);
                (0..self.window.area.height / 2).for_each(|_| self.step(step));
            }
            KeyCode::Left => self.step(Step::Left),
            KeyCode::Right => self.step(Step::Right),
            KeyCode::Enter => {
                self.zoom(self.flame().selected().map_or(self.page.zoom, |bar| bar.id()))
            }
            KeyCode::Esc => self.zoom_out(),
            KeyCode::Char(letter) => return self.press_letter(letter),
            _ => {}
        }
        Ok(())
    }

    fn press_letter(&mut self, letter: char) -> Result<()> {
        match letter {
            '/' => self.mode = Mode::Searching(String::new()),
            '?' => self.mode = Mode::List(List::keys()),
            'm' => self.mode = Mode::List(List::metrics(self.subject.profile.metric_names())),
            'i' => self.window.is_icicle ^= true,
            'q' => self.has_quit = true,
            'n' | 'N' => self.next_match(letter == 'n')?,
            'o' => match self.page.search.clone() {
                Some(pattern) => self.change(|query| query.kept.push(pattern))?,
                None => self.say("search with / first")?,
            },
            'd' => self
                .with_function(|it, name| it.change(|query| query.dropped.push(exactly(&name))))?,
            'c' => self.with_function(|viewer, name| {
                viewer.copied = Some(name);
                viewer.say("sent to the terminal's clipboard")
            })?,
            'p' | 'e' => self.pivot(letter == 'p')?,
            'b' => self.change(|query| query.is_bottom_up ^= true)?,
            'a' => self.change(|query| query.switches_folding ^= true)?,
            'H' => {
                self.with_function(|it, name| it.change(|query| query.hidden.push(exactly(&name))))?
            }
            'h' => self.press_in_picture(KeyCode::Left)?,
            'j' => self.press_in_picture(KeyCode::Down)?,
            'k' => self.press_in_picture(KeyCode::Up)?,
            'l' => self.press_in_picture(KeyCode::Right)?,
            'u' => self.undo()?,
            'r' => self.reset()?,
            'f' => self.list_functions(Ranking::Responsible)?,
            'T' => self.list_threads()?,
            'x' => self.switch_widths()?,
            't' => self.switch_theme()?,
            'S' => self.save()?,
            _ => {}
        }
        Ok(())
    }

    fn point(&mut self, mouse: MouseEvent) -> Result<()> {
        let position = Position::new(mouse.column, mouse.row);
        match (&mut self.mode, mouse.kind) {
            (_, MouseEventKind::ScrollUp) => return self.press(KeyCode::Up),
            (_, MouseEventKind::ScrollDown) => return self.press(KeyCode::Down),
            (_, MouseEventKind::Down(MouseButton::Right)) => return self.press(KeyCode::Esc),
            (Mode::List(list), MouseEventKind::Down(MouseButton::Left)) => {
                // The first line of the window has the list's heading.
                let offset = mouse.row.checked_sub(self.window.area.y + 1);
                let line = offset.map(|offset| list.first + usize::from(offset));
                if let Some(line) = line
                    .filter(|&it| it < list.entries().len() && self.window.area.contains(position))
                {
                    (list.selected, list.is_typing) = (line, false);
                    return self.press(KeyCode::Enter);
                }
            }
            (Mode::Picture, MouseEventKind::Down(MouseButton::Left)) => {
                self.message = None;
                if let Some(bar) = self.flame().at(&self.window, position) {
                    self.zoom(bar);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
