//! A V8 call tree with its samples, from a file of its own or from the chunks inside a trace.

use super::tree::Tree;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{ContextId, Unit};
use crate::parallel;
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
        let extent = || self.deltas.iter().flatten().map(|delta| delta.abs() * 1e3).sum();
        let stacks = || self.tree.stacks(&mut builder.tables);
        let (stacks, extent) = parallel::join(self.deltas.len() / 100, stacks, extent);
        let stacks = stacks?;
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

        json::check_range(extent)?;

        let counted = builder.tables.metric_id("samples", &samples);
        let timed =
            (deltas > 0).then(|| builder.tables.metric_id("sampled_time", &Unit::Nanoseconds));
        let since_origin = |time: i64| time.saturating_sub(origin).max(0) as u64;
        if timed.is_some() {
            builder.saw_time(since_origin(self.start));
        }
        // A sample lasts until the next. One that is out of order waits for those before it.
        let times = self.deltas.iter().scan((self.start, self.start), |(time, latest), delta| {
            *time = time.saturating_add(json::nearest(delta.unwrap_or(0.0) * 1e3));
            *latest = *time.max(latest);
            Some(since_origin(*latest))
        });
        let end = self.end.filter(|_| timed.is_some() && !self.has_timestamps).map(since_origin);
        let mut times = times.chain(end).peekable();
        let add = |builder: &mut Builder, index: usize, count: u64, length: u64, time| {
            builder.add_sample(counted, (stacks[index], context), (count.into(), count), time);
            if let Some(metric) = timed.filter(|_| !builder.needs_only_first_metric) {
                builder.add_sample(metric, (stacks[index], context), (length.into(), count), time);
            }
        };
        let nodes = self.samples.iter().map(|id| self.tree.index(id.map_or(-1, |id| id as i64)));
        let nodes = nodes.map(|index| index.unwrap_or(stacks.len() - 1));
        if builder.needs_only_first_metric && !builder.clock.is_needed() {
            let mut counts = vec![0; stacks.len()];
            nodes.for_each(|index| counts[index] += 1);
            for (index, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
                add(builder, index, count, 0, timed.map(|_| since_origin(self.start)));
            }
        } else {
            for index in nodes {
                let time = times.next();
                let length =
                    time.zip(times.peek()).map_or(0, |(time, next)| next.saturating_sub(time));
                add(builder, index, 1, length, time);
            }
        }
        builder.warnings.extend(self.tree.warning(self.samples.len()));
        Ok(())
    }
}
