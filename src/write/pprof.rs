//! pprof's `profile.proto`, gzipped, with all that it takes to read the profile back.
//!
//! Every table is put in the order of its contents, so the bytes don't depend on any handle.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flate2::{Compression, write::GzEncoder};
use indexmap::IndexSet;
use prost::Message;

use crate::codec::pprof as schema;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{
    Context, Frame, FunctionId, Grouping, Metric, Profile, Row, StackId, Unit, Weight,
};

const NORMALIZED_DECIMALS: u8 = 6;

/// How a metric's weights become pprof's values, which are 64-bit integers.
#[derive(Clone, Copy)]
pub struct Scale {
    decimals: u8,
    divisor: Weight,
}

/// Finds each metric's scale, and warns if that rounds.
pub fn scales(profile: &mut Profile) -> Result<Vec<Scale>> {
    for metric in &mut profile.metrics {
        let factor = metric.baseline_factor();
        // Rounding a light row of a normalised baseline to a whole step could lose all of it.
        let is_distorted = |row: &Row| {
            let exact = row.weight as f64 * factor;
            profile.contexts[row.context].is_baseline && (exact.round() - exact).abs() > exact / 1e3
        };
        if metric.rows().iter().any(is_distorted) {
            metric.add_decimals(NORMALIZED_DECIMALS);
        }
    }
    let mut warnings = Vec::new();
    let scale = |metric: &Metric| {
        let weights = || metric.rows().iter().map(|row| weight(profile, metric, row));
        let (total, finest) = (weights().fold(0, Weight::saturating_add), metric.amount(0).scale);
        let scale =
            |decimals| Scale { decimals, divisor: Weight::pow(10, (finest - decimals).into()) };
        // pprof adds values up unchecked, so their sum has to fit too, with each rounded up.
        let fits = |scale: &Scale| {
            let slack = if scale.divisor > 1 { metric.rows().len() as Weight } else { 0 };
            (total / scale.divisor).saturating_add(slack) <= i64::MAX as Weight
        };
        let Some(scale) = (0..=finest).rev().map(scale).find(fits) else {
            let message =
                format!("the total of {} is too large for pprof's 64-bit values", metric.name);
            return Err(Error::new(ErrorKind::TooLarge, message)
                .with_hint("--factor scales the weights down, and --to folded has no such limit"));
        };
        if weights().any(|weight| weight % scale.divisor != 0) {
            let (name, decimals) = (&metric.name, scale.decimals);
            warnings.push(Warning::advice(format!(
                "to fit pprof's 64-bit values, {name} is rounded to {decimals} decimals"
            )));
        }
        Ok(scale)
    };
    let scales = profile.metrics.iter().map(scale).collect();
    profile.warnings.extend(warnings);
    scales
}

/// A row's weight, after any normalising of the baseline.
fn weight(profile: &Profile, metric: &Metric, row: &Row) -> Weight {
    if profile.contexts[row.context].is_baseline {
        metric.scaled_baseline(row.weight)
    } else {
        row.weight
    }
}

/// The table of strings, which starts with the empty one.
struct Strings(IndexSet<String, ahash::RandomState>);

impl Strings {
    fn index(&mut self, text: &str) -> i64 {
        self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.to_owned()).0) as i64
    }
}

