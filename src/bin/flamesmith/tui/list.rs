//! The lists that take the place of the picture: functions, metrics, threads and keys.

use regex::RegexBuilder;

use super::page::exactly;
use flamesmith::{OwnFunctionSummary, Summary, Weight};

/// The order of the table of functions.
#[derive(Clone, Copy, PartialEq)]
pub enum Ranking {
    /// Only the user's own, by the time that each is responsible for. Without any, it is the next.
    Responsible,
    SelfWeight,
    Total,
}

impl Ranking {
    pub fn next(self) -> Self {
        match self {
            Self::Responsible => Self::SelfWeight,
            Self::SelfWeight => Self::Total,
            Self::Total => Self::Responsible,
        }
    }
}

/// What choosing a line does.
#[derive(Clone)]
pub enum Choice {
    Function(String),
    Metric(String),
    /// A pattern, or all threads.
    Thread(Option<String>),
    Nothing,
}

/// Some figures, a name, and what choosing it does.
pub struct Entry {
    pub figures: String,
    pub name: String,
    choice: Choice,
}

pub struct List {
    pub heading: String,
    pub hint: &'static str,
    entries: Vec<Entry>,
    /// The indices of those whose names have the filter in them.
    shown: Vec<usize>,
    pub filter: String,
    pub is_typing: bool,
    pub selected: usize,
    /// The first line on the screen.
    pub first: usize,
    /// Only for functions.
    pub ranking: Option<Ranking>,
}

const KEYS: [(&str, &str); 19] = [
    ("arrows, hjkl", "Move between frames; the mouse's wheel does too"),
    ("Enter, Esc", "Zoom in and out; or click, and click with the right button"),
    ("/", "Search by regular expression; an empty one ends the search"),
    ("n, N", "Next and previous match, heaviest first"),
    ("o", "Show only the stacks that match"),
    ("d", "Drop the stacks that have this function"),
    ("H", "Hide this function, and give its time to its callers"),
    ("a", "Show all frames, or fold those that only lead to your own code"),
    ("p, e", "Show this function's callers, or its callees"),
    ("b", "Switch between top-down and bottom-up"),
    ("u, r", "Undo the last change of view, or reset it"),
    ("f", "Table of functions, in which / filters"),
    ("m, T", "Choose a metric, or a thread"),
    ("x", "In a comparison, take widths from both sides, after or before"),
    ("i, t", "Switch icicle, and the theme"),
    ("c", "Copy this frame's name, if the terminal allows it"),
    ("S", "Save the view as an SVG"),
    ("?", "This list"),
    ("q, Ctrl-C", "Quit"),
];

impl List {
    fn new(heading: impl Into<String>, entries: impl Iterator<Item = Entry>) -> Self {
        let entries = Vec::from_iter(entries);
        Self {
            heading: heading.into(),
            hint: "Enter choose  / filter  Esc back",
            shown: (0..entries.len()).collect(),
            entries,
            filter: String::new(),
            is_typing: false,
            selected: 0,
            first: 0,
            ranking: None,
        }
    }

    pub fn keys() -> Self {
        let entries = KEYS.iter().map(|&(key, effect)| Entry {
            figures: format!("{key:12}"),
            name: effect.to_owned(),
            choice: Choice::Nothing,
        });
        Self { hint: "Esc back", ..Self::new("Keys", entries) }
    }

