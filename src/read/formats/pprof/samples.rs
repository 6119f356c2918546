//! The sample types of a pprof profile as metrics, and its labels as contexts.

use ahash::AHashMap;

use super::Strings;
use super::locations::Locations;
use crate::codec::pprof as schema;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_WEIGHT_DECIMALS;
use crate::model::{Context, ContextId, Decimal, Metric, MetricId, Unit, Weight};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::labels::LabelFilter;
use crate::read::input::JOINED;

/// Where one of each sample's values goes.
struct Column {
    metric: MetricId,
    /// What turns it into the metric's unit.
    factor: Decimal,
    /// Whether to read the sample's exact value, and not the rounded one.
    is_rounded: bool,
    /// The value that says how many samples it rests on.
    counted_by: Option<usize>,
}

pub struct Samples<'a> {
    builder: Builder,
    strings: &'a Strings,
    locations: Locations,
    columns: Vec<Option<Column>>,
    /// The place among the metrics of the one that the file prefers.
    default: usize,
    labels: LabelFilter,
    contexts: AHashMap<Vec<schema::Label>, Option<ContextId>>,
}

/// The unit, and how many of it one of pprof's is.
pub fn unit_of(name: &str, unit: &str) -> (Unit, Weight) {
    let (time, size) = (Unit::Nanoseconds, Unit::Bytes);
    match unit.to_ascii_lowercase().as_str() {
        "" => (Unit::Unstated, 1),
        "nanoseconds" | "nanosecond" | "ns" => (time, 1),
        "microseconds" | "microsecond" | "us" | "μs" => (time, 1_000),
        "milliseconds" | "millisecond" | "ms" => (time, 1_000_000),
        "seconds" | "second" | "secs" | "sec" | "s" => (time, 1_000_000_000),
        "hours" | "hour" | "hrs" | "hr" => (time, 3_600_000_000_000),
        "bytes" | "byte" | "b" => (size, 1),
        "kilobytes" | "kilobyte" | "kbytes" | "kbyte" | "kb" => (size, 1 << 10),
        "megabytes" | "megabyte" | "mbytes" | "mbyte" | "mb" => (size, 1 << 20),
        "gigabytes" | "gigabyte" | "gbytes" | "gbyte" | "gb" => (size, 1 << 30),
        "count" if name.ends_with("objects") => (Unit::count("objects"), 1),
        "count" if name.ends_with("samples") || name.is_empty() => (Unit::count("samples"), 1),
        "count" if name.ends_with('s') => (Unit::count(name), 1),
        "count" => (Unit::count(&format!("{name}s")), 1),
        _ => (Unit::count(unit), 1),
    }
}

impl<'a> Samples<'a> {
    pub fn new(
        file: &schema::Profile,
        strings: &'a Strings,
        options: &ReadOptions,
    ) -> Result<Self> {
        let (mut builder, types) = (options.builder(), &file.sample_types);
        let is_samples = |stated: &schema::ValueType| {
            strings.get(stated.name).is_ok_and(|name| matches!(name, "samples" | "sample"))
        };
        let (mut columns, mut default, samples) =
            (Vec::new(), None, types.iter().position(is_samples));
        for stated in types {
            let name = strings.get(stated.name)?;
            let (unit, digits) = match stated.things {
                // Up to version 2, a unit with decimals was spelled as in `1e-3 bytes`.
                0 if stated.decimals > 0 => {
                    unit_of(name, strings.get(stated.unit)?.split_once(' ').unwrap_or_default().1)
                }
                0 => unit_of(name, strings.get(stated.unit)?),
                things => (Unit::count(strings.get(things)?), 1),
            };
            let decimals = stated.decimals.max(stated.exact_decimals);
            let factor = Decimal { digits, scale: decimals.min(MAX_WEIGHT_DECIMALS.into()) as u8 };
            let is_rounded = stated.exact_decimals > 0;
            let counted_by =
                stated.counted_by.map_or(samples, |place| (place as usize).checked_sub(1));
            let metric =
                (!stated.is_auxiliary).then(|| builder.tables.add_metric(Metric::new(name, unit)));
            columns.push(metric.map(|metric| Column { metric, factor, is_rounded, counted_by }));
            if let Some(metric) = metric {
                let is_default =
                    !name.is_empty() && name == strings.get(file.default_sample_type)?;
                default = default.or(is_default.then_some(metric.index()));
            }
        }
        let default = default.unwrap_or(builder.tables.metrics.len().saturating_sub(1));
        let locations = Locations::new(&mut builder, file, strings, options)?;
        Ok(Self {
            builder,
            strings,
            locations,
            columns,
            default,
            labels: LabelFilter::new(options),
            contexts: AHashMap::new(),
        })
    }

