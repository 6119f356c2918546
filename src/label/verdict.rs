//! The result of a comparison in words, as every output and the command's messages give it.

use serde::Serialize;

use super::values::{Measure, number, share};
use crate::compare::{Cause, Changes, Check, Estimate, Evidence, Noise, Status, Subject};
use crate::model::{Sides, Weight};
use crate::names::printable;
use crate::transform::Arranged;

/// How many causes a caption names.
const CAPTIONED: usize = 3;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// The limits that were not met.
    pub limits: Vec<UnmetLimit>,
    /// Whether there are runs to test the differences by.
    pub is_tested: bool,
    /// The totals, and how they have changed.
    pub whole: String,
    /// The causes beyond noise, in their order.
    pub causes: Vec<Finding>,
    /// What is said in their place if there are none.
    pub none: &'static str,
    /// What noise was judged by.
    pub basis: String,
    /// The limits that were not met and the first causes, in one line.
    pub caption: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UnmetLimit {
    pub heading: &'static str,
    pub text: String,
    /// Whether it fails the build.
    pub is_exceeded: bool,
    #[serde(skip)]
    is_total: bool,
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
            false => format!(": {}", describe(whole, noise)),
        };
        let size = |cause: &Cause| noise.difference(cause.estimate.sides).abs();
        let largest = changes.beyond_noise().map(size).fold(0.0, f64::max);
        let causes = changes.beyond_noise().map(|cause| Finding {
            size: size(cause) / largest,
            ..Finding::of(cause, noise, measure)
        });
        let limits = changes.checks.iter().filter_map(|check| UnmetLimit::of(check, noise));
        let verdict = Self {
            caption: String::new(),
            limits: limits.collect(),
            is_tested: noise.has_runs(),
            whole: format!(
                "{}: before {before}, after {after}{change}",
                printable(&profile.metric().name)
            ),
            causes: causes.collect(),
            none: match changes.has_difference() {
                true => "no single function stands out as the cause",
                false if noise.is_known() => "no change beyond noise",
                false => "no change",
            },
            basis: basis(noise),
        };
        Self { caption: verdict.summary(), ..verdict }
    }

    /// What stands over the causes.
    pub fn heading(&self) -> &'static str {
        if self.is_tested { "Cause" } else { "Untested difference" }
    }

    /// A sentence for each limit that fails the build.
    pub fn breaches(&self) -> Vec<String> {
        let grown = self.causes.iter().find(|cause| cause.has_grown);
        let role = if self.is_tested { "the cause is" } else { "the largest increase is" };
        let sentence = |limit: &UnmetLimit| match grown.filter(|_| limit.is_total) {
            Some(Finding { label, growth, difference, .. }) => {
                format!("{}; {role} {label} {growth} ({difference})", limit.text)
            }
            None => limit.text.clone(),
        };
        self.limits.iter().filter(|limit| limit.is_exceeded).map(sentence).collect()
    }

    fn summary(&self) -> String {
        // What is spread over many functions tells the reader least, however large it is.
        let (functions, others): (Vec<_>, Vec<_>) =
            self.causes.iter().partition(|it| it.is_function);
        let named = functions.into_iter().chain(others).take(CAPTIONED).map(|it| {
            format!("{} {} ({})", super::fitting::cut(&it.label, 60), it.growth, it.difference)
        });
        let more = self
            .causes
            .len()
            .checked_sub(CAPTIONED)
            .filter(|&count| count > 0)
            .map(|count| format!("{count} more"));
        let causes = match Vec::from_iter(named.chain(more)).join(" · ") {
            causes if causes.is_empty() => self.none.to_owned(),
            causes if self.is_tested => causes,
            causes => format!("untested: {causes}"),
        };
        let limits = self.limits.iter().map(UnmetLimit::sentence);
        Vec::from_iter(limits.chain([causes])).join(" · ")
    }
}

impl UnmetLimit {
    fn of(Check { limit, estimate, status }: &Check, noise: &Noise) -> Option<Self> {
        let (heading, relation) = match status {
            Status::Met => return None,
            Status::Inconclusive => ("Inconclusive", "so the runs vary too much to check"),
            Status::Exceeded if limit.share < 0.0 => ("Short of the required gain", "past"),
            Status::Exceeded => ("Over the limit", "past"),
        };
        let text = format!(
            "{}: {}, {relation} the limit of {}{}%",
            limit.pattern.as_deref().map_or("the total".into(), printable),
            describe(estimate, noise),
            if limit.share < 0.0 { "−" } else { "" },
            number(limit.share.abs() * 100.0, 4)
        );
        let (is_exceeded, is_total) = (*status == Status::Exceeded, limit.pattern.is_none());
        Some(Self { heading, text, is_exceeded, is_total })
    }

    pub fn sentence(&self) -> String {
        format!("{}: {}", self.heading, self.text)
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
            growth: growth(&cause.estimate, noise),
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

fn growth(estimate: &Estimate, noise: &Noise) -> String {
    match estimate.sides {
        _ if estimate.growth == 0.0 => "no change".to_owned(),
        Sides { before: 0, .. } => "new".to_owned(),
        Sides { after: 0, .. } => "gone".to_owned(),
        // With no noise to blur it, it has the digits that a tooltip gives.
        _ if !noise.is_known() => format!(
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
fn describe(estimate: &Estimate, noise: &Noise) -> String {
    let interval =
        Some(interval(estimate)).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
    let doubt = match estimate.evidence {
        Evidence::Noise if estimate.growth != 0.0 => ", within noise",
        Evidence::Untested => ", untested",
        _ => "",
    };
    format!("{}{}{doubt}", growth(estimate, noise), interval.unwrap_or_default())
}

fn basis(noise: &Noise) -> String {
    let runs = |count| if count == 1 { "1 run".to_owned() } else { format!("{count} runs") };
    match noise.runs {
        [1, 1] => "one run a side cannot show significance".to_owned(),
        [before, after] => format!("means of {} before and {after} after", runs(before)),
    }
}
