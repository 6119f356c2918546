//! Which function of a baseline is which of the profile, when several have one name and code has moved.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::Place;
use crate::names::module::file_name;

/// How far the functions that are alone with their names have moved: by the name of their file, each
/// one's line before, and how many lines it has gone down.
pub struct Moves<'a>(AHashMap<&'a str, BTreeMap<u32, i64>>);

impl<'a> Moves<'a> {
    /// `names` has the places of each name, before and after.
    pub fn of(names: impl Iterator<Item = [Vec<Place<'a>>; 2]>) -> Self {
        let mut files = AHashMap::<_, BTreeMap<_, _>>::new();
        for [before, after] in names {
            if let ([before], [after]) = (&before[..], &after[..])
                && before.line > 0
            {
                let shift = i64::from(after.line) - i64::from(before.line);
                let known = files
                    .entry(file_name(before.file))
                    .or_default()
                    .entry(before.line)
                    .or_insert(shift);
                *known = shift.min(*known);
            }
        }
        Self(files)
    }

    /// The place that each function of the baseline has now, unless it is gone. Both lists are sorted.
    pub fn pair(
        &self,
        before: &[Place<'a>],
        after: &[Place<'a>],
    ) -> BTreeMap<Place<'a>, Place<'a>> {
        if let ([before], [after]) = (before, after) {
            return BTreeMap::from([(*before, *after)]);
        }
        let [before, after] =
            [before, after].map(|side| Vec::from_iter(side.chunk_by(|a, b| a.file == b.file)));
        let mut pairs = BTreeMap::new();
        for (old, new) in pair_files(&before, &after) {
            self.pair_in_file(old, new, &mut pairs);
        }
        pairs
    }

    fn pair_in_file(
        &self,
        before: &[Place<'a>],
        after: &[Place<'a>],
        pairs: &mut BTreeMap<Place<'a>, Place<'a>>,
    ) {
        let shift = |(old, new): (&Place, &Place)| i64::from(new.line) - i64::from(old.line);
        let shifts = || before.iter().zip(after).map(shift);
        let (mut gone, mut new) = (
            before.to_vec(),
            BTreeMap::from_iter(after.iter().map(|it| ((it.line, it.column), *it))),
        );
        // Unless all have moved alike, each is sought where its named neighbours have gone.
        if before.len() != after.len() || shifts().min() != shifts().max() {
            gone.retain(|old| {
                let found = self.likely_lines(old).find_map(|line| new.remove(&(line, old.column)));
                pairs.extend(found.map(|now| (*old, now)));
                found.is_none()
            });
        }
        // Two runs of the same code just have samples in different functions.
        let has_changed =
            pairs.iter().any(|(old, new)| old.line != new.line) || gone.len() == before.len();
        if gone.len() == new.len() && has_changed {
            pairs.extend(gone.into_iter().zip(new.into_values()));
        }
    }

    fn likely_lines(&self, place: &Place) -> impl Iterator<Item = u32> {
        let shifts = self.0.get(file_name(place.file)).into_iter();
        let near = shifts.flat_map(|shifts| {
            shifts
                .range(..=place.line)
                .next_back()
                .into_iter()
                .chain(shifts.range(place.line..).next())
        });
        near.map(|(_, &shift)| shift)
            .chain([0])
            .filter_map(|shift| (i64::from(place.line) + shift).try_into().ok())
    }
}

/// Pairs the files of one name, first those whose paths have the longest end in common.
fn pair_files<'s, 'a>(
    before: &[&'s [Place<'a>]],
    after: &[&'s [Place<'a>]],
) -> Vec<(&'s [Place<'a>], &'s [Place<'a>])> {
    let ends = |file: &'a str| {
        file.rmatch_indices(['/', '\\']).map(move |(slash, _)| &file[slash + 1..]).chain([file])
    };
    let mut by_end = BTreeMap::<_, [Vec<usize>; 2]>::new();
    for (side, files) in [before, after].into_iter().enumerate() {
        for (index, places) in files.iter().enumerate() {
            for end in ends(places[0].file) {
                by_end.entry((std::cmp::Reverse(end.len()), end)).or_default()[side].push(index);
            }
        }
    }
    let (mut is_taken, mut pairs) =
        ([vec![false; before.len()], vec![false; after.len()]], Vec::new());
    for sides in by_end.into_values() {
        let free = [0, 1].map(|side| {
            Vec::from_iter(sides[side].iter().copied().filter(|&index| !is_taken[side][index]))
        });
        if let [&[old], &[new]] = [&free[0][..], &free[1][..]] {
            (is_taken[0][old], is_taken[1][new]) = (true, true);
            pairs.push((before[old], after[new]));
        }
    }
    pairs
}
