//! Deciding which functions are the same frame, and in which order siblings stand.

use std::borrow::Cow;
use std::cmp::Ordering;

use ahash::AHashMap;

use crate::model::{FrameKind, FunctionId, Notation};
use crate::names::{self, java};
use crate::transform::Arranged;

/// The identity of a frame. Its order is that of names as folded text spells them, so siblings stand
/// where flamegraph.pl and inferno put them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// That of every function that a tree has no room for.
    const UNRANKED: Self = Self(u32::MAX - 3);
    /// The lane of the samples that name no thread.
    pub const NO_THREAD: Self = Self(u32::MAX - 2);
    pub const ROOT: Self = Self(u32::MAX - 1);
    pub const OMITTED: Self = Self(u32::MAX);
}

/// For each function, the one that stands for all that are the same frame, and whose spelling it shows.
pub struct Representatives(Vec<FunctionId>);

impl Representatives {
    pub fn new(profile: &Arranged) -> Self {
        // Two runs may have inlined differently, and two formats tell kinds differently.
        let heeds_kind = !profile.is_comparison();
        // Most names belong to one function, which is then found without hashing.
        let mut first_of_name = vec![None; profile.texts.iter().len()];
        let mut others = AHashMap::new();
        let key = |id| {
            let (name, kind) = key(profile, id);
            let is_command = !heeds_kind && profile.functions[id].notation == Notation::Command;
            let name =
                if is_command { Notation::Command.spell(&name).into_owned().into() } else { name };
            (name, heeds_kind.then_some(kind), profile.functions[id].qualifier)
        };
        let mut firsts = Vec::from_iter(profile.functions.ids().map(|id| {
            let own = key(id);
            let text = match &own.0 {
                Cow::Borrowed(_) => Some(profile.functions[id].name),
                Cow::Owned(name) => profile.texts.find(name),
            };
            match text.map(|text| *first_of_name[text.index()].get_or_insert(id)) {
                Some(first) if first == id || key(first) == own => first,
                _ => *others.entry(own).or_insert(id),
            }
        }));

        // Which came first is a matter of chance, so the least spelling takes its place.
        let spelling = |id: FunctionId| {
            (profile.name_of(id), profile.functions[id].notation, profile.functions[id].kind)
        };
        let mut least = AHashMap::new();
        for (id, &first) in profile.functions.ids().zip(&firsts).filter(|(id, first)| id != *first)
        {
            let least = least.entry(first).or_insert(first);
            *least = std::cmp::min_by_key(*least, id, |&id| spelling(id));
        }
        if !least.is_empty() {
            firsts
                .iter_mut()
                .for_each(|first| *first = least.get(first).copied().unwrap_or(*first));
        }
        Self(firsts)
    }

    pub fn of(&self, function: FunctionId) -> FunctionId {
        self.0[function.index()]
    }
}

/// A representative, ready to be sorted. With the start of its name at hand, most comparisons need
/// not fetch the rest.
#[derive(Clone, Copy, Default)]
pub struct SortKey {
    start: [u64; 2],
    function: Option<FunctionId>,
}

impl SortKey {
    pub fn of(profile: &Arranged, id: FunctionId) -> Self {
        let (name, mut bytes) =
            (profile.functions[id].notation.spell(profile.name_of(id)), [0; 16]);
        bytes.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
        let start = u128::from_be_bytes(bytes);
        Self { start: [(start >> 64) as u64, start as u64], function: Some(id) }
    }

    pub fn compare(&self, other: &Self, profile: &Arranged) -> Ordering {
        let whole = |id: FunctionId| {
            let (function, name) = (&profile.functions[id], profile.name_of(id));
            (
                function.notation.spell(name),
                function.kind,
                name,
                profile.texts.get(function.qualifier),
            )
        };
        let by_whole = || self.function.map(whole).cmp(&other.function.map(whole));
        self.start.cmp(&other.start).then_with(by_whole)
    }
}

/// The symbol of each function.
pub struct Symbols {
    of_function: Vec<Symbol>,
    /// For each symbol, its representative.
    spelling: Vec<FunctionId>,
}

impl Symbols {
    pub fn new(profile: &Arranged) -> Self {
        Self::of_some(profile, &Representatives::new(profile), profile.functions.ids())
    }

    /// Only `needed` get a place in the order. Sorting a million names that nobody sees takes long.
    pub(super) fn of_some(
        profile: &Arranged,
        representatives: &Representatives,
        needed: impl Iterator<Item = FunctionId>,
    ) -> Self {
        let mut of_function = vec![Symbol::UNRANKED; representatives.0.len()];
        needed.for_each(|id| of_function[representatives.of(id).index()] = Symbol(0));
        // In the order of their handles, names lie side by side in memory.
        let needed = profile.functions.ids().filter(|id| of_function[id.index()] == Symbol(0));
        let mut sorted = Vec::from_iter(needed.map(|id| SortKey::of(profile, id)));
        sorted.sort_unstable_by(|a, b| a.compare(b, profile));
        let spelling = Vec::from_iter(sorted.into_iter().filter_map(|key| key.function));
        (0..).zip(&spelling).for_each(|(rank, id)| of_function[id.index()] = Symbol(rank));
        for id in profile.functions.ids() {
            of_function[id.index()] = of_function[representatives.of(id).index()];
        }
        Self { of_function, spelling }
    }

    pub(super) fn of(&self, function: FunctionId) -> Symbol {
        self.of_function[function.index()]
    }

    /// What tells a symbol from others of its name, if there are any.
    pub(super) fn qualifier(&self, profile: &Arranged, symbol: Symbol) -> Option<String> {
        let function = &profile.functions[*self.spelling.get(symbol.0 as usize)?];
        Some(names::printable(profile.texts.get(function.qualifier)?).into_owned())
    }

    /// The name to show. It is the input's, except for a descriptor with its `;`, which only the
    /// JVM would recognise.
    pub(super) fn name(&self, profile: &Arranged, symbol: Symbol) -> String {
        match symbol {
            Symbol::NO_THREAD => "[no thread]".to_owned(),
            Symbol::ROOT => "all".to_owned(),
            Symbol::OMITTED => "omitted".to_owned(),
            Symbol(index) => {
                let function = self.spelling[index as usize];
                let name = profile.name_of(function);
                let is_tidied_descriptor =
                    name.contains(';') && !name.starts_with('L') && !name.contains('(');
                if is_tidied_descriptor { key(profile, function).0 } else { names::printable(name) }
                    .into_owned()
            }
        }
    }
}

/// Functions merge by name, kind and qualifier. A Java method is the same in every spelling and however it
/// ran, unless a suffix in folded input says how. The name is borrowed if it is the function's own.
fn key(profile: &Arranged, id: FunctionId) -> (Cow<'_, str>, FrameKind) {
    let function = &profile.functions[id];
    let name = profile.name_of(id);
    let Some(method) = function.kind.is_java().then(|| java::Method::split(name)).flatten() else {
        return (names::printable(name), function.kind);
    };
    let kind =
        if let Notation::Suffix(_) = function.notation { function.kind } else { FrameKind::Java };
    match java::dotted(name, &method) {
        Cow::Borrowed(dotted) if dotted.len() == name.len() => (names::printable(name), kind),
        dotted => (names::printable(&dotted).into_owned().into(), kind),
    }
}
