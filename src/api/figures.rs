//! The part of the public API that makes a picture a figure for a document.

use std::path::Path;

use super::looks::clean;
use super::{FlameGraph, Rendered};
use crate::error::{Error, Result};
use crate::layout::Remark;
use crate::limits::MAX_REMARKS;
use crate::transform::pattern;

/// Figures. In the text of a mark or a call-out, `{share}` and `{value}` stand for its weight.
impl FlameGraph {
    /// Gives the frames whose names match a colour of their own, and an entry in the legend with this
    /// text and their share. All others fade. Another call adds another mark.
    pub fn mark(mut self, pattern: &str, text: impl Into<String>) -> Result<Self> {
        add(&mut self.style.marks, pattern, text.into()).map(|()| self)
    }

    /// Puts a note beside the widest frame whose name matches. Another call adds another note.
    pub fn callout(mut self, pattern: &str, text: impl Into<String>) -> Result<Self> {
        add(&mut self.style.callouts, pattern, text.into()).map(|()| self)
    }

    /// Draws the widest frame whose name matches at full width. Shares stay those of the whole.
    pub fn zoom(mut self, pattern: &str) -> Result<Self> {
        self.style.zoom = Some(pattern::compile(pattern)?);
        Ok(self)
    }

    /// Draws a bar at full width, or the caller of a block. It has to be from a scene that these same
    /// filters made of the same profile. A chart or two panels stay whole.
    #[must_use]
    pub fn zoom_to(mut self, bar: crate::layout::BarId) -> Self {
        self.style.zoomed_bar = Some(bar);
        self
    }

    /// Keeps the picture within this height by cutting thin towers, then folding chains of calls, and
    /// then cutting depth. Drawing fails if the heading or the call-outs leave no room.
    #[must_use]
    pub fn max_height(mut self, pixels: u32) -> Self {
        self.style.max_height = Some(pixels);
        self
    }

    /// Replaces the line that gives the total, or leaves it out if the text is empty.
    #[must_use]
    pub fn caption(mut self, text: impl Into<String>) -> Self {
        self.style.caption = Some(clean(text));
        self
    }

    /// Keeps only the line of the legend with this heading, such as `Packages`. Another call adds more.
    #[must_use]
    pub fn legend_line(mut self, heading: impl Into<String>) -> Self {
        self.style.legend_sections.push(heading.into());
        self
    }

    /// Makes a mark, a call-out or a zoom that matches nothing an error, and not a warning.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.is_strict = strict;
        self
    }

    /// Sets the text of a PNG or a PDF in the TrueType or OpenType font at `path`.
    #[cfg(any(feature = "pdf", feature = "png"))]
    pub fn font_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let data = std::fs::read(path)
            .map_err(|cause| Error::io("read", &cause).in_file(path.display()))?;
        crate::write::fonts::Face::new(&data).map_err(|error| error.in_file(path.display()))?;
        self.style.font = Some(crate::layout::FontFile(data.into()));
        Ok(self)
    }

    /// Leaves a palette map as it is, for a run that must write nothing.
    pub(crate) fn spare_palette_file(mut self, spare: bool) -> Self {
        self.spares_palette_file = spare;
        self
    }
}

fn add(remarks: &mut Vec<Remark>, pattern: &str, text: String) -> Result<()> {
    if remarks.len() == MAX_REMARKS {
        return Err(Error::invalid_option(format!(
            "a picture has at most {MAX_REMARKS} marks, and as many call-outs"
        )));
    }
    remarks.push(Remark { pattern: pattern::compile(pattern)?, text: clean(text) });
    Ok(())
}

impl Rendered {
    /// Whether the file at `path` exists, and holds just what [`Self::save`] would write.
    pub fn is_current(self, path: impl AsRef<Path>) -> Result<bool> {
        match std::fs::read(&path) {
            Ok(bytes) => Ok(bytes == self.into_bytes()?),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(Error::io("read", &cause).in_file(path.as_ref().display())),
        }
    }
}
