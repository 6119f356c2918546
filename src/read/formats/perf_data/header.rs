//! What a recording says before, or for a file after, its records: events, build ids and facts.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use ahash::AHashMap;

use super::events::{Event, Events};
use super::simpleperf::Embedded;
use crate::binary::{Architecture, BuildId};
use crate::codec::cursor::Cursor;
use crate::error::{Error, ErrorKind, Position, Result};

const FILE_HEADER_BYTES: u64 = 104;
const DIRECTORY_FEATURE: u64 = 24;

#[derive(Clone, Default)]
pub struct Header {
    pub events: Events,
    pub build_ids: AHashMap<String, BuildId>,
    pub host: Option<String>,
    pub release: Option<String>,
    pub architecture: Option<String>,
    pub command: Option<String>,
    /// Where `sched:sched_switch` has the next thread's id in its raw data.
    pub next_tid_offset: Option<usize>,
    pub is_simpleperf: bool,
    /// simpleperf's facts and symbols.
    pub meta: AHashMap<String, String>,
    pub embedded: Embedded,
}

/// Where a file has its records.
pub struct Records {
    pub range: Range<u64>,
    /// Whether the recorder got to write what follows them.
    pub is_finished: bool,
    /// Where the last section ends, if the file goes on after it.
    pub early_end: Option<u64>,
}

impl Header {
    /// Reads the sections of a recording in the file layout.
    pub fn read(file: &mut File) -> Result<(Self, Records)> {
        let length = file.seek(SeekFrom::End(0)).map_err(Error::reading)?;
        let mut section = |offset: u64, size: u64| {
            let mut bytes = Vec::new();
            let fits = offset.checked_add(size).is_some_and(|end| end <= length);
            let read = |file: &mut File, bytes| -> io::Result<_> {
                file.seek(SeekFrom::Start(offset)).and(file.take(size).read_to_end(bytes))
            };
            (fits && read(file, &mut bytes).is_ok()).then_some(bytes)
        };
        let fixed = section(0, FILE_HEADER_BYTES)
            .ok_or_else(|| damaged(length, "the file ends inside its header"))?;
        let word = |index: u64| Cursor(&fixed).u64_at(index * 8).unwrap_or(0);
        let (attribute_size, data_start, data_size) = (word(2), word(5), word(6));

        let mut header = Self::default();
        let attributes = section(word(3), word(4))
            .filter(|all| !all.is_empty() && (64..=word(4)).contains(&attribute_size));
        let attributes = attributes.ok_or_else(|| damaged(16, "the recording lists no events"))?;
        // Lists of ids that overlap could otherwise add up to the square of the file's size.
        let mut room_for_ids = length;
        for attribute in attributes.chunks_exact(attribute_size as usize) {
            let (attribute, ids) = attribute.split_at(attribute.len() - 16);
            let ids = Cursor(ids).u64().zip(Cursor(ids).u64_at(8)).and_then(|(offset, size)| {
                room_for_ids = room_for_ids.checked_sub(size)?;
                section(offset, size)
            });
            let event = Event::parse(Cursor(attribute))
                .ok_or_else(|| damaged(word(3), "an event is cut short"))?;
            header.events.add(event, Cursor(&ids.unwrap_or_default()).all_words());
        }

        if word(9) >> DIRECTORY_FEATURE & 1 == 1 {
            let message = "this is one part of a recording by `perf record --threads`";
            return Err(Error::new(ErrorKind::UnknownFormat, message)
                .with_hint("run `perf script -i FOLDER | flamesmith`"));
        }
        if data_start > length {
            return Err(damaged(40, "the records are said to start after the file's end"));
        }

        // The size stays 0 until the recorder ends.
        let data_end = data_start.saturating_add(data_size);
        let mut is_finished = data_size > 0 && data_end <= length;
        let range = data_start..if is_finished { data_end } else { length };
        let features = (0..256)
            .filter(|bit| is_finished && word(9 + bit / 64) >> (bit % 64) & 1 == 1)
            .collect::<Vec<_>>();
        let mut end = data_end
            .saturating_add(16 * features.len() as u64)
            .max(word(3).saturating_add(word(4)));
        for (index, feature) in features.into_iter().enumerate() {
            let place = section(data_end + index as u64 * 16, 16);
            let place = place.and_then(|place| Cursor(&place).u64().zip(Cursor(&place).u64_at(8)));
            end = end.max(place.map_or(length, |(offset, size)| offset.saturating_add(size)));
            if Self::reads(feature) {
                let bytes = place.and_then(|(offset, size)| section(offset, size));
                is_finished &= bytes
                    .is_some_and(|bytes| header.add_feature(feature, Cursor(&bytes)).is_some());
            }
        }
        // Less than a header is padding.
        let early_end =
            (is_finished && length.saturating_sub(end) >= FILE_HEADER_BYTES).then_some(end);
        Ok((header, Records { range, is_finished, early_end }))
    }

