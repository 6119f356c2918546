//! Parsing the values of flags. This keeps clap out of the modules that own their types.

use std::num::NonZeroUsize;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

use super::recorders::Recorder;
use flamesmith::{
    Amount, Color, Grouping, Leaf, Order, Output, Pattern, Root, Sort, Theme, Widths, format_names,
};

pub const ROOTS: &[(&str, Root)] = &[
    ("none", Root::None),
    ("process", Root::Process),
    ("pid", Root::Pid),
    ("thread", Root::Thread),
    ("tid", Root::Tid),
];

/// What `--root` takes.
#[derive(Clone, Debug)]
pub enum RootChoice {
    Known(Root),
    Label(String),
}

pub fn root(text: &str) -> Result<RootChoice, String> {
    let known =
        ROOTS.iter().find(|(name, _)| *name == text).map(|&(_, root)| RootChoice::Known(root));
    let label = text.strip_prefix("label:").filter(|key| !key.is_empty());
    known.or(label.map(|key| RootChoice::Label(key.to_owned()))).ok_or_else(|| {
        format!(
            "possible values: {}, label:KEY",
            Vec::from_iter(ROOTS.iter().map(|it| it.0)).join(", ")
        )
    })
}

pub fn label(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=RE")?;
    Ok((key.to_owned(), pattern(value)?.to_string()))
}

pub const LEAVES: &[(&str, Leaf)] =
    &[("type", Leaf::Type), ("thread", Leaf::Thread), ("none", Leaf::None)];
pub const GROUPINGS: &[(&str, Grouping)] = &[
    ("function", Grouping::Function),
    ("line", Grouping::Line),
    ("package", Grouping::Package),
    ("module", Grouping::Module),
    ("file", Grouping::File),
];
pub const THEMES: &[(&str, Theme)] =
    &[("light", Theme::Light), ("dark", Theme::Dark), ("auto", Theme::Auto)];
pub const ORDERS: &[(&str, Order)] = &[("name", Order::Name), ("weight", Order::Weight)];
pub const SORTS: &[(&str, Sort)] = &[("self", Sort::SelfWeight), ("total", Sort::Total)];
pub const WIDTHS: &[(&str, Widths)] =
    &[("both", Widths::Both), ("after", Widths::After), ("before", Widths::Before)];

/// Parses the name of one of `choices`.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(move |given| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        found.map(|(_, value)| *value).ok_or("unknown")
    })
}

pub fn format() -> impl TypedValueParser<Value = &'static str> {
    one_of(&Vec::from_iter(format_names().map(|name| (name, name))))
}

pub fn output() -> impl TypedValueParser<Value = Output> {
    one_of(&Vec::from_iter(Output::ALL.iter().map(|&output| (output.name(), output))))
}

/// The help for `--to`.
pub fn output_names() -> String {
    let names = Vec::from_iter(Output::ALL.iter().map(|output| output.name()));
    names.join("|")
}

pub fn recorder() -> impl TypedValueParser<Value = Recorder> {
    one_of(&Recorder::ALL.map(|recorder| (recorder.name, recorder)))
}

/// The long help for `--record`.
pub fn recorder_names() -> String {
    let names = Recorder::ALL.map(|recorder| recorder.name).join(", ");
    format!(
        "Run the program after -- under the recorder that suits it, or under one of {names}, and draw that"
    )
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let range = time_range(&format!("0..{text}")).ok().filter(|_| !text.trim().is_empty());
    range.map(|range| range.end).ok_or("expected a time above 0, such as 30s, 500ms or 2m")
}

pub fn folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new()
        .try_map(|path| if path.is_dir() { Ok(path) } else { Err("expected a folder") })
}

pub fn positive(text: &str) -> Result<Amount, &'static str> {
    text.parse().ok().filter(|&amount| amount != Amount::from(0)).ok_or("expected a number above 0")
}

pub fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number above 0")
}

/// Parses a number in a range.
pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    let (least, most) = range.into_inner();
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

/// Checks a regular expression, so that clap can name the flag that has a wrong one.
pub fn pattern(text: &str) -> Result<Pattern, String> {
    Pattern::new(text)
        .map_err(|error| format!("{error}\nhint: {}", error.hint().unwrap_or_default()))
}

