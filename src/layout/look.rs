//! How each of a tree's frames is shown, whichever nodes have it.

use regex::Regex;

use super::Style;
use super::paints::{Paints, map_key};
use crate::color::{Palette, PaletteMap, Shade};
use crate::model::{FrameKind, Origin};
use crate::names::Shortening;
use crate::summary::Holder;
use crate::tree::{CallTree, Description};

#[derive(Clone, Debug)]
pub struct Look {
    pub shade: Shade,
    /// An index into the packages of the [`Paints`].
    pub package: Option<usize>,
    pub highlighted: bool,
    /// The first of the style's marks that matches it.
    pub mark: Option<u8>,
}

/// One for each frame, and the style's palette map with the names that it lacked.
pub fn looks(tree: &CallTree, paints: &Paints, style: &Style) -> (Vec<Look>, Option<PaletteMap>) {
    let packages =
        Vec::from_iter(tree.packages.iter().map(|package| paints.packages.get_index_of(package)));
    let look = |frame: &Description| {
        let package = frame.package.and_then(|package| packages[package as usize]);
        Look {
            shade: shade(tree, frame, package, paints, style),
            package,
            highlighted: style
                .highlight
                .as_ref()
                .is_some_and(|pattern| is_match(tree, frame, pattern)),
            mark: (0..=u8::MAX)
                .zip(&style.marks)
                .find(|(_, mark)| is_match(tree, frame, &mark.pattern))
                .map(|it| it.0),
        }
    };
    let mut looks = Vec::from_iter(tree.frames.iter().map(look));
    if style.palette == Palette::Heat {
        let mut widest = vec![0; tree.names.len()];
        for node in &tree.nodes {
            let widest = &mut widest[tree.frames[node.frame as usize].name as usize];
            *widest = node.width.max(*widest);
        }
        for (frame, look) in
            tree.frames.iter().zip(&mut looks).filter(|(_, look)| look.shade != Shade::MARKER)
        {
            look.shade = Shade::of_heat(widest[frame.name as usize] as f64 / tree.total() as f64);
        }
    }
    if let Some(own_colors) = &style.own_colors {
        for (frame, look) in
            tree.frames.iter().zip(&mut looks).filter(|(frame, _)| !tree.is_synthetic(frame))
        {
            look.shade =
                (own_colors.0.0)(tree.name_of(frame), frame).map_or(look.shade, Shade::exact);
        }
    }
    let mut learnt = style.palette_map.clone();
    if let Some(map) = &mut learnt {
        let with_hues = paints
            .packages
            .iter()
            .filter(|(it, _)| !it.package.is_empty() && it.origin != Origin::Kernel);
        for (package, shade) in with_hues.filter(|_| style.palette == Palette::Kind) {
            map.color(&map_key(package), shade.fill(style.mode()));
        }
        for (frame, look) in
            tree.frames.iter().zip(&mut looks).filter(|(_, look)| look.shade != Shade::MARKER)
        {
            look.shade =
                Shade::exact(map.color(
                    &frame.notation.spell(tree.name_of(frame)),
                    look.shade.fill(style.mode()),
                ));
        }
    }
    for look in &mut looks {
        look.shade = look.mark.map_or(look.shade, |mark| style.palette.mark(mark.into()));
    }
    (looks, learnt)
}

fn shade(
    tree: &CallTree,
    frame: &Description,
    package: Option<usize>,
    paints: &Paints,
    style: &Style,
) -> Shade {
    let (name, file) = (tree.name_of(frame), frame.file.as_deref().unwrap_or_default());
    if let Some(classic) = style.palette.shade(frame.kind, name, file, &style.seed) {
        return classic;
    }
    let package = package.and_then(|index| paints.packages.get_index(index));
    if style.palette == Palette::Grey {
        return Palette::grey(package.map(|(it, _)| it.origin), name);
    }
    let base = match (Holder::of(frame.kind, package.map(|it| it.0)), package) {
        (Holder::Kind(FrameKind::AllocationType), _) => {
            return paints.types.get(name).copied().unwrap_or(Shade::of_kind(frame.kind));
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

/// A name is also found with its qualifier, and a Java name by the spelling of its label.
pub fn is_match(tree: &CallTree, frame: &Description, pattern: &Regex) -> bool {
    if tree.is_synthetic(frame) {
        return false;
    }
    let name = tree.name_of(frame);
    pattern.is_match(name)
        || pattern.is_match(&tree.full_name_of(frame))
        || pattern.is_match(&Shortening::of(name, frame.kind).step(name, 0))
}
