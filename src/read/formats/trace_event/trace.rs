//! An event, and all that is kept of the events so far.

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;
use serde::Deserialize;

use crate::error::Result;
use crate::model::{Context, ContextId, Frame, TextId};
use crate::read::build::Builder;
use crate::read::build::spans::Spans;
use crate::read::build::{dotnet, parents};
use crate::read::formats::v8::CpuProfile;
use crate::read::input::json::{Exact, Letter, Raw, Scalar, Text};
use crate::read::input::memo::Memo;

/// An event, or an element of the trace's `samples`. Times are in microseconds.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an event")]
pub struct Event {
    pub ph: Option<Letter>,
    pub name: Option<Text>,
    pub cat: Scalar,
    pid: Scalar,
    tid: Scalar,
    pub id: Scalar,
    pub ts: Time,
    pub dur: Time,
    /// The same by the thread's own clock.
    pub tts: Time,
    pub tdur: Time,
    /// The id of a sample's innermost frame.
    pub sf: Scalar,
    pub weight: Scalar,
    /// It can hold anything, and whether that matters may only be known after it.
    args: Option<Raw>,
}

/// Microseconds as nanoseconds. One that is out of range is an error only if it is needed.
#[derive(Default, Deserialize)]
#[serde(from = "Exact")]
pub enum Time {
    #[default]
    Missing,
    Nanoseconds(i64),
    OutOfRange(Box<Exact>),
}

impl From<Exact> for Time {
    #[inline]
    fn from(time: Exact) -> Self {
        match time.scaled(3) {
            Ok(nanoseconds) => nanoseconds.map_or(Self::Missing, Self::Nanoseconds),
            Err(_) => Self::OutOfRange(time.into()),
        }
    }
}

impl Time {
    #[inline]
    pub fn nanoseconds(&self) -> Result<Option<i64>> {
        match self {
            Self::Missing => Ok(None),
            Self::Nanoseconds(time) => Ok(Some(*time)),
            Self::OutOfRange(time) => time.scaled(3),
        }
    }
}

impl Event {
    pub fn args(&self) -> &str {
        self.args.as_ref().map_or("{}", |args| &args.0.0)
    }

    /// The arguments of a call only matter if they name a file, or mark one of clang's totals.
    pub fn drop_unused_args(&mut self) {
        let is_call = matches!(self.ph, Some(Letter(b'B' | b'E' | b'X')));
        if is_call && !self.may_name_file() && !self.is_total() {
            self.args = None;
        }
    }

    pub fn may_name_file(&self) -> bool {
        self.args().contains("file")
    }

    /// Whether it only tells again what other events do, or stands for no call.
    pub fn is_no_call(&self) -> bool {
        let name = Text::or_empty(&self.name);
        match self.cat.name() {
            Some("Trace") => name.starts_with("PyTorch Profiler"),
            Some("gpu_user_annotation") => true,
            Some("sampleEvent") => dotnet::is_pseudo_frame(name),
            _ => false,
        }
    }

    /// Clang sums each kind of event up in one more, which would count it twice.
    pub fn is_total(&self) -> bool {
        Text::or_empty(&self.name).starts_with("Total ") && self.args().contains("\"avg ms\"")
    }
}

#[derive(Default)]
pub struct Sampled {
    /// V8's, by their process and id, with the thread that started each.
    pub profiles: IndexMap<(Id, Id), (ThreadKey, CpuProfile), RandomState>,
    /// A frame has its place here from when it is first mentioned, and gets its parent's when
    /// it is defined.
    pub frames: IndexMap<Id, Option<parents::Node>, RandomState>,
}

/// One thread's samples: the index of the frame, the time and the weight.
pub type Samples = Vec<(usize, i64, f64)>;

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
    pub name: Option<TextId>,
    pub spans: Spans,
    pub samples: Samples,
    /// The starts of clang's `Source` events that have not ended yet.
    pub sources: Vec<i64>,
}

pub struct Trace {
    pub builder: Builder,
    pub threads: IndexMap<ThreadKey, Thread, RandomState>,
    pub processes: AHashMap<Id, TextId>,
    pub sampled: Sampled,
    /// The frames of calls that name no file.
    pub frames: Memo<Frame>,
    /// The earliest time stamp that matters, in nanoseconds.
    pub origin: i64,
    /// The calls and samples that lack their time.
    pub timeless: u64,
    /// Those too, and all that have their time.
    pub events: u64,
    /// Whether LLVM wrote it, which lists a call when it ends.
    pub is_from_llvm: bool,
    /// PyTorch's annotations wait until it is known whether it has traced Python's calls too. They
    /// start and end inside those, so the two cannot nest.
    pub annotations: Vec<Event>,
    pub has_python_calls: bool,
}

impl Trace {
    pub fn new(builder: Builder) -> Self {
        Self {
            builder,
            threads: IndexMap::default(),
            processes: AHashMap::new(),
            sampled: Sampled::default(),
            frames: Memo::default(),
            origin: i64::MAX,
            timeless: 0,
            events: 0,
            is_from_llvm: false,
            annotations: Vec::new(),
            has_python_calls: false,
        }
    }

    pub fn id(&mut self, id: &Scalar) -> Id {
        match id.name() {
            Some(name) => Id::Name(self.builder.tables.texts.intern(name)),
            None => id.whole().or(id.real().map(|id| id as i64)).map_or(Id::None, Id::Number),
        }
    }

    pub fn thread_of(&mut self, event: &Event) -> ThreadKey {
        (self.id(&event.pid), self.id(&event.tid))
    }

    pub fn context(&mut self, (pid, tid): ThreadKey) -> ContextId {
        self.builder.tables.contexts.intern(Context {
            process: self.processes.get(&pid).copied().or(pid.name()),
            pid: pid.number(),
            thread: self.threads.get(&(pid, tid)).and_then(|thread| thread.name).or(tid.name()),
            tid: tid.number(),
            ..Context::default()
        })
    }
}
