//! Totals over a whole profile, which stay exact however much of it a picture leaves out.

use std::collections::BTreeMap;

use ahash::AHashMap;

use crate::model::{FrameKind, Weight};
use crate::names::{self, java};
use crate::transform::Arranged;

/// Where the self weight of a profile lies.
#[derive(Debug, Default)]
pub struct Shares {
    pub total: Weight,
    pub kinds: BTreeMap<FrameKind, Weight>,
    /// Heaviest first. An allocation counts for the package that made it.
    pub packages: Vec<(String, Weight)>,
    /// Heaviest first.
    pub types: Vec<(String, Weight)>,
}

impl Shares {
    pub fn of(profile: &Arranged) -> Self {
        let mut kinds = BTreeMap::new();
        let (mut methods, mut types) = (AHashMap::new(), AHashMap::new());
        for row in profile.metric().rows().iter().filter(|row| row.weight > 0) {
            let mut functions = profile.stacks.frames(row.stack).map(|frame| frame.function);
            let Some(mut innermost) = functions.next() else { continue };
            // A thread as the leaf says whose weight it is, not what sort.
            if profile.functions[innermost].kind == FrameKind::Thread {
                innermost = functions.next().unwrap_or(innermost);
            }
            let kind = profile.functions[innermost].kind;
            *kinds.entry(kind).or_default() += row.weight;
            if kind == FrameKind::AllocationType {
                *types.entry(innermost).or_default() += row.weight;
                innermost = functions.next().unwrap_or(innermost);
            }
            if profile.functions[innermost].kind.is_java() {
                *methods.entry(innermost).or_default() += row.weight;
            }
        }
        let packages = (methods.into_iter())
            .filter_map(|(method, weight)| Some((java::package_of(profile, method)?, weight)));
        let types = types.into_iter().map(|(id, weight)| (profile.name_of(id), weight));
        Self {
            total: profile.metric().total(),
            kinds,
            packages: heaviest_first(packages),
            types: heaviest_first(types),
        }
    }
}

fn heaviest_first(
    weights: impl Iterator<Item = (impl AsRef<str>, Weight)>,
) -> Vec<(String, Weight)> {
    let mut sums = BTreeMap::<String, Weight>::new();
    for (name, weight) in weights {
        *sums.entry(names::printable(name.as_ref()).into_owned()).or_default() += weight;
    }
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|(_, weight)| std::cmp::Reverse(*weight));
    sums
}
