//! Shortening a name in steps, each of which keeps what best tells frames apart.
//!
//! A step only ever removes text, so all the steps of a name fit in one list of runs that says how
//! long each part survives. The viewer gets that list, and needs no knowledge of any language.

mod common;
mod java;
mod native;
mod qualified;
mod script;

use std::ops::Range;

pub use self::common::CommonStarts;
use super::java::{Method, split_class};
use super::module;
use super::qualified::Qualified;
use crate::model::FrameKind;

/// The first step that no longer shows a part of a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Until {
    /// Never shown: the `L` of a descriptor.
    Noise,
    /// Arguments, template parameters, a return type, a script's folder.
    Details,
    /// All but the first letter of each package or namespace.
    Abbreviation,
    Package,
    /// An outer class, or a Go package's own name.
    Outer,
    Class,
    End,
}

/// A stretch of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// Its length in bytes.
    pub length: usize,
    /// How many steps show it, from the first.
    pub steps: u8,
    /// Whether it is shown as one dot, as the separators of a Java name are.
    pub as_dot: bool,
}

/// The labels that one name can have, from the longest to the shortest.
#[derive(Clone, Debug)]
pub struct Shortening {
    runs: Vec<Run>,
}

impl Shortening {
    pub const STEPS: u8 = Until::End as u8;

    pub fn of(name: &str, kind: FrameKind) -> Self {
        Self { runs: Marks::of(name, kind).into_runs() }
    }

    /// That of a label whose first `bare` bytes are a name, and whose rest is ` (qualifier)`.
    pub fn of_qualified(label: &str, bare: usize, kind: FrameKind) -> Self {
        let (name, end) = (&label[..bare], label.len());
        let mut marks = Marks { name: label, ..Marks::of(name, kind) };
        marks.until.resize(end, Until::End);
        if bare < end && name.starts_with(['(', '<']) {
            // All that tells anything of `(anonymous)` or `<module>` is where it is.
            marks.drop(0..bare + " (".len(), Until::Package);
            marks.drop(end - ")".len()..end, Until::Package);
        } else {
            marks.drop(bare..end, Until::Class);
        }
        Self { runs: marks.into_runs() }
    }

    /// The last step that leaves anything of `name`.
    pub fn shortest(&self, name: &str) -> String {
        let last = self.runs.iter().map(|run| run.steps).max().unwrap_or(1);
        self.step(name, last.saturating_sub(1))
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The label of `name` at a step below [`Self::STEPS`].
    pub fn step(&self, name: &str, step: u8) -> String {
        let mut label = String::with_capacity(name.len());
        label.extend(self.pieces(name, step));
        label
    }

    /// The parts of which that label is made.
    pub fn pieces<'a>(&self, name: &'a str, step: u8) -> impl Iterator<Item = &'a str> {
        let mut rest = name;
        self.runs.iter().filter_map(move |run| {
            let text;
            (text, rest) = rest.split_at(run.length);
            (step < run.steps).then_some(if run.as_dot { "." } else { text })
        })
    }
}

/// How long each byte of a name survives.
struct Marks<'a> {
    name: &'a str,
    until: Vec<Until>,
    /// In order, and never adjacent.
    dots: Vec<Range<usize>>,
}

impl<'a> Marks<'a> {
    fn of(name: &'a str, kind: FrameKind) -> Self {
        let mut marks = Marks { name, until: vec![Until::End; name.len()], dots: Vec::new() };
        let is_path = || !name.contains([' ', ':', '(']) && module::is_source_file(name);
        let method = kind.is_java().then(|| Method::split(name)).flatten();
        match (kind, method, Qualified::of(name)) {
            (FrameKind::Thread | FrameKind::Marker | FrameKind::Unknown, ..) => {}
            (FrameKind::AllocationType, ..) => marks.java_package(split_class(name, 0).0),
            _ if is_path() => {
                marks.drop(0..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1), Until::Details)
            }
            (.., Some(parts)) => marks.qualified(&parts),
            (_, Some(method), _) => marks.java_method(&method),
            (FrameKind::Script, ..) => marks.script(),
            _ => marks.native(),
        }
        marks
    }

    fn drop(&mut self, range: Range<usize>, until: Until) {
        self.until[range].iter_mut().for_each(|mark| *mark = until.min(*mark));
    }

    /// Marks one level of a package, and the separator of this length that follows it.
    fn package_level(&mut self, level: Range<usize>, separator: usize) {
        let initial = self.name[level.clone()].chars().next().map_or(0, char::len_utf8);
        self.drop(level.start + initial..level.end, Until::Abbreviation);
        self.drop(level.start..level.end + separator, Until::Package);
    }

    fn into_runs(self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::with_capacity(16);
        let (mut dots, mut start) = (self.dots.into_iter().peekable(), 0);
        while let Some(&until) = self.until.get(start) {
            dots.next_if(|dot| dot.end <= start);
            let as_dot = dots.peek().is_some_and(|dot| dot.start <= start);
            let limit = dots
                .peek()
                .map_or(self.until.len(), |dot| if as_dot { dot.end } else { dot.start });
            let mut length =
                self.until[start..limit].iter().take_while(|&&mark| mark == until).count();
            while !self.name.is_char_boundary(start + length) {
                length += 1;
            }
            match runs.last_mut() {
                Some(run) if (run.steps, run.as_dot) == (until as u8, as_dot) => {
                    run.length += length
                }
                _ => runs.push(Run { length, steps: until as u8, as_dot }),
            }
            start += length;
        }
        runs
    }
}

#[cfg(test)]
mod tests;
