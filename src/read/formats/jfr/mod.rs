//! Java Flight Recorder files, from the JDK or from async-profiler.
//!
//! The format has no specification but the JDK's parser, `jdk.jfr.internal.consumer`.

mod advice;
mod body;
mod chunk;
mod constants;
mod digest;
mod events;
mod intern;
mod methods;
mod metrics;
mod old_objects;
mod quantity;
mod resolve;
mod schema;
mod settings;
mod throttling;
mod values;

use self::chunk::{MAGIC, NEWEST_VERSION};
use self::digest::{Chunks, Digester};
use self::metrics::Metrics;
use crate::error::{Error, Position, Result, Warning};
use crate::parallel;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::cautions::newer_version;
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    const HINT: &str = "stop the recording, or use `jcmd PID JFR.dump`, before copying the file";
    let (mut builder, mut metrics) = (options.builder(), Metrics::new(options));
    let mut chunks = Chunks { source, start: 0, end: Ok(None) };
    let mut digesters = Vec::from_iter((0..options.job_count()).map(|_| Digester::new(options)));
    parallel::share(&mut chunks, &mut digesters, |digest| {
        let digest = digest?;
        let chunk = &digest.chunk;
        if chunk.start == 0 && chunk.version > NEWEST_VERSION {
            let spell = |(major, minor)| format!("{major}.{minor}");
            builder.warnings.push(newer_version(
                "JFR",
                spell(chunk.version),
                spell(NEWEST_VERSION),
            ));
        }
        builder.saw_time(chunk.start_nanoseconds);
        builder.saw_time(chunk.start_nanoseconds.saturating_add(chunk.nanoseconds));
        metrics.add_chunk(&mut builder, &digest);
        builder.tables.check_size()
    })?;
    match chunks.end? {
        Some(reason) if chunks.start == 0 => {
            let message = format!("{reason}, and only a whole chunk can be read");
            return Err(Error::malformed(Position::Byte(0), message).with_hint(HINT));
        }
        Some(reason) => {
            let message = format!("{reason}, so only the chunks before it are read");
            builder.warnings.push(Warning::skipped_rest(chunks.start, message).with_hint(HINT));
            chunks.source.skip_rest();
        }
        None => {}
    }
    metrics.finish(builder)
}
