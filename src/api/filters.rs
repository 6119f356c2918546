//! The part of the public API that chooses and regroups samples.

use std::num::NonZeroUsize;
use std::path::Path;

use super::FlameGraph;
use crate::error::Result;
use crate::model::Grouping;
use crate::read::side_files;
use crate::transform::pattern::compile;
use crate::transform::{Leaf, Root, Start};

/// Filters and groupings. They apply in the order in which they stand here, whatever the order of
/// the calls. A pattern is a regular expression, and one that is not valid is an error at once.
impl FlameGraph {
    /// Scales the baseline of a comparison to the total of the profile, before any filter.
    #[must_use]
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.arrangement.normalize = normalize;
        self
    }

    /// Restores obfuscated Java names from a ProGuard or R8 mapping. Another call adds more.
    pub fn proguard_mapping(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.arrangement.mappings.push(side_files::mapping(path.as_ref())?);
        Ok(self)
    }

    /// Keeps apart the names that differ only in generated numbers, such as those of lambdas. By
    /// default they are made alike if the profile comes from several runs.
    #[must_use]
    pub fn keep_generated_names(mut self, keep: bool) -> Self {
        self.arrangement.keeps_generated_names = keep;
        self
    }

    /// Says that the functions whose name, package, source file or module matches are the user's own.
    /// All others are then dependencies, unless they are the platform's. Another call adds more.
    pub fn own(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.own.push(compile(pattern)?);
        Ok(self)
    }

    /// Turns every hexadecimal number in a name into `0x...`.
    #[must_use]
    pub fn strip_hex(mut self, strip: bool) -> Self {
        self.arrangement.strip_hex = strip;
        self
    }

    /// Replaces each match in a name with `text`, in which `$1` stands for a group.
    pub fn rename(mut self, pattern: &str, text: impl Into<String>) -> Result<Self> {
        self.arrangement.renames.push((compile(pattern)?, text.into()));
        Ok(self)
    }

    /// Keeps the processes with such a name or id. Another call adds more.
    pub fn process(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.processes.push(compile(pattern)?);
        Ok(self)
    }

    /// Keeps the threads with such a name or id. Another call adds more.
    pub fn thread(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.threads.push(compile(pattern)?);
        Ok(self)
    }

    /// Keeps the samples with a frame whose function, source file or module matches.
    pub fn focus(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.focus.push(compile(pattern)?);
        Ok(self)
    }

    /// Shows the callers of such a function: it is a focus, at whose innermost match each stack
    /// ends, merged from there. A later focus takes its place.
    pub fn callers_of(mut self, pattern: &str) -> Result<Self> {
        (self.arrangement.ends_at_focus, self.reversed) = (true, true);
        self.focus(pattern)
    }

    /// Drops the samples with such a frame.
    pub fn ignore(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.ignore.push(compile(pattern)?);
        Ok(self)
    }

    /// Takes out such frames, and gives their weight to their callers.
    pub fn hide(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.hide.push(compile(pattern)?);
        Ok(self)
    }

    /// Starts each stack at the outermost frame with such a name, and drops those that have none.
    pub fn start_from(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.start = Some(Start::Outermost(compile(pattern)?));
        Ok(self)
    }

    /// The same, at the innermost such frame.
    pub fn start_from_innermost(mut self, pattern: &str) -> Result<Self> {
        self.arrangement.start = Some(Start::Innermost(compile(pattern)?));
        Ok(self)
    }

    /// Makes one frame of each run in which a function calls itself.
    #[must_use]
    pub fn collapse_recursion(mut self, collapse: bool) -> Self {
        self.arrangement.collapse_recursion = collapse;
        self
    }

    /// Keeps only this many outermost calls of each stack, or all if it is 0.
    #[must_use]
    pub fn depth(mut self, calls: usize) -> Self {
        self.arrangement.depth = NonZeroUsize::new(calls).map(NonZeroUsize::get);
        self
    }

    /// Chooses the innermost frame of every stack.
    #[must_use]
    pub fn leaf(mut self, leaf: Leaf) -> Self {
        self.arrangement.leaf = leaf;
        self
    }

    /// Chooses what one frame stands for.
    #[must_use]
    pub fn by(mut self, grouping: Grouping) -> Self {
        self.arrangement.grouping = Some(grouping);
        self
    }

    /// Abbreviates Java packages, as in `j.u.HashMap.put`.
    #[must_use]
    pub fn shorten_packages(mut self, shorten: bool) -> Self {
        self.arrangement.shorten_packages = shorten;
        self
    }

    /// Turns the digits in names into `X`, so that numbered ones merge.
    #[must_use]
    pub fn mask_digits(mut self, mask: bool) -> Self {
        self.arrangement.mask_digits = mask;
        self
    }

    /// Tells processes and threads apart by their names alone, and not by their ids.
    #[must_use]
    pub fn threads_by_name(mut self, by_name: bool) -> Self {
        self.arrangement.threads_by_name = by_name;
        self
    }

    /// Chooses the outermost frame of every stack.
    #[must_use]
    pub fn root(mut self, root: Root) -> Self {
        self.arrangement.root = root;
        self
    }
}
