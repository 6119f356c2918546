//! Functions, and the kinds of code they can be.

use std::borrow::Cow;

use super::index::Index;
use super::{Frame, TextId, append, next_handle};

/// What sort of thing a frame stands for. It decides the frame's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FrameKind {
    /// A Java method that was compiled, or of which the recording doesn't say how it ran.
    Java,
    /// A Java method compiled by HotSpot's quick first tier.
    C1Compiled,
    /// A Java method that was compiled into its caller.
    Inlined,
    /// An interpreted Java method, or the JVM's interpreter itself.
    Interpreted,
    /// A Java method that is declared `native`.
    NativeMethod,
    /// Generated code that is neither Java nor a script, such as a stub.
    Jit,
    /// A function in machine code with a plain name, as in C.
    Native,
    /// Native code with namespaces: C++, Rust, and the inside of a virtual machine.
    Cpp,
    /// Any function but a Java method that was compiled into its caller.
    InlinedNative,
    /// Code that runs in the kernel.
    Kernel,
    /// A function of JavaScript, Python or another scripting language.
    Script,
    /// The type of an allocated object.
    AllocationType,
    /// A process or a thread.
    Thread,
    /// The stack of the thread that woke a blocked one.
    Waker,
    /// Where a thread waited, in a picture that also has time on the CPU.
    OffCpu,
    /// A mark that is no code: the root, a separator, frames left out.
    Marker,
    /// Code of which nothing is known.
    Unknown,
}

impl FrameKind {
    /// The words that a picture uses for each kind. Stored pictures depend on them.
    const LABELS: [(Self, &str); 17] = [
        (Self::Java, "Java"),
        (Self::C1Compiled, "C1-compiled"),
        (Self::Inlined, "inlined"),
        (Self::Interpreted, "interpreted"),
        (Self::NativeMethod, "native method"),
        (Self::Jit, "JIT"),
        (Self::Native, "native"),
        (Self::Cpp, "C++/Rust/VM"),
        (Self::InlinedNative, "inlined native"),
        (Self::Kernel, "kernel"),
        (Self::Script, "script"),
        (Self::AllocationType, "allocated type"),
        (Self::Thread, "thread"),
        (Self::Waker, "waker"),
        (Self::OffCpu, "off-CPU"),
        (Self::Marker, "marker"),
        (Self::Unknown, "unknown"),
    ];

    pub(crate) fn from_label(label: &str) -> Option<Self> {
        Self::LABELS.iter().find(|(_, known)| *known == label).map(|&(kind, _)| kind)
    }

    /// What a legend and JSON call it.
    pub fn label(self) -> &'static str {
        Self::LABELS.iter().find(|(kind, _)| *kind == self).map_or("", |(_, label)| label)
    }

    /// Whether such a frame is a function, and not a thread, a type or a mark.
    pub(crate) fn is_code(self) -> bool {
        !matches!(self, Self::AllocationType | Self::Thread | Self::Marker)
    }

    /// Whether such a frame says whose weight a sample is, and not where it was spent.
    pub(crate) fn is_label(self) -> bool {
        matches!(self, Self::AllocationType | Self::Thread)
    }

    /// Whether this is one of the ways in which a Java method can run.
    pub(crate) fn is_java(self) -> bool {
        matches!(
            self,
            Self::Java | Self::C1Compiled | Self::Inlined | Self::Interpreted | Self::NativeMethod
        )
    }
}

/// Whose code a function is. It decides how strong the function's colour is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// The user's, or code of which nothing tells.
    Own,
    Dependency,
    /// The standard library and the runtime.
    Platform,
    Kernel,
}

impl Origin {
    pub const ALL: [Self; 4] = [Self::Own, Self::Dependency, Self::Platform, Self::Kernel];

    /// What a legend and JSON call it. Stored pictures and exports depend on these words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Own => "own",
            Self::Dependency => "dependency",
            Self::Platform => "platform",
            Self::Kernel => "kernel",
        }
    }

    pub fn from_label(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|origin| origin.label() == label)
    }
}

/// What one frame stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grouping {
    /// A function, whichever of its lines made the call.
    #[default]
    Function,
    /// One line of a function.
    Line,
    /// One level of the innermost function's package, so that there are no calls at all.
    Package,
    /// A run of calls within one executable or library, or where there is none, one package.
    Module,
    /// A run of calls within one source file.
    File,
}

