//! From the sums of each chunk to the metrics of a profile.

use ahash::AHashMap;

use super::chunk::Chunk;
use super::events::{Events, Quantity, Sum};
use super::resolve::{Resolver, TRUNCATED};
use crate::error::{Error, ErrorKind, Position, Result, Warning};
use crate::model::{ContextId, Decimal, StackId, Unit, Weight};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::states::StateFilter;

/// The metrics' names, in the order in which they are preferred.
const ORDER: [&str; 13] = [
    "cpu",
    "wall",
    "cpu_time",
    "alloc",
    "alloc_tlab",
    "native",
    "live_bytes",
    "live_objects",
    "native_leak",
    "native_alloc",
    "monitor",
    "park",
    "native_lock",
];

/// async-profiler's interval between wall-clock samples, where its setting is 0.
const DEFAULT_WALL_NANOSECONDS: u64 = 50_000_000;

/// Where and when some native memory was allocated, and its size.
type Allocation = ((StackId, ContextId), Option<u64>, u64);

/// What carries over from one chunk to the next.
pub struct Metrics<'a> {
    options: &'a ReadOptions,
    states: StateFilter,
    /// The time that a wall-clock sample stands for, if the recording has such samples.
    wall_interval: Option<u64>,
    /// The native memory that has not been freed so far, by address.
    unfreed: AHashMap<u64, Allocation>,
    /// The first chunk with events whose stack it doesn't define, and the number of such events.
    undefined: Option<(Position, u64)>,
}

