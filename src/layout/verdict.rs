//! The ranking of a comparison in words, as its picture, table, report and Markdown all give it.

use serde::Serialize;

use super::values::{Measure, number, share};
use crate::compare::{Cause, Changes, Estimate, Noise, Subject};
use crate::model::{Sides, Weight};
use crate::names::printable;
use crate::transform::Arranged;

/// How many causes a caption names.
const CAPTIONED: usize = 3;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// The totals, and how they have changed.
    pub whole: String,
    /// The causes beyond noise, in their order.
    pub causes: Vec<Finding>,
    /// What is said in their place if there are none.
    pub none: &'static str,
    /// What noise was judged by.
    pub basis: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub label: String,
    pub is_function: bool,
    /// What there is to add to its label, if anything.
    pub remark: &'static str,
    pub has_grown: bool,
    pub growth: String,
    pub interval: String,
    pub difference: String,
    pub before: String,
    pub after: String,
    /// Its difference as a share of the largest.
    pub size: f64,
    pub path: Vec<String>,
    /// Functions, and the difference of their self weight.
    pub inside: Vec<(String, String)>,
}

impl Verdict {
    pub fn of(profile: &Arranged, changes: &Changes, measure: &Measure) -> Self {
        let Changes { noise, whole, .. } = changes;
        let [before, after] =
            [whole.sides.before, whole.sides.after].map(|weight| measure.format(weight));
        let change = match profile.normalization().is_applied() {
            true => format!("; before is scaled by {:.3}", profile.normalization().factor()),
            false => format!(": {}", describe(whole, noise.is_known() && whole.is_noise())),
        };
        let size = |cause: &Cause| noise.difference(cause.estimate.sides).abs();
        let largest = changes.beyond_noise().map(size).fold(0.0, f64::max);
        let causes = changes.beyond_noise().map(|cause| Finding {
            size: size(cause) / largest,
            ..Finding::of(cause, noise, measure)
        });
        Self {
            whole: format!(
                "{}: before {before}, after {after}{change}",
                printable(&profile.metric().name)
            ),
            causes: causes.collect(),
            none: if noise.is_known() { "no change beyond noise" } else { "no change" },
            basis: basis(noise),
        }
    }

    /// The first causes in one line.
    pub fn caption(&self) -> String {
        let named = self.causes.iter().take(CAPTIONED).map(|it| {
            format!("{} {} ({})", super::label::cut(&it.label, 60), it.growth, it.difference)
        });
        let more = self
            .causes
            .len()
            .checked_sub(CAPTIONED)
            .filter(|&count| count > 0)
            .map(|count| format!("{count} more"));
        match Vec::from_iter(named.chain(more)) {
            parts if parts.is_empty() => self.none.to_owned(),
            parts => parts.join(" · "),
        }
    }
}

impl Finding {
    fn of(cause: &Cause, noise: &Noise, measure: &Measure) -> Self {
        let difference = |sides: Sides| {
            let difference = noise.difference(sides);
            format!("{}{}", sign(difference), measure.format(difference.abs().round() as Weight))
        };
        let (label, remark) = match &cause.subject {
            Subject::Function { name, qualifier } => (
                qualifier
                    .as_ref()
                    .map_or(name.clone(), |qualifier| format!("{name} ({qualifier})")),
                if cause.total == cause.estimate.sides {
                    ""
                } else {
                    "apart from the other causes"
                },
            ),
            Subject::WholeRun => {
                ("the whole run".to_owned(), "no function's share changed beyond noise")
            }
            Subject::Rest => ("all the rest".to_owned(), "spread over many functions"),
        };
        let sides = cause.estimate.sides;
        let is_itself = matches!(&cause.inside[..], [(only, _)] if *only == label);
        let inside = cause
            .inside
            .iter()
            .filter(|_| !is_itself)
            .map(|(label, sides)| (label.clone(), difference(*sides)));
        Self {
            inside: inside.collect(),
            label,
            is_function: matches!(cause.subject, Subject::Function { .. }),
            remark,
            has_grown: cause.estimate.growth > 0.0,
            growth: growth(&cause.estimate),
            interval: interval(&cause.estimate),
            difference: difference(sides),
            before: measure.format_bare(noise.scaled(sides)[0].round() as Weight),
            after: measure.format_bare(sides.after),
            size: 1.0,
            path: cause.path.clone(),
        }
    }

    /// Its callers, without the middle of a long path.
    pub fn short_path(&self) -> Vec<&str> {
        const KEPT: [usize; 2] = [2, 4];
        let mut path = Vec::from_iter(self.path.iter().map(String::as_str));
        if path.len() > KEPT[0] + KEPT[1] + 1 {
            path.splice(KEPT[0]..path.len() - KEPT[1], ["…"]);
        }
        path
    }
}

fn sign(number: f64) -> char {
    if number < 0.0 { '−' } else { '+' }
}

/// A change has too much noise for more digits than these.
pub fn signed_percent(share: f64) -> String {
    let percent = share.abs() * 100.0;
    let decimals = match percent {
        ..1.0 => 2,
        ..10.0 | 99.0..100.0 => 1,
        _ => 0,
    };
    // Only what is gone has lost everything.
    let percent = if share < 0.0 { percent.min(99.9) } else { percent };
    format!("{}{}%", sign(share), number(percent, decimals))
}

fn growth(estimate: &Estimate) -> String {
    match estimate.sides {
        _ if estimate.growth == 0.0 => "no change".to_owned(),
        Sides { before: 0, .. } => "new".to_owned(),
        Sides { after: 0, .. } => "gone".to_owned(),
        // With no noise to blur it, it has the digits that a tooltip gives.
        _ if estimate.interval.is_none() => format!(
            "{}{}",
            sign(estimate.growth),
            share(estimate.growth.abs()).trim_start_matches('>')
        ),
        _ => signed_percent(estimate.growth),
    }
}

fn interval(estimate: &Estimate) -> String {
    let ends = estimate.interval.map(|(low, high)| [low, high].map(signed_percent).join(" to "));
    ends.unwrap_or_default()
}

/// `+12% (+3% to +22%)`
pub fn describe(estimate: &Estimate, is_noise: bool) -> String {
    let interval =
        Some(interval(estimate)).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
    let noise = if is_noise && estimate.growth != 0.0 { ", within noise" } else { "" };
    format!("{}{}{noise}", growth(estimate), interval.unwrap_or_default())
}

fn basis(noise: &Noise) -> String {
    let runs = |count| if count == 1 { "1 run".to_owned() } else { format!("{count} runs") };
    match noise.runs {
        [1, 1] if noise.has_samples => "one run a side, so run-to-run noise is unknown".to_owned(),
        [1, 1] => "one run a side and no sample counts, so noise is unknown".to_owned(),
        [before, after] => format!("means of {} before and {after} after", runs(before)),
    }
}
