//! What Android's simpleperf adds: symbols inside the recording, and the frames of ART.

use std::borrow::Cow;

use std::sync::Arc;

use ahash::AHashMap;
use prost::Message;

use crate::binary::SymbolTable;
use crate::codec::cursor::Cursor;
use crate::model::{Frame, FrameKind, Tables};
use crate::names::{self, java, module};

/// The types of file, as `record_file.proto` numbers them.
const KERNEL_MODULE: u32 = 1;
const ELF: u32 = 2;
const DEX: u32 = 3;
const SYMBOL_MAP: u32 = 4;

/// The symbols that the samples of one file hit.
#[derive(Clone)]
pub struct EmbeddedFile {
    kind: u32,
    lowest_address: u64,
    /// The offset of that address: in the file, or for a kernel module in memory. Old files lack it.
    lowest_offset: Option<u64>,
    pub symbols: SymbolTable,
}

impl EmbeddedFile {
    pub fn is_dex(&self) -> bool {
        self.kind == DEX
    }

    /// The address that its symbols use for `address`, in a mapping of `offset` at `start`.
    pub fn address_of(&self, address: u64, start: u64, offset: u64) -> u64 {
        let distance = address.wrapping_sub(start);
        let from_lowest = match (self.kind, self.lowest_offset) {
            (DEX, _) => return distance.wrapping_add(offset),
            (ELF, Some(lowest)) => distance.wrapping_add(offset).wrapping_sub(lowest),
            (KERNEL_MODULE, Some(lowest)) => distance.wrapping_sub(lowest),
            (ELF, None) => distance,
            _ => return address,
        };
        from_lowest.wrapping_add(self.lowest_address)
    }
}

#[derive(Message)]
struct FileMessage {
    #[prost(string, tag = "1")]
    path: String,
    #[prost(uint32, tag = "2")]
    kind: u32,
    #[prost(uint64, tag = "3")]
    lowest_address: u64,
    #[prost(message, repeated, tag = "4")]
    symbols: Vec<SymbolMessage>,
    #[prost(message, optional, tag = "6")]
    elf: Option<OffsetMessage>,
    #[prost(message, optional, tag = "7")]
    kernel_module: Option<OffsetMessage>,
}

#[derive(Message)]
struct SymbolMessage {
    #[prost(uint64, tag = "1")]
    address: u64,
    #[prost(uint32, tag = "2")]
    size: u32,
    #[prost(string, tag = "3")]
    name: String,
}

#[derive(Message)]
struct OffsetMessage {
    #[prost(uint64, tag = "1")]
    offset: u64,
}

/// The symbols inside a recording.
#[derive(Clone, Default)]
pub struct Embedded {
    /// By path.
    pub files: AHashMap<String, EmbeddedFile>,
    /// The paths of those that are a `perf-PID.map`, by that process.
    pub symbol_maps: AHashMap<i64, String>,
    /// The dex file of each.
    interpreted_methods: AHashMap<String, Arc<str>>,
}

impl Embedded {
    /// Parses the section of files, in its older binary form or as protobuf.
    pub fn parse(mut section: Cursor, is_protobuf: bool) -> Option<Self> {
        let mut embedded = Self::default();
        while !section.0.is_empty() {
            let bytes = section.sized()?;
            let FileMessage { path, kind, lowest_address, symbols: listed, elf, kernel_module } =
                if is_protobuf { FileMessage::decode(bytes.0).ok()? } else { older_file(bytes)? };
            let (mut symbols, shared_path) = (SymbolTable::default(), Arc::from(&*path));
            for symbol in listed {
                symbols.add(symbol.address, symbol.size.into(), 0, &symbol.name);
                embedded
                    .interpreted_methods
                    .extend((kind == DEX).then(|| (symbol.name, Arc::clone(&shared_path))));
            }
            let lowest_offset = elf
                .or(kernel_module)
                .map(|message| message.offset)
                .filter(|&offset| offset != u64::MAX);
            let pid =
                path.strip_prefix("perf-").and_then(|rest| rest.strip_suffix(".map")?.parse().ok());
            embedded
                .symbol_maps
                .extend(pid.filter(|_| kind == SYMBOL_MAP).map(|pid: i64| (pid, path.clone())));
            embedded.files.insert(
                path,
                EmbeddedFile { kind, lowest_address, lowest_offset, symbols: symbols.sealed() },
            );
        }
        Some(embedded)
    }

    /// The name and the dex file of a compiled method that was also interpreted, and so is one
    /// function. Older versions of ART give only the compiled one a signature.
    pub fn as_interpreted(&self, name: &str) -> Option<(&str, &str)> {
        let method = java::without_signature(name).unwrap_or(name);
        self.interpreted_methods.get_key_value(method).map(|(name, path)| (&**name, &**path))
    }
}

