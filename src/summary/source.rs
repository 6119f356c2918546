//! Finding the source files of frames.
//!
//! A recording's paths only ever choose among the files that are found under the given folders, and
//! are never opened. Reports get shared, so nothing else may end up in one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ahash::AHashMap;
use walkdir::WalkDir;

use crate::limits::MAX_SOURCE_BYTES;
use crate::names::java;
use crate::names::printable;
use crate::read::side_files;
use crate::tree::CallTree;

/// The lines that are kept on each side of one with samples.
const CONTEXT_LINES: u32 = 12;

pub struct SourceFile {
    /// Its path from the folder under which it was found.
    pub path: String,
    /// The lines near those that frames have, by their numbers.
    pub lines: BTreeMap<u32, String>,
}

pub struct Sources {
    pub files: Vec<SourceFile>,
    /// For each of a tree's frames, an index into `files`.
    pub of_frame: Vec<Option<usize>>,
    /// The same for each path that was asked for besides.
    pub of_path: AHashMap<String, usize>,
}

/// The files under the folders by their names, each with its path from its folder.
type Index = AHashMap<String, Vec<(PathBuf, Vec<String>)>>;

impl Sources {
    /// `further` are more paths and lines to keep, such as those of instructions.
    pub fn find<'a>(
        folders: &[PathBuf],
        tree: &CallTree,
        further: impl Iterator<Item = &'a (String, u32)>,
    ) -> Self {
        let paths = Vec::from_iter(tree.frames.iter().map(|frame| {
            match folders {
                [] => None,
                _ => java::source_path(tree.name_of(frame), frame.kind, frame.file.as_deref())
                    .filter(|_| frame.line > 0),
            }
        }));
        let mut wanted = BTreeMap::<&str, BTreeSet<u32>>::new();
        let of_frames = paths
            .iter()
            .zip(tree.frames.iter())
            .filter_map(|(path, frame)| Some((path.as_deref()?, frame.line)));
        for (path, line) in of_frames.chain(further.map(|(path, line)| (&**path, *line))) {
            wanted.entry(path).or_default().insert(line);
        }

        let index = index(folders);
        let mut found = BTreeMap::<_, (Vec<&str>, BTreeSet<u32>)>::new();
        for (path, lines) in wanted {
            let Some(file) = best_match(&index, path) else { continue };
            let (paths, numbers) = found.entry(file).or_default();
            paths.push(path);
            numbers.extend(lines);
        }
        let (mut files, mut of_path) = (Vec::new(), AHashMap::new());
        for ((file, parts), (paths, numbers)) in found {
            let Some(lines) = lines_near(file, &numbers) else { continue };
            of_path.extend(paths.into_iter().map(|path| (path.to_owned(), files.len())));
            files.push(SourceFile { path: printable(&parts.join("/")).into_owned(), lines });
        }
        let of_frame = paths.iter().map(|path| of_path.get(path.as_deref()?).copied()).collect();
        Self { files, of_frame, of_path }
    }
}

/// A recording can name any file, so settings, data and keys must not pass for source.
fn is_source(path: &Path) -> bool {
    const EXTENSIONS: &str = "ada adb ads asm bash c c++ cc cjs clj cljc cljs cpp cppm cr cs cts cu cuh cxx d \
        dart def erl ex exs f f03 f08 f90 f95 for fs go groovy h h++ hh hpp hrl hs hxx inc inl ipp ixx java jl \
        js jsx kt kts l lhs lisp lua m mjs ml mli mm mts nim pas php pl pm pxd py pyi pyw pyx r rake rb rs s \
        scala scm sh svelte swift tcc tcl tpp ts tsx v vb vue y zig";
    match path.extension() {
        Some(end) => EXTENSIONS.split(' ').any(|known| end.eq_ignore_ascii_case(known)),
        // The headers of C++'s library have none.
        None => path.iter().any(|folder| folder == "c++"),
    }
}

/// Symbolic links are not followed, as they could lead out of the folder.
fn index(folders: &[PathBuf]) -> Index {
    let mut index = Index::new();
    for folder in folders {
        let is_searched = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries =
            WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_searched);
        for entry in entries.flatten().filter(|it| it.file_type().is_file() && is_source(it.path()))
        {
            let parts = entry.path().strip_prefix(folder).unwrap_or(entry.path()).iter();
            let parts = parts.map(|part| part.to_string_lossy().into_owned()).collect();
            let name = entry.file_name().to_string_lossy().into_owned();
            index.entry(name).or_default().push((entry.into_path(), parts));
        }
    }
    index
}

/// The file whose path has the longest end in common with `recorded`. Of several, it is the one
/// that lies least deep, and if that leaves a tie, the wrong source would be worse than none.
fn best_match<'a>(index: &'a Index, recorded: &str) -> Option<&'a (PathBuf, Vec<String>)> {
    let wanted = || recorded.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let fit = |(path, parts): &(PathBuf, Vec<String>)| {
        let shared = path.iter().rev().zip(wanted()).take_while(|(a, b)| a == b).count();
        (shared, std::cmp::Reverse(parts.len()))
    };
    let candidates = index.get(wanted().next()?)?;
    let best = candidates.iter().map(fit).max()?;
    let mut ties = candidates.iter().filter(|candidate| fit(candidate) == best);
    let first = ties.next()?;
    ties.all(|other| other.1 == first.1).then_some(first)
}

fn lines_near(path: &Path, numbers: &BTreeSet<u32>) -> Option<BTreeMap<u32, String>> {
    path.metadata().ok().filter(|file| file.len() <= MAX_SOURCE_BYTES)?;
    let is_near = |number: u32| {
        numbers
            .range(number.saturating_sub(CONTEXT_LINES)..=number + CONTEXT_LINES)
            .next()
            .is_some()
    };
    let text = side_files::text(path).ok()?;
    let lines = (1..).zip(text.lines()).filter(|&(number, _)| is_near(number));
    let clean = |line: &str| Vec::from_iter(line.split('\t').map(printable)).join("\t");
    Some(lines.map(|(number, line)| (number, clean(line))).collect())
}
