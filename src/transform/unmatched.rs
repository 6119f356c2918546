//! What is said of a filter that matches nothing.

use crate::error::{Error, ErrorKind, Warning, WarningKind};
use crate::model::Tables;
use crate::names::{Pattern, near_names};

/// One use of a filter, as messages name it.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub flag: &'static str,
    pub pattern: &'a Pattern,
}

impl Filter<'_> {
    fn function_hint(self, tables: &Tables) -> Option<String> {
        let mut threads =
            tables.contexts.iter().filter_map(|context| tables.texts.get(context.thread));
        match threads.find(|name| self.pattern.is_match(name)) {
            Some(name) => Some(format!("`{name}` is a thread, which --thread chooses")),
            None => near_names(
                self.pattern.as_str(),
                tables.functions.ids().map(|id| tables.name_of(id)),
            ),
        }
    }

    /// The warning for a filter that matches nothing.
    pub fn warning(self, tables: &Tables) -> Warning {
        let warning = Warning::of_kind(
            WarningKind::NoMatch,
            format!("no frame matches {} {}", self.flag, self.pattern),
        );
        warning.with_any_hint(self.function_hint(tables))
    }

    /// The error for a filter that needs a match to leave anything.
    pub fn no_match(self, tables: &Tables) -> Error {
        let message = format!("no frame matches {} {}", self.flag, self.pattern);
        Error::new(ErrorKind::NoSamples, message).with_any_hint(self.function_hint(tables))
    }
}
