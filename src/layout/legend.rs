//! What the colours mean, and how much of the self weight each has.

use std::collections::BTreeSet;

use super::Style;
use super::change::{HIGHEST_LEVEL, Yardstick};
use super::values::percent;
use crate::color::Shade;
use crate::model::{FrameKind, Weight};
use crate::names::java;
use crate::summary::Shares;
use crate::tree::CallTree;

/// The most packages or types that are listed.
const MAX_NAMES: usize = 6;

/// The frames that an entry stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Kind(FrameKind),
    Package(String),
    Type(String),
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
}

/// A comparison, which has a yardstick, gets a scale. Colours that mean nothing get no legend.
pub fn sections(
    tree: &CallTree,
    shares: &Shares,
    yardstick: Option<Yardstick>,
    style: &Style,
) -> Vec<Section> {
    match yardstick {
        _ if !style.legend => Vec::new(),
        Some(yardstick) => vec![scale(yardstick, style)],
        None if style.colors_by_kind() => self_shares(tree, shares),
        None => Vec::new(),
    }
}

fn scale(yardstick: Yardstick, style: &Style) -> Section {
    let entries = (-HIGHEST_LEVEL..=HIGHEST_LEVEL).map(|level| Entry {
        subject: Subject::Change(level),
        label: yardstick.label(level),
        share: String::new(),
        shade: style.change_shade(level),
    });
    Section { heading: "Change", entries: entries.collect() }
}

fn self_shares(tree: &CallTree, shares: &Shares) -> Vec<Section> {
    let entry = |subject, label: &str, weight: Weight, shade| Entry {
        subject,
        label: label.to_owned(),
        share: percent(weight, shares.total),
        shade,
    };

    let present = tree.frames.iter().map(|frame| frame.kind).chain(shares.kinds.keys().copied());
    let mut kinds: Vec<_> = (BTreeSet::from_iter(present).into_iter())
        .map(|kind| (kind, shares.kinds.get(&kind).copied().unwrap_or(0)))
        .filter(|&(kind, weight)| kind != FrameKind::Marker || weight > 0)
        .collect();
    kinds.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
    let kinds = kinds.into_iter().map(|(kind, weight)| {
        entry(Subject::Kind(kind), kind.label(), weight, Shade::of_kind(kind))
    });

    let packages = shares.packages.iter().take(MAX_NAMES).map(|(package, weight)| {
        let label = java::package_label(package);
        entry(
            Subject::Package(package.clone()),
            label,
            *weight,
            Shade::of_package(package, FrameKind::Java),
        )
    });
    let types = (shares.types.iter().take(MAX_NAMES)).map(|(name, weight)| {
        entry(Subject::Type(name.clone()), name, *weight, Shade::of_type(name))
    });

    let mut sections = vec![
        Section { heading: "Self", entries: kinds.collect() },
        Section { heading: "Types", entries: types.collect() },
        Section { heading: "Packages", entries: packages.collect() },
    ];
    sections.retain(|section| !section.entries.is_empty());
    sections
}
