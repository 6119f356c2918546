//! Following a chunk's keys to its stacks, methods and threads. `intern` then adds those to a profile.

use std::ops::Range;

use ahash::AHashMap;

use super::constants::{ABSENT, Constants, Object, Reference};
use super::events::Site;
use super::values::Values;
use crate::model::FrameKind;
use crate::read::input::text::decoded;

/// What ends each part of a method's spelling. UTF-8 never has it.
pub const END: u8 = 0xff;

/// The types of frame, as async-profiler means them. Any other is the first.
pub const KINDS: [(&str, FrameKind); 8] = [
    ("JIT compiled", FrameKind::Java),
    ("Interpreted", FrameKind::Interpreted),
    ("Inlined", FrameKind::Inlined),
    ("C1 compiled", FrameKind::C1Compiled),
    ("C++", FrameKind::Cpp),
    ("Kernel", FrameKind::Kernel),
    ("Native", FrameKind::Native),
    // The JDK's native frames are no C functions, but Java methods that are declared `native`.
    ("Native", FrameKind::NativeMethod),
];

/// What the sites of one chunk refer to.
#[derive(Default)]
pub struct Resolved {
    /// `None` is one that the chunk doesn't define.
    pub stacks: Vec<Option<Stack>>,
    /// The index of a method, and a line.
    pub frames: Vec<(u32, u32)>,
    /// Each is spelled as the index of its kind, then its class, name and descriptor. It is empty if
    /// the chunk doesn't define it.
    pub methods: Vec<Range<usize>>,
    pub spellings: Vec<u8>,
    pub owners: Vec<Owner>,
    pub states: Vec<Option<String>>,
}

pub struct Stack {
    /// Innermost first.
    pub frames: Range<usize>,
    pub is_truncated: bool,
}

/// A thread, and any class that it allocated or waited for.
pub struct Owner {
    pub thread: Option<String>,
    pub tid: Option<u64>,
    pub class: Option<String>,
}

/// The indices of a site's stack, owner and state.
#[derive(Clone, Copy)]
pub struct Whereabouts {
    pub stack: usize,
    pub owner: usize,
    pub state: usize,
}

pub struct Resolver<'a> {
    constants: &'a Constants<'a>,
    pub resolved: Resolved,
    is_async_profiler: bool,
    /// With any traced method.
    stacks: AHashMap<[Reference; 2], usize>,
    /// By the keys of a method and of a type of frame.
    methods: AHashMap<(u64, u64), u32>,
    owners: AHashMap<[Reference; 2], usize>,
    states: AHashMap<Reference, usize>,
    numbers: Vec<u64>,
}

/// Adds an item, and returns its index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl<'a> Resolver<'a> {
    pub fn new(constants: &'a Constants<'a>) -> Self {
        Self {
            constants,
            resolved: Resolved::default(),
            is_async_profiler: constants.schema.is_async_profiler(),
            stacks: AHashMap::new(),
            methods: AHashMap::with_capacity(4_000),
            owners: AHashMap::new(),
            states: AHashMap::new(),
            numbers: Vec::new(),
        }
    }

    pub fn resolve(&mut self, site: &Site) -> Whereabouts {
        let key = [site.stack, site.method];
        let stack = self.stacks.get(&key).copied().unwrap_or_else(|| {
            let start = self.resolved.frames.len();
            if self.constants.get(site.method).is_some() {
                let method = self.method(site.method, ABSENT);
                self.resolved.frames.push((method, 0));
            }
            let is_truncated =
                self.constants.get(site.stack).and_then(|trace| self.add_frames(trace));
            let is_truncated = is_truncated.or((site.stack.1 == 0).then_some(false));
            let frames = start..self.resolved.frames.len();
            let stack = is_truncated.map(|is_truncated| Stack { frames, is_truncated });
            *self.stacks.entry(key).or_insert(push(&mut self.resolved.stacks, stack))
        });
        let Self { constants, resolved, owners, states, .. } = self;
        let owner = *owners.entry([site.thread, site.class]).or_insert_with(|| {
            let (thread, class) = (constants.get(site.thread), constants.get(site.class));
            let owner = Owner {
                thread: thread.and_then(|it| it.text("javaName").or_else(|| it.text("osName"))),
                // A virtual thread has no id of the system's.
                tid: thread.and_then(|it| it.number("osThreadId")).filter(|&id| id != 0),
                class: class.and_then(|it| it.object("type").unwrap_or(it).text("name")),
            };
            push(&mut resolved.owners, owner)
        });
        let state = *states.entry(site.state).or_insert_with(|| {
            let state = constants.get(site.state).and_then(Object::wrapped_text);
            push(&mut resolved.states, state.map(|state| decoded(&state).into_owned()))
        });
        Whereabouts { stack, owner, state }
    }

    /// Returns whether the recorder truncated the stack.
    fn add_frames(&mut self, trace: Object) -> Option<bool> {
        let schema = self.constants.schema;
        let (field, mut cursor) = trace.field("frames")?;
        let of = &schema.types[field.of];
        let (method, kind, line) =
            (of.position("method")?, of.position("type"), of.position("lineNumber"));
        for _ in 0..cursor.count().ok()? {
            schema.read_numbers(of, &mut cursor, &mut self.numbers).ok()?;
            let reference = |field: usize| (of.fields[field].of, self.numbers[field]);
            let (method, kind) = (reference(method), kind.map_or(ABSENT, reference));
            // An unknown line is -1.
            let line = line.and_then(|line| u32::try_from(self.numbers[line] as i32).ok());
            let method = self.method(method, kind);
            self.resolved.frames.push((method, line.unwrap_or(0)));
        }
        Some(trace.number("truncated").is_some_and(|truncated| truncated != 0))
    }

    #[inline]
    fn method(&mut self, method: Reference, kind: Reference) -> u32 {
        self.methods
            .get(&(method.1, kind.1))
            .copied()
            .unwrap_or_else(|| self.add_method(method, kind))
    }

    fn add_method(&mut self, method: Reference, kind: Reference) -> u32 {
        let Resolved { methods, spellings, .. } = &mut self.resolved;
        let start = spellings.len();
        if let Some(method) = self.constants.get(method) {
            let kind = self.constants.get(kind).and_then(Object::wrapped_text).unwrap_or_default();
            let kind = KINDS.iter().position(|&(name, known)| {
                *name.as_bytes() == *kind && (self.is_async_profiler || known != FrameKind::Native)
            });
            spellings.push(kind.unwrap_or(0) as u8);
            let class = method.object("type").and_then(|class| class.text_bytes("name"));
            for part in [class, method.text_bytes("name"), method.text_bytes("descriptor")] {
                spellings.extend_from_slice(&part.unwrap_or_default());
                spellings.push(END);
            }
        }
        let index = push(methods, start..spellings.len()) as u32;
        *self.methods.entry((method.1, kind.1)).or_insert(index)
    }
}
