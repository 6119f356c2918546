//! Arranging a picture as a figure: within its height, and with its call-outs.

use super::callouts::{Area, Callout, NOTE_LINE, NOTE_PADDING, NOTE_SIZE, Space};
use super::fit::Fit;
use super::header::{Emphasis, Header, Text};
use super::place::{Placed, Role};
use super::{AXIS_HEIGHT, LABEL_INSET, MARGIN, RULE_OPACITY, Scene, label, remarks};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Weight;
use crate::tree::Shape;

/// The root, a row of folded frames, and one that says something.
const LEAST_ROWS: u32 = 3;

/// The room for the dots that show where calls were cut off.
const CUT_HEIGHT: f64 = 5.0;

/// A frame of fewer pixels belongs to a thin tower.
const THIN_PIXELS: f64 = 45.0;

const CUT_NOTE: &str = "dots stand for deeper calls";

/// A line or a dot, in the colour of some text.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub emphasis: Emphasis,
    pub opacity: f32,
}

/// What is drawn after the frames.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub strokes: Vec<Stroke>,
    pub texts: Vec<Text>,
}

impl Scene {
    /// `header` makes the header anew, with one more note.
    pub(super) fn arrange(&mut self, header: impl Fn(&str) -> Header) -> Result<()> {
        let row_height = f64::from(self.style.frame_height());
        let limit = self.style.max_height.map_or(f64::INFINITY, f64::from);
        let mut space = self.find_space();
        if self.header.height + space.height() + MARGIN <= limit {
            self.finish(&space, &[]);
            return Ok(());
        }
        let (all, plain_header) = (self.placed.clone(), self.header.clone());
        let cut_header = header(CUT_NOTE);
        let room = limit - cut_header.height - MARGIN;
        let most_rows = (((room - CUT_HEIGHT) / row_height) as u32).min(self.rows);
        let least_rows = LEAST_ROWS.min(self.rows);
        for rows in (least_rows..=most_rows).rev() {
            self.placed = all.clone();
            let cut = self.fit(rows);
            space = self.find_space();
            if space.height() <= room {
                self.header = if cut.is_empty() { plain_header } else { cut_header };
                self.finish(&space, &cut);
                return Ok(());
            }
        }
        let (what, hint) = match most_rows < least_rows {
            true => (
                "the heading",
                "raise it, or leave lines out with --no-legend, --caption '' or --title ''",
            ),
            false => ("the call-outs", "raise it, widen the picture, or shorten them"),
        };
        let message = format!("--max-height {limit} leaves no room for frames beside {what}");
        Err(Error::new(ErrorKind::Mismatch, message).with_hint(hint))
    }

    fn fit(&mut self, rows: u32) -> Vec<usize> {
        let (tree, looks) = (&self.tree, &self.looks);
        let marks = (0..=u8::MAX).take(self.style.marks.len());
        let widest = marks.filter_map(|mark| {
            remarks::widest(tree, self.root, |frame| looks[frame].mark == Some(mark))
        });
        let essential = Vec::from_iter(
            self.callouts.iter().map(|(node, _)| *node).chain(widest).chain([self.root]),
        );
        let is_marked = |node: usize| {
            let look = &looks[tree.nodes[node].frame as usize];
            look.mark.is_some() || look.highlighted
        };
        let least_width = (THIN_PIXELS / self.scale()) as Weight;
        let may_fold = !matches!(tree.shape, Shape::Chart { .. });
        Fit { rows, least_width, is_marked: &is_marked, essential: &essential, may_fold }
            .apply(&mut self.placed)
    }

    fn area_of(&self, item: &Placed) -> Area {
        let ((x, width), row_height) = (self.extent(item), f64::from(self.style.frame_height()));
        let start = f64::from(item.row) * row_height;
        Area { x: x..x + width, height: start..start + row_height }
    }

