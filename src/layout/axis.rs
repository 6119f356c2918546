//! The marks on a flame chart's axis. `viewer/axis.js` follows the same rules.

use crate::label::values::{Measure, number};
use crate::model::{Decimal, Weight};

/// The least distance between two marks, in pixels.
pub const TICK_SPACING: f64 = 90.0;

#[derive(Clone, Debug)]
pub struct Tick {
    /// Pixels from the start of the axis.
    pub offset: f64,
    pub label: String,
}

/// The round amounts from `start` on, along an axis that is `width` wide and `span` pixels long.
pub fn ticks(measure: &Measure, start: Weight, width: Weight, span: f64) -> Vec<Tick> {
    let amount = |weight| Decimal { digits: weight, ..measure.step }.to_f64();
    let (from, length) = (amount(start), amount(width));
    let least = (length * TICK_SPACING / span).max(amount(1));
    let power = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= least);
    let step = step.unwrap_or(10.0 * power);
    let multiple = measure.multiples().iter().rfind(|(size, _)| from + length >= *size);
    let &(size, name) = multiple.unwrap_or(&(1.0, ""));
    let decimals = (-((step / size).log10() + 1e-9).floor()).max(0.0) as i32;
    let marks = (0..=(span / TICK_SPACING) as u32)
        .map(|index| ((from / step).ceil() + f64::from(index)) * step);
    let tick = |at: f64| Tick {
        offset: (at - from) / length * span,
        label: format!("{} {name}", number(at / size, decimals)).trim_end().to_owned(),
    };
    marks.filter(|&at| at < from + length).map(tick).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Unit;

    #[test]
    fn marks_are_round_and_have_the_digits_that_tell_them_apart() {
        let measure = Measure::whole(Unit::Nanoseconds);
        let labels = |start, width| {
            Vec::from_iter(ticks(&measure, start, width, 400.0).into_iter().map(|tick| tick.label))
        };
        assert_eq!(labels(0, 7_000_000), ["0 ms", "2 ms", "4 ms", "6 ms"]);
        assert_eq!(labels(2_000_030_000, 150_000), ["2.00005 s", "2.0001 s", "2.00015 s"]);
        assert_eq!(labels(0, 2), ["0 ns", "1 ns"]);
    }
}
