//! The viewer: its script, and the data that the script lays out from.

mod data;
mod packed;

pub use data::data;

/// The viewer's modules, each after those that it imports.
const MODULES: [&str; 14] = [
    include_str!("unpack.js"),
    include_str!("format.js"),
    include_str!("tree.js"),
    include_str!("search.js"),
    include_str!("place.js"),
    include_str!("state.js"),
    include_str!("view.js"),
    include_str!("dom.js"),
    include_str!("graph.js"),
    include_str!("details.js"),
    include_str!("controls.js"),
    include_str!("keys.js"),
    include_str!("viewer.js"),
    include_str!("takeover.js"),
];

/// One script that defines no global.
///
/// An SVG can't hold modules, so they are joined in one scope: their imports and exports go, and
/// their top-level names have to differ. Comments and indentation go too, line by line.
pub fn script() -> String {
    let mut script = String::from("(() => {\n\"use strict\";\n");
    let mut in_import = false;
    for line in MODULES.into_iter().flat_map(code_lines) {
        if in_import || line.starts_with("import ") {
            in_import = !line.ends_with(';');
        } else {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    let css = Vec::from_iter(code_lines(include_str!("viewer.css"))).join(" ");
    script + &format!("takeOver(document.currentScript, {});\n}})();", serde_json::Value::from(css))
}

/// The lines that are neither blank nor a whole-line comment.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let mut in_comment = false;
    source.lines().map(str::trim).filter(move |line| {
        let is_comment = in_comment
            || line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len());
        in_comment = is_comment && !line.ends_with("*/");
        !is_comment && !line.is_empty() && !line.starts_with("//")
    })
}
