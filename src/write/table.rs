//! The table of functions, for a terminal.

use std::io::{self, Write};

use crate::layout::change::Yardstick;
use crate::layout::label::columns;
use crate::layout::values::{self, Measure, count};
use crate::model::{FrameKind, Sides};
use crate::names::module;
use crate::summary::{FunctionRow, Runner, StackTree, Threads, function_table};
use crate::transform::Arranged;

/// A comparison lists this many functions that grew, and as many that shrank.
const LISTED_CHANGES: usize = 20;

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
    let metric = profile.metric();
    // The table parts threads where the picture does.
    let has_roots =
        stacks.tree.children(0).any(|root| stacks.tree.frame_at(root).kind == FrameKind::Thread);
    let threads = (has_roots && !profile.is_comparison()).then(|| Threads::of(profile));
    let rows = function_table(profile, stacks, threads.as_ref(), least_share);
    let selection =
        metric.selected_share().map(|share| format!(", {} of the profile", values::share(share)));
    let (name, selection) = (crate::names::printable(&metric.name), selection.unwrap_or_default());
    if profile.is_comparison() {
        let (yardstick, totals) =
            (Yardstick::of(profile), profile.sum_by_side(metric, |row| row.weight));
        let [before, after] = [totals.before, totals.after].map(|weight| measure.format(weight));
        let change = match yardstick.factor {
            1.0 => format!(": {}", yardstick.describe(totals).replace('−', "-")),
            _ => "; below, before is scaled to match".to_owned(),
        };
        writeln!(out, "{name}: before {before}, after {after}{selection}{change}")?;
        return write_changes(rows, yardstick, measure, out);
    }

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

/// Self weight says where the change was made, so it decides the order. A function with no change
/// of its own follows by the change of its total, and changes within noise come last.
fn write_changes(
    rows: Vec<FunctionRow>,
    yardstick: Yardstick,
    measure: &Measure,
    out: &mut dyn Write,
) -> io::Result<()> {
    let change = |sides| {
        let Sides { before, after } = yardstick.scaled(sides);
        (after.cmp(&before), after.abs_diff(before))
    };
    let signed = |sides| match change(sides) {
        (_, 0) => "0".to_owned(),
        (sign, size) => {
            format!("{}{}", if sign.is_lt() { '-' } else { '+' }, measure.format_bare(size))
        }
    };
    let relative = |sides| {
        format!(
            "{}{}",
            if yardstick.is_noise(sides) { "~" } else { "" },
            yardstick.describe(sides).replace('−', "-")
        )
    };
    for (heading, direction) in
        [("Regressions", std::cmp::Ordering::Greater), ("Gains", std::cmp::Ordering::Less)]
    {
        let real = |sides| if yardstick.is_noise(sides) { Sides::default() } else { sides };
        let changes = |&FunctionRow { sums, .. }: &FunctionRow| {
            [real(sums.own), real(sums.total), sums.own, sums.total].map(change)
        };
        let leaning =
            |row| changes(row).into_iter().map(|(sign, _)| sign).find(|sign| sign.is_ne());
        let mut listed = Vec::from_iter(rows.iter().filter(|&row| leaning(row) == Some(direction)));
        listed.sort_by_key(|row| std::cmp::Reverse(changes(row).map(|(_, size)| size)));
        match listed.len() {
            0 => writeln!(out, "\n{heading}: none")?,
            1..=LISTED_CHANGES => writeln!(out, "\n{heading}")?,
            all => {
                writeln!(out, "\n{heading}: the largest {LISTED_CHANGES} of {}", count(all as u64))?
            }
        }
        listed.truncate(LISTED_CHANGES);
        let cells =
            |cell: &dyn Fn(&FunctionRow) -> String| listed.iter().map(|row| cell(row)).collect();
        let group = |[before, after]: [&'static str; 2], part: fn(&FunctionRow) -> Sides| {
            [
                (
                    before,
                    true,
                    cells(&|row| measure.format_bare(yardstick.scaled(part(row)).before)),
                ),
                (after, true, cells(&|row| measure.format_bare(part(row).after))),
                ("change", true, cells(&|row| signed(part(row)))),
                ("%", true, cells(&|row| relative(part(row)))),
            ]
        };
        let mut columns = Vec::from(group(["Self before", "after"], |row| row.sums.own));
        columns.extend(group(["Total before", "after"], |row| row.sums.total));
        columns.push(("Function", false, cells(&|row| row.function.label())));
        write_columns(columns, out)?;
    }
    if yardstick.sample_weights.is_some() {
        writeln!(out, "\n~ marks a change that is within sampling noise")?;
    }
    Ok(())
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
