//! pprof's `profile.proto`, as Go, gperftools, and many profilers and converters write it.
//!
//! The tables can follow the samples, so one pass decodes them and a second the samples, one at a
//! time.

mod locations;
mod samples;

use ahash::AHashSet;
use prost::Message;

use self::samples::Samples;
pub use self::samples::unit_of;
use crate::codec::pprof as schema;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::limits::{MAX_DEPTH, MAX_FUNCTIONS};
use crate::model::{Accuracy, Grouping, Period, TimeSpan, too_deep, too_many};
use crate::read::ReadOptions;
use crate::read::build::cautions::newer_version;
use crate::read::build::{Builder, go_stacks};
use crate::read::input::JOINED;
use crate::read::input::protobuf::{self, Field, Flaw};
use crate::read::input::source::Source;

/// The format has no signature, so this goes by the shape of its fields.
pub fn sniff(head: &[u8]) -> bool {
    let is_numbers = |body: &[u8]| {
        protobuf::fields(body).all(|field| {
            field.is_ok_and(|field| field.body.is_none() && matches!(field.number, 1 | 2 | 100..))
        })
    };
    let fits = |field: &Field| match (field.number, field.body) {
        (1 | 11, Some(body)) => is_numbers(body),
        (2..=5, Some(body)) => protobuf::fields(body).all(|field| field.is_ok()),
        (6 | 13 | 104 | 105, Some(_)) | (7..=10 | 12..=15 | 100..=103, None) => true,
        _ => false,
    };
    // No text has these bytes: they start a record's first field, or end the empty first string.
    let is_binary = |field: &Field| matches!(field.encoded, [_, 0] | [_, _, 0x08, ..] | [0x12, ..]);
    protobuf::in_head(head)
        .is_some_and(|fields| fields.iter().all(fits) && fields.iter().any(is_binary))
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let bytes = source.read_whole()?;
    let malformed =
        |offset: usize, message: String| Error::malformed(Position::Byte(offset as u64), message);
    let invalid =
        |field: &Field, cause| malformed(field.offset, format!("this is not valid pprof: {cause}"));
    check_sizes(&bytes)?;
    let mut file = schema::Profile::default();
    for field in protobuf::fields(&bytes) {
        let field = field.map_err(|flaw| match flaw {
            Flaw::CutShort(at) => malformed(at, "the file ends inside this field".to_owned()),
            Flaw::Invalid(at) => malformed(at, "this is no field of a pprof profile".to_owned()),
        })?;
        if field.number != schema::SAMPLES {
            file.merge(field.encoded).map_err(|cause| invalid(&field, cause))?;
        }
    }
    // Joined messages are one to protobuf, but each has counted its strings and ids from the start.
    let mut types = AHashSet::new();
    if file.strings.iter().filter(|text| text.is_empty()).count() > 1
        && !file.sample_types.iter().all(|it| types.insert((it.name, it.unit)))
    {
        return Err(Error::new(ErrorKind::Malformed, "this is more than one pprof profile")
            .with_hint(JOINED));
    }
    let strings = std::mem::take(&mut file.strings).into_iter();
    let strings =
        Strings(strings.map(|text| String::from_utf8_lossy(&text).into_owned()).collect());

    let (mut samples, mut sample) =
        (Samples::new(&file, &strings, options)?, schema::Sample::default());
    for field in protobuf::fields(&bytes).flatten().filter(|field| field.number == schema::SAMPLES)
    {
        sample.clear();
        sample
            .merge(field.body.unwrap_or(field.encoded))
            .map_err(|cause| invalid(&field, cause))?;
        samples.add(&sample).map_err(|error| error.at(Position::Byte(field.offset as u64)))?;
    }
    let mut builder = samples.finish()?;
    for comment in file.comments.iter().filter_map(|&index| strings.get(index).ok()) {
        let name = comment.rsplit_once(" is ").unwrap_or_default().0;
        if let Some(metric) = builder.tables.find_metric(|metric| metric.name == name) {
            builder.tables.metrics[metric].accuracy = Accuracy::stated_by(comment);
        }
    }
    if file.version == 0 {
        let is_of_cpu = builder.tables.find_metric(|metric| metric.name == "cpu").is_some();
        go_stacks::mark_truncated(&mut builder.tables, is_of_cpu);
    }
    if file.version > schema::VERSION {
        builder.warnings.push(newer_version(
            "flamesmith's pprof export",
            file.version,
            schema::VERSION,
        ));
    }
    builder.tables.mark_steps(&file.steps);
    builder.selections.clone_from(&file.selections);
    builder.is_estimate =
        file.comments.iter().any(|&it| strings.get(it).is_ok_and(|it| it == schema::ESTIMATE));
    if let Some(stated) = file.period_type.filter(|stated| stated.name != 0) {
        let (name, unit) = (strings.get(stated.name)?.into(), strings.get(stated.unit)?.into());
        builder.period = Some(Period { name, unit, length: file.period });
    }
    if file.defaults_to_lines {
        builder.default_grouping = Grouping::Line;
    }
    if let Ok(duration @ 1..) = u64::try_from(file.duration_nanos) {
        builder.time_span = Some(TimeSpan { first: 0, last: duration });
    }
    Ok(builder)
}

/// A row of two bytes takes a hundred once it is decoded, so the rows are counted first.
fn check_sizes(bytes: &[u8]) -> Result<()> {
    /// A frame is at most one location and one function, with a few strings between them.
    const STRINGS_PER_FRAME: usize = 2;
    const LONGEST_ID_BYTES: usize = 10;
    let mut counts = [0; 16];
    for field in protobuf::fields(bytes).map_while(Result::ok) {
        let length = field.encoded.len();
        if field.number != schema::STRINGS && length > LONGEST_ID_BYTES * MAX_DEPTH {
            return Err(too_deep().at(Position::Byte(field.offset as u64)));
        }
        let count = &mut counts[field.number.min(15) as usize];
        *count += 1;
        match field.number {
            schema::SAMPLES => {}
            schema::STRINGS if *count <= STRINGS_PER_FRAME * MAX_FUNCTIONS => {}
            _ if *count <= MAX_FUNCTIONS => {}
            _ => return Err(too_many(MAX_FUNCTIONS, "distinct frames")),
        }
    }
    Ok(())
}

struct Strings(Vec<String>);

impl Strings {
    fn get(&self, index: i64) -> Result<&str> {
        let text = usize::try_from(index).ok().and_then(|index| self.0.get(index));
        let missing = || Error::dangling("string", index).with_hint("the file may be cut short");
        text.map(String::as_str).ok_or_else(missing)
    }
}
