//! Running a recorder's commands until the program ends, the time is up, or a signal comes.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;

use super::processes::{self, Request, is_alive};
use crate::interrupt::{Deferral, noted_signal};
use crate::messages::tell;
use crate::timing::Timing;
use flamesmith::{Error, Result};

const TICK: Duration = Duration::from_millis(2);
/// How long a program gets to see the file that says stop, and to save.
const SAVING: Duration = Duration::from_millis(400);
/// How long a process gets to do by itself what is expected of it.
const GRACE: Duration = Duration::from_secs(2);
/// After this, a program that ignores an interrupt is told to terminate.
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Plan {
    /// The recording lasts as long as a command of ours.
    Local {
        main: Command,
        /// A recorder that runs beside it. Its last argument is to be the program's process id.
        observer: Option<Command>,
        /// A file whose making tells it to save, before a signal ends it.
        stop_file: Option<PathBuf>,
    },
    /// Another process records itself from one command to the other.
    Remote { pid: u32, start: Command, stop: Command },
}

impl Plan {
    pub fn of(main: Command) -> Self {
        Self::Local { main, observer: None, stop_file: None }
    }
}

pub enum Ending {
    /// The program has succeeded, or its time was up.
    Complete,
    Interrupted,
    Failed(String),
}

/// Records until the program ends, a signal comes, or `is_over` says so of the time that has passed.
pub fn run(
    plan: Plan,
    mut is_over: impl FnMut(Duration) -> bool,
    is_quiet: bool,
) -> Result<(Ending, Option<Timing>)> {
    let _deferral = Deferral::begin();
    let mut is_over = |start: Instant| noted_signal().is_some() || is_over(start.elapsed());
    match plan {
        Plan::Local { mut main, observer, stop_file } => {
            let (start, earlier_cpu) = (Instant::now(), processes::cpu_time_of_children());
            let mut child = spawn(&mut main, is_quiet)?;
            let observer = observer.map(|mut command| {
                // A version manager's script takes a moment to become the program.
                let is_python = |pid| processes::name_of(pid).starts_with("py");
                let has_begun =
                    |child: &Child| processes::tree_of(child.id()).into_iter().any(is_python);
                wait_until(|| {
                    has_ended(&mut child) || has_begun(&child) || start.elapsed() >= GRACE
                });
                std::thread::sleep(20 * TICK);
                spawn(command.arg(child.id().to_string()), is_quiet)
            });
            wait_until(|| has_ended(&mut child) || is_over(start));
            let (elapsed, is_stopped) = (start.elapsed(), is_over(start));
            if is_stopped {
                if stop_file.is_some_and(|path| std::fs::write(path, "").is_ok()) {
                    std::thread::sleep(SAVING);
                }
                stop(&mut child);
            }
            let failure = failure(&mut child)?.filter(|_| !is_stopped);
            let cpu =
                processes::cpu_time_of_children().zip(earlier_cpu).map(|(now, then)| now - then);
            if let Some(observer) = observer {
                let (mut observer, end) = (observer?, Instant::now());
                wait_until(|| has_ended(&mut observer) || end.elapsed() >= GRACE);
                stop(&mut observer);
            }
            let ending = match failure {
                _ if noted_signal().is_some() => Ending::Interrupted,
                Some(failure) => Ending::Failed(failure),
                None => Ending::Complete,
            };
            Ok((ending, Some(Timing { elapsed, cpu, is_wall: false })))
        }
        Plan::Remote { pid, mut start, mut stop } => {
            if let Some(failure) = failure(&mut spawn(&mut start, is_quiet)?)? {
                return Ok((Ending::Failed(failure), None));
            }
            let start = Instant::now();
            wait_until(|| !is_alive(pid) || is_over(start));
            let failure =
                if is_alive(pid) { failure(&mut spawn(&mut stop, is_quiet)?)? } else { None };
            Ok((failure.map_or(Ending::Complete, Ending::Failed), None))
        }
    }
}

fn spawn(command: &mut Command, is_quiet: bool) -> Result<Child> {
    if !is_quiet {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        tell("running", &Vec::from_iter(words.map(quoted)).join(" "), None);
    }
    command
        .spawn()
        .map_err(|cause| Error::io("run", &cause).in_file(command.get_program().display()))
}

/// As it would be typed into a shell.
fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    // shlex would also quote these, which most flags have.
    let is_plain = |letter: char| letter.is_alphanumeric() || "+,-./:=_".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into_owned(),
        false => shlex::try_quote(&word).unwrap_or_default().into_owned(),
    }
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    while !is_done() {
        std::thread::sleep(TICK);
    }
}

fn has_ended(child: &mut Child) -> bool {
    !matches!(child.try_wait(), Ok(None))
}

/// Ends a command and all that it has started, as Ctrl-C would, and then ever more firmly.
fn stop(child: &mut Child) {
    // Ctrl-C reaches the program too, and a second one could cut its exit short.
    let grace = if noted_signal() == Some(SIGINT) { GRACE } else { Duration::ZERO };
    let mut tree = if has_ended(child) { Vec::new() } else { processes::tree_of(child.id()) };
    // If perf were interrupted, it would terminate its program. It ends when that does.
    tree.retain(|&pid| processes::name_of(pid) != "perf" || processes::tree_of(pid).len() == 1);
    let steps =
        [(grace, Request::Interrupt), (PATIENCE, Request::Terminate), (PATIENCE, Request::Kill)];
    for (wait, request) in steps {
        let start = Instant::now();
        wait_until(|| {
            let is_over = has_ended(child);
            tree.retain(|&pid| processes::is_running(pid) || pid == child.id() && !is_over);
            is_over && tree.is_empty() || start.elapsed() >= wait
        });
        tree.iter().for_each(|&pid| processes::signal(child, pid, request));
    }
}

fn failure(child: &mut Child) -> Result<Option<String>> {
    let describe = |status: ExitStatus| format!("the command has failed ({status})");
    let status = child.wait().map_err(|cause| Error::io("wait for the program", &cause))?;
    Ok((!status.success()).then(|| describe(status)))
}
