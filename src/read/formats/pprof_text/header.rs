//! The first line of such a profile, which says what its numbers are.

use crate::model::Unit;

#[derive(Clone, PartialEq)]
pub enum Header {
    /// Objects and bytes in use, then the same of all that were allocated. One allocation in so many
    /// bytes was sampled.
    Heap { interval: f64 },
    /// Cycles of waiting, and how many waits.
    Contention { cycles_per_second: f64 },
    /// A number of things, such as goroutines.
    Count(String),
}

impl Header {
    pub fn parse(line: &str) -> Option<Self> {
        let heap = line.strip_prefix("heap profile: ").and_then(|rest| rest.rsplit_once("] @ "));
        match heap.map_or(line, |(_, kind)| kind).split_once('/') {
            Some(("heap_v2" | "heapz_v2", interval)) => {
                Some(Self::Heap { interval: interval.parse::<u64>().ok()? as f64 })
            }
            // Go states twice its interval.
            Some(("heap", twice)) if heap.is_some() => {
                Some(Self::Heap { interval: twice.parse::<u64>().ok()? as f64 / 2.0 })
            }
            _ if heap.is_some() => Some(Self::Heap { interval: 0.0 }),
            _ if matches!(line, "--- contention:" | "--- mutex:") => {
                Some(Self::Contention { cycles_per_second: 1e9 })
            }
            _ => {
                let (name, total) = line.split_once(" profile: total ")?;
                (total.parse::<u64>().is_ok() && !name.contains([' ', ';']))
                    .then(|| Self::Count(name.to_owned()))
            }
        }
    }

    /// The metrics under the names that pprof's binary format has for them, with the default first.
    pub fn metrics(&self) -> Vec<(&str, Unit)> {
        let objects = || Unit::count("objects");
        match self {
            Self::Heap { .. } => vec![
                ("inuse_space", Unit::Bytes),
                ("inuse_objects", objects()),
                ("alloc_space", Unit::Bytes),
                ("alloc_objects", objects()),
            ],
            Self::Contention { .. } => {
                vec![("delay", Unit::Nanoseconds), ("contentions", Unit::count("contentions"))]
            }
            Self::Count(name) => vec![(name, Unit::count(&format!("{name}s")))],
        }
    }

    /// The amount of each metric, from the numbers of a record.
    pub fn amounts(&self, text: &str) -> Option<Vec<u64>> {
        let words = text.split([' ', ':', '[', ']']).filter(|word| !word.is_empty());
        let numbers: Vec<u64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        Some(match (self, &numbers[..]) {
            (&Self::Heap { interval }, &[objects, bytes, all_objects, all_bytes]) => {
                [unsampled(bytes, objects, interval), unsampled(all_bytes, all_objects, interval)]
                    .concat()
            }
            (Self::Contention { cycles_per_second }, &[cycles, count]) => {
                vec![(cycles as f64 * 1e9 / cycles_per_second).round() as u64, count]
            }
            (Self::Count(_), [_]) => numbers,
            _ => return None,
        })
    }
}

/// The sampling is a Poisson process, so the chance of an allocation follows from its size.
fn unsampled(bytes: u64, objects: u64, interval: f64) -> [u64; 2] {
    if interval <= 1.0 || bytes == 0 || objects == 0 {
        return [bytes, objects];
    }
    let chance = -(-(bytes as f64 / objects as f64) / interval).exp_m1();
    [bytes, objects].map(|sampled| (sampled as f64 / chance).round() as u64)
}
