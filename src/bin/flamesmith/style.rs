//! From flags to the look of a picture.

use flamesmith::{FlameGraph, Palette, PaletteFile, Result, Tint};

use super::args::Args;
use super::setters::first;

/// The file of `--cp`.
pub const PALETTE_FILE: &str = "palette.map";

impl Args {
    pub fn add_style(&self, mut graph: FlameGraph) -> Result<FlameGraph> {
        let (picture, style) = (&self.picture, &mut graph.style);
        style.title.clone_from(&picture.title);
        style.subtitle = picture.subtitle.clone().unwrap_or_default();
        style.caption.clone_from(&picture.caption);
        style.notes = picture.notes.clone().unwrap_or_default();
        style.count_name.clone_from(&picture.countname);
        style.name_type = picture.nametype.clone().unwrap_or_default();
        style.legend = !picture.no_legend;
        style.legend_sections.clone_from(&picture.legend);
        picture.nameattr.iter().try_for_each(|path| style.read_name_attributes(path))?;

        (style.width, style.max_height) = (picture.width, picture.max_height);
        style.frame_height = picture.height;
        style.min_width = picture.minwidth.unwrap_or(style.min_width);
        style.inverted = picture.inverted;
        style.zoom.clone_from(&picture.zoom);
        style.keeps_label_starts = self.aliases.picture.truncate_text_right;
        style.font_family.clone_from(&picture.fonttype);
        style.font_size = picture.fontsize;
        style.glyph_width = picture.fontwidth.unwrap_or(style.glyph_width);
        #[cfg(feature = "png")]
        {
            style.scale = picture.scale;
        }
        #[cfg(any(feature = "pdf", feature = "png"))]
        picture.font.iter().try_for_each(|path| style.read_font(path))?;

        let palette = first([
            picture.colors,
            picture.colordiffusion.then_some(Palette::Heat),
            picture.random.then_some(Palette::Plain(Tint::Hot)),
        ]);
        style.palette = palette.unwrap_or_default();
        if picture.random {
            style.seed =
                std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()).to_string();
        }
        style.theme = picture.theme;
        style.background = picture.bgcolors.unwrap_or_default();
        style.highlight = picture.highlight.last().cloned();
        (style.highlight_color, style.text_color) = (picture.search_color, picture.uicolor);
        style.stroke_color = picture.stroke_color.and_then(|stroke| stroke.0);
        style.negate = self.comparison.negate;
        graph.palette_file =
            picture.cp.then(|| PaletteFile { path: PALETTE_FILE.into(), is_updated: !self.check });

        let graph =
            picture.mark.iter().try_fold(graph, |graph, (it, text)| graph.mark(it, text))?;
        picture.callout.iter().try_fold(graph, |graph, (it, text)| graph.callout(it, text))
    }
}
