//! The shade of each package and allocated type of a profile.

use ahash::RandomState;
use indexmap::IndexMap;

use super::Style;
use crate::color::{Range, Shade, Strength, Wheel};
use crate::model::{FrameKind, Origin, Weight};
use crate::names::provenance::Provenance;
use crate::summary::Shares;
use crate::tree::CallTree;

/// The most packages or types that a legend lists.
pub const MAX_NAMES: usize = 6;
/// The first packages to get a hue are those with the most self weight, then those that cover the
/// most of the picture, and then the rest of the legend.
const FIRST_BY_SELF: usize = 6;
const FIRST_BY_AREA: usize = 5;
/// With more of the picture than this in both managed and native code, each keeps to its own hues.
const MIXED_SHARE: f64 = 0.03;

#[derive(Clone, Debug, Default)]
pub struct PackageColors {
    pub packages: IndexMap<Provenance<'static>, Shade, RandomState>,
    pub types: IndexMap<String, Shade, RandomState>,
}

impl PackageColors {
    /// `shares` are those of the shown metric, and then of any others that the tree is for.
    pub fn new(shares: &[Shares], tree: &CallTree, style: &Style) -> Self {
        let by_area = by_area(tree);
        let has_types = tree.frames.iter().any(|frame| frame.kind == FrameKind::AllocationType);
        let range = ranges(&by_area, has_types);
        let (mut colors, mut wheel) = (Self::default(), Wheel::default());

        let has_hue =
            |package: &&Provenance| package.origin != Origin::Kernel && !package.package.is_empty();
        let by_self = |shares| heaviest(shares).filter(has_hue);
        let by_area = by_area.iter().map(|&(package, _)| package);
        let packages = (shares.iter().take(1).flat_map(by_self).take(FIRST_BY_SELF))
            .chain(by_area.clone().filter(has_hue).take(FIRST_BY_AREA))
            .chain(shares.iter().flat_map(|shares| by_self(shares).take(MAX_NAMES)))
            .chain(by_area)
            .chain(shares.iter().flat_map(heaviest));
        let pinned = |package: &Provenance| {
            style.palette_map.as_ref()?.get(&map_key(package)).map(Shade::exact)
        };
        for package in packages {
            colors.packages.entry(package.clone()).or_insert_with(|| match pinned(package) {
                _ if package.origin == Origin::Kernel => Shade::of_kind(FrameKind::Kernel),
                _ if package.package.is_empty() && package.origin == Origin::Own => {
                    Shade::of_kind(FrameKind::Native)
                }
                Some(shade) => {
                    wheel.reserve(shade);
                    shade
                }
                None => {
                    wheel.choose(&package.package, Strength::of(package.origin), range(package))
                }
            });
        }

        // Code then has no warm hues, so types have a wheel of their own.
        let mut wheel = Wheel::default();
        let frames = tree.frames.iter().filter(|frame| frame.kind == FrameKind::AllocationType);
        let listed = shares.iter().flat_map(|shares| &shares.types).map(|(name, _)| &**name);
        for name in listed.chain(frames.map(|frame| tree.name_of(frame))) {
            colors
                .types
                .entry(name.to_owned())
                .or_insert_with(|| wheel.choose(name, Strength::Type, Range::Warm));
        }
        colors
    }
}

/// The name under which a palette map keeps a package's colour.
pub fn map_key(package: &Provenance) -> String {
    format!("[package {}]", package.package)
}

fn heaviest(shares: &Shares) -> impl Iterator<Item = &Provenance<'static>> {
    shares.packages.iter().map(|(package, _)| package)
}

/// The tree's packages with the sum of their frames' widths, the largest first.
fn by_area(tree: &CallTree) -> Vec<(&Provenance<'static>, f64)> {
    let mut widths: Vec<Weight> = vec![0; tree.packages.len()];
    for node in &tree.nodes {
        if let Some(package) = tree.frames[node.frame as usize].package {
            widths[package as usize] = widths[package as usize].saturating_add(node.width);
        }
    }
    let mut areas = Vec::from_iter(tree.packages.iter().zip(widths));
    areas.sort_unstable_by_key(|&(package, area)| (std::cmp::Reverse(area), package));
    areas.into_iter().map(|(package, area)| (package, area as f64)).collect()
}

/// Which hues each package may have: managed code the cool ones and native code the warm, unless the
/// picture has hardly any of the other.
fn ranges(areas: &[(&Provenance, f64)], has_types: bool) -> impl Fn(&Provenance) -> Range + use<> {
    let area = |is_managed| {
        let packages = areas
            .iter()
            .filter(|(it, _)| it.is_managed == is_managed && it.origin != Origin::Kernel);
        packages.map(|(_, area)| area).sum::<f64>()
    };
    let (managed, native) = (area(true), area(false));
    let is_minor = |area: f64| area <= MIXED_SHARE * (managed + native);
    let (is_all_managed, is_all_native) = (is_minor(native) && !has_types, is_minor(managed));
    move |package| match package.is_managed {
        true if is_all_managed => Range::Whole,
        true => Range::Cool,
        false if is_all_native => Range::Whole,
        false => Range::Warm,
    }
}
