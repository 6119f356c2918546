//! Telling apart the functions that share a name, by their files and their places in those.

mod moves;

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;

use self::moves::Moves;
use super::Arranged;
use super::restack::{replace_functions, sparing};
use crate::model::{FrameKind, Function, FunctionId, Metric, Origin, Tables, TextId};
use crate::names::{self, module};

/// Where a function is defined. The line and column are 0 if they aren't known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place<'a> {
    file: &'a str,
    line: u32,
    column: u32,
}

/// The functions of one name on one side of a comparison. Without one, all are after.
type Side<'a> = Vec<(FunctionId, Option<Place<'a>>)>;
const BEFORE: usize = 0;
const AFTER: usize = 1;

/// Gives a qualifier to each function that needs one. In a comparison, a function that has moved
/// gets the same on both sides.
pub fn tell_apart(profile: &mut Arranged) {
    let may_differ = |function: &Function| function.file.is_some() && !function.kind.is_java();
    if profile.recordings.iter().any(|recording| recording.merges_same_names)
        || !profile.functions.ids().any(|id| may_differ(&profile.functions[id]))
    {
        return;
    }
    let names = by_name(profile);
    let moves =
        Moves::of(names.values().map(|sides| sides.each_ref().map(|side| places(side, true))));
    let mut qualifiers = [Vec::new(), Vec::new()];
    for sides in names.values().filter(|sides| sides[BEFORE].len() + sides[AFTER].len() > 1) {
        qualify(sides, &moves, &mut qualifiers);
    }
    if qualifiers.iter().any(|side| !side.is_empty()) {
        assign(profile.edit(), qualifiers);
    }
}

fn by_name(profile: &Arranged) -> AHashMap<TextId, [Side<'_>; 2]> {
    let mut names = AHashMap::<_, [Side; 2]>::new();
    for (side, is_used) in [BEFORE, AFTER].into_iter().zip(used_by_side(profile)) {
        let used = profile.functions.ids().filter(|id| is_used[id.index()]);
        for id in used.filter(|&id| !profile.functions[id].kind.is_java()) {
            names.entry(profile.functions[id].name).or_default()[side]
                .push((id, place(profile, id)));
        }
    }
    names
}

/// For each side, whether each function is in any of its stacks.
fn used_by_side(tables: &Tables) -> [Vec<bool>; 2] {
    [true, false].map(|is_baseline| {
        let mut is_used = vec![false; tables.functions.ids().len()];
        if is_baseline && !tables.is_comparison() {
            return is_used;
        }
        let mut has_stack = vec![false; tables.stacks.len()];
        let rows = tables.metrics.iter().flat_map(Metric::rows);
        for row in rows.filter(|row| tables.contexts[row.context].is_baseline == is_baseline) {
            has_stack[row.stack.index()] = true;
        }
        for (stack, caller, frame) in tables.stacks.iter().rev() {
            has_stack[caller.index()] |= has_stack[stack.index()];
            is_used[frame.function.index()] |= has_stack[stack.index()];
        }
        is_used
    })
}

/// A compiled function's file is that of a line, and can be a header or a macro's. It only tells of
/// the function in C, outside of the libraries that include one C file in another.
fn place(profile: &Arranged, id: FunctionId) -> Option<Place<'_>> {
    let function = &profile.functions[id];
    let file = profile.texts.get(function.file)?;
    let may_be_static = || {
        module::is_translation_unit(file)
            && profile.provenance(id).is_some_and(|it| it.origin < Origin::Platform)
    };
    let (line, column) =
        profile.texts.get(function.start).and_then(names::line_and_column).unwrap_or_default();
    (function.kind == FrameKind::Script || line > 0 || may_be_static()).then_some(Place {
        file,
        line,
        column,
    })
}

/// The distinct places of a side, in their order.
fn places<'a>(side: &Side<'a>, with_lines: bool) -> Vec<Place<'a>> {
    let places = side.iter().filter_map(|(_, place)| Some(coarsened((*place)?, with_lines)));
    Vec::from_iter(BTreeSet::from_iter(places))
}

fn coarsened(place: Place, with_lines: bool) -> Place {
    if with_lines { place } else { Place { line: 0, column: 0, ..place } }
}

