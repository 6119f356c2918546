//! Asking a profile for its figures.

use std::collections::BTreeMap;

use super::picture::listed_stacks;
use super::{FlameGraph, Output};
use crate::compare::Limit;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::label::own_code::where_spent;
use crate::label::values::{Measure, Precision, sampled_percent, share};
use crate::model::{Amount, Profile, Sides, Unit};
use crate::names::{Pattern, near_names};
use crate::read::Frame;
use crate::summary::OwnCode;
use crate::summary::{ListedFunction, Neighborhood, StackTree, Threads, function_table};
use crate::transform::Arranged;

impl Profile {
    /// Its figures, with no filter. [`FlameGraph::summarize`] applies filters first.
    ///
    /// ```
    /// let profile = flamesmith::Profile::from_bytes(b"main;parse 3\nmain;draw 97\n")?;
    /// assert!(profile.summary()?.weight_of("^parse$")?.share < 0.1);
    /// # Ok::<(), flamesmith::Error>(())
    /// ```
    pub fn summary(&self) -> Result<Summary> {
        FlameGraph::new().summarize(self)
    }
}

impl FlameGraph {
    /// The figures of a profile after these filters. They are those of a table and of JSON.
    pub fn summarize(&self, profile: impl Into<Profile>) -> Result<Summary> {
        let (profile, warnings) = self.arrange(profile.into(), Output::Table.row().needs)?;
        let (profile, stacks, _) = listed_stacks(profile);
        let totals = profile.sum_by_side(profile.metric(), |row| row.weight);
        let precision = Precision::of(profile.metric().samples());
        Ok(Summary { profile, stacks, totals, precision, warnings, limits: self.limits.clone() })
    }
}

/// The exact figures of one metric of a profile.
pub struct Summary {
    pub(super) profile: Arranged,
    pub(super) stacks: StackTree,
    pub(super) limits: Vec<Limit>,
    totals: Sides,
    precision: Precision,
    warnings: Vec<Warning>,
}

/// The weight of some samples.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// In the unit of the metric.
    pub amount: Amount,
    /// The same as a share of the [total](Summary::total), from 0 to 1.
    pub share: f64,
    /// The amount in the baseline, if the profile is a comparison.
    pub baseline: Option<Amount>,
}

/// One row of the table of functions, over all threads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FunctionSummary<'a> {
    /// Its name.
    pub name: &'a str,
    /// The path of its executable or library.
    pub module: Option<&'a str>,
    /// Its address in that, if it has no symbol.
    pub address: Option<u64>,
    /// Its source file.
    pub file: Option<&'a str>,
    /// Its package, crate, namespace or library, if anything tells.
    pub package: Option<&'a str>,
    /// The weight of the stacks that have it. Recursion counts once.
    pub total: Weight,
    /// The weight of those that end in it.
    pub self_weight: Weight,
}

/// One of the user's functions, with its closures and over all threads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OwnFunctionSummary {
    /// Its name.
    pub name: String,
    /// The weight of the samples in which it is the innermost own frame: its own, and that of the
    /// libraries that it calls.
    pub weight: Weight,
    /// The part of that in its own code.
    pub self_weight: Weight,
    /// The function of someone else's in which it has spent the most.
    pub heaviest_call: Option<String>,
}

/// A caller or a callee.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor<'a> {
    /// Its name.
    pub name: &'a str,
    /// The path of its executable or library.
    pub module: Option<&'a str>,
    /// Its address in that, if it has no symbol.
    pub address: Option<u64>,
    /// The weight of the stacks that have such a call.
    pub weight: Weight,
}

/// One thread.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThreadSummary {
    /// Its name.
    pub name: Option<String>,
    /// Its id. In a comparison, the threads of one name are one, and have none.
    pub id: Option<i64>,
    /// The weight of its samples.
    pub weight: Weight,
}

/// One distinct stack.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StackSummary {
    /// Outermost first.
    pub frames: Vec<Frame>,
    /// The weight of the samples that have just these frames.
    pub weight: Weight,
}

