//! The table of functions, or of a comparison's causes.

use std::io::{self, Write};

use super::columns::{self, Column};
use super::{Screen, lead};
use crate::compare::Changes;
use crate::error::Phrase;
use crate::label::fitting;
use crate::label::values::{self, Measure, count};
use crate::label::verdict::{Finding, Verdict};
use crate::model::FrameKind;
use crate::names::{CommonStarts, Shortening, module, printable};
use crate::summary::{FunctionRow, Runner, StackTree, TableOptions, Threads, function_table};
use crate::transform::Arranged;

pub fn write(
    profile: &Arranged,
    stacks: &StackTree,
    changes: Option<&Changes>,
    measure: &Measure,
    (listing, screen, for_more): (TableOptions, Screen, Phrase),
    out: &mut dyn Write,
) -> io::Result<()> {
    if let Some(caveat) = profile.metric().accuracy.caveat() {
        screen.write_paragraph(&format!("Each weight is {caveat}."), out)?;
    }
    if profile.is_estimate() {
        screen.write_paragraph("The stacks are estimated from a call graph.", out)?;
    }
    if let Some(changes) = changes {
        let mut verdict = Verdict::of(profile, changes, measure);
        verdict.causes.truncate(listing.top.unwrap_or(usize::MAX));
        return write_changes(profile, &verdict, screen, out);
    }
    let metric = profile.metric();
    // The table parts threads where the picture does.
    let has_roots =
        stacks.tree.children(0).any(|root| stacks.tree.frame_at(root).kind == FrameKind::Thread);
    let threads = has_roots.then(|| Threads::of(profile));
    let all = function_table(profile, stacks, threads.as_ref(), listing.least_share);
    let available = all.len();
    let lead = lead::columns(profile, measure, listing, screen);
    let lead_rows = lead.as_ref().map_or(0, |lead| lead[0].cells.len() + 2);
    let rows =
        listing.choose(all, screen.free_rows().map(|rows| rows.saturating_sub(lead_rows).max(3)));

    let mut table = function_columns(profile, &rows, threads.as_ref(), measure);
    let shared = if screen.size.is_some() { take_shared(&mut table) } else { String::new() };
    let labels = Vec::from_iter(rows.iter().map(|row| row.function.label()));
    let wanted = labels.iter().map(|label| fitting::columns(label)).max().unwrap_or(0);
    let room = columns::make_room(&mut table, wanted, screen);
    let labels = labels.into_iter().zip(&rows).map(|(label, row)| shorten(label, row, room));
    table.push(Column::texts("Function", 0, labels.collect()));

    let selection =
        metric.selected_share().map(|share| format!(", {} of the profile", values::share(share)));
    let (name, total) = (printable(&metric.name), measure.format(metric.total()));
    let heading = format!("{name}: {total}{}{shared}", selection.unwrap_or_default());
    screen.write_paragraph(&heading, out)?;
    writeln!(out)?;
    if let Some(lead) = lead {
        columns::write(&lead, screen, out)?;
        writeln!(out)?;
    }
    columns::write(&table, screen, out)?;
    if screen.size.is_some() && listing.top.is_none() && rows.len() < available {
        let more = count((available - rows.len()) as u64);
        screen.write_paragraph(&format!("… {more} more; see {}", for_more.as_str()), out)?;
    }
    Ok(())
}

/// All but the name.
fn function_columns(
    profile: &Arranged,
    rows: &[FunctionRow],
    threads: Option<&Threads>,
    measure: &Measure,
) -> Vec<Column> {
    let cells = |cell: &dyn Fn(&FunctionRow) -> String| rows.iter().map(cell).collect();
    let runner = |part: fn(&Runner) -> (&Option<String>, Option<i64>)| {
        cells(&|row| {
            let runner = row.thread.zip(threads).map(|(index, threads)| &threads.all[index]);
            runner.map(part).map(named).unwrap_or_default()
        })
    };
    let precision = values::Precision::of(profile.metric().samples());
    let share = |weight| precision.aligned_percent(weight, profile.metric().total());
    let has_samples = profile.metric().samples().is_some() && measure.unit.name() != "samples";
    let samples = cells(&|row| if has_samples { count(row.sums.samples) } else { String::new() });
    let library = cells(&|row| module::file_name(row.function.library.unwrap_or("")).to_owned());
    vec![
        Column::numbers("Total", 6, cells(&|row| measure.format_bare(row.sums.total.after))),
        Column::numbers("%", 5, cells(&|row| share(row.sums.total.after))),
        Column::numbers("Self", 8, cells(&|row| measure.format_bare(row.sums.own.after))),
        Column::numbers("%", 7, cells(&|row| share(row.sums.own.after))),
        Column::numbers("Samples", 1, samples),
        Column::texts("Process", 2, runner(|runner| (&runner.process, runner.pid))),
        Column::texts("Thread", 4, runner(|runner| (&runner.thread, runner.tid))),
        Column::texts("Library", 3, library),
    ]
}

