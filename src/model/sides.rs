//! The two sides of a comparison. A baseline's samples share the tables of the profile, and only
//! their contexts tell them apart, so every transform treats both alike.

use super::{Context, ContextId, Metric, Row, Tables, Weight};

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

impl Tables {
    /// Whether some of its samples are those of a baseline.
    pub fn is_comparison(&self) -> bool {
        self.contexts.iter().any(|context| context.is_baseline)
    }

    /// A row's weight on its own side. Without a baseline, all is `after`.
    pub fn sides_of(&self, row: &Row) -> Sides {
        match self.contexts[row.context].is_baseline {
            true => Sides { before: row.weight, after: 0 },
            false => Sides { before: 0, after: row.weight },
        }
    }

    /// The sum on each side of what `quantity` gives for the rows of a metric.
    pub fn sum_by_side(&self, metric: &Metric, quantity: fn(&Row) -> Weight) -> Sides {
        let mut sum = Sides::default();
        for row in metric.rows() {
            sum += self.sides_of(&Row { weight: quantity(row), ..*row });
        }
        sum
    }

    /// The context on the earlier side that is otherwise the same as `context`.
    pub fn in_baseline(&mut self, context: ContextId) -> ContextId {
        self.contexts.intern(Context { is_baseline: true, ..self.contexts[context] })
    }
}
