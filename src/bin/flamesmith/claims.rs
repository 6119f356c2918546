//! The files that one run reads and writes. None is written twice, or both read and written.

use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};

use super::args::Args;
use super::options::is_standard;

use super::style::PALETTE_FILE;
use flamesmith::files::target_of;
use flamesmith::{Error, Input, Output, Result};

/// A ctracer trace finds the files with these extensions by itself.
const SIDE_FILE_EXTENSIONS: [&str; 2] = ["fields", "functions"];

#[derive(Default)]
pub struct Claims {
    /// Each file, and what a message calls it.
    files: Vec<(PathBuf, &'static str)>,
    input_folders: Vec<PathBuf>,
    has_palette_map: bool,
}

impl Claims {
    pub fn keep(&mut self, path: &Path, role: &'static str) {
        self.files.push((path.to_owned(), role));
    }

    /// Keeps the profiles, and the files that other flags name.
    pub fn keep_inputs(&mut self, args: &Args) {
        for path in args.everything_read() {
            self.input_folders.extend(path.is_dir().then(|| path.to_owned()));
            // A folder that can't be listed fails with its own message once it is read.
            for file in Input::file(path).paths().unwrap_or_default() {
                self.keep(&file, "an input");
            }
        }
        self.has_palette_map |= args.picture.cp;
    }

    /// Call it after all the inputs are kept. Figures may share the map, as each only adds to it.
    pub fn claim_palette_map(&mut self) -> Result<()> {
        if self.has_palette_map {
            self.claim(PALETTE_FILE.as_ref(), "the palette map")
        } else {
            Ok(())
        }
    }

    pub fn claim_outputs<'a>(
        &mut self,
        outputs: impl Iterator<Item = (Output, &'a Path)>,
    ) -> Result<()> {
        for (output, path) in outputs {
            self.claim(path, "another output")?;
            let folder = resolved(path).parent().map(Path::to_owned).unwrap_or_default();
            if output == Output::Folded && self.input_folders.iter().any(|it| is_same(it, &folder))
            {
                // Unlike our other outputs, folded stacks can't be told from a recording.
                let message = "the output would count as one more recording of its folder";
                return Err(refusal(path, message.to_owned()));
            }
        }
        Ok(())
    }

    fn claim(&mut self, path: &Path, role: &'static str) -> Result<()> {
        // A device or a pipe is written to, and not replaced.
        if path.exists() && !path.is_file() {
            return Ok(());
        }
        let is_side_file = path.is_file()
            && path.extension().is_some_and(|end| SIDE_FILE_EXTENSIONS.iter().any(|it| end == *it));
        let taken = self.files.iter().find(|(other, _)| is_same(other, path));
        if let Some(role) = taken.map(|&(_, role)| role).or(is_side_file.then_some("an input")) {
            return Err(refusal(path, format!("the output would replace {role}")));
        }
        self.keep(path, role);
        Ok(())
    }
}

fn refusal(path: &Path, message: String) -> Error {
    Error::invalid_option(message).in_file(path.display()).with_hint("name another file with -o")
}

/// Where a path leads through every link, whether or not there is a file yet.
pub fn resolved(path: &Path) -> PathBuf {
    target_of(path).unwrap_or_else(|_| path.to_owned())
}

/// `one` may stand for standard input.
pub fn is_same(one: &Path, other: &Path) -> bool {
    // Opening a pipe to identify it would block, or take data from its reader.
    let can_open = |path: &Path| path.is_file() || path.is_dir();
    if is_standard(one) {
        let is_other = |input| Handle::from_path(other).is_ok_and(|file| file == input);
        return can_open(other) && Handle::stdin().is_ok_and(is_other);
    }
    resolved(one) == resolved(other)
        || can_open(one) && can_open(other) && is_same_file(one, other).unwrap_or(false)
}
