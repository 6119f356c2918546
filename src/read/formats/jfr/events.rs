//! Summing the events of one chunk by the keys that they hold, before any key is looked up.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;

use super::constants::{ABSENT, Constants, Reference};
use super::quantity::Quantity;
use super::schema::{Schema, Type};
use super::settings::Settings;
use super::throttling::Omissions;
use super::values::Parsed;
use crate::codec::cursor::Cursor;
use crate::model::Weight;

const CHECKPOINT_TYPE: u64 = 1;

/// The events that are read: their names, what they measure, and the field that says how much.
const EVENTS: &[(&str, Quantity, &str)] = &[
    ("jdk.ExecutionSample", Quantity::Execution, ""),
    ("profiler.WallClockSample", Quantity::Wall, "samples"),
    ("jdk.CPUTimeSample", Quantity::CpuTime, "samplingPeriod"),
    ("jdk.CPUTimeSamplesLost", Quantity::LostCpuTime, "lostSamples"),
    ("jdk.NativeMethodSample", Quantity::Native, ""),
    ("jdk.ObjectAllocationSample", Quantity::SampledAllocation, "weight"),
    ("jdk.ObjectAllocationInNewTLAB", Quantity::BufferAllocation, "tlabSize"),
    ("jdk.ObjectAllocationOutsideTLAB", Quantity::BufferAllocation, "allocationSize"),
    ("jdk.OldObjectSample", Quantity::OldObject, "objectSize"),
    ("profiler.LiveObject", Quantity::Live, "allocationSize"),
    ("profiler.Malloc", Quantity::Malloc, "size"),
    ("profiler.Free", Quantity::Free, ""),
    ("jdk.JavaMonitorEnter", Quantity::Monitor, "duration"),
    ("jdk.ThreadPark", Quantity::Park, "duration"),
    ("profiler.NativeLock", Quantity::NativeLock, "duration"),
    ("jdk.SocketRead", Quantity::Socket, "duration"),
    ("jdk.SocketWrite", Quantity::Socket, "duration"),
    ("jdk.FileRead", Quantity::File, "duration"),
    ("jdk.FileWrite", Quantity::File, "duration"),
    ("jdk.FileForce", Quantity::File, "duration"),
    ("jdk.JavaExceptionThrow", Quantity::Exception, ""),
    ("jdk.MethodTrace", Quantity::Method, "duration"),
    ("jdk.ThreadSleep", Quantity::Sleep, "duration"),
    ("jdk.JavaMonitorWait", Quantity::Wait, "duration"),
    ("datadog.ExecutionSample", Quantity::CpuSamples, "weight"),
    ("datadog.MethodSample", Quantity::WallSamples, "weight"),
    ("datadog.ObjectSample", Quantity::BufferAllocation, "size"),
];

/// What a group of events have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site {
    pub quantity: Quantity,
    pub stack: Reference,
    pub thread: Reference,
    /// A class that was allocated, thrown or waited for, or for an old object that object.
    pub class: Reference,
    pub state: Reference,
    /// A traced method, which the JDK's stack lacks.
    pub method: Reference,
    /// When they began, if that makes a difference.
    pub ticks: Option<u64>,
    /// With such a time, how long a traced call took, or a batch of wall-clock samples.
    pub span_ticks: Option<u64>,
}

/// Most sites differ in these, and hashing all would take longer than reading the event.
impl Hash for Site {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (
            self.stack.1,
            self.thread.1,
            self.class.1,
            self.state.1 ^ self.ticks.unwrap_or(0) ^ self.span_ticks.unwrap_or(0).rotate_left(32),
        )
            .hash(hasher);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub amount: Weight,
    pub events: u64,
}

/// The last that happened to a native address.
#[derive(Clone, Copy)]
pub struct Fate {
    ticks: u64,
    /// The position of its site among the sums, and its size, unless it was freed.
    pub allocated: Option<(usize, u64)>,
}

/// Where one type of event has its fields.
struct Plan<'a> {
    of: &'a Type,
    quantity: Quantity,
    /// The stack, thread, class, state and method.
    references: [Option<usize>; 5],
    amount: Option<usize>,
    own_size: Option<usize>,
    /// How many objects of that size it stands for.
    factor: Option<usize>,
    address: Option<usize>,
    start: Option<usize>,
    span: Option<usize>,
}

impl<'a> Plan<'a> {
    fn new(of: &'a Type) -> Option<Self> {
        // JDK 9 and 10 have the same events under a longer name.
        let name = of.name.strip_prefix("com.oracle.").unwrap_or(&of.name);
        let other = || of.position("stackTrace").map(|_| (name, Quantity::Other(of.id), ""));
        let (_, quantity, amount) =
            EVENTS.iter().copied().find(|(event, ..)| *event == name).or_else(other)?;
        let any = |names: &[&str]| names.iter().find_map(|name| of.position(name));
        Some(Self {
            of,
            quantity,
            references: [
                &["stackTrace"][..],
                &["sampledThread", "eventThread"],
                &["objectClass", "object", "monitorClass", "parkedClass", "thrownClass"],
                &["state"],
                &["method"],
            ]
            .map(any),
            amount: of.position(amount),
            own_size: of.position("allocationSize"),
            factor: of.position("weight").filter(|&field| of.fields[field].is_float()),
            address: of
                .position("address")
                .filter(|_| matches!(quantity, Quantity::Malloc | Quantity::Free)),
            start: of.position("startTime"),
            span: of.position(if quantity == Quantity::Method { amount } else { "timeSpan" }),
        })
    }
}

