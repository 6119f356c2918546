//! What each event adds to a trace, and the profile that they come to.

use serde::Deserialize;

use super::spans::Phase;
use super::trace::{Event, Trace};
use crate::error::{Result, Warning};
use crate::names;
use crate::read::build::Builder;
use crate::read::build::calls::Calls;
use crate::read::build::site::Site;
use crate::read::input::json::{Scalar, Text};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Args {
    name: Option<Text>,
    /// py-spy's spelling, and that of Rust's tracing-chrome.
    #[serde(alias = ".file", alias = "[file]")]
    filename: Option<Text>,
    #[serde(alias = ".line", alias = "[line]")]
    line: Scalar,
}

impl Trace {
    pub fn add(&mut self, event: Event) -> Result<(), String> {
        match Text::or_empty(&event.ph) {
            "B" => self.add_call(&event, Phase::Begin),
            "E" => self.add_call(&event, Phase::End),
            // Clang sums each kind of event up in one more, which would count it twice.
            "X" if event.args().contains("\"avg ms\"") => {}
            "X" => self.add_call(&event, Phase::Complete),
            "M" => self.add_name(&event),
            "P" if event.sf != Scalar::Null => self.add_sample(event),
            "P" | "I" | "i" => self.add_v8_chunk(&event)?,
            _ => {}
        }
        Ok(())
    }

    fn add_name(&mut self, event: &Event) {
        let Ok(Args { name: Some(Text(name)), .. }) = serde_json::from_str(event.args()) else {
            return;
        };
        let (thread, name) = (self.thread_of(event), self.builder.tables.texts.intern(&name));
        match Text::or_empty(&event.name) {
            "process_name" => _ = self.processes.insert(thread.0, name),
            "thread_name" => self.threads.entry(thread).or_default().name = Some(name),
            _ => {}
        }
    }

    fn add_call(&mut self, event: &Event, phase: Phase) {
        let has_bad_length = phase == Phase::Complete
            && event.dur.real().is_some()
            && event.dur.nanoseconds().is_none_or(|length| length < 0);
        let Some(time) = event.ts.nanoseconds().filter(|_| !has_bad_length) else {
            return self.timeless += 1;
        };
        self.origin = self.origin.min(time);
        let name = Text::or_empty(&event.name);
        let frame = (phase != Phase::End || !name.is_empty()).then(|| {
            let args = Some(event.args()).filter(|args| args.contains("file"));
            let args: Args = args.and_then(|a| serde_json::from_str(a).ok()).unwrap_or_default();
            let (name, file) =
                (if name.is_empty() { "(unnamed)" } else { name }, Text::or_empty(&args.filename));
            let site = Site { file, line: args.line.line(), ..Site::default() };
            site.frame(&mut self.builder.tables, name, names::kind_from_source(file, name))
        });
        let cpu = event.tts.nanoseconds().map(|start| (start, event.tdur.nanoseconds()));
        let length = event.dur.nanoseconds().or(event.tdur.nanoseconds());
        let thread = self.thread_of(event);
        self.threads.entry(thread).or_default().spans.add(phase, frame, (time, length), cpu);
    }

    pub fn finish(mut self) -> Result<Builder> {
        self.builder.saw_time(0);
        // Where a trace has samples, they are what it was recorded for, so they come first.
        self.add_all_samples()?;
        let mut calls = Calls::new(&mut self.builder.tables);
        let last = self.threads.values().filter_map(|thread| thread.spans.last()).max();
        let mut overlaps = 0;
        for index in 0..self.threads.len() {
            let (&id, thread) = self.threads.get_index_mut(index).expect("it is in range");
            let spans = std::mem::take(&mut thread.spans);
            let thread = calls.add_thread(self.context(id));
            let times = self.origin..last.unwrap_or(self.origin);
            overlaps += spans.play(&mut self.builder, &mut calls, thread, times);
        }
        let mut builder = self.builder;
        calls.finish(&mut builder);
        builder.tables.metrics.retain(|metric| !metric.is_unused());
        if overlaps > 0 {
            let message = format!("events that outlast their caller, and end with it: {overlaps}");
            builder.warnings.push(Warning::advice(message));
        }
        if self.timeless > 0 {
            let message = format!(
                "events left out for want of a time stamp or a possible length: {}",
                self.timeless
            );
            builder.warnings.push(Warning::lost(message));
        }
        if builder.tables.metrics.is_empty() {
            let message = "only B, E and X events and samples are drawn, and it has none";
            builder.warnings.push(Warning::advice(message));
        }
        Ok(builder)
    }
}
