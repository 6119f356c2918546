//! The time that each of the user's functions is responsible for: that of the samples in which it is
//! the innermost own frame. No sample counts twice. The viewer's `own.js` follows the same rules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ahash::AHashMap;

use crate::model::{FrameKind, FunctionId, Origin, Sides, Weight};
use crate::names::closure::{Definer, definer};
use crate::names::printable;
use crate::names::provenance::Provenance;
use crate::transform::Arranged;

/// Whether a frame is surely the user's, or might be.
pub fn is_own(kind: FrameKind, provenance: Option<&Provenance>) -> bool {
    kind != FrameKind::Unknown && provenance.is_some_and(|it| it.origin == Origin::Own)
}

/// One of the user's functions, with its closures and over all threads.
#[derive(Clone, Debug)]
pub struct OwnFunction {
    pub name: String,
    pub weight: Sides,
    /// The part that it has spent in its own code.
    pub self_weight: Sides,
    /// The function of someone else's in which it has spent the most.
    pub heaviest_call: Option<(String, Weight)>,
}

#[derive(Debug, Default)]
pub struct OwnCode {
    /// The heaviest is first. There are none if nothing tells the user's code from the rest.
    pub functions: Vec<OwnFunction>,
    /// What was taken as the user's, heaviest first.
    pub packages: Vec<String>,
}

#[derive(Default)]
struct Tally<'a> {
    weight: Sides,
    self_weight: Sides,
    calls: BTreeMap<&'a str, Weight>,
}

impl OwnCode {
    pub fn of(profile: &Arranged) -> Self {
        if profile.grouping.is_some_and(|it| it.is_coarse()) || profile.lacks_callees {
            return Self::default();
        }
        let (mut is_told, mut has_others) = (profile.is_told_what_is_own(), false);
        let definers = Vec::from_iter(profile.functions.ids().map(|id| {
            let (kind, provenance) = (profile.functions[id].kind, profile.provenance(id));
            let is_own = is_own(kind, provenance.as_ref());
            is_told |= is_own && provenance.is_some_and(|it| !it.package.is_empty());
            has_others |= !is_own && kind.is_code();
            is_own.then(|| definer(profile.name_of(id), kind))
        }));
        if !is_told || !has_others {
            return Self::default();
        }
        let mut sums = AHashMap::<_, Sides>::new();
        let owners = owners(profile, &definers);
        for row in profile.metric().rows().iter().filter(|row| row.weight > 0) {
            if let (Some(owner), call) = owners[row.stack.index()] {
                *sums.entry((owner, call)).or_default() += profile.sides_of(row);
            }
        }
        let (mut tallies, mut packages) =
            (BTreeMap::<_, Tally>::new(), BTreeMap::<_, Weight>::new());
        for ((owner, call), sides) in sums {
            let tally = tallies.entry(name_of(profile, owner, &definers)).or_default();
            tally.weight += sides;
            match call {
                Some(call) => *tally.calls.entry(profile.name_of(call)).or_default() += sides.after,
                None => tally.self_weight += sides,
            }
            let package =
                profile.provenance(owner).map(|it| it.package).filter(|it| !it.is_empty());
            package.into_iter().for_each(|it| *packages.entry(it).or_default() += sides.sum());
        }
        let mut functions = Vec::from_iter(tallies.into_iter().map(|(name, tally)| {
            let heaviest =
                tally.calls.into_iter().filter(|it| it.1 > 0).min_by_key(|it| Reverse(it.1));
            let heaviest_call =
                heaviest.map(|(name, weight)| (printable(name).into_owned(), weight));
            OwnFunction {
                name,
                weight: tally.weight,
                self_weight: tally.self_weight,
                heaviest_call,
            }
        }));
        functions.sort_by_key(|it| Reverse((it.weight.after, it.weight.before)));
        let mut packages = Vec::from_iter(packages);
        packages.sort_by_key(|&(_, weight)| Reverse(weight));
        Self {
            functions,
            packages: packages.iter().map(|(name, _)| printable(name).into_owned()).collect(),
        }
    }
}

/// For each stack, its innermost own function, and what that has called.
fn owners(
    profile: &Arranged,
    definers: &[Option<Definer>],
) -> Vec<(Option<FunctionId>, Option<FunctionId>)> {
    let mut owners = Vec::with_capacity(profile.stacks.len());
    owners.push((None::<FunctionId>, None));
    for (_, caller, frame) in profile.stacks.iter() {
        let ((owner, call), id) = (owners[caller.index()], frame.function);
        let is_in_same_file =
            || owner.is_some_and(|it| profile.functions[it].file == profile.functions[id].file);
        owners.push(match &definers[id.index()] {
            Some(Definer::Anonymous) if is_in_same_file() => (owner, None),
            Some(Definer::Adapter) if owner.is_some() => (owner, None),
            Some(_) => (Some(id), None),
            None if call.is_none() && profile.functions[id].kind.is_code() => (owner, Some(id)),
            None => (owner, call),
        });
    }
    owners
}

fn name_of(profile: &Arranged, id: FunctionId, definers: &[Option<Definer>]) -> String {
    let name = match &definers[id.index()] {
        Some(Definer::Named(name)) => name,
        _ => profile.name_of(id),
    };
    match profile.texts.get(profile.functions[id].qualifier) {
        Some(qualifier) => printable(&format!("{name} ({qualifier})")).into_owned(),
        None => printable(name).into_owned(),
    }
}
