//! What a profile adds up to: by kind, thread, function and line, and call by call.

mod calls;
mod functions;
mod listing;
mod neighbors;
mod own_code;
mod shares;
mod source;
mod tally;
mod threads;

pub use calls::CallList;
pub use functions::{
    FunctionRow, ListedFunction, ListedFunctions, StackTree, function_table, line_table,
};
pub use listing::{Sort, TableOptions};
pub use neighbors::Neighborhood;
pub use own_code::{OwnCode, OwnFunction, is_own};
pub use shares::{Holder, Shares};
pub use source::Sources;
pub use tally::Tally;
pub use threads::{Runner, Threads};
