//! The files that a recording mapped, and the names of the addresses in them.

mod code;
mod generated;
mod kernel;
mod shared;

use std::ops::Range;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet, RandomState};
use indexmap::IndexMap;

pub use self::shared::SharedSymbols;

use self::kernel::is_of_other_module;
use self::shared::LazyBinary;
use super::header::Header;
use super::processes::{Mapping, ModuleId};
use super::simpleperf::{self, Role};
use crate::binary::{Binary, Call, JitCode, Lack, Wanted};
use crate::model::{Frame, FrameKind, Function, FunctionId, Tables};
use crate::names::{self, module};
use crate::read::ReadOptions;
use crate::read::build::site::Site;
use crate::read::input::memo::Memo;

pub const KERNEL: &str = "[kernel.kallsyms]";

/// An address of a sample's stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address {
    pub value: u64,
    pub is_kernel: bool,
    /// Whether it is where a call returns to, which may be in the next line or even function.
    pub is_return: bool,
}

/// The frames of one address, among those of all.
pub type Frames = Range<u32>;

/// Turns addresses into frames. Nothing is read from a file until an address in it comes up.
pub struct Modules<'a> {
    options: &'a ReadOptions,
    shared: &'a SharedSymbols,
    /// Each with whether it is anonymous memory.
    binaries: IndexMap<Wanted, (LazyBinary, bool), RandomState>,
    /// A symbol of the kernel, and its address in the recording.
    pub kernel_anchor: Option<(String, u64)>,
    /// The kernel's symbols as a text: the user's, or simpleperf's.
    pub kernel_list: Option<String>,

    /// The modules that are one function of the kernel, whose name is their path.
    kernel_functions: AHashSet<ModuleId>,
    /// By pid.
    generated: AHashMap<i64, JitCode>,
    /// The frames of each module's offsets, as ranges of `frames`.
    known: AHashMap<(Option<ModuleId>, u64), Frames>,
    known_generated: Memo<Frames>,
    /// A function has many addresses, and demangling is slow.
    spellings: Memo<Arc<str>>,
    frames: Vec<(Frame, Role)>,
    /// The addresses whose functions are to be disassembled, as their modules' tables have them.
    sampled: Vec<(ModuleId, u64)>,
    /// The stand-ins for addresses that could not be named, and why not.
    pub lacking: AHashMap<FunctionId, Lack>,
}

impl<'a> Modules<'a> {
    pub fn new(options: &'a ReadOptions, shared: &'a SharedSymbols) -> Self {
        Self {
            options,
            shared,
            binaries: IndexMap::default(),
            kernel_anchor: None,
            kernel_list: options.kallsyms.clone(),

            kernel_functions: AHashSet::new(),
            generated: AHashMap::new(),
            known: AHashMap::new(),
            known_generated: Memo::default(),
            spellings: Memo::default(),
            frames: Vec::new(),
            sampled: Vec::new(),
            lacking: AHashMap::new(),
        }
    }

    pub fn add(&mut self, wanted: Wanted) -> ModuleId {
        ModuleId(self.binaries.get_index_of(&wanted).unwrap_or_else(|| {
            let module = (self.shared.binary(&wanted), is_anonymous(&wanted.path));
            self.binaries.insert_full(wanted, module).0
        }))
    }

    /// Which reason stays must not depend on the order in which addresses came up.
    pub fn note_lack(&mut self, function: FunctionId, lack: Lack) {
        let known = self.lacking.entry(function).or_insert(lack);
        *known = lack.min(*known);
    }

    pub fn add_kernel_symbol(&mut self, name: String) -> ModuleId {
        let id = self.add(Wanted { path: name, build_id: None, inode: None });
        self.kernel_functions.insert(id);
        id
    }

    fn path(&self, id: ModuleId) -> &str {
        self.binaries.get_index(id.0).map_or("", |(wanted, _)| &wanted.path)
    }

    pub fn binary(&self, id: ModuleId) -> Result<&Binary, Lack> {
        let (wanted, (binary, _)) = self.binaries.get_index(id.0).ok_or(Lack::NotFound)?;
        binary.get_or_init(|| self.shared.locator.binary(wanted)).as_ref().map_err(|lack| *lack)
    }

