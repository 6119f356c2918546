//! Moving among the bars of a scene.

use ratatui::layout::{Position, Rect};

use super::page::Page;
use flamesmith::{Bar, BarId};

#[derive(Clone, Copy)]
pub enum Step {
    Caller,
    Callee,
    Left,
    Right,
}

/// The part of the screen that has bars, and which of their rows it shows.
#[derive(Default)]
pub struct Window {
    pub area: Rect,
    pub first_row: u32,
    /// Whether the root is at the top.
    pub is_icicle: bool,
}

impl Window {
    /// The line of the screen that a row is on, if any.
    pub fn line_of(&self, row: u32) -> Option<u16> {
        let offset = u16::try_from(row.checked_sub(self.first_row)?).ok()?;
        let from_bottom = self.area.height.checked_sub(offset)?.checked_sub(1)?;
        Some(self.area.y + if self.is_icicle { offset } else { from_bottom })
    }

    /// Scrolls as little as it takes to show a row with those next to it.
    pub fn follow(&mut self, row: u32, rows: u32) {
        let height = u32::from(self.area.height);
        let margin = (height / 4).min(3);
        let latest = row.saturating_sub(margin).min(rows.saturating_sub(height));
        self.first_row = self.first_row.max((row + margin + 1).saturating_sub(height)).min(latest);
    }
}

/// The bars of a page, as wide as a window.
pub struct Flame<'a> {
    pub bars: Vec<Bar<'a>>,
    /// The innermost that holds the selected frame, which may itself be too narrow to draw.
    pub selected: Option<usize>,
}

impl<'a> Flame<'a> {
    pub fn new(page: &'a Page, window: &Window) -> Self {
        let bars = page.scene.bars(page.zoom, window.area.width);
        Self { selected: bars.iter().rposition(|bar| bar.holds(page.selected)), bars }
    }

    pub fn selected(&self) -> Option<&Bar<'a>> {
        Some(&self.bars[self.selected?])
    }

    pub fn rows(&self) -> u32 {
        self.bars.iter().map(|bar| bar.row() + 1).max().unwrap_or(0)
    }

    pub fn at(&self, window: &Window, Position { x, y }: Position) -> Option<BarId> {
        let is_hit =
            |bar: &&Bar| window.line_of(bar.row()) == Some(y) && bar.columns().contains(&x);
        self.bars.iter().rfind(is_hit).map(Bar::id)
    }

    /// Where a step leads from the selected bar. Of several callees, that is the widest.
    pub fn step(&self, step: Step) -> Option<BarId> {
        let (before, rest) = self.bars.split_at(self.selected?);
        let (row, mut after) = (rest[0].row(), rest[1..].iter());
        let found = match step {
            Step::Caller => before.iter().rfind(|bar| bar.row() + 1 == row),
            Step::Callee => {
                let callees = after.take_while(|bar| bar.row() > row);
                let callees = callees.filter(|bar| bar.row() == row + 1);
                callees.min_by_key(|bar| std::cmp::Reverse(bar.columns().len()))
            }
            Step::Left => before.iter().rfind(|bar| bar.row() == row),
            Step::Right => after.find(|bar| bar.row() == row),
        };
        found.map(Bar::id)
    }
}
