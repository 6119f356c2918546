//! The line under the title: the total and what it rests on, then whatever else a reader has to know.

use super::change::Yardstick;
use super::look::Look;
use super::values::{Measure, percent, share};
use crate::model::{Sides, Unit, Weight};
use crate::names::printable;
use crate::transform::Arranged;
use crate::tree::{CallTree, Shape, Side};

/// `measure` is that of the shown metric.
pub fn notes(tree: &CallTree, profile: &Arranged, measure: &Measure) -> Vec<String> {
    let metric = profile.metric();
    let name = match metric.unit.name().starts_with(&metric.name) {
        true => String::new(),
        false => format!(" ({})", printable(&metric.name)),
    };
    let total = format!("{}{name}", measure.format(metric.total()));
    let samples = metric.samples().filter(|_| measure.unit.name() != "samples").map(|samples| {
        Measure { unit: Unit::count("samples"), step: 1.into() }.format(samples.into())
    });
    let mut notes = match &tree.shape {
        Shape::Comparison { totals, shown, gone, .. } => {
            comparison(Yardstick::of(profile), totals[0], *gone, *shown, measure, &name)
        }
        Shape::Chart { is_timed: false, .. } => {
            vec![total, "the last line is at the left".to_owned()]
        }
        Shape::Merged if tree.total() > metric.total() => {
            vec![format!("{total} out of {}", measure.format(tree.total()))]
        }
        _ => [total].into_iter().chain(samples).collect(),
    };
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

fn comparison(
    yardstick: Yardstick,
    totals: Sides,
    gone: Weight,
    shown: Side,
    measure: &Measure,
    metric: &str,
) -> Vec<String> {
    let Sides { before, after } = totals;
    let mut change =
        format!("before {}, after {}{metric}", measure.format(before), measure.format(after));
    change += &match yardstick.factor {
        1.0 => format!(": {}", yardstick.describe(totals)),
        factor => format!("; before is scaled by {factor:.3}"),
    };
    let gone = (gone > 0)
        .then(|| format!("{} of before is in stacks that are gone", percent(gone, before)));
    let widths = (shown == Side::Before).then(|| "widths are from before".to_owned());
    [change].into_iter().chain(gone).chain(widths).collect()
}

pub fn highlight(tree: &CallTree, looks: &[Look], pattern: &str) -> String {
    let (mut matched, mut index) = (0, 0);
    while let Some(node) = tree.nodes.get(index) {
        // A match inside another is already counted.
        let is_match = looks[node.frame as usize].highlighted && !tree.is_backdrop(index);
        matched += if is_match { node.width } else { 0 };
        index = if is_match { node.end as usize } else { index + 1 };
    }
    let bound = if tree.omitted().is_some() { "at least " } else { "" };
    format!("{} matches {bound}{}", printable(pattern), percent(matched, tree.whole()))
}
