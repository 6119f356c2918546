//! The line under the title: the total and what it rests on, then whatever else a reader has to know.

use super::values::{Measure, percent, share};
use super::verdict::Verdict;
use crate::model::{Recording, Sides, Unit, Weight};
use crate::names::printable;
use crate::transform::Arranged;
use crate::tree::{CallTree, Shape, Widths};

/// `measure` is that of the shown metric.
pub fn notes(
    tree: &CallTree,
    profile: &Arranged,
    verdict: Option<&Verdict>,
    measure: &Measure,
) -> Vec<String> {
    let metric = profile.metric();
    let name = match metric.unit.name().starts_with(&metric.name) {
        true => String::new(),
        false => format!(" ({})", printable(&metric.name)),
    };
    let total = format!("{}{name}", measure.format(metric.total()));
    let samples = metric
        .samples()
        .filter(|_| measure.unit.name() != "samples")
        .map(|samples| Measure::whole(Unit::count("samples")).format(samples.into()));
    let mut notes = match &tree.shape {
        Shape::Comparison { totals, shown, gone, .. } => verdict
            .map_or(Vec::new(), |verdict| comparison(verdict, totals[0].before, *gone, *shown)),
        Shape::Chart { is_timed: false, .. } => {
            vec![total, "the last line is at the left".to_owned()]
        }
        Shape::Merged if tree.total() > metric.total() => {
            vec![format!("{total} out of {}", measure.format(tree.total()))]
        }
        _ => [total].into_iter().chain(samples).collect(),
    };
    if let ([_, runs @ (2..)], None) = (Recording::count_runs(&profile.recordings), verdict) {
        notes.push(format!("the mean of {runs} runs"));
    }
    notes.extend(metric.accuracy.caveat().map(str::to_owned));
    if profile.is_estimate() {
        notes.push("stacks estimated from a call graph".to_owned());
    }
    notes.extend(metric.selected_share().map(|part| format!("{} of the profile", share(part))));
    notes.extend(profile.idle.map(|idle| {
        let measure =
            Measure { step: crate::model::Decimal { digits: 1, ..idle }, ..measure.clone() };
        format!("{} idle, left out", measure.format(idle.digits))
    }));
    notes.extend(tree.omitted().map(|omitted| {
        format!(
            "the lightest calls are omitted from {} of the weight",
            percent(omitted, tree.whole())
        )
    }));
    notes
}

fn comparison(verdict: &Verdict, before: Weight, gone: Weight, shown: Widths) -> Vec<String> {
    let gone = (gone > 0)
        .then(|| format!("{} of before is in stacks that are gone", percent(gone, before)));
    let widths = match shown {
        Widths::Before => Some("widths are from before"),
        Widths::Both => Some("widths are before plus after"),
        _ => None,
    };
    [verdict.whole.clone(), verdict.basis.clone()]
        .into_iter()
        .chain(gone)
        .chain(widths.map(str::to_owned))
        .collect()
}

pub fn highlight(tree: &CallTree, matches: &[usize], pattern: &str) -> String {
    let share = match &tree.shape {
        Shape::Comparison { totals, .. } => {
            let mut sum = Sides::default();
            matches.iter().for_each(|&index| sum += totals[index]);
            format!(
                "{} of before, {} of after",
                percent(sum.before, totals[0].before),
                percent(sum.after, totals[0].after)
            )
        }
        _ => percent(matches.iter().map(|&index| tree.nodes[index].width).sum(), tree.whole()),
    };
    let bound = if tree.omitted().is_some() { "at least " } else { "" };
    format!("{} matches {bound}{share}", printable(pattern))
}
