//! Scripts, whose names come with a file: the folder goes first, then the file.

use super::{Marks, Until};
use crate::names::kind::{SCRIPT_PREFIXES, script_file_end};

impl Marks<'_> {
    /// `JS:*draw /srv/ui.js:3:9`, `draw (srv/ui.py:3)`, `py::draw:/srv/ui.py`, `/srv/ui.py:draw:3`.
    pub(super) fn script(&mut self) {
        let name = self.name;
        if name.starts_with("RegExp:") || self.python_built_in().is_some() {
            return;
        }
        let bare = SCRIPT_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
        let bare = bare.map_or(name, |bare| bare.trim_start_matches(['*', '~', '^', '+', ' ']));
        let start = name.len() - bare.len();
        self.drop(0..start, Until::Details);

        // Node's own modules have no extension, and it has a function called `_extensions..js`.
        let file_end =
            script_file_end(bare).filter(|_| !bare.contains(" node:")).unwrap_or(bare.len());
        // A getter has a space of its own.
        let own = ["get ", "set "]
            .iter()
            .find(|word| bare[..file_end].starts_with(**word))
            .map_or(0, |word| word.len());
        let has_file = bare[own..file_end].contains(' ') || own == 0;
        let own = if has_file { own } else { 0 };
        // So has the name of a module that is built into Python.
        let own = if bare.starts_with("<frozen ") { file_end } else { own };
        let before_file = [" (", " - ", ":<", " ", ":/"].iter().find_map(|gap| {
            let at = start + own + bare[own..file_end].find(gap)?;
            Some(at..at + gap.trim_end_matches(['/', '<']).len())
        });
        let path_start = before_file.as_ref().map_or(start, |gap| gap.end);
        let file_end = start + file_end;
        if let Some(slash) = name[path_start..file_end].rfind(['/', '\\']) {
            self.drop(path_start..path_start + slash + 1, Until::Details);
        }
        let after_file = name[file_end..].strip_prefix(':').unwrap_or_default();
        match before_file {
            Some(gap) => {
                self.drop(gap.start..name.len(), Until::Package);
                if let Some(dot) =
                    name[start..gap.start].split("..").next().and_then(|owner| owner.rfind('.'))
                {
                    self.drop(start..start + dot + 1, Until::Class);
                }
            }
            None if after_file.starts_with(|c: char| !c.is_ascii_digit()) => {
                self.drop(start..file_end + 1, Until::Package);
            }
            None => {}
        }
    }

    /// cProfile's `<built-in method builtins.len>` and `<method 'sort' of 'list' objects>`.
    fn python_built_in(&mut self) -> Option<()> {
        let name = self.name;
        let (start, end, until) = match name.strip_prefix("<built-in method ") {
            Some(rest) => (name.len() - rest.len(), name.strip_suffix('>')?.len(), Until::Details),
            None => {
                let (method, _) = name.strip_prefix("<method '")?.split_once('\'')?;
                ("<method '".len(), "<method '".len() + method.len(), Until::Package)
            }
        };
        self.drop(0..start, until);
        self.drop(end..name.len(), until);
        self.drop(
            start..start + name[start..end].rfind('.').map_or(0, |dot| dot + 1),
            Until::Class,
        );
        Some(())
    }
}
