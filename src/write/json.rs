//! The tables and the tree, for scripts. `docs/reference.md` describes every field.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::compare::{Cause, Changes, Check, Estimate, Outcome, Status, Subject};
use crate::model::{Accuracy, Decimal, Sides};
use crate::names::printable;
use crate::summary::{
    OwnCode, Runner, StackTree, TableOptions, Threads, function_table, line_table,
};
use crate::transform::Arranged;
use crate::tree::{CallTree, Shape};

/// Fields may be added. It changes only if one goes, or comes to mean something else.
const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    version: u32,
    metric: &'a str,
    unit: &'a str,
    total: Amount,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_before: Option<Amount>,
    samples: Option<u64>,
    #[serde(flatten)]
    comparison: Option<Comparison<'a>>,
    selected_share: f64,
    stacks_estimated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    accuracy: Option<&'static str>,
    own_functions: Vec<OwnFunction>,
    functions: Vec<Function<'a>>,
    lines: Vec<Line<'a>>,
    tree: Vec<Node<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Comparison<'a> {
    result: &'static str,
    is_tested: bool,
    limits: Vec<Limit<'a>>,
    samples_before: Option<u64>,
    runs: usize,
    runs_before: usize,
    /// These two are about the total.
    is_noise: bool,
    interval: Option<(f64, f64)>,
    changes: Vec<Change<'a>>,
}

#[derive(Serialize)]
struct Limit<'a> {
    pattern: Option<&'a str>,
    limit: f64,
    status: &'static str,
    /// For what is new it is infinite, which is written as `null`.
    growth: f64,
    interval: Option<(f64, f64)>,
}

impl<'a> Limit<'a> {
    fn of(Check { limit, estimate, status }: &'a Check) -> Self {
        Self {
            pattern: limit.pattern.as_deref(),
            limit: limit.share,
            status: match status {
                Status::Met => "met",
                Status::Inconclusive => "inconclusive",
                Status::Exceeded => "exceeded",
            },
            growth: rounded(estimate.growth),
            interval: interval(estimate),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Change<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    qualifier: Option<&'a str>,
    is_function: bool,
    total_before: Option<Amount>,
    total: Amount,
    /// The parts of those that no other cause has.
    explained_before: Option<Amount>,
    explained: Amount,
    is_noise: bool,
    interval: Option<(f64, f64)>,
    path: &'a [String],
}

/// Its last digits would depend on the machine's logarithms.
fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

fn interval(estimate: &Estimate) -> Option<(f64, f64)> {
    estimate.interval.map(|(low, high)| (rounded(low), rounded(high)))
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    /// What tells it from other functions of its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    qualifier: Option<&'a str>,
    library: Option<&'a str>,
    package: Option<&'a str>,
    origin: Option<&'static str>,
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<String>,
    #[serde(flatten)]
    runner: &'a Runner,
    #[serde(flatten)]
    weights: Weights,
    samples: Option<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OwnFunction {
    name: String,
    responsible: Amount,
    #[serde(skip_serializing_if = "Option::is_none")]
    responsible_before: Option<Amount>,
    #[serde(rename = "self")]
    own: Amount,
    heaviest_call: Option<String>,
    heaviest_call_total: Option<Amount>,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    line: u32,
    #[serde(flatten)]
    weights: Weights,
    samples: Option<u64>,
}

#[derive(Serialize)]
struct Node<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    qualifier: Option<&'a str>,
    kind: &'static str,
    parent: Option<u32>,
    #[serde(flatten)]
    weights: Weights,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Weights {
    total: Amount,
    #[serde(rename = "self")]
    own: Amount,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_before: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    self_before: Option<Amount>,
}

/// A number with all its digits, which a float would not keep.
struct Amount(Decimal);

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string())
            .map_err(serde::ser::Error::custom)?
            .serialize(serializer)
    }
}