    fn find_space(&mut self) -> Space {
        self.rows = self.placed.iter().map(|item| item.row + 1).max().unwrap_or(1);
        if self.callouts.is_empty() {
            let height = 0.0..f64::from(self.rows) * f64::from(self.style.frame_height());
            return Space::new(1.0, [Area { x: 0.0..1.0, height }].into_iter(), Vec::new());
        }
        let column = self.style.font_size().unwrap_or(0.0) * self.style.glyph_width;
        let labels = self.rectangles().filter_map(|frame| {
            let length = label::columns(frame.label.as_deref()?) as f64 * column;
            Some(Area { x: frame.x..frame.x + LABEL_INSET + length, ..self.area_of(frame.placed) })
        });
        let frames = self.placed.iter().map(|item| self.area_of(item));
        let mut space = Space::new(self.width(), frames, labels.collect());
        for (node, text) in &self.callouts {
            // A frame that is not drawn is pointed at through the innermost one that holds it.
            let holds = |item: &&Placed| {
                item.node <= *node && *node < self.tree.nodes[item.node].end as usize
            };
            let Some(holder) = self.placed.iter().rfind(holds) else { continue };
            let (x, width) = self.extent(&Placed {
                node: *node,
                width: self.tree.nodes[*node].width,
                role: Role::Frame,
                ..*holder
            });
            space.add(text, &Area { x: x..x + width, ..self.area_of(holder) });
        }
        space
    }

    fn finish(&mut self, space: &Space, cut: &[usize]) {
        let rows = f64::from(self.rows) * f64::from(self.style.frame_height());
        self.body_height =
            space.height().max(rows + if cut.is_empty() { 0.0 } else { CUT_HEIGHT }).ceil();
        let stroke = |x, width, start: f64, height, emphasis| Stroke {
            x,
            y: self.top_of(start, height),
            width,
            height,
            emphasis,
            opacity: 1.0,
        };
        let mut overlay = Overlay::default();
        let mut next_dot = 0.0_f64;
        for Area { x, height } in cut.iter().map(|&index| self.area_of(&self.placed[index])) {
            next_dot = next_dot.max(x.start.round());
            while next_dot < x.end {
                overlay.strokes.push(stroke(next_dot, 2.0, height.end + 1.0, 2.0, Emphasis::Muted));
                next_dot += 4.0;
            }
        }
        for Callout { area: Area { x, height }, frame, line_x, lines } in &space.callouts {
            // The outline lies in the gaps around the frame.
            let (left, bottom) = (frame.x.start.round() - 1.0, frame.height.start);
            let bottom = bottom - f64::from(u8::from(self.style.inverted));
            let (width, row) = (frame.x.end.round() - left, frame.height.end - frame.height.start);
            let lines_and_edges = [
                (*line_x, 1.0, bottom + row, height.start - bottom - row),
                (x.start, x.end - x.start, height.start, 1.0),
                (left, width, bottom, 1.0),
                (left, width, bottom + row, 1.0),
                (left, 1.0, bottom, row),
                (left + width - 1.0, 1.0, bottom, row),
            ];
            overlay.strokes.extend(lines_and_edges.map(|(x, width, start, height)| {
                stroke(x, width, start, height, Emphasis::Normal)
            }));
            let top = self.top_of(height.start, height.end - height.start);
            overlay.texts.extend((1..).zip(lines).map(|(line, text)| Text {
                x: x.start + NOTE_PADDING,
                y: top + f64::from(line) * NOTE_LINE - if self.style.inverted { 1.0 } else { 3.0 },
                size: NOTE_SIZE,
                emphasis: Emphasis::Normal,
                text: text.clone(),
            }));
        }
        self.overlay = overlay;
    }

    /// The top edge of something of this height that starts so far from the root's edge.
    pub(super) fn top_of(&self, start: f64, height: f64) -> f64 {
        self.header.height
            + if self.style.inverted { start } else { self.body_height - start - height }
    }

    /// The lines that run down from a chart's axis.
    pub(crate) fn rules(&self) -> impl Iterator<Item = Stroke> {
        let y = self.header.height - AXIS_HEIGHT;
        let height = self.height() - MARGIN - y;
        self.header.rules.iter().map(move |&x| Stroke {
            x,
            y,
            width: 1.0,
            height,
            emphasis: Emphasis::Muted,
            opacity: RULE_OPACITY,
        })
    }
}
