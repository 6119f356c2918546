//! The Firefox Profiler's formats: Gecko's, which Firefox writes, and the processed one, which the
//! profiler saves and samply writes.

mod frames;
mod samples;
mod symbols;
mod tables;

use self::frames::ThreadTables;
use self::samples::{add_samples, times};
use self::symbols::Symbols;
use self::tables::Process;
use crate::error::Result;
use crate::model::{Decimal, Unit};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json;
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    let paths = ["meta/preprocessedProfileVersion", "meta/stackwalk", "threads/stackTable"];
    json::has_any(head, &paths) || json::has_any(head, &["profile/meta/stackwalk"])
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut file: Process = json::parse(source, options.job_count(), "a Firefox profile")?;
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
