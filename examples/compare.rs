//! Draws what changed between two recordings, and prints the largest regressions.
//!
//! `cargo run --example compare -- BEFORE AFTER change.svg`

use std::error::Error;

use flamesmith::{FlameGraph, Output, Profile};

fn main() -> Result<(), Box<dyn Error>> {
    let [before, after, picture] = &Vec::from_iter(std::env::args_os().skip(1))[..] else {
        return Err("usage: compare BEFORE AFTER PICTURE".into());
    };
    let comparison = Profile::read(after)?.compare_with(Profile::read(before)?)?;
    let graph = FlameGraph::new().title("What changed").normalize(true).collapse_recursion(true);
    for warning in graph.render(&comparison, Output::Table)?.write(std::io::stdout())? {
        eprintln!("warning: {warning}");
    }
    graph.save(comparison, picture)?;
    Ok(())
}
