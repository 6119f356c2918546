//! What tells our own exports in speedscope's format from recordings, and what they add to it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub const EXPORT_START: &str = r#"{"exporter":"flamesmith","#;

/// A frame's field `flamesmith`, with what its name and its file may not tell.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stated<'a> {
    pub kind: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Cow<'a, str>>,
    /// As in a pprof export.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notation: Option<u32>,
}

/// The top-level field `flamesmith`, with what the format has no place for. speedscope ignores it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Description {
    /// These two are as in a pprof export.
    pub selections: Vec<String>,
    pub steps: Vec<String>,
    pub metric: String,
    /// What is counted, in the plural. It is empty for other units.
    pub things: String,
    /// The words for the metric's accuracy, if it is not as recorded.
    pub caveat: String,
    pub stacks_estimated: bool,
    /// `package`, `module` or `file`, if those stand in the place of functions.
    pub grouping: String,
    /// Whether its stacks start with roots that the user chose.
    pub has_chosen_roots: bool,
}
