//! A metric: one quantity, summed per stack and context.

use super::index::Index;
use super::{
    Accuracy, ContextId, Decimal, SampleTime, StackId, TimedSample, Timing, Weight, append,
    next_handle,
};

/// With fewer rows than this, a metric finds them by hashing alone. There can be thousands of such
/// metrics, and an array with a place for every stack would be too much for each.
const FEW_ROWS: usize = 256;

/// What a weight measures.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// Folded text doesn't say. It is shown as samples, and merges with any other unit.
    Unstated,
    /// Time.
    Nanoseconds,
    /// Memory, or any other size.
    Bytes,
    /// A number of things, named in the plural.
    Count(String),
}

impl Unit {
    /// A number of `things`, such as `objects`.
    pub fn count(things: &str) -> Self {
        Self::Count(things.to_owned())
    }

    /// Its name in the plural.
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

/// A metric of the [`Tables`](super::Tables).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MetricId(pub(super) usize);

impl MetricId {
    /// The one that its format prefers.
    pub const FIRST: Self = Self(0);

    pub fn index(self) -> usize {
        self.0
    }
}

impl std::ops::Index<MetricId> for Vec<Metric> {
    type Output = Metric;

    fn index(&self, id: MetricId) -> &Metric {
        &self[id.0]
    }
}

impl std::ops::IndexMut<MetricId> for Vec<Metric> {
    fn index_mut(&mut self, id: MetricId) -> &mut Metric {
        &mut self[id.0]
    }
}

/// One quantity that a recording measured.
#[derive(Clone)]
pub struct Metric {
    pub name: String,
    pub unit: Unit,
    pub timing: Timing,
    pub accuracy: Accuracy,
    /// Empty unless the order is kept. Those of one thread of a trace are in the order of time.
    pub timed_samples: Vec<TimedSample>,
    /// How many decimals of an amount are sure, if it is a mean that had to be rounded.
    pub sure_decimals: Option<u8>,
    /// The amount that filters have rejected. It only ever becomes a percentage.
    left_out: f64,
    /// A weight is a count of `10^-scale` units.
    scale: u8,
    /// `None` once the sum has overflowed. Until then no sum of rows can overflow either.
    total: Option<Weight>,
    /// Whether some weight came with no number of samples.
    partly_uncounted: bool,
    rows: Vec<Row>,
    index: Option<Index<(StackId, ContextId)>>,
}

impl Metric {
    pub fn new(name: &str, unit: Unit) -> Self {
        Self {
            name: name.to_owned(),
            unit,

            timing: Timing::None,
            accuracy: Accuracy::AsRecorded,
            timed_samples: Vec::new(),

            sure_decimals: None,
            left_out: 0.0,
            scale: 0,
            total: Some(0),
            partly_uncounted: false,
            rows: Vec::new(),
            index: None,
        }
    }

    /// Adds `amount` units that rest on this many samples, or on an unknown number if 0.
    #[inline]
    pub fn add(&mut self, stack: StackId, context: ContextId, amount: Decimal, samples: u64) {
        self.hear_samples(samples);
        self.add_to_row((stack, context), (amount, samples));
    }

    /// The same, and remembers when.
    pub fn add_timed(
        &mut self,
        place: (StackId, ContextId),
        quantity: (Decimal, u64),
        when: SampleTime,
    ) {
        self.hear_samples(quantity.1);
        self.add_part(place, quantity, Some(when));
    }

    /// Hears on how many samples an amount rests, which is not known if it is 0.
    pub fn hear_samples(&mut self, samples: u64) {
        self.partly_uncounted |= samples == 0;
    }

    /// Adds a part of such an amount, which may well have none of its samples.
    pub fn add_part(
        &mut self,
        place: (StackId, ContextId),
        (amount, samples): (Decimal, u64),
        when: Option<SampleTime>,
    ) {
        let added = self.add_to_row(place, (amount, samples));
        if let Some(((row, weight), SampleTime { times, call })) = added.zip(when) {
            let (time, length) = (times.start, times.end - times.start);
            self.timed_samples.push(TimedSample { time, length, weight, samples, row, call });
        }
    }

    /// Returns the index of the row and the weight that it gained, unless the total overflowed.
    fn add_to_row(
        &mut self,
        (stack, context): (StackId, ContextId),
        (amount, samples): (Decimal, u64),
    ) -> Option<(u32, Weight)> {
        let weight = self.weight_of(amount);
        self.total = self.total.zip(weight).and_then(|(total, weight)| total.checked_add(weight));
        let weight = self.total.and(weight)?;

        let fresh = next_handle(self.rows.len());
        let key_of = |row: usize| (self.rows[row].stack, self.rows[row].context);
        let lead = |stack: StackId| if self.rows.len() < FEW_ROWS { 0 } else { stack.index() };
        let index = self.index.get_or_insert_with(|| {
            let mut index = Index::default();
            for (number, row) in (0..).zip(&self.rows) {
                index.row(lead(row.stack), (row.stack, row.context), number, key_of);
            }
            index
        });
        let index = index.row(lead(stack), (stack, context), fresh, key_of);
        match self.rows.get_mut(index as usize) {
            Some(row) => {
                row.weight += weight;
                row.samples = row.samples.saturating_add(samples);
            }
            None => {
                append(&mut self.rows, Row { stack, context, weight, samples });
                self.index.take_if(|_| self.rows.len() == FEW_ROWS);
            }
        }
        Some((index, weight))
    }

