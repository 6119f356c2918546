//! The ends of a stack: a process or thread under it, and an allocated type on top.

use super::Arranged;
use super::restack::{move_rows, rewrite};
use super::roots::put_under_stacks;
use crate::error::{Result, Setting, Warning, phrase};
use crate::model::{
    Context, Frame, FrameKind, Function, FunctionId, Metric, Notation, StackId, Tables, Texts,
};

/// What the outermost frame of every stack is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Root {
    /// Whatever is usual for the sample's format.
    #[default]
    Usual,
    /// The outermost call itself.
    None,
    /// The name of the process.
    Process,
    /// The process, as `name-PID`.
    Pid,
    /// The name of the thread.
    Thread,
    /// The thread, as `name-PID/TID`.
    Tid,
}

impl Root {
    fn label(self, context: &Context, texts: &Texts) -> Option<String> {
        let id = |id: Option<i64>| id.map_or("?".to_owned(), |id| id.to_string());
        let (process, thread) = (texts.get(context.process), texts.get(context.thread));
        Some(match self {
            Self::Usual => texts.get(context.usual_root)?.to_owned(),
            Self::None => return None,
            // A baseline is compared under the flags that drew it.
            _ if context.applied.root && context.is_baseline => {
                texts.get(context.usual_root)?.to_owned()
            }
            Self::Process => process?.to_owned(),
            Self::Pid => match process {
                Some(process) => format!("{process}-{}", id(context.pid)),
                None => format!("process {}", context.pid?),
            },
            Self::Thread | Self::Tid => match thread {
                Some(thread) if self == Self::Thread => thread.to_owned(),
                Some(thread) if process.is_some() => {
                    format!("{thread}-{}/{}", id(context.pid), id(context.tid))
                }
                Some(thread) => {
                    context.tid.map_or(thread.to_owned(), |tid| format!("{thread}-{tid}"))
                }
                None => format!("Thread {}", context.tid?),
            },
        })
    }

    /// What the profile lacks for this root to tell anything apart.
    fn lack(self, tables: &Tables) -> Option<Warning> {
        let any = |has: fn(&Context) -> bool| tables.contexts.iter().any(has);
        let warning =
            |what: &str| Warning::advice(format!("the input has no {what} to put at the root"));
        match self {
            Self::Process | Self::Pid if !any(|c| c.process.is_some() || c.pid.is_some()) => {
                Some(warning("processes"))
            }
            Self::Pid if !any(|c| c.pid.is_some()) => {
                Some(warning("process ids").with_hint("`perf script -F +pid` prints them"))
            }
            Self::Thread | Self::Tid if !any(|c| c.thread.is_some() || c.tid.is_some()) => {
                Some(warning("threads"))
            }
            _ => None,
        }
    }
}

pub fn add_roots(profile: &mut Arranged, root: Root, warnings: &mut Vec<Warning>) -> Result<()> {
    warnings.extend(root.lack(profile));
    if profile.contexts.iter().all(|context| root.label(context, &profile.texts).is_none()) {
        return Ok(());
    }
    let has_threads =
        profile.functions.ids().any(|id| profile.functions[id].kind == FrameKind::Thread);
    let Tables { contexts, texts, functions, .. } = profile.edit();
    let mut roots: Vec<Option<FunctionId>> = (contexts.iter())
        .map(|context| {
            let name = texts.intern(&root.label(context, texts)?);
            let notation = if context.is_command { Notation::Command } else { Notation::Plain };
            Some(functions.intern(Function { notation, ..Function::new(name, FrameKind::Thread) }))
        })
        .collect();
    if has_threads {
        forget_present_roots(profile, &mut roots);
    }
    let were_too_many =
        roots.iter().any(Option::is_some) && !put_under_stacks(profile.edit(), &roots);
    if profile.stacks.is_overfull() && !were_too_many {
        profile.deduplicate();
    }
    let hint =
        phrase!["each root gets a copy of the stacks that it shares; try ", Setting::Root, " none"];
    profile.stacks.check_size().map_err(|error| error.with_hint(hint))
}

/// Takes the root from each context whose stacks all start with it, as those of an export can.
fn forget_present_roots(tables: &Tables, roots: &mut [Option<FunctionId>]) {
    let mut outermost = vec![None];
    for (_, caller, frame) in tables.stacks.iter() {
        outermost.push(outermost[caller.index()].or(Some(frame.function)));
    }
    let mut needed = vec![None; roots.len()];
    for row in tables.metrics.iter().flat_map(Metric::rows) {
        let context = row.context.index();
        if outermost[row.stack.index()] != roots[context] {
            needed[context] = roots[context];
        }
    }
    roots.copy_from_slice(&needed);
}

