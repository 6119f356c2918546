//! The stacks of all sequences. They are named last, as symbols can be appended to a trace.

use ahash::{AHashMap, RandomState};
use indexmap::IndexSet;

use super::schema::{Line, ModuleSymbols};
use crate::error::Result;
use crate::limits::MAX_ROWS;
use crate::model::{Frame, FrameKind, StackId, Tables, TextId, too_many};
use crate::read::ReadOptions;
use crate::read::build::site::Site;
use crate::read::input::text::decoded;

/// What the trace says of one frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub name: Option<TextId>,
    pub module: Option<TextId>,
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
    symbols: AHashMap<(Option<TextId>, u64), Vec<Line>>,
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
        let named = symbols.addresses.into_iter().filter(|it| !it.lines.is_empty());
        self.symbols.extend(named.map(|it| ((module, it.address), it.lines)));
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
        let calls = match self.symbols.get(&(location.module, location.address)) {
            Some(lines) => Vec::from_iter(
                lines.iter().map(|it| (decoded(&it.name), decoded(&it.file), it.line)),
            ),
            None if name.is_empty() => {
                return vec![site.unnamed(tables, location.address, options)];
            }
            None if module == "/kernel" => {
                return vec![tables.function(&name, FrameKind::Kernel).into()];
            }
            None => vec![(name.into(), file.into(), location.line)],
        };
        site.calls(tables, &calls, options.raw_names, |(name, file, line)| (name, file, *line))
    }
}
