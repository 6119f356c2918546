//! Choosing samples by the state of their thread.

use std::collections::BTreeSet;

use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::read::build::Builder;

/// The states that were asked for, and those that the input turned out to have.
pub struct StateFilter {
    wanted: Vec<String>,
    is_default: bool,
    seen: BTreeSet<String>,
}

impl StateFilter {
    /// `default` applies if nothing was asked for. The name `all` stands for every state.
    pub fn new(asked: &[String], default: &str) -> Self {
        let wanted = if asked.is_empty() {
            vec![plain(default)]
        } else {
            asked.iter().map(|state| plain(state)).collect()
        };
        Self { wanted, is_default: asked.is_empty(), seen: BTreeSet::new() }
    }

    /// Whether a sample in this state, as the input spells it, counts.
    pub fn accepts(&mut self, state: &str) -> bool {
        let state = plain(state);
        let is_wanted = self.wanted.iter().any(|wanted| *wanted == state || wanted == "all");
        self.seen.insert(state);
        is_wanted
    }

    /// Fails if the filter left nothing, and warns of a state that never occurred.
    pub fn check(self, builder: &mut Builder) -> Result<()> {
        let missing = Vec::from_iter(
            self.wanted
                .iter()
                .filter(|state| *state != "all" && !self.seen.contains(*state))
                .cloned(),
        );
        if self.seen.is_empty() && !self.is_default {
            return Err(unsupported());
        } else if missing.is_empty() || self.seen.is_empty() {
            return Ok(());
        }
        let message = format!("no thread is ever in the state {}", missing.join(" or "));
        let hint = phrase![
            Setting::State,
            " chooses among ",
            Vec::from_iter(self.seen).join(", "),
            ", or all"
        ];
        if missing.len() == self.wanted.len() {
            return Err(Error::new(ErrorKind::NoSamples, message).with_hint(hint));
        }
        builder.warnings.push(Warning::advice(message).with_hint(hint));
        Ok(())
    }
}

/// The error for asking for a state of an input that has none.
pub fn unsupported() -> Error {
    Error::new(ErrorKind::Mismatch, "the input has no thread states to choose from")
}

fn plain(state: &str) -> String {
    let state = state.trim().to_ascii_lowercase().replace(['-', ' '], "_");
    match state.strip_prefix("state_").unwrap_or(&state) {
        "running" => "runnable".to_owned(),
        state => state.to_owned(),
    }
}
