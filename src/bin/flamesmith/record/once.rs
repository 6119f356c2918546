//! One run of a program under a recorder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::args::Args;
use crate::messages::tell;
use crate::recorders::session::{self, Ending};
use crate::recorders::{Job, Recorder, Target, not_found};
use crate::timing::Timing;
use flamesmith::{Error, ErrorKind, Result};

/// A recording stops when it has grown to this size.
const MAX_RECORDING_BYTES: u64 = 2 << 30;
const LONG_RECORDING: Duration = Duration::from_secs(30);
const SIZE_CHECK_PERIOD: Duration = Duration::from_millis(250);

pub const INTERRUPTED: &str = "the recording was interrupted";

/// The target that these words run.
pub fn program(words: Vec<OsString>) -> Result<Target> {
    let name = words.first().cloned().unwrap_or_default();
    which::which(&name)
        .map_err(|_| not_found(format!("there is no program {}", name.display())))?;
    Ok(Target::Program(words))
}

/// Records once. `path` becomes a file, or a folder if several processes have each written one.
pub fn record(
    args: &Args,
    recorder: Recorder,
    target: &Target,
    path: &Path,
    is_quiet: bool,
) -> Result<(Ending, Option<Timing>)> {
    let failed = |cause| Error::io("write", &cause).in_file(path.display());
    let folder = std::path::absolute(path).map_err(failed)?.with_file_name("");
    let (scratch, draft) = (tempfile::tempdir(), tempfile::tempdir_in(folder));
    let (scratch, draft) = (scratch.map_err(failed)?, draft.map_err(failed)?);
    let is_long = args.recording.duration.is_some_and(|duration| duration >= LONG_RECORDING);
    let job = Job {
        target,
        recording: draft.path(),
        scratch: scratch.path(),
        is_wall: args.recording.wall,
        is_large: is_long || args.recording.repeats() || args.recording.attach.is_some(),
    };
    let (mut checked, mut is_full) = (Instant::now(), false);
    let is_over = |elapsed| {
        if !is_full && checked.elapsed() >= SIZE_CHECK_PERIOD {
            let sizes = job.files().into_iter().filter_map(|it| Some(it.metadata().ok()?.len()));
            (checked, is_full) = (Instant::now(), sizes.sum::<u64>() > MAX_RECORDING_BYTES);
        }
        is_full || args.recording.duration.is_some_and(|duration| elapsed >= duration)
    };
    let (ending, timing) = session::run((recorder.plan)(&job)?, is_over, is_quiet)?;
    let launchers = Vec::from_iter(BTreeSet::from_iter((recorder.review)(&job)?));
    if is_full {
        let message = format!("the recording was stopped at {} GiB", MAX_RECORDING_BYTES >> 30);
        tell("warning", &message, Some("--duration stops it sooner"));
    }
    if !launchers.is_empty() && !is_quiet {
        tell("left out", &format!("the time of {} itself", launchers.join(" and ")), None);
    }
    match &job.files()[..] {
        [] => {
            let reason = match ending {
                Ending::Complete => String::new(),
                Ending::Interrupted => format!(": {INTERRUPTED}"),
                Ending::Failed(failure) => format!(": {failure}"),
            };
            let message = format!("{} has recorded nothing{reason}", recorder.name);
            return Err(
                Error::new(ErrorKind::NoSamples, message).with_hint((recorder.advice)(&job))
            );
        }
        // Node's extension promises a folder.
        [only] if recorder.name != "node" => std::fs::rename(only, path),
        _ => std::fs::rename(draft.path(), path),
    }
    .map_err(failed)?;
    let is_program = matches!(target, Target::Program(_));
    Ok((ending, timing.filter(|_| is_program).map(|it| Timing { is_wall: job.is_wall, ..it })))
}
