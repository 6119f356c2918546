//! Setting the title, the notes and the legend above the frames.

use super::MARGIN;
use super::axis::Tick;
use super::draw_list::{Patch, Text};
use super::shapes::Emphasis;
use crate::label::{GLYPH_WIDTH, Section, Style, Subject, fitting};

const TITLE_SIZE: f64 = 17.0;
const NOTE_SIZE: f64 = 12.0;
const LEGEND_SIZE: f64 = 11.0;
const LEGEND_LINE: f64 = 18.0;

/// Between narrower margins, as on a page of text, the header leaves more room for the frames.
const COMPACT_SPAN: f64 = 800.0;
pub const AXIS_HEIGHT: f64 = 18.0;
pub const RULE_OPACITY: f32 = 0.2;
pub const SWATCH_SIZE: f64 = 10.0;

/// All that stands above the frames.
#[derive(Clone, Debug)]
pub struct Header<'a> {
    style: &'a Style,
    pub texts: Vec<Text>,
    pub swatches: Vec<Patch>,
    /// Where the lines of an axis run down from it.
    pub rules: Vec<f64>,
    pub height: f64,
    span: f64,
}

impl<'a> Header<'a> {
    /// Lays out a header that is `span` wide between its margins.
    pub fn new(
        style: &'a Style,
        span: f64,
        title: &str,
        subtitles: &[&str],
        notes: &str,
        legend: &[Section],
    ) -> Self {
        let mut header = Self {
            style,
            texts: Vec::new(),
            swatches: Vec::new(),
            rules: Vec::new(),
            height: MARGIN - 2.0,
            span,
        };
        let smaller = f64::from(u8::from(span < COMPACT_SPAN));
        header.paragraph(title, TITLE_SIZE - 2.0 * smaller, Emphasis::Title);
        subtitles
            .iter()
            .for_each(|text| header.paragraph(text, NOTE_SIZE + 1.0 - smaller, Emphasis::Normal));
        header.paragraph(notes, NOTE_SIZE - smaller, Emphasis::Muted);
        header.legend(legend);
        header.height = (header.height + MARGIN + 4.0).ceil();
        header
    }

    /// Adds a row of labels, each to the right of its line.
    pub fn add_axis(&mut self, ticks: Vec<Tick>) {
        self.height += AXIS_HEIGHT - MARGIN;
        for Tick { offset, label } in ticks {
            self.rules.push(MARGIN + offset);
            if offset + 4.0 + fitting::columns(&label) as f64 * LEGEND_SIZE * GLYPH_WIDTH
                <= self.span
            {
                self.legend_text(MARGIN + offset + 4.0, label, Emphasis::Muted);
            }
        }
        self.height += 3.0;
    }

    fn paragraph(&mut self, text: &str, size: f64, emphasis: Emphasis) {
        let room = (self.span / (size * GLYPH_WIDTH)) as usize;
        for line in fitting::wrap(text, room).into_iter().filter(|line| !line.is_empty()) {
            self.height += (size * 1.45).round();
            self.texts.push(self.style.text([MARGIN, self.height - 3.0], size, emphasis, line));
        }
    }

    fn legend(&mut self, sections: &[Section]) {
        let column = LEGEND_SIZE * GLYPH_WIDTH;
        let width = |text: &str| fitting::columns(text) as f64 * column;
        let widest_heading =
            sections.iter().map(|section| width(section.heading)).fold(0.0, f64::max);
        let (left, right) = (MARGIN + widest_heading + 2.0 * column, MARGIN + self.span);
        self.height += if sections.is_empty() { 0.0 } else { 5.0 };
        for section in sections {
            self.height += LEGEND_LINE;
            self.legend_text(MARGIN, section.heading.to_owned(), Emphasis::Muted);
            let left = if section.heading.is_empty() { MARGIN } else { left };
            let mut x = left;
            for entry in &section.entries {
                let fixed = SWATCH_SIZE + 2.0 * column + width(&entry.share);
                let name = fitting::cut(&entry.label, ((right - left - fixed) / column) as usize);
                if x > left && x + fixed + width(&name) > right {
                    // Its lightest names can go, but every colour of a scale or a mark has to be told.
                    if self.span < COMPACT_SPAN
                        && matches!(
                            entry.subject,
                            Subject::Package(_) | Subject::Type | Subject::Function(_)
                        )
                    {
                        break;
                    }
                    (x, self.height) = (left, self.height + LEGEND_LINE);
                }
                let area = [x, self.height - 3.0 - SWATCH_SIZE + 1.0, SWATCH_SIZE, SWATCH_SIZE];
                let swatch = self.style.paint(|mode| entry.shade.fill(mode)).patch(area);
                self.swatches.push(Patch { radius: 2.0, ..swatch });
                x += SWATCH_SIZE + column * 0.75;
                let share_x = x + width(&name) + column;
                self.legend_text(x, name, Emphasis::Normal);
                x = share_x + column;
                if !entry.share.is_empty() {
                    self.legend_text(share_x, entry.share.clone(), Emphasis::Muted);
                    x += width(&entry.share) + 1.5 * column;
                }
            }
            if x + width(section.basis) <= right {
                self.legend_text(x, section.basis.to_owned(), Emphasis::Muted);
            }
        }
    }

    fn legend_text(&mut self, x: f64, text: String, emphasis: Emphasis) {
        if !text.is_empty() {
            self.texts.push(self.style.text([x, self.height - 3.0], LEGEND_SIZE, emphasis, text));
        }
    }
}
