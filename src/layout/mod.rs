//! From a labelled tree to a [`DrawList`]: within its height, and with its call-outs.

mod axis;
mod bars;
mod callouts;
mod draw_list;
mod fit;
mod header;
mod overlay;
mod place;
mod shapes;

pub use axis::TICK_SPACING;
pub use bars::{Bar, bars};
pub use draw_list::{DrawList, LabelFont, Patch, Rectangle, Text};
pub use place::MAX_BLOCK_SHARE;

use self::callouts::{Area, Space};

use self::fit::Fit;
use self::header::{AXIS_HEIGHT, Header, RULE_OPACITY};
use self::shapes::{Emphasis, FramePaints};
use crate::color::Background;
use crate::error::{Error, ErrorKind, Result, Setting, phrase};
use crate::label::{Face, LabeledTree, Placed, Role, Wording, annotations, fitting, own_code};
use crate::model::Weight;
pub use crate::tree::BarId;
use crate::tree::Shape;

/// The space around the frames, in pixels.
pub const MARGIN: f64 = 10.0;
/// The space between a frame's sides and its label.
pub const LABEL_INSET: f64 = 3.0;
/// The space that a frame leaves to its right, if it is at least four times as wide.
pub const GAP: f64 = 0.5;
/// The root, a row of folded frames, and one that says something.
const LEAST_ROWS: u32 = 3;
/// The room for the dots that show where calls were cut off.
const CUT_HEIGHT: f64 = 5.0;
/// The heights that a folded picture and an outline keep to, with rows of the usual height.
const FOLDED_HEIGHT: f64 = 520.0;
const OUTLINE_HEIGHT: f64 = 320.0;
const USUAL_ROW_HEIGHT: f64 = 16.0;
/// The share of a row that a strip leaves free above it, and below it.
pub const STRIP_INSET: f64 = 0.125;
/// The size of its label, as a share of the others'.
pub const STRIP_FONT_SHARE: f64 = 0.8;
/// A frame of fewer pixels belongs to a thin tower.
pub const THIN_PIXELS: f64 = 45.0;
const CUT_NOTE: &str = "dots stand for deeper calls";
/// In a chart of more frames than this, those of fewer pixels than that are slivers.
const CROWD: usize = 5_000;
const SLIVER_PIXELS: f64 = 12.0;

/// A picture while its frames are being fitted.
struct Layout<'a> {
    labeled: &'a LabeledTree,
    /// The pixels between the margins, and those of a row.
    span: f64,
    row_height: f64,
    placed: Vec<Placed>,
    /// The indices of the frames whose callees were cut off.
    cut: Vec<usize>,
}

pub fn lay_out(labeled: &LabeledTree) -> Result<DrawList> {
    let (tree, style) = (&labeled.tree, &labeled.style);
    let span = f64::from(style.picture_width()) - 2.0 * MARGIN;
    let mut placed = place::place(tree, labeled.zoom, span, style.min_width);
    if tree.has_panels() {
        // The root only holds the two together.
        placed.remove(0);
        placed.iter_mut().for_each(|item| item.row -= 1);
    }
    let mut layout =
        Layout { labeled, span, row_height: style.frame_height().into(), placed, cut: Vec::new() };
    let space = match (style.max_height, labeled.folding.as_ref().filter(|_| labeled.is_folded)) {
        (Some(limit), _) => layout.fit_height(limit.into())?,
        (None, None) => layout.find_space(),
        (None, Some(folding)) => {
            let usual = if folding.is_outline { OUTLINE_HEIGHT } else { FOLDED_HEIGHT };
            // Call-outs may need more than the usual height, which nobody has asked for.
            let limit = usual * (layout.row_height / USUAL_ROW_HEIGHT).max(1.0);
            layout.fit_height(limit).or_else(|_| layout.fit_height(f64::INFINITY))?
        }
    };
    Ok(layout.draw(&space))
}

