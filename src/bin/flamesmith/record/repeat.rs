//! `--repeat`: several recordings of a program, and of its baseline by turns, as runs to compare.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;

use super::once::{INTERRUPTED, program, record};
use crate::args::Args;
use crate::messages::tell;
use crate::recorders::session::Ending;
use crate::recorders::{Recorder, Target};
use flamesmith::{Error, ErrorKind, FlameGraph, Output, ReadOptions, Result};

const USUAL_RUNS: usize = 7;

/// Fills `folder` with the runs, and makes them the inputs of `args`.
pub fn record_runs(
    args: &mut Args,
    recorder: Recorder,
    target: &Target,
    folder: &Path,
) -> Result<Ending> {
    let baseline = args.recording.baseline_command.as_deref().map(baseline).transpose()?;
    let sides = match &baseline {
        Some(baseline) => vec![(baseline, folder.join("before")), (target, folder.join("after"))],
        None => vec![(target, folder.to_owned())],
    };
    let failed = |cause| Error::io("write", &cause).in_file(folder.display());
    sides.iter().try_for_each(|(_, folder)| std::fs::create_dir_all(folder)).map_err(failed)?;
    let count = args.recording.repeat.map_or(USUAL_RUNS, NonZeroUsize::get);
    // Run 0 warms up the caches, and builds what has to be built.
    for run in 0..=count {
        if !args.quiet {
            let step = if run == 0 { "to warm up".to_owned() } else { format!("{run} of {count}") };
            tell("run", &step, None);
        }
        // Each side goes first in every other round, so that neither always finds a warmer machine.
        for (target, folder) in sides.iter().cycle().skip(run % sides.len()).take(sides.len()) {
            let scratch = tempfile::tempdir_in(folder).map_err(failed)?;
            let raw = scratch.path().join(format!("run.{}", recorder.extension));
            let (ending, timing) = record(args, recorder, target, &raw, args.quiet || run > 0)?;
            match ending {
                Ending::Complete if run == 0 => continue,
                Ending::Complete => {}
                Ending::Interrupted => return Err(Error::new(ErrorKind::NoSamples, INTERRUPTED)),
                Ending::Failed(failure) => {
                    return Ok(Ending::Failed(format!(
                        "in run {run} of {}, {failure}",
                        folder.display()
                    )));
                }
            }
            // An export is small, and still reads when the program has been rebuilt.
            let path = folder.join(format!("{run:03}.pb.gz"));
            let mut options = ReadOptions::new().for_output(Output::Pprof);
            if let Some(metric) = &args.input.metric {
                options = options.metric(metric);
            }
            FlameGraph::new().save(options.read(&raw)?, &path)?;
            timing.iter().try_for_each(|timing| timing.save_beside(&path))?;
        }
    }
    let mut folders = sides.into_iter().map(|(_, folder)| folder).rev();
    args.files = Vec::from_iter(folders.next());
    args.input.baseline.extend(folders);
    args.comparison.runs = true;
    Ok(Ending::Complete)
}

fn baseline(command: &str) -> Result<Target> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Error::invalid_option("--baseline-command is no command"))?;
    program(words.into_iter().map(OsString::from).collect())
}
