//! From the sums of each chunk to the metrics of a profile.

use ahash::{AHashMap, AHashSet};

use super::advice::Doubts;
use super::chunk::Chunk;
use super::digest::Digest;
use super::events::{Site, Sum};

use super::intern::Interner;
use super::methods::TracedMethods;
use super::old_objects::OldObjects;
use super::quantity::{ORDER, Quantity};
use super::resolve::ROOT;
use super::settings::{DEFAULT_WALL_NANOSECONDS, Settings};
use super::throttling::Throttling;
use crate::error::rough_share;
use crate::error::{Error, ErrorKind, Position, Result, Setting, Warning, phrase};
use crate::model::{
    Context, ContextId, Decimal, FrameKind, SampleTime, StackId, Tables, Unit, Weight,
};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::states::StateFilter;

/// async-profiler ends a batch of wall-clock samples at this many.
const MAX_BATCH: Weight = 1_000;

/// Where and when some native memory was allocated, and its size.
type Allocation = ((StackId, ContextId), Option<u64>, u64);

/// What carries over from one chunk to the next.
pub struct Metrics<'a> {
    options: &'a ReadOptions,
    states: StateFilter,
    interner: Interner,
    /// The last that async-profiler has stated.
    settings: Settings,
    old_objects: OldObjects,
    methods: TracedMethods,
    doubts: Doubts,
    throttling: Throttling,
    /// The metrics that count events which are not known here.
    others: AHashSet<String>,
    has_frees: bool,
    /// The native memory that has not been freed so far, by address.
    unfreed: AHashMap<u64, Allocation>,
    /// The first chunk with events whose stack it doesn't define, and the number of such events.
    undefined: Option<(Position, u64)>,
    events: u64,
}

