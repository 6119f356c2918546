//! A V8 call tree with its samples, from a file of its own or from the chunks inside a trace.

use super::tree::Tree;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{ContextId, Unit};
use crate::read::build::Builder;
use crate::read::input::json::{self, Column};

#[derive(Default)]
pub struct CpuProfile {
    pub tree: Tree,
    /// The id of each sample's node.
    pub samples: Column,
    /// The microseconds before each sample. Some are negative.
    pub deltas: Column,
    /// In nanoseconds.
    pub start: i64,
    pub end: Option<i64>,
    /// Whether it is of the old kind, whose start and end are in other units than its samples.
    has_timestamps: bool,
}

impl CpuProfile {
    pub fn set_timestamps(&mut self, timestamps: &Column) {
        let mut last = None;
        for time in timestamps.iter().flatten() {
            self.deltas.push(Some(time - last.replace(time).unwrap_or(time)));
        }
        self.has_timestamps = true;
    }

    /// Adds the samples, with times that count from `origin`.
    pub fn add_to(mut self, builder: &mut Builder, context: ContextId, origin: i64) -> Result<()> {
        let stacks = self.tree.stacks(&mut builder.tables)?;
        let samples = Unit::count("samples");
        if self.tree.is_heap || self.samples.len() == 0 {
            let (name, unit) =
                if self.tree.is_heap { ("live_bytes", Unit::Bytes) } else { ("samples", samples) };
            let metric = builder.tables.metric_id(name, &unit);
            for (&stack, &amount) in stacks.iter().zip(&self.tree.amounts).filter(|(_, n)| **n > 0)
            {
                let samples = if self.tree.is_heap { 0 } else { amount };
                builder.add_sample(metric, (stack, context), (amount.into(), samples), None);
            }
            builder.warnings.extend(self.tree.warning(self.samples.len()));
            return Ok(());
        }
        let (count, deltas) = (self.samples.len(), self.deltas.len());
        if deltas > 0 && deltas < count {
            let message = format!("it has {count} samples, but times for only {deltas}");
            return Err(Error::new(ErrorKind::Malformed, message));
        }

        json::check_range(self.deltas.iter().flatten().map(|delta| delta.abs() * 1e3).sum())?;

        let counted = builder.tables.metric_id("samples", &samples);
        let timed =
            (deltas > 0).then(|| builder.tables.metric_id("sampled_time", &Unit::Nanoseconds));
        let since_origin = |time: i64| time.saturating_sub(origin).max(0) as u64;
        if timed.is_some() {
            builder.saw_time(since_origin(self.start));
        }
        // A sample lasts until the next. One that is out of order waits for those before it.
        let times = self.deltas.iter().scan((self.start, self.start), |(time, latest), delta| {
            *time = time.saturating_add((delta.unwrap_or(0.0) * 1e3).round() as i64);
            *latest = *time.max(latest);
            Some(since_origin(*latest))
        });
        let end = self.end.filter(|_| timed.is_some() && !self.has_timestamps).map(since_origin);
        let mut times = times.chain(end).peekable();
        for id in self.samples.iter() {
            let index = self.tree.index(id.map_or(-1, |id| id as i64));
            let place = (stacks[index.unwrap_or(stacks.len() - 1)], context);
            let time = times.next();
            builder.add_sample(counted, place, (1.into(), 1), time);
            if let Some((metric, time)) = timed.zip(time) {
                let length = times.peek().map_or(0, |next| next.saturating_sub(time));
                builder.add_sample(metric, place, (length.into(), 1), Some(time));
            }
        }
        builder.warnings.extend(self.tree.warning(self.samples.len()));
        Ok(())
    }
}
