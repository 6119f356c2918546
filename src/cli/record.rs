//! `--record`: running a program under a recorder, so that its recording becomes the input.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::args::Args;
use super::options::is_standard;
use super::recorders::{self, Job, Recorder, Target, not_found, session};
use super::{output, tell};
use crate::{Error, ErrorKind, Output, Result};

/// Takes the words after `--` off a command line that records. They are the program's, even if empty.
pub fn split_off_program(words: &mut Vec<OsString>) -> Vec<OsString> {
    let ours = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let records =
        |word: &OsString| word == "--record" || word.as_encoded_bytes().starts_with(b"--record=");
    if words[..ours].iter().any(records) {
        words.drain(ours..).skip(1).collect()
    } else {
        Vec::new()
    }
}

/// Returns the same flags, with the recording as their input.
pub fn record(mut args: Args) -> Result<Args> {
    let target = target(&mut args)?;
    let recorder = args.recording.record.flatten().unwrap_or_else(|| Recorder::usual_for(&target));
    let first_file = args.output.iter().find(|path| !is_standard(path));
    let path = unused_path(
        first_file.map_or(Path::new("flamegraph"), PathBuf::as_path),
        recorder.extension,
    );
    if args.output.is_empty()
        && !args.info
        && !args.is_tui()
        && !args.to.is_some_and(Output::is_text)
    {
        // Standard output is the program's, and would spoil a picture.
        let usual = if args.asks_for_report() { Output::Html } else { Output::Svg };
        let picture = Path::new("flamegraph").with_extension(args.to.unwrap_or(usual).extension());
        args.output = vec![picture];
        args.recording.names_output = true;
    }
    args.files = vec![path.clone()];
    check(&args)?;

    let scratch = tempfile::tempdir()
        .map_err(|cause| Error::io("create", &cause).in_file("a temporary folder"))?;
    let recording = std::path::absolute(&path).map_err(|cause| Error::io("find", &cause))?;
    let plan =
        recorder.plan(&Job { target: &target, recording: &recording, scratch: scratch.path() })?;
    let failure = session::run(plan, args.recording.duration, args.quiet)?;
    if is_empty(&path) {
        let _ = std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir(&path));
        let reason = failure.map(|failure| format!(": {failure}")).unwrap_or_default();
        let error = Error::new(
            ErrorKind::NoSamples,
            format!("{} has recorded nothing{reason}", recorder.name),
        );
        return Err(error.with_hint((recorder.advice)()));
    }
    if !args.quiet {
        failure.iter().for_each(|failure| tell("warning", failure, None));
        tell("recorded", &path.display().to_string(), None);
    }
    Ok(args)
}

fn target(args: &mut Args) -> Result<Target> {
    let mut words = Vec::from_iter(std::mem::take(&mut args.files).into_iter().map(OsString::from));
    if !words.is_empty() && !args.recording.program.is_empty() {
        let error = Error::invalid_option(format!(
            "--record takes no input, but {} is given",
            words[0].display()
        ));
        return Err(error.with_hint("choose a recorder with an equals sign, as in --record=perf"));
    }
    words.append(&mut args.recording.program);
    match (args.recording.attach, words.first()) {
        (Some(_), Some(_)) => {
            Err(Error::invalid_option("--attach takes a running process, and no program"))
        }
        (Some(pid), None) if session::is_alive(pid.get()) => Ok(Target::Process(pid.get())),
        (Some(pid), None) => Err(not_found(format!("there is no process {pid}"))),
        (None, None) => Err(Error::invalid_option("--record needs a program to run").with_hint(
            "put it last, as in flamesmith --record -- ./app ARGS, or give --attach PID",
        )),
        (None, Some(name)) => {
            let file = which::which(name)
                .map_err(|_| not_found(format!("there is no program {}", name.display())))?;
            if let Some(interpreter) = interpreter_of(&file) {
                words.splice(..1, interpreter.into_iter().chain([file.into()]));
            }
            Ok(Target::Program(words))
        }
    }
}

/// The words of a script's `#!` line, if they name a runtime that has a recorder of its own.
fn interpreter_of(script: &Path) -> Option<Vec<OsString>> {
    let first_line =
        BufReader::new(std::fs::File::open(script).ok()?.take(256)).lines().next()?.ok()?;
    let words = first_line.strip_prefix("#!")?.split_whitespace();
    let words = words.skip_while(|word| word.ends_with("/env") || *word == "-S");
    Some(Vec::from_iter(words.map(OsString::from)))
        .filter(|it| it.first().is_some_and(|it| recorders::is_runtime(it.as_ref())))
}

/// Finds every mistake that would otherwise show only after the program has run.
fn check(args: &Args) -> Result<()> {
    args.flame_graph()?.check()?;
    args.read_options([])?;
    for baseline in args.input.baseline.iter().filter(|path| !is_standard(path)) {
        baseline
            .metadata()
            .map_err(|cause| Error::io("read", &cause).in_file(baseline.display()))?;
    }
    output::choose(args).map(drop)
}

/// `out/graph.jfr` for `out/graph.svg`, or else `out/graph-2.jfr`. A recording is never replaced.
fn unused_path(output: &Path, extension: &str) -> PathBuf {
    // Such as /dev/stdout, which has no folder for recordings.
    let output =
        if output.exists() && !output.is_file() { Path::new("flamegraph") } else { output };
    let stem = output.file_stem().unwrap_or_default().display();
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
    let mut paths =
        numbers.map(|number| output.with_file_name(format!("{stem}{number}.{extension}")));
    paths.find(|path| path != output && path.symlink_metadata().is_err()).unwrap_or_default()
}

fn is_empty(recording: &Path) -> bool {
    match recording.read_dir() {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => !recording.metadata().is_ok_and(|file| file.len() > 0),
    }
}
