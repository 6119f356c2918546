//! The lists that take the place of the picture: functions, metrics, threads and keys.

use super::page::exactly;
use crate::{Sort, Summary, Weight};

/// What choosing a line does.
#[derive(Clone)]
pub enum Choice {
    Function(String),
    Metric(String),
    /// A pattern, or all threads.
    Thread(Option<String>),
    Nothing,
}

pub struct List {
    pub heading: String,
    pub hint: &'static str,
    pub lines: Vec<(String, Choice)>,
    pub selected: usize,
    /// The first line on the screen.
    pub first: usize,
    /// Only for functions.
    pub sort: Option<Sort>,
}

const KEYS: [(&str, &str); 17] = [
    ("arrows", "Move between frames; the mouse's wheel does too"),
    ("Enter, Esc", "Zoom in and out; or click, and click with the right button"),
    ("/", "Search by regular expression; an empty one ends the search"),
    ("n, N", "Next and previous match, heaviest first"),
    ("o", "Show only the stacks that match"),
    ("d", "Drop the stacks that have this function"),
    ("p, e", "Show this function's callers, or its callees"),
    ("b", "Switch between top-down and bottom-up"),
    ("u, r", "Undo the last change of view, or reset it"),
    ("f", "Table of functions"),
    ("m, T", "Choose a metric, or a thread"),
    ("x", "In a comparison, take widths from both sides, after or before"),
    ("i, t", "Switch icicle, and the theme"),
    ("c", "Copy this frame's name, if the terminal allows it"),
    ("S", "Save the view as an SVG"),
    ("?", "This list"),
    ("q, Ctrl-C", "Quit"),
];

impl List {
    fn new(heading: impl Into<String>, lines: impl Iterator<Item = (String, Choice)>) -> Self {
        let (heading, hint) = (heading.into(), "Enter choose  Esc back");
        Self { heading, hint, lines: lines.collect(), selected: 0, first: 0, sort: None }
    }

    pub fn keys() -> Self {
        let lines = KEYS.iter().map(|(key, effect)| (format!("{key:12}{effect}"), Choice::Nothing));
        Self { hint: "Esc back", ..Self::new("Keys", lines) }
    }

    pub fn metrics<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self::new("Metric", names.map(|name| (name.to_owned(), Choice::Metric(name.to_owned()))))
    }

    pub fn threads(summary: &Summary) -> Self {
        let line = |weight, name: &str| format!("{}  {name}", figures(summary, weight));
        let all = (line(summary.total(), "all threads"), Choice::Thread(None));
        let threads = summary.threads().into_iter().map(|thread| {
            let (name, id) = (thread.name.unwrap_or_default(), thread.id.map(|id| id.to_string()));
            let label = id.as_ref().map_or(name.clone(), |id| format!("{name} ({id})"));
            (line(thread.weight, &label), Choice::Thread(Some(exactly(&id.unwrap_or(name)))))
        });
        Self::new(
            format!("{}  Thread", headings(summary, "Total")),
            [all].into_iter().chain(threads),
        )
    }

    pub fn functions(summary: &Summary, sort: Sort) -> Self {
        let mut functions = summary.functions();
        if sort == Sort::Total {
            functions.sort_by(|a, b| b.total.share.total_cmp(&a.total.share));
        }
        let lines = functions.iter().map(|function| {
            let [total, own] =
                [function.total, function.self_weight].map(|it| figures(summary, it));
            let address = function.address.map(|it| format!(" {it:#x}")).unwrap_or_default();
            (
                format!("{total} {own}  {}{address}", function.name),
                Choice::Function(function.name.into()),
            )
        });
        let titles = if sort == Sort::Total { ["Total▾", "Self"] } else { ["Total", "Self▾"] };
        let [total, own] = titles.map(|title| headings(summary, title));
        Self {
            hint: "Enter find  p callers  e callees  s sort  Esc back",
            sort: Some(sort),
            ..Self::new(format!("{total} {own}  Function"), lines)
        }
    }

    pub fn choice(&self) -> Choice {
        self.lines.get(self.selected).map_or(Choice::Nothing, |(_, choice)| choice.clone())
    }

    pub fn move_by(&mut self, lines: isize) {
        let last = self.lines.len().saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(lines).min(last);
    }
}

/// An amount, beside its share or the amount before.
fn figures(summary: &Summary, weight: Weight) -> String {
    let beside = weight
        .baseline
        .map_or_else(|| summary.format_share(weight), |it| summary.format_amount(it));
    format!("{:>11} {beside:>9}", summary.format_amount(weight.amount))
}

fn headings(summary: &Summary, title: &str) -> String {
    format!("{title:>11} {:>9}", if summary.total().baseline.is_some() { "before" } else { "%" })
}
