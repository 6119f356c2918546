//! The files that a folder stands for. What flamesmith has made of its recordings is not among them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use ahash::AHashSet;

use super::input::HEAD_BYTES;
use super::{Input, formats};
use crate::codec::picture::PICTURE_CLASS;
use crate::codec::{pprof, speedscope};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::Recording;
use crate::parallel;

const STEPS_PER_FILE: usize = 100;

/// How far a file is from the recording. A folder stands for the nearest that it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Recording,
    Export,
    Picture,
    /// A report, a table or an image, which can't be read back.
    Presentation,
}

/// The extensions of the outputs that are no input, and that only their name tells as ours.
const PRESENTATIONS: [&str; 6] = ["png", "pdf", "md", "markdown", "table", "tree"];
const FOLDED: [&str; 2] = ["folded", "collapsed"];
const JSON_START: &[u8] = br#"{"version":1,"metric":"#;
const REPORT_MARK: &str = "This report needs JavaScript.";

pub struct Folder {
    /// In the order of their names.
    pub files: Vec<PathBuf>,
    /// Names the files that were left out, if there are any.
    pub warning: Option<Warning>,
}

impl Folder {
    pub fn list(folder: &Path) -> Result<Self> {
        formats::check_folder(folder)?;
        let files = visible_files(folder)?;
        let mut contents = parallel::map_pieces(&files, STEPS_PER_FILE * files.len(), |paths| {
            paths.iter().map(|path| content_of(path)).collect()
        });
        let others = files.iter().zip(&contents).filter(|(path, _)| !has_extension(path, &FOLDED));
        let recordings = others.filter(|&(_, &content)| content == Content::Recording);
        let stems = AHashSet::from_iter(recordings.filter_map(|(path, _)| uncompressed_stem(path)));
        for (path, content) in files.iter().zip(&mut contents) {
            // Folded stacks have no mark, so their name has to tell: `run.folded` beside `run.jfr`.
            if has_extension(path, &FOLDED) && path.file_stem().is_some_and(|it| stems.contains(it))
            {
                *content = Content::Export;
            }
        }
        let nearest = contents.iter().copied().min();
        let (kept, left_out): (Vec<_>, Vec<_>) =
            files.iter().zip(contents).partition(|&(_, content)| Some(content) == nearest);
        let left_out = Vec::from_iter(left_out.iter().filter_map(|(path, _)| path.file_name()));
        let warning = left_out.first().map(|first| {
            let more = match left_out.len() - 1 {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let message =
                format!("outputs are no recordings, and are left out: {}{more}", first.display());
            let mut warning = Warning::advice(message).with_hint("name a file to have it count");
            warning.set_file(&folder.display().to_string());
            warning
        });
        Ok(Self { files: kept.into_iter().map(|(path, _)| path.clone()).collect(), warning })
    }
}

/// Warns of folded stacks beside recordings of another format. They may have been made from those,
/// and have no mark that would tell.
pub fn doubt_folded(folder: &Path, recordings: &[Recording]) -> Option<Warning> {
    let inside = || recordings.iter().filter(|it| Path::new(&it.name).parent() == Some(folder));
    let folded = inside().find(|it| it.format == "folded")?.file_name();
    let other = inside().find(|it| it.format != "folded")?.file_name();
    let message = format!("the folded stacks of {folded} count in addition to {other}");
    let mut warning = Warning::advice(message).with_hint(
        "if they were made from a recording here, it counts twice; name the files to read",
    );
    warning.set_file(&folder.display().to_string());
    Some(warning)
}

fn visible_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|cause| Error::io("list", &cause).in_file(folder.display()))?;
    let visible = entries.iter().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::from_iter(visible.map(|entry| entry.path()).filter(|path| path.is_file()));
    if files.is_empty() {
        let error = Error::new(ErrorKind::NoSamples, "the folder has no files");
        let hint = "put a profile of each run in it, or name the files";
        return Err(error.in_file(folder.display()).with_hint(hint));
    }
    files.sort();
    Ok(files)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|end| extensions.iter().any(|it| end.eq_ignore_ascii_case(it)))
}

/// `run` for `run.jfr` and for `run.txt.gz`.
fn uncompressed_stem(path: &Path) -> Option<&OsStr> {
    let stem = path.file_stem()?;
    if has_extension(path, &["gz", "xz", "zst"]) { Path::new(stem).file_stem() } else { Some(stem) }
}

/// A file that can't be read counts as a recording, so that reading it gives the error.
fn content_of(path: &Path) -> Content {
    let examine = || {
        let mut source = Input::file(path).open(&Default::default()).ok()?;
        let head = source.head(HEAD_BYTES).ok()?;
        let holds = |mark: &str| memchr::memmem::find(head, mark.as_bytes()).is_some();
        if head.starts_with(b"<svg") && holds(PICTURE_CLASS) {
            return Some(Content::Picture);
        }
        let is_report = head.starts_with(b"<!DOCTYPE html>") && holds(REPORT_MARK);
        let is_named = has_extension(path, &PRESENTATIONS) && formats::format_of(head).is_err();
        if is_report || is_named || head.starts_with(JSON_START) {
            return Some(Content::Presentation);
        }
        let is_export = head.starts_with(speedscope::EXPORT_START.as_bytes())
            || formats::is_pprof(head) && pprof::is_export(&source.read_whole().ok()?);
        is_export.then_some(Content::Export)
    };
    examine().unwrap_or(Content::Recording)
}