pub fn write(profile: &Profile, scales: &[Scale], out: &mut dyn Write) -> io::Result<()> {
    let mut strings = Strings(IndexSet::from_iter([String::new()]));
    let grouping = profile.grouped_by.filter(|&grouping| grouping != Grouping::Line);
    let mut tables = schema::Profile {
        default_sample_type: strings.index(&profile.metric().name),
        duration_nanos: profile
            .time_span
            .map_or(0, |(first, last)| (last - first).try_into().unwrap_or(0)),
        usually_by_line: profile.usually_by_line,
        grouping: strings.index(grouping.map_or("", Grouping::name)),
        ..Default::default()
    };
    add_sample_types(&mut tables, &mut strings, profile, scales);
    let locations = add_locations(&mut tables, &mut strings, profile);

    let (stack_ranks, contexts) = (rank_stacks(profile, &locations), &profile.contexts);
    let mut sorted =
        Vec::from_iter(contexts.iter().map(|context| labels(profile, context)).enumerate());
    sorted.sort_unstable_by(|(_, a), (_, b)| a.cmp(b));
    let mut context_ranks = vec![0; sorted.len()];
    sorted.iter().enumerate().for_each(|(rank, &(index, _))| context_ranks[index] = rank);
    let mut rows = Vec::new();
    for (index, metric) in profile.metrics.iter().enumerate() {
        let place =
            |row: &Row| (context_ranks[row.context.index()], stack_ranks[row.stack.index()]);
        rows.extend(metric.rows().iter().map(|row| (place(row), index, row)));
    }
    rows.sort_unstable_by_key(|&(place, ..)| place);

    // Messages that follow each other merge, so samples are written one by one, and the tables last.
    let mut out = io::BufWriter::new(GzEncoder::new(out, Compression::new(3)));
    // The types go first, so that the file is recognised by its head however long a sample is.
    let types = schema::Profile {
        sample_types: std::mem::take(&mut tables.sample_types),
        ..Default::default()
    };
    out.write_all(&types.encode_to_vec())?;
    let (mut part, mut bytes) =
        (schema::Profile { samples: vec![Default::default()], ..Default::default() }, Vec::new());
    for same in rows.chunk_by(|a, b| a.0 == b.0) {
        let (sample, ((context, _), _, row)) = (&mut part.samples[0], same[0]);
        sample.clear();
        let sign = if contexts[row.context].is_baseline { -1 } else { 1 };
        sample.values.resize(types.sample_types.len(), 0);
        for &(_, index, row) in same {
            if let Some(place) =
                types.sample_types[index].counted_by.and_then(|place| place.checked_sub(1))
            {
                sample.values[place as usize] = sign * row.samples.try_into().unwrap_or(i64::MAX);
            }
            let (divisor, weight) =
                (scales[index].divisor, weight(profile, &profile.metrics[index], row));
            sample.values[index] = sign * (weight.saturating_add(divisor / 2) / divisor) as i64;
        }
        let callers =
            std::iter::successors(Some(row.stack), |&stack| Some(profile.stacks.split(stack)?.0));
        sample.locations.extend(
            callers.map(|stack| locations[stack.index()]).take_while(|&id| id != 0).map(u64::from),
        );
        sample.labels.extend(sorted[context].1.iter().map(|&(key, text, number)| schema::Label {
            key: strings.index(key),
            text: strings.index(text),
            number,
        }));
        bytes.clear();
        part.encode(&mut bytes)?;
        out.write_all(&bytes)?;
    }
    tables.strings = strings.0.into_iter().map(String::into_bytes).collect();
    out.write_all(&tables.encode_to_vec())?;
    out.into_inner()?.finish().map(drop)
}

/// One for each metric, and then one for each number of samples that is not its metric's value.
fn add_sample_types(
    tables: &mut schema::Profile,
    strings: &mut Strings,
    profile: &Profile,
    scales: &[Scale],
) {
    let mut auxiliary = Vec::new();
    for (index, (metric, scale)) in profile.metrics.iter().zip(scales).enumerate() {
        let (unit, things) = match &metric.unit {
            Unit::Unstated => ("", ""),
            Unit::Count(things) => ("count", &**things),
            unit => (unit.name(), ""),
        };
        let is_own_count = scale.decimals == 0
            && metric.rows().iter().all(|row| {
                weight(profile, metric, row) == Weight::from(row.samples) * scale.divisor
            });
        let counted_by = match metric.samples() {
            None => 0,
            Some(_) if is_own_count => index + 1,
            Some(_) => {
                let (name, unit) =
                    (strings.index(&format!("{}_samples", metric.name)), strings.index("count"));
                auxiliary.push(schema::ValueType {
                    name,
                    unit,
                    is_auxiliary: true,
                    ..Default::default()
                });
                profile.metrics.len() + auxiliary.len()
            }
        };
        let unit = if scale.decimals > 0 {
            format!("1e-{} {unit}", scale.decimals)
        } else {
            unit.to_owned()
        };
        tables.sample_types.push(schema::ValueType {
            name: strings.index(&metric.name),
            unit: strings.index(&unit),
            things: strings.index(things),
            decimals: scale.decimals.into(),
            counted_by: Some(counted_by as u32),
            is_auxiliary: false,
        });
    }
    tables.sample_types.extend(auxiliary);
}

