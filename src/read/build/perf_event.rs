//! From the name of a perf event to a metric.

use ahash::{AHashMap, AHashSet};

use super::off_cpu;
use crate::error::{Phrase, Setting, Warning, phrase};
use crate::model::{Tables, Unit};

/// The event of `perf record --off-cpu`, whose period is the time of a wait.
pub const OFF_CPU_TIME: &str = "offcpu-time";

/// The metric of each event's samples. Events of one name add up only if they can't count the same
/// thing twice, as with `cycles:u` and `cycles:k`, or with the cycles of two types of core.
///
/// `chosen` is the metric that was asked for. An event that is spelled exactly so stays apart.
pub fn metric_names(events: &[&str], chosen: Option<&str>) -> Vec<String> {
    let mut same_names = AHashMap::<_, Vec<usize>>::new();
    for (index, event) in events.iter().enumerate() {
        same_names.entry(plain_name(event)).or_default().push(index);
    }
    let mut names = vec![String::new(); events.len()];
    for (plain, indices) in same_names {
        let group = Vec::from_iter(indices.iter().map(|&index| events[index]));
        for (index, name) in indices.into_iter().zip(names_within(plain, &group)) {
            names[index] = match events[index] {
                _ if plain == OFF_CPU_TIME && chosen != Some(events[index]) => {
                    off_cpu::METRIC.to_owned()
                }
                event if chosen == Some(event) && event != plain => event.to_owned(),
                _ => name,
            };
        }
    }
    names
}

/// The same for events that all have one plain name.
fn names_within<'a>(plain: &str, events: &[&'a str]) -> Vec<String> {
    let mut taken = AHashSet::new();
    if events.iter().flat_map(|event| Scope::of(event).parts()).all(|part| taken.insert(part)) {
        return vec![plain.to_owned(); events.len()];
    }
    let mut taken = AHashSet::new();
    let name = |(place, &event): (usize, &&'a str)| {
        let scope = Scope::of(event);
        let scoped = match scope.modifiers().as_str() {
            "" => plain.to_owned(),
            modifiers => format!("{plain}:{modifiers}"),
        };
        let is_free =
            |name: &String| scope.parts().all(|part| !taken.contains(&(name.clone(), part)));
        let name = [scoped, event.to_owned()].into_iter().find(is_free);
        let name = name.unwrap_or_else(|| format!("{event}#{}", place + 1));
        taken.extend(scope.parts().map(|part| (name.clone(), part)));
        name
    };
    events.iter().enumerate().map(name).collect()
}

/// Where an event counts.
#[derive(Clone, Copy)]
struct Scope<'a> {
    /// The type of core, on a processor that has several.
    core: &'a str,
    /// Among these, `u`, `k` and `h` choose privilege levels, and `G` and `H` guests or the host.
    letters: &'a str,
}

impl<'a> Scope<'a> {
    fn of(event: &'a str) -> Self {
        let unit = event.split_once('/').map_or("", |(unit, _)| unit);
        let last = event.trim_end_matches('/').rsplit([':', '/']).next().unwrap_or_default();
        let has_modifiers = last != event && is_modifiers(last);
        Self {
            core: if unit == "cpu" { "" } else { unit },
            letters: if has_modifiers { last } else { "" },
        }
    }

    fn modifiers(self) -> String {
        "ukhGH".chars().filter(|&letter| self.letters.contains(letter)).collect()
    }

    /// Each core type, level and machine that it covers.
    fn parts(self) -> impl Iterator<Item = (&'a str, char, char)> {
        let among = move |all: &'static str| {
            let is_open = !self.letters.contains(|letter| all.contains(letter));
            all.chars().filter(move |&letter| is_open || self.letters.contains(letter))
        };
        among("ukh")
            .flat_map(move |level| among("GH").map(move |machine| (self.core, level, machine)))
    }
}

