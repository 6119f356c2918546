//! Whether a weight has changed by more than chance would change it.
//!
//! With several runs, this is Welch's test on the logarithms of the weights. With one on each side,
//! all that is known is the noise of sampling, which is that of a Poisson count. That can rule a
//! change out, but never establish one.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::model::{Recording, Row, Sides, Weight};
use crate::transform::Arranged;

/// The chance of a false alarm that is accepted, and that of an interval missing its value.
pub const SIGNIFICANCE: f64 = 0.05;

/// Beyond this, Student's distribution is the normal one.
const MAX_FREEDOM: f64 = 1_000.0;

/// Each run's part of a mean weight: those of the baseline, and then the others.
pub type Parts = Vec<Weight>;

/// What can be said of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Chance could well have made it.
    Noise,
    /// With one run a side, nothing tells it from the variation between runs.
    Untested,
    Significant,
}

/// How much some weight has grown.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub sides: Sides,
    /// As a share of the weight before. It is infinite for what is new.
    pub growth: f64,
    /// It takes several runs, and leaves out 0 only if a test of this weight alone is significant.
    pub interval: Option<(f64, f64)>,
    pub evidence: Evidence,
}

impl Estimate {
    pub fn is_noise(&self) -> bool {
        self.evidence == Evidence::Noise
    }
}

/// What is known of the noise in a comparison.
#[derive(Clone, Debug)]
pub struct Noise {
    /// Before and after.
    pub runs: [usize; 2],
    pub has_samples: bool,
    /// For each run, what turns its part of a mean into its own weight, on the scale that is shown.
    scales: Vec<f64>,
    /// For each run, the weight of one sample on that scale, or next to none if that is not known.
    sample_weights: Vec<f64>,
    factor: f64,
}

/// The logarithms of one side's weights.
#[derive(Clone, Copy)]
struct Spread {
    count: f64,
    mean: f64,
    variance: f64,
    /// The variance that sampling alone gives. A few runs may well happen to agree better than that.
    least_variance: f64,
}

impl Noise {
    pub fn of(profile: &Arranged) -> Self {
        let runs = Recording::count_runs(&profile.recordings);
        let (metric, normalization) = (profile.metric(), profile.normalization());
        let mut noise = Self {
            runs,
            has_samples: metric.samples().is_some(),
            scales: Vec::new(),
            sample_weights: Vec::new(),
            factor: normalization.factor(),
        };
        let totals = noise.parts(profile, metric.rows().iter());
        let mut samples = vec![0.0; totals.len()];
        metric
            .rows()
            .iter()
            .for_each(|row| samples[noise.run_of(profile, row)] += row.samples as f64);
        let means = noise.sides(&totals);
        // After a filter, the totals are no longer those of the runs.
        let evens_out = normalization.is_applied() && metric.selected_share().is_none();
        for (run, (&total, samples)) in totals.iter().zip(samples).enumerate() {
            let scale = match run < runs[0] {
                _ if evens_out && total > 0 => means.after as f64 / total as f64,
                true => runs[0] as f64 * noise.factor,
                false => runs[1] as f64,
            };
            noise.scales.push(scale);
            noise.sample_weights.push(match noise.has_samples && total > 0 && samples > 0.0 {
                true => total as f64 * scale / samples,
                false => means.sum() as f64 * 1e-7,
            });
        }
        noise
    }

    pub fn run_of(&self, profile: &Arranged, row: &Row) -> usize {
        let context = &profile.contexts[row.context];
        let (first, count) =
            if context.is_baseline { (0, self.runs[0]) } else { (self.runs[0], self.runs[1]) };
        first + (context.run as usize).min(count - 1)
    }

