//! Finding, timing and signalling processes. Only Linux tells of descendants and their CPU time.

use std::process::Child;
use std::time::Duration;

/// The process and all that descend from it.
pub fn tree_of(pid: u32) -> Vec<u32> {
    let mut tree = vec![pid];
    for index in 0.. {
        let Some(pid) = tree.get(index) else { break };
        let threads =
            std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        for list in
            threads.filter_map(|it| std::fs::read_to_string(it.path().join("children")).ok())
        {
            tree.extend(list.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
        }
    }
    tree
}

/// A process's name, and the fields of its status that follow.
fn status_of(process: impl std::fmt::Display) -> Option<(String, Vec<String>)> {
    let text = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let (name, rest) = text.split_once('(')?.1.rsplit_once(')')?;
    Some((name.to_owned(), rest.split_whitespace().map(str::to_owned).collect()))
}

pub fn name_of(pid: u32) -> String {
    status_of(pid).unwrap_or_default().0
}

/// Whether it is known to be there, and has not ended.
pub fn is_running(pid: u32) -> bool {
    status_of(pid).is_some_and(|(_, fields)| fields.first().is_some_and(|state| state != "Z"))
}

/// That of all our children that have been waited for, and of theirs.
pub fn cpu_time_of_children() -> Option<Duration> {
    const TICK: Duration = Duration::from_millis(10);
    let (_, fields) = status_of("self")?;
    fields.get(13..15)?.iter().map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    Interrupt,
    Terminate,
    Kill,
}

#[cfg(unix)]
pub fn signal(_: &mut Child, pid: u32, request: Request) {
    use rustix::process::{Signal, kill_process};
    let signal = match request {
        Request::Interrupt => Signal::INT,
        Request::Terminate => Signal::TERM,
        Request::Kill => Signal::KILL,
    };
    let _ = id(pid).map(|pid| kill_process(pid, signal));
}

/// Windows has no gentle way, so a recorder gets its time before it is ended.
#[cfg(not(unix))]
pub fn signal(child: &mut Child, _: u32, request: Request) {
    if request == Request::Terminate || request == Request::Kill {
        let _ = child.kill();
    }
}

#[cfg(unix)]
fn id(pid: u32) -> Option<rustix::process::Pid> {
    i32::try_from(pid).ok().and_then(rustix::process::Pid::from_raw)
}

#[cfg(unix)]
pub fn is_alive(pid: u32) -> bool {
    use rustix::process::test_kill_process;
    id(pid).is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
pub fn is_alive(_: u32) -> bool {
    true
}
