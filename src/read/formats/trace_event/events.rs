//! What each event adds to a trace, and the profile that they come to.

use serde::Deserialize;

use super::trace::{Event, Trace};
use crate::error::{Result, Warning, rough_share};
use crate::names;
use crate::read::build::Builder;
use crate::read::build::calls::Calls;
use crate::read::build::site::Site;
use crate::read::build::spans::{Overlaps, Phase};
use crate::read::input::json::{self, Scalar, Text};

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

const NUMBERED_STEP: &str = "ProfilerStep#";

impl Trace {
    pub fn add(&mut self, event: Event) -> Result<()> {
        let is_source =
            event.cat.name() == Some("Source") && Text::or_empty(&event.name) == "Source";
        self.has_python_calls |= event.cat.name() == Some("python_function");
        match event.ph.unwrap_or_default().0 {
            _ if event.is_no_call() => {}
            b'X' if event.cat.name() == Some("user_annotation") => self.annotations.push(event),
            b'B' => self.add_call(&event, Phase::Begin)?,
            b'E' => self.add_call(&event, Phase::End)?,
            b'X' if event.is_total() => {}
            b'X' => self.add_call(&event, Phase::Complete)?,
            // Other async events belong to no thread's stack.
            phase @ (b'b' | b'e') if is_source => self.add_source(&event, phase == b'b')?,
            b'M' => self.add_name(&event),
            b'P' if event.sf != Scalar::Null => self.add_sample(event)?,
            b'P' | b'I' | b'i' => self.add_v8_chunk(&event)?,
            _ => {}
        }
        Ok(())
    }

    fn add_name(&mut self, event: &Event) {
        let Ok(Args { name: Some(Text(name)), .. }) = json::parse_text(event.args().as_bytes())
        else {
            return;
        };
        self.is_from_llvm |=
            Text::or_empty(&event.name) == "process_name" && name.starts_with("clang");
        let (thread, name) = (self.thread_of(event), self.builder.tables.texts.intern(&name));
        match Text::or_empty(&event.name) {
            "process_name" => _ = self.processes.insert(thread.0, name),
            "thread_name" => self.threads.entry(thread).or_default().name = Some(name),
            _ => {}
        }
    }

    /// From version 19 on, clang writes the time in each header as an async event.
    fn add_source(&mut self, event: &Event, is_begin: bool) -> Result<()> {
        self.events += 1;
        let Some(time) = event.ts.nanoseconds()? else {
            self.timeless += 1;
            return Ok(());
        };
        self.origin = self.origin.min(time);
        let frame = Site::default().frame(
            &mut self.builder.tables,
            "Source",
            names::kind_from_name("Source"),
        );
        let thread = self.thread_of(event);
        let thread = self.threads.entry(thread).or_default();
        if is_begin {
            thread.sources.push(time);
        } else if let Some(start) = thread.sources.pop() {
            thread.spans.add(Phase::Async, Some(frame), (start, Some(time - start)), None);
        }
        Ok(())
    }

    fn add_call(&mut self, event: &Event, phase: Phase) -> Result<()> {
        self.events += 1;
        let [length, cpu_start, cpu_length] =
            [event.dur.nanoseconds()?, event.tts.nanoseconds()?, event.tdur.nanoseconds()?];
        let has_bad_length = phase == Phase::Complete && length.is_some_and(|length| length < 0);
        let Some(time) = event.ts.nanoseconds()?.filter(|_| !has_bad_length) else {
            self.timeless += 1;
            return Ok(());
        };
        self.origin = self.origin.min(time);
        let name = Text::or_empty(&event.name);
        let frame = (phase != Phase::End || !name.is_empty()).then(|| {
            let name = if name.is_empty() { "(unnamed)" } else { name };
            let mut frame = |args: Args| {
                let file = Text::or_empty(&args.filename);
                let site = Site { file, line: args.line.line(), ..Site::default() };
                site.frame(&mut self.builder.tables, name, names::kind_from_source(file, name))
            };
            match event.may_name_file() {
                true => frame(json::parse_text(event.args().as_bytes()).unwrap_or_default()),
                false => self.frames.get([name.as_bytes(), &[]], || frame(Args::default())),
            }
        });
        let (cpu, length) = (cpu_start.map(|start| (start, cpu_length)), length.or(cpu_length));
        let thread = self.thread_of(event);
        self.threads.entry(thread).or_default().spans.add(phase, frame, (time, length), cpu);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Builder> {
        self.builder.saw_time(0);
        let annotations = std::mem::take(&mut self.annotations);
        if !self.has_python_calls {
            for mut event in annotations {
                // Each step has its number, and would be a tower of its own.
                if let Some(name) = event.name.as_mut().filter(|it| it.0.starts_with(NUMBERED_STEP))
                {
                    name.0.truncate(NUMBERED_STEP.len() - 1);
                }
                self.add_call(&event, Phase::Complete)?;
            }
        }
        // Where a trace has samples, they are what it was recorded for, so they come first.
        self.add_all_samples()?;
        let mut calls = Calls::new(&mut self.builder.tables);
        let last = self.threads.values().filter_map(|thread| thread.spans.last()).max();
        let mut overlaps = Overlaps::default();
        for index in 0..self.threads.len() {
            let (&id, thread) = self.threads.get_index_mut(index).expect("it is in range");
            let spans = std::mem::take(&mut thread.spans);
            let thread = calls.add_thread(self.context(id));
            let times = self.origin..last.unwrap_or(self.origin);
            spans.play(
                &mut self.builder,
                &mut calls,
                thread,
                times,
                self.is_from_llvm,
                &mut overlaps,
            );
        }
        let mut builder = self.builder;
        calls.finish(&mut builder);
        builder.tables.metrics.retain(|metric| !metric.is_unused());
        builder.warnings.extend(overlaps.warning(&builder.tables));
        if self.timeless > 0 {
            let share = rough_share(self.timeless as f64, self.events as f64);
            let message = format!(
                "events left out for want of a time stamp or a possible length: {} ({share} of the calls and samples)",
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