    fn reads(feature: u64) -> bool {
        matches!(feature, 1..=4 | 6 | 11 | 12 | 128 | 129 | 132)
    }

    /// Takes in a feature section. The numbers are those of `perf.data-file-format.txt`.
    pub fn add_feature(&mut self, feature: u64, mut bytes: Cursor) -> Option<()> {
        let string = |bytes: &mut Cursor| Some(bytes.sized()?.c_string().into_owned());
        self.is_simpleperf |= feature >= 128 && Self::reads(feature);
        match feature {
            1 => self.add_tracing_data(bytes.0),
            2 => {
                while !bytes.0.is_empty() {
                    let (_type_and_misc, size) = (bytes.bytes(6)?, bytes.u16()?);
                    self.add_build_id(Cursor(bytes.bytes(size.checked_sub(8)?.into())?))?;
                }
            }
            3 => self.host = Some(string(&mut bytes)?),
            4 => self.release = Some(string(&mut bytes)?),
            6 => self.architecture = Some(string(&mut bytes)?),
            11 => {
                let words =
                    (0..bytes.u32()?).map(|_| string(&mut bytes)).collect::<Option<Vec<_>>>()?;
                self.is_simpleperf |=
                    words.first().is_some_and(|program| program.contains("simpleperf"));
                self.command = Some(words.join(" "));
            }
            12 => {
                let (count, attribute_size) = (bytes.u32()?, bytes.u32()?);
                for index in 0..count as usize {
                    let (_attribute, ids) = (bytes.bytes(attribute_size.into())?, bytes.u32()?);
                    let (name, _ids) = (string(&mut bytes)?, bytes.words(ids.into())?);
                    self.events.all.get_mut(index)?.name = name;
                }
            }
            128 | 132 => self.embedded = Embedded::parse(bytes, feature == 132)?,
            129 => {
                while !bytes.0.is_empty() {
                    self.meta.insert(bytes.c_string().into_owned(), bytes.c_string().into_owned());
                }
                let lines =
                    self.meta.get("event_type_info").into_iter().flat_map(|info| info.lines());
                for (event, line) in self.events.all.iter_mut().zip(lines) {
                    event.name = line.split(',').next().unwrap_or(line).to_owned();
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Takes in the body of a build id record.
    pub fn add_build_id(&mut self, mut body: Cursor) -> Option<()> {
        let (_pid, id) = (body.id()?, body.bytes(24)?);
        self.build_ids.extend(BuildId::new(id).map(|id| (body.c_string().into_owned(), id)));
        Some(())
    }

    /// Finds the one field that is needed in the text that describes tracepoints.
    pub fn add_tracing_data(&mut self, data: &[u8]) {
        let text = String::from_utf8_lossy(data);
        let field = text
            .split_once("name: sched_switch\n")
            .and_then(|(_, format)| format.split_once(" next_pid;\toffset:"));
        self.next_tid_offset = field.and_then(|(_, rest)| rest.split_once(';')?.0.parse().ok());
    }

    pub fn architecture(&self) -> Option<Architecture> {
        // A recording that doesn't say was most likely made here.
        match self.architecture.as_deref().unwrap_or(std::env::consts::ARCH) {
            "x86_64" => Some(Architecture::X86_64),
            "aarch64" | "arm64" => Some(Architecture::Aarch64),
            _ => None,
        }
    }

    /// One of the counts in simpleperf's `record_stat`.
    pub fn statistic(&self, name: &str) -> u64 {
        let mut pairs = self.meta.get("record_stat").into_iter().flat_map(|all| all.split(','));
        pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok()).unwrap_or(0)
    }

    /// What `--info` shows.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let meta = |key| self.meta.get(key).cloned();
        let facts = [
            ("Host", self.host.clone()),
            ("Device", meta("product_props").map(|parts| parts.replace(':', ", "))),
            ("Android", meta("android_version")),
            ("Build", meta("android_build_fingerprint")),
            ("App", meta("app_package_name")),
            ("Kernel", self.release.clone()),
            ("Architecture", self.architecture.clone()),
            ("Command", self.command.clone()),
        ];
        facts
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?)))
            .collect()
    }
}

fn damaged(position: u64, what: &str) -> Error {
    Error::malformed(Position::Byte(position), format!("{what}, so nothing of it can be read"))
        .with_hint("stop the recorder with Ctrl-C, so that it can finish the file")
}
