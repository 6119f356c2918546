//! Java Flight Recorder files, from the JDK or from async-profiler.
//!
//! The format has no specification but the JDK's parser, `jdk.jfr.internal.consumer`.

mod advice;
mod chunk;
mod constants;
mod events;
mod metrics;
mod old_objects;
mod resolve;
mod schema;
mod settings;
mod values;

use self::chunk::{Chunk, MAGIC, NEWEST_VERSION, Next};
use self::events::Events;
use self::metrics::Metrics;
use crate::error::{Error, Position, Result, Warning};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::cautions::newer_version;
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

pub fn read(mut source: Source, options: &ReadOptions) -> Result<Builder> {
    const HINT: &str = "stop the recording, or use `jcmd PID JFR.dump`, before copying the file";
    let (mut builder, mut metrics) = (options.builder(), Metrics::new(options));
    let mut start = 0;
    loop {
        let position = Position::Byte(start);
        let mut chunk = match Chunk::next(&mut source, start)? {
            Next::Chunk(chunk) => chunk,
            Next::End => break,
            Next::Unfinished(reason) if start == 0 => {
                let message = format!("{reason}, and only a whole chunk can be read");
                return Err(Error::malformed(position, message).with_hint(HINT));
            }
            Next::Unfinished(reason) => {
                let message = format!("{reason}, so only the chunks before it are read");
                builder.warnings.push(Warning::skipped_rest(start, message).with_hint(HINT));
                source.skip_rest();
                break;
            }
        };
        if start == 0 && chunk.version > NEWEST_VERSION {
            let spell = |(major, minor)| format!("{major}.{minor}");
            builder.warnings.push(newer_version(
                "JFR",
                spell(chunk.version),
                spell(NEWEST_VERSION),
            ));
        }
        let schema = chunk.schema()?;
        let mut events = Events::new(&schema, options.clock().is_needed());
        chunk.for_each_record(|type_id, cursor| events.add_record(type_id, cursor))?;
        builder.saw_time(chunk.start_nanoseconds);
        builder.saw_time(chunk.start_nanoseconds.saturating_add(chunk.nanoseconds));
        metrics.add_chunk(&mut builder, &events, &chunk, position);
        builder.tables.check_size()?;
        start += chunk.size;
    }
    metrics.finish(builder)
}
