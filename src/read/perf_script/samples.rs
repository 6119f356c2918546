//! Adding samples to a profile, with a metric for each event.

use super::event;
use super::header::Header;
use crate::profile::{Context, ContextId, Frame, Profile, StackId};
use crate::read::memo::Memo;

/// What a header says, as handles.
pub struct Sample {
    context: ContextId,
    metric: usize,
    weight: u64,
}

#[derive(Default)]
pub struct Samples {
    pub profile: Profile,
    /// The metric of each event's spelling.
    metrics: Memo<usize>,
    /// The line on which each of the profile's metrics first appears.
    first_lines: Vec<u64>,
}

impl Samples {
    /// `chosen` is the metric that was asked for. An event spelled exactly so keeps its modifiers,
    /// which is how `cycles:k` is told from `cycles:u`.
    pub fn begin(&mut self, header: &Header, line: u64, chosen: Option<&str>) -> Sample {
        let profile = &mut self.profile;
        let (event, has_period) = (header.event.unwrap_or(b"samples"), header.period.is_some());
        let metric = self.metrics.get([event, &[has_period.into()]], || {
            let event = String::from_utf8_lossy(event);
            let name = if chosen == Some(&event) { &event } else { event::plain_name(&event) };
            match header.event {
                None if has_period => profile.metric_index("period", &event::unit("events", true)),
                _ => profile.metric_index(name, &event::unit(name, has_period)),
            }
        });
        self.saw_metric(metric, line);

        let profile = &mut self.profile;
        if let Some(time) = header.time {
            profile.saw_time(time);
        }
        // perf calls it the command, but it is the thread's own name if the thread has one.
        let command = (!header.command.is_empty())
            .then(|| profile.texts.intern(&String::from_utf8_lossy(header.command)));
        let context = Context {
            process: command,
            thread: command,
            usual_root: command,
            pid: header.pid,
            tid: header.tid,
            ..Context::default()
        };
        Sample {
            context: profile.contexts.intern(context),
            metric,
            weight: header.period.unwrap_or(1),
        }
    }

    /// Adds a sample with these frames, outermost first.
    pub fn add(&mut self, sample: &Sample, frames: impl Iterator<Item = Frame>) {
        let stack = self.profile.stacks.extend(StackId::EMPTY, frames);
        self.profile.metrics[sample.metric].add(stack, sample.context, sample.weight.into(), 1);
    }

    fn saw_metric(&mut self, metric: usize, line: u64) {
        self.first_lines.resize(self.profile.metrics.len(), u64::MAX);
        self.first_lines[metric] = self.first_lines[metric].min(line);
    }

    pub fn absorb(&mut self, other: Self) {
        for (metric, &line) in other.profile.metrics.iter().zip(&other.first_lines) {
            let index = self.profile.metric_index(&metric.name, &metric.unit);
            self.saw_metric(index, line);
        }
        self.profile.absorb(other.profile);
    }

    /// The profile, with its metrics in the order in which the text first has them.
    pub fn into_profile(self) -> Profile {
        let mut metrics: Vec<_> = self.first_lines.into_iter().zip(self.profile.metrics).collect();
        metrics.sort_by_key(|(line, _)| *line);
        Profile { metrics: metrics.into_iter().map(|(_, metric)| metric).collect(), ..self.profile }
    }
}
