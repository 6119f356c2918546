//! The names of scripts' functions that hold their own source file.
//!
//! | Spelling | Written by |
//! | --- | --- |
//! | `JS:*draw /srv/ui.js:3:9` | V8's perf map and jitdump |
//! | `py::draw:/srv/ui.py` | CPython's perf map |
//! | `draw (srv/ui.py:3)` | py-spy |
//! | `draw - srv/ui.rb:3` | rbspy |
//! | `/srv/ui.py:draw:3` | Austin, pyflame |

use super::is_number;
use super::kind::{SCRIPT_PREFIXES, script_file_end};

/// The parts of such a name.
#[derive(Debug, PartialEq, Eq)]
pub struct Located<'a> {
    pub function: &'a str,
    pub file: &'a str,
    /// `LINE:COLUMN` of the definition. A line alone is the one that was running, and is left out.
    pub start: Option<&'a str>,
}

impl<'a> Located<'a> {
    pub fn of(name: &'a str) -> Option<Self> {
        let (function, place) = split(name)?;
        let (function, place) = (function.trim(), place.trim());
        let (file, numbers) =
            (0..2).fold((place, 0), |(file, numbers), _| match file.rsplit_once(':') {
                Some((before, number)) if is_number(number) => (before, numbers + 1),
                _ => (file, numbers),
            });
        let function = if function.is_empty() { "(anonymous)" } else { function };
        let start = (numbers == 2).then(|| &place[file.len() + 1..]);
        (!file.is_empty()).then_some(Self { function, file, start })
    }
}

fn split(name: &str) -> Option<(&str, &str)> {
    if let Some(rest) = name.strip_prefix("py::") {
        return rest.split_once(':');
    }
    if let Some(rest) = SCRIPT_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)) {
        let rest = rest.strip_prefix(['*', '~', '^', '+']).unwrap_or(rest);
        // Both a getter's name and a path can hold a space.
        let path =
            [" /", " file:", " node:", " http"].iter().filter_map(|start| rest.find(start)).min();
        return Some(rest.split_at(path.or_else(|| rest.rfind(' '))?));
    }
    let enclosed = name.strip_suffix(')').and_then(|rest| rest.split_once(" ("));
    enclosed.or_else(|| name.split_once(" - ")).or_else(|| {
        let (file, rest) = name.split_at(script_file_end(name)?);
        let rest = rest.strip_prefix(':')?;
        let function =
            rest.rsplit_once(':').filter(|(_, line)| is_number(line)).map_or(rest, |it| it.0);
        (!is_number(function)).then_some((function, file))
    })
}

#[cfg(test)]
mod tests {
    use super::Located;

    #[test]
    fn every_spelling_has_its_parts() {
        for (name, function, file, start) in [
            ("JS:*get size /srv/my app/ui.js:3:9", "get size", "/srv/my app/ui.js", Some("3:9")),
            ("JS:~ node:internal/main:1:1", "(anonymous)", "node:internal/main", Some("1:1")),
            ("py::Pen.draw:/srv/ui.py", "Pen.draw", "/srv/ui.py", None),
            (
                "load (<frozen importlib._bootstrap>:11)",
                "load",
                "<frozen importlib._bootstrap>",
                None,
            ),
            ("draw (app (old)/ui.py:3)", "draw", "app (old)/ui.py", None),
            ("block in draw - srv/ui.rb:3", "block in draw", "srv/ui.rb", None),
            ("/srv/ui.py:draw:3", "draw", "/srv/ui.py", None),
        ] {
            assert_eq!(Located::of(name), Some(Located { function, file, start }));
        }
        assert_eq!(Located::of("RegExp:a|b"), None);
    }
}
