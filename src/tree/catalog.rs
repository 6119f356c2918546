//! The distinct frames that a tree shows, in an order that depends on their names alone.

use std::collections::BTreeMap;

use ahash::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::symbols::{Symbol, Symbols};
use crate::model::{Frame, FrameKind, FunctionId, Notation, Origin, TextId};
use crate::names::{self, provenance::Provenance};
use crate::parallel;
use crate::transform::Arranged;

/// What a node shows. If it merged frames that differ, this is the heaviest of them.
#[derive(Clone, Debug)]
pub struct Description {
    /// An index into the tree's names. Frames with the same one are the same function.
    pub name: u32,
    pub(super) symbol: Symbol,
    pub kind: FrameKind,
    pub notation: Notation,
    /// An index into the tree's packages, if it is code.
    pub package: Option<u32>,
    pub module: Option<String>,
    pub file: Option<String>,
    pub line: u32,
    pub address: Option<u64>,
    /// The line and column of its definition.
    pub start: Option<(u32, u32)>,
}

/// A [`Description`] whose strings are still handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    symbol: Symbol,
    pub kind: FrameKind,
    notation: Notation,
    origin: Option<Origin>,
    /// The package, module, file, address and start.
    texts: [Option<TextId>; 5],
    line: u32,
}

impl Key {
    fn marker(symbol: Symbol) -> Self {
        Self {
            symbol,
            kind: FrameKind::Marker,
            notation: Notation::Plain,
            origin: None,
            texts: [None; 5],
            line: 0,
        }
    }

    /// An order that doesn't depend on the numbering of handles.
    pub fn order<'a>(&self, profile: &'a Arranged) -> impl Ord + use<'a> {
        (
            self.symbol,
            self.kind,
            self.texts.map(|id| profile.texts.get(id)),
            self.line,
            self.notation,
            self.origin,
        )
    }
}

/// Collects the frames of a tree that is being built, and numbers them for now.
pub struct Catalog<'a> {
    pub profile: &'a Arranged,
    pub symbols: &'a Symbols,
    /// Each with a function that has it, unless it is a marker.
    keys: IndexMap<Key, Option<FunctionId>, RandomState>,
    /// The numbers of recent frames. Hashing a whole key takes longer.
    recent: Vec<Option<(Frame, u32)>>,
}

/// The frames in their final order.
pub struct Sorted {
    pub frames: Vec<Description>,
    pub names: Vec<String>,
    pub qualifiers: BTreeMap<u32, String>,
    pub packages: Vec<Provenance<'static>>,
    /// For each number that the catalog gave out, an index into `frames`.
    pub renumbered: Vec<u32>,
}

impl<'a> Catalog<'a> {
    pub fn new(profile: &'a Arranged, symbols: &'a Symbols) -> Self {
        let recent = vec![None; profile.functions.ids().len().min(1 << 15)];
        Self { profile, symbols, keys: IndexMap::default(), recent }
    }

    pub fn key(&self, frame: Frame) -> Key {
        let function = &self.profile.functions[frame.function];
        Key {
            symbol: self.symbols.of(frame.function),
            kind: function.kind,
            notation: function.notation,
            origin: function.origin,
            texts: [
                function.package,
                function.module,
                function.file,
                function.address,
                function.start,
            ],
            line: frame.line,
        }
    }

    pub fn add_marker(&mut self, symbol: Symbol) -> u32 {
        self.keys.insert_full(Key::marker(symbol), None).0 as u32
    }

    pub fn add(&mut self, frame: Frame) -> u32 {
        let slot = frame.function.index() % self.recent.len();
        match self.recent[slot] {
            Some((known, number)) if known == frame => number,
            _ => {
                let number = self.keys.insert_full(self.key(frame), Some(frame.function)).0 as u32;
                self.recent[slot] = Some((frame, number));
                number
            }
        }
    }

    /// Sorts the frames, and gives them strings of their own.
    pub fn sort(self) -> Sorted {
        let profile = self.profile;
        let mut keys = Vec::from_iter(self.keys.into_iter().enumerate());
        keys.sort_unstable_by(|(_, (a, _)), (_, (b, _))| {
            a.symbol.cmp(&b.symbol).then_with(|| a.order(profile).cmp(&b.order(profile)))
        });
        let by_symbol =
            Vec::from_iter(keys.chunk_by(|(_, (a, _)), (_, (b, _))| a.symbol == b.symbol));
        let symbols = self.symbols;
        // All that needs a function's texts is done together, as they are far apart in memory.
        let described = parallel::map_pieces(&by_symbol, by_symbol.len(), |piece| {
            let mut described = Vec::with_capacity(piece.len());
            for same in piece {
                let symbol = same[0].1.0.symbol;
                let mut name =
                    Some((symbols.name(profile, symbol), symbols.qualifier(profile, symbol)));
                for &(_, (_, function)) in *same {
                    described.push((name.take(), function.and_then(|id| profile.provenance(id))));
                }
            }
            described
        });
        let text = |id| profile.texts.get(id).map(|text| names::printable(text).into_owned());
        let (mut frames, mut renumbered) = (Vec::with_capacity(keys.len()), vec![0; keys.len()]);
        let (mut names, mut qualifiers) = (Vec::with_capacity(by_symbol.len()), BTreeMap::new());
        let mut packages = IndexSet::<_, RandomState>::default();
        for (&(number, (key, _)), (new_name, provenance)) in keys.iter().zip(described) {
            if let Some((name, qualifier)) = new_name {
                qualifiers.extend(qualifier.map(|text| (names.len() as u32, text)));
                names.push(name);
            }
            renumbered[number] = frames.len() as u32;
            let Key {
                symbol, kind, notation, texts: [_, module, file, address, start], line, ..
            } = key;
            let address = profile.texts.get(address);
            frames.push(Description {
                name: names.len() as u32 - 1,
                symbol,
                kind,
                notation,
                package: provenance.map(|it| packages.insert_full(it).0 as u32),
                module: text(module),
                file: text(file),
                line,
                address: address.and_then(|digits| u64::from_str_radix(digits, 16).ok()),
                start: profile.texts.get(start).and_then(names::line_and_column),
            });
        }
        let packages = packages.into_iter().map(Provenance::into_printable).collect();
        Sorted { frames, names, qualifiers, packages, renumbered }
    }
}
