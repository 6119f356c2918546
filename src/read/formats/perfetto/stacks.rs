//! The stacks of all sequences. They are named last, as symbols can be appended to a trace.

use ahash::{AHashMap, RandomState};
use indexmap::IndexSet;

use std::collections::BTreeSet;

use super::schema::{Deobfuscation, Line, ModuleSymbols};
use crate::error::Result;
use crate::limits::MAX_ROWS;
use crate::model::{Frame, FrameKind, StackId, Tables, TextId, Texts, too_many};
use crate::read::ReadOptions;
use crate::read::build::site::Site;
use crate::read::input::text::decoded;

/// What the trace says of one frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub name: Option<TextId>,
    pub module: Option<TextId>,
    pub build_id: Option<TextId>,
    pub address: u64,
    pub file: Option<TextId>,
    pub line: u32,
}

/// The index of a stack's innermost call, unless it is empty.
pub type Path = Option<u32>;

#[derive(Default)]
pub struct Stacks {
    locations: IndexSet<Location, RandomState>,
    /// A caller's path and a location.
    calls: IndexSet<(Path, u32), RandomState>,
    /// By module and address, the lines of each build.
    symbols: AHashMap<(Option<TextId>, u64), Vec<Symbol>>,
    /// The original names of obfuscated classes, and those of their methods with their classes.
    originals: AHashMap<String, BTreeSet<String>>,
}

type Symbol = (Option<TextId>, Vec<Line>);

/// A build id in hexadecimal. Some writers spell it so, and others give its bytes.
pub fn build_id(texts: &mut Texts, id: &[u8]) -> Option<TextId> {
    let digits = match id.iter().all(u8::is_ascii_hexdigit) {
        true => decoded(id).to_lowercase(),
        false => id.iter().map(|byte| format!("{byte:02x}")).collect(),
    };
    (!id.is_empty()).then(|| texts.intern(&digits))
}

impl Stacks {
    pub fn call(&mut self, caller: Path, location: Location) -> Result<Path> {
        let location = self.locations.insert_full(location).0 as u32;
        match self.calls.insert_full((caller, location)).0 {
            MAX_ROWS.. => Err(too_many(MAX_ROWS, "distinct stacks")),
            index => Ok(Some(index as u32)),
        }
    }

    pub fn add_symbols(&mut self, tables: &mut Tables, symbols: ModuleSymbols) {
        let module = Some(tables.texts.intern(&decoded(&symbols.path)));
        let build_id = build_id(&mut tables.texts, &symbols.build_id);
        for it in symbols.addresses.into_iter().filter(|it| !it.lines.is_empty()) {
            self.symbols.entry((module, it.address)).or_default().push((build_id, it.lines));
        }
    }

    pub fn add_originals(&mut self, mapping: Deobfuscation) {
        for class in mapping.classes {
            let [name, original] = [&class.name, &class.original].map(|it| decoded(it));
            for method in &class.methods {
                let whole = match decoded(&method.original) {
                    whole if whole.contains('.') => whole.into_owned(),
                    bare => format!("{original}.{bare}"),
                };
                let key = format!("{name}.{}", decoded(&method.name));
                self.originals.entry(key).or_default().insert(whole);
            }
            self.originals.entry(name.into_owned()).or_default().insert(original.into_owned());
        }
    }

    /// Several methods can have one obfuscated name, and then it could be any of them.
    fn original(&self, name: String) -> String {
        let known = |name: &str| {
            Some(Vec::from_iter(self.originals.get(name)?.iter().cloned()).join(" | "))
        };
        let by_class = || {
            let (class, method) = name.rsplit_once('.')?;
            Some(format!("{}.{method}", known(class)?))
        };
        let as_method = name.contains('.').then(|| known(&name).or_else(by_class)).flatten();
        as_method.unwrap_or(name)
    }

    /// Those of the same build, or else those of which one side doesn't state its build.
    fn lines_at(&self, location: &Location) -> Option<&Vec<Line>> {
        let builds = self.symbols.get(&(location.module, location.address))?;
        let same = builds.iter().rfind(|(id, _)| *id == location.build_id);
        let unstated =
            || builds.iter().rfind(|(id, _)| id.is_none() || location.build_id.is_none());
        same.or_else(unstated).map(|(_, lines)| lines)
    }

    /// The stack of each path.
    pub fn resolve(
        &self,
        tables: &mut Tables,
        options: &ReadOptions,
    ) -> Result<impl Fn(Path) -> StackId + use<>> {
        let frames =
            Vec::from_iter(self.locations.iter().map(|it| self.frames(tables, it, options)));
        let mut stacks = Vec::new();
        for &(caller, location) in &self.calls {
            let caller = caller.map_or(StackId::EMPTY, |caller| stacks[caller as usize]);
            stacks.push(
                tables.stacks.extend(caller, frames[location as usize].iter().rev().copied()),
            );
            tables.check_size()?;
        }
        Ok(move |path: Path| path.map_or(StackId::EMPTY, |path| stacks[path as usize]))
    }

    /// Innermost first.
    fn frames(
        &self,
        tables: &mut Tables,
        location: &Location,
        options: &ReadOptions,
    ) -> Vec<Frame> {
        let [name, module, file] = [location.name, location.module, location.file]
            .map(|it| tables.texts.get(it).unwrap_or_default().to_owned());
        let site = Site { module: &module, ..Site::default() };
        let calls = match self.lines_at(location) {
            Some(lines) => Vec::from_iter(
                lines.iter().map(|it| (decoded(&it.name), decoded(&it.file), it.line)),
            ),
            None if name.is_empty() => {
                return vec![site.unnamed(tables, location.address, options)];
            }
            None if module == "/kernel" => {
                return vec![tables.function(&name, FrameKind::Kernel).into()];
            }
            None => vec![(self.original(name).into(), file.into(), location.line)],
        };
        site.calls(tables, &calls, options.raw_names, |(name, file, line)| (name, file, *line))
    }
}
