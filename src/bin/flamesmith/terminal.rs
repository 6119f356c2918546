//! What the command does only for a terminal.

use std::io::{self, Write};

use terminal_size::{Height, Width, terminal_size_of};

use flamesmith::FlameGraph;
use flamesmith::text::{cut, printable};

/// A serial line, or a session that nobody has sized, reports no size.
const USUAL_SIZE: (Width, Height) = (Width(80), Height(24));

/// Whether the user lets text have colours.
pub fn has_colors() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The same options, fitted to the terminal that is standard output.
pub fn fitted(graph: &FlameGraph) -> FlameGraph {
    let (Width(columns), Height(rows)) = terminal_size_of(io::stdout()).unwrap_or(USUAL_SIZE);
    let mut fitted = graph.clone();
    fitted.screen.size = Some((columns.into(), rows.into()));
    fitted.screen.has_colors = has_colors();
    fitted
}

/// Prints lines to standard error, each within its width.
pub fn tell(lines: &[String]) {
    let (Width(columns), _) = terminal_size_of(io::stderr()).unwrap_or(USUAL_SIZE);
    for line in lines {
        let _ = writeln!(io::stderr(), "{}", cut(&printable(line), columns.into()));
    }
}
