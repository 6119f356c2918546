//! The first line of a thread, as each runtime spells it.

use super::threads::{State, Thread, name_or_virtual};

const JAVA_STATES: [&str; 6] =
    ["NEW", "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED"];

pub fn parse(line: &[u8]) -> Option<Thread> {
    let line = String::from_utf8_lossy(line);
    line.strip_prefix('#').map_or_else(|| quoted(&line), numbered)
}

/// `#22 "worker" virtual RUNNABLE 2026-01-01T…`, of `Thread.dump_to_file`.
fn numbered(line: &str) -> Option<Thread> {
    let (id, rest) = line.split_once(" \"")?;
    let (tid, (name, fields)) = (id.parse().ok()?, rest.rsplit_once('"')?);
    let state = fields.split(' ').find(|word| JAVA_STATES.contains(word));
    Some(Thread {
        name: name_or_virtual(name),
        // There can be millions of virtual threads, and their ids tell nothing.
        tid: Some(tid).filter(|_| !fields.starts_with(" virtual")),
        state: state.map_or(Some(State::Unstated), State::of),
        is_listed_apart: true,
        ..Thread::default()
    })
}

/// `"main" #1 prio=5 tid=0x7f nid=0x48f6 runnable` of HotSpot, whose state follows on the next line;
/// `"main" prio=5 Id=1 RUNNABLE` of `ThreadInfo` and OpenJ9; `"main" J9VMThread:0x1, state:R, prio=5` of
/// a javacore; and `"main" prio=5 tid=1 Native` of Android.
fn quoted(line: &str) -> Option<Thread> {
    let line = line.split_once(" owned by \"").map_or(line, |(own, _)| own);
    let (name, fields) = line.strip_prefix('"')?.rsplit_once('"')?;
    let words = || fields.split([' ', ',']);
    let after = |key| words().skip_while(move |word| !word.starts_with(key)).nth(1);
    let value = |key| words().find_map(|word| word.strip_prefix(key));
    let state = match (value("nid="), value("state:"), after("Id=")) {
        (Some(_), ..) => None,
        (_, Some(letters), _) => javacore_state(letters),
        (.., Some(state)) => Some(state).filter(|state| JAVA_STATES.contains(state)),
        _ if fields.ends_with("(not attached)") || fields.starts_with(" sysTid=") => Some("native"),
        _ => after("tid=").filter(|_| value("prio=").is_some()).and_then(android_state),
    };
    let tid = value("nid=").or(value("sysTid=")).or(value("Id=")).and_then(|id| {
        match id.strip_prefix("0x") {
            Some(hex) => i64::from_str_radix(hex, 16).ok(),
            None => id.parse().ok(),
        }
    });
    Some(Thread {
        name: name.to_owned(),
        tid,
        state: state.and_then(State::of),
        ..Thread::default()
    })
}

fn javacore_state(letters: &str) -> Option<&'static str> {
    match letters {
        "R" => Some("RUNNABLE"),
        "B" | "MW" => Some("blocked"),
        "CW" | "P" => Some("waiting"),
        "S" => Some("suspended"),
        _ => None,
    }
}

fn android_state(word: &str) -> Option<&str> {
    match word {
        "Runnable" => Some("RUNNABLE"),
        "Sleeping" | "TimedWaiting" => Some("timed_waiting"),
        _ if word.starts_with("Waiting") => Some("waiting"),
        _ => word.starts_with(char::is_uppercase).then_some(word),
    }
}
