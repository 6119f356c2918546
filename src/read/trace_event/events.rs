//! What each event adds to a trace, and the profile that they come to.

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::sampled::{Sampled, Samples};
use super::spans::{Phase, Spans};
use crate::error::{Result, Warning};
use crate::names;
use crate::profile::{Context, ContextId, Profile, TextId};
use crate::read::calls::Calls;
use crate::read::json::{Scalar, Text};
use crate::read::site::Site;

/// An event, or an element of the trace's `samples`. Times are in microseconds.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an event")]
pub struct Event {
    ph: Option<Text>,
    pub name: Option<Text>,
    pid: Scalar,
    tid: Scalar,
    pub id: Scalar,
    pub ts: Scalar,
    dur: Scalar,
    /// The same by the thread's own clock.
    tts: Scalar,
    tdur: Scalar,
    /// The id of a sample's innermost frame.
    pub sf: Scalar,
    pub weight: Scalar,
    /// It can hold anything, and whether that matters may only be known after it.
    args: Option<Box<RawValue>>,
}

impl Event {
    pub fn args(&self) -> &str {
        self.args.as_ref().map_or("{}", |args| args.get())
    }
}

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

/// What tells a process, thread, frame or profile from the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Id {
    None,
    Number(i64),
    Name(TextId),
}

impl Id {
    fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    fn name(self) -> Option<TextId> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }
}

/// The ids of a process and of a thread in it.
pub type ThreadKey = (Id, Id);

#[derive(Default)]
pub struct Thread {
    name: Option<TextId>,
    spans: Spans,
    pub samples: Samples,
}

pub struct Trace {
    pub profile: Profile,
    pub threads: IndexMap<ThreadKey, Thread, RandomState>,
    processes: AHashMap<Id, TextId>,
    pub sampled: Sampled,
    /// The earliest time stamp that matters, in nanoseconds.
    pub origin: i64,
    /// The calls and samples that lack their time.
    pub timeless: u64,
}

impl Trace {
    pub fn new(profile: Profile) -> Self {
        let (threads, processes, sampled) = Default::default();
        Self { profile, threads, processes, sampled, origin: i64::MAX, timeless: 0 }
    }

    pub fn id(&mut self, id: &Scalar) -> Id {
        match id.name() {
            Some(name) => Id::Name(self.profile.texts.intern(name)),
            None => id.whole().or(id.real().map(|id| id as i64)).map_or(Id::None, Id::Number),
        }
    }

    pub fn thread_of(&mut self, event: &Event) -> ThreadKey {
        (self.id(&event.pid), self.id(&event.tid))
    }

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
        let (thread, name) = (self.thread_of(event), self.profile.texts.intern(&name));
        match Text::or_empty(&event.name) {
            "process_name" => _ = self.processes.insert(thread.0, name),
            "thread_name" => self.threads.entry(thread).or_default().name = Some(name),
            _ => {}
        }
    }

    fn add_call(&mut self, event: &Event, phase: Phase) {
        let Some(time) = event.ts.nanoseconds() else { return self.timeless += 1 };
        self.origin = self.origin.min(time);
        let name = Text::or_empty(&event.name);
        let frame = (phase != Phase::End || !name.is_empty()).then(|| {
            let args = Some(event.args()).filter(|args| args.contains("file"));
            let args: Args = args.and_then(|a| serde_json::from_str(a).ok()).unwrap_or_default();
            let (name, file) =
                (if name.is_empty() { "(unnamed)" } else { name }, Text::or_empty(&args.filename));
            let site = Site { file, line: args.line.line(), ..Site::default() };
            site.frame(&mut self.profile, name, names::kind_from_source(file, name))
        });
        let cpu = event.tts.nanoseconds().map(|start| (start, event.tdur.nanoseconds()));
        let length = event.dur.nanoseconds().or(event.tdur.nanoseconds());
        let thread = self.thread_of(event);
        self.threads.entry(thread).or_default().spans.add(phase, frame, (time, length), cpu);
    }

    pub fn context(&mut self, (pid, tid): ThreadKey) -> ContextId {
        self.profile.contexts.intern(Context {
            process: self.processes.get(&pid).copied().or(pid.name()),
            pid: pid.number(),
            thread: self.threads.get(&(pid, tid)).and_then(|thread| thread.name).or(tid.name()),
            tid: tid.number(),
            ..Context::default()
        })
    }

    pub fn finish(mut self) -> Result<Profile> {
        self.profile.saw_time(0);
        // Where a trace has samples, they are what it was recorded for, so they come first.
        self.add_all_samples()?;
        let mut calls = Calls::new(&mut self.profile);
        let last = self.threads.values().filter_map(|thread| thread.spans.last()).max();
        let mut overlaps = 0;
        for index in 0..self.threads.len() {
            let (&id, thread) = self.threads.get_index_mut(index).expect("it is in range");
            let spans = std::mem::take(&mut thread.spans);
            let thread = calls.add_thread(self.context(id));
            let times = self.origin..last.unwrap_or(self.origin);
            overlaps += spans.play(&mut self.profile, &mut calls, thread, times);
        }
        let mut profile = self.profile;
        calls.finish(&mut profile);
        profile.metrics.retain(|metric| !metric.is_unused());
        if overlaps > 0 {
            let message = format!("events that outlast their caller, and end with it: {overlaps}");
            profile.warnings.push(Warning::advice(message));
        }
        if self.timeless > 0 {
            let message = format!("events left out for want of a time stamp: {}", self.timeless);
            profile.warnings.push(Warning::lost(message));
        }
        if profile.metrics.is_empty() {
            let message = "only B, E and X events and samples are drawn, and it has none";
            profile.warnings.push(Warning::advice(message));
        }
        Ok(profile)
    }
}
