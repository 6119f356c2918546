//! pprof's `profile.proto`, gzipped, with all that it takes to read the profile back.
//!
//! Every table is put in the order of its contents, so the bytes don't depend on any handle.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flate2::{Compression, write::GzEncoder};
use indexmap::IndexSet;
use prost::Message;

use crate::codec::pprof as schema;
use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::limits::MAX_WEIGHT_DECIMALS;
use crate::model::{Context, Frame, FunctionId, Grouping, Row, StackId, Unit, Weight};
use crate::model::{Metric, MetricId, Period, Recording, TimeSpan};
use crate::names;
use crate::transform::Arranged;

const NORMALIZED_DECIMALS: u8 = 6;

/// Rounding to whole units is worth a warning if it moves more than one in this many of the total.
const NOTABLE_ROUNDING: Weight = 1_000;

/// One metric of the export, and how its weights become exact values, which are 64-bit integers.
pub struct Column {
    /// The profile, showing that metric.
    profile: Arranged,
    /// Makes its steps finer, so that scaling a baseline loses less.
    multiplier: Weight,
    /// Makes them coarser, so that their sum fits.
    divisor: Weight,
    /// Those of an exact value.
    decimals: u8,
}

/// A column for each metric, the shown one first. It warns if one has to be rounded.
pub fn columns(profile: &Arranged, warnings: &mut Vec<Warning>) -> Result<Vec<Column>> {
    profile.each_metric().map(|profile| Column::new(profile, warnings)).collect()
}

impl Column {
    fn new(profile: Arranged, warnings: &mut Vec<Warning>) -> Result<Self> {
        let added = added_decimals(&profile);
        let finest = profile.metric().amount(0).scale + added;
        let mut column = Self {
            profile,
            multiplier: Weight::pow(10, added.into()),
            divisor: 1,
            decimals: finest,
        };
        let total = column.weights().fold(0, Weight::saturating_add);
        let rows = column.profile.metric().rows().len() as Weight;
        // pprof adds values up unchecked, so their sum has to fit too, with each rounded up.
        let fits = |divisor: Weight| {
            (total / divisor).saturating_add(if divisor > 1 { rows } else { 0 })
                <= i64::MAX as Weight
        };
        let name = &column.profile.metric().name;
        while !fits(column.divisor) {
            if column.decimals == 0 {
                let message = format!("the total of {name} is too large for pprof's 64-bit values");
                return Err(Error::new(ErrorKind::TooLarge, message).with_hint(phrase![
                    Setting::Factor,
                    " scales the weights down, and ",
                    Setting::Output,
                    " folded has no such limit"
                ]));
            }
            (column.decimals, column.divisor) = (column.decimals - 1, column.divisor * 10);
        }
        if column.weights().any(|weight| weight % column.divisor != 0) {
            let decimals = column.decimals;
            let message =
                format!("to fit pprof's 64-bit values, {name} is rounded to {decimals} decimals");
            warnings.push(Warning::advice(message));
        }
        let unit = column.unit();
        let values = column.profile.metric().rows().iter().map(|row| column.value(row));
        let moved: Weight = values.map(|it| (it % unit).min(unit - it % unit) as Weight).sum();
        if moved > total / column.divisor / NOTABLE_ROUNDING {
            let message =
                format!("pprof has only whole numbers, so other tools will show {name} rounded");
            warnings.push(
                Warning::advice(message)
                    .with_hint(phrase![Setting::Factor, " scales the weights up"]),
            );
        }
        Ok(column)
    }

    /// The exact value of one whole unit.
    fn unit(&self) -> i128 {
        i128::pow(10, self.decimals.into())
    }

    fn weights(&self) -> impl Iterator<Item = Weight> {
        self.profile.metric().rows().iter().map(|row| self.weight(row))
    }

