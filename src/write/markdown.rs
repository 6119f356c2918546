//! A short summary for a pull request: the causes of a difference, or else the heaviest functions.

use std::io::{self, Write};

use crate::compare::Changes;
use crate::label::fitting::cut;
use crate::label::values::{self, Measure};
use crate::label::verdict::{Finding, Verdict};
use crate::names::printable;
use crate::summary::{Holder, Shares, StackTree, TableOptions, function_table};
use crate::transform::Arranged;

const LISTED_FUNCTIONS: usize = 10;
const LISTED_OWN_FUNCTIONS: usize = 5;
const LONGEST_NAME: usize = 120;

pub fn write(
    profile: &Arranged,
    stacks: &StackTree,
    changes: Option<&Changes>,
    ([title, subtitle], measure): ([&str; 2], &Measure),
    listing: TableOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "### {}\n", text(title))?;
    if !subtitle.is_empty() {
        writeln!(out, "{}\n", text(subtitle))?;
    }
    if let Some(caveat) = profile.metric().accuracy.caveat() {
        writeln!(out, "*Each weight is {caveat}.*\n")?;
    }
    if profile.is_estimate() {
        writeln!(out, "*The stacks are estimated from a call graph.*\n")?;
    }
    let selection = profile
        .metric()
        .selected_share()
        .map(|share| format!("; {} of the profile", values::share(share)));
    let selection = selection.unwrap_or_default();
    match changes {
        Some(changes) => {
            let mut verdict = Verdict::of(profile, changes, measure);
            verdict.causes.truncate(listing.top.unwrap_or(usize::MAX));
            write_verdict(&verdict, &selection, out)
        }
        None => write_functions(profile, stacks, measure, &selection, listing, out),
    }
}

fn write_verdict(verdict: &Verdict, selection: &str, out: &mut dyn Write) -> io::Result<()> {
    for limit in &verdict.limits {
        writeln!(out, "**{}:** {}\n", limit.heading, code(&limit.text, usize::MAX))?;
    }
    writeln!(out, "{}\n", text(&verdict.whole))?;
    if verdict.causes.is_empty() {
        writeln!(out, "**{}**", verdict.none)?;
    } else {
        writeln!(
            out,
            "| {} | Change | Before | After | Where |\n| --- | ---: | ---: | ---: | --- |",
            verdict.heading()
        )?;
    }
    for cause in &verdict.causes {
        let Finding { label, growth, interval, difference, before, after, .. } = cause;
        let label = if cause.is_function { cell(label) } else { label.clone() };
        let interval = if interval.is_empty() { String::new() } else { format!(" ({interval})") };
        let growth = if verdict.is_tested { format!("**{growth}**") } else { growth.clone() };
        let path = Vec::from_iter(cause.short_path().into_iter().map(cell));
        let path = (!path.is_empty()).then(|| format!("from {}", path.join(" › ")));
        let inside = cause
            .inside
            .iter()
            .map(|(label, difference)| format!("{} in {}", text(difference), cell(label)));
        let remark = Some(cause.remark.to_owned()).filter(|remark| !remark.is_empty());
        let place = Vec::from_iter(remark.into_iter().chain(path).chain(inside)).join("; ");
        writeln!(
            out,
            "| {label} | {growth}{interval}, {} | {before} | {after} | {place} |",
            text(difference)
        )?;
    }
    writeln!(out, "\n*{}{selection}*", verdict.basis)
}

fn write_functions(
    profile: &Arranged,
    stacks: &StackTree,
    measure: &Measure,
    selection: &str,
    listing: TableOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (metric, shares) = (profile.metric(), Shares::of(profile));
    let (total, precision) = (metric.total(), values::Precision::of(shares.samples));
    let percent = |weight| precision.percent(weight, total);
    let holders =
        shares.holders.iter().filter(|_| shares.holders.len() > 1).map(|(holder, &weight)| {
            let label = match holder {
                Holder::Origin(origin) => origin.label(),
                Holder::Kind(kind) => kind.label(),
            };
            format!(" · {label} {}", percent(weight))
        });
    let heading = format!("{}: {}{selection}", printable(&metric.name), measure.format(total));
    writeln!(out, "{}{}\n", text(&heading), String::from_iter(holders))?;
    let own = &shares.own_code.functions;
    if !own.is_empty() {
        let weight = |weight| {
            format!(
                "{} ({})",
                measure.format_bare(weight),
                values::sampled_percent(weight, total, metric.samples())
            )
        };
        writeln!(out, "| Own code | Responsible for | Heaviest call |\n| --- | ---: | --- |")?;
        for function in own.iter().take(listing.top.unwrap_or(LISTED_OWN_FUNCTIONS)) {
            let call = function
                .heaviest_call
                .as_ref()
                .map(|(name, part)| format!("{}, {}", cell(name), weight(*part)));
            writeln!(
                out,
                "| {} | {} | {} |",
                cell(&function.name),
                weight(function.weight.after),
                call.unwrap_or_default()
            )?;
        }
        writeln!(out)?;
    }
    writeln!(out, "| Function | Self | Total |\n| --- | ---: | ---: |")?;
    let weight = |weight| format!("{} ({})", measure.format_bare(weight), percent(weight));
    for row in listing.choose(function_table(profile, stacks, None, 0.0), Some(LISTED_FUNCTIONS)) {
        let [own, total] = [row.sums.own.after, row.sums.total.after].map(weight);
        writeln!(out, "| {} | {own} | {total} |", cell(&row.function.label()))?;
    }
    Ok(())
}

/// In a code span, nothing is markup, a link or a mention.
fn code(name: &str, room: usize) -> String {
    let name = cut(name, room);
    let longest_run = name.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) =
        ("`".repeat(longest_run + 1), if longest_run > 0 || name.is_empty() { " " } else { "" });
    format!("{fence}{space}{name}{space}{fence}")
}

/// A table is split at its bars before anything else, even within code.
fn cell(name: &str) -> String {
    code(name, LONGEST_NAME).replace("\\|", "\\\u{200b}|").replace('|', "\\|")
}

/// Words that may come from a profile, such as the name of a unit. Only odd ones need a code span.
fn text(words: &str) -> String {
    let is_plain =
        |character: char| character.is_alphanumeric() || " ,.:;%()+-−_'".contains(character);
    if words.chars().all(is_plain) && !words.contains("www.") {
        words.replace('_', "\\_")
    } else {
        cell(words)
    }
}
