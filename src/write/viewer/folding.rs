//! What the viewer needs to fold the stored tree, and to rank the user's functions.

use crate::codec::picture::Folding;
use crate::label::LabeledTree;
use crate::label::own_code::{LISTED_FUNCTIONS, definer_of, short_name};
use crate::layout::{STRIP_FONT_SHARE, STRIP_INSET, THIN_PIXELS};
use crate::names::closure::{Definer, definer};
use crate::tree::Standing;

pub fn folding(labeled: &LabeledTree) -> Option<Folding> {
    let (tree, folding) = (labeled.whole_tree(), labeled.folding.as_ref()?);
    let letter = |standing: &Standing| match standing {
        Standing::Own => 'o',
        Standing::Foreign => 'f',
        Standing::Kept => 'k',
        Standing::Pinned => 'p',
    };
    let definers = tree.frames.chunk_by(|a, b| a.name == b.name).filter_map(|same| {
        let (frame, name) = same.iter().find_map(|it| Some((it, definer_of(tree, it)?)))?;
        let way = match definer(tree.name_of(frame), frame.kind) {
            Definer::Named(_) => "",
            Definer::Anonymous => "anonymous",
            Definer::Adapter => "adapter",
        };
        let label =
            Some(short_name(&name, frame.kind)).filter(|it| *it != name).unwrap_or_default();
        let name = Some(name).filter(|it| *it != tree.full_name_of(frame)).unwrap_or_default();
        [&name, &label, way]
            .iter()
            .any(|it| !it.is_empty())
            .then_some((frame.name, name, label, way))
    });
    Some(Folding {
        is_folded: labeled.is_folded,
        is_outline: folding.is_outline,
        standings: folding.standings.iter().map(letter).collect(),
        pools: folding
            .pools
            .iter()
            .map(|(&name, (pool, threads))| (name, pool.clone(), *threads))
            .collect(),
        definers: definers.collect(),
        listed_functions: LISTED_FUNCTIONS,
        thin_pixels: THIN_PIXELS,
        strip_inset: STRIP_INSET,
        strip_font_share: STRIP_FONT_SHARE,
    })
}
