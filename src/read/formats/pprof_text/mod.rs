//! The text formats from before `profile.proto`: the heap profiles of jemalloc and gperftools, and what
//! Go writes with `debug=1`.
//!
//! A record is numbers, `@` and addresses. jemalloc has the numbers on the next line, and Go names the
//! addresses in comments below.

mod header;
mod mappings;

use std::collections::BTreeMap;

use ahash::RandomState;
use indexmap::IndexMap;

use self::header::Header;
use self::mappings::Mappings;
use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::limits::MAX_ROWS;
use crate::model::{
    Context, ContextId, Decimal, Frame, FrameKind, Metric, StackId, Tables, Weight, check_depth,
    too_many,
};
use crate::read::ReadOptions;
use crate::read::build::labels::LabelFilter;
use crate::read::build::site::Site;
use crate::read::build::{Builder, go_stacks};
use crate::read::input::JOINED;
use crate::read::input::lines::for_each_line;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

pub fn sniff(head: &[u8]) -> bool {
    lines(head).take(20).any(|line| Header::parse(&decoded(line)).is_some())
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser {
        builder: options.builder(),
        header: None,
        record: Record::default(),
        unnamed: IndexMap::default(),
        mappings: Mappings::new(options, source.path.as_deref()),
        is_in_mappings: false,
        labels: LabelFilter::new(options),
        skipped: Skipped::default(),
    };
    let unterminated =
        for_each_line(source, |number, line| parser.parse(number, decoded(line).trim_start()))?;
    if let Some((number, line)) = unterminated {
        parser.parse_unterminated(number, decoded(&line).trim())?;
    }
    parser.finish()
}

#[derive(Default)]
struct Record {
    amounts: Vec<u64>,
    /// Innermost first.
    addresses: Vec<u64>,
    frames: Vec<Frame>,
    labels: Vec<(String, String)>,
}

struct Parser<'a> {
    builder: Builder,
    header: Option<Header>,
    record: Record,
    /// The sums of the records that have to wait for the mappings.
    unnamed: IndexMap<(Vec<u64>, ContextId), [Weight; 4], RandomState>,
    mappings: Mappings<'a>,
    is_in_mappings: bool,
    labels: LabelFilter,
    skipped: Skipped,
}

