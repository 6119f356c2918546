//! Deciding what to write, and where.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::args::{Args, To};
use crate::error::{Error, ErrorKind, Result};
use crate::flame_graph::Drawing;
use crate::read::Input;
use crate::write::file;

pub enum Destination {
    Standard,
    Given(PathBuf),
    /// A file that is named after the input, because a picture is no use on a terminal.
    Default(PathBuf),
}

impl Destination {
    pub fn write(&self, drawing: Drawing) -> Result<()> {
        match self {
            Self::Given(path) | Self::Default(path) => file::replace(path, drawing),
            Self::Standard => file::buffered(io::stdout().lock(), drawing)
                .map_err(|cause| Error::io("write", &cause).in_file("standard output")),
        }
    }
}

/// Settles the output before anything is read, so that a mistake costs no time.
pub fn choose(args: &Args, inputs: &[Input]) -> Result<(To, Destination)> {
    let to = match (args.to, &args.output) {
        (Some(to), _) => to,
        (None, Some(path)) if !args.info => by_extension(path)?,
        (None, _) => To::Svg,
    };
    let is_picture = !args.info && to != To::Folded;
    let destination = match &args.output {
        Some(path) if path.as_os_str() != "-" => Destination::Given(path.clone()),
        None if is_picture && io::stdout().is_terminal() => {
            Destination::Default(named_after(inputs[0], to))
        }
        _ => Destination::Standard,
    };
    if let Destination::Given(path) | Destination::Default(path) = &destination
        && is_among(
            path,
            inputs
                .iter()
                .copied()
                .chain(args.input.proguard_mapping.iter().map(|path| Input::File(path))),
        )
    {
        let error = Error::new(ErrorKind::InvalidOption, "the output would replace an input");
        return Err(error.in_file(path.display()).with_hint("name another file with -o"));
    }
    Ok((to, destination))
}

fn extension(to: To) -> String {
    to.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn by_extension(path: &Path) -> Result<To> {
    let Some(given) = path.extension().map(OsStr::to_string_lossy) else { return Ok(To::Svg) };
    let name = if given.eq_ignore_ascii_case("collapsed") { "folded" } else { &given };
    To::from_str(name, true).map_err(|_| {
        let known: Vec<_> =
            To::value_variants().iter().map(|&to| format!(".{}", extension(to))).collect();
        Error::new(ErrorKind::InvalidOption, format!("no output has the extension .{given}"))
            .in_file(path.display())
            .with_hint(format!("use one of {}, or choose the format with --to", known.join(" ")))
    })
}

/// `perf.svg` in the current folder for `logs/perf.txt.gz`.
fn named_after(input: Input, to: To) -> PathBuf {
    let mut name = match input {
        Input::File(path) if path.is_file() => PathBuf::from(path.file_name().unwrap_or_default()),
        _ => PathBuf::from("flamegraph"),
    };
    if name
        .extension()
        .is_some_and(|extension| ["gz", "zst", "xz"].iter().any(|known| extension == *known))
    {
        name.set_extension("");
    }
    name.with_extension(extension(to))
}

fn is_among<'a>(output: &Path, mut inputs: impl Iterator<Item = Input<'a>>) -> bool {
    let Some(output) = fs::canonicalize(output).ok().filter(|path| path.is_file()) else {
        return false;
    };
    inputs.any(|input| {
        let path = match input {
            Input::File(path) => path,
            Input::Standard => Path::new("/dev/stdin"),
        };
        fs::canonicalize(path).is_ok_and(|path| path == output)
    })
}
