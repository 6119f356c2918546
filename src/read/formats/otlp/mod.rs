//! OpenTelemetry's profiles, as protobuf or as the JSON lines of a collector's file exporter. All the
//! profiles of one message share a dictionary.

mod schema;

use prost::Message;

use self::schema::{Data, Dictionary, Location, Sample, Value};
use super::pprof::unit_of;
use crate::codec::cursor::Cursor;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::limits::MAX_ROWS;
use crate::model::{
    Context, Decimal, Frame, FrameKind, StackId, Tables, Unit, Weight, check_depth, too_many,
};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::json::{self, Parser};
use crate::read::input::source::Source;
use crate::read::input::{JOINED, protobuf};

const VERSIONS: &str = "the format is in development, and flamesmith reads that of OTLP 1.10";

pub fn sniff_json(head: &[u8]) -> bool {
    json::has_any(head, &["resourceProfiles"])
}

/// Traces and logs are nested alike, but only a profile starts with a pair of numbers.
pub fn sniff(head: &[u8]) -> bool {
    let sample_type = [1, 2, 2, 1].into_iter().try_fold(head, start_of_field);
    sample_type.is_some_and(|it| matches!(it, [0x08, ..]) && it.len() <= 12)
}

/// As much as there is of the first field with this number, if only messages come before it.
fn start_of_field(message: &[u8], number: u64) -> Option<&[u8]> {
    let mut rest = Cursor(message);
    loop {
        let key = rest.varint().filter(|key| key & 7 == 2 && (1..=number).contains(&(key >> 3)))?;
        let length = rest.varint()?;
        if key >> 3 == number {
            return rest.bytes(length).or(Some(rest.0));
        }
        rest.bytes(length)?;
    }
}

pub fn read_json(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut builder, mut parser) = (options.builder(), Parser::with_jobs(source, 1));
    let mut messages = Vec::new();
    while messages.is_empty() || !matches!(parser.scanner.peek_or_end(), Ok(None)) {
        let message = parser.value();
        messages.push(message.map_err(|it| parser.scanner.error(it, "OpenTelemetry's profiles"))?);
    }
    add_all(&mut builder, &messages, options).map(|()| builder)
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (bytes, mut builder) = (source.read_whole()?, options.builder());
    let dictionaries = protobuf::fields(&bytes).flatten().filter(|field| field.number == 2);
    if let Some(second) = dictionaries.skip(1).last() {
        let position = Position::Byte(second.offset as u64);
        return Err(Error::malformed(position, "this is more than one message").with_hint(JOINED));
    }
    // A message of two bytes takes a hundred once it is decoded, so they are counted first.
    if count_fields(&bytes, 4) > MAX_ROWS {
        return Err(too_many(MAX_ROWS, "samples and frames"));
    }
    let data = Data::decode(&bytes[..]).map_err(|cause| {
        let message = format!("this is not valid as OpenTelemetry's profiles: {cause}");
        Error::new(ErrorKind::Malformed, message).with_hint(VERSIONS)
    })?;
    add_all(&mut builder, &[data], options).map(|()| builder)
}

fn count_fields(message: &[u8], levels: usize) -> usize {
    let bodies = protobuf::fields(message).flatten().filter_map(|field| field.body);
    bodies.map(|body| 1 + if levels > 1 { count_fields(body, levels - 1) } else { 0 }).sum()
}

fn add_all(builder: &mut Builder, messages: &[Data], options: &ReadOptions) -> Result<()> {
    let resources = messages.iter().flat_map(|data| &data.resource_profiles);
    let profiles = resources.flat_map(|it| &it.scope_profiles).flat_map(|it| &it.profiles);
    let times = profiles.flat_map(|it| &it.samples).flat_map(|it| &it.timestamps_unix_nano);
    times.map(|time| time.cast_unsigned()).min().into_iter().for_each(|it| builder.saw_time(it));
    messages.iter().try_for_each(|data| add(builder, data, options))
}

fn add(builder: &mut Builder, data: &Data, options: &ReadOptions) -> Result<()> {
    let dictionary = data.dictionary.as_ref().filter(|it| !it.stack_table.is_empty());
    let dictionary = dictionary.ok_or_else(|| {
        Error::new(ErrorKind::Malformed, "it has no table of stacks").with_hint(VERSIONS)
    })?;
    let stacks = dictionary.stacks(&mut builder.tables, options)?;
    for resource in &data.resource_profiles {
        let mut shared = Context::default();
        for it in resource.resource.iter().flat_map(|resource| &resource.attributes) {
            let key = if it.key.is_empty() { dictionary.text(it.key_strindex)? } else { &it.key };
            dictionary.describe(&mut builder.tables, &mut shared, key, it.value.as_ref())?;
        }
        for profile in resource.scope_profiles.iter().flat_map(|scope| &scope.profiles) {
            let stated = profile.sample_type.clone().unwrap_or_default();
            let name = dictionary.text(stated.type_strindex)?;
            let (unit, factor) = unit_of(name, dictionary.text(stated.unit_strindex)?);
            let is_count = unit == Unit::count("samples");
            let metric = builder.tables.metric_id(name, &unit);
            for sample in &profile.samples {
                let mut context = shared;
                for &index in &sample.attribute_indices {
                    let it = entry(&dictionary.attribute_table, index, "attribute")?;
                    let key = dictionary.text(it.key_strindex)?;
                    dictionary.describe(
                        &mut builder.tables,
                        &mut context,
                        key,
                        it.value.as_ref(),
                    )?;
                }
                let stack = *entry(&stacks, sample.stack_index, "stack")?;
                let place = (stack, builder.tables.contexts.intern(context));
                for (value, time) in events(sample)? {
                    let amount = Decimal { digits: Weight::from(value) * factor, scale: 0 };
                    let samples = if is_count { value } else { time.is_some().into() };
                    builder.add_sample(metric, place, (amount, samples), time);
                }
                builder.tables.check_size()?;
            }
        }
    }
    Ok(())
}

