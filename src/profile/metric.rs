//! A metric: one quantity, summed per stack and context.

use super::index::Index;
use super::{ContextId, Decimal, StackId, Weight, next_handle};
use crate::error::Warning;

/// What a weight measures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Folded text doesn't say. It is shown as samples, and merges with any other unit.
    Unstated,
    Nanoseconds,
    Bytes,
    /// A number of things, named in the plural.
    Count(String),
}

impl Unit {
    pub fn count(things: &str) -> Self {
        Self::Count(things.to_owned())
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Unstated => "samples",
            Self::Nanoseconds => "nanoseconds",
            Self::Bytes => "bytes",
            Self::Count(things) => things,
        }
    }
}

/// The sum of all the samples that have one stack and one context.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub stack: StackId,
    pub context: ContextId,
    pub weight: Weight,
    /// How many samples the weight rests on, or 0 if the input doesn't say.
    pub samples: u64,
}

/// One quantity that a recording measured.
#[derive(Clone)]
pub struct Metric {
    pub name: String,
    pub unit: Unit,
    /// What to tell someone who draws this metric, and nobody else.
    pub advice: Vec<Warning>,
    /// A weight is a count of `10^-scale` units.
    scale: u8,
    /// `None` once the sum has overflowed. Until then no sum of rows can overflow either.
    total: Option<Weight>,
    /// Whether some weight came with no number of samples.
    partly_uncounted: bool,
    rows: Vec<Row>,
    index: Index<(StackId, ContextId)>,
}

impl Metric {
    pub fn new(name: &str, unit: Unit) -> Self {
        Self {
            name: name.to_owned(),
            unit,
            advice: Vec::new(),
            scale: 0,
            total: Some(0),
            partly_uncounted: false,
            rows: Vec::new(),
            index: Index::default(),
        }
    }

    /// Adds `amount` units that rest on this many samples, or on an unknown number if 0.
    pub fn add(&mut self, stack: StackId, context: ContextId, amount: Decimal, samples: u64) {
        self.partly_uncounted |= samples == 0;
        if amount.scale > self.scale {
            self.multiply(Decimal { digits: power_of_ten(amount.scale - self.scale), scale: 0 });
            self.scale = amount.scale;
        }
        let weight = match self.scale - amount.scale {
            0 => Some(amount.digits),
            finer => amount.digits.checked_mul(power_of_ten(finer)),
        };
        self.total = self.total.zip(weight).and_then(|(total, weight)| total.checked_add(weight));
        let Some(weight) = self.total.and(weight) else { return };

        let fresh = next_handle(self.rows.len());
        let key_of = |row: usize| (self.rows[row].stack, self.rows[row].context);
        let row = self.index.row(stack.index(), (stack, context), fresh, key_of);
        match self.rows.get_mut(row as usize) {
            Some(row) => {
                row.weight += weight;
                row.samples = row.samples.saturating_add(samples);
            }
            None => self.rows.push(Row { stack, context, weight, samples }),
        }
    }

    /// Adds all of `other`, with its handles translated by `place`.
    pub fn add_all(&mut self, other: &Self, mut place: impl FnMut(&Row) -> (StackId, ContextId)) {
        for row in &other.rows {
            let (stack, context) = place(row);
            self.add(stack, context, other.amount(row.weight), row.samples);
        }
        self.partly_uncounted |= other.partly_uncounted;
        self.total = other.total.and(self.total);
    }

    /// Multiplies every weight.
    pub fn multiply(&mut self, factor: Decimal) {
        self.total = self.total.and_then(|total| total.checked_mul(factor.digits));
        if self.total.is_some() {
            self.rows.iter_mut().for_each(|row| row.weight *= factor.digits);
            self.scale += factor.scale;
        }
    }

    /// A metric of the same name and unit with nothing in it.
    pub fn emptied(&self) -> Self {
        Self { partly_uncounted: self.partly_uncounted, ..Self::new(&self.name, self.unit.clone()) }
    }

    /// The weight of the stacks that `counts` accepts.
    pub fn weight_where(&self, counts: impl Fn(StackId) -> bool) -> Weight {
        self.rows.iter().filter(|row| counts(row.stack)).map(|row| row.weight).sum()
    }

    /// The same as a percentage of the total.
    pub fn percent_where(&self, counts: impl Fn(StackId) -> bool) -> f64 {
        self.weight_where(counts) as f64 / self.total() as f64 * 100.0
    }

    /// The metric that counts this one's samples, if their number is known.
    pub fn counted(&self) -> Option<Self> {
        self.samples()?;
        let mut counted = Self::new("samples", Unit::count("samples"));
        counted.advice.clone_from(&self.advice);
        for row in &self.rows {
            counted.add(row.stack, row.context, row.samples.into(), row.samples);
        }
        Some(counted)
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn has_overflowed(&self) -> bool {
        self.total.is_none()
    }

    /// The sum of all rows. Reading refuses a profile in which it has overflowed.
    pub fn total(&self) -> Weight {
        self.total.unwrap_or(Weight::MAX)
    }

    /// The number of samples behind the total, if it is known.
    pub fn samples(&self) -> Option<u64> {
        let sum = || self.rows.iter().fold(0, |sum: u64, row| sum.saturating_add(row.samples));
        (!self.partly_uncounted).then(sum)
    }

    /// A weight of this metric as a number of its units.
    pub fn amount(&self, weight: Weight) -> Decimal {
        Decimal { digits: weight, scale: self.scale }
    }
}

fn power_of_ten(exponent: u8) -> Weight {
    Weight::pow(10, exponent.into())
}
