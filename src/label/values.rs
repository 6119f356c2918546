//! Weights and shares as people read them. `viewer/format.js` follows the same rules.

use crate::model::{Decimal, Metric, Unit, Weight};
use crate::names::printable;

/// What turns a weight into words.
#[derive(Clone, Debug)]
pub struct Measure {
    pub unit: Unit,
    /// The amount that a weight of 1 stands for.
    pub step: Decimal,
    pub sure_decimals: Option<u8>,
}

impl Measure {
    pub fn of(metric: &Metric) -> Self {
        let unit = match &metric.unit {
            Unit::Count(things) => Unit::count(&printable(things)),
            unit => unit.clone(),
        };
        Self { unit, step: metric.amount(1), sure_decimals: metric.sure_decimals }
    }

    /// That of whole units.
    pub fn whole(unit: Unit) -> Self {
        Self { unit, step: 1.into(), sure_decimals: None }
    }

    /// The multiples in which amounts are shown, smallest first. Counts have none.
    pub fn multiples(&self) -> &'static [(f64, &'static str)] {
        const KIB: f64 = 1024.0;
        match self.unit {
            Unit::Nanoseconds => &[(1.0, "ns"), (1e3, "µs"), (1e6, "ms"), (1e9, "s")],
            Unit::Bytes => &[
                (1.0, "B"),
                (KIB, "KiB"),
                (KIB * KIB, "MiB"),
                (KIB * KIB * KIB, "GiB"),
                (KIB * KIB * KIB * KIB, "TiB"),
            ],
            Unit::Unstated | Unit::Count(_) => &[],
        }
    }

    /// The name of a count of exactly one. Only words that flamesmith chose are inflected.
    pub fn singular(&self) -> &str {
        let plural = self.unit.name();
        let is_regular =
            ["samples", "events", "cycles", "objects", "calls", "instructions", "faults"]
                .iter()
                .any(|word| plural.ends_with(word));
        if is_regular { &plural[..plural.len() - 1] } else { plural }
    }

    /// `1.2 s`, `34 MiB` or `1,204 objects`.
    pub fn format(&self, weight: Weight) -> String {
        match self.format_bare(weight) {
            text if !self.multiples().is_empty() => text,
            number => format!(
                "{number} {}",
                if number == "1" { self.singular() } else { self.unit.name() }
            ),
        }
    }

    /// The same, but a count is only its number.
    pub fn format_bare(&self, weight: Weight) -> String {
        let amount =
            Decimal { digits: weight, ..self.step }.rounded(self.sure_decimals.unwrap_or(u8::MAX));
        let (multiples, value) = (self.multiples(), amount.to_f64());
        match multiples.iter().rfind(|(size, _)| value >= *size).or(multiples.first()) {
            Some((size, name)) => format!("{} {name}", three_digits(value / size)),
            None => with_separators(&amount.to_string()),
        }
    }
}

/// A share, with enough digits that a small one is not 0% and a large one is not 100%.
pub fn percent(part: Weight, whole: Weight) -> String {
    match share(if whole == 0 { 0.0 } else { part as f64 / whole as f64 }) {
        text if text == "100%" && part < whole => ">99.99%".to_owned(),
        text => text,
    }
}

/// How many decimals the shares of a metric have, if its samples are too few for the usual two.
#[derive(Clone, Copy, Debug, Default)]
pub struct Precision(pub Option<i32>);

impl Precision {
    /// The last digit never stands for much less than one sample.
    pub fn of(samples: Option<u64>) -> Self {
        Self(samples.filter(|&samples| samples < 10_000).map(|it| i32::from(it >= 1_000)))
    }

    /// The decimals for a ranking, which needs no more than one.
    pub fn brief(self) -> i32 {
        self.0.unwrap_or(1)
    }

    pub fn percent(self, part: Weight, whole: Weight) -> String {
        self.0.map_or_else(|| percent(part, whole), |it| rounded_percent(part, whole, it))
    }

