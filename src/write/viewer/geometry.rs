//! The sizes with which the viewer lays out, so that it draws what the static picture shows.

use serde::Serialize;

use crate::color::FADED_OPACITY;
use crate::layout::{self, MinWidth, label};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Geometry {
    fixed_width: Option<u32>,
    margin: f64,
    gap: f64,
    row_height: u32,
    bar_height: f64,
    min_pixels: f64,
    min_percent: f64,
    max_block_share: f64,
    font_family: String,
    clips_labels: bool,
    font_size: Option<f64>,
    glyph_width: f64,
    baseline: f64,
    label_inset: f64,
    min_columns: usize,
    faded_opacity: f32,
    stroke: Option<String>,
    tick_spacing: f64,
}

pub fn geometry(style: &layout::Style) -> Geometry {
    let (min_pixels, min_percent) = match style.min_width {
        MinWidth::Pixels(pixels) => (pixels, 0.0),
        MinWidth::Percent(percent) => (0.0, percent),
    };
    Geometry {
        fixed_width: style.width,
        margin: layout::MARGIN,
        gap: layout::GAP,
        row_height: style.frame_height,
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
        min_columns: label::MIN_COLUMNS,
        faded_opacity: FADED_OPACITY,
        stroke: style.stroke_color.map(|color| color.to_string()),
        tick_spacing: layout::TICK_SPACING,
    }
}
