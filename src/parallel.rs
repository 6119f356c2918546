//! Work on several threads: two jobs at once, or a list or an input in pieces.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::slice::Chunks;
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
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

/// One for each core. Each keeps tables of its own, and beyond eight they wait for the input anyway.
pub fn thread_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get().min(8)));
    *COUNT
}

/// Joins, in their order, what `map` makes of pieces of `items`. It takes about `steps` small steps in
/// all, and every thread takes part if that pays.
pub fn map_pieces<T: Sync, R: Send>(
    items: &[T],
    steps: usize,
    map: impl Fn(&[T]) -> Vec<R> + Sync,
) -> Vec<R> {
    const PIECES_PER_THREAD: usize = 16;
    if steps < 10 * LEAST_STEPS || items.len() < 2 {
        return map(items);
    }
    let mut pieces = items.chunks(items.len().div_ceil(PIECES_PER_THREAD * thread_count()));
    let mut mappers = Vec::from_iter((0..thread_count()).map(|_| Mapper { map: &map, piece: &[] }));
    let mut all = Vec::with_capacity(items.len());
    let Ok(()) = share(&mut pieces, &mut mappers, |mut mapped| {
        all.append(&mut mapped);
        Ok::<_, Infallible>(())
    });
    all
}

struct Mapper<'a, T, F> {
    map: &'a F,
    piece: &'a [T],
}

impl<'a, T: Sync, R: Send, F: Fn(&[T]) -> Vec<R> + Sync> Worker<Chunks<'a, T>>
    for Mapper<'a, T, F>
{
    type Outcome = Vec<R>;

    fn fetch(&mut self, pieces: &mut Chunks<'a, T>) -> bool {
        pieces.next().map(|piece| self.piece = piece).is_some()
    }

    fn work(&mut self) -> Vec<R> {
        (self.map)(self.piece)
    }
}

/// What one thread does with the pieces of a source.
pub trait Worker<Source>: Send {
    type Outcome: Send;

    /// Takes the next piece, or returns `false` at the end. Only one worker fetches at a time.
    fn fetch(&mut self, source: &mut Source) -> bool;

    /// Works on the piece that it has fetched.
    fn work(&mut self) -> Self::Outcome;

    /// Whether it takes another piece. The first worker is never asked.
    fn may_help(&self) -> bool {
        true
    }
}

/// Shares a source among workers, the first on this thread and each other on its own. `take` gets their
/// outcomes on this thread, in the order of the pieces, until it fails.
pub fn share<S: Send, W: Worker<S>, E>(
    source: &mut S,
    workers: &mut [W],
    mut take: impl FnMut(W::Outcome) -> Result<(), E>,
) -> Result<(), E> {
    let board = &Board::new(source, workers.len());
    let (own, helpers) = workers.split_first_mut().expect("there is a worker");
    thread::scope(|scope| {
        for helper in helpers {
            let help = move || {
                let _guard = StopOnPanic(board);
                while helper.may_help() && board.turn(helper, false).is_some() {}
            };
            // If the system refuses a thread, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        let _guard = StopOnPanic(board);
        let outcome =
            std::iter::from_fn(|| board.turn(own, true)).flatten().try_for_each(&mut take);
        board.stop();
        outcome
    })
}

/// How many outcomes for each worker may wait to be taken.
const BACKLOG: usize = 4;

/// Waking a thread takes longer than fetching most pieces, so a thread waits awake this often first.
const TRIES_AWAKE: usize = 100;

struct Board<'a, S, O> {
    state: Mutex<State<'a, S, O>>,
    changed: Condvar,
    room: usize,
}

struct State<'a, S, O> {
    /// It is away while a worker fetches, and after its end.
    source: Option<&'a mut S>,
    has_ended: bool,
    /// A place for each piece that has been fetched, after the `taken` first.
    outcomes: VecDeque<Option<O>>,
    taken: usize,
    is_stopped: bool,
    sleepers: usize,
}

