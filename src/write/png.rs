//! A PNG: the static SVG, drawn by resvg with a font that is built in.

use std::sync::Arc;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

use super::svg;
use crate::error::{Error, ErrorKind, Result, Setting, phrase};
use crate::label::FontFile;
use crate::layout::DrawList;
use crate::limits::MAX_PNG_PIXELS;

/// Draws `list` with `scale` pixels for each of its own, and returns the file's bytes.
pub fn render(list: DrawList, scale: f32) -> Result<Vec<u8>> {
    let [width, height] =
        [list.width, list.height].map(|length| (length * f64::from(scale)).ceil() as u32);
    let too_large = |cause: &dyn std::fmt::Display| {
        Error::new(
            ErrorKind::TooLarge,
            format!("cannot draw a PNG of {width} by {height} pixels: {cause}"),
        )
        .with_hint(phrase![
            "lower ",
            Setting::Scale,
            " or ",
            Setting::FrameHeight,
            ", raise ",
            Setting::MinWidth,
            ", or write an SVG"
        ])
    };
    if u64::from(width) * u64::from(height) > MAX_PNG_PIXELS {
        return Err(too_large(&format!("the limit is {} million", MAX_PNG_PIXELS / 1_000_000)));
    }
    let fonts = Fonts(list.label_font.file.clone());
    let document = svg::document(list).to_string();
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree = usvg::Tree::from_str(&document, &usvg::Options::default(), &resolvers)
        .map_err(|cause| too_large(&cause))?;
    drop(document);
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| too_large(&"it is too wide"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    encode(pixels).map_err(|cause| too_large(&cause))
}

/// The pixmap's own method would work on a copy.
fn encode(pixels: Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.take_demultiplied())?;
    writer.finish().map(|()| file)
}

/// The user's font or else DejaVu Sans Mono, whichever family is asked for.
struct Fonts(Option<FontFile>);

const REGULAR: FontKey = FontKey(0);
const BOLD: FontKey = FontKey(1);
const OWN: FontKey = FontKey(2);

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(if self.0.is_some() {
            OWN
        } else if font.weight() > 500 {
            BOLD
        } else {
            REGULAR
        })
    }

    fn select_fallback(&self, _: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        (!used.contains(&REGULAR)).then_some(REGULAR)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if let Some(own) = self.0.as_ref().filter(|_| key == OWN) {
            return Some(FontData { data: own.0.clone(), index: 0 });
        }
        let file =
            if key == BOLD { dejavu::sans_mono::bold() } else { dejavu::sans_mono::regular() };
        Some(FontData { data: Arc::new(file), index: 0 })
    }
}
