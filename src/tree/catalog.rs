//! The distinct frames that a tree shows, in an order that depends on their names alone.

use ahash::RandomState;
use indexmap::IndexSet;

use super::symbols::{Symbol, Symbols};
use crate::model::{Frame, FrameKind, Notation, TextId};
use crate::names;
use crate::transform::Arranged;

/// What a node shows. If it merged frames that differ, this is the heaviest of them.
#[derive(Clone, Debug)]
pub struct Description {
    /// An index into the tree's names. Frames with the same one are the same function.
    pub name: u32,
    pub(super) symbol: Symbol,
    pub kind: FrameKind,
    pub notation: Notation,
    pub package: Option<String>,
    pub module: Option<String>,
    pub file: Option<String>,
    pub line: u32,
    pub address: Option<u64>,
}

/// A [`Description`] whose strings are still handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    symbol: Symbol,
    pub kind: FrameKind,
    notation: Notation,
    /// The package, module, file and address.
    texts: [Option<TextId>; 4],
    line: u32,
}

impl Key {
    pub fn marker(symbol: Symbol) -> Self {
        Self {
            symbol,
            kind: FrameKind::Marker,
            notation: Notation::Plain,
            texts: [None; 4],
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
        )
    }
}

/// Collects the frames of a tree that is being built, and numbers them for now.
pub struct Catalog<'a> {
    pub profile: &'a Arranged,
    pub symbols: &'a Symbols,
    keys: IndexSet<Key, RandomState>,
    /// For each function, the line and the number of its last key. It mostly has only one.
    last_keys: Vec<Option<(u32, u32)>>,
}

/// The frames in their final order.
pub struct Sorted {
    pub frames: Vec<Description>,
    pub names: Vec<String>,
    /// For each number that the catalog gave out, an index into `frames`.
    pub renumbered: Vec<u32>,
}

impl<'a> Catalog<'a> {
    pub fn new(profile: &'a Arranged, symbols: &'a Symbols) -> Self {
        let last_keys = vec![None; profile.functions.ids().len()];
        Self { profile, symbols, keys: IndexSet::default(), last_keys }
    }

    pub fn key(&self, frame: Frame) -> Key {
        let function = &self.profile.functions[frame.function];
        Key {
            symbol: self.symbols.of(frame.function),
            kind: function.kind,
            notation: function.notation,
            texts: [function.package, function.module, function.file, function.address],
            line: frame.line,
        }
    }

    pub fn add_key(&mut self, key: Key) -> u32 {
        self.keys.insert_full(key).0 as u32
    }

    pub fn add(&mut self, frame: Frame) -> u32 {
        match self.last_keys[frame.function.index()] {
            Some((line, number)) if line == frame.line => number,
            _ => {
                let number = self.add_key(self.key(frame));
                self.last_keys[frame.function.index()] = Some((frame.line, number));
                number
            }
        }
    }

    /// Sorts the frames, and gives them strings of their own.
    pub fn sort(self) -> Sorted {
        let profile = self.profile;
        let mut keys: Vec<(usize, Key)> = self.keys.into_iter().enumerate().collect();
        keys.sort_unstable_by(|(_, a), (_, b)| {
            a.symbol.cmp(&b.symbol).then_with(|| a.order(profile).cmp(&b.order(profile)))
        });
        let text = |id| profile.texts.get(id).map(|text| names::printable(text).into_owned());
        let (mut names, mut frames, mut renumbered) = (Vec::new(), Vec::new(), vec![0; keys.len()]);
        for same in keys.chunk_by(|(_, a), (_, b)| a.symbol == b.symbol) {
            let name = names.len() as u32;
            names.push(self.symbols.name(profile, same[0].1.symbol));
            for &(number, Key { symbol, kind, notation, texts, line }) in same {
                renumbered[number] = frames.len() as u32;
                let [package, module, file, address] = texts.map(text);
                let address = address.and_then(|digits| u64::from_str_radix(&digits, 16).ok());
                frames.push(Description {
                    name,
                    symbol,
                    kind,
                    notation,
                    package,
                    module,
                    file,
                    line,
                    address,
                });
            }
        }
        Sorted { frames, names, renumbered }
    }
}
