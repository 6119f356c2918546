//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, stdout};
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::Show;
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use crossterm::execute;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::viewer::Viewer;

/// How soon a signal is obeyed.
const PATIENCE: Duration = Duration::from_millis(100);

struct Takeover;

impl Takeover {
    fn begin() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let takeover = Self;
        // Otherwise the message of a panic would go with the screen that it is printed on.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        execute!(stdout(), EnterAlternateScreen, EnableMouseCapture).map(|()| takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    let _ = execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, Show);
    let _ = terminal::disable_raw_mode();
}

/// Runs until the user quits, or a signal has come. Keys are read from the terminal even if standard
/// input is a pipe.
pub fn show(mut viewer: Viewer, is_interrupted: impl Fn() -> bool) -> io::Result<()> {
    let _takeover = Takeover::begin()?;
    let mut terminal = Terminal::new(CrosstermBackend::new(io::BufWriter::new(stdout())))?;
    while !viewer.has_quit {
        terminal.draw(|frame| viewer.paint(frame.buffer_mut()))?;
        let event = loop {
            if is_interrupted() {
                return Ok(());
            } else if event::poll(PATIENCE)? {
                match event::read()? {
                    event::Event::Mouse(mouse) if mouse.kind == event::MouseEventKind::Moved => {}
                    event => break event,
                }
            }
        };
        if viewer.may_be_slow(&event) {
            viewer.message = Some("working…".to_owned());
            terminal.draw(|frame| viewer.paint(frame.buffer_mut()))?;
        }
        viewer.handle(&event);
        if let Some(text) = viewer.copied.take() {
            execute!(stdout(), CopyToClipboard::to_clipboard_from(text))?;
        }
    }
    Ok(())
}
