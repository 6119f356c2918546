//! Running a recorder's commands until the program ends, the time is up, or a signal comes.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;

use crate::interrupt::{Deferral, noted_signal};
use crate::tell;
use flamesmith::{Error, Result};

const TICK: Duration = Duration::from_millis(20);
/// How long a process gets to do by itself what is expected of it.
const GRACE: Duration = Duration::from_secs(2);
/// After this, a program that ignores an interrupt is told to terminate.
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Plan {
    /// The recording lasts as long as a command of ours.
    Local {
        main: Command,
        observer: Option<Observer>,
        /// A file whose making tells it to stop, if a signal is not enough.
        stop_file: Option<PathBuf>,
    },
    /// Another process records itself from one command to the other.
    Remote { pid: u32, start: Command, stop: Command },
}

/// A recorder that runs beside the program.
pub struct Observer {
    /// Its last argument is to be the program's process id.
    pub command: Command,
    pub can_attach: fn(u32) -> bool,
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

pub fn run(plan: Plan, duration: Option<Duration>, is_quiet: bool) -> Result<Ending> {
    let _deferral = Deferral::begin();
    let is_over = |start: Instant| {
        noted_signal().is_some() || duration.is_some_and(|it| start.elapsed() >= it)
    };
    match plan {
        Plan::Local { mut main, observer, stop_file } => {
            let mut child = spawn(&mut main, is_quiet)?;
            let observer = observer.map(|Observer { mut command, can_attach }| {
                let start = Instant::now();
                wait_until(|| {
                    has_ended(&mut child) || can_attach(child.id()) || start.elapsed() >= GRACE
                });
                std::thread::sleep(TICK);
                spawn(command.arg(child.id().to_string()), is_quiet)
            });
            let start = Instant::now();
            wait_until(|| has_ended(&mut child) || is_over(start));
            let is_stopped = is_over(start);
            if is_stopped {
                stop_file.iter().for_each(|path| _ = std::fs::write(path, ""));
                stop(&mut child);
            }
            let failure = failure(&mut child)?.filter(|_| !is_stopped);
            if let Some(observer) = observer {
                let (mut observer, end) = (observer?, Instant::now());
                wait_until(|| has_ended(&mut observer) || end.elapsed() >= GRACE);
                stop(&mut observer);
            }
            Ok(match failure {
                _ if noted_signal().is_some() => Ending::Interrupted,
                Some(failure) => Ending::Failed(failure),
                None => Ending::Complete,
            })
        }
        Plan::Remote { pid, mut start, mut stop } => {
            if let Some(failure) = failure(&mut spawn(&mut start, is_quiet)?)? {
                return Ok(Ending::Failed(failure));
            }
            let start = Instant::now();
            wait_until(|| !is_alive(pid) || is_over(start));
            let failure =
                if is_alive(pid) { failure(&mut spawn(&mut stop, is_quiet)?)? } else { None };
            Ok(failure.map_or(Ending::Complete, Ending::Failed))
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

fn stop(child: &mut Child) {
    // Ctrl-C reaches the program too, and a second one could cut its exit short.
    let grace = if noted_signal() == Some(SIGINT) { GRACE } else { Duration::ZERO };
    for (wait, is_firm) in [(grace, false), (PATIENCE, true)] {
        let start = Instant::now();
        wait_until(|| has_ended(child) || start.elapsed() >= wait);
        if !has_ended(child) {
            signal(child, is_firm);
        }
    }
}

fn failure(child: &mut Child) -> Result<Option<String>> {
    let describe = |status: ExitStatus| format!("the command has failed ({status})");
    let status = child.wait().map_err(|cause| Error::io("wait for the program", &cause))?;
    Ok((!status.success()).then(|| describe(status)))
}

#[cfg(unix)]
fn signal(child: &mut Child, is_firm: bool) {
    use rustix::process::{Pid, Signal, kill_process};
    let _ = kill_process(Pid::from_child(child), if is_firm { Signal::TERM } else { Signal::INT });
}

/// Windows has no gentle way, so a recorder gets its time before it is ended.
#[cfg(not(unix))]
fn signal(child: &mut Child, is_firm: bool) {
    if is_firm {
        let _ = child.kill();
    }
}

#[cfg(unix)]
pub fn is_alive(pid: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let pid = i32::try_from(pid).ok().and_then(Pid::from_raw);
    pid.is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
pub fn is_alive(_: u32) -> bool {
    true
}