    /// Whether a mapping is memory of the process's own, where a runtime puts the code it makes.
    pub fn is_anonymous(&self, mapping: &Mapping) -> bool {
        self.binaries.get_index(mapping.module.0).is_some_and(|(_, module)| module.1)
    }

    /// Whether a mapping's code is in no file that anyone could supply.
    pub fn has_no_file(&self, mapping: &Mapping) -> bool {
        self.is_anonymous(mapping) || module::is_vdso(self.path(mapping.module))
    }

    /// The frames of an address in a file or the kernel, innermost first.
    #[inline]
    pub fn frames(
        &mut self,
        tables: &mut Tables,
        header: &Header,
        mapping: Option<&Mapping>,
        mut address: Address,
    ) -> Frames {
        // simpleperf has already moved return addresses into their calls.
        address.value =
            address.value.wrapping_sub((address.is_return && !header.is_simpleperf).into());
        let key = match mapping {
            Some(mapping) if !address.is_kernel && !mapping.is_art_jit => {
                mapping.offset_of(address.value)
            }
            // Garbage would fill the cache, and all is one frame unless frames have addresses.
            None if !address.is_kernel && !self.tells_addresses_apart() => 0,
            _ => address.value,
        };
        let key = (mapping.map(|mapping| mapping.module), key);
        self.known.get(&key).cloned().unwrap_or_else(|| {
            let start = self.frames.len() as u32;
            let own_address = self.name(tables, header, mapping, address);
            self.keep_address(
                tables,
                start as usize,
                mapping.filter(|_| !address.is_kernel),
                address,
                own_address,
            );
            self.known.entry(key).or_insert(start..self.frames.len() as u32).clone()
        })
    }

    #[inline]
    pub fn get(&self, frames: Frames) -> &[(Frame, Role)] {
        &self.frames[frames.start as usize..frames.end as usize]
    }

    /// Adds the frames of an address, and returns it as its module has it, so far as the recording tells.
    #[cold]
    fn name(
        &mut self,
        tables: &mut Tables,
        header: &Header,
        mapping: Option<&Mapping>,
        address: Address,
    ) -> u64 {
        let path = match mapping {
            Some(mapping) => self.path(mapping.module).to_owned(),
            None if address.is_kernel && !header.is_simpleperf => KERNEL.to_owned(),
            None => String::new(),
        };
        let embedded = header.embedded.files.get(&path);
        let own_address = match (mapping, embedded) {
            (Some(mapping), _) if mapping.is_art_jit => address.value,
            (Some(mapping), Some(file)) => {
                file.address_of(address.value, mapping.start, mapping.offset)
            }
            (Some(mapping), None) if !address.is_kernel => {
                address.value.wrapping_sub(mapping.start)
            }
            _ => address.value,
        };
        let plain = |name: &str| vec![Call { name: name.to_owned(), file: None, line: 0 }];
        let embedded_name = embedded.and_then(|file| file.symbols.find(own_address));
        let compiled = embedded_name.filter(|_| simpleperf::is_art_jit(&path));
        let (embedded_name, library) =
            match compiled.and_then(|name| header.embedded.as_interpreted(name)) {
                Some((name, dex_file)) => (Some(name), dex_file),
                None => (embedded_name, &*path),
            };
        let found = match mapping {
            Some(mapping) if self.kernel_functions.contains(&mapping.module) => Ok(plain(&path)),
            _ if address.is_kernel => {
                // simpleperf shows a module beside the name, and perf as the name's file.
                let keeps_module = header.is_simpleperf && self.options.raw_names;
                let name = self.kernel_name(header, address.value);
                // Modules are loaded elsewhere after each boot, so a list can be wrong about only them.
                let name = name.and_then(|name| {
                    if is_of_other_module(name, &path) { Err(Lack::AnotherBuild) } else { Ok(name) }
                });
                name.map(|name| {
                    plain(
                        name.split_once(" [")
                            .filter(|_| !keeps_module)
                            .map_or(name, |(name, _)| name),
                    )
                })
            }
            Some(mapping) => self.binary(mapping.module).and_then(|binary| {
                let calls = binary
                    .address_of(mapping.offset_of(address.value))
                    .map(|address| binary.calls_at(address));
                calls.filter(|calls| !calls.is_empty()).ok_or(Lack::NoSymbols)
            }),
            None => Err(Lack::NotFound),
        };
        let found = found.or_else(|lack| {
            embedded_name.map(plain).ok_or(if embedded.is_some() { Lack::NoSymbols } else { lack })
        });

        let symbol =
            found.as_ref().ok().and_then(|calls| calls.last()).map_or("", |call| &call.name);
        let role = if header.is_simpleperf {
            Role::of(&path, symbol, embedded.is_some_and(|file| file.is_dex()))
        } else {
            Role::Other
        };
        let kind = if address.is_kernel { Some(FrameKind::Kernel) } else { role.kind() };
        match found {
            Ok(calls) => {
                self.add_calls(tables, &calls, library, (kind, role), header.is_simpleperf)
            }
            Err(lack) => {
                let name =
                    self.placeholder(&path, own_address, address.value, header.is_simpleperf);
                let function = add_function(tables, &name, &path, kind);
                // Nobody has a file for `[vdso]` or for memory that is no file.
                let can_be_supplied =
                    address.is_kernel && !path.is_empty() || path.starts_with('/');
                if can_be_supplied {
                    self.note_lack(function, lack);
                }
                self.frames.push((function.into(), role));
            }
        }
        match mapping.filter(|_| !header.is_simpleperf && !address.is_kernel) {
            Some(mapping) => mapping.offset_of(address.value),
            None => own_address,
        }
    }

