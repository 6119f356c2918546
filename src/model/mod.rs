//! The model: what recordings say, and nothing about how they were read or will be shown.
//!
//! Readers fill the [`Tables`], and a [`Profile`] holds them with what is known of each recording.

mod accuracy;
mod amount;
mod context;
mod function;
mod index;
mod listing;
mod merge;
mod metric;
mod needs;
mod profile;
mod recording;
mod sides;
mod size;
mod stacks;
mod tables;
mod texts;
mod timed_sample;
mod trace;
mod weight;

pub use accuracy::Accuracy;
pub use amount::Amount;
pub use context::{Applied, Context, ContextId, Contexts};
pub use function::{FrameKind, Function, FunctionId, Functions, Grouping, Notation, Origin};
pub use index::Index;
pub use listing::{Instruction, Listing};
pub use metric::{Metric, MetricId, Row, Unit};
pub use needs::Needs;
pub use profile::Profile;
pub use recording::{Fact, Period, Recording, TimeSpan};
pub use sides::Sides;
pub use size::{check_depth, too_deep, too_many};
pub use stacks::{Callees, Frame, StackId, Stacks};
pub use tables::{MetricFinder, Tables};
pub use texts::{TextId, Texts};
pub use timed_sample::{SampleTime, TimedSample, Timing, part_within};
pub use trace::{Call, CallId, Change, Field, Plot, Trace};
pub use weight::{Decimal, DecimalError, Weight};

/// The handle that the next row of a table with `len` rows gets.
fn next_handle(len: usize) -> u32 {
    u32::try_from(len).expect("memory runs out long before four billion rows")
}

/// Adds a row. A large table grows by an eighth, as room for twice its size counts against a cap on memory.
#[inline]
fn append<T>(table: &mut Vec<T>, row: T) {
    const LARGE: usize = 1 << 22;
    if table.len() == table.capacity() && table.len() >= LARGE {
        table.reserve_exact(table.len() / 8);
    }
    table.push(row);
}
