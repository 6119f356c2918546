//! Colours as a terminal can show them.

use flamesmith::Color;
use ratatui::style;

/// How many colours a terminal shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colors {
    None,
    Indexed,
    All,
}

impl Colors {
    pub fn of(self, color: Color) -> style::Color {
        match self {
            Self::None => style::Color::Reset,
            Self::Indexed => style::Color::Indexed(color.ansi256()),
            Self::All => color.rgb().into(),
        }
    }
}
