//! Putting each sample's process or thread under its stack.

use super::restack;
use crate::error::Warning;
use crate::profile::{Context, FrameKind, Function, FunctionId, Notation, Profile, StackId, Texts};

/// What the outermost frame of every stack is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Root {
    /// Whatever is usual for the sample's format.
    #[default]
    Usual,
    None,
    Process,
    /// `name-PID`.
    Pid,
    Thread,
    /// `name-PID/TID`.
    Tid,
}

impl Root {
    fn label(self, context: &Context, texts: &Texts) -> Option<String> {
        let id = |id: Option<i64>| id.map_or("?".to_owned(), |id| id.to_string());
        let (process, thread) = (texts.get(context.process), texts.get(context.thread));
        Some(match self {
            Self::Usual => texts.get(context.usual_root)?.to_owned(),
            Self::None => return None,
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

pub fn add(profile: &mut Profile, root: Root) {
    profile.warnings.extend(root.lack(profile));
    let Profile { contexts, texts, functions, .. } = profile;
    let roots: Vec<Option<FunctionId>> = (contexts.iter())
        .map(|context| {
            let name = texts.intern(&root.label(context, texts)?);
            let notation =
                if context.process.is_some() { Notation::Command } else { Notation::Plain };
            Some(functions.intern(Function { notation, ..Function::new(name, FrameKind::Thread) }))
        })
        .collect();
    if roots.iter().any(Option::is_some) {
        graft(profile, &roots);
    }
    name_empty_stacks(profile);
}

/// Moves each stack onto the root of its context.
fn graft(profile: &mut Profile, roots: &[Option<FunctionId>]) {
    // Where each stack went, and onto which root, when it was last moved.
    let mut moved = vec![(StackId::EMPTY, StackId::EMPTY); profile.stacks.len()];
    let mut unmoved = Vec::new();
    restack(profile, |old, new, row| {
        let root = new.extend(StackId::EMPTY, roots[row.context.index()].map(Into::into));
        let mut stack = row.stack;
        let mut base = loop {
            match (old.split(stack), moved[stack.index()]) {
                (None, _) => break root,
                (_, (onto, to)) if onto == root && to != StackId::EMPTY => break to,
                (Some((caller, frame)), _) => {
                    unmoved.push((std::mem::replace(&mut stack, caller), frame))
                }
            }
        };
        for (stack, frame) in unmoved.drain(..).rev() {
            base = new.call(base, frame);
            moved[stack.index()] = (root, base);
        }
        base
    });
}

/// A sample with neither a root nor a frame still has to show somewhere.
fn name_empty_stacks(profile: &mut Profile) {
    for index in 0..profile.metrics.len() {
        if profile.metrics[index].rows().iter().any(|row| row.stack == StackId::EMPTY) {
            let unknown = profile.function("[unknown]", FrameKind::Unknown);
            let unknown = profile.stacks.call(StackId::EMPTY, unknown.into());
            let metric = &mut profile.metrics[index];
            let mut named = metric.emptied();
            named.add_all(metric, |row| {
                (if row.stack == StackId::EMPTY { unknown } else { row.stack }, row.context)
            });
            *metric = named;
        }
    }
}
