//! Stacks for a profile that only says which function called which, and for how long.
//!
//! Weight flows from the outermost functions along the calls, in whole steps, so each function gets
//! exactly the self and total weight that the file gives it. Only which of its stacks leads to which
//! of its callees is a guess: that it does the same whoever calls it.

mod cycle;
mod split;

use std::cmp::Reverse;

use ahash::RandomState;
use indexmap::IndexMap;

use self::cycle::{Member, Route};
use self::split::split;
use super::Builder;
use crate::error::{Result, Warning};
use crate::limits::MAX_ROWS;
use crate::model::{
    ContextId, Decimal, Frame, FrameKind, MetricId, StackId, Tables, Weight, too_many,
};

/// A stack is not divided into parts with less than one in this many of the whole.
const FINEST_SHARE: Weight = 20_000;

/// The parts are coarser if there would be more stacks than this.
const STACK_BUDGET: Weight = 200_000;

/// The functions have the indices of their frames.
#[derive(Default)]
pub struct CallGraph {
    functions: Vec<Figures>,
    /// By caller and callee, the weight of all that happened in those calls.
    calls: IndexMap<(usize, usize), Weight, RandomState>,
}

/// What the file says of one function.
#[derive(Clone, Copy, Default)]
struct Figures {
    own: Weight,
    /// If it is not stated, it follows from the calls.
    total: Option<Weight>,
    /// Whether it was also called from outside the profile.
    is_root: bool,
}

/// Where weight goes when it leaves a function.
#[derive(Clone, Copy)]
enum Exit {
    Own,
    Call(usize),
    /// Its total is more than the file accounts for.
    Unknown,
}

impl CallGraph {
    fn figures(&mut self, function: usize) -> &mut Figures {
        self.functions.resize(self.functions.len().max(function + 1), Figures::default());
        &mut self.functions[function]
    }

    pub fn add_self(&mut self, function: usize, weight: Weight) {
        self.figures(function).own += weight;
    }

    /// In a total, the calls of a recursion count once.
    pub fn add_total(&mut self, function: usize, weight: Weight) {
        *self.figures(function).total.get_or_insert(0) += weight;
    }

    pub fn mark_root(&mut self, function: usize) {
        self.figures(function).is_root = true;
    }

    pub fn add_call(&mut self, caller: usize, callee: usize, weight: Weight) -> Result<()> {
        *self.calls.entry((caller, callee)).or_default() += weight;
        if self.calls.len() > MAX_ROWS { Err(too_many(MAX_ROWS, "distinct calls")) } else { Ok(()) }
    }

    /// Merges the deeper levels of each recursion into its outermost one, whose total includes them.
    pub fn merge_levels(mut self, outermost: &[usize]) -> Result<Self> {
        self.functions.resize(outermost.len(), Figures::default());
        let mut merged = Self::default();
        let totals = self.totals();
        let has_calls = !self.calls.is_empty();
        for (function, &outer) in outermost.iter().enumerate() {
            merged.add_self(outer, self.functions[function].own);
            if outer != function && has_calls {
                merged.figures(outer).total = Some(totals[outer]);
            }
        }
        for ((caller, callee), weight) in self.calls {
            merged.add_call(outermost[caller], outermost[callee], weight)?;
        }
        Ok(merged)
    }

    fn totals(&self) -> Vec<Weight> {
        let mut spent = Vec::from_iter(self.functions.iter().map(|figures| figures.own));
        let mut received = vec![0; spent.len()];
        for (&(caller, callee), &weight) in self.calls.iter().filter(|((from, to), _)| from != to) {
            spent[caller] += weight;
            received[callee] += weight;
        }
        let total = |(function, figures): (usize, &Figures)| {
            figures.total.unwrap_or(spent[function].max(received[function])).max(figures.own)
        };
        self.functions.iter().enumerate().map(total).collect()
    }

