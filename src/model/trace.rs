//! What only a call trace has: each call, and the fields of the object that it worked on.

use std::num::NonZeroU32;

use super::{TextId, next_handle};

/// A call in a [`Trace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId(NonZeroU32);

impl CallId {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The same call, once `earlier` others have been put before it.
    pub(super) fn after(self, earlier: usize) -> Self {
        Self(self.0.saturating_add(next_handle(earlier)))
    }
}

/// One call. Its stack and thread are those of the [`TimedSample`](super::TimedSample) that enters it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Call {
    /// Nanoseconds since the start of the recording.
    pub start: u64,
    pub nanoseconds: u64,
    /// How many of them it was on a CPU, if the trace says.
    pub cpu_nanoseconds: Option<u64>,
    /// How many calls were open in its thread.
    pub depth: u32,
    pub object: Option<TextId>,
    /// What it returned, and from where.
    pub result: Option<TextId>,
    pub exit_point: Option<TextId>,
}

/// How a field's values are best plotted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plot {
    Numbers,
    /// Each value is a level of its own, with a label.
    Steps,
    Microseconds,
    BytesPerSecond,
    /// A few values are so far out that they would flatten the rest.
    WithoutOutliers,
    None,
}

/// A field of the traced objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub plot: Plot,
    /// Values, and their names.
    pub labels: Vec<(String, String)>,
}

/// A field's first value in one object, or a new one.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// Nanoseconds since the start of the recording.
    pub time: u64,
    /// An index into [`Trace::fields`].
    pub field: u32,
    pub object: TextId,
    pub value: TextId,
    pub is_first: bool,
    /// The call at whose entry or exit it was seen, if that is kept.
    pub call: Option<CallId>,
    pub function: TextId,
    pub at_exit: bool,
    /// How many calls had been entered by then.
    pub entered: u32,
}

/// The calls of a trace. They are kept only together with the order of a profile's samples.
#[derive(Clone, Default)]
pub struct Trace {
    /// In the order of their entries, within each thread.
    pub calls: Vec<Call>,
    pub fields: Vec<Field>,
    /// In the order of the trace.
    pub changes: Vec<Change>,
}

impl Trace {
    pub fn add_call(&mut self, call: Call) -> CallId {
        self.calls.push(call);
        CallId(NonZeroU32::MIN).after(self.calls.len() - 1)
    }

    /// Appends another trace, whose strings `text` translates.
    pub(super) fn absorb(&mut self, other: Self, text: impl Fn(TextId) -> TextId) {
        let Self { calls, fields, changes } = other;
        let fields = Vec::from_iter(fields.into_iter().map(|field| {
            let known = self.fields.iter().position(|known| *known == field);
            next_handle(known.unwrap_or_else(|| {
                self.fields.push(field);
                self.fields.len() - 1
            }))
        }));
        let earlier = self.calls.len();
        self.changes.extend(changes.into_iter().map(|change| Change {
            field: fields[change.field as usize],
            object: text(change.object),
            value: text(change.value),
            call: change.call.map(|call| call.after(earlier)),
            function: text(change.function),
            entered: change.entered + next_handle(earlier),
            time: change.time,
            is_first: change.is_first,
            at_exit: change.at_exit,
        }));
        self.calls.extend(calls.into_iter().map(|call| Call {
            object: call.object.map(&text),
            result: call.result.map(&text),
            exit_point: call.exit_point.map(&text),
            start: call.start,
            nanoseconds: call.nanoseconds,
            cpu_nanoseconds: call.cpu_nanoseconds,
            depth: call.depth,
        }));
    }
}
