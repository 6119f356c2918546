//! Putting off Ctrl-C while something must not be left half done: a file, a recording, or the screen.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A handler can't be taken back, so one pair serves every deferral.
static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let handlers = Handlers { is_fatal: Arc::new(true.into()), signal: Arc::default() };
    for number in [
        SIGINT,
        SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ] {
        // Without a handler, the signal just has its usual effect.
        let _ = flag::register_conditional_default(number, Arc::clone(&handlers.is_fatal));
        let _ = flag::register_usize(number, Arc::clone(&handlers.signal), number as usize);
    }
    handlers
});

struct Handlers {
    is_fatal: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

/// While this lives, a signal to stop is only noted.
pub struct Deferral(());

impl Deferral {
    pub fn begin() -> Self {
        HANDLERS.signal.store(0, Ordering::SeqCst);
        HANDLERS.is_fatal.store(false, Ordering::SeqCst);
        Self(())
    }

    /// Gives any signal that has come its usual effect. Dropping it instead forgets the signal.
    pub fn obey(self) {
        // A signal that comes from here on has that effect by itself, so none is lost.
        drop(self);
        if let Some(number) = noted_signal() {
            let _ = signal_hook::low_level::emulate_default_handler(number);
        }
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        HANDLERS.is_fatal.store(true, Ordering::SeqCst);
    }
}

/// The last that has come during a deferral.
pub fn noted_signal() -> Option<i32> {
    Some(HANDLERS.signal.load(Ordering::Relaxed) as i32).filter(|&number| number > 0)
}