impl Grouping {
    /// The names that flags and stored pictures use.
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("function", Self::Function),
        ("line", Self::Line),
        ("package", Self::Package),
        ("module", Self::Module),
        ("file", Self::File),
    ];

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, grouping)| grouping)
    }

    /// Whether its frames are no longer functions.
    pub(crate) fn is_coarse(self) -> bool {
        matches!(self, Self::Package | Self::Module | Self::File)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, grouping)| *grouping == self).map_or("", |(name, _)| name)
    }
}

/// How folded text spells a function, where its name alone doesn't say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Notation {
    Plain,
    /// It was read with a suffix such as `_[k]`, of which this is the letter.
    Suffix(u8),
    /// A Linux command name, which by convention has `_` for each space.
    Command,
    /// It was read with its file in its name, and folded text keeps that in parentheses.
    WithFile,
}

impl Notation {
    /// How folded text spells a function of this name.
    pub fn spell(self, name: &str) -> Cow<'_, str> {
        match self {
            Self::Plain | Self::WithFile => name.into(),
            Self::Suffix(letter) => format!("{name}_[{}]", char::from(letter)).into(),
            Self::Command => name.replace(' ', "_").into(),
        }
    }
}

/// What a frame is a call of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: TextId,
    pub kind: FrameKind,
    /// The path of the executable or library.
    pub module: Option<TextId>,
    /// The source file.
    pub file: Option<TextId>,
    /// A Java method's parameters, as in `(I)V`. Overloads still share a frame.
    pub descriptor: Option<TextId>,
    /// Where in that file it is defined, as `LINE:COLUMN`, if the recording says.
    pub start: Option<TextId>,
    /// The line of its definition where that must not tell it from its namesakes, as in compiled
    /// code, or 0. Only an export has a use for it.
    pub start_line: u32,
    /// What tells it from other functions of its name. Only arranging gives it one.
    pub qualifier: Option<TextId>,
    /// Its package and its origin, where its name and its paths no longer tell.
    pub package: Option<TextId>,
    pub origin: Option<Origin>,
    /// The hexadecimal address of the instruction, if an output needs it. In a known module, it is
    /// the one that the module's own tables use.
    pub address: Option<TextId>,
    pub notation: Notation,
}

impl Function {
    pub fn new(name: TextId, kind: FrameKind) -> Self {
        Self {
            name,
            kind,
            module: None,
            file: None,
            descriptor: None,
            start: None,
            start_line: 0,
            qualifier: None,
            package: None,
            origin: None,
            address: None,
            notation: Notation::Plain,
        }
    }

    /// The same function, with each of its texts replaced.
    pub fn map_texts(self, mut map: impl FnMut(TextId) -> TextId) -> Self {
        Self {
            name: map(self.name),
            kind: self.kind,
            module: self.module.map(&mut map),
            file: self.file.map(&mut map),
            descriptor: self.descriptor.map(&mut map),
            start: self.start.map(&mut map),
            start_line: self.start_line,
            qualifier: self.qualifier.map(&mut map),
            package: self.package.map(&mut map),
            origin: self.origin,
            address: self.address.map(&mut map),
            notation: self.notation,
        }
    }
}

/// A function in [`Functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub(super) u32);

impl FunctionId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn at_line(self, line: u32) -> Frame {
        Frame { function: self, line }
    }
}

/// The distinct functions of a profile.
#[derive(Clone, Default)]
pub struct Functions {
    rows: Vec<Function>,
    index: Index<Function>,
}

impl Functions {
    #[inline(always)]
    pub fn intern(&mut self, function: Function) -> FunctionId {
        let fresh = next_handle(self.rows.len());
        let row = self.index.row(function.name.index(), function, fresh, |row| self.rows[row]);
        if row == fresh {
            append(&mut self.rows, function);
        }
        FunctionId(row)
    }

    /// Changes some functions. Their handles stay, so no two may become the same.
    pub fn mark(&mut self, changed: impl IntoIterator<Item = (FunctionId, Function)>) {
        for (id, function) in changed {
            self.index.forget(&self.rows[id.index()]);
            self.rows[id.index()] = function;
            self.index.row(function.name.index(), function, id.0, |row| self.rows[row]);
        }
    }

    /// The handles of all the functions so far.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = FunctionId> + use<> {
        (0..next_handle(self.rows.len())).map(FunctionId)
    }
}

impl std::ops::Index<FunctionId> for Functions {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.rows[id.index()]
    }
}
