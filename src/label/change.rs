//! How much a frame of a comparison has changed. `viewer/change.js` follows the same rules.

use serde::Serialize;

use super::values::share;
use crate::compare::{Changes, deviations_of};
use crate::model::Sides;
use crate::transform::Arranged;

/// A change is of the next level from each of these shares of the weight before.
pub const THRESHOLDS: [f64; 3] = [0.1, 0.25, 0.5];

/// The level of a frame that is new. Its negative is that of one that is gone, and 0 is no change.
pub const HIGHEST_LEVEL: i8 = THRESHOLDS.len() as i8 + 2;

/// A change of fewer standard deviations than this is likely to be chance.
const NOISE_DEVIATIONS: f64 = 2.0;

/// What it takes to judge the weights of a comparison.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangeScale {
    /// Whether there are runs to test the differences by.
    pub is_tested: bool,
    /// Multiplies the weights of the baseline.
    pub factor: f64,
    /// The mean weight of a sample before and after, unless nothing is known of noise.
    pub sample_weights: Option<[f64; 2]>,
    pub noise_deviations: f64,
    /// What the spread between runs adds to the variance of a change, as a share of the squared weight.
    pub run_variance: f64,
    /// The totals before and after. Frames that have all the weight follow the test of the total.
    pub whole: [f64; 2],
    pub is_whole_noise: bool,
}

impl ChangeScale {
    pub fn of(profile: &Arranged, changes: &Changes) -> Self {
        let metric = profile.metric();
        let weights = profile.sum_by_side(metric, |row| row.weight);
        let samples = profile.sum_by_side(metric, |row| row.samples.into());
        let mean =
            |weight, samples| if samples == 0 { 0.0 } else { weight as f64 / samples as f64 };
        let means = [mean(weights.before, samples.before), mean(weights.after, samples.after)];
        let mut change_scale = Self {
            is_tested: changes.noise.has_runs(),
            factor: profile.normalization().factor(),
            sample_weights: changes.noise.is_known().then_some(if changes.noise.has_samples {
                means
            } else {
                [0.0; 2]
            }),
            // A picture has no more colour than the ranking has causes.
            noise_deviations: changes
                .cutoff
                .map_or(f64::from(u32::MAX), |cutoff| deviations_of(cutoff).max(NOISE_DEVIATIONS)),
            run_variance: changes.run_variance,
            whole: [weights.before as f64, weights.after as f64],
            is_whole_noise: changes.whole.is_noise(),
        };
        // What has failed a build is not grey, and neither is any change that is as clear.
        let least = if change_scale.is_tested { NOISE_DEVIATIONS } else { 0.0 };
        for estimate in changes.over_limits() {
            const MARGIN: f64 = 0.999;
            let deviations = change_scale.deviations(estimate.sides) * MARGIN;
            change_scale.noise_deviations =
                change_scale.noise_deviations.min(deviations.max(least));
        }
        change_scale
    }

    /// The weights as they are shown.
    pub fn scaled(self, sides: Sides) -> Sides {
        let before = if self.factor == 1.0 {
            sides.before
        } else {
            (sides.before as f64 * self.factor).round() as _
        };
        Sides { before, ..sides }
    }

    /// The change as a share of the weight before. It is infinite for a frame that is new.
    fn growth(self, Sides { before, after }: Sides) -> f64 {
        const ROUNDING: f64 = 1e-12;
        let growth = after as f64 / (before as f64 * self.factor) - 1.0;
        if growth.is_nan() || growth.abs() < ROUNDING { 0.0 } else { growth }
    }

    /// A change in standard deviations. The number of samples that land in a frame varies like a
    /// Poisson count.
    fn deviations(self, sides: Sides) -> f64 {
        let Some([earlier, later]) = self.sample_weights else { return f64::INFINITY };
        let (before, after) = (sides.before as f64 * self.factor, sides.after as f64);
        let variance = before * self.factor * earlier
            + after * later
            + self.run_variance * ((before + after) / 2.0).powi(2);
        (after - before).abs() / variance.sqrt()
    }

    /// Whether noise alone could well have made the change.
    pub fn is_noise(self, sides: Sides) -> bool {
        match [sides.before as f64, sides.after as f64] == self.whole {
            _ if self.growth(sides) == 0.0 => false,
            true => self.is_whole_noise,
            false => self.deviations(sides) < self.noise_deviations,
        }
    }

    /// What follows a change that is not established.
    pub fn doubt(self, sides: Sides) -> &'static str {
        match self.is_noise(sides) {
            true => ", within noise",
            false if self.is_tested || self.growth(sides) == 0.0 => "",
            false => ", untested",
        }
    }

    pub fn level(self, sides: Sides) -> i8 {
        let growth = self.growth(sides);
        let size = match sides {
            _ if growth == 0.0 || self.is_noise(sides) => 0,
            Sides { before: 0, .. } | Sides { after: 0, .. } => HIGHEST_LEVEL,
            _ => {
                1 + THRESHOLDS.iter().filter(|&&threshold| growth.abs() >= threshold).count() as i8
            }
        };
        if growth < 0.0 { -size } else { size }
    }

    /// `+12%`, `new`, `gone` or `no change`.
    pub fn describe(self, sides: Sides) -> String {
        match self.growth(sides) {
            0.0 => "no change".to_owned(),
            _ if sides.before == 0 => "new".to_owned(),
            _ if sides.after == 0 => "gone".to_owned(),
            growth => {
                let sign = if growth < 0.0 { '−' } else { '+' };
                format!("{sign}{}", share(growth.abs()).trim_start_matches('>'))
            }
        }
    }

    /// What the legend calls a level.
    pub fn label(self, level: i8) -> String {
        let sign = if level < 0 { '−' } else { '+' };
        match level.abs() {
            0 if self.sample_weights.is_some() => "same or noise".to_owned(),
            0 => "same".to_owned(),
            1 => if level < 0 { "less" } else { "more" }.to_owned(),
            HIGHEST_LEVEL => if level < 0 { "gone" } else { "new" }.to_owned(),
            size => format!("{sign}{}", share(THRESHOLDS[size as usize - 2])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(sample_weights: Option<[f64; 2]>, pairs: &[(u128, u128)]) -> Vec<i8> {
        let change_scale = ChangeScale {
            is_tested: true,
            factor: 1.0,
            sample_weights,
            noise_deviations: NOISE_DEVIATIONS,
            run_variance: 0.0,
            whole: [1e6; 2],
            is_whole_noise: true,
        };
        pairs.iter().map(|&(before, after)| change_scale.level(Sides { before, after })).collect()
    }

    #[test]
    fn levels_follow_the_relative_change() {
        let pairs = [(9, 0), (100, 40), (100, 95), (7, 7), (0, 0), (100, 111), (100, 125), (0, 1)];
        assert_eq!(levels(None, &pairs), [-5, -4, -1, 0, 0, 2, 3, 5]);
    }

    #[test]
    fn the_same_change_is_noise_in_few_samples_and_real_in_many() {
        let pairs = [(10, 13), (1000, 1300), (0, 2), (0, 20)];
        assert_eq!(levels(Some([1.0, 1.0]), &pairs), [0, 3, 0, 5]);
    }
}
