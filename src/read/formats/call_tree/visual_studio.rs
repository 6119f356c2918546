//! The call tree that Visual Studio's profiler exports as CSV, from instrumentation or sampling.
//! Level 0 is a process.

use super::sheet::{Header, Row, Sheet};
use super::{Outline, scaled};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Context, Decimal, Metric, Unit};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::source::Source;

const NEEDED: [&str; 2] = ["level", "function name"];

type Parse = fn(&Row, usize) -> Option<Decimal>;

pub fn sniff(head: &[u8]) -> bool {
    Header::find(head, &NEEDED).is_some()
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (sheet, mut builder) = (Sheet::read(source, &NEEDED)?, options.builder());
    let (count, share): (Parse, Parse) =
        (|row, column| row.count(column), |row, column| row.decimal(column));
    let milliseconds: Parse = |row, column| scaled(row.decimal(column)?, 6);
    let mut columns = Vec::new();
    for (heading, name, unit, parse) in [
        ("exclusive samples", "samples", Unit::count("samples"), count),
        ("number of calls", "calls", Unit::count("calls"), count),
        ("elapsed exclusive time", "time", Unit::Nanoseconds, milliseconds),
        ("elapsed exclusive time %", "time_share", Unit::count("percent"), share),
        ("exclusive allocations", "alloc_objects", Unit::count("objects"), count),
        ("exclusive bytes", "alloc_bytes", Unit::Bytes, count),
    ] {
        if let Some(column) = sheet.header.column(heading) {
            builder.tables.metrics.push(Metric::new(name, unit));
            columns.push((column, parse));
        }
    }
    if columns.is_empty() {
        return Err(Error::new(
            ErrorKind::Mismatch,
            "this call tree has no column of a call's own amount",
        )
        .with_hint("export it with Exclusive Samples, Number of Calls or Elapsed Exclusive Time"));
    }
    let [level, name, module, file, line] =
        [NEEDED[0], NEEDED[1], "module name", "source file", "function line number"]
            .map(|name| sheet.header.column(name));
    let mut outline = Outline::new(builder);
    sheet.fill(&mut outline, |outline, row| {
        let level = level
            .and_then(|level| u32::try_from(row.count(level)?.digits).ok())
            .ok_or("a level")? as usize;
        outline.close(level);
        let amounts = columns.iter().map(|&(column, parse)| parse(&row, column));
        let amounts: Vec<_> = amounts.collect::<Option<_>>().ok_or("a number in each column")?;
        let (name, module, file) = (row.text(name), row.text(module), row.text(file));
        if name.is_empty() {
            return Err("a function name");
        } else if level == 0 && module.is_empty() {
            let process = Some(outline.builder.tables.texts.intern(&name));
            outline.context =
                outline.builder.tables.contexts.intern(Context { process, ..Context::default() });
            outline.open.clear();
            return Ok(());
        }
        let line = line.and_then(|line| row.count(line)?.digits.try_into().ok()).unwrap_or(0);
        let site = Site { module: &module, file: &file, line, start: None };
        let frame =
            site.frame(&mut outline.builder.tables, &name, names::kind_from_module(&module, &name));
        outline.add(row.line, level, frame, &amounts);
        Ok(())
    })?;
    Ok(outline.finish())
}
