//! The ends of a stack: a process or thread under it, and an allocated type on top.

use super::graft::graft;
use super::restack::{move_rows, rebuild};
use crate::error::Warning;
use crate::model::{
    Context, Frame, FrameKind, Function, FunctionId, Metric, Notation, Profile, StackId, Texts,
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
            _ if context.has_drawn_root && context.is_baseline => thread?.to_owned(),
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
    fn lack(self, profile: &Profile) -> Option<Warning> {
        let any = |has: fn(&Context) -> bool| profile.contexts.iter().any(has);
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

pub fn add_roots(profile: &mut Profile, root: Root) {
    profile.warnings.extend(root.lack(profile));
    let has_threads =
        profile.functions.ids().any(|id| profile.functions[id].kind == FrameKind::Thread);
    let Profile { contexts, texts, functions, .. } = profile;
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
    if roots.iter().any(Option::is_some) {
        graft(profile, &roots);
    }
}

/// Takes the root from each context whose stacks all start with it, as those of an export can.
fn forget_present_roots(profile: &Profile, roots: &mut [Option<FunctionId>]) {
    let mut outermost = vec![None];
    for (_, caller, frame) in profile.stacks.iter() {
        outermost.push(outermost[caller.index()].or(Some(frame.function)));
    }
    let mut needed = vec![None; roots.len()];
    for row in profile.metrics.iter().flat_map(Metric::rows) {
        let context = row.context.index();
        if outermost[row.stack.index()] != roots[context] {
            needed[context] = roots[context];
        }
    }
    roots.copy_from_slice(&needed);
}

/// For each context, the frame that names its thread's lane in a flame chart, if it has a thread.
pub fn lanes(profile: &mut Profile) -> Vec<Option<FunctionId>> {
    let Profile { contexts, texts, functions, recordings, .. } = profile;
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
    contexts.iter().map(lane).collect()
}

/// Makes what follows a frame called `--` the stack of the thread that did the waking.
pub fn mark_wakers(profile: &mut Profile) {
    rebuild(profile, |profile, caller, frame| {
        let follows = profile.stacks.split(caller).is_some_and(|(_, Frame { function, .. })| {
            profile.functions[function].kind == FrameKind::Waker
                || profile.name_of(function) == "--"
        });
        let function = profile.functions[frame.function];
        let kind = if follows { FrameKind::Waker } else { function.kind };
        let function = profile.functions.intern(Function { kind, ..function });
        profile.stacks.call(caller, function.at_line(frame.line))
    });
}

/// A sample with no frame at all still has to show somewhere.
pub fn name_empty_stacks(profile: &mut Profile, were_hidden: bool) {
    let rows = profile.metrics.iter().flat_map(|metric| metric.rows());
    if rows.map(|row| row.stack).any(|stack| stack == StackId::EMPTY) {
        let hidden = profile.function("[hidden]", FrameKind::Marker);
        let stand_in = match were_hidden {
            true => profile.stacks.call(StackId::EMPTY, hidden.into()),
            false => profile.unknown_stack(),
        };
        move_rows(&mut profile.metrics, |row| {
            if row.stack == StackId::EMPTY { stand_in } else { row.stack }
        });
    }
}

/// What stands on top of an allocation's stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Leaf {
    /// Whatever is usual for the sample's format.
    #[default]
    Usual,
    None,
    Type,
    /// The thread, on top of any sample.
    Thread,
}

pub fn add_leaves(profile: &mut Profile, leaf: Leaf) {
    let Profile { contexts, texts, functions, stacks, metrics, warnings, .. } = profile;
    let leaves = Vec::from_iter(contexts.iter().map(|context| {
        let (name, kind) = match leaf {
            Leaf::Usual => (context.usual_leaf.or(context.allocated)?, FrameKind::AllocationType),
            Leaf::None => return None,
            Leaf::Type => (context.allocated?, FrameKind::AllocationType),
            Leaf::Thread => (texts.intern(&Root::Thread.label(context, texts)?), FrameKind::Thread),
        };
        Some(Frame::from(functions.intern(Function::new(name, kind))))
    }));
    let has_leaves =
        |metric: &Metric| metric.rows().iter().any(|row| leaves[row.context.index()].is_some());
    if metrics.iter().any(has_leaves) {
        let is_thread = |frame: Frame| functions[frame.function].kind == FrameKind::Thread;
        move_rows(metrics, |row| match stacks.split(row.stack) {
            // A picture or an export may have its leaves already.
            Some((_, top)) if leaf == Leaf::Thread && is_thread(top) => row.stack,
            _ => stacks.extend(row.stack, leaves[row.context.index()]),
        });
    }
    if matches!(leaf, Leaf::Type | Leaf::Thread) && !has_leaves(&metrics[0]) {
        let what = if leaf == Leaf::Type { "allocated types" } else { "threads" };
        warnings.push(Warning::advice(format!(
            "{} has no {what} to put at the leaves",
            metrics[0].name
        )));
    }
}