    /// A row's weight in the finest steps, after any normalising of the baseline.
    fn weight(&self, row: &Row) -> Weight {
        match self.profile.contexts[row.context].is_baseline {
            true => self.profile.normalization().rounded(row.weight * self.multiplier),
            false => row.weight * self.multiplier,
        }
    }

    fn value(&self, row: &Row) -> i128 {
        (self.weight(row).saturating_add(self.divisor / 2) / self.divisor) as i128
    }
}

/// Rounding a light row of a normalised baseline to a whole step could lose all of it.
fn added_decimals(profile: &Arranged) -> u8 {
    let (metric, factor) = (profile.metric(), profile.normalization().factor());
    let is_distorted = |row: &Row| {
        let exact = row.weight as f64 * factor;
        profile.contexts[row.context].is_baseline && (exact.round() - exact).abs() > exact / 1e3
    };
    let decimals =
        NORMALIZED_DECIMALS.min(MAX_WEIGHT_DECIMALS.saturating_sub(metric.amount(0).scale));
    let has_room = metric.total().checked_mul(Weight::pow(10, decimals.into())).is_some();
    if has_room && metric.rows().iter().any(is_distorted) { decimals } else { 0 }
}

/// The table of strings, which starts with the empty one.
struct Strings(IndexSet<String, ahash::RandomState>);

impl Strings {
    fn index(&mut self, text: &str) -> i64 {
        self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.to_owned()).0) as i64
    }
}

