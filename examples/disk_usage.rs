//! Draws the sizes of the files under a folder: any tree of weights makes a flame graph.
//!
//! `cargo run --example disk_usage -- src > sizes.svg`

use std::error::Error;
use std::path::PathBuf;

use flamesmith::{FlameGraph, Output, Profile};

fn main() -> Result<(), Box<dyn Error>> {
    let mut folders =
        vec![PathBuf::from(std::env::args_os().nth(1).ok_or("usage: disk_usage FOLDER")?)];
    let mut profile = Profile::new();
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            match entry.metadata()? {
                facts if facts.is_dir() => folders.push(entry.path()),
                facts => profile
                    .add_stack(entry.path().iter().map(|part| part.to_string_lossy()), facts.len()),
            }
        }
    }
    let graph = FlameGraph::new().title("Disk usage").count_name("bytes").inverted(true);
    graph.write(profile, Output::Svg, std::io::stdout())?;
    Ok(())
}
