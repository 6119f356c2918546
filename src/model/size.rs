//! The limits on a profile's tables. Readers check as they go, so that memory stays bounded.

use super::{Stacks, Tables};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{MAX_DEPTH, MAX_FUNCTIONS, MAX_NAME_BYTES, MAX_NODES, MAX_ROWS};

impl Tables {
    /// Fails if a table is past its limit. That takes only a few comparisons.
    pub fn check_size(&self) -> Result<()> {
        let table = self.sizes().into_iter().find(|(size, limit, _)| size > limit);
        table.map_or(Ok(()), |(_, limit, what)| Err(too_many(limit, what)))
    }

    /// Whether every table would be within its limit at `factor` times its size.
    pub fn fits(&self, factor: usize) -> bool {
        self.sizes().iter().all(|(size, limit, _)| *size <= limit / factor)
    }

    /// The size of each table, its limit, and what it counts.
    fn sizes(&self) -> [(usize, usize, &'static str); 4] {
        let rows = self.metrics.iter().map(|metric| metric.rows().len()).max();
        [
            (self.functions.ids().len(), MAX_FUNCTIONS, "distinct frames"),
            (self.texts.joined().len(), MAX_NAME_BYTES, "bytes of distinct names"),
            (rows.unwrap_or(0), MAX_ROWS, "distinct stacks"),
            (self.stacks.len() - 1, MAX_NODES, NODES),
        ]
    }
}

const NODES: &str = "frames once its stacks are merged";

impl Stacks {
    /// Whether there are too many. What makes them can then give up, as its result will be refused.
    pub fn is_overfull(&self) -> bool {
        self.len() - 1 > MAX_NODES
    }

    pub fn check_size(&self) -> Result<()> {
        if self.is_overfull() { Err(too_many(MAX_NODES, NODES)) } else { Ok(()) }
    }

    /// Fails if any stack is too deep. That takes a pass over all of them.
    pub fn check_depths(&self) -> Result<()> {
        // Such a stack needs a row for each of its frames.
        if self.len() <= MAX_DEPTH {
            return Ok(());
        }
        let mut depths = Vec::with_capacity(self.len());
        depths.push(0_u32);
        self.iter().try_for_each(|(_, caller, _)| {
            let depth = depths[caller.index()] + 1;
            depths.push(depth);
            check_depth(depth as usize)
        })
    }
}

/// Fails if a stack of this many frames is too deep.
pub fn check_depth(frames: usize) -> Result<()> {
    if frames > MAX_DEPTH { Err(too_deep()) } else { Ok(()) }
}

#[cold]
pub fn too_deep() -> Error {
    let message = format!("a stack is more than {} million frames deep", MAX_DEPTH / 1_000_000);
    Error::new(ErrorKind::TooLarge, message)
        .with_hint("the file may have lost its line ends, or a trace the exits of its calls")
}

#[cold]
pub fn too_many(limit: usize, what: &str) -> Error {
    let message = format!("the profile has more than {} million {what}", limit / 1_000_000);
    Error::new(ErrorKind::TooLarge, message)
        .with_hint("take a shorter recording, or fewer inputs at once")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{FrameKind, StackId};

    #[test]
    fn a_table_may_reach_its_limit_but_not_pass_it() {
        let mut tables = Tables::default();
        let frame = tables.function("a", FrameKind::Native).into();
        (0..MAX_NODES).for_each(|_| _ = tables.stacks.push(StackId::EMPTY, frame));
        assert!(tables.check_size().is_ok() && tables.fits(1) && !tables.fits(2));
        tables.stacks.push(StackId::EMPTY, frame);
        let message = tables.check_size().unwrap_err().to_string();
        assert_eq!(
            message,
            "the profile has more than 50 million frames once its stacks are merged"
        );
        assert!(tables.stacks.check_size().is_err());
    }
}