/// Returns the id of each stack's innermost location, or 0 for a stack that no row needs.
fn add_locations(
    tables: &mut schema::Profile,
    strings: &mut Strings,
    profile: &Profile,
) -> Vec<u32> {
    let is_used = profile.used_stacks();
    let used = profile.stacks.iter().filter(|(stack, ..)| is_used[stack.index()]);
    let mut frames: ahash::AHashMap<Frame, u32> = used.map(|(.., frame)| (frame, 0)).collect();
    let contents = |id: FunctionId| {
        let function = &profile.functions[id];
        let texts = [
            Some(function.name),
            function.module,
            function.file,
            function.descriptor,
            function.package,
            function.address,
        ];
        (
            texts.map(|text| profile.texts.get(text)),
            function.kind,
            schema::notation_code(function.notation),
        )
    };
    let mut sorted = Vec::from_iter(frames.keys().copied());
    sorted.sort_by_cached_key(|frame| (contents(frame.function), frame.line));

    let mut mappings = BTreeMap::new();
    for same in sorted.chunk_by(|a, b| a.function == b.function) {
        let ([name, module, file, descriptor, package, address], kind, notation) =
            contents(same[0].function);
        let function = tables.functions.len() as u64 + 1;
        // pprof leaves a name alone if it differs from the system name, so that stays empty.
        tables.functions.push(schema::Function {
            id: function,
            name: strings.index(name.unwrap_or("")),
            system_name: 0,
            file: strings.index(file.unwrap_or("")),
            kind: Some(strings.index(kind.label())),
            descriptor: descriptor.map(|text| strings.index(text)),
            package: package.map(|text| strings.index(text)),
            address: address.map(|text| strings.index(text)),
            notation,
        });
        let mapping = module.map_or(0, |module| {
            *mappings.entry(module).or_insert_with(|| {
                let id = tables.mappings.len() as u64 + 1;
                tables.mappings.push(schema::Mapping {
                    id,
                    file: strings.index(module),
                    has_functions: true,
                });
                id
            })
        });
        for frame in same {
            let (id, lines) = (
                tables.locations.len() as u32 + 1,
                vec![schema::Line { function, line: frame.line.into() }],
            );
            tables.locations.push(schema::Location { id: id.into(), mapping, address: 0, lines });
            frames.insert(*frame, id);
        }
    }
    let ids = profile
        .stacks
        .iter()
        .map(|(stack, _, frame)| if is_used[stack.index()] { frames[&frame] } else { 0 });
    [0].into_iter().chain(ids).collect()
}

/// Each stack's place in a walk that takes callees in the order of their locations.
fn rank_stacks(profile: &Profile, locations: &[u32]) -> Vec<u32> {
    let (callees, mut ranks) = (profile.stacks.callees(), vec![0; locations.len()]);
    let (mut pending, mut rank) = (vec![StackId::EMPTY], 0);
    while let Some(stack) = pending.pop() {
        (ranks[stack.index()], rank) = (rank, rank + 1);
        let first = pending.len();
        pending.extend(callees.of(stack).filter(|callee| locations[callee.index()] != 0));
        pending[first..].sort_unstable_by_key(|callee| locations[callee.index()]);
    }
    ranks
}

/// The key of each label, with its text or its number.
fn labels<'a>(profile: &'a Profile, context: &Context) -> Vec<(&'static str, &'a str, i64)> {
    let texts = [
        ("process", context.process),
        ("thread", context.thread),
        ("allocated_type", context.allocated),
        (schema::ROOT, context.usual_root),
        (schema::LEAF, context.usual_leaf),
    ];
    let texts =
        texts.into_iter().filter_map(|(key, text)| Some((key, profile.texts.get(text)?, 0)));
    let numbers = [("pid", context.pid), ("tid", context.tid)];
    let numbers = numbers.into_iter().filter_map(|(key, number)| Some((key, "", number?)));
    // With the second, pprof gives percentages of the baseline.
    let flags = [(schema::COMMAND, context.is_command), ("pprof::base", context.is_baseline)];
    let flags = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(key, _)| (key, "true", 0));
    texts.chain(numbers).chain(flags).collect()
}
