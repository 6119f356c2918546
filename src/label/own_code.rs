//! What a picture takes from knowing the user's own code: its folding, and the words about that.

use std::collections::{BTreeMap, BTreeSet};

use super::Style;
use super::legend::{Entry, Section, Subject};
use super::values::sampled_percent;
use crate::color::Shade;
use crate::model::{FrameKind, Sides};
use crate::names::closure::{Definer, definer};
use crate::names::java::Method;
use crate::names::{Shortening, generated, printable};
use crate::summary::{OwnCode, OwnFunction, is_own};
use crate::transform::Arranged;
use crate::tree::{CallTree, Description, Folding, Group, Standing};

/// How many of the user's functions the legend names, and how many packages the caption.
pub const LISTED_FUNCTIONS: usize = 3;
const LISTED_PACKAGES: usize = 2;
pub const HEADING: &str = "Own code";

pub fn folding(tree: &CallTree, profile: &Arranged, style: &Style, is_outline: bool) -> Folding {
    let annotations = style.marks.iter().chain(&style.callouts).map(|it| &it.pattern);
    let pinned = Vec::from_iter(annotations.chain(&style.zoom));
    let standing = |frame: &Description| match tree.provenance_of(frame) {
        provenance if is_own(frame.kind, provenance) => Standing::Own,
        _ if tree.is_omitted(frame) => Standing::Foreign,
        _ if !frame.kind.is_code() => Standing::Kept,
        _ if pinned.iter().any(|it| tree.matches(frame, it)) => Standing::Pinned,
        _ => Standing::Foreign,
    };
    let mut threads = BTreeMap::<_, BTreeSet<_>>::new();
    let contexts =
        ahash::AHashSet::from_iter(profile.metric().rows().iter().map(|row| row.context));
    for context in contexts.into_iter().map(|id| &profile.contexts[id]).filter(|it| !it.is_baseline)
    {
        if let Some(root) =
            profile.texts.get(context.usual_root).filter(|_| profile.has_usual_roots)
        {
            threads.entry(printable(root)).or_default().insert((context.pid, context.tid));
        }
    }
    let roots =
        tree.frames.iter().filter(|it| it.kind == FrameKind::Thread && profile.has_usual_roots);
    let roots = roots.filter(|frame| !pinned.iter().any(|it| tree.matches(frame, it)));
    let roots = BTreeMap::from_iter(roots.map(|frame| (frame.name, tree.name_of(frame))));
    let mut members = BTreeMap::<_, usize>::new();
    roots.values().for_each(|name| *members.entry(generated::pool_of(name)).or_default() += 1);
    let pools = roots.into_iter().map(|(index, name)| {
        // Where no other differs from it, the number is a part of the name, as in `python3`.
        let pool = Some(generated::pool_of(name)).filter(|pool| members[pool] > 1);
        (index, (pool.unwrap_or(name.to_owned()), threads.get(name).map_or(1, BTreeSet::len)))
    });
    Folding {
        is_outline,
        standings: tree.frames.iter().map(standing).collect(),
        pools: pools.collect(),
    }
}

/// The name under which the time of a frame counts, if it is the user's.
pub fn definer_of(tree: &CallTree, frame: &Description) -> Option<String> {
    let name = tree.name_of(frame);
    let outer =
        match is_own(frame.kind, tree.provenance_of(frame)).then(|| definer(name, frame.kind))? {
            Definer::Named(outer) => outer,
            _ => name.into(),
        };
    Some(
        tree.qualifier_of(frame)
            .map_or(outer.to_string(), |qualifier| format!("{outer} ({qualifier})")),
    )
}

/// Says what was taken as the user's.
pub fn note(own_code: &OwnCode) -> Option<String> {
    if let Some(parent) = common_parent(&own_code.packages) {
        return Some(format!("own code: {parent}"));
    }
    let more = own_code.packages.len().saturating_sub(LISTED_PACKAGES);
    let named = Vec::from_iter(own_code.packages.iter().take(LISTED_PACKAGES).map(String::as_str));
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    (!named.is_empty()).then(|| format!("own code: {}{more}", named.join(", ")))
}

/// `com.shop` for `com.shop.cart` and `com.shop.search`. One level alone, as `com`, says too little.
fn common_parent(packages: &[String]) -> Option<&str> {
    let first = packages.first()?;
    let ends = first.match_indices(['.', '/']).map(|(at, _)| at).chain([first.len()]).skip(1);
    let is_below = |package: &String, parent| {
        package
            .strip_prefix(parent)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    };
    ends.map(|end| &first[..end])
        .take_while(|&parent| packages.iter().all(|it| is_below(it, parent)))
        .last()
}

/// The line of the legend with the heaviest of the user's functions.
pub fn section(
    own_code: &OwnCode,
    tree: &CallTree,
    profile: &Arranged,
    shade_of: impl Fn(usize) -> Shade,
) -> Section {
    let (metric, mut entries) = (profile.metric(), Vec::new());
    let mut definers = BTreeMap::new();
    for (index, frame) in tree.frames.iter().enumerate().rev() {
        definers.extend(definer_of(tree, frame).map(|name| (name, index)));
    }
    for function in own_code.functions.iter().take(LISTED_FUNCTIONS) {
        let (frame, Sides { after, .. }) = (definers.get(&function.name), function.weight);
        entries.push(Entry {
            subject: Subject::Function(function.name.clone()),
            label: short_name(
                &function.name,
                frame.map_or(FrameKind::Native, |&it| tree.frames[it].kind),
            ),
            share: sampled_percent(after, metric.total(), metric.samples()),
            shade: frame.map_or(Shade::MARKER, |&index| shade_of(index)),
        });
    }
    Section { heading: HEADING, entries, basis: "of all, with the libraries it calls" }
}

/// `, mostly in malloc`, if one call has most of a function's weight.
pub fn where_spent(function: &OwnFunction) -> String {
    let call =
        function.heaviest_call.as_ref().filter(|(_, weight)| *weight > function.weight.after / 2);
    call.map(|(name, _)| format!(", mostly in {name}")).unwrap_or_default()
}

/// Short enough for three to share a line.
pub fn short_name(name: &str, kind: FrameKind) -> String {
    const ROOM: usize = 28;
    let method = Method::split(name).filter(|_| kind.is_java());
    let name = method.map_or(name, |parts| &name[parts.class.start..]);
    super::fitting::fit(name, &Shortening::of(name, kind), &Default::default(), ROOM)
        .unwrap_or_default()
}

impl Group {
    /// Its labels, from the longest to the shortest.
    pub fn labels(&self) -> Vec<String> {
        match self {
            Self::Strip { packages, frames } if packages.is_empty() => {
                vec![format!("{frames} frames")]
            }
            Self::Strip { packages, frames } => {
                let first = packages.split(", ").next().unwrap_or_default();
                vec![
                    format!("{packages}, {frames} frames"),
                    format!("{first}, {frames} frames"),
                    first.to_owned(),
                ]
            }
            Self::Pool { name, threads } => vec![format!("{name} ×{threads}"), name.clone()],
        }
    }
}
