//! A call tree as CSV, with the separators of any locale.

use csv::{ByteRecord, ReaderBuilder};

use super::Outline;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Decimal;
use crate::read::input::skipped::excerpt;
use crate::read::input::source::Source;
use crate::read::input::text::lines;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// The line that names the columns.
pub struct Header {
    /// The number of lines before it, such as a tool's messages.
    skip: usize,
    delimiter: u8,
    /// In lower case.
    pub names: Vec<String>,
}

fn reader(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text)
}

impl Header {
    /// The first line that has all these columns, and at least one more.
    pub fn find(text: &[u8], wanted: &[&str]) -> Option<Self> {
        const MAX_LINES_BEFORE: usize = 200;
        let lines = lines(text).take(MAX_LINES_BEFORE).map(<[u8]>::to_ascii_lowercase).enumerate();
        let mentions = |line: &[u8]| {
            wanted.iter().all(|name| memchr::memmem::find(line, name.as_bytes()).is_some())
        };
        lines.filter(|(_, line)| mentions(line)).find_map(|(skip, line)| {
            DELIMITERS.into_iter().find_map(|delimiter| {
                let record = reader(&line, delimiter).into_byte_records().next()?.ok()?;
                let names = Vec::from_iter(
                    record
                        .iter()
                        .map(|name| String::from_utf8_lossy(name.trim_ascii()).into_owned()),
                );
                let has_all = wanted.iter().all(|wanted| names.iter().any(|name| name == wanted));
                (has_all && names.len() > wanted.len()).then_some(Self { skip, delimiter, names })
            })
        })
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }
}

/// The rows under a header.
pub struct Sheet {
    pub header: Header,
    text: Vec<u8>,
}

pub struct Row<'a> {
    pub line: u64,
    /// The spaces before the first field, outside its quotes.
    margin: usize,
    record: &'a ByteRecord,
}

impl Sheet {
    pub fn read(source: Source, wanted: &[&str]) -> Result<Self> {
        let text = source.read_whole()?;
        let message = || format!("no line names the columns {}", wanted.join(" and "));
        let header = Header::find(&text, wanted)
            .ok_or_else(|| Error::new(ErrorKind::Malformed, message()))?;
        Ok(Self { header, text })
    }

    /// Calls `add` with each row. It fails with what it expected of the row.
    pub fn fill(
        self,
        outline: &mut Outline,
        mut add: impl FnMut(&mut Outline, Row) -> Result<(), &'static str>,
    ) -> Result<()> {
        let Header { skip, delimiter, names } = &self.header;
        let is_empty =
            |line: &[u8]| line[spaces(line)..].iter().all(|b| b == delimiter || *b == b'"');
        let rows =
            || (1..).zip(lines(&self.text)).skip(skip + 1).filter(|(_, line)| !is_empty(line));
        // VTune indents before the opening quote, where CSV allows nothing. Leaving out a line whose
        // quotes don't close keeps it from swallowing those after it.
        let is_closed = |line: &[u8]| memchr::memchr_iter(b'"', line).count().is_multiple_of(2);
        let mut plain = Vec::with_capacity(self.text.len());
        for (_, line) in rows().filter(|(_, line)| is_closed(line)) {
            plain.extend(line[spaces(line)..].iter().filter(|&&byte| byte != b'\r').chain(b"\n"));
        }
        let (mut reader, mut record) = (reader(&plain, *delimiter), ByteRecord::new());
        let columns = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let unfinished = (!self.text.ends_with(b"\n")).then(|| lines(&self.text).count() as u64);
        for (line, text) in rows() {
            let margin = spaces(text);
            outline.builder.tables.check_size()?;
            if !is_closed(text) {
                outline.skipped.malformed(line, text, "a closing quote");
            } else if !reader.read_byte_record(&mut record).unwrap_or(false) {
                outline.skipped.malformed(line, text, "a row");
            } else if Some(line) == unfinished && (record.len() < columns || has_open_quote(text)) {
                outline.skipped.line(line, text.len(), || {
                    format!("the file was cut short in {}", excerpt(text))
                });
            } else if record.iter().skip(columns).any(|field| !field.trim_ascii().is_empty()) {
                let reason = || {
                    format!(
                        "{} has more fields than the header; a decimal comma needs quotes or another delimiter",
                        excerpt(text)
                    )
                };
                outline.skipped.line(line, text.len() + 1, reason);
            } else if let Err(expected) = add(outline, Row { line, margin, record: &record }) {
                outline.skipped.malformed(line, text, expected);
            }
        }
        Ok(())
    }
}

impl Row<'_> {
    /// Empty if there is no such column.
    pub fn text(&self, column: Option<usize>) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.field(column).trim_ascii())
    }

    fn field(&self, column: Option<usize>) -> &[u8] {
        column.and_then(|column| self.record.get(column)).unwrap_or_default()
    }

    /// The spaces before a field's text.
    pub fn indent(&self, column: Option<usize>) -> usize {
        spaces(self.field(column)) + if column == Some(0) { self.margin } else { 0 }
    }

    /// A whole number, in which any mark parts the thousands. A spreadsheet gives a long one an exponent.
    pub fn count(&self, column: usize) -> Option<Decimal> {
        let text = self.text(Some(column));
        if text.contains(['e', 'E']) {
            return Decimal::parse(text.replace(',', ".").as_bytes()).ok().filter(|n| n.scale == 0);
        }
        Decimal::parse(whole(text.strip_suffix(".0").unwrap_or(&text))?.as_bytes()).ok()
    }

    /// A number in which the last point or comma is the decimal one.
    pub fn decimal(&self, column: usize) -> Option<Decimal> {
        let text = self.text(Some(column));
        let text = text.trim_end_matches(['s', '%', ' ']);
        let (before, after) = text.rsplit_once(['.', ',']).unwrap_or((text, ""));
        let plain = Decimal::parse(text.as_bytes()).ok();
        plain.or_else(|| Decimal::parse(format!("{}.{after}", whole(before)?).as_bytes()).ok())
    }
}

fn spaces(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b' ').count()
}

/// The digits of `1,234,567`, `1.234`, `1 234` or `12,34,567`, but not of `1.5`.
fn whole(text: &str) -> Option<String> {
    let groups =
        Vec::from_iter(text.split([',', '.', ' ', '\'', '’', '\u{A0}', '\u{202F}', '\u{FFFD}']));
    let is_grouped = match groups[..] {
        [_, ref middle @ .., last] => {
            last.len() == 3 && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        }
        _ => true,
    };
    let digits = groups.concat();
    (is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

fn has_open_quote(row: &[u8]) -> bool {
    memchr::memchr_iter(b'"', row).count() % 2 == 1
}
