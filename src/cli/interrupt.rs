//! Ctrl-C while a file is being written, which must not leave its draft behind.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::api::Drawing;
use crate::error::Result;

/// Runs `save` with a drawing that fails once a signal has come, and only then obeys the signal.
pub fn deferred(drawing: Drawing, save: impl FnOnce(Drawing) -> Result<()>) -> Result<()> {
    let signal = Arc::new(AtomicUsize::new(0));
    for number in [SIGINT, SIGTERM] {
        // Without a handler, the signal just has its usual effect.
        let _ = signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize);
    }
    let watched = Arc::clone(&signal);
    let outcome = save(Box::new(move |out| drawing(&mut Watched { out, signal: &watched })));
    if let number @ 1.. = signal.load(Ordering::Relaxed) {
        let _ = signal_hook::low_level::emulate_default_handler(number as i32);
    }
    outcome
}

struct Watched<'a> {
    out: &'a mut dyn Write,
    signal: &'a AtomicUsize,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.signal.load(Ordering::Relaxed) {
            0 => self.out.write(bytes),
            _ => Err(io::Error::other("interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
