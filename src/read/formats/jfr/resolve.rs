//! Following a chunk's keys to its stacks, methods and threads. `intern` then adds those to a profile.

use std::ops::Range;

use ahash::AHashMap;

use super::constants::{ABSENT, Constants, Object, Reference};
use super::events::Site;
use super::values::Values;
use crate::model::FrameKind;
use crate::read::input::text::{common_end, decoded};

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

/// The type of a frame that has none. Its key is not 0, which the JDK gives to interpreted frames.
const NO_KIND: Reference = (ABSENT.0, u64::MAX);

/// What the sites of one chunk refer to.
#[derive(Default)]
pub struct Resolved {
    /// Each is the stack of the calls up to it. Callers come first.
    pub calls: Vec<Call>,
    /// Each is spelled as the index of its kind, then its class, name and descriptor. It is empty if
    /// the chunk doesn't define it.
    pub methods: Vec<Range<usize>>,
    pub spellings: Vec<u8>,
    pub owners: Vec<Owner>,
    pub states: Vec<Option<String>>,
}

pub struct Call {
    /// An index into the calls, or one of the two places at which stacks start.
    pub caller: u32,
    pub method: u32,
    pub line: u32,
}

/// The caller of the outermost frame of a whole stack.
pub const ROOT: u32 = u32::MAX;
/// The same in a stack that the recorder has truncated.
pub const CUT_OFF: u32 = u32::MAX - 1;

/// A thread, and any class that it allocated or waited for.
pub struct Owner {
    pub thread: Option<String>,
    pub tid: Option<u64>,
    pub class: Option<String>,
}

/// A site's stack, and the indices of its owner and state.
#[derive(Clone, Copy)]
pub struct Whereabouts {
    /// The innermost call, unless the chunk doesn't define the stack.
    pub stack: Option<u32>,
    pub owner: usize,
    pub state: usize,
}

pub struct Resolver<'a> {
    constants: &'a Constants<'a>,
    pub resolved: Resolved,
    is_async_profiler: bool,
    stacks: AHashMap<Reference, Option<u32>>,
    recent: Vec<Recent<'a>>,
    /// The frames that a stack doesn't share: how far from its end each starts, its method and its line.
    fresh: Vec<(usize, u32, u32)>,
    /// By the keys of a method and of a type of frame.
    methods: AHashMap<(u64, u64), u32>,
    kinds: AHashMap<u64, u8>,
    owners: AHashMap<[Reference; 2], usize>,
    states: AHashMap<Reference, usize>,
    numbers: Vec<u64>,
}

/// Threads share these slots, so that their number doesn't matter.
const SLOTS: usize = 64;

/// A thread's last stack. The next one mostly ends in the same bytes, which then need no decoding.
#[derive(Clone, Default)]
struct Recent<'a> {
    frame_type: usize,
    /// [`ROOT`] or [`CUT_OFF`].
    root: u32,
    frames: &'a [u8],
    /// Outermost first: how far from the end each frame starts, and its call.
    calls: Vec<(usize, u32)>,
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
            recent: vec![Recent::default(); SLOTS],
            fresh: Vec::new(),
            methods: AHashMap::with_capacity(4_000),
            kinds: AHashMap::new(),
            owners: AHashMap::new(),
            states: AHashMap::new(),
            numbers: Vec::new(),
        }
    }

    pub fn resolve(&mut self, site: &Site) -> Whereabouts {
        let mut stack = self.stacks.get(&site.stack).copied().unwrap_or_else(|| {
            let slot = site.thread.1 as usize % SLOTS;
            let stack =
                self.constants.get(site.stack).and_then(|trace| self.add_calls(trace, slot));
            *self.stacks.entry(site.stack).or_insert(stack.or((site.stack.1 == 0).then_some(ROOT)))
        });
        if let Some(caller) = stack.filter(|_| self.constants.get(site.method).is_some()) {
            let method = self.method(site.method, NO_KIND);
            stack = Some(push(&mut self.resolved.calls, Call { caller, method, line: 0 }) as u32);
        }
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

    /// Returns the innermost call of a stack.
    fn add_calls(&mut self, trace: Object<'a>, slot: usize) -> Option<u32> {
        let schema = self.constants.schema;
        let (field, mut cursor) = trace.field("frames")?;
        let of = &schema.types[field.of];
        let (method, kind, line) =
            (of.position("method")?, of.position("type"), of.position("lineNumber"));
        let (mut depth, frames) = (cursor.count().ok()? as usize, cursor.0);
        // The recorder keeps the innermost frames, so it is the callers that are missing.
        let is_truncated = trace.number("truncated").is_some_and(|truncated| truncated != 0);
        let root = if is_truncated { CUT_OFF } else { ROOT };

        let last = &self.recent[slot];
        let is_alike = (last.frame_type, last.root) == (field.of, root);
        let same = if is_alike { common_end(frames, last.frames) } else { 0 };
        self.fresh.clear();
        while depth > 0 {
            let (from_end, known) = (cursor.0.len(), self.recent[slot].calls.get(depth - 1));
            if from_end <= same && known.is_some_and(|&(known, _)| known == from_end) {
                break;
            }
            schema.read_numbers(of, &mut cursor, &mut self.numbers).ok()?;
            let reference = |field: usize| (of.fields[field].of, self.numbers[field]);
            let (method, kind) = (reference(method), kind.map_or(NO_KIND, reference));
            // An unknown line is -1.
            let line = line.and_then(|line| u32::try_from(self.numbers[line] as i32).ok());
            let method = self.method(method, kind);
            self.fresh.push((from_end, method, line.unwrap_or(0)));
            depth -= 1;
        }

        let last = &mut self.recent[slot];
        (last.frame_type, last.root, last.frames) = (field.of, root, frames);
        last.calls.truncate(depth);
        let mut caller = last.calls.last().map_or(root, |&(_, call)| call);
        for &(from_end, method, line) in self.fresh.iter().rev() {
            caller = push(&mut self.resolved.calls, Call { caller, method, line }) as u32;
            last.calls.push((from_end, caller));
        }
        Some(caller)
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
            spellings.push(*self.kinds.entry(kind.1).or_insert_with(|| {
                let kind =
                    self.constants.get(kind).and_then(Object::wrapped_text).unwrap_or_default();
                let kind = KINDS.iter().position(|&(name, known)| {
                    *name.as_bytes() == *kind
                        && (self.is_async_profiler || known != FrameKind::Native)
                });
                kind.unwrap_or(0) as u8
            }));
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
