//! The two sides of a comparison. A baseline's samples share the tables of the profile, and only
//! their contexts tell them apart, so every transform treats both alike.

use super::{Context, ContextId, Contexts, Metric, Profile, Row, Weight};
use crate::error::Warning;

/// One weight in the baseline, and in the profile that is compared with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides {
    pub before: Weight,
    pub after: Weight,
}

impl Sides {
    pub fn sum(self) -> Weight {
        self.before + self.after
    }
}

impl std::ops::AddAssign for Sides {
    fn add_assign(&mut self, other: Self) {
        self.before += other.before;
        self.after += other.after;
    }
}

impl std::ops::SubAssign for Sides {
    fn sub_assign(&mut self, other: Self) {
        self.before -= other.before;
        self.after -= other.after;
    }
}

impl Profile {
    /// Whether some of its samples are those of a baseline.
    pub(crate) fn is_comparison(&self) -> bool {
        self.contexts.iter().any(|context| context.is_baseline)
    }

    /// Makes this no comparison if only metrics that are not drawn have a baseline, and leaves
    /// those out. In a profile of how a heap has changed, only the bytes in use can be negative.
    pub(crate) fn drop_other_comparisons(&mut self) {
        let compares = |contexts: &Contexts, metric: &Metric| {
            metric.rows().iter().any(|row| contexts[row.context].is_baseline)
        };
        if !self.is_comparison() || compares(&self.contexts, self.metric()) {
            return;
        }
        let others = self.metrics.iter().filter(|metric| compares(&self.contexts, metric));
        let others = Vec::from_iter(others.map(|metric| metric.name.as_str())).join(", ");
        if others.is_empty() {
            return;
        }
        let message = format!("negative weights make a comparison of {others}, which is left out");
        self.warnings.push(Warning::advice(message).with_hint("--metric NAME chooses it"));
        let old = std::mem::take(&mut self.contexts);
        self.metrics.retain(|metric| !compares(&old, metric));
        for metric in &mut self.metrics {
            metric.rearrange(|row| Some((row.stack, self.contexts.intern(old[row.context]))));
        }
    }

    /// A row's weight on its own side. Without a baseline, all is `after`.
    pub(crate) fn sides_of(&self, row: &Row) -> Sides {
        match self.contexts[row.context].is_baseline {
            true => Sides { before: row.weight, after: 0 },
            false => Sides { before: 0, after: row.weight },
        }
    }

    /// The sum on each side of what `quantity` gives for the rows of a metric.
    pub(crate) fn sum_by_side(&self, metric: &Metric, quantity: fn(&Row) -> Weight) -> Sides {
        let mut sum = Sides::default();
        for row in metric.rows() {
            sum += self.sides_of(&Row { weight: quantity(row), ..*row });
        }
        sum
    }

    /// The context on the earlier side that is otherwise the same as `context`.
    pub(crate) fn in_baseline(&mut self, context: ContextId) -> ContextId {
        self.contexts.intern(Context { is_baseline: true, ..self.contexts[context] })
    }
}

impl Metric {
    /// What the weights of the baseline are multiplied by before they are shown.
    pub fn baseline_factor(&self) -> f64 {
        self.normalized.map_or(1.0, |totals| totals.after as f64 / totals.before as f64)
    }

    /// A weight of the baseline times that, to the nearest step.
    pub fn scaled_baseline(&self, weight: Weight) -> Weight {
        match self.normalized {
            Some(_) => (weight as f64 * self.baseline_factor()).round() as Weight,
            None => weight,
        }
    }
}
