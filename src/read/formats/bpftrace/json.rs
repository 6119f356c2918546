//! The lines of `-f json`. A key is one string, with the line ends that the text has.

use serde::de::MapAccess;

use super::key::Key;
use super::{EXPECTED_VALUE, Parser};
use crate::error::{Result, Warning};
use crate::model::check_depth;
use crate::read::input::json::{self, Exact, Members, Object, Raw};

pub fn is_record(line: &[u8]) -> bool {
    kind(line).is_some()
}

pub fn is_bpftrace(line: &[u8]) -> bool {
    matches!(kind(line), Some(b"attached_probes" | b"map"))
}

/// The type that a record starts with.
fn kind(line: &[u8]) -> Option<&[u8]> {
    let line = line.strip_prefix(b"^C").unwrap_or(line);
    let rest = line.strip_prefix(b"{\"type\":")?.trim_ascii_start().strip_prefix(b"\"")?;
    rest.split(|&byte| byte == b'"').next()
}

/// The members of an object in their order. A key can come twice.
#[derive(Default)]
struct Pairs(Vec<(String, String)>);

impl Members for Pairs {
    fn member<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        self.0.push((key.to_owned(), map.next_value::<Raw>()?.0.0.into()));
        Ok(())
    }
}

fn pairs(text: &[u8]) -> Option<Vec<(String, String)>> {
    let mut pairs = Pairs::default();
    json::parse_text_with(text, Object(&mut pairs)).ok().map(|()| pairs.0)
}

impl Parser {
    pub(super) fn parse_json(&mut self, number: u64, line: &[u8]) -> Result<()> {
        self.printing += 1;
        let line = line.strip_prefix(b"^C").unwrap_or(line);
        let data =
            pairs(line).and_then(|record| record.into_iter().find(|(name, _)| name == "data"));
        let maps = data.and_then(|(_, data)| pairs(data.as_bytes()));
        match (kind(line), maps) {
            (Some(b"map" | b"stats" | b"hist"), Some(maps)) => {
                for (name, entries) in maps {
                    for (key, value) in pairs(entries.as_bytes()).unwrap_or_default() {
                        self.add_json_entry(number, name.trim_start_matches('@'), &key, &value)?;
                    }
                }
            }
            (Some(b"map"), None) => self.skipped.malformed(number, line, "a whole map as JSON"),
            _ => {}
        }
        Ok(())
    }

    fn add_json_entry(&mut self, number: u64, map: &str, text: &str, value: &str) -> Result<()> {
        let mut key = Key::default();
        for (index, line) in text.split('\n').map(str::as_bytes).enumerate() {
            match index == 0 || Key::has_other_parts(line) {
                true => key.add_other_parts(line),
                false => key.add_frame(line),
            }
        }
        check_depth(key.frames)?;
        // From version 0.24 on, a key loses its spaces.
        if text.contains("\n\t") && !text.contains(' ') && self.builder.warnings.is_empty() {
            let warning = Warning::advice("in these stacks, each address runs into its name");
            self.builder
                .warnings
                .push(warning.with_hint("leave out -f json, or the stack mode `perf`"));
        }
        match Exact::parse(value.as_bytes()) {
            Exact::Value { size, is_negative: false } => self.add(map, key, size),
            _ if key.frames == 0 => {}
            _ => self
                .skipped
                .line(number, text.len() + value.len(), || format!("expected {EXPECTED_VALUE}")),
        }
        Ok(())
    }
}