    /// A share for a column, in which every one has as many decimals.
    pub fn aligned_percent(self, part: Weight, whole: Weight) -> String {
        let (decimals, percent) = (self.0.unwrap_or(2), part as f64 / whole as f64 * 100.0);
        let steps = 10_f64.powi(decimals);
        format!("{:.*}%", decimals as usize, (percent * steps).round() / steps)
    }
}

/// A fraction, as [`percent`] shows it.
pub fn share(fraction: f64) -> String {
    let percent = fraction * 100.0;
    let decimals =
        if percent > 0.0 && percent < 0.1 { 1 - percent.log10().floor() as i32 } else { 2 };
    match rounded(percent, decimals) {
        text if text == "100" && fraction < 1.0 => ">99.99%".to_owned(),
        text => text + "%",
    }
}

/// A whole number with a comma between its thousands.
pub fn count(number: u64) -> String {
    with_separators(&number.to_string())
}

fn three_digits(value: f64) -> String {
    let decimals = [100.0, 10.0].iter().take_while(|&&bound| value < bound).count();
    number(value, decimals as i32)
}

/// A number with at most so many decimals, and a comma between its thousands.
pub fn number(value: f64, decimals: i32) -> String {
    with_separators(&rounded(value, decimals))
}

/// Rounds halves up, as JavaScript does, and drops trailing zeros.
fn rounded(value: f64, decimals: i32) -> String {
    let decimals = decimals.min(30);
    Decimal { digits: (value * 10_f64.powi(decimals)).round() as Weight, scale: decimals as u8 }
        .to_string()
}

fn with_separators(number: &str) -> String {
    let whole = number.find('.').unwrap_or(number.len());
    let mut text = String::with_capacity(number.len() + whole / 3);
    for (at, character) in number.char_indices() {
        if at > 0 && at < whole && (whole - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(character);
    }
    text
}

/// A share in a ranking. `viewer/format.js` follows the same rule.
pub fn sampled_percent(part: Weight, whole: Weight, samples: Option<u64>) -> String {
    rounded_percent(part, whole, Precision::of(samples).brief())
}

fn rounded_percent(part: Weight, whole: Weight, decimals: i32) -> String {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    let step = 10_f64.powi(-decimals);
    match percent {
        _ if part > 0 && percent < step / 2.0 => format!("<{}%", number(step, decimals)),
        _ if part < whole && percent >= 100.0 - step / 2.0 => {
            format!(">{}%", number(100.0 - step, decimals))
        }
        _ => format!("{}%", number(percent, decimals)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_carry_their_unit() {
        let format = |unit, weight| Measure::whole(unit).format(weight);
        assert_eq!(format(Unit::Nanoseconds, 1_200_000_000), "1.2 s");
        assert_eq!(format(Unit::Nanoseconds, 250_000), "250 µs");
        assert_eq!(format(Unit::Nanoseconds, 7_200_000_000_000), "7,200 s");
        assert_eq!(format(Unit::Bytes, 34 << 20), "34 MiB");
        assert_eq!(format(Unit::Bytes, 0), "0 B");
        assert_eq!(format(Unit::count("objects"), 1204), "1,204 objects");
        assert_eq!(format(Unit::Unstated, 1), "1 sample");
        assert_eq!(format(Unit::count("ms"), 1), "1 ms");
    }

    #[test]
    fn shares_never_round_to_all_or_nothing() {
        assert_eq!(percent(1, 32), "3.13%");
        let counts = [Some(32), Some(3_200), Some(32_000), None].map(Precision::of);
        assert_eq!(counts.map(|it| it.percent(1, 32)), ["3%", "3.1%", "3.13%", "3.13%"]);
        assert_eq!(counts.map(|it| it.aligned_percent(1, 4)), ["25%", "25.0%", "25.00%", "25.00%"]);
        assert_eq!(percent(0, 5), "0%");
        assert_eq!(percent(5, 5), "100%");
        assert_eq!(percent(1, 30_000_000), "0.0000033%");
        assert_eq!(percent(999_999, 1_000_000), ">99.99%");
    }
}
