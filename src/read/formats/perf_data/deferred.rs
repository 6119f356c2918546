//! Samples in the kernel whose user stack is only recorded when their thread returns to user code.

use ahash::AHashMap;

use super::modules::Address;
use super::weights::Taken;

/// What happened to a thread since its first sample that lacks its user stack. It all waits, so
/// that a wait off the CPU still ends after it began.
pub enum Held {
    Sample { taken: Taken, addresses: Vec<Address>, cookie: Option<u64> },
    Runs { time: u64 },
}

#[derive(Default)]
pub struct Deferred {
    by_thread: AHashMap<i64, Vec<Held>>,
}

impl Deferred {
    pub fn is_holding(&self, tid: i64) -> bool {
        !self.by_thread.is_empty() && self.by_thread.contains_key(&tid)
    }

    pub fn hold(&mut self, tid: i64, held: Held) {
        self.by_thread.entry(tid).or_default().push(held);
    }

    /// All that a thread has waited with, in its order.
    pub fn release(&mut self, tid: i64) -> Vec<Held> {
        self.by_thread.remove(&tid).unwrap_or_default()
    }

    /// The threads that are still waiting, in the order of their ids.
    pub fn threads(&self) -> Vec<i64> {
        let mut threads = Vec::from_iter(self.by_thread.keys().copied());
        threads.sort_unstable();
        threads
    }
}
