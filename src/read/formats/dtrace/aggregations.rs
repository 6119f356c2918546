//! Telling apart the aggregations in one output. DTrace prints neither their names nor their ends, so
//! this goes by the script's headings, and by the ascending order of each one's values.

use ahash::{AHashSet, RandomState};
use indexmap::IndexSet;

use crate::error::{Setting, Warning, phrase};

/// Text that seems to have more than this is rather sorted by key, or printed again and again.
const MAX_AGGREGATIONS: usize = 8;

/// What is known of a record besides its stack.
pub struct Record {
    pub line: u64,
    pub value: u64,
    /// Of its whole key, with the offsets.
    pub key_hash: u64,
    /// If it starts a printing, the heading of that, which may be empty.
    pub heading: Option<Box<str>>,
}

pub struct Aggregations {
    pub names: Vec<String>,
    /// For each record, an index into the names.
    pub of_record: Vec<usize>,
    pub doubt: Option<Warning>,
}

/// A line of the script's own as a metric's name. It is empty for a message, a rule or the time.
pub fn heading(line: &[u8]) -> Box<str> {
    let line = String::from_utf8_lossy(line).to_lowercase();
    let is_time = |word: &str| word.matches(':').count() == 2 && word.starts_with(char::is_numeric);
    if line.ends_with('.') || line.contains("ctrl-c") || line.split(' ').any(is_time) {
        return Box::default();
    }
    let words = line.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| word.starts_with(char::is_alphabetic))).join("_").into()
}

/// `records` are in the order of the text.
pub fn tell_apart(records: &[&Record]) -> Aggregations {
    let (mut found, mut of_record) = (IndexSet::<_, RandomState>::default(), Vec::new());
    let mut is_unsorted = false;
    for printing in records.chunk_by(|_, next| next.heading.is_none()) {
        let heading = printing[0].heading.as_deref().unwrap_or_default();
        let runs = Vec::from_iter(printing.chunk_by(|a, b| a.value <= b.value));
        let rises = printing.windows(2).filter(|pair| pair[0].value < pair[1].value).count();
        let is_ascending = runs.len() <= MAX_AGGREGATIONS.min(rises + 1);
        is_unsorted |= !is_ascending && rises > 0;
        for (place, run) in runs.iter().enumerate() {
            let index = found.insert_full((heading, if is_ascending { place } else { 0 })).0;
            of_record.extend(std::iter::repeat_n(index, run.len()));
        }
    }
    let is_too_many = found.len() > MAX_AGGREGATIONS;
    if is_too_many || found.len() <= 1 {
        found = IndexSet::from_iter([("", 0)]);
        of_record.fill(0);
    }
    let mut names = IndexSet::<_, RandomState>::default();
    for &(heading, _) in &found {
        let name = if heading.is_empty() { "samples" } else { heading };
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let unused = [name.to_owned()].into_iter().chain(numbered).find(|it| !names.contains(it));
        names.extend(unused);
    }
    let names = Vec::from_iter(names);

    // Processes that run the same code repeat some stacks within one aggregation, but hardly half.
    let keys = AHashSet::from_iter(records.iter().map(|it| it.key_hash).zip(&of_record));
    let has_repeats = !records.is_empty() && 2 * keys.len() <= records.len();
    let doubt = if is_too_many || is_unsorted || has_repeats {
        Some("the text does not show whether it has one aggregation or several, so their values are added up".into())
    } else {
        found.iter().any(|&(_, place)| place > 0).then(|| {
            phrase![
                "the values start again from a lower one, so the text is read as the aggregations ",
                names.join(", "),
                ", of which ",
                Setting::Metric,
                " chooses one"
            ]
        })
    };
    let hint = "print a heading before each printa(); those with the same heading are added up";
    Aggregations { names, of_record, doubt: doubt.map(|it| Warning::advice(it).with_hint(hint)) }
}
