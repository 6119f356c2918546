//! From flags, and the files that they name, to the look of a picture.

use std::hash::BuildHasher;
use std::path::Path;

use super::args::Args;
use crate::color::{Palette, PaletteMap, Tint};
use crate::error::{Error, ErrorKind, Result};
use crate::layout::{Style, attributes};
use crate::read::side_files;

/// The file of `--cp`.
pub const PALETTE_FILE: &str = "palette.map";

impl Args {
    pub fn style(&self) -> Result<Style> {
        let (picture, default) = (&self.picture, Style::default());
        let height_for_font =
            picture.fontsize.map(|size| ((size / 0.75).ceil() as u32).max(default.frame_height));
        let palettes = [
            picture.colors,
            picture.colordiffusion.then_some(Palette::Heat),
            picture.random.then_some(Palette::Plain(Tint::Hot)),
        ];
        let attributes = |path: &Path| {
            attributes::parse(&side_files::text(path)?)
                .map_err(|error| error.in_file(path.display()))
        };
        Ok(Style {
            title: picture.title.clone(),
            subtitle: picture.subtitle.clone().unwrap_or_default(),
            remarks: picture.notes.clone().unwrap_or_default(),
            name_type: picture.nametype.clone().unwrap_or_default(),
            font_family: picture.fonttype.clone(),
            font_size: picture.fontsize,
            glyph_width: picture.fontwidth.unwrap_or(default.glyph_width),
            width: picture.width,
            frame_height: picture.height.or(height_for_font).unwrap_or(default.frame_height),
            min_width: picture.minwidth.unwrap_or(default.min_width),
            count_name: picture.countname.clone(),
            inverted: picture.inverted,
            theme: picture.theme,
            background: picture.bgcolors.unwrap_or_default(),
            legend: !picture.no_legend,
            highlight: picture.highlight.clone(),
            palette: palettes.into_iter().flatten().next().unwrap_or_default(),
            seed: if picture.random {
                std::hash::RandomState::new().hash_one(()).to_string()
            } else {
                String::new()
            },
            palette_map: picture.cp.then(palette_map).transpose()?,
            negate: self.comparison.negate,
            text_color: picture.uicolor,
            highlight_color: picture.search_color,
            stroke_color: picture.stroke_color.and_then(|stroke| stroke.0),
            attributes: picture
                .nameattr
                .as_deref()
                .map(attributes)
                .transpose()?
                .unwrap_or_default(),
        })
    }
}

fn palette_map() -> Result<PaletteMap> {
    match side_files::text(Path::new(PALETTE_FILE)) {
        Err(error) if error.kind() == ErrorKind::Io(std::io::ErrorKind::NotFound) => {
            Ok(PaletteMap::default())
        }
        text => PaletteMap::parse(&text?).map_err(|error: Error| error.in_file(PALETTE_FILE)),
    }
}