impl<'a, S, O> Board<'a, S, O> {
    fn new(source: &'a mut S, workers: usize) -> Self {
        let state = State {
            source: Some(source),
            has_ended: false,
            outcomes: VecDeque::new(),
            taken: 0,
            is_stopped: false,
            sleepers: 0,
        };
        Self { state: Mutex::new(state), changed: Condvar::new(), room: BACKLOG * workers }
    }

    fn lock(&self) -> MutexGuard<'_, State<'a, S, O>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State<'a, S, O>) -> T) -> T {
        let mut state = self.lock();
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
        change(&mut state)
    }

    fn stop(&self) {
        self.change(|state| state.is_stopped = true);
    }

    /// Returns the next outcome if it is ready and this thread `takes` them, or else works on one
    /// piece. Returns `None` when there is no more to do.
    fn turn(&self, worker: &mut impl Worker<S, Outcome = O>, takes: bool) -> Option<Option<O>> {
        let mut state = self.lock();
        for tries in 0.. {
            if state.is_stopped || state.has_ended && (!takes || state.outcomes.is_empty()) {
                break;
            } else if takes && matches!(state.outcomes.front(), Some(Some(_))) {
                drop(state);
                return self.change(|state| {
                    state.taken += 1;
                    state.outcomes.pop_front()
                });
            } else if state.outcomes.len() < self.room
                && let Some(source) = state.source.take()
            {
                drop(state);
                self.work_on_next(worker, source);
                return Some(None);
            } else if tries < TRIES_AWAKE {
                drop(state);
                thread::yield_now();
                state = self.lock();
            } else {
                state.sleepers += 1;
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.sleepers -= 1;
            }
        }
        None
    }

    fn work_on_next(&self, worker: &mut impl Worker<S, Outcome = O>, source: &'a mut S) {
        if !stage::fetch(worker, source) {
            return self.change(|state| state.has_ended = true);
        }
        let number = self.change(|state| {
            state.source = Some(source);
            state.outcomes.push_back(None);
            state.taken + state.outcomes.len() - 1
        });
        let outcome = stage::work(worker);
        self.change(|state| state.outcomes[number - state.taken] = Some(outcome));
    }
}

/// These stay functions of their own, so that a profile tells what is serial from what is not.
mod stage {
    use super::Worker;

    #[inline(never)]
    pub fn fetch<S>(worker: &mut impl Worker<S>, source: &mut S) -> bool {
        std::hint::black_box(worker.fetch(source))
    }

    #[inline(never)]
    pub fn work<S, W: Worker<S>>(worker: &mut W) -> W::Outcome {
        std::hint::black_box(worker.work())
    }
}

/// Keeps the other threads from waiting for one that has panicked.
struct StopOnPanic<'b, 'a, S, O>(&'b Board<'a, S, O>);

impl<S, O> Drop for StopOnPanic<'_, '_, S, O> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::{Worker, share};

    #[derive(Clone)]
    struct Squarer(u64);

    impl Worker<Range<u64>> for Squarer {
        type Outcome = u64;

        fn fetch(&mut self, numbers: &mut Range<u64>) -> bool {
            numbers.next().map(|number| self.0 = number).is_some()
        }

        fn work(&mut self) -> u64 {
            std::thread::sleep(std::time::Duration::from_micros(self.0 % 7 * 50));
            assert!(self.0 != 1_000);
            self.0 * self.0
        }
    }

    #[test]
    fn outcomes_keep_their_order_and_an_error_ends_the_work() {
        for jobs in [1, 2, 8] {
            let (mut numbers, mut squares) = (0..500, Vec::new());
            let outcome = share(&mut numbers, &mut vec![Squarer(0); jobs], |square| {
                squares.push(square);
                if squares.len() < 200 { Ok(()) } else { Err(square) }
            });
            assert_eq!(outcome, Err(199 * 199));
            assert_eq!(squares, Vec::from_iter((0..200).map(|number| number * number)));
            assert!(numbers.start < 250);
        }
    }

    #[test]
    #[should_panic]
    fn a_panic_is_passed_on() {
        _ = share(&mut (990..2_000), &mut vec![Squarer(0); 4], |_| Ok::<_, ()>(()));
    }
}