/// A pattern is a [`Pattern`]. One that matches nothing is an error of the kind [`ErrorKind::NoSamples`], so
/// that a misspelt name can't pass for a function that takes no time.
impl Summary {
    /// The name of the metric.
    pub fn metric(&self) -> &str {
        &self.profile.metric().name
    }

    /// The unit of every amount.
    pub fn unit(&self) -> &Unit {
        &self.profile.metric().unit
    }

    /// The weight of all stacks.
    pub fn total(&self) -> Weight {
        self.weight(self.totals)
    }

    /// How many samples that rests on, if the profile says. Those of a baseline don't count.
    pub fn samples(&self) -> Option<u64> {
        let metric = self.profile.metric();
        let samples = self.profile.sum_by_side(metric, |row| row.samples.into()).after;
        metric.samples().map(|_| samples.try_into().unwrap_or(u64::MAX))
    }

    /// The warnings of the profile, and then those of the filters.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// All functions, with the most self weight first.
    pub fn functions(&self) -> Vec<FunctionSummary<'_>> {
        let rows = function_table(&self.profile, &self.stacks, None, 0.0).into_iter();
        let summaries = rows.map(|row| FunctionSummary {
            name: row.function.name,
            module: row.function.library,
            address: row.function.address,
            file: row.frame.file.as_deref(),
            package: self
                .stacks
                .tree
                .provenance_of(row.frame)
                .map(|it| &*it.package)
                .filter(|it| !it.is_empty()),
            total: self.weight(row.sums.total),
            self_weight: self.weight(row.sums.own),
        });
        summaries.collect()
    }

    /// The user's own functions, with the most [responsible weight](OwnFunctionSummary::weight) first.
    /// There are none if nothing tells the user's code from the rest.
    pub fn own_functions(&self) -> Vec<OwnFunctionSummary> {
        let summaries =
            OwnCode::of(&self.profile).functions.into_iter().map(|function| OwnFunctionSummary {
                name: function.name,
                weight: self.weight(function.weight),
                self_weight: self.weight(function.self_weight),
                heaviest_call: function.heaviest_call.map(|(name, _)| name),
            });
        summaries.collect()
    }

    /// The threads that have a name or an id, heaviest first.
    pub fn threads(&self) -> Vec<ThreadSummary> {
        let (threads, mut sums) = (Threads::of(&self.profile), BTreeMap::<_, Sides>::new());
        for row in self.profile.metric().rows() {
            let runner = &threads.all[threads.index_of(row.context)];
            *sums.entry((&runner.thread, runner.tid)).or_default() += self.profile.sides_of(row);
        }
        sums.remove(&(&None, None));
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, sides)| std::cmp::Reverse(sides.after));
        let summaries = sums.into_iter().map(|((name, id), sides)| ThreadSummary {
            name: name.clone(),
            id,
            weight: self.weight(sides),
        });
        summaries.collect()
    }

    /// A few lines that give the answer: the heaviest functions, or the largest changes.
    pub fn headline(&self) -> Vec<String> {
        const LINES: usize = 3;
        if let Ok(Some(changes)) = self.result() {
            let verdict = self.verdict(&changes);
            let heading = match verdict.is_tested {
                _ if verdict.causes.is_empty() => {
                    return vec![verdict.whole, verdict.none.to_owned()];
                }
                true => "Largest changes:",
                false => "Largest differences, untested with one run a side:",
            };
            let causes = verdict.causes.iter().take(LINES);
            let lines = causes.map(|cause| format!("{:>8}  {}", cause.growth, cause.label));
            return [heading.to_owned()].into_iter().chain(lines).collect();
        }
        let own = OwnCode::of(&self.profile).functions;
        if !own.is_empty() {
            let heading = format!("Own code, by the {} that it is responsible for:", self.metric());
            let metric = self.profile.metric();
            let lines = own.into_iter().take(LINES).map(|function| {
                let share =
                    sampled_percent(function.weight.after, metric.total(), metric.samples());
                format!("{share:>8}  {}{}", function.name, where_spent(&function))
            });
            return [heading].into_iter().chain(lines).collect();
        }
        let functions = self.functions().into_iter().filter(|it| it.self_weight.share > 0.0);
        let lines = functions.take(LINES).map(|function| {
            let address = function.address.map(|it| format!(" {it:#x}")).unwrap_or_default();
            format!("{:>8}  {}{address}", share(function.self_weight.share), function.name)
        });
        let heading = format!("Heaviest functions, by self {}:", self.metric());
        [heading].into_iter().chain(lines).collect()
    }

    /// An amount as a table shows it, such as `1.2 s` or `1,204`.
    pub fn format_amount(&self, amount: Amount) -> String {
        let measure = Measure::of(self.profile.metric());
        Measure { step: amount.0, ..measure }.format_bare(amount.0.digits)
    }

    /// The share that a weight has of the total as a table shows it, such as `4.20%`.
    pub fn format_share(&self, weight: Weight) -> String {
        let part = (weight.share * self.totals.after as f64).round() as u128;
        self.precision.aligned_percent(part, self.totals.after)
    }

    /// The weight of the stacks that have a function that matches.
    pub fn weight_of(&self, pattern: &str) -> Result<Weight> {
        Ok(self.weight(self.neighborhood(pattern)?.total))
    }

    /// The other functions that call one that matches, heaviest first.
    pub fn callers(&self, pattern: &str) -> Result<Vec<Neighbor<'_>>> {
        Ok(self.neighbors(self.neighborhood(pattern)?.callers))
    }

    /// The other functions that one that matches calls, heaviest first.
    pub fn callees(&self, pattern: &str) -> Result<Vec<Neighbor<'_>>> {
        Ok(self.neighbors(self.neighborhood(pattern)?.callees))
    }

    /// Each stack that has weight, in the order of their names. Stacks that differ in a line, a
    /// kind or a module are apart.
    pub fn stacks(&self) -> impl Iterator<Item = StackSummary> {
        let (tree, mut path) = (&self.stacks.tree, Vec::new());
        let nodes = tree.nodes.iter().zip(self.stacks.own_weights(&self.profile)).skip(1);
        nodes.filter_map(move |(node, own)| {
            path.truncate(node.depth as usize - 1);
            path.push(&tree.frames[node.frame as usize]);
            let frames = path.iter().map(|frame| Frame::described(tree.name_of(frame), frame));
            (own.sum() > 0)
                .then(|| StackSummary { frames: frames.collect(), weight: self.weight(own) })
        })
    }

    fn neighborhood(&self, pattern: &str) -> Result<Neighborhood<'_>> {
        Ok(Neighborhood::of(&self.profile, &self.stacks, &self.matching_frames(pattern)?))
    }

    pub(super) fn matching_frames(&self, pattern: &str) -> Result<Vec<bool>> {
        let (compiled, tree) = (Pattern::new(pattern)?, &self.stacks.tree);
        let is_chosen =
            Vec::from_iter(tree.frames.iter().map(|frame| tree.matches(frame, &compiled)));
        if !is_chosen.contains(&true) {
            let hint = near_names(pattern, tree.names.iter().map(String::as_str));
            let message = format!("no function matches {pattern}");
            return Err(Error::new(ErrorKind::NoSamples, message).with_any_hint(hint));
        }
        Ok(is_chosen)
    }

    fn neighbors<'a>(
        &self,
        sums: impl IntoIterator<Item = (ListedFunction<'a>, Sides)>,
    ) -> Vec<Neighbor<'a>> {
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, sides)| std::cmp::Reverse((sides.after, sides.before)));
        let neighbors = sums.into_iter().map(|(function, sides)| Neighbor {
            name: function.name,
            module: function.library,
            address: function.address,
            weight: self.weight(sides),
        });
        neighbors.collect()
    }

    pub(super) fn weight(&self, sides: Sides) -> Weight {
        let amount = |weight| Amount::new(self.profile.metric().shown_amount(weight));
        let baseline = self.profile.normalization().rounded(sides.before);
        Weight {
            amount: amount(sides.after),
            share: sides.after as f64 / self.totals.after.max(1) as f64,
            baseline: (self.totals.before > 0).then(|| amount(baseline)),
        }
    }
}

impl std::fmt::Debug for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Summary");
        fields.field("metric", &self.metric()).field("total", &self.total()).finish_non_exhaustive()
    }
}