fn older_file(mut bytes: Cursor) -> Option<FileMessage> {
    let (path, kind, lowest_address) = (bytes.c_string().into_owned(), bytes.u32()?, bytes.u64()?);
    let symbol = |bytes: &mut Cursor| {
        Some(SymbolMessage {
            address: bytes.u64()?,
            size: bytes.u32()?,
            name: bytes.c_string().into_owned(),
        })
    };
    let symbols = (0..bytes.u32()?).map(|_| symbol(&mut bytes)).collect::<Option<_>>()?;
    let elf = bytes.u64().filter(|_| kind != DEX).map(|offset| OffsetMessage { offset });
    Some(FileMessage { path, kind, lowest_address, symbols, elf, kernel_module: None })
}

/// A symbol's name as simpleperf shows it, or tidied. The dynamic linker's start with `__dl_`.
pub fn name(symbol: &str, is_raw: bool) -> String {
    let (prefix, symbol) =
        symbol.strip_prefix("__dl_").map_or(("", symbol), |symbol| ("[linker]", symbol));
    let name = if is_raw {
        names::demangle_whole(symbol).map_or(Cow::Borrowed(symbol), Cow::Owned)
    } else {
        names::tidy(symbol)
    };
    [prefix, &name].concat()
}

/// What simpleperf shows for an address with no symbol.
pub fn raw_placeholder(path: Option<&str>, address: u64) -> String {
    format!("{}[+{address:x}]", path.map_or("unknown", module::file_name))
}

/// Whether this is the file into which simpleperf copies the symbols of what ART compiled.
pub fn is_art_jit(path: &str) -> bool {
    ["_jit_app_cache", "_jit_zygote_cache", "[JIT "].iter().any(|part| path.contains(part))
        || module::file_name(path).starts_with("TemporaryFile")
}

/// The library that the code in a file belongs to. ART's has a file for every few methods.
pub fn library(path: &str) -> &str {
    match path {
        _ if path.contains("_jit_zygote_cache") => "[JIT zygote cache]",
        _ if is_art_jit(path) && !path.starts_with('[') => "[JIT app cache]",
        _ => path,
    }
}

/// What a frame is to Android's runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Interpreted,
    Jit,
    Runtime,
    /// The runtime's bridge from Java to a native method.
    Trampoline,
    Other,
}

impl Role {
    pub fn of(path: &str, symbol: &str, is_dex: bool) -> Self {
        match module::file_name(path) {
            _ if is_dex => Self::Interpreted,
            _ if is_art_jit(path) => Self::Jit,
            _ if symbol.ends_with("jni_trampoline") => Self::Trampoline,
            "libart.so" | "libartd.so" => Self::Runtime,
            _ => Self::Other,
        }
    }

    pub fn kind(self) -> Option<FrameKind> {
        match self {
            Self::Interpreted => Some(FrameKind::Interpreted),
            Self::Jit => Some(FrameKind::Java),
            _ => None,
        }
    }

    fn is_runtime(self) -> bool {
        matches!(self, Self::Runtime | Self::Trampoline)
    }
}

/// Takes out of a stack, innermost first, the frames that only say how ART ran a method.
pub fn simplify(stack: &mut Vec<(Frame, Role)>, tables: &Tables, keeps_runtime: bool) {
    if !keeps_runtime {
        hide_runtime(stack);
    }
    // The interpreter enters the compiled code of the method that it is running.
    let name = |frame: Frame| tables.functions[frame.function].name;
    stack.dedup_by(|(caller, role), callee| {
        let is_same =
            (callee.1, *role) == (Role::Jit, Role::Interpreted) && name(callee.0) == name(*caller);
        if is_same {
            // It keeps the kind of the code that really ran.
            callee.1 = Role::Other;
        }
        is_same
    });
}

/// Removes each run of the runtime's frames that touches a Java frame. What a trampoline calls is a
/// native method, even inside the runtime, and stays.
fn hide_runtime(stack: &mut Vec<(Frame, Role)>) {
    let role = |index: Option<usize>| {
        index.and_then(|index| stack.get(index)).map_or(Role::Other, |&(_, role)| role)
    };
    let (mut hidden, mut start) = (vec![false; stack.len()], 0_usize);
    for run in stack.chunk_by(|a, b| a.1.is_runtime() && b.1.is_runtime()) {
        let end = start + run.len();
        if run[0].1.is_runtime()
            && [start.checked_sub(1), Some(end)].into_iter().any(|side| role(side).kind().is_some())
        {
            (start..end)
                .for_each(|index| hidden[index] = role(Some(index + 1)) != Role::Trampoline);
        }
        start = end;
    }
    let mut hidden = hidden.into_iter();
    stack.retain(|_| hidden.next() != Some(true));
}