impl<'a> Metrics<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let states = StateFilter::new(&options.states, "all");
        Self { options, states, wall_interval: None, unfreed: AHashMap::new(), undefined: None }
    }

    pub fn add_chunk(
        &mut self,
        builder: &mut Builder,
        events: &Events,
        chunk: &Chunk,
        position: Position,
    ) {
        self.wall_interval = wall_interval(&events.settings).or(self.wall_interval);
        let mut resolver = Resolver::new(&events.constants, self.options.raw_names);
        let mut places = Vec::with_capacity(events.sums.len());
        for (site, &sum) in &events.sums {
            let stack = resolver.stack(&mut builder.tables, site).unwrap_or_else(|| {
                self.undefined.get_or_insert((position, 0)).1 += sum.events;
                builder.tables.unknown_stack()
            });
            let context = resolver.context(&mut builder.tables, site);
            let time = site.ticks.map(|ticks| chunk.time_of(ticks));
            places.push(((stack, context), time));
            let state = resolver.state(site);
            self.weigh(
                site.quantity,
                state.as_deref(),
                sum,
                chunk,
                |name, unit, digits, samples| {
                    let index = builder.tables.metric_id(name, &unit);
                    let quantity = (Decimal { digits, scale: 0 }, samples);
                    builder.add_sample(index, (stack, context), quantity, time);
                },
            );
        }
        for (&address, fate) in &events.addresses {
            match fate.allocated {
                Some((site, bytes)) => {
                    self.unfreed.insert(address, (places[site].0, places[site].1, bytes))
                }
                None => self.unfreed.remove(&address),
            };
        }
    }

    /// Calls `add` with the name, unit, weight and number of samples of each metric that `sum` is in.
    fn weigh(
        &mut self,
        quantity: Quantity,
        state: Option<&str>,
        Sum { amount, events }: Sum,
        chunk: &Chunk,
        mut add: impl FnMut(&str, Unit, Weight, u64),
    ) {
        let nanoseconds = chunk.duration(amount);
        // Beside wall-clock samples, async-profiler gives those of the CPU no state.
        let is_wall =
            self.wall_interval.is_some() && state.is_some_and(|state| state != "STATE_DEFAULT");
        let mut add_wall = |samples: Weight| {
            if self.states.accepts(state.unwrap_or("unknown")) {
                let interval = self.wall_interval.unwrap_or(DEFAULT_WALL_NANOSECONDS);
                add(
                    "wall",
                    Unit::Nanoseconds,
                    samples.saturating_mul(interval.into()),
                    samples.try_into().unwrap_or(u64::MAX),
                );
            }
        };
        match quantity {
            Quantity::Wall => add_wall(amount),
            Quantity::Execution if is_wall => add_wall(events.into()),
            Quantity::Execution => add("cpu", Unit::count("samples"), events.into(), events),
            Quantity::CpuTime => add("cpu_time", Unit::Nanoseconds, nanoseconds, events),
            Quantity::Native => add("native", Unit::count("samples"), events.into(), events),
            Quantity::SampledAllocation => add("alloc", Unit::Bytes, amount, events),
            Quantity::BufferAllocation => add("alloc_tlab", Unit::Bytes, amount, events),
            Quantity::Live => {
                add("live_objects", Unit::count("objects"), events.into(), events);
                add("live_bytes", Unit::Bytes, amount, events);
            }
            Quantity::Malloc => add("native_alloc", Unit::Bytes, amount, events),
            Quantity::Free => {}
            Quantity::Monitor => add("monitor", Unit::Nanoseconds, nanoseconds, events),
            Quantity::Park => add("park", Unit::Nanoseconds, nanoseconds, events),
            Quantity::NativeLock => add("native_lock", Unit::Nanoseconds, nanoseconds, events),
        }
    }

    pub fn finish(self, mut builder: Builder) -> Result<Builder> {
        let leak = builder.tables.metric_id("native_leak", &Unit::Bytes);
        for (place, time, bytes) in self.unfreed.into_values() {
            builder.add_sample(leak, place, (bytes.into(), 1), time);
        }
        builder
            .tables
            .metrics
            .retain(|metric| metric.total() > 0 || metric.selected_share().is_some());
        // Both kinds of allocation event estimate the same bytes, so they are never added up.
        if !builder.tables.metrics.iter().any(|metric| metric.name == "alloc") {
            builder
                .tables
                .metrics
                .iter_mut()
                .filter(|metric| metric.name == "alloc_tlab")
                .for_each(|metric| metric.name = "alloc".into());
        }
        let has_chosen_states = !self.options.states.is_empty();
        let rank = |name: &str| {
            ORDER
                .iter()
                .position(|known| *known == name)
                .filter(|_| !(has_chosen_states && name == "wall"))
        };
        builder.tables.metrics.sort_by_key(|metric| rank(&metric.name));

        self.states.check(&mut builder)?;
        if builder.tables.metrics.is_empty() {
            return Err(Error::new(
                ErrorKind::NoSamples,
                "this flight recording has no samples of CPU, memory or locks",
            )
            .with_hint(
                "record with -XX:StartFlightRecording=settings=profile while the program is busy",
            ));
        }
        if let Some((position, events)) = self.undefined {
            let message = format!(
                "{events} events refer to stacks that their chunk does not define, and are shown as [unknown]"
            );
            builder.warnings.push(Warning::skipped(position, message));
        }
        advise_on_truncation(&mut builder);
        Ok(builder)
    }
}

/// Wall-clock sampling is either async-profiler's main event, or runs beside it.
fn wall_interval(settings: &[(String, String)]) -> Option<u64> {
    let setting = |name: &str| {
        settings.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    };
    let is_main_event = setting("event") == Some("wall");
    let intervals = [setting("wall"), setting("interval").filter(|_| is_main_event)];
    let interval = intervals
        .into_iter()
        .flatten()
        .filter_map(|value| value.parse().ok())
        .find(|&interval| interval > 0);
    (is_main_event || setting("wall").is_some())
        .then_some(interval.unwrap_or(DEFAULT_WALL_NANOSECONDS))
}

fn advise_on_truncation(builder: &mut Builder) {
    const NOTABLE_PERCENT: f64 = 5.0;
    let is_truncated = builder
        .tables
        .stacks
        .starting_with(|frame| builder.tables.name_of(frame.function) == TRUNCATED);
    for metric in &builder.tables.metrics {
        let percent = metric.percent_where(|stack| is_truncated[stack.index()]);
        if percent >= NOTABLE_PERCENT {
            let warning = Warning::advice(format!(
                "{percent:.0}% of the weight is in stacks that the recorder truncated"
            ));
            builder.advice.push((
                metric.name.clone(),
                warning.with_hint("record with -XX:FlightRecorderOptions=stackdepth=1024"),
            ));
        }
    }
}
