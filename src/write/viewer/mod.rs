//! The viewer: its script, and the data that the script lays out from.

mod data;
mod geometry;
mod nodes;

pub use data::{Data, Unit};
pub use nodes::common_divisor;

use super::script;

/// The viewer's modules, each after those that it imports.
pub const MODULES: [&str; 18] = [
    include_str!("unpack.js"),
    include_str!("format.js"),
    include_str!("change.js"),
    include_str!("merge.js"),
    include_str!("tree.js"),
    include_str!("search.js"),
    include_str!("place.js"),
    include_str!("state.js"),
    include_str!("view.js"),
    include_str!("dom.js"),
    include_str!("theme.js"),
    include_str!("axis.js"),
    include_str!("time.js"),
    include_str!("graph.js"),
    include_str!("details.js"),
    include_str!("controls.js"),
    include_str!("keys.js"),
    include_str!("viewer.js"),
];

/// The rules for buttons and the like, which a report uses too.
pub const WIDGET_STYLE: &str = include_str!("widgets.css");

/// The viewer's style sheet, as a string in JavaScript.
pub fn style_literal() -> String {
    let css = script::css(&[WIDGET_STYLE, include_str!("viewer.css")].concat());
    serde_json::Value::from(css).to_string()
}

/// The script that takes over from an SVG's static picture.
pub fn picture_script() -> String {
    let start = format!("takeOver(document.currentScript, {});", style_literal());
    script::join(MODULES.into_iter().chain([include_str!("takeover.js")]), &start)
}
