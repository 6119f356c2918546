//! Adding the stacks and threads of a chunk to a profile.

use super::resolve::{CUT_OFF, Call, END, KINDS, Owner, ROOT, Resolved};
use crate::model::{Context, ContextId, FrameKind, Function, FunctionId, StackId, Tables};
use crate::names::{self, java_type};
use crate::read::build::TRUNCATED;
use crate::read::input::memo::Memo;
use crate::read::input::text::decoded;

/// The stack of each of a chunk's calls.
pub struct Placed(Vec<StackId>);

impl Placed {
    #[inline]
    pub fn stack(&self, tables: &mut Tables, call: u32) -> StackId {
        match call {
            ROOT => StackId::EMPTY,
            CUT_OFF => {
                let mark = tables.function(TRUNCATED, FrameKind::Marker);
                tables.stacks.call(StackId::EMPTY, mark.into())
            }
            call => self.0[call as usize],
        }
    }
}

pub struct Interner {
    raw_names: bool,
    /// Each chunk repeats most of the methods of the last.
    functions: Memo<FunctionId>,
}

impl Interner {
    pub fn new(raw_names: bool) -> Self {
        Self { raw_names, functions: Memo::default() }
    }

    pub fn stacks(&mut self, tables: &mut Tables, resolved: &Resolved) -> Placed {
        let functions = Vec::from_iter(resolved.methods.iter().map(|range| {
            let spelling = &resolved.spellings[range.clone()];
            self.functions.get([spelling, &[]], || {
                function(tables, spelling, self.raw_names)
                    .unwrap_or_else(|| tables.function("[unknown]", FrameKind::Unknown))
            })
        }));
        let mut placed = Placed(Vec::with_capacity(resolved.calls.len()));
        for &Call { caller, method, line } in &resolved.calls {
            let caller = placed.stack(tables, caller);
            placed.0.push(tables.stacks.call(caller, functions[method as usize].at_line(line)));
        }
        placed
    }

    pub fn context(&self, tables: &mut Tables, Owner { thread, tid, class }: &Owner) -> ContextId {
        let class = class.as_ref().map(|class| {
            if self.raw_names { class.clone() } else { java_type::from_descriptor(class) }
        });
        tables.contexts.intern(Context {
            thread: thread.as_ref().map(|name| tables.texts.intern(name)),
            tid: tid.map(u64::cast_signed),
            allocated: class.map(|class| tables.texts.intern(&class)),
            ..Context::default()
        })
    }
}

fn function(tables: &mut Tables, spelling: &[u8], raw_names: bool) -> Option<FunctionId> {
    let (&kind, parts) = spelling.split_first()?;
    let kind = KINDS[usize::from(kind)].1;
    let mut parts =
        parts.split(|&byte| byte == END).map(|it| (!it.is_empty()).then(|| decoded(it)));
    let (class, name, descriptor) = (parts.next()?, parts.next()??, parts.next()?);
    let mut intern = |text: &str| tables.texts.intern(text);
    let function = match class {
        Some(class) if kind.is_java() => {
            let shown = descriptor.as_deref().filter(|_| raw_names).unwrap_or_default();
            let class = if raw_names { class } else { java_type::from_descriptor(&class).into() };
            let name = intern(&format!("{class}.{name}{shown}"));
            Function { descriptor: descriptor.map(|it| intern(&it)), ..Function::new(name, kind) }
        }
        // For native code, async-profiler puts the library in the place of the class.
        library => {
            let name = intern(&names::tidy_unless(raw_names, &name));
            let kind = if kind.is_java() { FrameKind::Jit } else { kind };
            Function {
                module: library.map(|library| intern(&library)),
                ..Function::new(name, kind)
            }
        }
    };
    Some(tables.functions.intern(function))
}