pub fn write(profile: &Arranged, columns: &[Column], out: &mut dyn Write) -> io::Result<()> {
    let mut strings = Strings(IndexSet::from_iter([String::new()]));
    let grouping = profile.grouping.filter(|&grouping| grouping != Grouping::Function);
    let mut message = schema::Profile {
        default_sample_type: strings.index(&profile.metric().name),
        duration_nanos: TimeSpan::of(&profile.recordings)
            .map_or(0, |span| span.nanoseconds().try_into().unwrap_or(0)),
        defaults_to_lines: profile.grouping.is_none()
            && profile.default_grouping() == Grouping::Line,
        version: schema::VERSION,
        stored_from: strings
            .index(Recording::first_format_of(&profile.recordings).unwrap_or_default()),
        grouping: strings.index(grouping.map_or("", Grouping::name)),
        steps: profile.steps.iter().cloned().collect(),
        ..Default::default()
    };
    add_sample_types(&mut message, &mut strings, columns);
    add_period(&mut message, &mut strings, profile);
    message.comments.extend(profile.is_estimate().then(|| strings.index(schema::ESTIMATE)));
    for Metric { name, accuracy, .. } in &profile.metrics {
        message
            .comments
            .extend(accuracy.caveat().map(|it| strings.index(&format!("{name} is {it}"))));
    }
    let locations = add_locations(&mut message, &mut strings, profile);

    let (stack_ranks, contexts) = (rank_stacks(profile, &locations), &profile.contexts);
    let mut sorted =
        Vec::from_iter(contexts.iter().map(|context| labels(profile, context)).enumerate());
    sorted.sort_unstable_by(|(_, a), (_, b)| a.cmp(b));
    let mut context_ranks = vec![0; sorted.len()];
    // Contexts that differ in nothing that is stored are one.
    let mut rank = 0;
    for same in sorted.chunk_by(|(_, a), (_, b)| a == b) {
        same.iter().for_each(|&(index, _)| context_ranks[index] = rank);
        rank += same.len();
    }
    let mut rows = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let place =
            |row: &Row| (context_ranks[row.context.index()], stack_ranks[row.stack.index()]);
        rows.extend(column.profile.metric().rows().iter().map(|row| (place(row), index, row)));
    }
    rows.sort_unstable_by_key(|&(place, ..)| place);

    // Messages that follow each other merge, so samples are written one by one, and the tables last.
    let mut out = io::BufWriter::new(GzEncoder::new(out, Compression::new(3)));
    // A reader has to know these before it starts, so it looks for them in the head.
    let selections = Recording::selections_of(&profile.recordings);
    out.write_all(&schema::Profile { selections, ..Default::default() }.encode_to_vec())?;
    // The types go next, so that the file is recognised by its head however long a sample is.
    let types = schema::Profile {
        sample_types: std::mem::take(&mut message.sample_types),
        ..Default::default()
    };
    out.write_all(&types.encode_to_vec())?;
    let (mut part, mut bytes) =
        (schema::Profile { samples: vec![Default::default()], ..Default::default() }, Vec::new());
    // What rounding has taken from each column is given to its next sample, so that totals stay right.
    // The baseline's is kept apart.
    let mut remainders = vec![[0; 2]; columns.len()];
    let has_decimals = columns.iter().any(|column| column.decimals > 0);
    for same in rows.chunk_by(|a, b| a.0 == b.0) {
        let (sample, ((context, _), _, row)) = (&mut part.samples[0], same[0]);
        sample.clear();
        let is_baseline = contexts[row.context].is_baseline;
        let sign = if is_baseline { -1 } else { 1 };
        sample.exact_values.resize(if has_decimals { columns.len() } else { 0 }, 0);
        sample.values.resize(types.sample_types.len(), 0);
        for &(_, index, row) in same {
            let counted_by =
                types.sample_types[index].counted_by.and_then(|place| place.checked_sub(1));
            if let Some(place) =
                counted_by.map(|place| place as usize).filter(|&place| place != index)
            {
                let samples = sign * row.samples.try_into().unwrap_or(i64::MAX);
                sample.values[place] = sample.values[place].saturating_add(samples);
            }
            let values = if has_decimals { &mut sample.exact_values } else { &mut sample.values };
            values[index] += sign * columns[index].value(row) as i64;
        }
        for (index, exact) in sample.exact_values.iter().enumerate() {
            let (unit, remainder) =
                (columns[index].unit(), &mut remainders[index][usize::from(is_baseline)]);
            *remainder += i128::from(exact.abs());
            let whole = (*remainder + unit / 2) / unit;
            *remainder -= whole * unit;
            sample.values[index] = sign * whole as i64;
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
    message.strings = strings.0.into_iter().map(String::into_bytes).collect();
    out.write_all(&message.encode_to_vec())?;
    out.into_inner()?.finish().map(drop)
}

/// pprof's name for a metric's unit.
fn unit_name(metric: &Metric) -> &str {
    match &metric.unit {
        Unit::Unstated => "",
        Unit::Count(_) => "count",
        unit => unit.name(),
    }
}

/// That of the input if it has one, so that pprof can compare the two, and else the first metric.
fn add_period(message: &mut schema::Profile, strings: &mut Strings, profile: &Arranged) {
    let mut periods = profile.recordings.iter().filter_map(|recording| recording.period.as_ref());
    let first = &profile.metrics[MetricId::FIRST];
    let (name, unit) = match periods.next() {
        Some(period @ Period { name, unit, length }) => {
            message.period = if periods.all(|other| other == period) { *length } else { 0 };
            (&**name, &**unit)
        }
        None => (&*first.name, unit_name(first)),
    };
    let (name, unit) = (strings.index(name), strings.index(unit));
    message.period_type = Some(schema::ValueType { name, unit, ..Default::default() });
}

/// One for each metric, and then one for each number of samples that is not its metric's value.
fn add_sample_types(message: &mut schema::Profile, strings: &mut Strings, columns: &[Column]) {
    let mut auxiliary = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let metric = column.profile.metric();
        let things = if let Unit::Count(things) = &metric.unit { things } else { "" };
        let is_own_count = column.decimals == 0
            && metric
                .rows()
                .iter()
                .all(|row| column.weight(row) == Weight::from(row.samples) * column.divisor);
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
                columns.len() + auxiliary.len()
            }
        };
        message.sample_types.push(schema::ValueType {
            name: strings.index(&metric.name),
            unit: strings.index(unit_name(metric)),
            things: strings.index(things),
            decimals: 0,
            exact_decimals: column.decimals.into(),
            counted_by: Some(counted_by as u32),
            is_auxiliary: false,
        });
    }
    message.sample_types.extend(auxiliary);
}

