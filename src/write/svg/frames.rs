//! The frames of a picture, streamed out one by one instead of being built as elements.

use std::collections::BTreeMap;
use std::collections::hash_map::DefaultHasher;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use ahash::AHashSet;
use quick_xml::escape::{escape, partial_escape};
use svg::node::{Node, NodeDefaultHash};

use crate::color::Color;
use crate::layout::{DrawList, LabelFont, Patch, Rectangle};

#[derive(Clone, Debug)]
pub struct Frames {
    pub list: Arc<DrawList>,
    /// Whether slivers are one path for each colour. They look the same, and only lack their tooltips.
    pub joins_slivers: bool,
}

impl fmt::Display for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stroke =
            self.list.stroke.map(|color| format!(r#" stroke="{color}""#)).unwrap_or_default();
        let (mut ids, mut line) = (AHashSet::new(), Line::default());
        let mut slivers = BTreeMap::<String, Outline>::new();
        for frame in &self.list.rectangles {
            let mut fill = paint(frame.area.fill, frame.area.in_dark) + &stroke;
            if frame.area.opacity < 1.0 {
                fill += &format!(r#" fill-opacity="{}""#, frame.area.opacity);
            }
            if self.joins_slivers && frame.is_sliver {
                slivers.entry(fill).or_default().add(&frame.area);
                continue;
            }
            let link =
                frame.attributes.as_ref().map(|given| &given.link).filter(|link| !link.is_empty());
            // Only the first frame of a name can have its id.
            let given = frame.attributes.iter().flat_map(|given| &given.frame);
            line.markup("<g")
                .attributes(given.filter(|&(name, value)| name != "id" || ids.insert(value)));
            line.markup("><title>").text(&frame.tooltip).markup("</title>");
            if let Some(link) = link {
                line.markup("<a").attributes(link.iter()).markup(">");
            }
            line.shapes(frame, &fill, &self.list.label_font);
            f.write_str(&line.markup(if link.is_some() { "</a></g>\n" } else { "</g>\n" }).0)?;
            line.0.clear();
        }
        slivers
            .iter()
            .try_for_each(|(fill, outline)| writeln!(f, r#"<path d="{}"{fill}/>"#, outline.0))
    }
}

fn paint(color: Color, in_dark: Option<Color>) -> String {
    let dark = in_dark.map(|dark| format!(r#" style="--dark:{dark}""#)).unwrap_or_default();
    format!(r#" fill="{color}"{dark}"#)
}

/// The path data of some rectangles.
#[derive(Default)]
struct Outline(String);

impl Outline {
    fn add(&mut self, frame: &Patch) {
        let steps = [
            ("M", frame.x),
            (" ", frame.y),
            ("h", frame.width),
            ("v", frame.height),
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
    fn shapes(&mut self, frame: &Rectangle, fill: &str, font: &LabelFont) -> &mut Self {
        let Patch { x, y, width, height, radius, .. } = frame.area;
        self.markup("<rect").lengths(&[x, y, width, height]).markup(fill);
        if radius > 0.0 {
            self.markup(" rx=\"").markup(&pixels(radius)).markup("\"");
        }
        self.markup("/>");
        let Some(label) = &frame.label else { return self };
        // A fallback font can be wider than its columns, so such a label is clipped as well.
        let is_clipped = font.may_overflow || !label.text.trim_end_matches('…').is_ascii();
        let mut start = [label.x, label.y];
        if is_clipped {
            self.markup("<svg").lengths(&[x, y, width, height]).markup(">");
            start = [label.x - x, label.y - y];
        }
        self.markup("<text").lengths(&start).markup(&paint(label.color, label.in_dark));
        if label.size != font.size {
            self.markup(" font-size=\"").markup(&pixels(label.size)).markup("\"");
        }
        self.markup(">");
        self.text(&label.text).markup(if is_clipped { "</text></svg>" } else { "</text>" })
    }
}

impl Node for Frames {
    fn get_name(&self) -> &str {
        "g"
    }
}

impl NodeDefaultHash for Frames {
    fn default_hash(&self, state: &mut DefaultHasher) {
        Arc::as_ptr(&self.list).hash(state);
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
