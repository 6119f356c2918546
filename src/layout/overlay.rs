//! What lies over the frames: call-outs, and the dots that show where calls were cut off.
//!
//! `top_of` gives the top edge of something of a height that starts so far from the root's edge.

use super::callouts::{Area, Callout, NOTE_LINE, NOTE_PADDING, NOTE_SIZE};
use super::draw_list::{Patch, Text};
use super::shapes::Emphasis;
use crate::label::Style;

/// A call-out's line ends in a dot on its frame.
const DOT_RADIUS: f64 = 2.5;

pub fn leaders(
    style: &Style,
    cut: impl Iterator<Item = Area>,
    callouts: &[Callout],
    top_of: impl Fn(f64, f64) -> f64,
) -> Vec<Patch> {
    let stroke = |emphasis, [x, width, start, height]: [f64; 4]| {
        style.ink(emphasis).patch([x, top_of(start, height), width, height])
    };
    let (mut patches, mut next_dot) = (Vec::new(), 0.0_f64);
    for Area { x, height } in cut {
        next_dot = next_dot.max(x.start.round());
        while next_dot < x.end {
            patches.push(stroke(Emphasis::Muted, [next_dot, 2.0, height.end + 1.0, 2.0]));
            next_dot += 4.0;
        }
    }
    for Callout { area: Area { x, height }, frame, line_x, .. } in callouts {
        // The outline lies in the gaps around the frame.
        let left = frame.x.start.round() - 1.0;
        let bottom = frame.height.start - f64::from(u8::from(style.inverted));
        let (width, row) = (frame.x.end.round() - left, frame.height.end - frame.height.start);
        let lines_and_edges = [
            [*line_x, 1.0, bottom + row, height.start - bottom - row],
            [x.start, x.end - x.start, height.start, 1.0],
            [left, width, bottom, 1.0],
            [left, width, bottom + row, 1.0],
            [left, 1.0, bottom, row],
            [left + width - 1.0, 1.0, bottom, row],
        ];
        let dot = stroke(
            Emphasis::Normal,
            [
                line_x + 0.5 - DOT_RADIUS,
                2.0 * DOT_RADIUS,
                bottom + row + 0.5 - DOT_RADIUS,
                2.0 * DOT_RADIUS,
            ],
        );
        patches.push(Patch { radius: DOT_RADIUS, ..dot });
        patches.extend(lines_and_edges.map(|area| stroke(Emphasis::Normal, area)));
    }
    patches
}

pub fn notes(style: &Style, callouts: &[Callout], top_of: impl Fn(f64, f64) -> f64) -> Vec<Text> {
    let mut texts = Vec::new();
    for Callout { area: Area { x, height }, lines, .. } in callouts {
        let top = top_of(height.start, height.end - height.start)
            - if style.inverted { 1.0 } else { 3.0 };
        texts.extend((1..).zip(lines).map(|(line, text)| {
            let start = [x.start + NOTE_PADDING, top + f64::from(line) * NOTE_LINE];
            style.text(start, NOTE_SIZE, Emphasis::Normal, text.clone())
        }));
    }
    texts
}