impl<'a> Layout<'a> {
    fn header(&self, has_cuts: bool) -> Header<'a> {
        let LabeledTree { tree, style, title, verdict, legend, measure, .. } = self.labeled;
        let mut notes = self.labeled.static_notes();
        notes.extend((has_cuts && style.caption.is_none()).then(|| CUT_NOTE.to_owned()));
        let mut header = Header::new(
            style,
            self.span,
            title,
            &[&style.subtitle, verdict],
            &notes.join(" · "),
            legend,
        );
        if matches!(tree.shape, Shape::Chart { .. }) {
            header.add_axis(axis::ticks(measure, tree.nodes[0].start, tree.total(), self.span));
        }
        header
    }

    fn rows(&self) -> u32 {
        self.placed.iter().map(|item| item.row + 1).max().unwrap_or(1)
    }

    /// The rows up to the last that has a label or a mark, and one more. Thin towers don't count.
    fn telling_rows(&self) -> u32 {
        let is_telling = |item: &&Placed| {
            item.count == 1 && self.extent(item).1 >= THIN_PIXELS || self.is_pointed_at(item.node)
        };
        let last = self.placed.iter().filter(is_telling).map(|item| item.row).max().unwrap_or(0);
        if self.labeled.is_folded { self.rows().min(last + 2) } else { self.rows() }
    }

    fn is_pointed_at(&self, node: usize) -> bool {
        let LabeledTree { tree, frame_styles, is_highlighted, callouts, .. } = self.labeled;
        is_highlighted[node]
            || frame_styles[tree.nodes[node].frame as usize].mark.is_some()
            || callouts.iter().any(|callout| callout.node == node)
    }

    /// Gives up rows until the picture is within its height. It is as before if that fails.
    fn fit_height(&mut self, limit: f64) -> Result<Space> {
        let (space, wanted_rows) = (self.find_space(), self.telling_rows());
        if wanted_rows == self.rows()
            && self.header(false).height + space.height() + MARGIN <= limit
        {
            return Ok(space);
        }
        let (all, room) = (self.placed.clone(), limit - self.header(true).height - MARGIN);
        let most_rows = (((room - CUT_HEIGHT) / self.row_height) as u32).min(wanted_rows);
        let least_rows = LEAST_ROWS.min(wanted_rows);
        for rows in (least_rows..=most_rows).rev() {
            self.placed = all.clone();
            self.cut = self.fit(rows);
            let space = self.find_space();
            if space.height() <= room {
                return Ok(space);
            }
        }
        (self.placed, self.cut) = (all, Vec::new());
        let (what, hint) = match most_rows < least_rows {
            true => (
                "the heading",
                phrase![
                    "raise it, or leave lines out with ",
                    Setting::NoLegend,
                    ", ",
                    Setting::Caption,
                    " '' or ",
                    Setting::Title,
                    " ''"
                ],
            ),
            false => ("the call-outs", "raise it, widen the picture, or shorten them".into()),
        };
        let message =
            phrase![Setting::MaxHeight, " {limit} leaves no room for frames beside {what}"];
        Err(Error::new(ErrorKind::Mismatch, message).with_hint(hint))
    }

    fn fit(&mut self, rows: u32) -> Vec<usize> {
        let (tree, frame_styles) = (&self.labeled.tree, &self.labeled.frame_styles);
        let marks = (0..=u8::MAX).take(self.labeled.style.marks.len());
        let widest = marks.filter_map(|mark| {
            annotations::widest(tree, self.labeled.zoom, |frame| {
                frame_styles[frame].mark == Some(mark)
            })
        });
        let heaviest_own =
            self.labeled.heaviest_own.iter().filter(|_| self.labeled.is_folded).filter_map(
                |name| {
                    let is_its = Vec::from_iter(
                        tree.frames
                            .iter()
                            .map(|it| own_code::definer_of(tree, it).as_ref() == Some(name)),
                    );
                    annotations::widest(tree, self.labeled.zoom, |frame| is_its[frame])
                },
            );
        let pointed_at = self.labeled.callouts.iter().map(|callout| callout.node).chain(widest);
        let least_width = (THIN_PIXELS / self.scale()).ceil() as Weight;
        let heaviest_own = heaviest_own.filter(|&node| tree.nodes[node].width >= least_width);
        let essential = Vec::from_iter(pointed_at.chain(heaviest_own).chain([self.labeled.zoom]));
        let is_marked = |node: usize| {
            self.labeled.is_highlighted[node]
                || frame_styles[tree.nodes[node].frame as usize].mark.is_some()
        };
        let may_fold = !matches!(tree.shape, Shape::Chart { .. });
        Fit { rows, least_width, is_marked: &is_marked, essential: &essential, may_fold }
            .apply(&mut self.placed)
    }

    fn area_of(&self, item: &Placed) -> Area {
        let ((x, width), row_height) = (self.extent(item), self.row_height);
        let start = f64::from(item.row) * row_height;
        Area { x: x..x + width, height: start..start + row_height }
    }

    /// The pixels that a weight of 1 has.
    fn scale(&self) -> f64 {
        self.span / self.labeled.tree.nodes[self.labeled.zoom].width as f64
    }

    /// Its left edge and its width.
    fn extent(&self, item: &Placed) -> (f64, f64) {
        let LabeledTree { tree, style, zoom, .. } = self.labeled;
        if item.node < *zoom {
            return (MARGIN, self.span);
        }
        let start = tree.nodes[item.node].start - tree.nodes[*zoom].start;
        // Only a chart draws what is narrower, so that a short burst is not taken for a gap.
        let least = style.min_width.pixels(self.span).min(1.0);
        (MARGIN + start as f64 * self.scale(), (item.width as f64 * self.scale()).max(least))
    }

    /// The width of a label's columns.
    fn column(&self) -> Option<f64> {
        Some(self.labeled.style.font_size()? * self.labeled.style.glyph_width)
    }

    fn face(&self, item: &Placed, wording: &mut Wording) -> Face<'a> {
        let room =
            self.column().map(|it| ((self.extent(item).1 - 2.0 * LABEL_INSET) / it) as usize);
        self.labeled.face(item, room, wording)
    }

    /// Where the frames are, and where that leaves room for the call-outs.
    fn find_space(&self) -> Space {
        let LabeledTree { tree, callouts, .. } = self.labeled;
        if callouts.is_empty() {
            let height = 0.0..f64::from(self.rows()) * self.row_height;
            return Space::new(1.0, [Area { x: 0.0..1.0, height }].into_iter(), Vec::new());
        }
        let mut wording = Wording::default();
        let labels = self.placed.iter().filter_map(|item| {
            let length =
                fitting::columns(&self.face(item, &mut wording).label?) as f64 * self.column()?;
            let Area { x, height } = self.area_of(item);
            Some(Area { x: x.start..x.start + LABEL_INSET + length, height })
        });
        let frames = self.placed.iter().map(|item| self.area_of(item));
        let mut space = Space::new(self.span + 2.0 * MARGIN, frames, labels.collect());
        for annotations::Callout { node, text, .. } in callouts {
            // A frame that is not drawn is pointed at through the innermost one that holds it.
            let holds =
                |item: &&Placed| (item.node..tree.nodes[item.node].end as usize).contains(node);
            let Some(holder) = self.placed.iter().rfind(holds) else { continue };
            let own = Placed {
                node: *node,
                width: tree.nodes[*node].width,
                role: Role::Frame,
                ..*holder
            };
            space.add(text, &self.area_of(&own));
        }
        space
    }

    fn draw(&self, space: &Space) -> DrawList {
        let (style, header) = (&self.labeled.style, self.header(!self.cut.is_empty()));
        let dots = if self.cut.is_empty() { 0.0 } else { CUT_HEIGHT };
        let body = space.height().max(f64::from(self.rows()) * self.row_height + dots).ceil();
        let top_of = |start: f64, height: f64| {
            header.height + if style.inverted { start } else { body - start - height }
        };
        let (mut wording, mut paints) = (Wording::default(), FramePaints::default());
        let rectangles = self.placed.iter().map(|item| {
            let y = top_of(f64::from(item.row) * self.row_height, self.row_height);
            self.rectangle(item, y, &mut wording, &mut paints)
        });
        let rules = header.rules.iter().map(|&x| {
            let area = [x, header.height - AXIS_HEIGHT, 1.0, body + AXIS_HEIGHT];
            Patch { opacity: RULE_OPACITY, ..style.ink(Emphasis::Muted).patch(area) }
        });
        let cut = self.cut.iter().map(|&index| self.area_of(&self.placed[index]));
        let page = style.paint(|mode| style.page(mode).background);
        DrawList {
            width: self.span + 2.0 * MARGIN,
            height: header.height + body + MARGIN,
            title: self.labeled.title.clone(),
            description: self.labeled.description(),
            metadata: style.notes.clone(),
            page,
            label_font: LabelFont {
                family: style.font_family.clone(),
                file: style.font.clone(),
                size: style.font_size().unwrap_or(0.0),
                column: style.glyph_width,
                may_overflow: style.clips_labels(),
            },
            stroke: style.stroke_color,
            background: (style.background != Background::Transparent).then_some(page),
            texts: header.texts.clone(),
            patches: header.swatches.iter().copied().chain(rules).collect(),
            rectangles: rectangles.collect(),
            leaders: overlay::leaders(style, cut, &space.callouts, top_of),
            notes: overlay::notes(style, &space.callouts, top_of),
        }
    }

    fn rectangle(
        &self,
        item: &Placed,
        y: f64,
        wording: &mut Wording,
        paints: &mut FramePaints,
    ) -> Rectangle {
        let (style, (x, width)) = (&self.labeled.style, self.extent(item));
        let Face { shade, faded, is_strip, label, tooltip, attributes } = self.face(item, wording);
        let inset = if is_strip { (self.row_height * STRIP_INSET).round() } else { 0.0 };
        let [fill, ink] = paints.of(style, shade, faded);
        let width = if width >= 4.0 * GAP { width - GAP } else { width };
        let is_crowded =
            matches!(self.labeled.tree.shape, Shape::Chart { .. }) && self.placed.len() > CROWD;
        Rectangle {
            area: Patch {
                radius: if label.is_some() { 2.0 } else { 0.0 },
                opacity: style.opacity(faded),
                ..fill.patch([x, y + inset, width, style.bar_height() - 2.0 * inset])
            },
            is_sliver: is_crowded
                && width < SLIVER_PIXELS
                && label.is_none()
                && attributes.is_none(),
            label: label.zip(style.font_size()).map(|(text, size)| {
                let (x, y) = (x + LABEL_INSET, y + style.baseline());
                let size = if is_strip { (size * STRIP_FONT_SHARE).round() } else { size };
                Text { text, x, y, size, is_bold: false, color: ink.color, in_dark: ink.in_dark }
            }),
            tooltip,
            attributes: attributes.cloned().map(Box::new),
        }
    }
}
