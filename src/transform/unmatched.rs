//! What is said of a filter that matches nothing.

use crate::error::{Error, ErrorKind, Phrase, Setting, Warning, WarningKind, phrase};
use crate::model::Tables;
use crate::names::{Pattern, near_names};

/// One use of a filter, as messages name it.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub setting: Setting,
    pub pattern: &'a Pattern,
}

impl Filter<'_> {
    fn function_hint(self, tables: &Tables) -> Option<Phrase> {
        let mut threads =
            tables.contexts.iter().filter_map(|context| tables.texts.get(context.thread));
        match threads.find(|name| self.pattern.is_match(name)) {
            Some(name) => {
                Some(phrase!["`{name}` is a thread, which ", Setting::Thread, " chooses"])
            }
            None => near_names(
                self.pattern.as_str(),
                tables.functions.ids().map(|id| tables.name_of(id)),
            )
            .map(Phrase::from),
        }
    }

    /// The warning for a filter that matches nothing.
    pub fn warning(self, tables: &Tables) -> Warning {
        let warning = Warning::of_kind(WarningKind::NoMatch, self.message());
        warning.with_any_hint(self.function_hint(tables))
    }

    /// The error for a filter that needs a match to leave anything.
    pub fn no_match(self, tables: &Tables) -> Error {
        Error::new(ErrorKind::NoSamples, self.message()).with_any_hint(self.function_hint(tables))
    }

    fn message(self) -> Phrase {
        phrase!["no frame matches ", self.setting, " ", self.pattern.as_str()]
    }
}
