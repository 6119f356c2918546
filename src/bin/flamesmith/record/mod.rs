//! `--record`: running a program under a recorder, so that its recording becomes the input.

mod once;
mod repeat;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use self::once::{INTERRUPTED, program, record};
use crate::args::Args;
use crate::claims::{Claims, is_same};
use crate::messages::tell;
use crate::options::is_standard;
use crate::output;
use crate::recorders::session::Ending;
use crate::recorders::{self, Recorder, Target, not_found};
use crate::timing::Timing;
use crate::values::RootChoice;
use flamesmith::{Error, Output, Result, Root};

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

/// Makes the recording the input of `args`. Returns how the program has failed, if it has.
pub fn record_if_asked(args: &mut Args) -> Result<Option<String>> {
    if !args.records() {
        if args.input.metric.is_none() {
            args.input.metric = wall_metric_of(args).map(str::to_owned);
        }
        return Ok(None);
    }
    let target = target(args)?;
    let recorder = args.recording.record.flatten().unwrap_or_else(|| Recorder::usual_for(&target));
    let repeats = args.recording.repeats();
    let path = unused_path(&args.output, if repeats { "runs" } else { recorder.extension });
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
    check(args, &target)?;

    if args.recording.wall && args.input.metric.is_none() {
        args.input.metric = recorder.wall_metric.map(str::to_owned);
    }
    let ending = match repeats {
        true => repeat::record_runs(args, recorder, &target, &path)?,
        false => {
            let (ending, timing) = record(args, recorder, &target, &path, args.quiet)?;
            timing.iter().try_for_each(|timing| timing.save_beside(&path))?;
            if has_several_processes(&path) {
                args.grouping.root.get_or_insert(RootChoice::Known(Root::Process));
            }
            ending
        }
    };
    if !args.quiet {
        if matches!(ending, Ending::Interrupted) {
            tell("warning", INTERRUPTED, None);
        }
        tell("recorded", &path.display().to_string(), None);
    }
    let Ending::Failed(failure) = ending else { return Ok(None) };
    // A program that stops early would pass any limit, and no output may say that it has.
    args.comparison.max_growth.clear();
    Ok(Some(failure))
}

/// What was recorded with `--wall` opens again with its waiting.
fn wall_metric_of(args: &Args) -> Option<&'static str> {
    let extension = args.files.first()?.extension()?;
    let metric = Recorder::ALL.iter().find(|it| extension == it.extension)?.wall_metric?;
    let timings = Timing::of_all(&[&args.files[..], &args.input.baseline].concat())?;
    timings.iter().all(|timing| timing.is_wall).then_some(metric)
}

/// Whether a recording is a folder with Node's files of more than one process, each `PID-THREAD.json`.
fn has_several_processes(recording: &Path) -> bool {
    let names = recording.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
    let main_threads = names.filter(|name| name.as_encoded_bytes().ends_with(b"-0.json"));
    main_threads.count() > 1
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
        (Some(pid), None) if recorders::is_alive(pid.get()) => Ok(Target::Process(pid.get())),
        (Some(pid), None) => Err(not_found(format!("there is no process {pid}"))),
        (None, None) => Err(Error::invalid_option("--record needs a program to run").with_hint(
            "put it last, as in flamesmith --record -- ./app ARGS, or give --attach PID",
        )),
        (None, Some(_)) => program(words),
    }
}

/// Finds every mistake that would otherwise show only after the program has run.
fn check(args: &Args, target: &Target) -> Result<()> {
    args.flame_graph()?.check()?;
    args.read_options([])?;
    for baseline in args.input.baseline.iter().filter(|path| !is_standard(path)) {
        baseline
            .metadata()
            .map_err(|cause| Error::io("read", &cause).in_file(baseline.display()))?;
    }
    let mut claims = Claims::default();
    if let Target::Program(words) = target {
        let files = words.iter().map(Path::new).filter(|path| path.is_file());
        files.for_each(|path| claims.keep(path, "a file of the recorded program"));
    }
    output::choose_and_claim(args, claims).map(drop)
}

/// `out/graph.jfr` for `out/graph.svg`, or else `out/graph-2.jfr`. A recording is never replaced.
fn unused_path(outputs: &[PathBuf], extension: &str) -> PathBuf {
    // /dev/stdout has no folder for recordings.
    let is_file = |path: &&PathBuf| !is_standard(path) && (path.is_file() || !path.exists());
    let output = outputs.iter().find(is_file).map_or(Path::new("flamegraph"), PathBuf::as_path);
    let stem = output.file_stem().unwrap_or_default().display();
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
    let mut paths =
        numbers.map(|number| output.with_file_name(format!("{stem}{number}.{extension}")));
    let is_output = |path: &Path| outputs.iter().any(|output| is_same(path, output));
    paths.find(|path| !is_output(path) && path.symlink_metadata().is_err()).unwrap_or_default()
}
