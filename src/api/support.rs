//! What a front end needs besides drawing.

/// Text as flamesmith's own outputs and messages have it.
pub mod text {
    pub use crate::label::fitting::cut;
    pub use crate::names::{near_names, printable};

    /// A size such as `1.2 MiB`.
    pub fn bytes(count: u64) -> String {
        crate::label::values::Measure::whole(crate::Unit::Bytes).format(count.into())
    }
}

/// Files as flamesmith reads and writes them.
pub mod files {
    pub use crate::read::side_files::text as read_text;
    pub use crate::write::file::{check_writable, target_of};
}
