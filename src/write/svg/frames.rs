//! The frames of a picture, streamed out one by one instead of being built as elements.

use std::collections::hash_map::DefaultHasher;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use ahash::AHashMap;
use svg::node::{Node, NodeDefaultHash, Text};

use super::paint::Painter;
use crate::color::FADED_OPACITY;
use crate::layout::{LABEL_INSET, Scene};

#[derive(Clone, Debug)]
pub struct Frames(pub Arc<Scene>);

impl fmt::Display for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = &self.0.style;
        let painter = Painter::new(style);
        let (height, baseline) = (Pixels(style.bar_height()), style.baseline());
        let faded_ink = painter.page(|page| page.text).to_string();
        let mut paints = AHashMap::new();
        for frame in self.0.rectangles() {
            let (fill, ink) = paints.entry(frame.shade).or_insert_with(|| {
                let fill = painter.fill(frame.shade);
                (fill.to_string(), fill.ink().to_string())
            });
            let (x, y, width) = (Pixels(frame.x), Pixels(frame.y), Pixels(frame.width));
            write!(f, "<g><title>{}</title>", Text::new(frame.tooltip))?;
            write!(f, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {fill}"#)?;
            if frame.faded {
                write!(f, r#" fill-opacity="{FADED_OPACITY}""#)?;
            }
            let Some(label) = frame.label else {
                f.write_str("/></g>\n")?;
                continue;
            };
            f.write_str(r#" rx="2"/>"#)?;
            let ink = if frame.faded { &faded_ink } else { ink };
            // A fallback font can be wider than its columns, so such a label is clipped as well.
            if label.chars().all(|character| character.is_ascii() || character == '…') {
                let (x, y) = (Pixels(frame.x + LABEL_INSET), Pixels(frame.y + baseline));
                writeln!(f, r#"<text x="{x}" y="{y}" {ink}>{}</text></g>"#, Text::new(label))?;
            } else {
                write!(f, r#"<svg x="{x}" y="{y}" width="{width}" height="{height}">"#)?;
                writeln!(
                    f,
                    r#"<text x="{LABEL_INSET}" y="{baseline}" {ink}>{}</text></svg></g>"#,
                    Text::new(label)
                )?;
            }
        }
        Ok(())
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
