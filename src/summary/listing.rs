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

#[derive(Clone, Copy, Debug, Default)]
pub struct Listing {
    /// A function with less of the total is left out.
    pub least_share: f64,
    pub top: Option<usize>,
    pub sort: Sort,
}

impl Listing {
    /// `rows` are in the order of self weight. An output may have a `usual` number of them.
    pub fn choose(self, mut rows: Vec<FunctionRow>, usual: Option<usize>) -> Vec<FunctionRow> {
        if self.sort == Sort::Total {
            rows.sort_by_key(|row| Reverse(row.sums.total.after));
        }
        rows.truncate(self.top.or(usual).unwrap_or(usize::MAX));
        rows
    }
}
