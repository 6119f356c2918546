//! A bounded cache of what some text parsed to, so that a repeated frame is not parsed again.

use std::hash::{BuildHasher, Hasher};
use std::num::NonZeroU32;

use ahash::RandomState;
use hashbrown::HashTable;

/// When either bound is reached the cache starts afresh, so it never takes more memory than this.
const MAX_ENTRIES: usize = 100_000;
const MAX_KEY_BYTES: usize = 16 << 20;

/// A cache that filled up with hardly any hits costs more than it saves. It then rests for
/// this many keys before it tries again.
const RESTING_KEYS: usize = 10 * MAX_ENTRIES;

/// Remembers a value for each key. A key is two stretches of a line, so that a reader can leave
/// out something between them that varies, such as an offset.
pub struct Memo<V> {
    keys: Vec<u8>,
    entries: HashTable<Entry<V>>,
    hasher: RandomState,
    hits: usize,
    resting: usize,
    /// Counts the fresh starts.
    round: NonZeroU32,
}

/// Where a [`Memo`] keeps a key.
#[derive(Clone, Copy)]
pub struct Place {
    round: NonZeroU32,
    start: u32,
    length: u32,
}

struct Entry<V> {
    start: u32,
    lengths: [u32; 2],
    value: V,
}

impl<V> Entry<V> {
    #[inline]
    fn key<'a>(&self, keys: &'a [u8]) -> [&'a [u8]; 2] {
        let (first, rest) = keys[self.start as usize..].split_at(self.lengths[0] as usize);
        [first, &rest[..self.lengths[1] as usize]]
    }

    #[inline]
    fn has_key(&self, keys: &[u8], [first, second]: [&[u8]; 2]) -> bool {
        let own = self.key(keys);
        own[0] == first && (own[1].is_empty() && second.is_empty() || own[1] == second)
    }
}

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self {
            keys: Vec::new(),
            entries: HashTable::new(),
            hasher: RandomState::new(),
            hits: 0,
            resting: 0,
            round: NonZeroU32::MIN,
        }
    }
}

impl<V: Clone> Memo<V> {
    /// The value for `key`, which `parse` gives if it is not known.
    #[inline]
    pub fn get(&mut self, key: [&[u8]; 2], parse: impl FnOnce() -> V) -> V {
        self.get_with_place(key, parse).0
    }

    /// The same, and where the first part of the key is kept if it was known.
    #[inline]
    pub fn get_with_place(
        &mut self,
        key: [&[u8]; 2],
        parse: impl FnOnce() -> V,
    ) -> (V, Option<Place>) {
        if self.resting > 0 {
            self.resting -= 1;
            return (parse(), None);
        }
        let hash = hash(&self.hasher, key);
        let Some(entry) = self.entries.find(hash, |entry| entry.has_key(&self.keys, key)) else {
            return (self.insert(hash, key, parse()), None);
        };
        self.hits += 1;
        (
            entry.value.clone(),
            Some(Place { round: self.round, start: entry.start, length: entry.lengths[0] }),
        )
    }

    /// What is kept at a place, unless the cache has started afresh since.
    #[inline]
    pub fn key_at(&self, Place { round, start, length }: Place) -> Option<&[u8]> {
        (round == self.round).then(|| &self.keys[start as usize..][..length as usize])
    }

    #[cold]
    fn insert(&mut self, key_hash: u64, key: [&[u8]; 2], value: V) -> V {
        if self.entries.len() >= MAX_ENTRIES || self.keys.len() >= MAX_KEY_BYTES {
            let resting = if self.hits < self.entries.len() / 4 { RESTING_KEYS } else { 0 };
            *self = Self { resting, round: self.round.saturating_add(1), ..Self::default() };
            return value;
        }
        // No record is long enough to overflow these.
        let (start, lengths) = (self.keys.len() as u32, key.map(|part| part.len() as u32));
        key.iter().for_each(|part| self.keys.extend_from_slice(part));
        let rehash = |entry: &Entry<V>| hash(&self.hasher, entry.key(&self.keys));
        self.entries.insert_unique(
            key_hash,
            Entry { start, lengths, value: value.clone() },
            rehash,
        );
        value
    }
}

#[inline]
fn hash(hasher: &RandomState, [first, second]: [&[u8]; 2]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(first);
    if !second.is_empty() {
        hasher.write(second);
    }
    hasher.finish()
}