/// A pattern is likelier to hold an `=` than what replaces it, so the last one parts them.
pub fn renaming(text: &str) -> Result<(Pattern, String), String> {
    let (from, to) =
        text.rsplit_once('=').filter(|(from, _)| !from.is_empty()).ok_or("expected RE=TEXT")?;
    Ok((pattern(from)?, to.to_owned()))
}

/// A sentence is likelier to hold an `=` than a pattern, so the first one that has no `\` parts them.
pub fn annotation(text: &str) -> Result<(String, String), String> {
    let at = text
        .match_indices('=')
        .map(|(at, _)| at)
        .find(|&at| at > 0 && !text[..at].ends_with('\\'))
        .ok_or("expected RE=TEXT")?;
    Ok((pattern(&text[..at])?.to_string(), text[at + 1..].to_owned()))
}

/// Parses `10%` or `RE=10%` to a pattern and a share.
pub fn growth_limit(text: &str) -> Result<(Option<String>, f64), String> {
    let (subject, limit) =
        text.rsplit_once('=').map_or((None, text), |(subject, limit)| (Some(subject), limit));
    let percent = limit.trim().trim_end_matches('%').trim_end().parse::<f64>().ok();
    let percent = percent
        .filter(|percent| percent.is_finite() && subject != Some(""))
        .ok_or("expected N% or RE=N%")?;
    Ok((subject.map(pattern).transpose()?.map(|it| it.to_string()), percent / 100.0))
}

/// A colour that `none` turns off.
#[derive(Clone, Copy, Debug)]
pub struct Stroke(pub Option<Color>);

pub fn stroke(text: &str) -> flamesmith::Result<Stroke> {
    if text.eq_ignore_ascii_case("none") {
        Ok(Stroke(None))
    } else {
        text.parse().map(Some).map(Stroke)
    }
}

/// Parses `1.5..2s`, `..300ms` or `2m..`. A bare number has the unit of the other
/// end, or else is seconds.
pub fn time_range(text: &str) -> Result<Range<Duration>, &'static str> {
    const EXPECTED: &str = "expected FROM..TO since the start, such as 1.5s..2s, ..300ms or 2m..";
    const SECOND: u64 = 1_000_000_000;
    let (from, to) =
        text.split_once("..").filter(|(_, to)| !to.starts_with('.')).ok_or(EXPECTED)?;
    let [from, to] = [from, to].map(|end| {
        let end = end.trim();
        end.split_at(end.trim_end_matches(char::is_alphabetic).len())
    });
    let nanoseconds = |(number, unit): (&str, &str), other_unit: &str, open: u64| {
        if number.is_empty() && unit.is_empty() {
            return Some(open);
        }
        let size = match &*if unit.is_empty() { other_unit } else { unit }.to_lowercase() {
            "ns" => 1,
            "us" | "µs" => 1_000,
            "ms" => 1_000_000,
            "s" | "" => SECOND,
            "m" | "min" => 60 * SECOND,
            "h" => 3_600 * SECOND,
            _ => return None,
        };
        let exact = number.trim().parse::<Amount>().ok()?.checked_mul(size.into())?.to_string();
        exact.split('.').next()?.parse().ok()
    };
    let range = nanoseconds(from, to.1, 0).ok_or(EXPECTED)?
        ..nanoseconds(to, from.1, u64::MAX).ok_or(EXPECTED)?;
    if range.is_empty() {
        Err("the end is not after the start")
    } else {
        Ok(Duration::from_nanos(range.start)..Duration::from_nanos(range.end))
    }
}

#[cfg(test)]
mod tests {
    fn time_range(text: &str) -> Result<std::ops::Range<u64>, &'static str> {
        super::time_range(text)
            .map(|range| range.start.as_nanos() as u64..range.end.as_nanos() as u64)
    }

    #[test]
    fn times_have_units_and_open_ends() {
        assert_eq!(time_range("1.5..2"), Ok(1_500_000_000..2_000_000_000));
        assert_eq!(time_range("10..20ms"), Ok(10_000_000..20_000_000));
        assert_eq!(time_range("..7 us"), Ok(0..7_000));
        assert_eq!(time_range("2m.."), Ok(120_000_000_000..u64::MAX));
        for wrong in ["2", "2..1", "1..2x", "-1..2", "1...2", "s..2"] {
            assert!(time_range(wrong).is_err(), "{wrong}");
        }
    }
}
