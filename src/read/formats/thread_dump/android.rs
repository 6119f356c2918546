//! What only Android's ANR traces have: lines about the system's thread, and native frames.

use super::threads::{State, Thread};
use crate::model::{Frame, Tables};
use crate::names::{self, module};
use crate::read::build::site::Site;

/// Reads `sysTid=3300 nice=-10` or `state=R schedstat=( 900 100 26 )`.
pub fn add_details(thread: &mut Thread, line: &str) {
    if let Some(rest) = line.strip_prefix("sysTid=") {
        thread.tid = rest.split(' ').next().and_then(|id| id.parse().ok());
    }
    // Only the kernel knows whether native code runs or waits.
    let is_native =
        matches!(&thread.state, Some(State::Stated(it)) if it.eq_ignore_ascii_case("native"));
    if is_native && line.starts_with("state=R") {
        thread.state = State::of("RUNNABLE");
    }
}

/// Parses `#00 pc 0004d000  /system/lib64/libc.so (offset 1000) (syscall+32) (BuildId: 00aa)`.
pub fn native_frame(tables: &mut Tables, line: &str, raw_names: bool) -> Option<Frame> {
    let rest = line.split_once(" pc ")?.1.split_once(' ').map_or("", |(_, rest)| rest.trim_start());
    let rest = rest.rsplit_once(" (BuildId: ").map_or(rest, |(rest, _)| rest);
    let (path, mut symbol) = rest.split_once(" (").unwrap_or((rest, ""));
    while symbol.starts_with("offset ") || symbol.starts_with("deleted)") {
        symbol = symbol.split_once(") (").map_or("", |(_, rest)| rest);
    }
    let symbol = symbol.strip_suffix(')').unwrap_or(symbol);
    let with_offset = symbol.rsplit_once('+').filter(|(_, offset)| offset.parse::<u64>().is_ok());
    let name = match with_offset.map_or(symbol, |(name, _)| name) {
        "" | "???" => {
            module::placeholder(Some(path).filter(|path| path.starts_with('/')), None).into()
        }
        name => names::tidy_unless(raw_names, name),
    };
    Some(Site { module: path, ..Site::default() }.frame(
        tables,
        &name,
        names::kind_from_module(path, &name),
    ))
}

/// Drops the native frames from the call into native code on, as the Java frames tell those again.
pub fn cut_at_java(tables: &Tables, frames: &mut Vec<Frame>) {
    let is_java = |frame: &Frame| {
        tables.functions[frame.function].kind.is_java()
            || tables.name_of(frame.function).ends_with("jni_trampoline")
    };
    frames.truncate(frames.iter().position(is_java).unwrap_or(frames.len()));
}