    pub fn add(&mut self, sample: &schema::Sample) -> Result<()> {
        let (values, types) = (sample.values.len(), self.columns.len());
        if values != types {
            let message =
                format!("this sample has {values} values, and the profile {types} sample types");
            return Err(Error::new(ErrorKind::Malformed, message).with_hint(JOINED));
        }
        let stack = self.locations.stack(&mut self.builder.tables, &sample.locations)?;
        let context = self.context(&sample.labels)?;
        for (place, column) in self.columns.iter().enumerate() {
            let Some(column) = column else { continue };
            let values = if column.is_rounded { &sample.exact_values } else { &sample.values };
            let lacking = || Error::new(ErrorKind::Malformed, "this sample lacks its exact values");
            let value = *values.get(place).ok_or_else(lacking)?;
            let samples =
                column.counted_by.and_then(|place| sample.values.get(place)).map_or(0, |&n| n);
            if value == 0 && samples == 0 {
                continue;
            }
            let digits = Weight::from(value.unsigned_abs()) * column.factor.digits;
            let amount = Decimal { digits, ..column.factor };
            let Some(context) = context else {
                self.builder.tables.metrics[column.metric].leave_out(amount);
                continue;
            };
            // A difference has the earlier profile's values negated.
            let context = match if value == 0 { samples } else { value } {
                ..0 => self.builder.tables.in_baseline(context),
                _ => context,
            };
            let quantity = (amount, samples.unsigned_abs());
            self.builder.add_sample(column.metric, (stack, context), quantity, None);
        }
        self.builder.tables.check_size()
    }

    /// It has none if its labels are not the chosen ones.
    fn context(&mut self, labels: &[schema::Label]) -> Result<Option<ContextId>> {
        /// A label can hold a time stamp, and then no two samples have the same.
        const MAX_REMEMBERED: usize = 10_000;
        if let Some(&known) = self.contexts.get(labels) {
            return Ok(known);
        }
        let (mut context, mut pairs, mut others) = (Context::default(), Vec::new(), Vec::new());
        for label in labels {
            let text = self.strings.get(label.text)?;
            let number = if label.text == 0 { Some(label.number) } else { text.parse().ok() };
            if self.labels.is_used() {
                let value =
                    if label.text == 0 { label.number.to_string() } else { text.to_owned() };
                pairs.push((self.strings.get(label.key)?.to_owned(), value));
            }
            let mut name = || Some(self.builder.tables.texts.intern(text));
            match self
                .strings
                .get(label.key)?
                .to_ascii_lowercase()
                .replace([' ', '_', '.'], "")
                .as_str()
            {
                "thread" if label.text == 0 && label.number != 0 => context.tid = number,
                "thread" | "threadname" => context.thread = name(),
                "tid" | "threadid" => context.tid = number,
                "process" | "processname" | "comm" => context.process = name(),
                "pid" | "processid" => context.pid = number,
                "allocatedtype" => context.allocated = name(),
                "lockclass" => context.lock_class = name(),
                schema::ROOT => context.usual_root = name(),
                schema::LEAF => context.usual_leaf = name(),
                schema::COMMAND => context.is_command = true,
                // A number is a measurement, and the sign of a value tells its side.
                key if label.text == 0 || key == "pprof::base" => {}
                _ => others.extend(pairs.last().cloned()),
            }
        }
        let context = self.labels.keep(&mut self.builder.tables, &others, context);
        let context = self.labels.apply(&mut self.builder.tables, &pairs, context);
        let context = context.map(|context| self.builder.tables.contexts.intern(context));
        if self.contexts.len() < MAX_REMEMBERED {
            self.contexts.insert(labels.to_vec(), context);
        }
        Ok(context)
    }

    pub fn finish(mut self) -> Result<Builder> {
        self.labels.check()?;
        if !self.builder.tables.metrics.is_empty() {
            let default = self.builder.tables.metrics.remove(self.default);
            self.builder.tables.metrics.insert(0, default);
        }
        Ok(self.builder)
    }
}