fn named((name, id): (&Option<String>, Option<i64>)) -> String {
    match (name, id) {
        (Some(name), Some(id)) => format!("{name} ({id})"),
        _ => name.clone().or(id.map(|id| id.to_string())).unwrap_or_default(),
    }
}

/// Takes out the columns that have one value, and returns those values for the heading.
fn take_shared(table: &mut Vec<Column>) -> String {
    let has_one_value = |column: &mut Column| {
        !column.is_number
            && !column.is_blank()
            && column.cells.iter().all(|it| *it == column.cells[0])
    };
    let shared = table.extract_if(.., has_one_value);
    shared
        .map(|column| format!(" · {} {}", column.heading.to_lowercase(), column.cells[0]))
        .collect()
}

fn shorten(label: String, row: &FunctionRow, room: usize) -> String {
    if fitting::columns(&label) <= room {
        return label;
    }
    let shortening = Shortening::of_qualified(&label, row.function.name.len(), row.frame.kind);
    fitting::fit(&label, &shortening, &CommonStarts::default(), room).unwrap_or_default()
}

/// Under each cause stand the path to it, and where within it the weight went.
fn write_changes(
    profile: &Arranged,
    verdict: &Verdict,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    // Scripts and old terminals know only the hyphen.
    let plain = |text: &str| text.replace('−', "-");
    let selection = profile
        .metric()
        .selected_share()
        .map(|share| format!("; {} of the profile", values::share(share)));
    for limit in &verdict.limits {
        screen.write_paragraph(&plain(&limit.sentence()), out)?;
    }
    screen.write_paragraph(&plain(&verdict.whole), out)?;
    screen.write_paragraph(&(verdict.basis.clone() + &selection.unwrap_or_default()), out)?;
    writeln!(out)?;
    if verdict.causes.is_empty() {
        return screen.write_paragraph(verdict.none, out);
    }
    let lines = |cause: &Finding| {
        let remark =
            if cause.remark.is_empty() { String::new() } else { format!(", {}", cause.remark) };
        let path =
            (!cause.path.is_empty()).then(|| format!("  from {}", cause.short_path().join(" > ")));
        let inside = cause
            .inside
            .iter()
            .map(|(label, difference)| format!("  {} in {label}", plain(difference)));
        Vec::from_iter([cause.label.clone() + &remark].into_iter().chain(path).chain(inside))
    };
    let cells = |cell: fn(&Finding) -> &String| {
        let padded = |cause| {
            [plain(cell(cause))].into_iter().chain(vec![String::new(); lines(cause).len() - 1])
        };
        verdict.causes.iter().flat_map(padded).collect()
    };
    let mut table = vec![
        Column::numbers("Change", 4, cells(|cause| &cause.difference)),
        Column::numbers("%", 5, cells(|cause| &cause.growth)),
        Column::numbers("95% interval", 3, cells(|cause| &cause.interval)),
        Column::numbers("Before", 2, cells(|cause| &cause.before)),
        Column::numbers("After", 1, cells(|cause| &cause.after)),
    ];
    let causes = Vec::from_iter(verdict.causes.iter().flat_map(lines));
    let wanted = causes.iter().map(|line| fitting::columns(line)).max().unwrap_or(0);
    let room = columns::make_room(&mut table, wanted, screen);
    let causes = causes.iter().map(|line| fitting::cut(&nearest_callers(line, room), room));
    table.push(Column::texts(
        if room < verdict.heading().len() { "" } else { verdict.heading() },
        0,
        causes.collect(),
    ));
    columns::write(&table, screen, out)
}

/// Takes the outermost callers off a line that has a path, until it fits.
fn nearest_callers(line: &str, room: usize) -> String {
    let path = line.strip_prefix("  from ").filter(|_| fitting::columns(line) > room).unwrap_or("");
    let mut ends = path.match_indices(" > ").map(|(at, _)| format!("  from …{}", &path[at..]));
    ends.find(|it| fitting::columns(it) <= room).unwrap_or_else(|| line.to_owned())
}
