//! Totals over a whole profile, which stay exact however much of it a picture leaves out.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::OwnCode;
use crate::model::{FrameKind, Origin, Weight};
use crate::names::printable;
use crate::names::provenance::Provenance;
use crate::transform::Arranged;

/// Whose time some self weight is. `viewer/legend.js` follows the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Origin(Origin),
    /// A kind that is nobody's running code.
    Kind(FrameKind),
}

impl Holder {
    pub fn of(kind: FrameKind, provenance: Option<&Provenance>) -> Self {
        let has_own_color =
            matches!(kind, FrameKind::OffCpu | FrameKind::Waker | FrameKind::Unknown);
        provenance.filter(|_| !has_own_color).map_or(Self::Kind(kind), |it| Self::Origin(it.origin))
    }
}

/// Where the self weight of a profile lies. An allocation counts for the code that made it.
#[derive(Debug, Default)]
pub struct Shares {
    pub total: Weight,
    pub samples: Option<u64>,
    pub holders: BTreeMap<Holder, Weight>,
    /// Heaviest first.
    pub packages: Vec<(Provenance<'static>, Weight)>,
    /// Heaviest first.
    pub types: Vec<(String, Weight)>,
    pub own_code: OwnCode,
}

impl Shares {
    pub fn of(profile: &Arranged) -> Self {
        let shares = Self::without_own_code(profile);
        // Where no code has a package, none is told as the user's, and a million names need no second look.
        let is_told = profile.is_told_what_is_own()
            || shares.packages.iter().any(|(it, _)| !it.package.is_empty());
        if is_told { Self { own_code: OwnCode::of(profile), ..shares } } else { shares }
    }

    /// Looks only at the metric's rows, since a report may have thousands of metrics, each with few
    /// of the functions.
    pub fn without_own_code(profile: &Arranged) -> Self {
        let (rows, mut holding, mut types) = (profile.metric().rows(), Vec::new(), AHashMap::new());
        for (index, row) in (0_u32..).zip(rows).filter(|(_, row)| row.weight > 0) {
            let mut functions =
                profile.stacks.frames(row.stack).map(|frame| frame.function).peekable();
            let Some(&top) = functions.peek() else { continue };
            if profile.functions[top].kind == FrameKind::AllocationType {
                *types.entry(profile.name_of(top)).or_default() += row.weight;
            }
            let code = functions.find(|&id| !profile.functions[id].kind.is_label());
            holding.push((code.unwrap_or(top), index));
        }
        let (mut holders, mut packages) = (BTreeMap::new(), AHashMap::new());
        holding.sort_unstable_by_key(|(id, _)| id.index());
        for same in holding.chunk_by(|a, b| a.0 == b.0) {
            let id = same[0].0;
            let weight: Weight = same.iter().map(|&(_, row)| rows[row as usize].weight).sum();
            let provenance = profile.provenance(id);
            let holder = Holder::of(profile.functions[id].kind, provenance.as_ref());
            *holders.entry(holder).or_default() += weight;
            if let (Holder::Origin(_), Some(provenance)) = (holder, provenance) {
                *packages.entry(provenance).or_default() += weight;
            }
        }
        Self {
            own_code: OwnCode::default(),
            total: profile.metric().total(),
            samples: profile.metric().samples(),
            holders,
            packages: heaviest_first(
                packages.into_iter().map(|(it, weight)| (it.into_printable(), weight)),
            ),
            types: heaviest_first(
                types.into_iter().map(|(name, weight)| (printable(name).into_owned(), weight)),
            ),
        }
    }
}

fn heaviest_first<T: Ord>(weights: impl Iterator<Item = (T, Weight)>) -> Vec<(T, Weight)> {
    let mut sums = BTreeMap::<T, Weight>::new();
    weights.for_each(|(key, weight)| *sums.entry(key).or_default() += weight);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|(_, weight)| std::cmp::Reverse(*weight));
    sums
}
