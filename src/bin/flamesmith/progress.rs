//! A line on the terminal that shows that a long read is getting on.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(200);

/// Runs `work`, showing the count in `bytes` once it has taken more than a moment.
pub fn watch<T>(bytes: &AtomicU64, quiet: bool, work: impl FnOnce() -> T) -> T {
    if quiet || !io::stderr().is_terminal() {
        return work();
    }
    let (running, stopped) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let (mut wait, mut shown) = (DELAY, 0);
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let line = format!(
                    "reading: {:10}",
                    flamesmith::text::bytes(bytes.load(Ordering::Relaxed))
                );
                let _ = write!(io::stderr(), "\r{line}");
                (wait, shown) = (INTERVAL, line.len());
            }
            if shown > 0 {
                let _ = write!(io::stderr(), "\r{:shown$}\r", "");
            }
        });
        let result = work();
        drop(running);
        result
    })
}
