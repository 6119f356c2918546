//! The frames of a picture, streamed out one by one instead of being built as elements.

use std::collections::BTreeMap;
use std::collections::hash_map::DefaultHasher;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use quick_xml::escape::{escape, partial_escape};
use svg::node::{Node, NodeDefaultHash};

use super::Interactivity;
use super::paint::Painter;
use crate::color::FADED_OPACITY;
use crate::layout::{LABEL_INSET, Rectangle, Scene, Style};

/// In a crowded chart, the picture that the viewer replaces has the narrower frames as one path for
/// each colour. They look the same, and only lack their tooltips.
const SLIVER_PIXELS: f64 = 12.0;

#[derive(Clone, Debug)]
pub struct Frames(pub Arc<Scene>, pub Interactivity);

impl fmt::Display for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = &self.0.style;
        let painter = Painter::new(style);
        let stroke =
            style.stroke_color.map(|color| format!(r#" stroke="{color}""#)).unwrap_or_default();
        let (mut paints, mut ids, mut line) = (AHashMap::new(), AHashSet::new(), Line::default());
        let is_crowded = self.1 == Interactivity::Interactive && self.0.is_crowded_chart();
        let mut slivers = BTreeMap::<String, Outline>::new();
        for frame in self.0.rectangles() {
            let (fill, ink) = paints.entry((frame.shade, frame.faded)).or_insert_with(|| {
                let [fill, ink] = painter.frame(frame.shade, frame.faded);
                let is_sheer = style.opacity(frame.faded) < 1.0;
                let opacity = if is_sheer {
                    format!(r#" fill-opacity="{FADED_OPACITY}""#)
                } else {
                    String::new()
                };
                (format!(" {fill}{stroke}{opacity}"), format!(" {ink}"))
            });
            if is_crowded
                && frame.width < SLIVER_PIXELS
                && frame.label.is_none()
                && frame.attributes.is_none()
            {
                slivers.entry(fill.clone()).or_default().add(&frame, style.bar_height());
                continue;
            }
            let link = frame.attributes.map(|given| &given.link).filter(|link| !link.is_empty());
            // Only the first frame of a name can have its id.
            let given = frame.attributes.into_iter().flat_map(|given| &given.frame);
            line.markup("<g")
                .attributes(given.filter(|&(name, value)| name != "id" || ids.insert(value)));
            line.markup("><title>").text(&frame.tooltip).markup("</title>");
            if let Some(link) = link {
                line.markup("<a").attributes(link.iter()).markup(">");
            }
            line.shapes(&frame, style, fill, ink);
            f.write_str(&line.markup(if link.is_some() { "</a></g>\n" } else { "</g>\n" }).0)?;
            line.0.clear();
        }
        slivers
            .iter()
            .try_for_each(|(fill, outline)| writeln!(f, r#"<path d="{}"{fill}/>"#, outline.0))
    }
}

/// The path data of some rectangles.
#[derive(Default)]
struct Outline(String);

impl Outline {
    fn add(&mut self, frame: &Rectangle, height: f64) {
        let steps = [
            ("M", frame.x),
            (" ", frame.y),
            ("h", frame.width),
            ("v", height),
            ("h-", frame.width),
        ];
        for (command, length) in steps {
            self.0.push_str(command);
            push_pixels(&mut self.0, length);
        }
        self.0.push('z');
    }
}

/// The markup of one frame. `write!` would take most of the time of a small picture.
#[derive(Default)]
struct Line(String);

impl Line {
    fn markup(&mut self, markup: &str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.markup(&partial_escape(text))
    }

    fn attributes<'a>(
        &mut self,
        pairs: impl Iterator<Item = (&'a String, &'a String)>,
    ) -> &mut Self {
        pairs.fold(self, |line, (name, value)| {
            line.markup(" ").markup(name).markup("=\"").markup(&escape(value)).markup("\"")
        })
    }

    fn lengths(&mut self, lengths: &[f64]) -> &mut Self {
        for (start, &length) in
            [" x=\"", " y=\"", " width=\"", " height=\""].into_iter().zip(lengths)
        {
            push_pixels(&mut self.markup(start).0, length);
            self.markup("\"");
        }
        self
    }

    /// A frame's rectangle and its label.
    fn shapes(&mut self, frame: &Rectangle, style: &Style, fill: &str, ink: &str) -> &mut Self {
        let place = [frame.x, frame.y, frame.width, style.bar_height()];
        self.markup("<rect").lengths(&place).markup(fill);
        let Some(label) = &frame.label else { return self.markup("/>") };
        self.markup(r#" rx="2"/>"#);
        // A fallback font can be wider than its columns, so such a label is clipped as well.
        let is_clipped = !label.trim_end_matches('…').is_ascii() || style.clips_labels();
        let (x, y) = if is_clipped { (0.0, 0.0) } else { (frame.x, frame.y) };
        if is_clipped {
            self.markup("<svg").lengths(&place).markup(">");
        }
        self.markup("<text")
            .lengths(&[x + LABEL_INSET, y + style.baseline()])
            .markup(ink)
            .markup(">");
        self.text(label).markup(if is_clipped { "</text></svg>" } else { "</text>" })
    }
}

impl Node for Frames {
    fn get_name(&self) -> &str {
        "g"
    }
}

impl NodeDefaultHash for Frames {
    fn default_hash(&self, state: &mut DefaultHasher) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// A length that is not negative, with at most two decimals.
pub fn pixels(length: f64) -> String {
    let mut text = String::new();
    push_pixels(&mut text, length);
    text
}

fn push_pixels(text: &mut String, length: f64) {
    let hundredths = (length * 100.0).round() as u64;
    text.push_str(itoa::Buffer::new().format(hundredths / 100));
    let digits =
        [hundredths / 10 % 10, hundredths % 10].map(|digit| char::from(b'0' + digit as u8));
    match digits {
        ['0', '0'] => {}
        [tenths, '0'] => text.extend(['.', tenths]),
        _ => text.extend(['.', digits[0], digits[1]]),
    }
}
