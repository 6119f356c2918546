//! The command line: flags to options, messages and exit codes. It has only the library's public API.

mod aliases;
mod args;
mod claims;
mod elapsed;
mod figures;
mod flags;
mod interrupt;
mod messages;
mod options;
mod output;
mod picture_args;
mod progress;
mod record;
mod recorders;
mod run;
mod setters;
mod spelling;
mod style;
mod terminal;
mod timing;
#[cfg(feature = "tui")]
mod tui;
mod values;
#[cfg(feature = "tui")]
mod view;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::args::Args;

use self::flags::flag;
use self::messages::{tell, tell_error};
use self::run::run;
use flamesmith::Output;

use flamesmith::{Error, ErrorKind, Result};

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;
/// All went well, but the answer to a check is no.
const CHECK_FAILED: u8 = 3;
/// The recorded program has failed, so its profile may be of only a part of its work.
const PROGRAM_FAILED: u8 = 4;

/// The short help, which has no room for a heading over each group of flags.
const ONE_SCREEN: &str =
    "{about}\n\n{usage-heading} {usage}\n{positionals}\n\n{options}{after-help}";

fn main() -> ExitCode {
    let mut command = Args::command();
    let mut words = spelling::respell(&command, std::env::args_os());
    let program = record::split_off_program(&mut words);
    if words.iter().any(|word| word == "-h") {
        command = command.help_template(ONE_SCREEN);
    }
    match words.iter_mut().find(|word| *word == "--help-all") {
        Some(word) => *word = "--help".into(),
        None => command = aliases::hidden(command),
    }
    let mut args =
        match command.try_get_matches_from(&words).and_then(|it| Args::from_arg_matches(&it)) {
            Ok(args) => args,
            Err(mistake) if mistake.use_stderr() => {
                let _ = mistake.print();
                return BAD_USAGE.into();
            }
            // Clap's own `exit` would report success even if the help could not be written.
            Err(help) => {
                return exit_code(output::print(|_| help.print()).map(|()| true));
            }
        };
    args.recording.program = program;
    if let Some(list) = &args.figures {
        return exit_code(figures::draw(list, &args.allow_write, &words));
    }
    let is_about_us = args.man || args.completions.is_some();
    if !is_about_us
        && !args.records()
        && args.validate().is_ok()
        && args.named_inputs().next().is_none()
        && io::stdin().is_terminal()
    {
        let _ = write!(io::stderr(), "{}", Args::command().help_template(ONE_SCREEN).render_help());
        return BAD_USAGE.into();
    }
    if is_about_us {
        return exit_code(describe(&args).map(|()| true));
    }
    let failure = match args.validate().and_then(|()| record::record_if_asked(&mut args)) {
        Ok(failure) => failure,
        Err(error) => return exit_code(Err(error)),
    };
    // Runs that were cut short by a failure are no sample of anything.
    let is_whole = failure.is_none() || !args.recording.repeats();
    let code = if is_whole { exit_code(work(args)) } else { PROGRAM_FAILED.into() };
    let Some(failure) = failure else { return code };
    tell("failed", &failure, None);
    PROGRAM_FAILED.into()
}

/// Returns whether every check has passed.
fn work(args: Args) -> Result<bool> {
    #[cfg(feature = "tui")]
    if args.tui {
        return view::view(args).map(|()| true);
    }
    run(&args)
}

/// Tells of an error, and gives the code that goes with it.
fn exit_code(outcome: Result<bool>) -> ExitCode {
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => CHECK_FAILED.into(),
        // Whoever closed the pipe has seen enough.
        Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            let code = if error.kind() == ErrorKind::InvalidOption { BAD_USAGE } else { BAD_INPUT };
            tell_error(error);
            code.into()
        }
    }
}

/// Prints the man page, or a shell's completions.
fn describe(args: &Args) -> Result<()> {
    let (mut command, shell) = (Args::command(), args.completions);
    output::print(|out| {
        let Some(shell) = shell else {
            // It would leave out the text of every flag that `-h` does.
            return clap_mangen::Man::new(command.mut_args(|arg| arg.hide_short_help(false)))
                .render(out);
        };
        // It would panic if a write failed.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, "flamesmith", &mut script);
        out.write_all(&script)
    })
}

/// Points out the mistakes that come of taking the input for the output.
fn explain(error: Error, args: &Args) -> Error {
    let is_output = |path: &&PathBuf| !path.exists() && Output::of_path(path).is_some();
    let last = args.files.iter().skip(1).next_back();
    let stray = last.filter(|path| args.output.is_empty() && is_output(path));
    match (error.kind(), stray, args.input.format) {
        (ErrorKind::Io(io::ErrorKind::NotFound), Some(path), _) => {
            error.with_hint(format!("to write {0}, give it as -o {0}", path.display()))
        }
        (
            ErrorKind::Malformed | ErrorKind::NoSamples,
            _,
            Some(format @ ("svg" | "pprof" | "folded")),
        ) => {
            let error = error.naming(flag);
            let earlier = error.hint().map(|hint| format!("{hint}; ")).unwrap_or_default();
            error.with_hint(format!(
                "{earlier}--format is that of the input, and --to {format} that of the output"
            ))
        }
        _ => error,
    }
}
