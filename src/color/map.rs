//! `palette.map`, which keeps a name's colour from one picture to the next.

use std::collections::BTreeMap;
use std::io::{self, Write};

use palette::Srgb;

use super::Color;
use crate::error::{Error, Position, Result};

/// Lines like `main->rgb(230,90,40)`.
#[derive(Clone, Debug, Default)]
pub struct PaletteMap {
    colors: BTreeMap<String, Color>,
}

impl PaletteMap {
    /// A line that makes no sense is an error, because writing the map again would lose it.
    pub fn parse(text: &str) -> Result<Self> {
        let entry = |(number, line): (u64, &str)| {
            let entry = line
                .rsplit_once("->")
                .and_then(|(name, color)| Some((name.to_owned(), color.trim().parse().ok()?)));
            entry.ok_or_else(|| {
                Error::malformed(Position::Line(number), "expected NAME->rgb(R,G,B)")
            })
        };
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        Ok(Self { colors: lines.map(entry).collect::<Result<_>>()? })
    }

    pub fn get(&self, name: &str) -> Option<Color> {
        self.colors.get(name).copied()
    }

    /// The colour of `name`, which is `fresh` from now on if it had none.
    pub fn color(&mut self, name: &str, fresh: Color) -> Color {
        *self.colors.entry(name.to_owned()).or_insert(fresh)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (name, Color(Srgb { red, green, blue, .. })) in &self.colors {
            writeln!(out, "{name}->rgb({red},{green},{blue})")?;
        }
        Ok(())
    }
}