pub fn write(
    profile: &Arranged,
    stacks: &StackTree,
    changes: Option<&Changes>,
    tree: &CallTree,
    is_reversed: bool,
    listing: TableOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (metric, is_comparison) = (profile.metric(), profile.is_comparison());
    let before = |sides: Sides| {
        is_comparison
            .then(|| Amount(metric.shown_amount(profile.normalization().rounded(sides.before))))
    };
    let weights = |total: Sides, own: Sides| Weights {
        total: Amount(metric.shown_amount(total.after)),
        own: Amount(metric.shown_amount(own.after)),
        total_before: before(total),
        self_before: before(own),
    };
    let has_samples = metric.samples().is_some();
    let (threads, nobody) = (Threads::of(profile), Runner::default());

    let table =
        listing.choose(function_table(profile, stacks, Some(&threads), listing.least_share), None);
    let functions = table.into_iter().map(|row| Function {
        name: row.function.name,
        qualifier: row.function.qualifier,
        library: row.function.library,
        package: stacks
            .tree
            .provenance_of(row.frame)
            .map(|it| &*it.package)
            .filter(|it| !it.is_empty()),
        origin: stacks.tree.provenance_of(row.frame).map(|it| it.origin.label()),
        file: row.frame.file.as_deref(),
        address: row.function.address.map(|address| format!("{address:#x}")),
        runner: row.thread.map_or(&nobody, |index| &threads.all[index]),
        weights: weights(row.sums.total, row.sums.own),
        samples: has_samples.then_some(row.sums.samples),
    });
    let lines = line_table(profile, stacks).into_iter().map(|((file, line), sums)| Line {
        file,
        line,
        weights: weights(sums.total, sums.own),
        samples: has_samples.then_some(sums.samples),
    });
    let own_functions = OwnCode::of(profile).functions.into_iter().map(|function| OwnFunction {
        name: function.name,
        responsible: Amount(metric.shown_amount(function.weight.after)),
        responsible_before: before(function.weight),
        own: Amount(metric.shown_amount(function.self_weight.after)),
        heaviest_call_total: function
            .heaviest_call
            .as_ref()
            .map(|it| Amount(metric.shown_amount(it.1))),
        heaviest_call: function.heaviest_call.map(|(name, _)| name),
    });
    let self_weights = tree.self_weights(is_reversed);
    let nodes = tree.parents().into_iter().enumerate().map(|(index, parent)| Node {
        name: tree.name_of(tree.frame_at(index)),
        qualifier: tree.qualifier_of(tree.frame_at(index)),
        kind: tree.frame_at(index).kind.label(),
        parent: (index > 0).then_some(parent),
        weights: match &tree.shape {
            Shape::Comparison { totals, .. } => weights(totals[index], self_weights[index]),
            _ => weights(Sides { before: 0, after: tree.nodes[index].width }, self_weights[index]),
        },
    });
    let totals = profile.sum_by_side(metric, |row| row.weight);
    let samples = profile.sum_by_side(metric, |row| row.samples.into());
    let count = |samples: u128| has_samples.then(|| samples.try_into().unwrap_or(u64::MAX));
    let comparison = changes.map(|result| {
        let Changes { noise, whole, causes, checks, .. } = result;
        let changes = causes.iter().map(|cause: &Cause| Change {
            name: cause.name(),
            qualifier: match &cause.subject {
                Subject::Function { qualifier, .. } => qualifier.as_deref(),
                _ => None,
            },
            is_function: matches!(cause.subject, Subject::Function { .. }),
            total_before: before(cause.total),
            total: Amount(metric.shown_amount(cause.total.after)),
            explained_before: before(cause.estimate.sides),
            explained: Amount(metric.shown_amount(cause.estimate.sides.after)),
            is_noise: cause.estimate.is_noise(),
            interval: interval(&cause.estimate),
            path: &cause.path,
        });
        Comparison {
            result: match result.outcome() {
                Outcome::Unchanged => "unchanged",
                Outcome::Untested => "untested",
                Outcome::Changed => "changed",
                Outcome::OverLimit => "over-limit",
            },
            is_tested: noise.has_runs(),
            limits: checks.iter().map(Limit::of).collect(),
            samples_before: count(samples.before),
            runs_before: noise.runs[0],
            runs: noise.runs[1],
            is_noise: whole.is_noise(),
            interval: interval(whole),
            changes: changes.collect(),
        }
    });
    let document = Document {
        version: VERSION,
        metric: &printable(&metric.name),
        unit: &printable(metric.unit.name()),
        total: Amount(metric.shown_amount(totals.after)),
        total_before: before(totals),
        samples: count(samples.after),
        comparison,
        selected_share: metric.stored_share().unwrap_or(1.0),
        stacks_estimated: profile.is_estimate(),
        accuracy: match metric.accuracy {
            Accuracy::AsRecorded => None,
            Accuracy::Estimate => Some("estimate"),
            Accuracy::LowerBound => Some("lower bound"),
        },
        own_functions: own_functions.collect(),
        functions: functions.collect(),
        lines: lines.collect(),
        tree: nodes.collect(),
    };
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}
