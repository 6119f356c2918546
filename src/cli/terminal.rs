//! What the command does only for a terminal.

use std::io::{self, Write};

use terminal_size::{Height, Width, terminal_size_of};

use crate::layout::label::cut;
use crate::layout::values::share;
use crate::{FlameGraph, Summary};

const HEAVIEST: usize = 3;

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
    graph.clone().terminal_size(columns, rows).terminal_colors(has_colors())
}

/// A few lines with the functions that have the most self weight, or that have changed the most.
pub fn heaviest(summary: &Summary) -> Vec<String> {
    if let Ok(Some(changes)) = summary.result() {
        let verdict = summary.verdict(&changes);
        let heading = match verdict.is_tested {
            _ if verdict.causes.is_empty() => return vec![verdict.whole, verdict.none.to_owned()],
            true => "Largest changes:",
            false => "Largest differences, untested with one run a side:",
        };
        let causes = verdict.causes.iter().take(HEAVIEST);
        let lines = causes.map(|cause| format!("{:>8}  {}", cause.growth, cause.label));
        return [heading.to_owned()].into_iter().chain(lines).collect();
    }
    let functions = summary.functions().into_iter().filter(|it| it.self_weight.share > 0.0);
    let lines = functions.take(HEAVIEST).map(|function| {
        let address = function.address.map(|it| format!(" {it:#x}")).unwrap_or_default();
        format!("{:>8}  {}{address}", share(function.self_weight.share), function.name)
    });
    let heading = format!("Heaviest functions, by self {}:", summary.metric());
    [heading].into_iter().chain(lines).collect()
}

/// Prints lines to standard error, each within its width.
pub fn tell(lines: &[String]) {
    let (Width(columns), _) = terminal_size_of(io::stderr()).unwrap_or(USUAL_SIZE);
    for line in lines {
        let _ = writeln!(io::stderr(), "{}", cut(&crate::names::printable(line), columns.into()));
    }
}
