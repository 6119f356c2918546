//! Adding the threads of a dump to a profile, however it spells them.

use super::waiting::true_state;
use crate::error::{Result, Warning};
use crate::model::{Context, Frame, Metric, StackId, TextId, Unit};
use crate::read::ReadOptions;
use crate::read::build::states::StateFilter;
use crate::read::build::{Builder, java_frame};
use crate::read::input::memo::Memo;
use crate::read::input::text::number;

#[derive(Default)]
pub struct Thread {
    pub name: String,
    pub tid: Option<i64>,
    /// The JVM's own threads have none, and nor do the copies in a report of a deadlock.
    pub state: Option<State>,
    /// Whether it is from a dump that lists each virtual thread apart from its carrier.
    pub is_listed_apart: bool,
    /// Innermost first.
    pub frames: Vec<Frame>,
    /// The frames of the platform thread, once those of a virtual thread on it have begun.
    pub carrier: Vec<Frame>,
}

#[derive(PartialEq)]
pub enum State {
    Stated(String),
    /// The dump has no states, so only the frames can tell.
    Unstated,
}

impl State {
    pub fn of(name: &str) -> Option<Self> {
        Some(Self::Stated(name.to_owned()))
    }
}

pub struct Threads {
    pub builder: Builder,
    /// The name and the id of the process, in a dump that has several.
    pub process: (Option<TextId>, Option<i64>),
    states: StateFilter,
    known: Memo<Option<Frame>>,
    has_guessed: bool,
}

impl Threads {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            builder: options
                .builder()
                .with_metrics([Metric::new("samples", Unit::count("samples"))]),
            process: (None, None),
            states: StateFilter::new(&options.states, "runnable"),
            known: Memo::default(),
            has_guessed: false,
        }
    }

    pub fn java_frame(&mut self, text: &[u8]) -> Option<Frame> {
        self.known.get([text, &[]], || java_frame::parse(&mut self.builder.tables, text))
    }

    pub fn add(&mut self, Thread { name, tid, state, is_listed_apart, frames, carrier }: Thread) {
        let tables = &mut self.builder.tables;
        let (Some(state), Some(innermost)) = (&state, frames.first()) else { return };
        self.has_guessed |= *state == State::Unstated;
        let state = match state {
            State::Stated(state) if state != "RUNNABLE" => state,
            // Its virtual thread has a stack of its own, and would count twice.
            _ if is_listed_apart
                && tables.name_of(innermost.function).ends_with("Continuation.run") =>
            {
                "carrying"
            }
            _ => true_state(tables, &frames).unwrap_or("runnable"),
        };
        if !self.states.accepts(state) {
            return;
        }
        // The threads of a pool do the same work, so they share a root.
        let numbered =
            name.rsplit_once('-').filter(|(_, serial)| number(serial.as_bytes()).is_some());
        let context = tables.contexts.intern(Context {
            process: self.process.0,
            pid: self.process.1,
            usual_root: Some(tables.texts.intern(numbered.map_or(&name, |(pool, _)| pool))),
            thread: Some(tables.texts.intern(&name)),
            tid,
            ..Context::default()
        });
        let stack = tables.stacks.extend(StackId::EMPTY, frames.into_iter().chain(carrier).rev());
        tables.metrics[0].add(stack, context, 1.into(), 1);
    }

    pub fn finish(mut self) -> Result<Builder> {
        if self.has_guessed {
            let message = "this dump has no thread states, so one that is blocked on a monitor passes for running";
            self.builder.warnings.push(Warning::advice(message).with_hint("JDK 25 writes them"));
        }
        self.states.check(&mut self.builder)?;
        Ok(self.builder)
    }
}

/// A virtual thread need not have a name.
pub fn name_or_virtual(name: &str) -> String {
    if name.is_empty() { "[virtual thread]" } else { name }.to_owned()
}