    pub fn metrics<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let entries = names.map(|name| Entry {
            figures: String::new(),
            name: name.to_owned(),
            choice: Choice::Metric(name.to_owned()),
        });
        Self::new("Metric", entries)
    }

    pub fn threads(summary: &Summary) -> Self {
        let columns = Columns::of(summary);
        let entry = |weight, name, pattern| Entry {
            figures: columns.figures(weight),
            name,
            choice: Choice::Thread(pattern),
        };
        let all = entry(summary.total(), "all threads".to_owned(), None);
        let threads = summary.threads().into_iter().map(|thread| {
            let (name, id) = (thread.name.unwrap_or_default(), thread.id.map(|id| id.to_string()));
            let label = id.as_ref().map_or(name.clone(), |id| format!("{name} ({id})"));
            entry(thread.weight, label, Some(exactly(&id.unwrap_or(name))))
        });
        Self::new(columns.headings("Total") + "Thread", [all].into_iter().chain(threads))
    }

    pub fn functions(summary: &Summary, ranking: Ranking) -> Self {
        if ranking == Ranking::Responsible {
            return match summary.own_functions() {
                own if own.is_empty() => Self::functions(summary, ranking.next()),
                own => Self::own_functions(summary, own),
            };
        }
        let mut functions = summary.functions();
        if ranking == Ranking::Total {
            functions.sort_by(|a, b| b.total.share.total_cmp(&a.total.share));
        }
        let columns = Columns::of(summary);
        let entries = functions.iter().map(|function| {
            let address = function.address.map(|it| format!(" {it:#x}")).unwrap_or_default();
            Entry {
                figures: columns.figures(function.total) + &columns.figures(function.self_weight),
                name: format!("{}{address}", function.name),
                choice: Choice::Function(function.name.into()),
            }
        });
        let titles =
            if ranking == Ranking::Total { ["Total▾", "Self"] } else { ["Total", "Self▾"] };
        let heading = titles.map(|title| columns.headings(title)).concat() + "Function";
        Self::new(heading, entries).ranked(ranking)
    }

    fn own_functions(summary: &Summary, functions: Vec<OwnFunctionSummary>) -> Self {
        let columns = Columns::of(summary);
        let entries = functions.into_iter().map(|function| Entry {
            figures: columns.figures(function.weight) + &columns.figures(function.self_weight),
            name: function.name.clone(),
            choice: Choice::Function(function.name),
        });
        let titles = ["Own code▾", "Self"].map(|title| columns.headings(title)).concat();
        Self::new(titles + "Function, with the libraries it calls", entries)
            .ranked(Ranking::Responsible)
    }

    fn ranked(self, ranking: Ranking) -> Self {
        let hint = "Enter find  / filter  p callers  e callees  s sort  Esc back";
        Self { hint, ranking: Some(ranking), ..self }
    }

    /// Those that pass the filter.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.shown.iter().map(|&index| &self.entries[index])
    }

    /// The filter is plain text in any case, so that a name can be pasted.
    pub fn edit_filter(&mut self, edit: impl FnOnce(&mut String)) {
        edit(&mut self.filter);
        let pattern =
            RegexBuilder::new(&regex::escape(&self.filter)).case_insensitive(true).build();
        let passes = |&index: &usize| {
            pattern.as_ref().is_ok_and(|it| it.is_match(&self.entries[index].name))
        };
        self.shown = (0..self.entries.len()).filter(passes).collect();
        self.selected = 0;
    }

    pub fn choice(&self) -> Choice {
        self.shown.get(self.selected).map_or(Choice::Nothing, |&it| self.entries[it].choice.clone())
    }

    pub fn move_by(&mut self, lines: isize) {
        let last = self.shown.len().saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(lines).min(last);
    }
}

/// An amount, beside its share or the amount before.
struct Columns<'a> {
    summary: &'a Summary,
    widths: [usize; 2],
}

impl<'a> Columns<'a> {
    fn of(summary: &'a Summary) -> Self {
        // With a unit, a part can be longer than the whole, as `999.9 KiB` is beside `1 MiB`.
        let width = |amount| summary.format_amount(amount).chars().count().max(9);
        let total = summary.total();
        Self { summary, widths: [width(total.amount), total.baseline.map_or(7, width)] }
    }

    fn figures(&self, weight: Weight) -> String {
        let summary = self.summary;
        let beside = weight
            .baseline
            .map_or_else(|| summary.format_share(weight), |it| summary.format_amount(it));
        self.pad(&summary.format_amount(weight.amount), &beside)
    }

    fn headings(&self, title: &str) -> String {
        self.pad(title, if self.summary.total().baseline.is_some() { "before" } else { "%" })
    }

    fn pad(&self, amount: &str, beside: &str) -> String {
        let [first, second] = self.widths;
        format!("{amount:>first$} {beside:>second$}  ")
    }
}
