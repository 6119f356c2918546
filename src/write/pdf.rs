//! A PDF of one page, with vector shapes and text that can be selected.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use indexmap::IndexMap;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use skrifa::raw::types::Tag;
use skrifa::{GlyphId, MetadataProvider};
use subsetter::GlyphRemapper;

use super::fonts::{self, Face};
use crate::color::Color;
use crate::error::{Error, ErrorKind, Result};
use crate::label::{GLYPH_WIDTH, fitting};
use crate::layout::{DrawList, Patch, Text};

/// As in CSS.
const POINTS_PER_PIXEL: f32 = 0.75;

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// A font, and those of its glyphs that the page has.
struct Embedded<'a> {
    face: Face<'a>,
    remapper: GlyphRemapper,
    /// A character's code is its place here, counted from 1. Text is extracted by these codes, so
    /// characters that share a glyph, as all that the font lacks do, must not share one.
    glyphs: IndexMap<char, Glyph, ahash::RandomState>,
}

#[derive(Clone, Copy)]
struct Glyph {
    /// In the subset.
    number: u16,
    advance: f32,
}

struct Page<'a> {
    content: Content,
    fonts: Vec<Embedded<'a>>,
    height: f32,
    background: Color,
}

pub fn render(list: &DrawList) -> Result<Vec<u8>> {
    let embedded =
        |face| Embedded { face, remapper: GlyphRemapper::new(), glyphs: IndexMap::default() };
    let mut page = Page {
        content: Content::new(),
        fonts: fonts::faces(list).into_iter().map(embedded).collect(),
        height: list.height as f32,
        background: list.page.color,
    };
    page.draw(list);

    let (mut pdf, mut last_id) = (Pdf::new(), Ref::new(1));
    let [catalog, pages, only_page, contents, info] = std::array::from_fn(|_| last_id.bump());
    let mut font_ids = Vec::new();
    for (index, font) in page.fonts.iter().enumerate().filter(|(_, font)| !font.glyphs.is_empty()) {
        font_ids.push((format!("F{index}"), font.embed(index, &mut pdf, &mut last_id)?));
    }
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([only_page]).count(1);
    pdf.document_info(info)
        .title(TextStr(&list.title))
        .subject(TextStr(&list.description))
        .producer(TextStr("flamesmith"));
    let [width, height] = [list.width, list.height].map(|length| length as f32 * POINTS_PER_PIXEL);
    let mut writer = pdf.page(only_page);
    writer.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(contents);
    writer
        .resources()
        .fonts()
        .pairs(font_ids.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
    drop(writer);
    pdf.stream(contents, &deflated(&page.content.finish())).filter(Filter::FlateDecode);
    Ok(pdf.finish())
}

impl Page<'_> {
    fn draw(&mut self, list: &DrawList) {
        self.content.transform([POINTS_PER_PIXEL, 0.0, 0.0, POINTS_PER_PIXEL, 0.0, 0.0]);
        self.patches(
            list.background.map(|it| it.patch([0.0, 0.0, list.width, list.height])).as_slice(),
        );
        self.patches(&list.patches);
        list.texts.iter().chain(&list.notes).for_each(|text| self.text(text, GLYPH_WIDTH));
        for frame in &list.rectangles {
            self.patch(frame.area);
            match list.stroke.map(parts) {
                Some([red, green, blue]) => {
                    self.content.set_stroke_rgb(red, green, blue).fill_nonzero_and_stroke()
                }
                None => self.content.fill_nonzero(),
            };
            frame.label.iter().for_each(|label| self.text(label, list.label_font.column));
        }
        self.patches(&list.leaders);
    }

    fn patches(&mut self, patches: &[Patch]) {
        for &patch in patches {
            self.patch(patch);
            self.content.fill_nonzero();
        }
    }

    /// Transparency is mixed in here, as many publishers refuse a PDF that has any.
    fn patch(&mut self, Patch { x, y, width, height, fill, opacity, .. }: Patch) {
        let [own, page] = [fill, self.background].map(parts);
        let [red, green, blue] =
            [0, 1, 2].map(|part| page[part] + (own[part] - page[part]) * opacity);
        self.content.set_fill_rgb(red, green, blue).rect(
            x as f32,
            self.height - (y + height) as f32,
            width as f32,
            height as f32,
        );
    }

    /// A text that is wider than its columns is squeezed into them.
    fn text(&mut self, text: &Text, column_width: f64) {
        let preferred = [2, usize::from(text.is_bold), 0];
        let glyphs = Vec::from_iter(text.text.chars().map(|character| {
            let found = preferred
                .iter()
                .find_map(|&index| Some((index, self.fonts.get(index)?.face.glyph(character)?)));
            let (index, glyph) = found.unwrap_or((0, GlyphId::NOTDEF));
            let (code, advance) = self.fonts[index].add(character, glyph);
            (index, code, advance)
        }));
        let natural = glyphs.iter().map(|glyph| glyph.2).sum::<f32>() / 1000.0;
        let squeeze =
            ((fitting::columns(&text.text) as f64 * column_width) as f32 / natural).min(1.0);
        let [red, green, blue] = parts(text.color);
        self.content.begin_text().set_fill_rgb(red, green, blue);
        self.content.set_text_matrix([
            squeeze,
            0.0,
            0.0,
            1.0,
            text.x as f32,
            self.height - text.y as f32,
        ]);
        for run in glyphs.chunk_by(|a, b| a.0 == b.0) {
            self.content.set_font(Name(format!("F{}", run[0].0).as_bytes()), text.size as f32);
            self.content
                .show(Str(&Vec::from_iter(run.iter().flat_map(|glyph| glyph.1.to_be_bytes()))));
        }
        self.content.end_text();
    }
}

