//! Deciding which functions are the same frame, and in which order siblings stand.

use std::borrow::Cow;

use crate::names::{self, java};
use crate::profile::{FrameKind, FunctionId, Notation, Profile};

/// The identity of a frame. Its order is the order of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// The lane of the samples that name no thread.
    pub const NO_THREAD: Self = Self(u32::MAX - 2);
    pub const ROOT: Self = Self(u32::MAX - 1);
    pub const OMITTED: Self = Self(u32::MAX);
}

/// The symbol of each function.
pub struct Symbols {
    of_function: Vec<Symbol>,
    /// For each symbol, the function whose spelling it shows.
    spelling: Vec<FunctionId>,
}

impl Symbols {
    pub fn new(profile: &Profile) -> Self {
        // Two runs may have inlined differently, and two formats tell kinds differently.
        let heeds_kind = !profile.is_comparison();
        let keyed = |id| {
            let (name, kind) = key(profile, id);
            let is_command = !heeds_kind && profile.functions[id].notation == Notation::Command;
            let name =
                if is_command { Notation::Command.spell(&name).into_owned().into() } else { name };
            ((name, heeds_kind.then_some(kind)), id)
        };
        let mut keys: Vec<_> = profile.functions.ids().map(keyed).collect();
        keys.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));

        let spell = |same: &[(_, FunctionId)]| {
            let order = |&id: &FunctionId| (profile.name_of(id), profile.functions[id].notation);
            same.iter().map(|&(_, id)| id).min_by_key(order).expect("no group is empty")
        };
        let mut groups =
            Vec::from_iter(keys.chunk_by(|(a, _), (b, _)| a == b).map(|same| (spell(same), same)));
        // Siblings stand where flamegraph.pl and inferno put them, which sort the folded text.
        let is_respelled = |&(id, same): &(FunctionId, &[((Cow<str>, _), _)])| {
            profile.functions[id].notation != Notation::Plain
                || matches!(same[0].0.0, Cow::Owned(_))
        };
        if groups.iter().any(is_respelled) {
            groups.sort_by_cached_key(|&(id, _)| {
                profile.functions[id].notation.spell(profile.name_of(id))
            });
        }
        let mut of_function = vec![Symbol(0); keys.len()];
        for (index, (_, same)) in (0..).zip(&groups) {
            same.iter().for_each(|(_, id)| of_function[id.index()] = Symbol(index));
        }
        let spelling = groups.into_iter().map(|(id, _)| id).collect();
        Self { of_function, spelling }
    }

    pub(super) fn of(&self, function: FunctionId) -> Symbol {
        self.of_function[function.index()]
    }

    /// The one function that stands for all with the same symbol.
    pub fn representative(&self, function: FunctionId) -> FunctionId {
        self.spelling[self.of(function).0 as usize]
    }

    /// The name to show. It is the input's, except for a descriptor with its `;`, which only the
    /// JVM would recognise.
    pub(super) fn name(&self, profile: &Profile, symbol: Symbol) -> String {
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

/// Functions merge by name and kind. A Java method is the same in every spelling and however it
/// ran, unless a suffix in folded input says how.
fn key(profile: &Profile, id: FunctionId) -> (Cow<'_, str>, FrameKind) {
    let function = &profile.functions[id];
    let name = profile.name_of(id);
    let Some(method) = function.kind.is_java().then(|| java::Method::split(name)).flatten() else {
        return (names::printable(name), function.kind);
    };
    let kind =
        if let Notation::Suffix(_) = function.notation { function.kind } else { FrameKind::Java };
    match java::dotted(name, &method) {
        Cow::Borrowed(name) => (names::printable(name), kind),
        Cow::Owned(name) => (names::printable(&name).into_owned().into(), kind),
    }
}
