//! VTune's top-down report as CSV. A call is indented by one space more than its caller.

use super::sheet::{Header, Sheet};
use super::{Outline, scaled};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Metric, Unit};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::source::Source;

const STACK: &str = "function stack";

pub fn sniff(head: &[u8]) -> bool {
    Header::find(head, &[STACK]).is_some()
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (sheet, mut builder) = (Sheet::read(source, &[STACK])?, options.builder());
    // Each metric's column, and for seconds the power of ten that gives its unit.
    let mut columns = Vec::new();
    for (column, name) in sheet.header.names.iter().enumerate() {
        // A further colon marks a part of another column, as in `CPU Time:Spin Time:Self`.
        let Some(name) = name.strip_suffix(":self").filter(|name| !name.contains(':')) else {
            continue;
        };
        let mut add = |name: &str, unit, exponent| {
            builder.tables.metrics.push(Metric::new(&name.replace(' ', "_"), unit));
            columns.push((column, exponent));
        };
        if name.ends_with("time") {
            add(&format!("{name} ms"), Unit::count("ms"), Some(3));
            add(name, Unit::Nanoseconds, Some(9));
        } else if ["count", "clockticks", "instructions retired"]
            .iter()
            .any(|end| name.ends_with(end))
        {
            add(name, Unit::count(name), None);
        }
    }
    if columns.is_empty() {
        return Err(Error::new(
            ErrorKind::Mismatch,
            "this VTune report has no column of self time",
        )
        .with_hint("export it with -column=\"CPU Time:Self\",\"Module\""));
    }
    let [name, module, file] =
        [STACK, "module", "source file"].map(|name| sheet.header.column(name));
    let mut outline = Outline::new(builder);
    sheet.fill(&mut outline, |outline, row| {
        let depth = row.indent(name);
        outline.close(depth);
        let amounts = columns.iter().map(|&(column, exponent)| match exponent {
            Some(exponent) => scaled(row.decimal(column)?, exponent),
            None => row.count(column),
        });
        let amounts: Vec<_> = amounts.collect::<Option<_>>().ok_or("a function and its seconds")?;
        let (name, module, file) = (row.text(name), row.text(module), row.text(file));
        let [known_module, file] =
            [&*module, &*file].map(|text| if text == "[Unknown]" { "" } else { text });
        let kind = names::kind_from_module(known_module, &name);
        let name = if module.is_empty() { name } else { format!("{module}`{name}").into() };
        let frame = Site { module: known_module, file, ..Site::default() }.frame(
            &mut outline.builder.tables,
            &name,
            kind,
        );
        outline.add(row.line, depth, frame, &amounts);
        Ok(())
    })?;
    Ok(outline.finish())
}
