//! Deciding what to write, and where.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::args::Args;
use super::claims::Claims;
use super::interrupt::{Deferral, noted_signal};
use super::options::is_standard;
use flamesmith::files::check_writable;
use flamesmith::{Error, ErrorKind, Result};
use flamesmith::{Output, Rendered};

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

    pub fn write(&self, rendered: Rendered) -> Result<()> {
        let written = match self.path() {
            // A pipe or a device has no draft, and may block for as long as it likes.
            Some(path) if path.exists() && !path.is_file() => rendered.save(path),
            Some(path) => {
                let deferral = Deferral::begin();
                let written = rendered.save_unless(path, || noted_signal().is_some());
                deferral.obey();
                written
            }
            None => rendered.write(io::stdout().lock()).map_err(|it| it.in_file("standard output")),
        };
        written.map(drop)
    }
}

/// Writes a text of the command's own to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout());
    let written = write(&mut out).and_then(|()| out.flush());
    written.map_err(|cause| Error::io("write", &cause).in_file("standard output"))
}

/// Those of the outputs that go to files.
pub fn files(outputs: &[(Output, Destination)]) -> impl Iterator<Item = (Output, &Path)> {
    outputs.iter().filter_map(|(output, destination)| Some((*output, destination.path()?)))
}

/// Settles the outputs before anything is read, so that a mistake costs no time.
pub fn choose_and_claim(args: &Args, mut claims: Claims) -> Result<Vec<(Output, Destination)>> {
    let outputs = choose(args)?;
    claims.keep_inputs(args);
    claims.claim_palette_map()?;
    claims.claim_outputs(files(&outputs))?;
    files(&outputs).filter(|_| !args.check).try_for_each(|(_, path)| check_writable(path))?;
    Ok(outputs)
}

pub fn choose(args: &Args) -> Result<Vec<(Output, Destination)>> {
    if args.output.is_empty() {
        return Ok(vec![choose_one(args, None)?]);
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