    /// `amount` in this metric's steps, which become finer if they have to.
    fn weight_of(&mut self, amount: Decimal) -> Option<Weight> {
        if amount.scale > self.scale {
            self.multiply(Decimal { digits: power_of_ten(amount.scale - self.scale), scale: 0 });
            self.scale = amount.scale;
        }
        match self.scale - amount.scale {
            0 => Some(amount.digits),
            finer => amount.digits.checked_mul(power_of_ten(finer)),
        }
    }

    /// Hears of an amount that a filter has rejected.
    pub fn leave_out(&mut self, amount: Decimal) {
        self.left_out += amount.to_f64();
    }

    /// Hears how much there was before any filter.
    pub fn set_recorded_total(&mut self, amount: Decimal) {
        self.left_out = (amount.to_f64() - self.amount(self.total()).to_f64()).max(0.0);
    }

    /// Adds the rows of `other` to which `place` gives a place, and leaves out the rest.
    pub fn add_all(
        &mut self,
        other: &Self,
        mut place: impl FnMut(&Row) -> Option<(StackId, ContextId)>,
    ) {
        let Self {
            name: _,
            unit: _,
            timing,
            accuracy,
            timed_samples,
            sure_decimals,
            left_out,
            scale,
            total,
            partly_uncounted,
            rows,
            index: _,
        } = other;
        self.timing = if self.is_unused() { *timing } else { self.timing.min(*timing) };
        let mut moved = Vec::new();
        for row in rows {
            let amount = other.amount(row.weight);
            let place = place(row);
            let added = place.and_then(|place| self.add_to_row(place, (amount, row.samples)));
            if place.is_none() {
                self.leave_out(amount);
            }
            if !timed_samples.is_empty() {
                moved.push(added.map(|(row, _)| row));
            }
        }
        let finer = power_of_ten(self.scale.saturating_sub(*scale));
        self.timed_samples.extend(timed_samples.iter().filter_map(|&timed| {
            Some(TimedSample {
                row: moved[timed.row as usize]?,
                weight: timed.weight * finer,
                ..timed
            })
        }));
        self.left_out += left_out;
        self.accuracy = self.accuracy.max(*accuracy);
        self.sure_decimals = self.sure_decimals.or(*sure_decimals);
        self.partly_uncounted |= partly_uncounted;
        self.total = total.and(self.total);
    }

    /// The same for rows that are known to be new, which need no lookup. It takes the long way unless
    /// both have only sums, in the same steps.
    pub(super) fn append(&mut self, mut other: Self, place: impl Fn(&Row) -> (StackId, ContextId)) {
        let sum = self.total.zip(other.total).and_then(|(one, other)| one.checked_add(other));
        let mut rows = Vec::new();
        if self.scale == other.scale && other.timed_samples.is_empty() && sum.is_some() {
            // Only the empty stack is the same in both.
            rows = other.rows.extract_if(.., |row| row.stack != StackId::EMPTY).collect();
        }
        self.add_all(&other, |row| Some(place(row)));
        if !rows.is_empty() {
            (self.total, self.index) = (sum, None);
        }
        self.rows.extend(rows.into_iter().map(|row| {
            let (stack, context) = place(&row);
            Row { stack, context, ..row }
        }));
    }

    /// Gives each row the place that `place` chooses, and leaves out those that get none.
    pub fn rearrange(&mut self, place: impl FnMut(&Row) -> Option<(StackId, ContextId)>) {
        let mut moved = self.emptied();
        moved.add_all(self, place);
        *self = moved;
    }

    /// Moves the rows that pass a test to a metric of their own. They don't count as left out.
    pub fn split_off(&mut self, test: impl Fn(&Row) -> bool) -> Self {
        let (mut moved, left_out) = (self.emptied(), self.left_out);
        moved.add_all(self, |row| test(row).then_some((row.stack, row.context)));
        self.rearrange(|row| (!test(row)).then_some((row.stack, row.context)));
        (moved.left_out, self.left_out) = (0.0, left_out);
        moved
    }

    /// Multiplies every weight.
    fn multiply(&mut self, factor: Decimal) {
        self.total = self
            .total
            .and_then(|total| total.checked_mul(factor.digits))
            .filter(|_| u32::from(self.scale + factor.scale) <= Weight::MAX.ilog10());
        if self.total.is_some() {
            self.rows.iter_mut().for_each(|row| row.weight *= factor.digits);
            self.timed_samples.iter_mut().for_each(|timed| timed.weight *= factor.digits);
            self.scale += factor.scale;
        }
    }