    pub fn add_to(
        mut self,
        builder: &mut Builder,
        metric: MetricId,
        frames: &[Frame],
    ) -> Result<()> {
        if !std::mem::replace(&mut builder.is_estimate, true) {
            let message = "this is a call graph, so its stacks are estimates; each function's self and total weight are the file's own";
            builder.warnings.push(Warning::advice(message));
        }
        self.functions.resize(frames.len(), Figures::default());
        let (components, totals) = (self.components(), self.totals());
        let mut members = self.members(&components, &totals);
        let mut exits = self.exits(&components, &mut members);
        let whole: Weight = self.functions.iter().map(|figures| figures.own).sum();
        let sum_of_totals: Weight = totals.iter().map(|&total| total.min(whole)).sum();
        let least = (whole / FINEST_SHARE).max(sum_of_totals / STACK_BUDGET).max(1);

        // For each function, the stacks that call it, and those from which weight leaves it.
        let (mut callers, mut stacks) =
            (vec![Vec::new(); frames.len()], vec![Vec::new(); frames.len()]);
        for component in &components {
            let mut group =
                Vec::from_iter(component.iter().map(|&it| std::mem::take(&mut members[it])));
            for (&function, gaps) in component.iter().zip(balance(&mut group)) {
                callers[function].push((StackId::EMPTY, gaps.uncalled));
                exits[function].push((Exit::Unknown, gaps.unspent));
            }
            let routes = cycle::routes(&group)?;
            for same in routes.chunk_by(|a, b| a.path[0] == b.path[0]) {
                let entered = std::mem::take(&mut callers[component[same[0].path[0]]]);
                let ways = same.iter().map(|route| (route, route.weight)).collect();
                for (caller, route, weight) in split(entered, ways, least) {
                    let stack = self.follow(&mut builder.tables, caller, route, component, frames);
                    stacks[component[route.exit()]].push((stack, weight));
                    builder.tables.check_size()?;
                }
            }
            for &function in component {
                let ways = std::mem::take(&mut exits[function]);
                for (stack, exit, digits) in
                    split(std::mem::take(&mut stacks[function]), ways, least)
                {
                    let tables = &mut builder.tables;
                    let stack = match exit {
                        Exit::Own => stack,
                        Exit::Unknown => call_named(tables, stack, "[unknown]", FrameKind::Unknown),
                        Exit::Call(callee) => {
                            callers[callee].push((stack, digits));
                            continue;
                        }
                    };
                    tables.metrics[metric].add(
                        stack,
                        ContextId::NONE,
                        Decimal { digits, scale: 0 },
                        0,
                    );
                }
            }
        }
        Ok(())
    }

    /// The stack at the end of a route. A mark parts two functions if the one never called the other.
    fn follow(
        &self,
        tables: &mut Tables,
        mut stack: StackId,
        route: &Route,
        component: &[usize],
        frames: &[Frame],
    ) -> StackId {
        let mut previous = None;
        for function in route.path.iter().map(|&member| component[member]) {
            let caller = previous.replace(function);
            if caller.is_some_and(|caller| !self.calls.contains_key(&(caller, function))) {
                stack = call_named(tables, stack, "[recursion]", FrameKind::Marker);
            }
            stack = tables.stacks.call(stack, frames[function]);
        }
        stack
    }