impl Embedded<'_> {
    /// Returns the character's code and its advance. Once the codes run out, it is the one for no character.
    fn add(&mut self, character: char, glyph: GlyphId) -> (u16, f32) {
        let entry = self.glyphs.entry(character);
        let Ok(code) = u16::try_from(entry.index() + 1) else { return (0, 0.0) };
        let glyph = entry.or_insert_with(|| Glyph {
            number: self.remapper.remap(glyph.to_u32() as u16),
            advance: self.face.advance(glyph),
        });
        (code, glyph.advance)
    }

    fn coded(&self) -> impl Iterator<Item = (u16, (&char, &Glyph))> {
        (1..=u16::MAX).zip(&self.glyphs)
    }

    /// The CMap from codes to glyphs.
    fn encoding(&self) -> String {
        let pairs = Vec::from_iter(
            self.coded().map(|(code, (_, glyph))| format!("<{code:04X}> {}\n", glyph.number)),
        );
        // The format allows no more in one block.
        let blocks = pairs
            .chunks(100)
            .map(|block| format!("{} begincidchar\n{}endcidchar\n", block.len(), block.concat()));
        format!(
            "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
             /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> def\n\
             /CMapName /Glyphs def\n/CMapType 1 def\n\
             1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n\
             {}endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n",
            String::from_iter(blocks)
        )
    }
    /// Writes the glyphs that are used as a font of their own, and returns that.
    fn embed(&self, index: usize, pdf: &mut Pdf, last_id: &mut Ref) -> Result<Ref> {
        let [whole, glyphs, descriptor, file, characters] = std::array::from_fn(|_| last_id.bump());
        let subset = subsetter::subset(self.face.data, 0, &self.remapper).map_err(|cause| {
            Error::new(ErrorKind::Malformed, format!("the font cannot be embedded: {cause}"))
        })?;
        let is_truetype = self.face.font.table_data(Tag::new(b"glyf")).is_some();
        let name = format!("SUBSE{}+Face{index}", char::from(b'A' + index as u8));
        let name = Name(name.as_bytes());
        let is_identity = self.coded().all(|(code, (_, glyph))| code == glyph.number);
        let encoding = (!is_identity).then(|| last_id.bump());
        if let Some(encoding) = encoding {
            pdf.cmap(encoding, self.encoding().as_bytes())
                .name(Name(b"Glyphs"))
                .system_info(IDENTITY);
        }
        let mut font = pdf.type0_font(whole);
        font.base_font(name);
        match encoding {
            Some(encoding) => font.encoding_cmap(encoding),
            None => font.encoding_predefined(Name(b"Identity-H")),
        };
        font.descendant_font(glyphs).to_unicode(characters);
        drop(font);

        let mut font = pdf.cid_font(glyphs);
        font.subtype(if is_truetype { CidFontType::Type2 } else { CidFontType::Type0 });
        font.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        if is_truetype {
            font.cid_to_gid_map_predefined(Name(b"Identity"));
        }
        let mut advances = vec![0.0; self.remapper.num_gids().into()];
        self.glyphs.values().for_each(|glyph| advances[usize::from(glyph.number)] = glyph.advance);
        font.widths().consecutive(0, advances);
        drop(font);

        let metrics = self
            .face
            .font
            .metrics(skrifa::instance::Size::new(1000.0), skrifa::instance::LocationRef::default());
        let bounds = metrics.bounds.unwrap_or_default();
        let mut about = pdf.font_descriptor(descriptor);
        about.name(name).flags(FontFlags::SYMBOLIC).bbox(Rect::new(
            bounds.x_min,
            bounds.y_min,
            bounds.x_max,
            bounds.y_max,
        ));
        about
            .italic_angle(0.0)
            .ascent(metrics.ascent)
            .descent(metrics.descent)
            .cap_height(metrics.cap_height.unwrap_or(metrics.ascent))
            .stem_v(80.0);
        if is_truetype {
            about.font_file2(file)
        } else {
            about.font_file3(file)
        };
        drop(about);

        let packed = deflated(&subset);
        let mut stream = pdf.stream(file, &packed);
        stream.filter(Filter::FlateDecode);
        if is_truetype {
            stream.pair(Name(b"Length1"), subset.len() as i32)
        } else {
            stream.pair(Name(b"Subtype"), Name(b"OpenType"))
        };
        drop(stream);

        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.coded().for_each(|(code, (&character, _))| map.pair(code, character));
        pdf.cmap(characters, &map.finish());
        Ok(whole)
    }
}

fn parts(color: Color) -> [f32; 3] {
    color.rgb().map(|part| f32::from(part) / 255.0)
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any bytes")
}
