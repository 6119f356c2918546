//! The warnings that many formats have in common.

use std::fmt::Display;

use crate::error::Warning;
use crate::read::input::JOINED;

/// For a file that a later writer made than any that its reader was checked against.
pub fn newer_version(format: &str, version: impl Display, newest: impl Display) -> Warning {
    let message = format!(
        "this is version {version} of {format}, and the newest that flamesmith knows is {newest}"
    );
    Warning::advice(message).with_hint("it may be misread; look for a later release of flamesmith")
}

/// For what follows the end of a recording, from this byte on.
pub fn after_the_end(byte: u64) -> Warning {
    Warning::skipped_rest(byte, "the recording ends here, and what follows is not read")
        .with_hint(JOINED)
}
