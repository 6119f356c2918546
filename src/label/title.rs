//! The title that a picture has unless it is given one: what its widths measure.

use crate::model::Unit;
use crate::names::printable;
use crate::transform::Arranged;

/// The formats that don't say what their weights are.
const PLAIN_FORMATS: [&str; 6] =
    ["folded", "async-profiler", "memory", "dtrace", "bpftrace", "svg"];

pub fn usual(profile: &Arranged, is_chart: bool) -> String {
    match (measured(profile), is_chart) {
        (None, false) => "Flame Graph".to_owned(),
        (None, true) => "Flame Chart".to_owned(),
        (Some(what), false) => what,
        (Some(what), true) => format!("Flame Chart: {what}"),
    }
}

fn measured(profile: &Arranged) -> Option<String> {
    let metric = profile.metric();
    let is_from = |formats: &[&str]| {
        profile.recordings.iter().all(|recording| formats.contains(&recording.first_format()))
    };
    let name = metric.name.split([':', '/']).next().unwrap_or_default();
    let known = match name {
        _ if metric.is_nameless() || is_from(&PLAIN_FORMATS) && name == "samples" => return None,
        "samples" if is_from(&["jstack", "jcmd-json"]) => "Threads in dumps",
        // These sample a thread whether it runs or waits.
        "samples" | "sampled_time" if is_from(&["v8", "trace-event"]) => "Wall-clock time",
        "samples" if is_from(&["firefox", "stackprof", "pyroscope", "tachyon"]) => "Samples",
        "peak_bytes" => "Live bytes at the peak",
        "gil" => "Time holding the GIL",
        "sleep" => "Time asleep",
        "wait" => "Time in Object.wait",
        "goroutine" => "Goroutines",
        "Ir" => "Instructions",
        "socket_io" => "Time in socket I/O",
        "file_io" => "Time in file I/O",
        "method_time" => "Time in traced methods",
        "cpu" | "cpu-clock" | "task-clock" | "cpu_time" | "cpu_time_ms" | "thread_time"
        | "samples" | "sampled_time" | "ticks" => "CPU time",
        "cycles" | "cpu-cycles" => "CPU cycles",
        "wall" | "on_and_off_cpu" => "Wall-clock time",
        "off_cpu" => "Time off the CPU",
        "time" | "time_share" => "Time",
        "alloc" | "alloc_tlab" | "alloc_bytes" | "alloc_space" | "alloc_share" => "Allocated bytes",
        "alloc_objects" => "Allocated objects",
        "live_bytes" | "inuse_space" => "Live bytes",
        "live_objects" | "inuse_objects" => "Live objects",
        "native" => "Time in native methods",
        "native_alloc" => "Allocated native memory",
        "native_leak" => "Native memory never freed",
        "monitor" => "Time waiting for monitors",
        "park" => "Time parked",
        "lock" | "native_lock" | "delay" => "Time waiting for locks",
        "weight" | "period" if metric.unit != Unit::Bytes => return None,
        _ => return Some(sentence(&metric.name)),
    };
    Some(known.to_owned())
}

/// `Page faults` for `page-faults`. The name of a tracepoint or an event stays as it is.
fn sentence(name: &str) -> String {
    let name = printable(name);
    if name.contains([':', '/', '.']) {
        return name.into_owned();
    }
    let mut letters =
        name.chars().map(|letter| if matches!(letter, '-' | '_') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
