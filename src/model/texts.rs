//! Interned strings: the names of functions, modules, files and threads.

use std::num::NonZeroU32;

use ahash::RandomState;
use hashbrown::HashTable;

use super::{append, next_handle};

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
    /// With its hash at hand, growing the table never has to fetch a string.
    table: HashTable<(u32, TextId)>,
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
        let hash = self.hasher.hash_one(text) as u32;
        self.find_hashed(text, hash).unwrap_or_else(|| {
            let number = NonZeroU32::new(next_handle(self.bounds.len()));
            let id = TextId(number.expect("bounds starts with one entry"));
            self.characters.push_str(text);
            append(&mut self.bounds, self.characters.len());
            self.table.insert_unique(widen(hash), (hash, id), |&(hash, _)| widen(hash));
            id
        })
    }

    /// The handle of a string that is already there.
    pub fn find(&self, text: &str) -> Option<TextId> {
        self.find_hashed(text, self.hasher.hash_one(text) as u32)
    }

    fn find_hashed(&self, text: &str, hash: u32) -> Option<TextId> {
        let is_same = |&(known, id): &(u32, TextId)| known == hash && self[id] == *text;
        self.table.find(widen(hash), is_same).map(|&(_, id)| id)
    }

    /// All the strings, end to end.
    pub fn joined(&self) -> &str {
        &self.characters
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

/// The table takes its buckets from the lowest bits of a hash, and its tags from the highest.
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl std::ops::Index<TextId> for Texts {
    type Output = str;

    fn index(&self, id: TextId) -> &str {
        &self.characters[self.bounds[id.index()]..self.bounds[id.index() + 1]]
    }
}
