//! What a sample has besides its stack: who ran it, and what it allocated.

use ahash::{AHashMap, RandomState};
use indexmap::IndexSet;

use super::{Grouping, TextId, Texts, next_handle};

/// Ends each key and each value of a sample's labels.
const LABEL_END: char = '\n';

/// The attributes of a sample. They become frames only when a profile is arranged for drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context {
    pub process: Option<TextId>,
    pub pid: Option<i64>,
    pub thread: Option<TextId>,
    pub tid: Option<i64>,
    /// Whether the names are what perf calls commands, which folded text spells with `_`.
    pub is_command: bool,
    /// The type of the object that was allocated, thrown or contended.
    pub allocated: Option<TextId>,
    /// The class of the object that it waited for, where that is no frame by default.
    pub lock_class: Option<TextId>,
    /// The root frame that this sample's format has by default.
    pub usual_root: Option<TextId>,
    /// The innermost frame that it has by default, where that is not the allocated type.
    pub usual_leaf: Option<TextId>,
    /// The labels that the program put on it, if an export needs them. See [`Self::labels`].
    pub labels: Option<TextId>,
    /// The index of its input, if the order of samples is kept: two inputs have no time in common.
    pub recording: u32,
    /// Whether the sample is on the earlier side of a comparison.
    pub is_baseline: bool,
    /// The index of its run on that side, if inputs are runs of one job.
    pub run: u32,
    pub applied: Applied,
}

impl Context {
    /// The keys and values of its labels.
    pub fn labels<'a>(
        &self,
        texts: &'a Texts,
    ) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let mut parts = texts.get(self.labels).unwrap_or("").split_terminator(LABEL_END);
        std::iter::from_fn(move || parts.next().zip(parts.next()))
    }

    /// The same context with these labels instead.
    pub fn with_labels(self, texts: &mut Texts, labels: &[(String, String)]) -> Self {
        let parts = labels.iter().flat_map(|(key, value)| [key, value]);
        let joined = String::from_iter(
            parts.map(|part| format!("{}{LABEL_END}", part.replace(LABEL_END, " "))),
        );
        Self { labels: (!labels.is_empty()).then(|| texts.intern(&joined)), ..self }
    }
    /// The same context, with each of its texts replaced.
    pub fn map_texts(self, mut map: impl FnMut(TextId) -> TextId) -> Self {
        Self {
            process: self.process.map(&mut map),
            pid: self.pid,
            thread: self.thread.map(&mut map),
            tid: self.tid,
            is_command: self.is_command,
            allocated: self.allocated.map(&mut map),
            lock_class: self.lock_class.map(&mut map),
            usual_root: self.usual_root.map(&mut map),
            usual_leaf: self.usual_leaf.map(&mut map),
            labels: self.labels.map(&mut map),
            recording: self.recording,
            is_baseline: self.is_baseline,
            run: self.run,
            applied: Applied { steps: self.applied.steps.map(&mut map), ..self.applied },
        }
    }
}

/// What was done to a sample's stack before its recording was stored, and must not be done again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Applied {
    /// Its root was chosen, and the recording doesn't say whether it is a thread or a process.
    pub root: bool,
    /// That of its recording.
    pub grouping: Option<Grouping>,
    /// The filters that it has been through, parted by spaces.
    pub steps: Option<TextId>,
}

/// A context in [`Contexts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContextId(u32);

impl ContextId {
    /// The context of a sample of which nothing is known.
    pub const NONE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The distinct contexts of a profile.
#[derive(Clone)]
pub struct Contexts(IndexSet<Context, RandomState>);

impl Default for Contexts {
    fn default() -> Self {
        Self(IndexSet::from_iter([Context::default()]))
    }
}

impl Contexts {
    pub fn intern(&mut self, context: Context) -> ContextId {
        ContextId(next_handle(self.0.insert_full(context).0))
    }

    /// Changes every context. Their handles stay, so no two may become the same.
    pub fn mark(&mut self, mark: impl Fn(Context) -> Context) {
        self.0 = self.iter().copied().map(mark).collect();
    }

    /// The name of each context's process. perf only gives threads' names, so that is the main
    /// thread's, if it was seen and had only one.
    pub fn process_names(&self) -> Vec<Option<TextId>> {
        let mut names = AHashMap::new();
        for context in
            self.iter().filter(|context| context.is_command && context.pid == context.tid)
        {
            let name = names.entry(context.pid).or_insert(context.process);
            *name = name.filter(|&name| Some(name) == context.process);
        }
        let of_main = |context: &Context| *names.get(&Some(context.pid?))?;
        self.iter().map(|context| of_main(context).or(context.process)).collect()
    }

    /// The contexts, in the order of their handles.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Context> {
        self.0.iter()
    }
}

impl std::ops::Index<ContextId> for Contexts {
    type Output = Context;

    fn index(&self, id: ContextId) -> &Context {
        &self.0[id.index()]
    }
}