/// A sample has values, or time stamps that count as 1 each, or a time stamp for each value.
fn events(
    Sample { values, timestamps_unix_nano: times, .. }: &Sample,
) -> Result<Vec<(u64, Option<u64>)>> {
    let event = |index: usize| {
        let value = u64::try_from(values.get(index).copied().unwrap_or(1)).ok()?;
        Some((value, times.get(index).map(|time| time.cast_unsigned())))
    };
    let count = if values.is_empty() { times.len() } else { values.len() };
    let events = (0..count).map(event).collect::<Option<_>>().filter(|_| count > 0);
    let message = "a sample has no value of 0 or more";
    events.ok_or_else(|| Error::new(ErrorKind::Malformed, message).with_hint(VERSIONS))
}

fn entry<'a, T>(table: &'a [T], index: i32, what: &str) -> Result<&'a T> {
    let found = usize::try_from(index).ok().and_then(|index| table.get(index));
    found.ok_or_else(|| Error::dangling(what, index))
}

impl Dictionary {
    fn text(&self, index: i32) -> Result<&str> {
        entry(&self.string_table, index, "string").map(String::as_str)
    }

    fn stacks(&self, tables: &mut Tables, options: &ReadOptions) -> Result<Vec<StackId>> {
        let locations = self.location_table.iter().map(|it| self.frames(tables, it, options));
        let locations = locations.collect::<Result<Vec<_>>>()?;
        let stacks = self.stack_table.iter().map(|stack| {
            let (mut id, mut depth) = (StackId::EMPTY, 0);
            for &index in stack.location_indices.iter().rev() {
                let frames = entry(&locations, index, "location")?;
                depth += frames.len();
                check_depth(depth)?;
                id = tables.stacks.extend(id, frames.iter().rev().copied());
            }
            tables.check_size().map(|()| id)
        });
        stacks.collect()
    }

    /// Innermost first.
    fn frames(
        &self,
        tables: &mut Tables,
        location: &Location,
        options: &ReadOptions,
    ) -> Result<Vec<Frame>> {
        let mapping = self.mapping_table.get(location.mapping_index as usize);
        let module = mapping.map_or(Ok(""), |mapping| self.text(mapping.filename_strindex))?;
        let (site, mut frames) = (Site { module, ..Site::default() }, Vec::new());
        for (count, line) in (1..).zip(&location.lines) {
            let function = entry(&self.function_table, line.function_index, "function")?;
            let symbol = match self.text(function.name_strindex)? {
                "" => self.text(function.system_name_strindex)?,
                name => name,
            };
            let file = self.text(function.filename_strindex)?;
            let name = names::tidy_unless(options.raw_names, symbol);
            let kind = match names::kind_from_source(file, &name) {
                kind @ (FrameKind::Java | FrameKind::Script) => kind,
                _ if count < location.lines.len() => FrameKind::InlinedNative,
                kind if module.is_empty() => kind,
                _ => names::kind_from_module(module, &name),
            };
            let site = Site { file, line: line.line.try_into().unwrap_or(0), ..site };
            frames.extend((!name.is_empty()).then(|| site.frame(tables, &name, kind)));
        }
        if frames.is_empty() {
            frames.push(site.unnamed(tables, location.address.cast_unsigned(), options));
        }
        Ok(frames)
    }

    /// Applies an attribute, if it is one of those that name a thread or a process.
    fn describe(
        &self,
        tables: &mut Tables,
        context: &mut Context,
        key: &str,
        value: Option<&Value>,
    ) -> Result<()> {
        let Some(Value { string_value, int_value, string_value_strindex }) = value else {
            return Ok(());
        };
        let text =
            if string_value.is_empty() { self.text(*string_value_strindex)? } else { string_value };
        match key {
            "thread.name" => context.thread = Some(tables.texts.intern(text)),
            "thread.id" => context.tid = Some(*int_value),
            "process.pid" => context.pid = Some(*int_value),
            "process.executable.name" => context.process = Some(tables.texts.intern(text)),
            "service.name" => _ = context.process.get_or_insert(tables.texts.intern(text)),
            _ => {}
        }
        Ok(())
    }
}
