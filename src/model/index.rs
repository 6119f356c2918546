//! A hash index that hashes as little as it can.

use std::hash::Hash;

use ahash::AHashMap;

/// Finds the row of a table that has a given key.
///
/// Every key here starts with a dense handle, its *lead*, and most leads occur in one key only: a
/// name belongs to one function, a stack to one thread. The row of such a lead is therefore
/// found in an array, and only the others cost a hash table entry.
#[derive(Clone)]
pub struct Index<K> {
    first: Vec<u32>,
    others: AHashMap<K, u32>,
}

const VACANT: u32 = u32::MAX;
/// The lead has several keys, and all are in the hash table. That saves a look at its first row.
const CROWDED: u32 = u32::MAX - 1;

impl<K> Default for Index<K> {
    fn default() -> Self {
        Self { first: Vec::new(), others: AHashMap::new() }
    }
}

impl<K: Hash + Eq> Index<K> {
    /// The row that has `key`.
    pub fn find(&self, lead: usize, key: &K, key_of: impl Fn(usize) -> K) -> Option<u32> {
        match *self.first.get(lead)? {
            VACANT => None,
            CROWDED => self.others.get(key).copied(),
            row => (key_of(row as usize) == *key).then_some(row),
        }
    }

    /// Call it before the row that has `key` gets another.
    pub fn forget(&mut self, key: &K) {
        self.others.remove(key);
    }

    /// Returns the row that has `key`, or else records and returns `fresh`.
    #[inline]
    pub fn row(&mut self, lead: usize, key: K, fresh: u32, key_of: impl Fn(usize) -> K) -> u32 {
        if lead >= self.first.len() {
            self.first.resize(lead + 1, VACANT);
        }
        match self.first[lead] {
            VACANT => {
                self.first[lead] = fresh;
                fresh
            }
            CROWDED => *self.others.entry(key).or_insert(fresh),
            row if key_of(row as usize) == key => row,
            row => {
                self.first[lead] = CROWDED;
                self.others.extend([(key_of(row as usize), row), (key, fresh)]);
                fresh
            }
        }
    }
}
