//! JavaScript modules and style sheets, as the one script that an output holds.

/// One script that defines no global. Each module has to come after those that it imports, and
/// `start` runs last.
///
/// An SVG can't hold modules, so they are joined in one scope: their imports and exports go, and
/// their top-level names have to differ, which a test checks. Comments and indentation go too, line by line.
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use regex::Regex;

    use crate::write::{report, viewer};

    /// What `join` would turn into a script that means something else. Biome has formatted the
    /// modules, so whatever starts a line is at their top level.
    fn flaws<'a>(modules: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let pattern = |text: &str| Regex::new(text).unwrap();
        let declaration = pattern(
            r"(?m)^(?:export )?(?:async )?(?:function\*?|class|const|let|var) +(\S+?)[ (;]",
        );
        let import = pattern(r"(?m)^import [^;]*;");
        let plain_import = pattern(r#"^import \{(\s*[\w$]+\s*,)*\s*[\w$]*\s*\} from "[^"]+";$"#);
        let other_export = pattern(r"(?m)^export (default|\{|\*).*");
        let (mut names, mut flaws) = (BTreeSet::new(), Vec::new());
        for module in modules {
            for (_, [name]) in declaration.captures_iter(module).map(|found| found.extract()) {
                if name.starts_with(['{', '[']) {
                    flaws.push(format!("`{name}` declares names that can't be checked"));
                } else if !names.insert(name) {
                    flaws.push(format!("`{name}` is declared twice"));
                }
            }
            let imports = import.find_iter(module).filter(|it| !plain_import.is_match(it.as_str()));
            let renamings = imports.chain(other_export.find_iter(module));
            flaws.extend(renamings.map(|it| format!("`{}` needs a name of its own", it.as_str())));
        }
        flaws
    }

    #[test]
    fn our_modules_can_share_a_scope() {
        for own in [&[viewer::TAKEOVER][..], &report::MODULES] {
            assert_eq!(flaws(viewer::MODULES.iter().chain(own).copied()), [""; 0]);
        }
    }

    #[test]
    fn a_second_declaration_and_a_renamed_import_are_found() {
        let twice = [
            "export function draw() {}",
            "import {\n  a,\n  b,\n} from \"./a.js\";\nfunction draw(x) {}",
        ];
        assert_eq!(flaws(twice), ["`draw` is declared twice"]);
        for line in [
            r#"import { a as b } from "./a.js";"#,
            r#"import * as all from "./a.js";"#,
            r#"import first from "./a.js";"#,
            "export { a as b };",
            "const { a, b } = c;",
        ] {
            assert_eq!(flaws([line]).len(), 1, "{line}");
        }
    }
}