/// Gives each context that has a thread the frame that names its lane in a flame chart.
pub fn name_lanes(profile: &mut Arranged) {
    let recordings = profile.recordings.clone();
    let Tables { contexts, texts, functions, .. } = profile.edit();
    let pids = || contexts.iter().filter_map(|context| context.pid);
    let has_processes = pids().min() != pids().max();
    let has_recordings = contexts.iter().any(|context| context.recording > 0);
    let lane = |context: &Context| {
        let name = Root::Thread.label(context, texts).or_else(|| Root::Pid.label(context, texts));
        let thread = name.map(|name| match (context.pid.filter(|_| has_processes), context.tid) {
            (Some(pid), Some(tid)) => format!("{name} ({pid}/{tid})"),
            (None, Some(tid)) if context.thread.is_some() => format!("{name} ({tid})"),
            _ => name,
        });
        let input = recordings.get(context.recording as usize).filter(|_| has_recordings);
        let input = input.map(|input| format!("{}. {}", context.recording + 1, input.file_name()));
        let label =
            input.into_iter().chain(thread).reduce(|input, thread| format!("{input}: {thread}"))?;
        Some(functions.intern(Function::new(texts.intern(&label), FrameKind::Thread)))
    };
    profile.lanes = contexts.iter().map(lane).collect();
}

/// Makes what follows a frame called `--` the stack of the thread that did the waking.
pub fn mark_wakers(tables: &mut Tables) {
    rewrite(tables, |tables, caller, frame| {
        let follows = tables.stacks.split(caller).is_some_and(|(_, Frame { function, .. })| {
            tables.functions[function].kind == FrameKind::Waker || tables.name_of(function) == "--"
        });
        let function = tables.functions[frame.function];
        let kind = if follows { FrameKind::Waker } else { function.kind };
        let function = tables.functions.intern(Function { kind, ..function });
        Some((caller, function.at_line(frame.line)))
    });
}

/// The one frame of a sample whose own are all hidden.
pub const HIDDEN: &str = "[hidden]";

/// A sample with no frame at all still has to show somewhere.
pub fn name_empty_stacks(profile: &mut Arranged, were_hidden: bool) {
    let rows = profile.metrics.iter().flat_map(|metric| metric.rows());
    if rows.map(|row| row.stack).any(|stack| stack == StackId::EMPTY) {
        let tables = profile.edit();
        let hidden = tables.function(HIDDEN, FrameKind::Marker);
        let stand_in = match were_hidden {
            true => tables.stacks.call(StackId::EMPTY, hidden.into()),
            false => tables.unknown_stack(),
        };
        move_rows(&mut tables.metrics, |row| {
            if row.stack == StackId::EMPTY { stand_in } else { row.stack }
        });
    }
}

/// What stands on top of every stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaf {
    /// Whatever is usual for the sample's format.
    #[default]
    Usual,
    /// The innermost call itself.
    None,
    /// The type of an allocated object, or the class of a lock.
    Type,
    /// The name of the thread.
    Thread,
}

impl Leaf {
    fn label(self, context: &Context, texts: &Texts) -> Option<String> {
        match self {
            Self::Usual => texts.get(context.usual_leaf.or(context.allocated)).map(str::to_owned),
            Self::None => None,
            Self::Type => texts.get(context.allocated.or(context.lock_class)).map(str::to_owned),
            Self::Thread => Root::Thread.label(context, texts),
        }
    }
}

pub fn add_leaves(profile: &mut Arranged, leaf: Leaf, warnings: &mut Vec<Warning>) {
    let labels =
        Vec::from_iter(profile.contexts.iter().map(|context| leaf.label(context, &profile.texts)));
    let has_leaves =
        |metric: &Metric| metric.rows().iter().any(|row| labels[row.context.index()].is_some());
    if matches!(leaf, Leaf::Type | Leaf::Thread) && !has_leaves(profile.metric()) {
        let what = if leaf == Leaf::Type { "allocated types" } else { "threads" };
        let message = format!("{} has no {what} to put at the leaves", profile.metric().name);
        warnings.push(Warning::advice(message));
    }
    if !profile.metrics.iter().any(has_leaves) {
        return;
    }
    let tables = profile.edit();
    let kind = if leaf == Leaf::Thread { FrameKind::Thread } else { FrameKind::AllocationType };
    let frame = |label: &Option<String>| Some(Frame::from(tables.function(label.as_ref()?, kind)));
    let leaves = Vec::from_iter(labels.iter().map(frame));
    let Tables { functions, stacks, metrics, .. } = tables;
    let is_thread = |frame: Frame| functions[frame.function].kind == FrameKind::Thread;
    for metric in metrics {
        metric.move_apart(|row| match (stacks.split(row.stack), leaves[row.context.index()]) {
            // A picture or an export may have its leaves already.
            (Some((_, top)), _) if leaf == Leaf::Thread && is_thread(top) => row.stack,
            (_, Some(frame)) => stacks.push(row.stack, frame),
            (_, None) => row.stack,
        });
    }
}
