//! From flags to the look of a picture.

use super::args::Args;
use super::setters::{Setters, first};
use crate::{FlameGraph, Palette, Result, Tint};

/// The file of `--cp`.
pub const PALETTE_FILE: &str = "palette.map";

impl Args {
    pub fn add_style(&self, graph: FlameGraph) -> Result<FlameGraph> {
        let picture = &self.picture;
        let palette = first([
            picture.colors,
            picture.colordiffusion.then_some(Palette::Heat),
            picture.random.then_some(Palette::Plain(Tint::Hot)),
        ]);
        #[cfg(feature = "png")]
        let graph = graph.scale(picture.scale);
        #[cfg(any(feature = "pdf", feature = "png"))]
        let graph = graph.try_each(&picture.font, FlameGraph::font_file)?;
        graph
            .each(&picture.title, FlameGraph::title)
            .each(&picture.subtitle, FlameGraph::subtitle)
            .each(&picture.notes, FlameGraph::notes)
            .each(&picture.countname, FlameGraph::count_name)
            .each(&picture.nametype, FlameGraph::name_type)
            .legend(!picture.no_legend)
            .each(picture.width, FlameGraph::width)
            .each(picture.height, FlameGraph::frame_height)
            .each(picture.minwidth, FlameGraph::min_width)
            .inverted(picture.inverted)
            .keep_label_starts(self.aliases.picture.truncate_text_right)
            .each(&picture.fonttype, FlameGraph::font_family)
            .each(picture.fontsize, FlameGraph::font_size)
            .each(picture.fontwidth, FlameGraph::font_width)
            .each(picture.theme, FlameGraph::theme)
            .each(picture.bgcolors, FlameGraph::background)
            .each(palette, FlameGraph::palette)
            .random_colors(picture.random)
            .each(picture.search_color, FlameGraph::highlight_color)
            .each(picture.uicolor, FlameGraph::text_color)
            .each(picture.stroke_color.and_then(|stroke| stroke.0), FlameGraph::stroke_color)
            .negate(self.comparison.negate)
            .each(picture.max_height, FlameGraph::max_height)
            .each(&picture.caption, FlameGraph::caption)
            .each(&picture.legend, FlameGraph::legend_line)
            .strict(self.input.strict)
            .spare_palette_file(self.check)
            .try_each(&picture.mark, |graph, (pattern, text)| graph.mark(pattern, text))?
            .try_each(&picture.callout, |graph, (pattern, text)| graph.callout(pattern, text))?
            .try_each(picture.zoom.as_deref(), FlameGraph::zoom)?
            .try_each(picture.highlight.last(), |graph, pattern| graph.highlight(pattern))?
            .try_each(picture.cp.then_some(PALETTE_FILE), FlameGraph::palette_file)?
            .try_each(&picture.nameattr, FlameGraph::name_attributes)
    }
}
