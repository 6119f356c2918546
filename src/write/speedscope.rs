//! speedscope's format: a table of frames, and a sampled profile for each thread.
//!
//! Frames and threads are put in the order of their names, so the bytes don't depend on any handle.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use crate::codec::pprof::notation_code;
use crate::codec::speedscope::{Description, EXPORT_START, Stated};
use crate::model::{FunctionId, Grouping, Recording, Row, StackId, Unit, Weight};
use crate::transform::Arranged;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Frame<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Described<'a> {
    #[serde(flatten)]
    frame: Frame<'a>,
    flamesmith: Stated<'a>,
}

/// The frames that the samples use, each once.
struct Frames<'a> {
    profile: &'a Arranged,
    sorted: Vec<Described<'a>>,
    /// For each function, its place among those.
    places: Vec<usize>,
}

impl<'a> Frames<'a> {
    fn of(profile: &'a Arranged) -> Self {
        let frame = |id: FunctionId| Frame {
            name: profile.name_of(id),
            file: profile.texts.get(profile.functions[id].file),
            line: Some(profile.functions[id].start_line).filter(|&line| line > 0),
        };
        let (is_used, mut is_called) =
            (profile.used_stacks(), vec![false; profile.functions.ids().len()]);
        for (stack, _, top) in profile.stacks.iter() {
            is_called[top.function.index()] |= is_used[stack.index()];
        }
        let describe = |id| {
            let (package, origin) =
                profile.provenance(id).map(|it| (it.package, it.origin.label().into())).unzip();
            let kind = profile.functions[id].kind.label().into();
            let notation = Some(notation_code(profile.functions[id].notation)).filter(|&it| it > 0);
            Described { frame: frame(id), flamesmith: Stated { kind, package, origin, notation } }
        };
        let mut sorted = Vec::from_iter(
            profile.functions.ids().filter(|id| is_called[id.index()]).map(describe),
        );
        sorted.sort_unstable();
        // speedscope would draw two frames of one function apart.
        sorted.dedup_by_key(|it| it.frame);
        let places = profile
            .functions
            .ids()
            .map(|id| sorted.partition_point(|it| it.frame < frame(id)))
            .collect();
        Self { profile, sorted, places }
    }

    /// Outermost first.
    fn path(&self, stack: StackId) -> Vec<usize> {
        let mut path = Vec::from_iter(
            self.profile.stacks.frames(stack).map(|it| self.places[it.function.index()]),
        );
        path.reverse();
        path
    }
}

struct Sample {
    time: u64,
    stack: StackId,
    weight: Weight,
}

/// The samples of each thread: in the order of time if all have one, and else by their frames.
fn threads<'a>(profile: &'a Arranged, frames: &Frames) -> BTreeMap<&'a str, Vec<Sample>> {
    let metric = profile.metric();
    let mut threads = BTreeMap::<_, Vec<_>>::new();
    let mut add = |row: &Row, time, weight| {
        let name = profile.lanes[row.context.index()].map_or("all", |lane| profile.name_of(lane));
        if weight > 0 {
            threads.entry(name).or_default().push(Sample { time, stack: row.stack, weight });
        }
    };
    let timed = &metric.timed_samples;
    if timed.iter().map(|sample| sample.weight).sum::<Weight>() == metric.total() {
        timed.iter().for_each(|it| add(&metric.rows()[it.row as usize], it.time, it.weight));
        threads.values_mut().for_each(|samples| samples.sort_by_key(|sample| sample.time));
    } else {
        metric.rows().iter().for_each(|row| add(row, 0, row.weight));
        for samples in threads.values_mut() {
            samples.sort_by_cached_key(|sample| (frames.path(sample.stack), sample.weight));
        }
    }
    threads
}

pub fn write(profile: &Arranged, out: &mut dyn Write) -> io::Result<()> {
    let (metric, frames) = (profile.metric(), Frames::of(profile));
    let threads = threads(profile, &frames);
    let total = |samples: &[Sample]| samples.iter().map(|sample| sample.weight).sum::<Weight>();
    let heaviest = threads.values().enumerate().max_by_key(|(_, samples)| total(samples));
    let unit = match metric.unit {
        Unit::Nanoseconds => "nanoseconds",
        Unit::Bytes => "bytes",
        _ => "none",
    };
    // The title is the only text that speedscope shows of the whole file.
    let mut title = metric.name.clone();
    title.extend(metric.accuracy.caveat().map(|caveat| format!(", {caveat}")));
    title.extend(profile.is_estimate().then_some(", with stacks estimated from a call graph"));

    write!(
        out,
        r#"{EXPORT_START}"$schema":"https://www.speedscope.app/file-format-schema.json","flamesmith":"#
    )?;
    serde_json::to_writer(&mut *out, &describe(profile))?;
    write!(out, r#","name":"#)?;
    serde_json::to_writer(&mut *out, &title)?;
    write!(
        out,
        r#","activeProfileIndex":{},"shared":{{"frames":"#,
        heaviest.map_or(0, |(index, _)| index)
    )?;
    serde_json::to_writer(&mut *out, &frames.sorted)?;
    write!(out, r#"}},"profiles":"#)?;
    write_array(out, &threads, |out, (name, samples)| {
        let end = metric.amount(total(samples));
        write!(
            out,
            r#"{{"type":"sampled","unit":"{unit}","startValue":0,"endValue":{end},"name":"#
        )?;
        serde_json::to_writer(&mut *out, name)?;
        write!(out, r#","samples":"#)?;
        write_array(out, samples, |out, it| {
            Ok(serde_json::to_writer(out, &frames.path(it.stack))?)
        })?;
        write!(out, r#","weights":"#)?;
        write_array(out, samples, |out, it| write!(out, "{}", metric.amount(it.weight)))?;
        write!(out, "}}")
    })?;
    writeln!(out, "}}")
}

fn describe(profile: &Arranged) -> Description {
    let metric = profile.metric();
    Description {
        selections: Recording::selections_of(&profile.recordings),
        steps: profile.steps.iter().cloned().collect(),
        metric: metric.name.clone(),
        things: if let Unit::Count(things) = &metric.unit { things.clone() } else { String::new() },
        caveat: metric.accuracy.caveat().unwrap_or_default().into(),
        has_chosen_roots: !profile.has_usual_roots,
        stacks_estimated: profile.is_estimate(),
        grouping: profile.grouping.filter(|it| it.is_coarse()).map_or("", Grouping::name).into(),
    }
}

/// Weights are exact decimals, which serde has no number for.
fn write_array<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    write_item: impl Fn(&mut dyn Write, T) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, "[")?;
    for (index, item) in items.into_iter().enumerate() {
        write!(out, "{}", if index > 0 { "," } else { "" })?;
        write_item(out, item)?;
    }
    write!(out, "]")
}
