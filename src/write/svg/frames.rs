//! The frames of a picture, streamed out one by one instead of being built as elements.

use std::collections::hash_map::DefaultHasher;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use svg::node::{Node, NodeDefaultHash, Text};

use super::paint::Painter;
use crate::color::FADED_OPACITY;
use crate::layout::{LABEL_INSET, Rectangle, Scene, Style};

#[derive(Clone, Debug)]
pub struct Frames(pub Arc<Scene>);

impl fmt::Display for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = &self.0.style;
        let painter = Painter::new(style);
        let faded_ink = painter.page(|page| page.text).to_string();
        let stroke =
            style.stroke_color.map(|color| format!(r#" stroke="{color}""#)).unwrap_or_default();
        let (mut paints, mut ids) = (AHashMap::new(), AHashSet::new());
        for frame in self.0.rectangles() {
            let (fill, ink) = paints.entry(frame.shade).or_insert_with(|| {
                let fill = painter.fill(frame.shade);
                (format!("{fill}{stroke}"), fill.ink().to_string())
            });
            let link = frame.attributes.map(|given| &given.link).filter(|link| !link.is_empty());
            f.write_str("<g")?;
            // Only the first frame of a name can have its id.
            let given = frame.attributes.into_iter().flat_map(|given| &given.frame);
            attributes(f, given.filter(|&(name, value)| name != "id" || ids.insert(value)))?;
            write!(f, "><title>{}</title>", Text::new(&frame.tooltip))?;
            if let Some(link) = link {
                f.write_str("<a")?;
                attributes(f, link.iter())?;
                f.write_str(">")?;
            }
            shapes(f, &frame, style, fill, if frame.faded { &faded_ink } else { ink })?;
            f.write_str(if link.is_some() { "</a></g>\n" } else { "</g>\n" })?;
        }
        Ok(())
    }
}

fn attributes<'a>(
    f: &mut fmt::Formatter<'_>,
    mut pairs: impl Iterator<Item = (&'a String, &'a String)>,
) -> fmt::Result {
    pairs.try_for_each(|(name, value)| {
        write!(f, r#" {name}="{}""#, Text::new(value).to_string().replace('"', "&quot;"))
    })
}

/// A frame's rectangle and its label.
fn shapes(
    f: &mut fmt::Formatter<'_>,
    frame: &Rectangle,
    style: &Style,
    fill: &str,
    ink: &str,
) -> fmt::Result {
    let [x, y, width, height] = [frame.x, frame.y, frame.width, style.bar_height()].map(Pixels);
    write!(f, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {fill}"#)?;
    if frame.faded {
        write!(f, r#" fill-opacity="{FADED_OPACITY}""#)?;
    }
    let Some(label) = &frame.label else { return f.write_str("/>") };
    f.write_str(r#" rx="2"/>"#)?;
    // A fallback font can be wider than its columns, so such a label is clipped as well.
    let is_plain = label.chars().all(|character| character.is_ascii() || character == '…');
    let (label, baseline) = (Text::new(label), style.baseline());
    if is_plain && !style.clips_labels() {
        let (x, y) = (Pixels(frame.x + LABEL_INSET), Pixels(frame.y + baseline));
        write!(f, r#"<text x="{x}" y="{y}" {ink}>{label}</text>"#)
    } else {
        write!(f, r#"<svg x="{x}" y="{y}" width="{width}" height="{height}">"#)?;
        write!(f, r#"<text x="{LABEL_INSET}" y="{baseline}" {ink}>{label}</text></svg>"#)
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

/// A length that is not negative. It displays with at most two decimals.
pub struct Pixels(pub f64);

impl fmt::Display for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as u64;
        match (hundredths / 100, hundredths % 100) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, rest) if rest % 10 == 0 => write!(f, "{whole}.{}", rest / 10),
            (whole, rest) => write!(f, "{whole}.{rest:02}"),
        }
    }
}
