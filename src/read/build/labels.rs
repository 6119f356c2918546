//! Choosing and grouping samples by pprof's labels. That happens while they are read, as a label can
//! have another value in every sample.

use std::collections::BTreeSet;

use regex::Regex;

use crate::error::{Error, ErrorKind, Result, Setting, phrase};
use crate::model::{Context, Tables};
use crate::names::near_names;
use crate::read::ReadOptions;

/// What is asked of labels.
#[derive(Clone, Debug, Default)]
pub struct LabelChoice {
    /// For each of these keys, a sample has to match one of its patterns.
    pub patterns: Vec<(String, Regex)>,
    /// The key whose value is each stack's root.
    pub root: Option<String>,
}

impl LabelChoice {
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.patterns.iter().map(|(key, _)| key).chain(&self.root)
    }
}

pub struct LabelFilter {
    choice: LabelChoice,
    seen: BTreeSet<String>,
    has_accepted: bool,
    /// Whether an export needs the labels.
    keeps_labels: bool,
}

impl LabelFilter {
    pub fn new(options: &ReadOptions) -> Self {
        let (choice, keeps_labels) = (options.labels.clone(), options.keeps_labels());
        Self { choice, seen: BTreeSet::new(), has_accepted: false, keeps_labels }
    }

    pub fn is_used(&self) -> bool {
        self.keeps_labels || self.choice.keys().next().is_some()
    }

    /// The context with these labels, if they are needed.
    pub fn keep(
        &self,
        tables: &mut Tables,
        labels: &[(String, String)],
        context: Context,
    ) -> Context {
        if self.keeps_labels { context.with_labels(&mut tables.texts, labels) } else { context }
    }

    /// The context of a sample with these keys and values, unless it is left out.
    pub fn apply(
        &mut self,
        tables: &mut Tables,
        labels: &[(String, String)],
        context: Context,
    ) -> Option<Context> {
        self.seen.extend(labels.iter().map(|(key, _)| key.clone()));
        let values =
            |key| labels.iter().filter(move |(own, _)| own == key).map(|(_, value)| value.as_str());
        let patterns = &self.choice.patterns;
        let is_met = |key| {
            patterns
                .iter()
                .any(|(own, pattern)| own == key && values(own).any(|it| pattern.is_match(it)))
        };
        patterns.iter().all(|(key, _)| is_met(key)).then_some(())?;
        self.has_accepted = true;
        let root =
            self.choice.root.as_ref().map(|key| match Vec::from_iter(values(key)).join(", ") {
                value if value.is_empty() => tables.texts.intern(&format!("[no {key}]")),
                value => tables.texts.intern(&value),
            });
        Some(Context { usual_root: root.or(context.usual_root), ..context })
    }

    /// Fails if a key never occurred, or no sample matched.
    pub fn check(&self) -> Result<()> {
        let known = || self.seen.iter().map(String::as_str);
        if let Some(key) = self.choice.keys().find(|&key| !self.seen.contains(key)) {
            let some = (!self.seen.is_empty())
                .then(|| format!("its labels are {}", Vec::from_iter(known().take(12)).join(", ")));
            let error = Error::new(ErrorKind::Mismatch, format!("no sample has the label `{key}`"));
            return Err(error.with_any_hint(near_names(key, known()).or(some)));
        }
        match self.choice.patterns.first().filter(|_| !self.has_accepted) {
            Some((key, _)) => {
                Err(Error::new(ErrorKind::NoSamples, phrase![Setting::Label, " leaves no samples"])
                    .with_hint(phrase![Setting::Root, " label:{key} shows the values"]))
            }
            None => Ok(()),
        }
    }
}
