//! From the name of a perf event to a metric.

use super::off_cpu;
use crate::error::Warning;
use crate::model::{Tables, Unit};

/// The event of `perf record --off-cpu`, whose period is the time of a wait.
pub const OFF_CPU_TIME: &str = "offcpu-time";

/// The metric of an event's samples. `chosen` is the one that was asked for: an event spelled
/// exactly so keeps its modifiers, which is how `cycles:k` is told from `cycles:u`.
pub fn metric_name<'a>(event: &'a str, chosen: Option<&str>) -> &'a str {
    match plain_name(event) {
        _ if chosen == Some(event) => event,
        OFF_CPU_TIME => off_cpu::METRIC,
        name => name,
    }
}

/// Tells someone who recorded several events, and chose none, that only one is drawn.
pub fn other_events(tables: &Tables) -> Option<Warning> {
    let (first, others) = tables.metrics.split_first().filter(|(_, others)| !others.is_empty())?;
    let others: Vec<_> = others.iter().map(|metric| metric.name.as_str()).collect();
    let message = format!("showing {}; the input also has {}", first.name, others.join(", "));
    Some(Warning::advice(message).with_hint("--metric NAME chooses one"))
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
    let is_modifiers = |text: &str| text.chars().all(|c| "ukhIGHpPSDWebRX".contains(c));
    event.rsplit_once(':').filter(|(_, end)| is_modifiers(end)).map_or(event, |(name, _)| name)
}

/// What the weights of an event's samples measure.
pub fn unit(event: &str, has_period: bool) -> Unit {
    let name = plain_name(event);
    match name.split('/').next().unwrap_or(name) {
        // Every hit of a tracepoint is recorded, so its period is 1 even where perf leaves it out.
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
    use super::plain_name;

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
