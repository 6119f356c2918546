//! The stacks within a group of functions that call each other in a cycle.
//!
//! Weight first takes the shortest way from where it enters the group to where it leaves. A function
//! that is then short of its total gets the rest by detours through it, as in
//! `wrapper;checkout;wrapper;price`. A function counts once in a stack, so a detour adds nothing to
//! those that the stack already has.

use std::cmp::Reverse;

use ahash::{AHashSet, RandomState};
use indexmap::IndexMap;

use crate::error::{Error, ErrorKind, Result};
use crate::model::Weight;

/// After this many steps, routes no longer look for calls that lead where they have to go.
const SEARCH_STEPS: usize = 30_000_000;

/// The routes of a long cycle can grow with the square of its length.
const MAX_STEPS: usize = 10 * SEARCH_STEPS;

/// One function of the group. Its neighbours are indices into the group.
#[derive(Default)]
pub struct Member {
    pub total: Weight,
    pub is_total_sure: bool,
    pub is_root: bool,
    /// The weight of calls from outside the group. It is at most the total.
    pub entering: Weight,
    /// Its self weight and that of its calls out of the group. It is at most the total.
    pub leaving: Weight,
    pub callers: Vec<usize>,
    pub callees: Vec<usize>,
}

/// A way through the group, outermost function first.
pub struct Route {
    pub path: Vec<usize>,
    pub weight: Weight,
}

impl Route {
    pub fn exit(&self) -> usize {
        self.path[self.path.len() - 1]
    }
}

/// Routes that give each member its three weights, in the order of their entries. As much has to
/// enter the group as leaves it, and no total may be more than that.
pub fn routes(members: &[Member]) -> Result<Vec<Route>> {
    let mut router = Router { members, routes: Vec::new(), missing: Vec::new(), steps: 0 };
    router.connect();
    let mut order = Vec::from_iter(0..members.len());
    order.sort_by_key(|&member| Reverse(members[member].total));
    for member in order {
        // Detours that piled up on a few routes would make the picture needlessly tall.
        if router.missing[member] > 0 && router.steps < SEARCH_STEPS {
            router.steps += router.routes.len() / 8;
            router.routes.sort_by_key(|route| route.path.len());
        }
        router.complete(member, Router::detour_by_calls)?;
        router.complete(member, Router::detour_by_leap)?;
    }
    router.routes.sort_by_key(|route| route.path[0]);
    Ok(router.routes)
}

struct Router<'a> {
    members: &'a [Member],
    routes: Vec<Route>,
    /// How much of each member's total is still to be found.
    missing: Vec<Weight>,
    steps: usize,
}

