//! How each of a tree's frames is shown, whichever nodes have it.

use super::Style;
use super::legend::{Section, Subject};
use crate::color::{Palette, PaletteMap, Shade};
use crate::model::FrameKind;
use crate::names::{Shortening, java};
use crate::tree::{CallTree, Description};

#[derive(Clone, Debug)]
pub struct Look {
    pub shade: Shade,
    /// The package or type under which the legend lists it, as an index into all its entries.
    pub legend_entry: Option<usize>,
    pub highlighted: bool,
}

/// One for each frame, and the style's palette map with the names that it lacked.
pub fn looks(
    tree: &CallTree,
    legend: &[Section],
    style: &Style,
) -> (Vec<Look>, Option<PaletteMap>) {
    let mut looks =
        Vec::from_iter(tree.frames.iter().map(|frame| look(tree, frame, legend, style)));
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
    (looks, learnt)
}

fn look(tree: &CallTree, frame: &Description, legend: &[Section], style: &Style) -> Look {
    let name = tree.name_of(frame);
    let package =
        frame.kind.is_java().then(|| java::package(name, frame.package.as_deref())).flatten();
    let lists_it = |subject: &Subject| match subject {
        Subject::Kind(_) | Subject::Change(_) => false,
        Subject::Package(listed) => package.as_deref() == Some(listed),
        Subject::Type(listed) => frame.kind == FrameKind::AllocationType && name == listed,
    };
    // A Java name is found by the spelling of its label too.
    let is_match = |pattern: &regex::Regex| {
        pattern.is_match(name) || pattern.is_match(&Shortening::of(name, frame.kind).step(name, 0))
    };
    let file = frame.file.as_deref().unwrap_or_default();
    let by_kind = || Shade::of_frame(frame.kind, name, package.as_deref(), frame.module.as_deref());
    Look {
        shade: style.palette.shade(frame.kind, name, file, &style.seed).unwrap_or_else(by_kind),
        legend_entry: legend
            .iter()
            .flat_map(|section| &section.entries)
            .position(|entry| lists_it(&entry.subject)),
        highlighted: !tree.is_synthetic(frame) && style.highlight.as_ref().is_some_and(is_match),
    }
}
