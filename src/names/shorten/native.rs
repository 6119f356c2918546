//! Compiled languages: C, C++, Rust and Go.

use std::ops::Range;

use super::{Marks, Until};
use crate::names::{brackets, demangle, is_number};

impl Marks<'_> {
    pub(super) fn native(&mut self) {
        let name = self.name;
        if name.starts_with('[') || name.contains(".so") && !name.contains('`') {
            return;
        }
        let start = name.find('`').map_or(0, |tick| tick + 1);
        self.drop(0..start, Until::Package);
        let end = start + without_compiler_suffix(&name[start..]).len();
        self.drop(end..name.len(), Until::Details);
        let bare = &name[start..end];
        if bare.contains("::") || !bare.contains('.') {
            let start = start + return_type_length(bare);
            self.drop(end - bare.len()..start, Until::Details);
            self.scoped(start..end);
        } else if !bare.contains(' ') {
            self.go(start..end);
        }
    }

    /// A C++ or Rust path.
    fn scoped(&mut self, range: Range<usize>) {
        let mut levels = self.levels(range.clone(), "::");
        // `<a::B as c::D>::f` reads as `a::B::f`.
        if levels.len() > 1 && self.name[range.clone()].starts_with('<') && levels[0].len() > 2 {
            let qualified = levels.remove(0);
            let inner = &self.name[qualified.start + 1..qualified.end];
            let inner = inner.strip_suffix('>').unwrap_or(inner);
            let length = brackets::find_outside(inner, " as ").next().unwrap_or(inner.len());
            let own_type = qualified.start + 1..qualified.start + 1 + length;
            self.drop(qualified.start..own_type.start, Until::Details);
            self.drop(own_type.end..qualified.end, Until::Details);
            levels.splice(0..0, self.levels(own_type, "::"));
        }
        let mut named: Vec<Range<usize>> = Vec::new();
        for level in &levels {
            let text = &self.name[level.clone()];
            let is_detail = text.starts_with('<') || text == "(anonymous namespace)";
            match named.last() {
                Some(_) if is_detail => self.drop(level.start - 2..level.end, Until::Details),
                None if is_detail && text.starts_with('(') && levels.len() > 1 => {
                    self.drop(level.start..(level.end + 2).min(range.end), Until::Details);
                }
                _ => {
                    self.drop_groups(level.clone());
                    named.push(level.clone());
                }
            }
        }
        // A closure or a call operator is known by what encloses it.
        let is_anonymous = |level: &Range<usize>| {
            self.name[level.clone()].starts_with('{')
                || self.name[level.clone()].starts_with("operator()")
        };
        let function = named.iter().rposition(|level| !is_anonymous(level)).unwrap_or(0);
        for (index, level) in named[..function].iter().enumerate() {
            let next = named[index + 1].start;
            if index + 1 == function {
                self.drop(level.start..next, Until::Class);
            } else {
                self.package_level(level.clone(), next - level.end);
            }
        }
    }

    /// `example.org/shop/cart.(*Cart).Total.func1`.
    fn go(&mut self, range: Range<usize>) {
        let mut folders = self.levels(range.clone(), "/");
        let last = folders.pop().unwrap_or(range);
        for folder in folders {
            self.package_level(folder, 1);
        }
        let levels = self.levels(last, ".");
        let is_closure = |level: &Range<usize>| {
            is_number(
                self.name[level.clone()].trim_start_matches("func").trim_start_matches("gowrap"),
            )
        };
        let function = levels.iter().rposition(|level| !is_closure(level)).unwrap_or(0);
        for (index, level) in levels.into_iter().enumerate() {
            if index < function {
                let until = if index == 0 { Until::Outer } else { Until::Class };
                self.drop(level.start..level.end + 1, until);
            }
            self.drop_groups(level);
        }
    }

    fn levels(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let levels = brackets::split_outside(&self.name[range.clone()], separator).into_iter();
        levels.map(|level| range.start + level.start..range.start + level.end).collect()
    }

    /// Drops the template parameters and arguments of one level of a path, and what follows them.
    fn drop_groups(&mut self, level: Range<usize>) {
        let text = &self.name[level.clone()];
        let first = brackets::groups(text).find(|group| group.start > 0);
        if let Some(group) = first.filter(|group| !text[..group.start].ends_with(['&', '*'])) {
            let start = text[..group.start].trim_end().len().max(1);
            self.drop(level.start + start..level.end, Until::Details);
        }
    }
}

/// Cuts `.isra.0`, `@@GLIBC_2.2.5`, a Rust hash and their like.
fn without_compiler_suffix(name: &str) -> &str {
    const SUFFIXES: [&str; 8] =
        [".isra.", ".part.", ".constprop.", ".cold", ".llvm.", ".lto_priv.", "@@", " [clone "];
    let candidates = name.match_indices(['.', '@', ' ']).map(|(at, _)| at);
    let mut cuts =
        candidates.filter(|&at| SUFFIXES.iter().any(|suffix| name[at..].starts_with(suffix)));
    let name = &name[..cuts.find(|&at| at > 0).unwrap_or(name.len())];
    demangle::without_rust_hash(name).unwrap_or(name)
}

/// The length of what precedes the name in `Node* Tree::find<int>(int)`.
fn return_type_length(name: &str) -> usize {
    let Some(scope) = brackets::find_outside(name, "::").last() else { return 0 };
    let own_arguments =
        brackets::groups(&name[..scope]).find(|group| name[group.start..].starts_with('('));
    let limit = own_arguments.map_or(scope, |group| group.start);
    brackets::find_outside(&name[..limit], " ").last().map_or(0, |space| space + 1)
}
