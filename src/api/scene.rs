//! A laid-out picture, for a program that paints it itself.

use super::{FlameGraph, Output};
use crate::error::{Result, Warning};
use crate::layout::{Bar, Rectangle, Role, Scene};
use crate::model::Profile;
use crate::read::Frame;
use crate::transform::pattern;
use crate::tree::Description;
use crate::write::svg::Interactivity;

impl FlameGraph {
    /// Lays out the picture of a profile, which it borrows or takes. It also returns the warnings.
    ///
    /// The scene is what a static SVG shows. With [`Theme::Auto`](crate::Theme::Auto) it is light.
    pub fn scene(&self, profile: impl Into<Profile>) -> Result<(Scene, Vec<Warning>)> {
        let profile = profile.into();
        let (graph, _) = self.checked(&profile)?;
        let (profile, mut warnings) = self.arrange(profile, Output::Svg.row().needs)?;
        let scene = graph.picture(profile, Interactivity::Static, &mut warnings)?;
        Ok((scene, warnings))
    }
}

impl Rectangle<'_> {
    /// The frame that it shows, unless it stands for several. The root is called `all`.
    pub fn frame(&self) -> Option<Frame> {
        let (tree, frame) = (&self.scene.tree, self.scene.tree.frame_at(self.placed.node));
        (self.placed.count == 1 && !matches!(self.placed.role, Role::Folded(_)))
            .then(|| Frame::described(tree.name_of(frame), frame))
    }
}

impl Scene {
    /// Highlights the frames whose names match, or none. Its [texts](Self::texts) stay as they are.
    pub fn highlight(&mut self, pattern: Option<&str>) -> Result<()> {
        self.set_highlight(pattern.map(pattern::compile).transpose()?);
        Ok(())
    }
}

impl Bar<'_> {
    /// The frame that it shows, unless it is the root or stands for several.
    pub fn frame(&self) -> Option<Frame> {
        let (tree, frame) = (&self.scene.tree, self.scene.tree.frame_at(self.placed.node));
        (self.is_one_frame() && !tree.is_synthetic(frame))
            .then(|| Frame::described(tree.name_of(frame), frame))
    }
}

impl Frame {
    pub(super) fn described(name: &str, frame: &Description) -> Self {
        Self {
            name: name.to_owned(),
            kind: Some(frame.kind),
            module: frame.module.clone(),
            file: frame.file.clone(),
            line: frame.line,
        }
    }
}
