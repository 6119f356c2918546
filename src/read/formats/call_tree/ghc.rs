//! The `.prof` report of a Haskell program run with `+RTS -p` or `-P`. A cost centre is indented by
//! one space more than its caller.

use super::{Outline, scaled};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Decimal, FrameKind, Metric, Unit};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::lines::visit_all_lines;
use crate::read::input::source::Source;
use crate::read::input::text::lines;

pub fn sniff(head: &[u8]) -> bool {
    let is_title =
        |line| memchr::memmem::find(line, b"Time and Allocation Profiling Report").is_some();
    lines(head).any(|line| is_title(line) || headings(&String::from_utf8_lossy(line)).is_some())
}

/// The headings of the tree's numbers. The summary above it has no `no.`.
fn headings(line: &str) -> Option<Vec<&str>> {
    let words = line.trim_start().strip_prefix("COST CENTRE")?.split_whitespace();
    Some(Vec::from_iter(words.skip_while(|&word| word != "no."))).filter(|words| !words.is_empty())
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser =
        Parser { outline: Outline::new(options.builder()), numbers: 0, columns: Vec::new() };
    visit_all_lines(source, |number, line| {
        parser.parse(number, line);
        parser.outline.builder.tables.check_size()
    })?;
    if parser.numbers == 0 {
        let message = "the heading of the tree, `COST CENTRE MODULE SRC no. entries`, is missing";
        return Err(Error::new(ErrorKind::Malformed, message)
            .with_hint("GHC writes it when the program exits"));
    }
    Ok(parser.outline.finish())
}

struct Parser {
    outline: Outline,
    /// How many end each row, or 0 before the tree.
    numbers: usize,
    /// Each metric's place among those, and the power of ten that gives its unit.
    columns: Vec<(usize, u32)>,
}

impl Parser {
    fn parse(&mut self, number: u64, line: &[u8]) {
        let text = String::from_utf8_lossy(line);
        if self.numbers == 0 {
            headings(&text).inspect(|headings| self.start(headings));
        } else if !line.is_empty() && self.add(number, &text).is_none() {
            self.outline.skipped.malformed(number, line, "a cost centre, its module and its costs");
        }
    }

    fn start(&mut self, headings: &[&str]) {
        self.numbers = headings.len();
        for (heading, name, unit, exponent) in [
            ("%time", "time_share", Unit::count("per mille"), 1),
            ("%alloc", "alloc_share", Unit::count("per mille"), 1),
            ("ticks", "ticks", Unit::count("ticks"), 0),
            ("bytes", "alloc_bytes", Unit::Bytes, 0),
            ("entries", "calls", Unit::count("calls"), 0),
        ] {
            // Of two columns with one heading, the first is the cost centre's own.
            if let Some(column) = headings.iter().position(|&known| known == heading) {
                self.outline.builder.tables.metrics.push(Metric::new(name, unit));
                self.columns.push((column, exponent));
            }
        }
    }

    /// Columns don't line up where a name is not ASCII, so this goes by words.
    fn add(&mut self, number: u64, row: &str) -> Option<()> {
        let words = Vec::from_iter(row.split_ascii_whitespace());
        let (described, numbers) = words.split_at(words.len().checked_sub(self.numbers)?);
        let [name, module, source @ ..] = described else { return None };
        let depth = row.len() - row.trim_start().len();
        self.outline.close(depth);
        let numbers =
            numbers.iter().map(|word| Decimal::parse(word.replace(',', ".").as_bytes()).ok());
        let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        let amounts =
            self.columns.iter().map(|&(column, exponent)| scaled(numbers[column], exponent));
        let amounts: Vec<_> = amounts.collect::<Option<_>>()?;

        // It is `A.hs:6:1-11`, `A.hs:(14,1)-(15,41)`, or a note such as `<built-in>`.
        let source = source.join(" ");
        let starts_span = |&(colon, _): &(usize, &str)| {
            source[colon + 1..].starts_with(|c: char| c == '(' || c.is_ascii_digit())
        };
        let (file, span) = source
            .split_at(source.match_indices(':').find(starts_span).map_or(0, |(colon, _)| colon));
        let line = span
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|line| line.parse().ok())
            .unwrap_or(0);
        let frame = Site { module, file, line, start: None }.frame(
            &mut self.outline.builder.tables,
            &format!("{module}.{name}"),
            FrameKind::Native,
        );
        self.outline.add(number, depth, frame, &amounts);
        Some(())
    }
}
