//! How often the ranking cries wolf, and how small a change it finds. `docs/comparisons.md` has the
//! table that `cargo test --lib simulation -- --nocapture` prints.

use super::Outcome;
use crate::model::Context;
use crate::{Profile, Sample, Summary, Unit};

const FUNCTIONS: usize = 20;
const SAMPLES: f64 = 3_000.0;

/// It has a tenth of the weight.
const CHANGED: usize = 2;

/// The standard deviations of a run's speed, and of each function's beside that.
const USUAL: [f64; 2] = [0.05, 0.03];

struct Dice(u64);

impl Dice {
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.0 >> 11) as f64 + 0.5) / (1_u64 << 53) as f64
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }

    fn side(&mut self, runs: u32, noise: [f64; 2], growth: f64) -> Profile {
        let whole = (1..=FUNCTIONS).map(|rank| 1.0 / rank as f64).sum::<f64>();
        let run = |run| {
            let mut profile = Profile::measuring("samples", Unit::count("samples"));
            let speed = noise[0] * self.normal();
            for function in 0..FUNCTIONS {
                let factor = (speed + noise[1] * self.normal()).exp()
                    * if function == CHANGED { 1.0 + growth } else { 1.0 };
                let mean = SAMPLES / whole / (function + 1) as f64 * factor;
                let count = (mean + mean.sqrt() * self.normal()).round().max(1.0) as u64;
                let frames =
                    ["main".to_owned(), format!("stage{}", function % 4), format!("f{function}")];
                profile.add_sample(&Sample::new(frames).weight(count));
            }
            profile.tables_mut().contexts.mark(|context| Context { run, ..context });
            profile.recordings[0].is_run = true;
            profile
        };
        (0..runs).map(run).reduce(|sum, next| sum.merge(next).unwrap()).unwrap()
    }

    /// The share of some trials that pass a test.
    fn rate(
        &mut self,
        trials: u32,
        (runs, noise, growth): (u32, [f64; 2], f64),
        test: fn(&Summary) -> bool,
    ) -> f64 {
        let passed = (0..trials).filter(|_| {
            let comparison =
                self.side(runs, noise, growth).compare_with(self.side(runs, noise, 0.0));
            test(&comparison.unwrap().summary().unwrap())
        });
        passed.count() as f64 / f64::from(trials)
    }
}

fn is_changed(summary: &Summary) -> bool {
    summary.result().unwrap().unwrap().outcome() == Outcome::Changed
}

fn is_found(summary: &Summary) -> bool {
    let function = Some(format!("f{CHANGED}"));
    summary.changes().iter().any(|change| change.function == function && !change.growth.is_noise)
}

#[test]
fn one_run_a_side_never_establishes_a_change() {
    for growth in [0.0, 1.0] {
        assert_eq!(Dice(1).rate(100, (1, USUAL, growth), is_changed), 0.0);
    }
    assert!(Dice(1).rate(100, (1, USUAL, 1.0), is_found) >= 0.9);
}

#[test]
fn false_alarms_are_rare_and_more_runs_find_smaller_changes() {
    let mut dice = Dice(1);
    let has_cause = |summary: &Summary| summary.changes().iter().any(|it| !it.growth.is_noise);
    for (runs, largest_change) in [(5, 0.5), (10, 0.25)] {
        let alarms = dice.rate(400, (runs, USUAL, 0.0), is_changed);
        let causes = dice.rate(400, (runs, USUAL, 0.0), has_cause);
        let smallest = [0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7]
            .into_iter()
            .find(|&growth| dice.rate(60, (runs, USUAL, growth), is_found) >= 0.8);
        println!("{runs} runs: changed {alarms}, with a cause {causes}, smallest {smallest:?}");
        assert!(alarms <= 0.08 && causes <= 0.05);
        assert!(smallest.is_some_and(|growth| growth <= largest_change));
    }
}
