//! The stages from a profile to a picture, joined up.

use std::io::Write;
use std::path::Path;

use crate::color::Theme;
use crate::error::{Error, ErrorKind, Result};
use crate::layout::{Content, Scene, Style};
use crate::profile::Profile;
use crate::summary::Shares;
use crate::transform::{self, Arrangement};
use crate::tree::CallTree;
use crate::write::svg::Interactivity;
use crate::write::{self, file};

/// How many nodes an interactive picture holds unless told otherwise.
pub const DEFAULT_MAX_NODES: usize = 100_000;

/// The options of a picture, and the means to draw it.
///
/// Drawing consumes the profile, so that a large one is not held twice. Clone it to draw it again.
#[derive(Clone, Debug)]
pub struct FlameGraph {
    pub(crate) arrangement: Arrangement,
    pub(crate) reversed: bool,
    pub(crate) max_nodes: Option<usize>,
    pub(crate) style: Style,
    pub(crate) interactive: bool,
    /// A PNG's pixels for each of the picture's.
    #[cfg(feature = "png")]
    pub(crate) scale: f32,
}

impl Default for FlameGraph {
    fn default() -> Self {
        Self {
            arrangement: Arrangement::default(),
            reversed: false,
            max_nodes: None,
            style: Style::default(),
            interactive: true,
            #[cfg(feature = "png")]
            scale: 1.0,
        }
    }
}

impl FlameGraph {
    /// An interactive picture in the light theme that fills its window.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the heading.
    #[must_use]
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.style.title = title.into();
        self
    }

    /// Sets a second line under the heading.
    #[must_use]
    pub fn subtitle(mut self, subtitle: impl Into<String>) -> Self {
        self.style.subtitle = subtitle.into();
        self
    }

    /// Fixes the width, in pixels. Drawing fails unless it is from 100 to 100,000.
    #[must_use]
    pub fn width(mut self, pixels: u32) -> Self {
        self.style.width = Some(pixels);
        self
    }

    /// Sets the colours.
    #[must_use]
    pub fn theme(mut self, theme: Theme) -> Self {
        self.style.theme = Some(theme);
        self
    }

    /// Draws downwards from a root at the top, as an icicle graph.
    #[must_use]
    pub fn inverted(mut self, inverted: bool) -> Self {
        self.style.inverted = inverted;
        self
    }

    /// Merges stacks from their innermost frames, to show who calls the hottest code.
    #[must_use]
    pub fn reversed(mut self, reversed: bool) -> Self {
        self.reversed = reversed;
        self
    }

    /// Chooses whether an SVG has the viewer. Without it, it has no script and no hidden data.
    #[must_use]
    pub fn interactive(mut self, interactive: bool) -> Self {
        self.interactive = interactive;
        self
    }

    /// Writes an SVG to `out`, which needs no buffer of its own.
    pub fn write_svg(&self, profile: Profile, out: impl Write) -> Result<()> {
        let drawing = self.draw_svg(self.arrangement.apply(profile)?)?;
        file::buffered(out, drawing).map_err(|cause| Error::io("write", &cause))
    }

    /// Writes the picture to `path`, which ends in `.svg`, or with the `png` feature in `.png`.
    ///
    /// If that fails, a file that was already there stays as it was.
    pub fn save(&self, profile: Profile, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let profile = self.arrangement.apply(profile)?;
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => file::replace(path, self.draw_svg(profile)?),
            #[cfg(feature = "png")]
            Some("png") => file::replace(path, self.draw_png(profile)?),
            _ => {
                Err(Error::new(ErrorKind::InvalidOption, "the extension is not that of a picture")
                    .in_file(path.display()))
            }
        }
    }

    /// Lays out an arranged profile as an SVG.
    pub(crate) fn draw_svg(&self, profile: Profile) -> Result<Drawing> {
        let interactivity =
            if self.interactive { Interactivity::Interactive } else { Interactivity::Static };
        let scene = self.scene(profile, interactivity)?;
        Ok(Box::new(move |out| write::svg::write(scene, interactivity, out)))
    }

    /// Renders an arranged profile as a PNG.
    #[cfg(feature = "png")]
    pub(crate) fn draw_png(&self, profile: Profile) -> Result<Drawing> {
        let bytes = write::png::render(self.scene(profile, Interactivity::Static)?, self.scale)?;
        Ok(Box::new(move |out| out.write_all(&bytes)))
    }

    fn scene(&self, mut profile: Profile, interactivity: Interactivity) -> Result<Scene> {
        self.style.validate()?;
        let shares = Shares::of(&profile);
        if self.reversed {
            transform::reverse(&mut profile);
        }
        // The budget bounds hidden data, of which a static picture has none.
        let budget =
            if interactivity == Interactivity::Static { usize::MAX } else { DEFAULT_MAX_NODES };
        let tree = CallTree::merge(&profile, self.max_nodes.unwrap_or(budget));
        let content = Content { tree, shares, profile: &profile, reversed: self.reversed };
        Ok(Scene::new(content, self.style.clone()))
    }
}

/// An output that is ready, so that only writing it can still fail.
pub type Drawing = Box<dyn FnOnce(&mut dyn Write) -> std::io::Result<()>>;
