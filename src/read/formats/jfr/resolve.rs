//! Turning the constants of a chunk into the stacks and contexts of a profile.

use ahash::AHashMap;

use super::constants::{Constants, Object};
use super::events::{Reference, Site};
use super::values::Values;
use crate::model::{Context, ContextId, Frame, FrameKind, Function, FunctionId, StackId, Tables};
use crate::names::{self, java_type};

pub struct Resolver<'a> {
    constants: &'a Constants<'a>,
    raw_names: bool,
    /// async-profiler's native frames are C functions; the JDK's are Java methods declared `native`.
    is_async_profiler: bool,
    stacks: AHashMap<Reference, Option<StackId>>,
    /// By method and frame type.
    functions: AHashMap<[Reference; 2], FunctionId>,
    /// By thread and class.
    contexts: AHashMap<[Reference; 2], ContextId>,
}

impl<'a> Resolver<'a> {
    pub fn new(constants: &'a Constants<'a>, raw_names: bool) -> Self {
        let is_async_profiler = constants.schema.is_async_profiler();
        Self {
            constants,
            raw_names,
            is_async_profiler,
            stacks: AHashMap::new(),
            functions: AHashMap::new(),
            contexts: AHashMap::new(),
        }
    }

    fn get(&self, (type_id, key): Reference) -> Option<Object<'a>> {
        self.constants.get(type_id, key)
    }

    pub fn state(&self, site: &Site) -> Option<String> {
        Some(self.get(site.state)?.wrapped_text()?.into_owned())
    }

    pub fn context(&mut self, tables: &mut Tables, site: &Site) -> ContextId {
        if let Some(&context) = self.contexts.get(&[site.thread, site.class]) {
            return context;
        }
        let thread = self.get(site.thread);
        let name =
            thread.and_then(|thread| thread.text("javaName").or_else(|| thread.text("osName")));
        let class = self
            .get(site.class)
            .and_then(|class| class.object("type").unwrap_or(class).text("name"));
        let class = class.map(|class| {
            if self.raw_names { class.into_owned() } else { java_type::from_descriptor(&class) }
        });
        let context = Context {
            thread: name.map(|name| tables.texts.intern(&name)),
            // A virtual thread has no id of the system's.
            tid: thread
                .and_then(|thread| thread.number("osThreadId"))
                .filter(|&id| id != 0)
                .map(u64::cast_signed),
            allocated: class.map(|class| tables.texts.intern(&class)),
            ..Context::default()
        };
        *self.contexts.entry([site.thread, site.class]).or_insert(tables.contexts.intern(context))
    }

    /// A site's stack, or `None` if the chunk doesn't define it.
    pub fn stack(&mut self, tables: &mut Tables, site: &Site) -> Option<StackId> {
        if let Some(&stack) = self.stacks.get(&site.stack) {
            return stack;
        }
        let stack = self.get(site.stack).and_then(|trace| self.decode_stack(tables, trace));
        let stack = stack.or((site.stack.1 == 0).then_some(StackId::EMPTY));
        let stack =
            stack.map(|stack| if stack == StackId::EMPTY { tables.unknown_stack() } else { stack });
        *self.stacks.entry(site.stack).or_insert(stack)
    }

    fn decode_stack(&mut self, tables: &mut Tables, trace: Object) -> Option<StackId> {
        let schema = self.constants.schema;
        let (field, mut cursor) = trace.field("frames")?;
        let of = schema.get(field.type_id).ok()?;
        let (method, kind, line) =
            (of.position("method")?, of.position("type"), of.position("lineNumber"));
        let (mut frames, mut numbers) = (Vec::new(), Vec::new());
        for _ in 0..cursor.count().ok()? {
            schema.read_numbers(of, &mut cursor, &mut numbers).ok()?;
            let reference = |field: usize| (of.fields[field].type_id, numbers[field]);
            let function =
                self.function(tables, [reference(method), kind.map_or((0, 0), reference)]);
            // An unknown line is -1.
            let line = line.and_then(|line| u32::try_from(numbers[line] as i32).ok());
            frames.push(function.at_line(line.unwrap_or(0)));
        }
        // The recorder keeps the innermost frames, so it is the callers that are missing.
        if trace.number("truncated").is_some_and(|truncated| truncated != 0) {
            frames.push(Frame::from(tables.function(TRUNCATED, FrameKind::Marker)));
        }
        Some(tables.stacks.extend(StackId::EMPTY, frames.into_iter().rev()))
    }

    fn function(&mut self, tables: &mut Tables, key: [Reference; 2]) -> FunctionId {
        if let Some(&function) = self.functions.get(&key) {
            return function;
        }
        let function = self.decode_function(tables, key);
        let function = function.unwrap_or_else(|| tables.function("[unknown]", FrameKind::Unknown));
        *self.functions.entry(key).or_insert(function)
    }

    fn decode_function(
        &self,
        tables: &mut Tables,
        [method, frame_type]: [Reference; 2],
    ) -> Option<FunctionId> {
        let method = self.get(method)?;
        let name = method.text("name")?;
        let class = method.object("type").and_then(|class| class.text("name"));
        let kind = match self.get(frame_type).and_then(Object::wrapped_text).as_deref() {
            Some("Interpreted") => FrameKind::Interpreted,
            Some("Inlined") => FrameKind::Inlined,
            Some("C1 compiled") => FrameKind::C1Compiled,
            Some("Native") if self.is_async_profiler => FrameKind::Native,
            Some("Native") => FrameKind::NativeMethod,
            Some("C++") => FrameKind::Cpp,
            Some("Kernel") => FrameKind::Kernel,
            _ => FrameKind::Java,
        };
        let mut intern = |text: &str| tables.texts.intern(text);
        let function = match class {
            Some(class) if kind.is_java() => {
                let descriptor = method.text("descriptor");
                let shown = descriptor.as_deref().filter(|_| self.raw_names).unwrap_or_default();
                let class =
                    if self.raw_names { class } else { java_type::from_descriptor(&class).into() };
                let name = intern(&format!("{class}.{name}{shown}"));
                Function {
                    descriptor: descriptor.map(|descriptor| intern(&descriptor)),
                    ..Function::new(name, kind)
                }
            }
            // For native code, async-profiler puts the library in the place of the class.
            library => {
                let name = intern(&names::tidy_unless(self.raw_names, &name));
                let kind = if kind.is_java() { FrameKind::Jit } else { kind };
                Function {
                    module: library.map(|library| intern(&library)),
                    ..Function::new(name, kind)
                }
            }
        };
        Some(tables.functions.intern(function))
    }
}

/// The outermost frame of a stack that was deeper than the recorder keeps.
pub const TRUNCATED: &str = "[truncated]";
