//! The fonts of a PNG or a PDF: the user's if there is one, and DejaVu Sans Mono for what that lacks.

use std::collections::BTreeSet;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::layout::DrawList;

/// One font file, or the first font of a collection.
pub struct Face<'a> {
    pub data: &'a [u8],
    pub font: FontRef<'a>,
}

impl<'a> Face<'a> {
    pub fn new(data: &'a [u8]) -> Result<Self> {
        let font = FontRef::from_index(data, 0).ok();
        let font = font
            .filter(|font| font.charmap().has_map() && font.outline_glyphs().format().is_some());
        let invalid = || {
            Error::new(
                ErrorKind::UnknownFormat,
                "this is no TrueType or OpenType font with outlines",
            )
        };
        Ok(Self { data, font: font.ok_or_else(invalid)? })
    }

    pub fn glyph(&self, character: char) -> Option<GlyphId> {
        self.font.charmap().map(character).filter(|glyph| glyph.to_u32() > 0)
    }

    /// In thousandths of the font's size.
    pub fn advance(&self, glyph: GlyphId) -> f32 {
        self.font
            .glyph_metrics(Size::new(1000.0), LocationRef::default())
            .advance_width(glyph)
            .unwrap_or(0.0)
    }
}

/// The regular font, the bold one, and then any of the user's.
pub fn faces(list: &DrawList) -> Vec<Face<'_>> {
    let own = list.label_font.file.as_ref().map(|file| &file.0[..]);
    let files = [dejavu::sans_mono::regular(), dejavu::sans_mono::bold()].into_iter().chain(own);
    files.filter_map(|data| Face::new(data).ok()).collect()
}

/// Says so if some characters of a picture are in none of the fonts.
pub fn lacking(list: &DrawList) -> Option<Warning> {
    let labels = list.rectangles.iter().flat_map(|frame| &frame.label);
    let texts = labels.chain(&list.texts).chain(&list.notes);
    let (mut characters, faces) =
        (BTreeSet::from_iter(texts.flat_map(|it| it.text.chars())), faces(list));
    characters.retain(|&character| faces.iter().all(|face| face.glyph(character).is_none()));
    characters.first()?;
    let warning = Warning::advice(format!(
        "the font lacks characters such as {}",
        String::from_iter(characters.iter().take(5))
    ));
    Some(warning.with_hint(phrase!["name one that has them with ", Setting::Font]))
}