    pub fn parts<'a>(&self, profile: &Arranged, rows: impl Iterator<Item = &'a Row>) -> Parts {
        let mut parts = vec![0; self.runs[0] + self.runs[1]];
        rows.for_each(|row| parts[self.run_of(profile, row)] += row.weight);
        parts
    }

    pub fn sides(&self, parts: &[Weight]) -> Sides {
        let (before, after) = parts.split_at(self.runs[0]);
        Sides { before: before.iter().sum(), after: after.iter().sum() }
    }

    /// The two weights on one scale.
    pub fn scaled(&self, sides: Sides) -> [f64; 2] {
        [sides.before as f64 * self.factor, sides.after as f64]
    }

    pub fn difference(&self, sides: Sides) -> f64 {
        let [before, after] = self.scaled(sides);
        if (after - before).abs() <= 1e-12 * before { 0.0 } else { after - before }
    }

    pub fn has_runs(&self) -> bool {
        self.runs != [1, 1]
    }

    /// Whether anything at all can be taken for noise.
    pub fn is_known(&self) -> bool {
        self.has_runs() || self.has_samples
    }

    /// Judges a weight as if it were the only one that is asked about.
    pub fn estimate(&self, parts: &[Weight]) -> Estimate {
        let sides = self.sides(parts);
        let ([before, after], difference) = (self.scaled(sides), self.difference(sides));
        let growth = if difference == 0.0 { 0.0 } else { difference / before };
        let evidence = match self.chance(parts) <= SIGNIFICANCE {
            true if self.has_runs() => Evidence::Significant,
            true => Evidence::Untested,
            false => Evidence::Noise,
        };
        let interval = (self.has_runs() && before > 0.0 && after > 0.0).then(|| {
            let spreads = self.spreads(self.logarithms(parts));
            let (error, freedom) = standard_error(spreads);
            let reach = student(freedom).inverse_cdf(1.0 - SIGNIFICANCE / 2.0) * error;
            let shift = spreads[1].mean - spreads[0].mean;
            // An outlier can carry the mean out of the interval of the typical run.
            ((shift - reach).exp_m1().min(growth), (shift + reach).exp_m1().max(growth))
        });
        Estimate { sides, growth, interval, evidence }
    }

    /// The chance of a difference this large if nothing had changed.
    pub fn chance(&self, parts: &[Weight]) -> f64 {
        let sides = self.sides(parts);
        let ([before, after], difference) = (self.scaled(sides), self.difference(sides));
        if difference == 0.0 {
            1.0
        } else if self.has_runs() {
            welch(self.spreads(self.logarithms(parts)), difference)
        } else if self.has_samples {
            let variance = before * self.sample_weights[0] + after * self.sample_weights[1];
            two_sided(difference / variance.sqrt(), MAX_FREEDOM)
        } else {
            0.0
        }
    }

    /// The chance by which a function is judged among many. Its share of a run varies far less than its
    /// weight if the machine's speed does, so a change that is plain in either counts. That is two tries.
    pub fn chance_among_many(&self, part: &[Weight], whole: &[Weight]) -> f64 {
        match self.chance(part) {
            chance if self.has_runs() && chance <= SIGNIFICANCE => {
                2.0 * chance.min(self.chance_of_share(part, whole))
            }
            chance => chance,
        }
    }

    /// The chance of a part's share of a whole changing so much, the same way as its weight, if it
    /// had only moved with the rest.
    pub fn chance_of_share(&self, part: &[Weight], whole: &[Weight]) -> f64 {
        let rest = Vec::from_iter(whole.iter().zip(part).map(|(whole, part)| whole - part));
        let [[before, after], [rest_before, rest_after]] =
            [part, &rest].map(|it| self.scaled(self.sides(it)));
        let [all_before, all_after] = [before + rest_before, after + rest_after];
        let change =
            after / all_after.max(f64::MIN_POSITIVE) - before / all_before.max(f64::MIN_POSITIVE);
        if change * (after - before).signum() < 1e-9 {
            1.0
        } else if self.has_runs() {
            let odds = self.logarithms(part).zip(self.logarithms(&rest));
            let spreads = self.spreads(odds.map(|(part, rest)| (part.0 - rest.0, part.1 + rest.1)));
            welch(spreads, change)
        } else if self.has_samples {
            let share = (before + after) / (all_before + all_after);
            let per_sample =
                self.sample_weights[0] / all_before + self.sample_weights[1] / all_after;
            two_sided(change / (share * (1.0 - share) * per_sample).sqrt(), MAX_FREEDOM)
        } else {
            0.0
        }
    }

    /// The variance, beyond that of sampling, which the runs give to the logarithm of a weight's ratio.
    pub fn run_variance(&self, parts: &[Weight]) -> f64 {
        let spreads = self.spreads(self.logarithms(parts));
        let sampling = spreads.iter().map(|side| side.least_variance / side.count).sum::<f64>();
        (standard_error(spreads).0.powi(2) - sampling).max(0.0)
    }

    /// Each run's, with the variance that sampling gives it. Half a sample stands in for none.
    fn logarithms(&self, parts: &[Weight]) -> impl Iterator<Item = (f64, f64)> {
        parts.iter().zip(&self.scales).zip(&self.sample_weights).map(|((&part, scale), sample)| {
            let weight = part as f64 * scale + sample / 2.0;
            (weight.ln(), sample / weight)
        })
    }

    fn spreads(&self, logarithms: impl Iterator<Item = (f64, f64)>) -> [Spread; 2] {
        let logarithms = Vec::from_iter(logarithms);
        <[_; 2]>::from(logarithms.split_at(self.runs[0])).map(|side| {
            let count = side.len() as f64;
            let mean = side.iter().map(|it| it.0).sum::<f64>() / count;
            let squares = side.iter().map(|it| (it.0 - mean).powi(2)).sum::<f64>();
            let least_variance = side.iter().map(|it| it.1).sum::<f64>() / count;
            Spread { count, mean, variance: squares / (count - 1.0).max(1.0), least_variance }
        })
    }
}

