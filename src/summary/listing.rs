//! Which rows a table of functions has, and in what order.

use std::cmp::Reverse;

use super::FunctionRow;

/// The weight by which a table ranks functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sort {
    /// That of the stacks that end in the function.
    #[default]
    SelfWeight,
    /// That of all the stacks that have it.
    Total,
}

/// Which rows a table of functions has, in text, JSON and Markdown.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// A function with less of the total, from 0 to 1, is left out.
    pub least_share: f64,
    /// The most functions or causes, and the most lines of a tree.
    pub top: Option<usize>,
    /// What ranks them.
    pub sort: Sort,
}

impl TableOptions {
    /// `rows` are in the order of self weight. An output may have a `usual` number of them.
    pub(crate) fn choose(
        self,
        mut rows: Vec<FunctionRow>,
        usual: Option<usize>,
    ) -> Vec<FunctionRow> {
        if self.sort == Sort::Total {
            rows.sort_by_key(|row| Reverse(row.sums.total.after));
        }
        rows.truncate(self.top.or(usual).unwrap_or(usize::MAX));
        rows
    }
}