impl Parser<'_> {
    fn parse(&mut self, number: u64, line: &str) -> Result<()> {
        if let Some(header) = Header::parse(line) {
            return self.begin(header);
        }
        let Some(header) = &mut self.header else { return Ok(()) };
        let mut amounts = |header: &Header, text| {
            let amounts = header.amounts(text);
            if amounts.is_none() {
                self.skipped.malformed(number, line.as_bytes(), "whole numbers of 0 or more");
            }
            amounts.unwrap_or_default()
        };
        if self.is_in_mappings || line == "MAPPED_LIBRARIES:" || line.starts_with("--- Memory map:")
        {
            self.is_in_mappings = true;
            self.mappings.add(line);
        } else if let Some(labels) = line.strip_prefix("# labels: ") {
            let labels: BTreeMap<_, _> = serde_json::from_str(labels).unwrap_or_default();
            self.record.labels = labels.into_iter().collect();
        } else if let Some(comment) = line.strip_prefix('#') {
            self.record.frames.extend(go_frame(&mut self.builder.tables, comment));
            check_depth(self.record.frames.len())?;
        } else if let Some(numbers) =
            line.strip_prefix("t*:").filter(|_| !self.record.addresses.is_empty())
        {
            self.record.amounts = amounts(header, numbers);
        } else if let (Some(rate), Header::Contention { cycles_per_second }) =
            (line.strip_prefix("cycles/second="), &mut *header)
        {
            *cycles_per_second = rate.parse().ok().filter(|&rate| rate >= 1.0).unwrap_or(1e9);
        } else if line.strip_prefix("sampling period=").is_some_and(|period| period != "1") {
            let message =
                "old releases of Go have not scaled these numbers for their sampling period";
            self.builder
                .warnings
                .push(Warning::advice(message).with_hint("fetch it without debug=1"));
        } else if let Some((numbers, addresses)) =
            line.split_once('@').filter(|_| !line.starts_with('t'))
        {
            let amounts = if numbers.is_empty() { Vec::new() } else { amounts(header, numbers) };
            let hex =
                |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).unwrap_or(0);
            let addresses = Vec::from_iter(addresses.split_whitespace().map(hex));
            check_depth(addresses.len())?;
            self.close()?;
            self.record = Record { amounts, addresses, ..Record::default() };
        }
        Ok(())
    }

    /// A last line with no end is whole if it names a function up to its offset, or has no part in a stack.
    fn parse_unterminated(&mut self, number: u64, line: &str) -> Result<()> {
        self.parse(number, line)?;
        let is_frame = line == "#"
            || line.strip_prefix('#').is_some_and(|it| it.trim_start().starts_with('0'));
        if !self.is_in_mappings && (line.contains('@') || is_frame && !line.contains("+0x")) {
            self.record = Record::default();
            self.skipped.line(number, line.len(), || "the input ends inside this stack".to_owned());
        }
        Ok(())
    }

    fn begin(&mut self, header: Header) -> Result<()> {
        self.close()?;
        match &self.header {
            None => {
                let metrics =
                    header.metrics().into_iter().map(|(name, unit)| Metric::new(name, unit));
                self.builder.tables.metrics.extend(metrics);
            }
            // Goroutines are sampled by asking again and again.
            Some(first @ Header::Count(_)) if *first == header => {}
            Some(_) => {
                return Err(Error::new(ErrorKind::Malformed, "another profile starts here")
                    .with_hint(JOINED));
            }
        }
        self.header = Some(header);
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Record { amounts, addresses, frames, labels } = std::mem::take(&mut self.record);
        let tables = &mut self.builder.tables;
        if amounts.is_empty() {
            return Ok(());
        }
        let context = self.labels.keep(tables, &labels, Context::default());
        match self.labels.apply(tables, &labels, context).map(|it| tables.contexts.intern(it)) {
            None => tables
                .metrics
                .iter_mut()
                .zip(amounts)
                .for_each(|(metric, amount)| metric.leave_out(amount.into())),
            Some(context) if frames.is_empty() => {
                let sums = self.unnamed.entry((addresses, context)).or_default();
                sums.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += Weight::from(amount));
            }
            Some(context) => add(tables, frames, context, amounts.into_iter().map(Weight::from)),
        }
        if self.unnamed.len() > MAX_ROWS {
            return Err(too_many(MAX_ROWS, "distinct stacks"));
        }
        tables.check_size()
    }

    fn finish(mut self) -> Result<Builder> {
        self.close()?;
        self.labels.check()?;
        let Self { mut builder, mut mappings, .. } = self;
        let tables = &mut builder.tables;
        for ((addresses, context), amounts) in self.unnamed {
            let frames = mappings.frames(tables, &addresses);
            add(tables, frames, context, amounts.into_iter());
            tables.check_size()?;
        }
        tables.metrics.retain(|metric| !metric.is_unused());
        go_stacks::mark_truncated(tables, false);
        let is_unnamed = |stack| {
            tables
                .stacks
                .split(stack)
                .is_some_and(|(_, it)| tables.name_of(it.function).starts_with('['))
        };
        if let Some(percent @ 25.0..) =
            tables.metrics.first().map(|metric| metric.percent_where(is_unnamed))
        {
            let warning =
                Warning::advice(format!("{percent:.0}% of the weight is in code with no symbol"));
            builder.warnings.push(warning.with_hint(phrase![
                "name a copy of the binaries as they were with ",
                Setting::Symfs
            ]));
        }
        builder.warnings.extend(self.skipped.into_warning());
        Ok(builder)
    }
}

fn add(
    tables: &mut Tables,
    frames: Vec<Frame>,
    context: ContextId,
    amounts: impl Iterator<Item = Weight>,
) {
    let stack = tables.stacks.extend(StackId::EMPTY, frames.into_iter().rev());
    for (metric, digits) in tables.metrics.iter_mut().zip(amounts).filter(|&(_, digits)| digits > 0)
    {
        metric.add(stack, context, Decimal { digits, scale: 0 }, 0);
    }
}

/// Parses `0x4c1000  main.grow+0x2c  /srv/pool.go:31`. Pasting turns the tabs between its parts into
/// spaces, which a name and a path may hold too, so the offset tells where the name ends.
fn go_frame(tables: &mut Tables, comment: &str) -> Option<Frame> {
    let comment = comment.trim().strip_prefix("0x")?;
    let Some((_, rest)) = comment.split_once(char::is_whitespace) else {
        return Some(tables.function("[unknown]", FrameKind::Unknown).into());
    };
    let rest = rest.trim_start();
    let (name, place) = match rest.split_once("+0x") {
        Some((name, rest)) => (name, rest.trim_start_matches(|c: char| c.is_ascii_hexdigit())),
        None => rest.split_once('\t').unwrap_or((rest, "")),
    };
    let (file, line) = place.trim_start().rsplit_once(':').unwrap_or_default();
    let site = Site { file, line: line.parse().unwrap_or(0), ..Site::default() };
    Some(site.frame(tables, name, FrameKind::Native))
}