/// The chance of the logarithms differing so much. They follow the typical run, so they are no evidence
/// for a `change` of the mean that an outlier has turned the other way.
fn welch(spreads: [Spread; 2], change: f64) -> f64 {
    let (shift, (error, freedom)) = (spreads[1].mean - spreads[0].mean, standard_error(spreads));
    if shift * change > 0.0 { two_sided(shift / error, freedom) } else { 1.0 }
}

/// That of the difference of two means, and its degrees of freedom by Satterthwaite's rule. A side of
/// one run borrows the other's spread.
fn standard_error([one, other]: [Spread; 2]) -> (f64, f64) {
    let (few, many) = if one.count < other.count { (one, other) } else { (other, one) };
    let few =
        Spread { variance: if few.count > 1.0 { few.variance } else { many.variance }, ..few };
    let variance = [few, many].map(|side| side.variance.max(side.least_variance) / side.count);
    let variance = variance[0] + variance[1];
    let observed = [few, many].map(|side| side.variance / side.count);
    let doubt = match few.count > 1.0 {
        true => observed[0].powi(2) / (few.count - 1.0) + observed[1].powi(2) / (many.count - 1.0),
        false => (observed[0] + observed[1]).powi(2) / (many.count - 1.0).max(1.0),
    };
    (variance.sqrt(), (variance.powi(2) / doubt).min(MAX_FREEDOM))
}

fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom.max(1.0)).expect("its parameters are positive")
}

fn two_sided(deviations: f64, freedom: f64) -> f64 {
    if deviations.is_nan() { 1.0 } else { 2.0 * student(freedom).sf(deviations.abs()) }
}

/// How many standard deviations of a normal distribution have this chance.
pub fn deviations_of(chance: f64) -> f64 {
    Normal::standard().inverse_cdf(1.0 - chance / 2.0)
}

/// The greatest chance that counts as a discovery among these, if any does, by the rule of
/// Benjamini and Hochberg.
pub fn discovery_cutoff(mut chances: Vec<f64>) -> Option<f64> {
    chances.sort_by(f64::total_cmp);
    let cutoff = |rank: usize| SIGNIFICANCE * (rank + 1) as f64 / chances.len() as f64;
    (0..chances.len()).rfind(|&rank| chances[rank] <= cutoff(rank)).map(cutoff)
}
