//! Time off the CPU: the stack at which a thread was switched out weighs the time until it ran again.

use std::ops::Range;

use ahash::AHashMap;

use crate::error::Warning;
use crate::model::{ContextId, StackId, Unit};
use crate::read::build::Builder;

pub const METRIC: &str = "off_cpu";
pub const SWITCH_EVENT: &str = "sched:sched_switch";

/// A finished wait.
pub struct Wait {
    pub stack: StackId,
    pub context: ContextId,
    pub times: Range<u64>,
}

impl Wait {
    pub fn add_to(&self, builder: &mut Builder, metric: &str) {
        let index = builder.tables.metric_id(metric, &Unit::Nanoseconds);
        builder.add_stretch(index, (self.stack, self.context), self.times.clone(), 1, None);
    }
}

/// The threads that are off the CPU. It has to hear of events in the order of time.
#[derive(Default)]
pub struct Waits {
    /// By thread: since when, and where.
    waiting: AHashMap<i64, (u64, StackId, ContextId)>,
}

impl Waits {
    pub fn switched_out(&mut self, tid: i64, time: u64, stack: StackId, context: ContextId) {
        // Thread 0 is the idle task of every CPU, and waits for nothing.
        if tid > 0 {
            self.waiting.insert(tid, (time, stack, context));
        }
    }

    /// Hears that a thread is about to be switched out. If it still seems to wait, the recording
    /// missed when it ran again.
    pub fn check_running(&self, tid: i64, builder: &mut Builder) {
        if !self.waiting.contains_key(&tid) {
            return;
        }
        if builder.advice.iter().all(|(metric, _)| metric != METRIC) {
            let message = "the end of some waits was not recorded, so they include time on the CPU";
            let warning = Warning::advice(message).with_hint("record with --switch-events or -a");
            builder.advice.push((METRIC.to_owned(), warning));
        }
    }

    /// Any sign that a thread runs ends its wait: being switched to, or being sampled.
    pub fn runs(&mut self, tid: i64, time: u64) -> Option<Wait> {
        let (since, stack, context) = self.waiting.remove(&tid)?;
        Some(Wait { stack, context, times: since..time.max(since.saturating_add(1)) })
    }
}
