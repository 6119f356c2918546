//! The recordings of Linux's `perf` and of Android's simpleperf, which share a container.
//!
//! `tools/perf/Documentation/perf.data-file-format.txt` in Linux describes it.

mod addresses;
mod advice;
mod deferred;
mod events;
mod feed;
mod header;
mod modules;
mod order;
mod players;
mod processes;
mod recent;
mod session;
mod simpleperf;
mod stream;
pub mod trace;
mod weights;

use std::io::{BufReader, Read, Seek, SeekFrom};

use self::events::Event;
use self::feed::Feed;
use self::header::Header;
use self::modules::{Modules, SharedSymbols};
use self::session::Session;
use self::stream::{Stop, Stream};
use crate::codec::cursor::Cursor;
use crate::error::{Error, ErrorKind, Position, Result, Warning};

use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::cautions::after_the_end;
use crate::read::build::perf_event;
use crate::read::input::source::{Counted, Source};

const MAGIC: &[u8] = b"PERFILE2";
const PIPE_HEADER_BYTES: u64 = 16;

pub fn sniff(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

pub fn read(mut source: Source, options: &ReadOptions) -> Result<Builder> {
    let path = source.path.clone();
    let head = source.head(PIPE_HEADER_BYTES as usize).map_err(Error::reading)?;
    if !sniff(head) {
        return Err(Error::new(
            ErrorKind::UnknownFormat,
            "this does not start like a perf.data file",
        ));
    }
    let mut early_end = None;
    // In a pipe, what a file has in sections comes first among the records.
    let (header, start, is_finished, records): (_, _, _, Box<dyn Read + Send>) =
        if Cursor(head).u64_at(8) == Some(PIPE_HEADER_BYTES) {
            source.read_exact(&mut [0; PIPE_HEADER_BYTES as usize]).map_err(Error::reading)?;
            (Header::default(), PIPE_HEADER_BYTES, true, Box::new(source))
        } else {
            let mut file = source.into_seekable()?;
            let (header, header::Records { range, is_finished, early_end: end }) =
                Header::read(&mut file)?;
            early_end = end;
            file.seek(SeekFrom::Start(range.start)).map_err(Error::reading)?;
            let stream = Box::new(file.take(range.end.saturating_sub(range.start)));
            (
                header,
                range.start,
                is_finished,
                Box::new(Counted { stream, bytes: options.progress.clone() }),
            )
        };

    let symbols = SharedSymbols::new(options, path.as_deref(), header.is_simpleperf);
    let stream = Stream::new(BufReader::with_capacity(256 << 10, records), start);
    // simpleperf has put its records in order.
    let mut feed = Feed::new(stream, header.events.clone(), header.is_simpleperf);
    let is_linked = header.events.all.iter().any(Event::has_linked_samples);
    // A pipe has not named its events yet. Code with no symbol is named after its first address.
    let needs_order = is_linked
        || header.events.all.is_empty()
        || options.clock().is_needed()
        || options.disassembles()
        || options.addresses;
    let new_session = || Session::new(header.clone(), Modules::new(options, &symbols), options);
    let session = match needs_order {
        true => players::play_in_order(&mut feed, options.job_count(), new_session()),
        false => players::play_in_shards(&mut feed, options.job_count(), &new_session),
    };
    let Feed { stream, end, .. } = feed;

    let problem = match end.unwrap_or(Ok(())) {
        Err(Stop::Io(cause)) => return Err(Error::reading(cause)),
        Err(Stop::NextRecording) => {
            early_end = Some(stream.position);
            None
        }
        _ if !is_finished => Some(
            "the recorder never finished this file, or it was cut short, so symbols may be missing",
        ),
        Err(Stop::Damage(what)) => Some(what),
        Ok(()) => None,
    };
    let position = stream.finish();
    let ((damaged, damaged_bytes), is_simpleperf) = (session.damaged, session.header.is_simpleperf);
    let mut builder = session.finish();
    builder.registry_crates = symbols.registry_crates(&builder.tables.texts);
    let cut = problem.map(|problem| {
        Warning::skipped_rest(
            position,
            format!("{problem}; any samples before this point are read"),
        )
    });
    let damage = (damaged > 0).then(|| {
        Warning::skipped(
            Position::Byte(start),
            format!("{damaged} of the records from here on are damaged"),
        )
        .of_bytes(damaged_bytes)
    });
    builder
        .warnings
        .splice(0..0, cut.into_iter().chain(damage).chain(early_end.map(after_the_end)));
    if options.metric.is_none() && !is_simpleperf {
        builder.warnings.extend(perf_event::other_events(&builder.tables));
    }
    Ok(builder)
}
