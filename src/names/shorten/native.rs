//! Compiled languages: C, C++, Rust and Go.

use std::ops::Range;

use super::{Marks, Until};
use crate::names::{brackets, demangle, is_go_closure, is_number, module};

impl Marks<'_> {
    pub(super) fn native(&mut self) {
        let name = self.name;
        let is_library = module::is_shared_object(name) && !name.contains('`');
        if name.starts_with('[') || is_library {
            return;
        }
        // Objective-C's `-[View draw:]`.
        if let (Some(b"-[" | b"+["), Some(space)) = (name.as_bytes().first_chunk(), name.find(' '))
        {
            self.drop(0..space + 1, Until::Class);
            self.drop(name.trim_end_matches(']').len()..name.len(), Until::Class);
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
        } else if brackets::find_outside(bare, " ").next().is_none() {
            self.go(start..end);
        }
    }

    /// A C++ or Rust path.
    fn scoped(&mut self, range: Range<usize>) {
        if self.destructor(range.clone()) {
            return;
        }
        // The type in `Grid::operator std::string` is no scope.
        let conversion =
            self.name[range.clone()].find("::operator ").map(|at| range.start + at + 2);
        let mut levels = self.levels(range.start..conversion.unwrap_or(range.end), "::");
        levels.last_mut().into_iter().for_each(|last| last.end = range.end);
        // `<a::B as c::D>::f` reads as `a::B::f`.
        if levels.len() > 1 && self.name[range.clone()].starts_with('<') && levels[0].len() > 2 {
            let qualified = levels.remove(0);
            let inner = &self.name[qualified.start + 1..qualified.end];
            let inner = inner.strip_suffix('>').unwrap_or(inner);
            // Of `dyn A + Send`, only `A` tells anything.
            let ends = [" as ", " + "].map(|mark| brackets::find_outside(inner, mark).next());
            let length = ends.into_iter().flatten().min().unwrap_or(inner.len());
            let pointee = ["&mut dyn ", "&dyn ", "&mut ", "&", "*mut ", "*const ", "dyn "]
                .iter()
                .find_map(|prefix| inner[..length].strip_prefix(prefix));
            let end = qualified.start + 1 + length;
            let own_type = end - pointee.map_or(length, str::len)..end;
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
                    self.drop_groups(level.clone(), Until::Details);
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

    /// Rust's `core::ptr::drop_in_place<T>` is told from others by its type alone, so that stays.
    fn destructor(&mut self, range: Range<usize>) -> bool {
        const PATH: &str = "core::ptr::";
        let text = &self.name[range.clone()];
        let Some(generic) =
            text.strip_prefix(PATH).and_then(|rest| rest.strip_prefix("drop_in_place"))
        else {
            return false;
        };
        let Some(dropped) = generic
            .trim_start_matches("::")
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'))
        else {
            return false;
        };
        self.drop(range.start..range.start + PATH.len(), Until::Details);
        self.drop(range.end - generic.len()..range.end - dropped.len() - 2, Until::Details);
        let levels = self.levels(range.end - dropped.len() - 1..range.end - 1, "::");
        for level in &levels[..levels.len() - 1] {
            self.drop(level.start..level.end + 2, Until::Details);
        }
        self.drop_groups(levels[levels.len() - 1].clone(), Until::Package);
        self.drop(range.start + PATH.len() + "drop".len()..range.end - generic.len(), Until::Class);
        true
    }

    /// `example.org/shop/cart.(*Cart).Total.func1`.
    fn go(&mut self, range: Range<usize>) {
        // The linker escapes a dot in the last part of an import path.
        let escapes = self.name.match_indices("%2e").map(|(at, escape)| at..at + escape.len());
        self.dots.extend(escapes.filter(|it| !self.name[it.end..].starts_with("%2e")));
        let mut folders = self.levels(range.clone(), "/");
        let last = folders.pop().unwrap_or(range);
        for folder in folders {
            self.package_level(folder, 1);
        }
        let levels = self.levels(last, ".");
        let is_closure = |level: &Range<usize>| {
            is_number(&self.name[level.clone()]) || is_go_closure(&self.name[level.clone()])
        };
        let function = levels.iter().rposition(|level| !is_closure(level)).unwrap_or(0);
        for (index, level) in levels.into_iter().enumerate() {
            if index < function {
                let until = if index == 0 { Until::Outer } else { Until::Class };
                self.drop(level.start..level.end + 1, until);
            }
            self.drop_groups(level, Until::Details);
        }
    }

    fn levels(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let levels = brackets::split_outside(&self.name[range.clone()], separator).into_iter();
        levels.map(|level| range.start + level.start..range.start + level.end).collect()
    }

    /// Drops the template parameters and arguments of one level of a path, and what follows them.
    fn drop_groups(&mut self, level: Range<usize>, until: Until) {
        let text = &self.name[level.clone()];
        let first = brackets::groups(text).find(|group| group.start > 0);
        if let Some(group) = first.filter(|group| !text[..group.start].ends_with(['&', '*'])) {
            let start = text[..group.start].trim_end().len().max(1);
            self.drop(level.start + start..level.end, until);
        }
    }
}

/// Cuts `.isra.0`, `@@GLIBC_2.2.5`, a Rust hash and their like.
fn without_compiler_suffix(name: &str) -> &str {
    const SUFFIXES: [&str; 9] = [
        ".isra.",
        ".part.",
        ".constprop.",
        ".cold",
        ".abi0",
        ".llvm.",
        ".lto_priv.",
        "@@",
        " [clone ",
    ];
    let candidates = name.match_indices(['.', '@', ' ']).map(|(at, _)| at);
    let mut cuts =
        candidates.filter(|&at| SUFFIXES.iter().any(|suffix| name[at..].starts_with(suffix)));
    let name = &name[..cuts.find(|&at| at > 0).unwrap_or(name.len())];
    demangle::without_rust_hash(name).unwrap_or(name)
}

/// The length of what precedes the name in `Node* Tree::find<int>(int)`.
fn return_type_length(name: &str) -> usize {
    let name = name.split("operator").next().unwrap_or(name);
    let follows_name =
        |group: &Range<usize>| group.start > 0 && !name[..group.start].ends_with([' ', ':']);
    let arguments = brackets::groups(name)
        .find(|group| name[group.start..].starts_with('(') && follows_name(group));
    // Without either of these, the words are a description such as `vtable stub`.
    let is_signature = arguments.is_some() || name.contains("::") || name.ends_with('>');
    let head = &name[..arguments.map_or(name.len(), |group| group.start)];
    let before_name =
        |&space: &usize| head[space + 1..].starts_with(|c: char| c.is_alphabetic() || c == '_');
    brackets::find_outside(head, " ")
        .filter(before_name)
        .last()
        .filter(|_| is_signature)
        .map_or(0, |space| space + 1)
}
