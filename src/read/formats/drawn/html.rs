//! async-profiler's flame graph as HTML. Each frame is a line of its script.
//!
//! Up to version 2 that is `f(level,left,width,type,'name')`. Later ones have a pool of names, and give
//! a frame's place as a step from the one before.

use super::{Drawn, nest};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{Frame, Tables, Unit};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::JOINED;
use crate::read::input::lines::visit_all_lines;
use crate::read::input::skipped::excerpt;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, xml_start};

pub fn sniff(head: &[u8]) -> bool {
    let has = |html, text: &str| memchr::memmem::find(html, text.as_bytes()).is_some();
    xml_start(head).is_some_and(|html| {
        html.trim_ascii_start().starts_with(b"<!DOCTYPE html>")
            && (has(html, "function f(key, level, left")
                || has(html, "function f(level, left, width"))
    })
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser { builder: options.builder(), ..Parser::default() };
    let (mut is_whole, mut is_comparison) = (false, false);
    visit_all_lines(source, |_, bytes| {
        let line = decoded(bytes);
        if is_whole && line.contains("<!DOCTYPE html>") {
            let error = Error::new(ErrorKind::Malformed, "another flame graph starts here");
            return Err(error.with_hint(JOINED));
        }
        is_whole |= line.contains("</script>");
        is_comparison |= line.starts_with("d=");
        parser.parse(&line).ok_or_else(|| {
            Error::new(ErrorKind::Malformed, format!("{} is no frame", excerpt(bytes)))
        })?;
        parser.builder.tables.check_size()
    })?;
    if !is_whole {
        return Err(Error::new(ErrorKind::Malformed, "the file ends in the middle of its frames"));
    }
    if is_comparison {
        parser
            .builder
            .warnings
            .push(Warning::advice("this is a comparison, of which only the widths are read"));
    }
    nest(parser.builder, parser.frames, Unit::Unstated)
}

#[derive(Default)]
struct Parser {
    builder: Builder,
    pool: Vec<String>,
    is_in_pool: bool,
    frames: Vec<Drawn>,
    /// The level, the left edge and the width of the last frame.
    last: [u64; 3],
}

impl Parser {
    fn parse(&mut self, line: &str) -> Option<()> {
        if self.is_in_pool && line.starts_with('\'') {
            return self.add_name(line.trim_end_matches(','));
        }
        self.is_in_pool = line == "const cpool = [";
        let Some((call @ ("f" | "u" | "n"), rest)) = line.split_once('(') else { return Some(()) };
        let (numbers, quoted) = rest.split_at(rest.find(",'").or(rest.find(')'))?);
        let numbers: Vec<i64> =
            numbers.split(',').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let [level, left, width] = self.last;
        // A width that is 0 or absent is that of the frame before.
        let given = |index| {
            numbers
                .get(index)
                .filter(|&&it| it != 0)
                .map_or(Some(width), |&it| u64::try_from(it).ok())
        };
        let (place, kind, name) = match (call, &numbers[..]) {
            ("f", &[level, left, width, kind]) if quoted.starts_with(",'") => {
                let [level, left, width] = [level, left, width].map(|it| u64::try_from(it).ok());
                ([level?, left?, width?], kind, &unquoted(&quoted[1..=quoted.rfind('\'')?])?)
            }
            (_, &[key, ..]) => {
                let place = match call {
                    "u" => [level + 1, left, given(1)?],
                    "n" => [level, left.checked_add(width)?, given(1)?],
                    _ => [
                        u64::try_from(*numbers.get(1)?).ok()?,
                        left.checked_add_signed(*numbers.get(2)?)?,
                        given(3)?,
                    ],
                };
                (place, key & 7, self.pool.get(usize::try_from(key >> 3).ok()?)?)
            }
            _ => return None,
        };
        let frame = frame(&mut self.builder.tables, name, kind);
        self.last = place;
        let [level, left, total] = place;
        self.frames.push(Drawn {
            level: level.try_into().ok()?,
            left: left as f64,
            width: total as f64,
            total,
            frame,
        });
        Some(())
    }

    /// A name's first character says how many it shares with the one before.
    fn add_name(&mut self, quoted: &str) -> Option<()> {
        let text = unquoted(quoted)?;
        let mut letters = text.chars();
        let name = match self.pool.last() {
            Some(last) => {
                let shared = usize::from(u8::try_from(letters.next()?).ok()?.checked_sub(b' ')?);
                last.chars().take(shared).chain(letters).collect()
            }
            None => text,
        };
        self.pool.push(name);
        Some(())
    }
}

fn unquoted(quoted: &str) -> Option<String> {
    let mut letters = quoted.strip_prefix('\'')?.strip_suffix('\'')?.chars();
    Some(
        std::iter::from_fn(|| {
            letters.next().and_then(|it| if it == '\\' { letters.next() } else { Some(it) })
        })
        .collect(),
    )
}

fn frame(tables: &mut Tables, name: &str, kind: i64) -> Frame {
    // The letters that its folded text has for the same types of frame.
    let letter = usize::try_from(kind).ok().and_then(|kind| b"0ji  k1".get(kind));
    let kind = letter.and_then(|&letter| names::kind_from_suffix(letter, name));
    tables.function(name, kind.unwrap_or_else(|| names::kind_from_name(name))).into()
}