/// Adds to each side's list the functions of one name that need a qualifier.
fn qualify(sides: &[Side; 2], moves: &Moves, qualifiers: &mut [Vec<(FunctionId, String)>; 2]) {
    let all = || sides.iter().flatten().map(|(_, place)| place);
    // What one side can't tell apart, neither may the other.
    if sides.iter().all(|side| !side.is_empty()) && all().any(Option::is_none) {
        return;
    }
    let with_lines = all().flatten().all(|place| place.line > 0);
    let [before, after] = sides.each_ref().map(|side| places(side, with_lines));
    let moved = moves.pair(&before, &after);
    // One that is gone may have been where another is now.
    let identity = |side, place| match moved.get(&place) {
        Some(&now) if side == BEFORE => (now, AFTER),
        _ => (place, side),
    };
    let identities = before
        .iter()
        .map(|&place| identity(BEFORE, place))
        .chain(after.iter().map(|&place| (place, AFTER)));
    let spellings = spell(&BTreeSet::from_iter(identities));
    for side in [BEFORE, AFTER].into_iter().filter(|_| spellings.len() > 1) {
        let placed =
            sides[side].iter().filter_map(|&(id, place)| Some((id, coarsened(place?, with_lines))));
        qualifiers[side]
            .extend(placed.map(|(id, place)| (id, spellings[&identity(side, place)].clone())));
    }
}

/// As little as sets each place apart: a file's name, then its folders, then a line and a column.
fn spell<'a>(identities: &BTreeSet<(Place<'a>, usize)>) -> BTreeMap<(Place<'a>, usize), String> {
    let files = Vec::from_iter(BTreeSet::from_iter(identities.iter().map(|(place, _)| place.file)));
    let short_files = AHashMap::from_iter(files.iter().copied().zip(distinct_ends(&files)));
    let ordered = Vec::from_iter(identities.iter().copied());
    let spelling = |(index, &(place, side)): (usize, &(Place<'a>, usize))| {
        let neighbors = || {
            [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| Some(ordered.get(at)?.0))
        };
        let mut text = short_files[place.file].to_owned();
        if place.line > 0 && neighbors().any(|other| other.file == place.file) {
            text += &format!(":{}", place.line);
            if neighbors()
                .any(|other| (other.file, other.line) == (place.file, place.line) && other != place)
            {
                text += &format!(":{}", place.column);
            }
        }
        if side == BEFORE && neighbors().any(|other| other == place) {
            text += " before";
        }
        ((place, side), text)
    };
    ordered.iter().enumerate().map(spelling).collect()
}

/// The shortest end of each path that no other has. `__init__.py` and `index.js` keep their folder.
fn distinct_ends<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let ends = |path: &'a str| {
        let after_slashes =
            path.rmatch_indices(['/', '\\']).map(move |(slash, _)| &path[slash + 1..]);
        // The name of a home folder is only ever a part of a whole path, where it can be concealed.
        let longest = names::home::below_home(path).unwrap_or(path).len();
        after_slashes
            .filter(move |end| end.len() <= longest)
            .filter(|end| !end.starts_with("__init__.") && !end.starts_with("index."))
            .chain([path])
    };
    let mut counts = AHashMap::<&str, usize>::new();
    paths.iter().flat_map(|path| ends(path)).for_each(|end| *counts.entry(end).or_default() += 1);
    paths.iter().map(|&path| ends(path).find(|end| counts[end] == 1).unwrap_or(path)).collect()
}

fn assign(tables: &mut Tables, qualifiers: [Vec<(FunctionId, String)>; 2]) {
    let [before, after] = qualifiers.map(|side| {
        let qualified = |(id, text): (FunctionId, String)| {
            (id, Function { qualifier: Some(tables.texts.intern(&text)), ..tables.functions[id] })
        };
        Vec::from_iter(side.into_iter().map(qualified))
    });
    tables.functions.mark(after);
    // Both sides may have a function at one place, and not the same one.
    let changed = AHashMap::from_iter(
        before.into_iter().map(|(id, qualified)| (tables.functions[id], qualified)),
    );
    if changed.iter().any(|(old, new)| old != new) {
        let is_after = Vec::from_iter(tables.contexts.iter().map(|context| !context.is_baseline));
        sparing(tables, &is_after, |tables| {
            replace_functions(tables, |_, function| {
                changed.get(&function).copied().unwrap_or(function)
            });
        });
    }
}
