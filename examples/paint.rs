//! Paints a picture's scene itself, here with the coloured cells of a terminal.
//!
//! `cargo run --example paint -- golden/kinds.folded`

use std::collections::BTreeMap;
use std::error::Error;

use flamesmith::{FlameGraph, MinWidth, Profile};

const COLUMNS: u32 = 100;
/// The pixels that stand for one cell. A label's characters are a little narrower.
const CELL: u32 = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: paint PROFILE")?;
    let graph = FlameGraph::new().width(COLUMNS * CELL).min_width(MinWidth::Pixels(CELL.into()));
    let (scene, _warnings) =
        graph.font_width(f64::from(CELL) / 12.0).scene(Profile::read(path)?)?;

    // By their tops: each row's text, and the column that it has reached.
    let mut rows = BTreeMap::<u32, (String, usize)>::new();
    for rectangle in scene.rectangles() {
        let column = |pixels: f64| (pixels / f64::from(CELL)).round() as usize;
        let (start, end) = (column(rectangle.x()), column(rectangle.x() + rectangle.width()));
        let (row, reached) = rows.entry(rectangle.y() as u32).or_default();
        let (gap, width) = (start.saturating_sub(*reached), end - start);
        let [red, green, blue] = rectangle.fill().rgb();
        *row += &format!("{:gap$}\x1b[48;2;{red};{green};{blue}m", "");
        if let Some(label) = rectangle.label() {
            let [red, green, blue] = label.color.rgb();
            *row += &format!("\x1b[38;2;{red};{green};{blue}m");
        }
        let label = rectangle.label().map_or("", |label| &label.text);
        *row += &format!("{label:width$.width$}\x1b[0m");
        *reached = end;
    }
    rows.values().for_each(|(row, _)| println!("{row}"));
    Ok(())
}