/// Returns the id of each stack's innermost location, or 0 for a stack that no row needs.
fn add_locations(
    message: &mut schema::Profile,
    strings: &mut Strings,
    profile: &Arranged,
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
            function.start,
        ];
        (
            texts.map(|text| profile.texts.get(text)),
            function.kind,
            schema::notation_code(function.notation),
            function.origin,
            function.start_line,
        )
    };
    let mut sorted = Vec::from_iter(frames.keys().copied());
    sorted.sort_by_cached_key(|frame| {
        (
            contents(frame.function),
            profile.texts.get(profile.functions[frame.function].qualifier),
            frame.line,
        )
    });

    let mut mappings = BTreeMap::new();
    for same in sorted.chunk_by(|a, b| a.function == b.function) {
        let (
            [name, module, file, descriptor, package, address, start],
            kind,
            notation,
            origin,
            start_line,
        ) = contents(same[0].function);
        let function = message.functions.len() as u64 + 1;
        // pprof leaves a name alone if it differs from the system name, so that stays empty.
        message.functions.push(schema::Function {
            id: function,
            name: strings.index(name.unwrap_or("")),
            system_name: 0,
            file: strings.index(file.unwrap_or("")),
            kind: Some(strings.index(kind.label())),
            descriptor: descriptor.map(|text| strings.index(text)),
            package: package.map(|text| strings.index(text)),
            address: address.map(|text| strings.index(text)),
            notation,
            start_line: start
                .and_then(names::line_and_column)
                .map_or(start_line, |(line, _)| line)
                .into(),
            origin: origin.map(|origin| strings.index(origin.label())),
            start: start.map(|text| strings.index(text)),
        });
        let mapping = module.map_or(0, |module| {
            *mappings.entry(module).or_insert_with(|| {
                let id = message.mappings.len() as u64 + 1;
                message.mappings.push(schema::Mapping {
                    id,
                    file: strings.index(module),
                    has_functions: true,
                });
                id
            })
        });
        for frame in same {
            let (id, lines) = (
                message.locations.len() as u32 + 1,
                vec![schema::Line { function, line: frame.line.into() }],
            );
            message.locations.push(schema::Location { id: id.into(), mapping, address: 0, lines });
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
fn rank_stacks(profile: &Arranged, locations: &[u32]) -> Vec<u32> {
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
fn labels<'a>(profile: &'a Arranged, context: &Context) -> Vec<(&'a str, &'a str, i64)> {
    let texts = [
        ("process", context.process),
        ("thread", context.thread),
        // What is a frame already must not become one again when the export is read.
        ("allocated_type", context.allocated.filter(|_| !profile.has_leaves)),
        ("lock_class", context.lock_class.filter(|_| !profile.has_leaves)),
        (schema::ROOT, context.usual_root.filter(|_| !profile.has_roots)),
        (schema::LEAF, context.usual_leaf.filter(|_| !profile.has_leaves)),
    ];
    let texts =
        texts.into_iter().filter_map(|(key, text)| Some((key, profile.texts.get(text)?, 0)));
    let numbers = [("pid", context.pid), ("tid", context.tid)];
    let numbers = numbers.into_iter().filter_map(|(key, number)| Some((key, "", number?)));
    // With the second, pprof gives percentages of the baseline.
    let flags = [(schema::COMMAND, context.is_command), ("pprof::base", context.is_baseline)];
    let flags = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(key, _)| (key, "true", 0));
    let own = context.labels(&profile.texts).map(|(key, text)| (key, text, 0));
    texts.chain(numbers).chain(flags).chain(own).collect()
}
