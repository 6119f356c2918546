//! What the colours mean, and whose the self weight is. `viewer/legend.js` follows the same rules.

use super::Style;
use super::change::{ChangeScale, HIGHEST_LEVEL};
use super::package_colors::{MAX_NAMES, PackageColors};
use super::values::Precision;
use crate::color::Shade;
use crate::model::{FrameKind, Origin, Weight};
use crate::summary::{Holder, Shares};

/// The least share that a package or a type has to have to be listed.
pub const LEAST_SHARE: f64 = 0.002;

/// The frames that an entry stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Holder(Holder),
    /// An index into the packages of the [`PackageColors`].
    Package(usize),
    Type,
    Mark,
    /// One of the user's functions, by its whole name.
    Function(String),
    /// A level of a comparison.
    Change(i8),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub subject: Subject,
    pub label: String,
    pub share: String,
    pub shade: Shade,
}

/// Entries of one sort.
#[derive(Clone, Debug)]
pub struct Section {
    pub heading: &'static str,
    pub entries: Vec<Entry>,
    /// What its shares are of, unless the line above has said that.
    pub basis: &'static str,
}

const UNTESTED_HEADING: &str = "Untested";

/// A comparison, which has a scale, gets a scale. Colours that mean nothing get no legend.
pub fn sections(
    shares: &Shares,
    colors: &PackageColors,
    change_scale: Option<ChangeScale>,
    style: &Style,
) -> Vec<Section> {
    match change_scale {
        _ if !style.legend => Vec::new(),
        Some(change_scale) => vec![scale(change_scale, style)],
        None if style.colors_by_kind() => self_shares(shares, colors),
        None => Vec::new(),
    }
}

fn scale(change_scale: ChangeScale, style: &Style) -> Section {
    let entries = (-HIGHEST_LEVEL..=HIGHEST_LEVEL).map(|level| Entry {
        subject: Subject::Change(level),
        label: change_scale.label(level),
        share: String::new(),
        shade: style.change_shade(level, change_scale.is_tested),
    });
    let heading = if change_scale.is_tested { "Change" } else { UNTESTED_HEADING };
    Section { heading, entries: entries.collect(), basis: "" }
}

fn self_shares(shares: &Shares, colors: &PackageColors) -> Vec<Section> {
    let entry = |subject, label: &str, weight: Weight, shade| Entry {
        subject,
        label: label.to_owned(),
        share: Precision::of(shares.samples).percent(weight, shares.total),
        shade,
    };
    let holders = shares.holders.iter().map(|(&holder, &weight)| {
        let (label, shade) = match holder {
            Holder::Kind(FrameKind::Marker) => ("no code", Shade::MARKER),
            Holder::Kind(kind) => (kind.label(), Shade::of_kind(kind)),
            // An origin has no hue, so it borrows that of its heaviest package.
            Holder::Origin(origin) => {
                let heaviest = shares.packages.iter().find(|(package, _)| package.origin == origin);
                (
                    origin.label(),
                    heaviest
                        .map_or(Shade::of_origin(origin), |(package, _)| colors.packages[package]),
                )
            }
        };
        entry(Subject::Holder(holder), label, weight, shade)
    });
    let is_notable = |weight: Weight| weight as f64 >= LEAST_SHARE * shares.total as f64;
    let packages = shares.packages.iter().filter(|(package, weight)| {
        package.origin != Origin::Kernel && !package.package.is_empty() && is_notable(*weight)
    });
    let packages = packages.take(MAX_NAMES).filter_map(|(package, weight)| {
        let (index, _, &shade) = colors.packages.get_full(package)?;
        Some(entry(Subject::Package(index), &package.package, *weight, shade))
    });
    let types = shares.types.iter().take(MAX_NAMES).filter(|(_, weight)| is_notable(*weight));
    let types = types.map(|(name, weight)| entry(Subject::Type, name, *weight, colors.types[name]));

    let mut sections = vec![
        Section {
            heading: "Self",
            entries: holders.collect(),
            basis: "of all, by where it is spent",
        },
        Section { heading: "Packages", entries: packages.collect(), basis: "" },
        Section { heading: "Types", entries: types.collect(), basis: "" },
    ];
    sections.retain(|section| !section.entries.is_empty());
    // Where nothing tells whose code it is, "own 100%" would only pretend to.
    if sections.len() == 1 && shares.holders.keys().eq([&Holder::Origin(Origin::Own)]) {
        sections.clear();
    }
    sections
}
