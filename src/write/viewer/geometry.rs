//! The sizes with which the viewer lays out, so that it draws what the static picture shows.

use crate::codec::picture::Geometry;
use crate::color::FADED_OPACITY;
use crate::label::{self, MinWidth, fitting};
use crate::layout;

pub fn geometry(style: &label::Style) -> Geometry {
    let (min_pixels, min_percent) = match style.min_width {
        MinWidth::Pixels(pixels) => (pixels, 0.0),
        MinWidth::Percent(percent) => (0.0, percent),
    };
    Geometry {
        fixed_width: style.width,
        max_height: style.max_height,
        margin: layout::MARGIN,
        gap: layout::GAP,
        row_height: style.frame_height(),
        bar_height: style.bar_height(),
        min_pixels,
        min_percent,
        max_block_share: layout::MAX_BLOCK_SHARE,
        font_family: style.font_family().to_owned(),
        clips_labels: style.clips_labels(),
        font_size: style.font_size(),
        glyph_width: style.glyph_width,
        baseline: style.baseline(),
        label_inset: layout::LABEL_INSET,
        min_columns: fitting::MIN_COLUMNS,
        min_cut_columns: fitting::MIN_CUT_COLUMNS,
        min_twice_cut_columns: fitting::MIN_TWICE_CUT_COLUMNS,
        faded_opacity: FADED_OPACITY,
        stroke: style.stroke_color.map(|color| color.to_string()),
        tick_spacing: layout::TICK_SPACING,
    }
}
