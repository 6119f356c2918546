//! Finding room for notes: in the space above the frames, each with a straight line to its own.
//!
//! Heights here count from the root's edge, so that a flame and an icicle are the same problem.

use std::ops::Range;

use super::MARGIN;
use crate::label::{GLYPH_WIDTH, fitting};

pub const NOTE_SIZE: f64 = 12.0;
pub const NOTE_LINE: f64 = 15.0;
pub const NOTE_PADDING: f64 = 3.0;

/// The widths in columns at which a note is tried.
const WRAPS: [usize; 4] = [44, 32, 24, 16];

/// The least space between a note and a frame, or another note.
const CLEARANCE: f64 = 6.0;

/// What is bad about a place, in pixels of line that would be as bad.
const CROSSED_LABEL: f64 = 1_000.0;
const CROSSED_NOTE: f64 = 2_000.0;
const ADDED_LINE: f64 = 12.0;
const ADDED_PIXEL: f64 = 4.0;

/// A frame, or the label in it.
#[derive(Clone, Debug)]
pub struct Area {
    pub x: Range<f64>,
    pub height: Range<f64>,
}

#[derive(Clone, Debug)]
pub struct Callout {
    pub lines: Vec<String>,
    pub area: Area,
    pub frame: Area,
    /// Where its line runs from the frame to the note.
    pub line_x: f64,
}

fn overlap(one: &Range<f64>, other: &Range<f64>, clearance: f64) -> bool {
    one.start < other.end + clearance && other.start < one.end + clearance
}

pub struct Space {
    /// For each pixel across, how high the frames reach.
    skyline: Vec<f64>,
    labels: Vec<Area>,
    /// The height that the picture has for its frames anyway.
    height: f64,
    pub callouts: Vec<Callout>,
}

impl Space {
    pub fn new(width: f64, frames: impl Iterator<Item = Area>, labels: Vec<Area>) -> Self {
        let mut skyline = vec![0.0_f64; width as usize + 1];
        for Area { x, height } in frames {
            let pixels = x.start as usize..(x.end.ceil() as usize).min(skyline.len());
            skyline[pixels].iter_mut().for_each(|reach| *reach = reach.max(height.end));
        }
        let height = skyline.iter().copied().fold(0.0, f64::max);
        Self { skyline, labels, height, callouts: Vec::new() }
    }

    pub fn height(&self) -> f64 {
        self.callouts.iter().map(|callout| callout.area.height.end).fold(self.height, f64::max)
    }

    /// Gives a note the best place that is left.
    pub fn add(&mut self, text: &str, frame: &Area) {
        const STEPS: u32 = 48;
        let (column, span) =
            (NOTE_SIZE * GLYPH_WIDTH, self.skyline.len() as f64 - 1.0 - 2.0 * MARGIN);
        let width = frame.x.end - frame.x.start;
        let inset = (width / 2.0).min(5.0);
        let mut best: Option<(f64, Callout)> = None;
        for room in WRAPS.map(|room| room.min(((span - 2.0 * NOTE_PADDING) / column) as usize)) {
            let lines = fitting::wrap_whole(text, room);
            let length = lines.iter().map(|line| fitting::columns(line)).max().unwrap_or(0) as f64
                * column
                + 2.0 * NOTE_PADDING;
            for step in 0..=STEPS {
                let line_x = (frame.x.start
                    + inset
                    + (width - 2.0 * inset) * f64::from(step) / f64::from(STEPS))
                .floor();
                for before in [0.0, 1.0, 0.5, 0.25, 0.75] {
                    let left =
                        (line_x - before * (length - 1.0)).min(MARGIN + span - length).max(MARGIN);
                    let area = self
                        .lowest(left..left + length, lines.len() as f64 * NOTE_LINE + NOTE_PADDING);
                    let callout =
                        Callout { lines: lines.clone(), area, line_x, frame: frame.clone() };
                    let cost = self.cost(&callout);
                    if best.as_ref().is_none_or(|(least, _)| cost < *least) {
                        best = Some((cost, callout));
                    }
                }
            }
        }
        self.callouts.extend(best.map(|(_, callout)| callout));
    }

    /// The lowest free area of this height.
    fn lowest(&self, x: Range<f64>, height: f64) -> Area {
        let pixels =
            (x.start - CLEARANCE) as usize..((x.end + CLEARANCE) as usize).min(self.skyline.len());
        let mut start = self.skyline[pixels].iter().copied().fold(0.0, f64::max) + CLEARANCE;
        let mut others = Vec::from_iter(
            self.callouts
                .iter()
                .map(|it| &it.area)
                .filter(|it| overlap(&it.x, &x, 2.0 * CLEARANCE)),
        );
        others.sort_by(|a, b| a.height.start.total_cmp(&b.height.start));
        for other in others {
            if overlap(&other.height, &(start..start + height), CLEARANCE) {
                start = other.height.end + CLEARANCE;
            }
        }
        Area { x, height: start..start + height }
    }

    fn cost(&self, callout: &Callout) -> f64 {
        let crosses = |line: &Callout, area: &Area| {
            overlap(&(line.line_x..line.line_x + 1.0), &area.x, 2.5)
                && overlap(&(line.frame.height.end..line.area.height.start), &area.height, 0.0)
        };
        let labels = self.labels.iter().filter(|label| crosses(callout, label)).count();
        let meets = |other: &&Callout| {
            crosses(callout, &other.area)
                || crosses(other, &callout.area)
                || (other.line_x - callout.line_x).abs() < CLEARANCE
        };
        (callout.area.height.start - callout.frame.height.end)
            + CROSSED_LABEL * labels as f64
            + CROSSED_NOTE * self.callouts.iter().filter(meets).count() as f64
            + ADDED_LINE * callout.lines.len() as f64
            + ADDED_PIXEL * (callout.area.height.end - self.height()).max(0.0)
    }
}
