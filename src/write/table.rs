//! The table of functions, for a terminal.

use std::io::{self, Write};

use crate::compare::Changes;
use crate::layout::label::columns;
use crate::layout::values::{self, Measure, count};
use crate::layout::verdict::{Finding, Verdict};
use crate::model::FrameKind;
use crate::names::module;
use crate::summary::{FunctionRow, Runner, StackTree, Threads, function_table};
use crate::transform::Arranged;

/// A heading, whether it has numbers, and its cells.
type Column = (&'static str, bool, Vec<String>);

/// Functions with less than `least_share` of the total are left out.
pub fn write(
    profile: &Arranged,
    stacks: &StackTree,
    measure: &Measure,
    least_share: f64,
    out: &mut dyn Write,
) -> io::Result<()> {
    if let Some(changes) = Changes::of(profile, stacks) {
        return write_changes(profile, &Verdict::of(profile, &changes, measure), out);
    }
    let metric = profile.metric();
    // The table parts threads where the picture does.
    let has_roots =
        stacks.tree.children(0).any(|root| stacks.tree.frame_at(root).kind == FrameKind::Thread);
    let threads = has_roots.then(|| Threads::of(profile));
    let rows = function_table(profile, stacks, threads.as_ref(), least_share);
    let selection =
        metric.selected_share().map(|share| format!(", {} of the profile", values::share(share)));
    let (name, selection) = (crate::names::printable(&metric.name), selection.unwrap_or_default());
    writeln!(out, "{name}: {}{selection}\n", measure.format(metric.total()))?;
    let cells = |cell: &dyn Fn(&FunctionRow) -> String| rows.iter().map(cell).collect();
    let runner = |part: fn(&Runner) -> (&Option<String>, Option<i64>)| {
        cells(&|row| {
            row.thread
                .zip(threads.as_ref())
                .map_or(String::new(), |(index, threads)| named(part(&threads.all[index])))
        })
    };
    let share = |weight| values::aligned_percent(weight, metric.total());
    let has_samples = metric.samples().is_some() && measure.unit.name() != "samples";
    write_columns(
        vec![
            ("Total", true, cells(&|row| measure.format_bare(row.sums.total.after))),
            ("%", true, cells(&|row| share(row.sums.total.after))),
            ("Self", true, cells(&|row| measure.format_bare(row.sums.own.after))),
            ("%", true, cells(&|row| share(row.sums.own.after))),
            (
                "Samples",
                true,
                cells(&|row| if has_samples { count(row.sums.samples) } else { String::new() }),
            ),
            ("Process", false, runner(|runner| (&runner.process, runner.pid))),
            ("Thread", false, runner(|runner| (&runner.thread, runner.tid))),
            (
                "Library",
                false,
                cells(&|row| {
                    module::file_name(row.function.library.unwrap_or_default()).to_owned()
                }),
            ),
            ("Function", false, cells(&|row| row.function.label())),
        ],
        out,
    )
}

fn named((name, id): (&Option<String>, Option<i64>)) -> String {
    match (name, id) {
        (Some(name), Some(id)) => format!("{name} ({id})"),
        _ => name.clone().or(id.map(|id| id.to_string())).unwrap_or_default(),
    }
}

/// Under each cause stand the path to it, and where within it the weight went.
fn write_changes(profile: &Arranged, verdict: &Verdict, out: &mut dyn Write) -> io::Result<()> {
    // Scripts and old terminals know only the hyphen.
    let plain = |text: &str| text.replace('−', "-");
    let selection = profile
        .metric()
        .selected_share()
        .map(|share| format!("; {} of the profile", values::share(share)));
    writeln!(
        out,
        "{}\n{}{}\n",
        plain(&verdict.whole),
        verdict.basis,
        selection.unwrap_or_default()
    )?;
    if verdict.causes.is_empty() {
        return writeln!(out, "{}", verdict.none);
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
    let columns = vec![
        ("Change", true, cells(|cause| &cause.difference)),
        ("%", true, cells(|cause| &cause.growth)),
        ("95% interval", true, cells(|cause| &cause.interval)),
        ("Before", true, cells(|cause| &cause.before)),
        ("After", true, cells(|cause| &cause.after)),
        ("Cause", false, verdict.causes.iter().flat_map(lines).collect()),
    ];
    write_columns(columns, out)
}

/// Empty columns are left out, and the last is not padded.
fn write_columns(mut table: Vec<Column>, out: &mut dyn Write) -> io::Result<()> {
    const WIDEST_PADDED: usize = 48;
    table.retain(|(.., cells)| cells.iter().any(|cell| !cell.is_empty()));
    table.iter_mut().for_each(|(heading, _, cells)| cells.insert(0, (*heading).to_owned()));
    let width = |(.., cells): &Column| {
        cells.iter().map(|cell| columns(cell)).max().unwrap_or(0).min(WIDEST_PADDED)
    };
    let widths = Vec::from_iter(table.iter().map(width));
    for row in 0..table.first().map_or(0, |(.., cells)| cells.len()) {
        let mut line = String::new();
        for ((_, is_number, cells), width) in table.iter().zip(&widths) {
            let padding = " ".repeat(width.saturating_sub(columns(&cells[row])));
            line.extend(if *is_number {
                [&padding, &cells[row], "  "]
            } else {
                [&cells[row], &padding, "  "]
            });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
