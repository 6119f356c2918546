//! The command line: flags to options, messages and exit codes. It is not part of the library's API.

mod aliases;
mod args;
mod options;
mod output;
mod progress;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::{Args, To};
use self::output::Destination;
use crate::error::{ErrorKind, Result, Warning};
use crate::flame_graph::Drawing;
use crate::names::printable;
use crate::profile::Profile;
use crate::{transform, write};

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    let args = Args::parse();
    if args.files.is_empty() && io::stdin().is_terminal() {
        let _ = write!(io::stderr(), "{}", Args::command().render_help());
        return BAD_USAGE.into();
    }
    match run(&args) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever closed the pipe has seen enough.
        Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            tell("error", &error.to_string(), error.hint());
            if error.kind() == ErrorKind::InvalidOption { BAD_USAGE } else { BAD_INPUT }.into()
        }
    }
}

fn run(args: &Args) -> Result<()> {
    let (inputs, read_options, graph) = (args.inputs(), args.read_options()?, args.flame_graph()?);
    graph.style.validate()?;
    let (to, destination) = output::choose(args, &inputs)?;

    let profile =
        progress::watch(&read_options.progress, args.quiet, || read_options.read_all(&inputs))?;
    let mut profile = if args.info { profile } else { graph.arrangement.apply(profile)? };
    report_warnings(&profile, args);

    let annotations = args.annotations();
    let drawing: Drawing = match to {
        _ if args.info => Box::new(move |out| write::info::write(&profile, out)),
        To::Svg => graph.draw_svg(profile)?,
        #[cfg(feature = "png")]
        To::Png => graph.draw_png(profile)?,
        To::Folded => {
            if graph.reversed {
                transform::reverse(&mut profile);
            }
            Box::new(move |out| write::folded::write(&profile, annotations, out))
        }
    };
    destination.write(drawing)?;
    if let (Destination::Default(path), false) = (&destination, args.quiet) {
        tell("wrote", &path.display().to_string(), None);
    }
    Ok(())
}

fn report_warnings(profile: &Profile, args: &Args) {
    // Advice is about the picture, so `--info` has no use for it.
    let matters = |warning: &&Warning| !args.quiet && (!args.info || warning.lost_input());
    for warning in profile.warnings().iter().filter(matters) {
        tell("warning", &warning.to_string(), warning.hint());
    }
}

/// Prints to standard error. Messages quote the input, which must not get to steer the terminal.
fn tell(label: &str, message: &str, hint: Option<&str>) {
    let hint = hint.map(|hint| format!("hint: {}\n", printable(hint))).unwrap_or_default();
    // With standard error gone, there is nowhere left to complain.
    let _ = write!(io::stderr(), "{label}: {}\n{hint}", printable(message));
}
