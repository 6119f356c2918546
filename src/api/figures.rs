//! The part of the public API that makes a picture a figure for a document.

use std::path::Path;

use super::FlameGraph;
use crate::error::{Error, Result};
use crate::label::{Annotation, Style, attributes};
use crate::limits::MAX_ANNOTATIONS;
use crate::names::{Pattern, printable};
use crate::read::side_files;

/// Figures. In the text of a mark or a call-out, `{share}` and `{value}` stand for its weight.
impl FlameGraph {
    /// Gives the frames that match a colour of their own, and an entry in the legend with this text
    /// and their share. All others fade. Another call adds another mark.
    pub fn mark(mut self, pattern: &str, text: impl Into<String>) -> Result<Self> {
        add(&mut self.style.marks, pattern, &text.into()).map(|()| self)
    }

    /// Puts a note beside the widest frame that matches. Another call adds another note.
    pub fn callout(mut self, pattern: &str, text: impl Into<String>) -> Result<Self> {
        add(&mut self.style.callouts, pattern, &text.into()).map(|()| self)
    }

    /// Draws the widest frame that matches at full width. Shares stay those of the whole.
    pub fn zoom(mut self, pattern: &str) -> Result<Self> {
        self.style.zoom = Some(Pattern::new(pattern)?);
        Ok(self)
    }

    /// Keeps the picture within this height by cutting thin towers, then folding chains of calls, and
    /// then cutting depth. Drawing fails if the heading or the call-outs leave no room.
    #[must_use]
    pub fn max_height(mut self, pixels: u32) -> Self {
        self.style.max_height = Some(pixels);
        self
    }
}

fn add(annotations: &mut Vec<Annotation>, pattern: &str, text: &str) -> Result<()> {
    if annotations.len() == MAX_ANNOTATIONS {
        let message =
            format!("a picture has at most {MAX_ANNOTATIONS} marks, and as many call-outs");
        return Err(Error::invalid_option(message));
    }
    annotations.push(Annotation { pattern: Pattern::new(pattern)?, text: printable(text).into() });
    Ok(())
}

impl Style {
    /// Gives frames links, titles and attributes by their names, from a file in the format of
    /// flamegraph.pl's `--nameattr`.
    pub fn read_name_attributes(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let parsed = attributes::parse(&side_files::text(path.as_ref())?);
        self.attributes = parsed.map_err(|error| error.in_file(path.as_ref().display()))?;
        Ok(())
    }

    /// Sets the text of a PNG or a PDF in the TrueType or OpenType font at `path`.
    #[cfg(any(feature = "pdf", feature = "png"))]
    pub fn read_font(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let name = path.as_ref().display();
        let data =
            std::fs::read(&path).map_err(|cause| Error::io("read", &cause).in_file(&name))?;
        crate::write::fonts::Face::new(&data).map_err(|error| error.in_file(&name))?;
        self.font = Some(crate::label::FontFile(data.into()));
        Ok(())
    }
}
