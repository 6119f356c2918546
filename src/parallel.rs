//! Two jobs at once.

use std::thread;

/// Starting a thread takes about as long as a job of this many small steps.
const LEAST_STEPS: usize = 1_000;

/// Runs two jobs, of about `steps` small steps each: at the same time, if that pays.
pub fn join<A, B: Send>(
    steps: usize,
    first: impl FnOnce() -> A,
    second: impl Fn() -> B + Sync,
) -> (A, B) {
    thread::scope(|scope| {
        // If the system refuses a thread, this one does both.
        let helper = (steps >= LEAST_STEPS)
            .then(|| thread::Builder::new().spawn_scoped(scope, &second).ok());
        let own = first();
        (
            own,
            helper.flatten().map_or_else(&second, |helper| helper.join().expect("a job panicked")),
        )
    })
}