    fn add_calls(
        &mut self,
        tables: &mut Tables,
        calls: &[Call],
        path: &str,
        (kind, role): (Option<FrameKind>, Role),
        is_simpleperf: bool,
    ) {
        for (index, call) in calls.iter().enumerate() {
            let spell = || match self.options.raw_names {
                is_raw if is_simpleperf => simpleperf::name(&call.name, is_raw),
                true => names::demangle(&call.name).unwrap_or_else(|| call.name.clone()),
                false => names::tidy(&call.name).into_owned(),
            };
            let name = self.spellings.get([call.name.as_bytes(), &[]], || spell().into());
            let kind = if index + 1 < calls.len() { Some(FrameKind::InlinedNative) } else { kind };
            let function = describe(tables, &name, path, kind);
            let file = call.file.as_deref().map(|file| tables.texts.intern(file));
            let function = tables.functions.intern(Function { file, ..function });
            self.frames.push((function.at_line(call.line), role));
        }
    }

    fn placeholder(
        &self,
        path: &str,
        own_address: u64,
        address: u64,
        is_simpleperf: bool,
    ) -> String {
        let path = Some(path).filter(|path| !path.is_empty());
        if is_simpleperf && self.options.raw_names {
            return simpleperf::raw_placeholder(path, own_address);
        }
        let path = path.map(|path| if simpleperf::is_art_jit(path) { "JIT cache" } else { path });
        module::placeholder(path, self.options.addresses.then(|| format!("{address:x}")).as_deref())
    }
}

fn is_anonymous(path: &str) -> bool {
    let starts = ["//anon", "/memfd:", "[anon", "[heap", "/dev/zero", "/anon_hugepage"];
    starts.iter().any(|start| path.starts_with(start))
}

/// Adds a function of the module at `path`, which decides its kind unless that is given.
pub fn add_function(
    tables: &mut Tables,
    name: &str,
    path: &str,
    kind: Option<FrameKind>,
) -> FunctionId {
    let function = describe(tables, name, path, kind);
    tables.functions.intern(function)
}

fn describe(tables: &mut Tables, name: &str, path: &str, kind: Option<FrameKind>) -> Function {
    let path = Some(simpleperf::library(path)).filter(|path| !path.is_empty());
    let kind = kind.unwrap_or_else(|| {
        path.map_or(FrameKind::Unknown, |path| names::kind_from_module(path, name))
    });
    Site { module: path.unwrap_or_default(), ..Site::default() }.function(tables, name, kind)
}
