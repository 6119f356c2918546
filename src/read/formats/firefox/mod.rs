//! The Firefox Profiler's formats: Gecko's, which Firefox writes, and the processed one, which the
//! profiler saves and samply writes.

mod frames;
mod symbols;
mod tables;

use self::frames::ThreadTables;
use self::symbols::Symbols;
use self::tables::{Process, Thread};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Context, Decimal, StackId, Tables, Unit};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json;
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    let paths = ["meta/preprocessedProfileVersion", "meta/stackwalk", "threads/stackTable"];
    json::has_any(head, &paths) || json::has_any(head, &["profile/meta/stackwalk"])
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut file: Process = json::parse(source, std::marker::PhantomData, "a Firefox profile")?;
    let file = file.profile.take().map_or(file, |inner| *inner);
    let mut processes = vec![&file];
    for index in 0.. {
        let Some(&process) = processes.get(index) else { break };
        processes.extend(&process.processes);
    }
    // Each process counts from its own start.
    let start = |process: &Process| {
        let starts = process.meta.start_time.real().zip(file.meta.start_time.real());
        starts.map_or(0.0, |(own, first)| own - first)
    };
    let firsts = processes.iter().flat_map(|&process| {
        process
            .threads
            .iter()
            .filter_map(move |thread| Some(times(thread).next()?? + start(process)))
    });
    let origin = firsts.reduce(f64::min).unwrap_or(0.0);

    let (mut builder, mut symbols) = (options.builder(), Symbols::new(options));
    builder.facts.extend(file.meta.product.name().map(|name| ("Product", name.to_owned())));
    builder.warnings.extend(file.meta.caution());
    // A profile of a file's size has offsets for times.
    let is_timed = file.meta.sample_units.time.name() != Some("bytes");
    if is_timed {
        builder.saw_time(0);
    }
    for process in processes {
        let mut stacks = |builder: &mut Builder, thread| {
            ThreadTables::new(process, thread).stacks(&mut builder.tables, &mut symbols)
        };
        let shared = stacks(&mut builder, &process.shared)?;
        for thread in &process.threads {
            let own =
                thread.stack_table.is_some().then(|| stacks(&mut builder, thread)).transpose()?;
            let offset = is_timed.then(|| start(process) - origin);
            add_samples(&mut builder, process, thread, own.as_ref().unwrap_or(&shared), offset)?;
        }
    }
    // samply folds a run of idle samples into one that weighs as much as the run.
    if let Some(metric) = builder.tables.metrics.iter_mut().find(|metric| metric.name == "samples")
        && metric.samples().map(Decimal::from) != Some(metric.amount(metric.total()))
    {
        (metric.name, metric.unit) = ("weight".to_owned(), Unit::count("weighted samples"));
    }
    symbols.finish(&mut builder);
    Ok(builder)
}

/// The milliseconds from the start of its process to each of a thread's samples.
fn times(thread: &Thread) -> impl Iterator<Item = Option<f64>> {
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

fn add_samples(
    builder: &mut Builder,
    process: &Process,
    thread: &Thread,
    stacks: &[StackId],
    offset: Option<f64>,
) -> Result<()> {
    let (samples, count) = (&thread.samples, thread.samples.length("stack"));
    if count == 0 {
        return Ok(());
    }
    let (name, unit, factor) = match samples.weight_type.name() {
        Some("tracing-ms") => ("time", Unit::Nanoseconds, Some(1e6)),
        Some("bytes") => ("bytes", Unit::Bytes, None),
        _ => ("samples", Unit::count("samples"), None),
    };
    let metric = builder.tables.metric_id(name, &unit);
    let cpu = match process.meta.sample_units.cpu.name() {
        Some("ns") => Some(1.0),
        Some("µs") => Some(1e3),
        _ => None,
    };
    let context = context(&mut builder.tables, thread);
    let mut sides = [None; 2];

    let amounts = samples.cells("weight").zip(samples.cells("threadCPUDelta"));
    for ((stack, time), (weight, spent)) in
        samples.indices("stack").zip(times(thread)).zip(amounts).take(count)
    {
        let stack = stack.map_or(Ok(&StackId::EMPTY), |i| {
            stacks.get(i).ok_or_else(|| Error::dangling("stack", i))
        })?;
        // A comparison negates the samples of its first profile.
        let weight = weight.unwrap_or(1.0);
        let is_baseline = weight < 0.0;
        let side = sides[usize::from(is_baseline)].get_or_insert_with(|| {
            builder.tables.contexts.intern(Context { is_baseline, ..context })
        });
        let place = (*stack, *side);
        let time = time
            .zip(offset)
            .map(|(time, offset)| json::nearest((time + offset) * 1e6).max(0) as u64);
        let weight = factor.map_or(weight, |factor| (weight * factor).round()).abs();
        let too_large =
            || Error::new(ErrorKind::TooLarge, format!("the weight {weight:e} is too large"));
        let amount = json::decimal(weight).ok_or_else(too_large)?;
        let counted = u64::from(name == "samples");
        if weight > 0.0 {
            builder.add_sample(metric, place, (amount, counted), time);
        }
        let spent = spent.zip(cpu).map(|(spent, factor)| json::rounded((spent * factor).trunc()));
        let is_needed = !builder.needs_only_first_metric;
        if let Some(spent @ 1..) = spent.transpose()?.filter(|_| is_needed) {
            let metric = builder.tables.metric_id("cpu", &Unit::Nanoseconds);
            builder.add_sample(metric, place, (spent.unsigned_abs().into(), counted), time);
        }
    }
    Ok(())
}