    /// Multiplies every amount.
    pub fn scale_by(&mut self, factor: Decimal) {
        self.multiply(factor);
        self.left_out *= factor.to_f64();
    }

    /// Divides each row by its number of runs, which is one of `counts`. It loses the order of samples.
    pub fn average(&mut self, counts: [usize; 2], count_of: impl Fn(&Row) -> usize) {
        // A browser adds up this many digits exactly.
        const DIGITS: u32 = 15;
        let is_exact = |decimals: &u8| {
            counts.iter().all(|&count| power_of_ten(*decimals).is_multiple_of(count as Weight))
        };
        let room = DIGITS.saturating_sub(self.total().max(1).ilog10() + 1) as u8;
        let exact = (0..=2).find(is_exact);
        let decimals = exact.unwrap_or(room.min(9));
        self.sure_decimals =
            exact.is_none().then(|| self.scale + decimals.saturating_sub(4).min(2));
        let before = self.amount(self.total()).to_f64();
        self.multiply(Decimal { digits: power_of_ten(decimals), scale: decimals });
        for row in &mut self.rows {
            let count = count_of(row) as Weight;
            row.weight = (row.weight + count / 2) / count;
        }
        self.total = self.total.map(|_| self.rows.iter().map(|row| row.weight).sum());
        self.left_out *= self.amount(self.total()).to_f64() / before.max(f64::MIN_POSITIVE);
        self.timed_samples = Vec::new();
    }

    /// The same as [`Self::amount`], with only the decimals that are sure.
    pub fn shown_amount(&self, weight: Weight) -> Decimal {
        self.amount(weight).rounded(self.sure_decimals.unwrap_or(u8::MAX))
    }

    /// The share of all that was recorded which filters have left, unless that is everything.
    pub fn selected_share(&self) -> Option<f64> {
        let selected = self.amount(self.total()).to_f64();
        (self.left_out > 0.0).then(|| selected / (selected + self.left_out))
    }

    /// The same to nine digits, as the rest depend on the chance order of the sums.
    pub fn stored_share(&self) -> Option<f64> {
        // Rounded up to 1, it would say that nothing was left out.
        format!("{:.8e}", self.selected_share()?.min(0.999_999_999)).parse().ok()
    }

    /// Whether its input doesn't say what it measures, so that it may be any other metric.
    pub fn is_nameless(&self) -> bool {
        self.unit == Unit::Unstated && matches!(&*self.name, "samples" | "weight")
    }

    /// Whether it has never been given anything, not even to leave out.
    pub fn is_unused(&self) -> bool {
        self.rows.is_empty() && self.left_out == 0.0
    }

    /// Whether it has a timed sample for all of its weight.
    pub fn has_order(&self) -> bool {
        let ordered = || self.timed_samples.iter().map(|timed| timed.weight).sum::<Weight>();
        self.timing != Timing::None && !self.timed_samples.is_empty() && ordered() == self.total()
    }

    /// A metric of the same name and unit with nothing in it.
    pub fn emptied(&self) -> Self {
        Self {
            partly_uncounted: self.partly_uncounted,
            accuracy: self.accuracy,
            ..Self::new(&self.name, self.unit.clone())
        }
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

        for row in &self.rows {
            counted.add_to_row((row.stack, row.context), (row.samples.into(), row.samples));
        }
        counted.timing = self.timing.min(Timing::Sampled);
        counted.left_out =
            self.selected_share().map_or(0.0, |share| counted.total() as f64 * (1.0 / share - 1.0));
        // Rows keep their places, and what lasts counts where it starts.
        let count =
            |timed: &TimedSample| TimedSample { weight: timed.samples.into(), length: 0, ..*timed };
        counted.timed_samples.extend(self.timed_samples.iter().map(count));
        Some(counted)
    }

    /// Gives each row the stack that `place` chooses, which is another for each row of one context.
    pub fn move_apart(&mut self, mut place: impl FnMut(&Row) -> StackId) {
        self.rows.iter_mut().for_each(|row| row.stack = place(row));
        self.shrink();
    }

    /// Frees the index until it is needed again.
    pub fn shrink(&mut self) {
        self.index = None;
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

    /// The weight that comes closest to an amount from below, unless that is too large.
    pub fn nearest_weight(&self, amount: Decimal) -> Option<Weight> {
        match self.scale.checked_sub(amount.scale) {
            Some(finer) => amount.digits.checked_mul(power_of_ten(finer)),
            None => Some(amount.digits / power_of_ten(amount.scale - self.scale)),
        }
    }

    /// A weight of this metric as a number of its units.
    pub fn amount(&self, weight: Weight) -> Decimal {
        Decimal { digits: weight, scale: self.scale }
    }
}

fn power_of_ten(exponent: u8) -> Weight {
    Weight::pow(10, exponent.into())
}
