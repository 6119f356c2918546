//! Interned strings: the names of functions, modules, files and threads.

use std::num::NonZeroU32;

use ahash::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::next_handle;

/// A string in [`Texts`]. Equal strings have equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextId(NonZeroU32);

impl TextId {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Distinct strings, stored end to end.
#[derive(Clone)]
pub struct Texts {
    characters: String,
    /// String `i` lies between bounds `i` and `i + 1`.
    bounds: Vec<usize>,
    table: HashTable<TextId>,
    hasher: RandomState,
}

impl Default for Texts {
    fn default() -> Self {
        Self {
            characters: String::new(),
            bounds: vec![0],
            table: HashTable::new(),
            hasher: RandomState::new(),
        }
    }
}

impl Texts {
    pub fn intern(&mut self, text: &str) -> TextId {
        let Self { characters, bounds, table, hasher } = self;
        let stored = |id: &TextId| &characters[bounds[id.index()]..bounds[id.index() + 1]];
        let rehash = |id: &TextId| hasher.hash_one(stored(id));
        match table.entry(hasher.hash_one(text), |id| stored(id) == text, rehash) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let number = NonZeroU32::new(next_handle(bounds.len()));
                let id = TextId(number.expect("bounds starts with one entry"));
                characters.push_str(text);
                bounds.push(characters.len());
                *entry.insert(id).get()
            }
        }
    }

    /// The handle of a string that is already there.
    pub fn find(&self, text: &str) -> Option<TextId> {
        self.table.find(self.hasher.hash_one(text), |&id| self[id] == *text).copied()
    }

    /// The strings, in the order of their handles.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.bounds.windows(2).map(|bounds| &self.characters[bounds[0]..bounds[1]])
    }

    /// The string of an optional handle.
    pub fn get(&self, id: Option<TextId>) -> Option<&str> {
        id.map(|id| &self[id])
    }
}

impl std::ops::Index<TextId> for Texts {
    type Output = str;

    fn index(&self, id: TextId) -> &str {
        &self.characters[self.bounds[id.index()]..self.bounds[id.index() + 1]]
    }
}