/// Tells someone who recorded several events, and chose none, that only one is drawn.
pub fn other_events(tables: &Tables) -> Option<Warning> {
    const MOST_NAMED: usize = 12;
    let (first, others) = tables.metrics.split_first().filter(|(_, others)| !others.is_empty())?;
    let names = Vec::from_iter(others.iter().take(MOST_NAMED).map(|metric| metric.name.as_str()));
    let more = if others.len() > MOST_NAMED {
        phrase![" and more, which ", Setting::Info, " lists"]
    } else {
        Phrase::default()
    };
    let message = phrase!["showing ", &first.name, "; the input also has ", names.join(", "), more];
    Some(Warning::advice(message).with_hint(phrase![Setting::Metric, " chooses one"]))
}

/// An event's name without what only says how or where it was counted, so that `cycles:ppp` and
/// `cpu_atom/cycles/P` are both `cycles`.
pub fn plain_name(event: &str) -> &str {
    let event = without_modifiers(event);
    let Some((unit, rest)) = event.split_once('/') else { return event };
    let terms = rest.rsplit_once('/').map_or(rest, |(terms, _modifiers)| terms);
    let first = terms.split(',').next().unwrap_or(terms);
    let is_core =
        unit == "cpu" || ["cpu_", "armv", "apple_"].iter().any(|core| unit.starts_with(core));
    // Raw codes differ between core types, and settings such as `cycles/period=9/` make another
    // event, whose samples cover the same time again.
    if is_core && !first.contains('=') && !first.is_empty() {
        without_modifiers(first)
    } else {
        event
    }
}

fn without_modifiers(event: &str) -> &str {
    event.rsplit_once(':').filter(|(_, end)| is_modifiers(end)).map_or(event, |(name, _)| name)
}

fn is_modifiers(text: &str) -> bool {
    text.chars().all(|letter| "ukhIGHpPSDWebRX".contains(letter))
}

/// What the weights of an event's samples measure.
pub fn unit(event: &str, has_period: bool) -> Unit {
    let name = plain_name(event);
    match name.split('/').next().unwrap_or(name) {
        // These pass their nanoseconds as the period.
        clock if has_period && clock.starts_with("sched:sched_stat_") => Unit::Nanoseconds,
        // Every hit of any other tracepoint is recorded, so its period is 1 even where perf leaves it out.
        _ if name.contains(':') => Unit::count("events"),
        _ if !has_period => Unit::count("samples"),
        "cpu-clock" | "task-clock" | OFF_CPU_TIME => Unit::Nanoseconds,
        "cycles" | "cpu-cycles" => Unit::count("cycles"),
        "instructions" => Unit::count("instructions"),
        _ if name.ends_with('s') && !name.contains('/') => Unit::count(name),
        _ => Unit::count(&format!("{name} events")),
    }
}

#[cfg(test)]
mod tests {
    use super::{metric_names, plain_name};

    #[test]
    fn only_events_that_cannot_overlap_add_up() {
        for (events, expected) in [
            ("cycles:u cycles:k", "cycles cycles"),
            ("cpu_core/cycles/P cpu_atom/cycles/P", "cycles cycles"),
            ("cpu-clock:u cpu-clock", "cpu-clock:u cpu-clock"),
            ("cycles cycles:pp cycles", "cycles cycles:pp cycles#3"),
            (
                "cpu_core/cycles/ cpu_atom/cycles/ cpu_core/cycles/u cpu_atom/cycles:u/",
                "cycles cycles cycles:u cycles:u",
            ),
            ("cycles:G cycles:H faults", "cycles cycles faults"),
        ] {
            assert_eq!(metric_names(&Vec::from_iter(events.split(' ')), None).join(" "), expected);
        }
    }

    #[test]
    fn modifiers_and_core_types_go() {
        for (event, expected) in [
            ("cycles:uppp", "cycles"),
            ("cpu_atom/cycles/P", "cycles"),
            ("cpu_core/cycles:Pu/", "cycles"),
            ("cpu/mem-loads,ldlat=30/P", "mem-loads"),
            ("cpu-clock/period=1000/", "cpu-clock/period=1000/"),
            ("sched:sched_switch", "sched:sched_switch"),
            ("cpu/event=0x3c/", "cpu/event=0x3c/"),
            ("uncore_imc/data_reads/", "uncore_imc/data_reads/"),
        ] {
            assert_eq!(plain_name(event), expected);
        }
    }
}