impl<'a> Metrics<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let states = StateFilter::new(&options.states, "all");
        Self {
            options,
            states,
            interner: Interner::new(options.raw_names),
            settings: Settings::default(),
            old_objects: OldObjects::default(),
            methods: TracedMethods::default(),
            doubts: Doubts::default(),
            throttling: Throttling::default(),
            others: AHashSet::new(),
            has_frees: false,
            unfreed: AHashMap::new(),
            undefined: None,
            events: 0,
        }
    }

    pub fn add_chunk(&mut self, builder: &mut Builder, digest: &Digest) {
        let Digest { chunk, is_async_profiler, resolved, .. } = digest;
        if *is_async_profiler && digest.settings.are_stated() {
            self.settings = digest.settings.clone();
        }
        let settings = if *is_async_profiler { self.settings.clone() } else { Settings::default() };
        if !is_async_profiler {
            self.old_objects.begin_chunk(chunk);
        }
        self.doubts.add_chunk(digest);
        self.throttling.add_chunk(&digest.omissions);
        self.others.extend(digest.other_types.values().cloned());
        let stacks = self.interner.stacks(&mut builder.tables, resolved);
        let owners = resolved.owners.iter();
        let contexts =
            Vec::from_iter(owners.map(|it| self.interner.context(&mut builder.tables, it)));
        let (mut places, mut calls) = (Vec::with_capacity(digest.sums.len()), Vec::new());
        for &(ref site, sum, whereabouts) in &digest.sums {
            self.events += whereabouts.map_or(0, |_| sum.events);
            let stack = match whereabouts.map(|it| it.stack) {
                None => StackId::EMPTY,
                Some(Some(ROOT)) => builder.tables.unknown_stack(),
                Some(Some(call)) => stacks.stack(&mut builder.tables, call),
                Some(None) => {
                    self.undefined.get_or_insert((Position::Byte(chunk.start), 0)).1 += sum.events;
                    builder.tables.unknown_stack()
                }
            };
            let context = whereabouts.map_or(ContextId::NONE, |it| contexts[it.owner]);
            let time = site.ticks.map(|ticks| chunk.time_of(ticks));
            places.push(((stack, context), time));
            match (site.quantity, time) {
                (Quantity::OldObject, Some(time)) => {
                    self.old_objects.add(((stack, context), time, sum))
                }
                (Quantity::Method, Some(start)) => {
                    let length = chunk.duration(sum.amount / Weight::from(sum.events));
                    let end = start.saturating_add(length.try_into().unwrap_or(u64::MAX));
                    calls.push(((stack, context), start..end, sum.events));
                }
                (Quantity::Exception, _) => {
                    self.throttling.reports += sum.events;
                    if !is_second_report(&builder.tables, stack) {
                        self.throttling.thrown.push(((stack, context), time, sum.events));
                    }
                }
                (Quantity::Other(id), _) => {
                    let metric =
                        builder.tables.metric_id(&digest.other_types[&id], &Unit::count("events"));
                    builder.add_sample(
                        metric,
                        (stack, context),
                        (sum.events.into(), sum.events),
                        time,
                    );
                }
                _ => {}
            }
            // The recorder's own threads only wait for it.
            let thread = whereabouts.and_then(|it| resolved.owners[it.owner].thread.as_deref());
            if let Some(period) = digest.omissions.wall_period()
                && !thread.is_some_and(|name| name.starts_with("JFR "))
            {
                add_elapsed(builder, (site.quantity, sum, time), (stack, context), chunk, period);
            }
            let class = whereabouts.and_then(|it| resolved.owners[it.owner].class.as_deref());
            let is_lock = site.quantity == Quantity::Monitor || class.is_some_and(is_lock);
            let state = whereabouts.and_then(|it| resolved.states[it.state].as_deref());
            for (sum, time) in spread(site, sum, time, chunk, &settings) {
                let add = |name: &str, unit, digits, samples| {
                    if name == "lock" && !is_lock {
                        return;
                    }
                    let metric = builder.tables.metric_id(name, &unit);
                    let context = match name {
                        "monitor" | "park" | "wait" => without_leaf(&mut builder.tables, context),
                        _ => context,
                    };
                    let (place, quantity) =
                        ((stack, context), (Decimal { digits, scale: 0 }, samples));
                    match time.filter(|_| site.quantity.lasts()) {
                        Some(start) => {
                            let length =
                                u64::try_from(digits / Weight::from(samples)).unwrap_or(u64::MAX);
                            let times = start..start.saturating_add(length);
                            builder.add_lasting(
                                metric,
                                place,
                                quantity,
                                SampleTime { times, call: None },
                            );
                        }
                        None => builder.add_sample(metric, place, quantity, time),
                    }
                };
                self.weigh((site.quantity, state), sum, chunk, &settings, add);
            }
        }
        self.methods.add_chunk(builder, calls);
        for (&address, fate) in &digest.addresses {
            match fate.allocated {
                Some((site, bytes)) => {
                    self.unfreed.insert(address, (places[site].0, places[site].1, bytes))
                }
                None => {
                    self.has_frees = true;
                    self.unfreed.remove(&address)
                }
            };
        }
    }

    /// Calls `add` with the name, unit, weight and number of samples of each metric that `sum` is in.
    fn weigh(
        &mut self,
        (quantity, state): (Quantity, Option<&str>),
        Sum { amount, events }: Sum,
        chunk: &Chunk,
        settings: &Settings,
        mut add: impl FnMut(&str, Unit, Weight, u64),
    ) {
        let nanoseconds = chunk.duration(amount);
        // Beside wall-clock samples, async-profiler gives those of the CPU no state.
        let is_wall = settings.wall_interval().is_some()
            && state.is_some_and(|state| state != "STATE_DEFAULT");
        let mut add_wall = |samples: Weight| {
            if self.states.accepts(state.unwrap_or("unknown")) {
                let interval = settings.wall_interval().unwrap_or(DEFAULT_WALL_NANOSECONDS);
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
            Quantity::Execution => {
                add(settings.metric(), Unit::count("samples"), events.into(), events)
            }
            Quantity::CpuTime => add("cpu_time", Unit::Nanoseconds, nanoseconds, events),
            Quantity::Native => add("native", Unit::count("samples"), events.into(), events),
            Quantity::SampledAllocation => add("alloc", Unit::Bytes, amount, events),
            Quantity::BufferAllocation => add("alloc_tlab", Unit::Bytes, amount, events),
            Quantity::Live => weigh_live(Sum { amount, events }, add),
            Quantity::Malloc => add("native_alloc", Unit::Bytes, amount, events),
            Quantity::CpuSamples | Quantity::WallSamples => {
                if quantity == Quantity::CpuSamples
                    || self.states.accepts(state.unwrap_or("unknown"))
                {
                    add(
                        quantity.metrics()[0],
                        Unit::count("samples"),
                        amount.max(events.into()),
                        events,
                    );
                }
            }
            Quantity::Free
            | Quantity::OldObject
            | Quantity::Method
            | Quantity::Exception
            | Quantity::Other(_) => {}
            Quantity::LostCpuTime => self.doubts.lost_cpu_samples += amount,
            Quantity::Sleep
            | Quantity::Wait
            | Quantity::Monitor
            | Quantity::Park
            | Quantity::NativeLock
            | Quantity::Socket
            | Quantity::File => {
                for name in quantity.metrics() {
                    add(name, Unit::Nanoseconds, nanoseconds, events);
                }
            }
        }
    }

    pub fn finish(self, mut builder: Builder) -> Result<Builder> {
        for (place, time, sum) in self.old_objects.finish() {
            let time = self.options.clock().is_needed().then_some(time);
            weigh_live(sum, |name, unit, digits, samples| {
                let metric = builder.tables.metric_id(name, &unit);
                builder.add_sample(metric, place, (Decimal { digits, scale: 0 }, samples), time);
            });
        }
        self.throttling.finish(&mut builder, self.doubts.has_started_late());
        let leak = builder.tables.metric_id("native_leak", &Unit::Bytes);
        // With `nofree`, everything would look like a leak.
        for (place, time, bytes) in self.unfreed.into_values().filter(|_| self.has_frees) {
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
            match ORDER.iter().position(|known| *known == name) {
                _ if has_chosen_states && name == "wall" => None,
                _ if self.others.contains(name) => Some(ORDER.len()),
                // Any other name is that of async-profiler's main event.
                rank => rank.or(Some(0)),
            }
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
        let first = &builder.tables.metrics[0].name;
        if self.options.metric.is_none() && self.others.contains(first) {
            let message = format!("it has no samples of CPU, memory or locks, so {first} is shown");
            let warning = Warning::advice(crate::names::printable(&message));
            builder
                .warnings
                .push(warning.with_hint(phrase![Setting::Info, " lists its other events"]));
        }
        if let Some((position, events)) = self.undefined {
            let share = rough_share(events as f64, self.events as f64);
            let message = format!(
                "{events} events refer to stacks that their chunk does not define, and are shown as [unknown] ({share} of all)"
            );
            builder.warnings.push(Warning::skipped(position, message));
        }
        self.doubts.advise(&mut builder);
        Ok(builder)
    }
}

/// Adds running and waiting to one metric, for a recording of the JDK's that has every wait.
fn add_elapsed(
    builder: &mut Builder,
    (quantity, sum, time): (Quantity, Sum, Option<u64>),
    (stack, context): (StackId, ContextId),
    chunk: &Chunk,
    period: u64,
) {
    let tables = &mut builder.tables;
    let (stack, digits) = match quantity {
        Quantity::Execution => (stack, Weight::from(sum.events) * Weight::from(period)),
        _ if quantity.lasts() => {
            let waiting = tables.function("[waiting]", FrameKind::OffCpu);
            (tables.stacks.call(stack, waiting.into()), chunk.duration(sum.amount))
        }
        _ => return,
    };
    let (metric, context) =
        (tables.metric_id("wall", &Unit::Nanoseconds), without_leaf(tables, context));
    builder.add_sample(metric, (stack, context), (Decimal { digits, scale: 0 }, sum.events), time);
}

/// Whether a thread that parks on an object of this class wants a lock, and is not just idle.
fn is_lock(class: &str) -> bool {
    const LOCKS: [&str; 4] =
        ["locks/ReentrantLock", "locks/ReentrantReadWriteLock", "locks/StampedLock", "Semaphore"];
    class
        .strip_prefix("java/util/concurrent/")
        .is_some_and(|name| LOCKS.iter().any(|lock| name.starts_with(lock)))
}

/// The same context, with its class as a leaf only for those who ask.
fn without_leaf(tables: &mut Tables, context: ContextId) -> ContextId {
    let context = tables.contexts[context];
    tables.contexts.intern(Context { allocated: None, lock_class: context.allocated, ..context })
}

/// The JDK reports an `Error` from the constructor of `Throwable`, and again from its own.
fn is_second_report(tables: &Tables, stack: StackId) -> bool {
    let innermost = tables.stacks.frames(stack).next();
    innermost.is_some_and(|frame| {
        tables.name_of(frame.function).replace('/', ".").starts_with("java.lang.Error.<init>")
    })
}

fn weigh_live(Sum { amount, events }: Sum, mut add: impl FnMut(&str, Unit, Weight, u64)) {
    add("live_objects", Unit::count("objects"), events.into(), events);
    add("live_bytes", Unit::Bytes, amount, events);
}

/// The parts of a sum, each with its time. A wall-clock event is a batch of evenly spaced samples of
/// a thread that stayed idle. Older versions don't say when the last was taken.
fn spread(
    site: &Site,
    sum: Sum,
    start: Option<u64>,
    chunk: &Chunk,
    settings: &Settings,
) -> impl Iterator<Item = (Sum, Option<u64>)> + use<> {
    let is_batch = site.quantity == Quantity::Wall && start.is_some();
    let parts =
        if is_batch { (sum.amount / Weight::from(sum.events)).clamp(1, MAX_BATCH) } else { 1 };
    let span = match site.span_ticks {
        Some(ticks) => chunk.duration(ticks.into()),
        None => {
            (parts - 1) * Weight::from(settings.wall_interval().unwrap_or(DEFAULT_WALL_NANOSECONDS))
        }
    };
    (0..parts).map(move |part| {
        let amount = sum.amount / parts + Weight::from(part < sum.amount % parts);
        let offset = u64::try_from(span / (parts - 1).max(1) * part).unwrap_or(u64::MAX);
        (Sum { amount, ..sum }, start.map(|start| start.saturating_add(offset)))
    })
}
