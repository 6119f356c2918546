//! Ranges of addresses in which a later one replaces what it overlaps, as `mmap` does.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone)]
pub struct RangeMap<T> {
    /// By start: the end and the value. They never overlap.
    ranges: BTreeMap<u64, (u64, T)>,
}

impl<T> Default for RangeMap<T> {
    fn default() -> Self {
        Self { ranges: BTreeMap::new() }
    }
}

impl<T: Clone> RangeMap<T> {
    pub fn insert(&mut self, range: Range<u64>, value: T) {
        if range.is_empty() {
            return;
        }
        while let Some((&start, (end, old))) =
            self.ranges.range(..range.end).next_back().filter(|(_, (end, _))| *end > range.start)
        {
            let (end, old) = (*end, old.clone());
            self.ranges.remove(&start);
            if end > range.end {
                self.ranges.insert(range.end, (end, old.clone()));
            }
            if start < range.start {
                self.ranges.insert(start, (range.start, old));
            }
        }
        self.ranges.insert(range.start, (range.end, value));
    }

    pub fn get(&self, address: u64) -> Option<&T> {
        let (_, (end, value)) = self.ranges.range(..=address).next_back()?;
        (address < *end).then_some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::RangeMap;

    #[test]
    fn a_later_range_replaces_only_what_it_overlaps() {
        let mut map = RangeMap::default();
        for (range, value) in [(1..9, 'a'), (3..5, 'b'), (4..7, 'c'), (2..2, 'd')] {
            map.insert(range, value);
        }
        assert_eq!(
            String::from_iter((0..10).map(|address| map.get(address).unwrap_or(&'.'))),
            ".aabcccaa."
        );
    }
}