impl Router<'_> {
    /// Joins each exit to the nearest entries.
    fn connect(&mut self) {
        let (mut entering, mut leaving) = (Vec::new(), Vec::new());
        for (index, member) in self.members.iter().enumerate() {
            let weight = member.entering.min(member.leaving);
            self.routes.extend((weight > 0).then(|| Route { path: vec![index], weight }));
            self.missing.push(member.total - member.entering.max(member.leaving));
            entering.push(member.entering - weight);
            leaving.push(member.leaving - weight);
        }
        // Light functions choose first, as they have the fewest ways and take little from the rest.
        let mut exits = Vec::from_iter(0..leaving.len());
        exits.sort_by_key(|&exit| leaving[exit]);
        let mut any_entry = 0;
        for exit in exits {
            while leaving[exit] > 0 {
                while entering[any_entry] == 0 {
                    any_entry += 1;
                }
                let found = self.nearest(exit, |it| &it.callers, |_| false, |it| entering[it] > 0);
                let path = found.unwrap_or_else(|| vec![any_entry, exit]);
                let weight = entering[path[0]].min(leaving[exit]);
                let weight = self.take(&path[1..path.len() - 1], weight);
                entering[path[0]] -= weight;
                leaving[exit] -= weight;
                self.routes.push(Route { path, weight });
            }
        }
        self.routes.sort_by_key(|route| Reverse(route.weight));
    }

    /// Counts as much of a weight as all of these members are still missing, and returns that.
    fn take(&mut self, members: &[usize], weight: Weight) -> Weight {
        let weight = members.iter().map(|&member| self.missing[member]).fold(weight, Weight::min);
        members.iter().for_each(|&member| self.missing[member] -= weight);
        weight
    }

    /// The shortest chain from a goal back to `start`, through members that are free or miss weight.
    fn nearest(
        &mut self,
        start: usize,
        neighbours: fn(&Member) -> &Vec<usize>,
        is_free: impl Fn(usize) -> bool,
        is_goal: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut reached_from = IndexMap::<_, _, RandomState>::from_iter([(start, None)]);
        let mut next = 0;
        while self.steps < SEARCH_STEPS {
            let member = *reached_from.get_index(next)?.0;
            for &neighbour in neighbours(&self.members[member]) {
                self.steps += 1;
                if is_goal(neighbour) {
                    let chain = std::iter::successors(Some(member), |it| reached_from[it]);
                    return Some([neighbour].into_iter().chain(chain).collect());
                }
                if self.missing[neighbour] > 0 || is_free(neighbour) {
                    reached_from.entry(neighbour).or_insert(Some(member));
                }
            }
            next += 1;
        }
        None
    }

    /// Leads routes through a member until it has its total, or `detour` finds no more ways.
    fn complete(
        &mut self,
        member: usize,
        detour: fn(&mut Self, &[usize], usize) -> Option<Vec<usize>>,
    ) -> Result<()> {
        let mut index = 0;
        while self.missing[member] > 0 && index < self.routes.len() {
            self.steps += 1 + self.routes[index].path.len() / 8;
            if self.steps > MAX_STEPS {
                return Err(Error::new(
                    ErrorKind::TooLarge,
                    "too many functions call each other in a cycle",
                ));
            }
            let old = std::mem::take(&mut self.routes[index].path);
            let new = if old.contains(&member) { None } else { detour(self, &old, member) };
            let Some(path) = new else {
                self.routes[index].path = old;
                index += 1;
                continue;
            };
            self.steps += 16 * path.len();
            let mut known = AHashSet::from_iter(old.iter().copied());
            let added = Vec::from_iter(path.iter().copied().filter(|&it| known.insert(it)));
            let weight = self.take(&added, self.routes[index].weight);
            let rest = Route { path: old, weight: self.routes[index].weight - weight };
            self.routes[index] = Route { path, weight };
            self.routes.extend((rest.weight > 0).then_some(rest));
        }
        Ok(())
    }

    /// The path with a loop of real calls through `member`.
    fn detour_by_calls(&mut self, path: &[usize], member: usize) -> Option<Vec<usize>> {
        if self.steps >= SEARCH_STEPS {
            return None;
        }
        self.steps += path.len();
        let known = AHashSet::from_iter(path.iter().copied());
        let is_known = |it| known.contains(&it);
        let there = self.nearest(member, |it| &it.callers, is_known, is_known)?;
        let fork = path.iter().rposition(|&it| it == there[0])?;
        // It has to join the path again without skipping any of it.
        let is_join = |it| it == path[fork] || path.get(fork + 1) == Some(&it);
        let back = self.nearest(member, |it| &it.callees, is_known, is_join)?;
        let join = if back[0] == path[fork] { fork } else { fork + 1 };
        let between = back[1..].iter().rev();
        let start = path[..fork].iter().chain(&there[..there.len() - 1]);
        Some(start.chain(between).chain(&path[join..]).copied().collect())
    }

    /// The path with `member` put in, whether or not calls lead there and back.
    fn detour_by_leap(&mut self, path: &[usize], member: usize) -> Option<Vec<usize>> {
        let callers = self.members[member].callers.iter().take(8);
        let mut forks = callers.filter_map(|caller| path.iter().rposition(|it| it == caller));
        let fork = forks.next().unwrap_or(0);
        Some([&path[..=fork], &[member], &path[(fork + 1).min(path.len() - 1)..]].concat())
    }
}
