//! How each of a tree's frames is shown, whichever nodes have it.

use super::Style;
use super::package_colors::{PackageColors, map_key};
use crate::color::{Palette, PaletteMap, Shade};
use crate::model::{FrameKind, Origin};

use crate::summary::Holder;
use crate::tree::{CallTree, Description};

#[derive(Clone, Debug)]
pub struct FrameStyle {
    pub shade: Shade,
    /// An index into the packages of the [`PackageColors`].
    pub package: Option<usize>,
    pub highlighted: bool,
    /// The first of the style's marks that matches it.
    pub mark: Option<u8>,
}

/// One for each frame, and the style's palette map with the names that it lacked.
pub fn frame_styles(
    tree: &CallTree,
    colors: &PackageColors,
    style: &Style,
) -> (Vec<FrameStyle>, Option<PaletteMap>) {
    let packages =
        Vec::from_iter(tree.packages.iter().map(|package| colors.packages.get_index_of(package)));
    let frame_style = |frame: &Description| {
        let package = frame.package.and_then(|package| packages[package as usize]);
        FrameStyle {
            shade: shade(tree, frame, package, colors, style),
            package,
            highlighted: style
                .highlight
                .as_ref()
                .is_some_and(|pattern| tree.matches(frame, pattern)),
            mark: (0..=u8::MAX)
                .zip(&style.marks)
                .find(|(_, mark)| tree.matches(frame, &mark.pattern))
                .map(|it| it.0),
        }
    };
    let mut frame_styles = Vec::from_iter(tree.frames.iter().map(frame_style));
    if style.palette == Palette::Heat {
        let mut widest = vec![0; tree.names.len()];
        for node in &tree.nodes {
            let widest = &mut widest[tree.frames[node.frame as usize].name as usize];
            *widest = node.width.max(*widest);
        }
        for (frame, frame_style) in tree
            .frames
            .iter()
            .zip(&mut frame_styles)
            .filter(|(_, frame_style)| frame_style.shade != Shade::MARKER)
        {
            frame_style.shade =
                Shade::of_heat(widest[frame.name as usize] as f64 / tree.total() as f64);
        }
    }
    if let Some(own_colors) = &style.own_colors {
        for (frame, frame_style) in
            tree.frames.iter().zip(&mut frame_styles).filter(|(frame, _)| !tree.is_synthetic(frame))
        {
            frame_style.shade = (own_colors.0.0)(tree.name_of(frame), frame)
                .map_or(frame_style.shade, Shade::exact);
        }
    }
    let mut learnt = style.palette_map.clone();
    if let Some(map) = &mut learnt {
        let with_hues = colors
            .packages
            .iter()
            .filter(|(it, _)| !it.package.is_empty() && it.origin != Origin::Kernel);
        for (package, shade) in with_hues.filter(|_| style.palette == Palette::Kind) {
            map.color(&map_key(package), shade.fill(style.mode()));
        }
        for (frame, frame_style) in tree
            .frames
            .iter()
            .zip(&mut frame_styles)
            .filter(|(_, frame_style)| frame_style.shade != Shade::MARKER)
        {
            frame_style.shade = Shade::exact(map.color(
                &frame.notation.spell(tree.name_of(frame)),
                frame_style.shade.fill(style.mode()),
            ));
        }
    }
    for frame_style in &mut frame_styles {
        frame_style.shade =
            frame_style.mark.map_or(frame_style.shade, |mark| style.palette.mark(mark.into()));
    }
    (frame_styles, learnt)
}

fn shade(
    tree: &CallTree,
    frame: &Description,
    package: Option<usize>,
    colors: &PackageColors,
    style: &Style,
) -> Shade {
    let (name, file) = (tree.name_of(frame), frame.file.as_deref().unwrap_or_default());
    if let Some(classic) = style.palette.shade(frame.kind, name, file, &style.seed) {
        return classic;
    }
    let package = package.and_then(|index| colors.packages.get_index(index));
    if style.palette == Palette::Grey {
        return Palette::grey(package.map(|(it, _)| it.origin), name);
    }
    let base = match (Holder::of(frame.kind, package.map(|it| it.0)), package) {
        (Holder::Kind(FrameKind::AllocationType), _) => {
            return colors.types.get(name).copied().unwrap_or(Shade::of_kind(frame.kind));
        }
        (Holder::Origin(origin), Some((package, &shade)))
            if !package.package.is_empty() || origin != Origin::Own =>
        {
            shade
        }
        _ => Shade::of_kind(frame.kind),
    };
    base.of_frame(frame.kind, name)
}