    /// The strongly connected components, callers first, by Kosaraju's two searches.
    fn components(&self) -> Vec<Vec<usize>> {
        let count = self.functions.len();
        let (mut callees, mut callers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for &(caller, callee) in self.calls.keys() {
            callees[caller].push(callee);
            callers[callee].push(caller);
        }
        let finished = search(callees, 0..count).concat();
        search(callers, finished.into_iter().rev())
    }

    /// Each function with the calls inside its component, the heaviest first.
    fn members(&self, components: &[Vec<usize>], totals: &[Weight]) -> Vec<Member> {
        let mut members =
            Vec::from_iter(self.functions.iter().zip(totals).map(|(figures, &total)| Member {
                total,
                is_total_sure: figures.total.is_some(),
                is_root: figures.is_root,
                ..Member::default()
            }));
        let places = places(components);
        let mut calls = Vec::from_iter(self.calls.iter().filter(|((caller, callee), _)| {
            caller != callee && places[*caller].component == places[*callee].component
        }));
        calls.sort_by_key(|&(_, weight)| Reverse(weight));
        for (&(caller, callee), _) in calls {
            members[caller].callees.push(places[callee].member);
            members[callee].callers.push(places[caller].member);
        }
        members
    }

    /// How weight leaves each function's component. A call that is more than the total of its caller
    /// or its callee has room for is cut down.
    fn exits(&self, components: &[Vec<usize>], members: &mut [Member]) -> Vec<Vec<(Exit, Weight)>> {
        let mut exits = Vec::new();
        for (figures, member) in self.functions.iter().zip(&mut *members) {
            member.leaving = figures.own;
            exits.push(vec![(Exit::Own, figures.own)]);
        }
        let places = places(components);
        let mut calls = Vec::from_iter(self.calls.iter().filter(|((caller, callee), _)| {
            places[*caller].component != places[*callee].component
        }));
        // The heaviest calls bear the cuts, so that no light one is lost.
        calls.sort_by_key(|&(_, weight)| weight);
        for (&(caller, callee), &weight) in calls {
            let weight = weight
                .min(members[caller].total - members[caller].leaving)
                .min(members[callee].total - members[callee].entering);
            members[caller].leaving += weight;
            members[callee].entering += weight;
            exits[caller].push((Exit::Call(callee), weight));
        }
        exits
    }
}

fn call_named(tables: &mut Tables, caller: StackId, name: &str, kind: FrameKind) -> StackId {
    let function = tables.function(name, kind);
    tables.stacks.call(caller, function.into())
}

/// What each start is the first to reach, in the order in which a depth-first search finishes with it.
fn search(mut edges: Vec<Vec<usize>>, starts: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut is_seen = vec![false; edges.len()];
    let mut is_new = |function: &usize| !std::mem::replace(&mut is_seen[*function], true);
    let reached = starts.map(|start| {
        let (mut path, mut finished) =
            (Vec::from_iter(Some(start).filter(&mut is_new)), Vec::new());
        while let Some(&function) = path.last() {
            match edges[function].pop() {
                Some(next) => path.extend(Some(next).filter(&mut is_new)),
                None => finished.extend(path.pop()),
            }
        }
        finished
    });
    reached.filter(|finished| !finished.is_empty()).collect()
}

#[derive(Clone, Copy, Default)]
struct Place {
    component: usize,
    member: usize,
}

fn places(components: &[Vec<usize>]) -> Vec<Place> {
    let mut places = vec![Place::default(); components.iter().map(Vec::len).sum()];
    for (component, functions) in components.iter().enumerate() {
        for (member, &function) in functions.iter().enumerate() {
            places[function] = Place { component, member };
        }
    }
    places
}

/// The parts of a function's weight for which the file has no caller, and no callee.
#[derive(Clone, Copy, Default)]
struct Gaps {
    uncalled: Weight,
    unspent: Weight,
}

/// Makes as much enter a component as leaves it, and returns what each member gained.
fn balance(members: &mut [Member]) -> Vec<Gaps> {
    let entering: Weight = members.iter().map(|member| member.entering).sum();
    let leaving: Weight = members.iter().map(|member| member.leaving).sum();
    // In a cycle, a total that follows from the calls may count a recursion more than once.
    let sure = members.iter().filter(|member| member.is_total_sure || members.len() == 1);
    let whole = sure.map(|member| member.total).fold(entering.max(leaving), Weight::max);
    members.iter_mut().for_each(|member| member.total = member.total.min(whole));
    let mut order = Vec::from_iter(0..members.len());
    order.sort_by_key(|&index| (!members[index].is_root, Reverse(members[index].total)));
    let (mut uncalled, mut unspent) = (whole - entering, whole - leaving);
    let mut gaps = vec![Gaps::default(); members.len()];
    for index in order {
        let (member, gaps) = (&mut members[index], &mut gaps[index]);
        gaps.uncalled = uncalled.min(member.total - member.entering);
        gaps.unspent = unspent.min(member.total - member.leaving);
        member.entering += gaps.uncalled;
        member.leaving += gaps.unspent;
        uncalled -= gaps.uncalled;
        unspent -= gaps.unspent;
    }
    gaps
}
