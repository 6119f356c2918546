//! The samples of one thread.

use super::tables::{Process, Thread};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Context, ContextId, MetricId, StackId, Tables, Unit};
use crate::read::build::Builder;
use crate::read::input::json;

/// The milliseconds from the start of its process to each of a thread's samples.
pub fn times(thread: &Thread) -> impl Iterator<Item = Option<f64>> {
    let cells = thread.samples.cells("time").zip(thread.samples.cells("timeDeltas"));
    cells.scan(0.0, |sum, (time, delta)| {
        *sum += delta.unwrap_or(0.0);
        Some(time.or(delta.map(|_| *sum)))
    })
}

fn context(tables: &mut Tables, thread: &Thread) -> Context {
    let [name, process] = [&thread.name, &thread.process_name]
        .map(|name| Some(tables.texts.intern(&name.as_ref().filter(|name| !name.0.is_empty())?.0)));
    // Every process has a thread of this name, even in what older versions of samply wrote.
    let is_main = tables.texts.get(name) == Some("GeckoMain");
    Context {
        process,
        pid: thread.pid.real().map(|pid| pid as i64),
        thread: name,
        tid: thread.tid.real().map(|tid| tid as i64),
        usual_root: process.filter(|_| is_main).or(name),
        ..Context::default()
    }
}

/// `offset` is the start of the process in milliseconds, if its samples have times.
pub fn add_samples(
    builder: &mut Builder,
    process: &Process,
    thread: &Thread,
    stacks: &[StackId],
    offset: Option<f64>,
) -> Result<()> {
    let (samples, length) = (&thread.samples, thread.samples.length("stack"));
    if length == 0 {
        return Ok(());
    }
    // Counting by stack pays unless the stacks are mostly those of other threads.
    let are_counted_first =
        builder.needs_only_first_metric && !builder.clock.is_needed() && length > stacks.len();
    let mut adder = Adder::new(builder, process, thread, stacks, offset);
    let weights = samples.cells("weight").map(|weight| weight.unwrap_or(1.0));
    let weighted = samples.indices("stack").zip(weights).take(length);
    if !are_counted_first {
        let mut all = weighted.zip(times(thread).zip(samples.cells("threadCPUDelta")));
        return all.try_for_each(|((stack, weight), (time, cpu))| {
            adder.add(Samples { stack, count: 1, weight, time, cpu })
        });
    }
    // No output needs their times, so any of them will do to say that they have some.
    let (mut counts, time) = (vec![0; stacks.len()], times(thread).next().flatten());
    for (stack, weight) in weighted {
        match stack.and_then(|index| counts.get_mut(index)) {
            Some(count) if weight == 1.0 => *count += 1,
            _ => adder.add(Samples { stack, count: 1, weight, time, cpu: None })?,
        }
    }
    counts.into_iter().enumerate().filter(|&(_, count)| count > 0).try_for_each(|(index, count)| {
        adder.add(Samples { stack: Some(index), count, weight: count as f64, time, cpu: None })
    })
}

/// One or more samples with the same stack, in the file's units.
struct Samples {
    stack: Option<usize>,
    count: u64,
    weight: f64,
    time: Option<f64>,
    cpu: Option<f64>,
}

/// Adds those of one thread to a profile.
struct Adder<'a> {
    builder: &'a mut Builder,
    stacks: &'a [StackId],
    offset: Option<f64>,
    metric: MetricId,
    counts_samples: bool,
    /// The nanoseconds in a unit of weight, and in one of CPU time.
    weight_factor: Option<f64>,
    cpu_factor: Option<f64>,
    context: Context,
    /// That context in the profile and in its baseline.
    sides: [Option<ContextId>; 2],
}

impl<'a> Adder<'a> {
    fn new(
        builder: &'a mut Builder,
        process: &Process,
        thread: &Thread,
        stacks: &'a [StackId],
        offset: Option<f64>,
    ) -> Self {
        let (name, unit, weight_factor) = match thread.samples.weight_type.name() {
            Some("tracing-ms") => ("time", Unit::Nanoseconds, Some(1e6)),
            Some("bytes") => ("bytes", Unit::Bytes, None),
            _ => ("samples", Unit::count("samples"), None),
        };
        let cpu_factor = match process.meta.sample_units.cpu.name() {
            Some("ns") => Some(1.0),
            Some("µs") => Some(1e3),
            _ => None,
        };
        Self {
            stacks,
            offset,
            metric: builder.tables.metric_id(name, &unit),
            counts_samples: name == "samples",
            weight_factor,
            cpu_factor,
            context: context(&mut builder.tables, thread),
            sides: [None; 2],
            builder,
        }
    }

    fn add(&mut self, Samples { stack, count, weight, time, cpu }: Samples) -> Result<()> {
        let builder = &mut *self.builder;
        let stack = stack.map_or(Ok(&StackId::EMPTY), |index| {
            self.stacks.get(index).ok_or_else(|| Error::dangling("stack", index))
        })?;
        // A comparison negates the samples of its first profile.
        let is_baseline = weight < 0.0;
        let side = self.sides[usize::from(is_baseline)].get_or_insert_with(|| {
            builder.tables.contexts.intern(Context { is_baseline, ..self.context })
        });
        let place = (*stack, *side);
        let time = time
            .zip(self.offset)
            .map(|(time, offset)| json::nearest((time + offset) * 1e6).max(0) as u64);
        let weight = self.weight_factor.map_or(weight, |factor| (weight * factor).round()).abs();
        let too_large =
            || Error::new(ErrorKind::TooLarge, format!("the weight {weight:e} is too large"));
        let amount = json::decimal(weight).ok_or_else(too_large)?;
        let count = if self.counts_samples { count } else { 0 };
        if weight > 0.0 {
            builder.add_sample(self.metric, place, (amount, count), time);
        }
        let cpu = cpu.zip(self.cpu_factor).filter(|_| !builder.needs_only_first_metric);
        if let Some(cpu @ 1..) =
            cpu.map(|(cpu, factor)| json::rounded((cpu * factor).trunc())).transpose()?
        {
            let metric = builder.tables.metric_id("cpu", &Unit::Nanoseconds);
            builder.add_sample(metric, place, (cpu.unsigned_abs().into(), count), time);
        }
        Ok(())
    }
}
