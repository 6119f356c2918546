//! JavaScript modules and style sheets, as the one script that an output holds.

/// One script that defines no global. Each module has to come after those that it imports, and
/// `start` runs last.
///
/// An SVG can't hold modules, so they are joined in one scope: their imports and exports go, and
/// their top-level names have to differ. Comments and indentation go too, line by line.
pub fn join<'a>(modules: impl IntoIterator<Item = &'a str>, start: &str) -> String {
    let mut script = String::from("(() => {\n\"use strict\";\n");
    let mut in_import = false;
    for line in modules.into_iter().flat_map(code_lines) {
        if in_import || line.starts_with("import ") {
            in_import = !line.ends_with(';');
        } else {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    script + start + "\n})();"
}

/// A style sheet in one line.
pub fn css(source: &str) -> String {
    Vec::from_iter(code_lines(source)).join(" ")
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
