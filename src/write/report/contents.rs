//! What a report is made from.

use std::path::PathBuf;

use super::code::Code;
use crate::compare::Changes;

use crate::label::LabeledTree;
use crate::summary::StackTree;
use crate::transform::Arranged;
use crate::tree::Widths;

/// What a report has besides the profile.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// The only folders from which source text may be taken.
    pub source_folders: Vec<PathBuf>,
    /// A link to a function's source, with `{name}` for its name.
    pub source_url: Option<String>,

    /// Callers and callees with less of their function are not drawn at first.
    pub least_chain_share: f64,
}

/// What a report is of.
pub struct Contents {
    pub profile: Arranged,
    pub stacks: StackTree,
    /// The same stacks with their names and colours, for the viewer.
    pub labeled: LabeledTree,
    pub chart: Option<LabeledTree>,
    pub warnings: Vec<String>,
    pub code: Code,
    pub options: ReportOptions,
    /// Functions with less of the total are not listed.
    pub least_function_share: f64,
    /// Whether its flame graph starts bottom-up, or it opens at its flame chart.
    pub is_reversed: bool,
    pub opens_at_chart: bool,
    /// The side of a comparison whose widths it shows at first.
    pub widths: Widths,
    /// Those of each metric of a comparison, in the order of [`Arranged::each_metric`].
    pub changes: Vec<Changes>,
}
