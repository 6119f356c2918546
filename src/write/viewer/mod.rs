//! The viewer: its script, and the data that the script lays out from.

mod data;
mod folding;
mod geometry;
mod nodes;
mod packed_tree;

pub use data::{data, data_with, unit};
pub use nodes::common_divisor;
pub use packed_tree::PackedTree;

use super::script;

/// The viewer's modules, each after those that it imports.
pub const MODULES: [&str; 28] = [
    include_str!("../../web/viewer/unpack.js"),
    include_str!("../../web/viewer/format.js"),
    include_str!("../../web/viewer/change.js"),
    include_str!("../../web/viewer/merge.js"),
    include_str!("../../web/viewer/fold.js"),
    include_str!("../../web/viewer/own.js"),
    include_str!("../../web/viewer/tree.js"),
    include_str!("../../web/viewer/pattern.js"),
    include_str!("../../web/viewer/search.js"),
    include_str!("../../web/viewer/panels.js"),
    include_str!("../../web/viewer/place.js"),
    include_str!("../../web/viewer/label.js"),
    include_str!("../../web/viewer/state.js"),
    include_str!("../../web/viewer/legend.js"),
    include_str!("../../web/viewer/bounds.js"),
    include_str!("../../web/viewer/annotations.js"),
    include_str!("../../web/viewer/view.js"),
    include_str!("../../web/viewer/dom.js"),
    include_str!("../../web/viewer/theme.js"),
    include_str!("../../web/viewer/axis.js"),
    include_str!("../../web/viewer/time.js"),
    include_str!("../../web/viewer/graph.js"),
    include_str!("../../web/viewer/details.js"),
    include_str!("../../web/viewer/controls.js"),
    include_str!("../../web/viewer/keys.js"),
    include_str!("../../web/viewer/pointer.js"),
    include_str!("../../web/viewer/undo.js"),
    include_str!("../../web/viewer/viewer.js"),
];

/// The module that only a picture has.
pub const TAKEOVER: &str = include_str!("../../web/viewer/takeover.js");

/// The rules for buttons and the like, which a report uses too.
pub const WIDGET_STYLE: &str = include_str!("../../web/viewer/widgets.css");

/// The viewer's style sheet, as a string in JavaScript.
pub fn style_literal() -> String {
    let css = script::css(&[WIDGET_STYLE, include_str!("../../web/viewer/viewer.css")].concat());
    serde_json::Value::from(css).to_string()
}

/// The script that takes over from an SVG's static picture.
pub fn picture_script() -> String {
    let start = format!("takeOver(document.currentScript, {});", style_literal());
    script::join(MODULES.into_iter().chain([TAKEOVER]), &start)
}