/// All that matters of one chunk.
pub struct Events<'a> {
    pub constants: Constants<'a>,
    pub sums: IndexMap<Site, Sum, RandomState>,
    pub addresses: AHashMap<u64, Fate>,
    /// By thread: the time and the weight of its first allocation sample.
    pub first_allocations: AHashMap<Reference, (u64, u64)>,
    /// async-profiler's settings, which say what its samples are.
    pub settings: Settings,
    pub omissions: Omissions,
    schema: &'a Schema,
    plans: AHashMap<u64, Plan<'a>>,
    setting_type: Option<&'a Type>,
    statistics_type: Option<&'a Type>,
    is_async_profiler: bool,
    numbers: Vec<u64>,
    needs_times: bool,
}

impl<'a> Events<'a> {
    pub fn new(schema: &'a Schema, needs_times: bool) -> Self {
        let named = |name| schema.types.iter().find(|of| of.name == name);
        let (setting_type, statistics_type) =
            (named("jdk.ActiveSetting"), named("jdk.ExceptionStatistics"));
        // In some versions, these have a stack trace too.
        let is_about_recording =
            |of: &Type| of.name.starts_with("jdk.Active") || of.name == "jdk.ExceptionStatistics";
        let types = schema.types.iter().filter(|of| !is_about_recording(of));
        Self {
            constants: Constants::new(schema),
            sums: IndexMap::default(),
            addresses: AHashMap::new(),
            first_allocations: AHashMap::new(),
            settings: Settings::default(),
            schema,
            omissions: Omissions::default(),
            plans: types.filter_map(|of| Some((of.id, Plan::new(of)?))).collect(),
            setting_type,
            statistics_type,
            is_async_profiler: schema.is_async_profiler(),
            numbers: Vec::new(),
            needs_times,
        }
    }

    #[inline]
    pub fn add_record(&mut self, type_id: u64, mut cursor: Cursor) -> Parsed<()> {
        let Some(plan) = self.plans.get(&type_id) else {
            return self.add_other_record(type_id, cursor);
        };
        self.schema.read_numbers(plan.of, &mut cursor, &mut self.numbers)?;
        let number = |field: Option<usize>| field.map_or(0, |field| self.numbers[field]);
        // Amounts are signed, and a clock that jumps can make one negative.
        let positive = |field| Some(number(field)).filter(|&amount| amount.cast_signed() > 0);
        let amount = positive(plan.amount).or(positive(plan.own_size)).unwrap_or(0);

        let factor = plan.factor.map(|field| f64::from(f32::from_bits(self.numbers[field] as u32)));
        let amount = factor.map_or(amount, |factor| (amount as f64 * factor).round() as u64);
        if matches!(plan.quantity, Quantity::Other(_)) && number(plan.references[0]) == 0 {
            return Ok(());
        }

        let mut allocated = None;
        if plan.quantity != Quantity::Free {
            let reference = |field: Option<usize>| {
                field.map_or(ABSENT, |field| (plan.of.fields[field].of, self.numbers[field]))
            };
            let [stack, thread, class, state, method] = plan.references.map(reference);
            if plan.quantity == Quantity::SampledAllocation {
                let sample = (number(plan.start), amount);
                self.first_allocations
                    .entry(thread)
                    .and_modify(|first| *first = sample.min(*first))
                    .or_insert(sample);
            }
            let needs_time =
                self.needs_times || matches!(plan.quantity, Quantity::OldObject | Quantity::Method);
            let ticks = needs_time.then(|| number(plan.start));
            let entry = self.sums.entry(Site {
                quantity: plan.quantity,
                stack,
                thread,
                class,
                state,
                method,
                ticks,
                span_ticks: plan.span.filter(|_| needs_time).map(|span| self.numbers[span]),
            });
            allocated = Some((entry.index(), amount));
            let sum = entry.or_default();
            (sum.amount, sum.events) = (sum.amount + Weight::from(amount), sum.events + 1);
        }
        if plan.address.is_some() {
            // Each thread has a buffer of its own, so the events are not in the order of time.
            let fate = Fate { ticks: number(plan.start), allocated };
            match self.addresses.entry(number(plan.address)) {
                Entry::Occupied(last) if last.get().ticks > fate.ticks => {}
                entry => drop(entry.insert_entry(fate)),
            }
        }
        Ok(())
    }

    fn add_other_record(&mut self, type_id: u64, cursor: Cursor) -> Parsed<()> {
        if type_id == CHECKPOINT_TYPE {
            self.constants.add_checkpoint(cursor)?;
        } else if let Some(of) = self.setting_type.filter(|of| of.id == type_id) {
            let setting = self.constants.object(of, cursor);
            let [name, value] = ["name", "value"].map(|it| setting.text(it).unwrap_or_default());
            if self.is_async_profiler {
                self.settings.set(&name, &value);
            }
            if let Some(plan) = setting.number("id").and_then(|id| self.plans.get(&id)) {
                self.omissions.hear_setting(plan.quantity, &name, &value);
            }
        } else if let Some(of) = self.statistics_type.filter(|of| of.id == type_id) {
            let count = self.constants.object(of, cursor).number("throwables");
            count.into_iter().for_each(|count| self.omissions.hear_throwables(count));
        }
        Ok(())
    }
}
