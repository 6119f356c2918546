//! Deciding what to write, and where.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::args::Args;
use super::interrupt;
use super::options::is_standard;
use crate::api::{Drawing, Output};
use crate::error::{Error, ErrorKind, Result};
use crate::write::file;

pub enum Destination {
    Standard,
    Given(PathBuf),
    /// A file that is named after the input, because a picture is no use on a terminal.
    Default(PathBuf),
}

impl Destination {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Given(path) | Self::Default(path) => Some(path),
            Self::Standard => None,
        }
    }

    pub fn write(&self, drawing: Drawing) -> Result<()> {
        match self.path() {
            // A pipe or a device has no draft, and may block for as long as it likes.
            Some(path) if path.exists() && !path.is_file() => file::replace(path, drawing),
            Some(path) => interrupt::deferred(drawing, |drawing| file::replace(path, drawing)),
            None => file::buffered(io::stdout().lock(), drawing)
                .map_err(|cause| Error::io("write", &cause).in_file("standard output")),
        }
    }
}

/// Settles the outputs before anything is read, so that a mistake costs no time.
pub fn choose(args: &Args) -> Result<Vec<(Output, Destination)>> {
    // With one format for all, the last file wins.
    if args.to.is_some() || args.info || args.output.len() < 2 {
        return Ok(vec![choose_one(args, args.output.last())?]);
    }
    args.output.iter().map(|path| choose_one(args, Some(path))).collect()
}

fn choose_one(args: &Args, path: Option<&PathBuf>) -> Result<(Output, Destination)> {
    let usual = if args.asks_for_report() { Output::Html } else { Output::Svg };
    let output = match (args.to, path) {
        (Some(output), _) => output,
        (None, Some(path)) if !args.info && path.extension().is_some() => by_extension(path)?,
        (None, _) => usual,
    };
    let needs_file = args.open || !output.is_text() && io::stdout().is_terminal();
    let destination = match path {
        Some(path) if args.recording.names_output => Destination::Default(path.clone()),
        Some(path) if !is_standard(path) => Destination::Given(path.clone()),
        None if output == Output::Html && args.aliases.report.is_used() => {
            Destination::Default("report.html".into())
        }
        None if needs_file && !args.info => {
            Destination::Default(named_after(args.inputs()[0], output))
        }
        _ => Destination::Standard,
    };
    if let Some(path) = destination.path().filter(|path| is_among(path, args.everything_read())) {
        let error = Error::new(ErrorKind::InvalidOption, "the output would replace an input");
        return Err(error.in_file(path.display()).with_hint("name another file with -o"));
    }
    destination.path().filter(|_| !args.check).map_or(Ok(()), file::check_writable)?;
    Ok((output, destination))
}

fn by_extension(path: &Path) -> Result<Output> {
    Output::of_path(path).ok_or_else(|| {
        let known =
            Vec::from_iter(Output::ALL.iter().map(|output| format!(".{}", output.extension())));
        let given = path.extension().unwrap_or_default().display();
        Error::new(ErrorKind::InvalidOption, format!("no output has the extension .{given}"))
            .in_file(path.display())
            .with_hint(format!("use one of {}, or choose the format with --to", known.join(" ")))
    })
}

/// `perf.svg` in the current folder for `logs/perf.txt.gz`.
pub fn named_after(input: &Path, output: Output) -> PathBuf {
    let mut name = match input.file_name() {
        Some(name) if !is_standard(input) && input.is_file() => PathBuf::from(name),
        _ => PathBuf::from("flamegraph"),
    };
    if name
        .extension()
        .is_some_and(|extension| ["gz", "zst", "xz"].iter().any(|known| extension == *known))
    {
        name.set_extension("");
    }
    name.with_extension(output.extension())
}

fn is_among<'a>(output: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> bool {
    let Some(output) = fs::canonicalize(output).ok().filter(|path| path.is_file()) else {
        return false;
    };
    inputs.any(|input| match is_standard(input) {
        false => fs::canonicalize(input).is_ok_and(|path| path == output),
        true => Handle::stdin()
            .is_ok_and(|input| Handle::from_path(&output).is_ok_and(|output| output == input)),
    })
}
