//! All that the viewer needs to know, as JSON. `unpack.js` describes the fields that it uses.
//! `read/formats/picture.rs` reads it back, so a field can be added, but none can change.
//!
//! Whatever depends on a name is decided here, so the script knows no language and no colour space.

use std::collections::BTreeSet;

use ahash::RandomState;
use indexmap::IndexSet;
use serde::Serialize;

use super::geometry::{Geometry, geometry};
use super::nodes::{nodes, quantum, spans};
use crate::codec::packed::{ALPHABET, Packed};
use crate::color::{Background, Mode, Shade, Theme};
use crate::layout::attributes::Attributes;
use crate::layout::change::{HIGHEST_LEVEL, THRESHOLDS, Yardstick};
use crate::layout::values::Measure;
use crate::layout::{self, Scene, Style, Subject, label};
use crate::model::{self, FrameKind, Notation, Weight};
use crate::names::{Shortening, printable};
use crate::parallel;
use crate::tree::{CallTree, Shape, Side};

/// Changes when a reader of stored pictures would have to tell the layouts apart.
const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    version: u32,
    title: &'a str,
    subtitle: &'a str,
    notes: &'a [String],
    theme: &'static str,
    transparent: bool,
    inverted: bool,
    reversed: bool,
    has_omitted: bool,
    highlight: String,
    name_type: &'a str,
    metric: &'a str,
    /// The metric's own unit, if it states one.
    metric_unit: Option<String>,
    /// What a frame stands for, if not for a function.
    grouping: Option<&'static str>,
    geometry: Geometry,
    unit: Unit,
    light: Colors,
    dark: Colors,
    legend: Vec<Section<'a>>,
    kinds: Vec<&'static str>,
    /// Modules and source files.
    paths: Vec<&'a str>,
    /// The characters of names that take two columns, and those that take none.
    wide: String,
    zero_width: String,
    alphabet: &'static str,
    /// A line for each name, less the start that it shares with the one before.
    names: String,
    /// For each name: the length of that start, the number of its runs, and each run but the last
    /// as `(length * 8 + steps) * 2 + dot`; the last has no length. Lengths are in UTF-16 units.
    labels: Packed,
    /// For each frame: `kind * 4 + highlighted * 2 + (its name is not that of the frame before)`,
    /// shade, legend entry + 1, module + 1, file + 1, and line.
    frames: Packed,
    /// For each frame, how folded text spells it: the letter of its suffix, `_` for a command, or `.`.
    /// Dots at the end are left out.
    notations: String,
    /// What `--nameattr` gives to the frames with these indices.
    attributes: Vec<(usize, &'a Attributes)>,
    nodes: Packed,
    /// For each node with several kinds: its index, their number, and each one's kind and weight.
    splits: Packed,
    comparison: Option<Comparison>,
    chart: Option<Chart>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Comparison {
    #[serde(flatten)]
    yardstick: Yardstick,
    thresholds: [f64; 3],
    /// The shade of each level of change, from the lowest.
    shades: Vec<usize>,
    shows_before: bool,
    /// Each node's own weight in the baseline.
    before: Packed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Chart {
    is_timed: bool,
    has_lanes: bool,
    spans: Packed,
}

#[derive(Serialize)]
pub struct Unit {
    plural: String,
    singular: String,
    multiples: &'static [(f64, &'static str)],
    /// Every weight is a multiple of `quantum / 10^scale` units. It is text, to be exact.
    quantum: String,
    scale: u8,
}

impl Unit {
    pub fn new(measure: &Measure, quantum: Weight) -> Self {
        Self {
            plural: measure.unit.name().to_owned(),
            singular: measure.singular().to_owned(),
            multiples: measure.multiples(),
            quantum: quantum.to_string(),
            scale: measure.step.scale,
        }
    }
}

#[derive(Serialize)]
struct Colors {
    background: String,
    text: String,
    muted: String,
    /// For each shade; the first two are the marker's and the highlight's.
    fills: Vec<String>,
    inks: Vec<String>,
}

#[derive(Serialize)]
struct Section<'a> {
    heading: &'a str,
    entries: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    label: &'a str,
    share: &'a str,
    shade: usize,
    kind: Option<usize>,
    level: Option<i8>,
}

/// The values that the data refers to by number.
#[derive(Default)]
struct Tables<'a> {
    shades: IndexSet<Shade, RandomState>,
    kinds: IndexSet<FrameKind, RandomState>,
    paths: IndexSet<&'a str, RandomState>,
}

impl<'a> Data<'a> {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("the data has only strings, numbers and lists")
    }

    pub fn of(scene: &'a Scene) -> Self {
        let (tree, style) = (&scene.tree, &scene.style);
        let mut tables = Tables {
            shades: IndexSet::from_iter([Shade::MARKER, style.highlight_shade()]),
            ..Tables::default()
        };
        let quantum = quantum(tree);
        let numbers = || {
            let (frames, splits) = (tables.frames(scene), tables.splits(tree, quantum));
            (frames, splits, tables.legend(scene), nodes(tree, quantum))
        };
        let ((frames, splits, legend, nodes), (names, labels)) =
            parallel::join(tree.names.len(), numbers, || names(tree));
        let unusual: BTreeSet<char> = tree
            .names
            .iter()
            .filter(|name| !name.is_ascii())
            .flat_map(|name| name.chars())
            .collect();
        let of_width = |columns| {
            unusual.iter().filter(|&&character| label::width_of(character) == columns).collect()
        };
        let comparison = tables.comparison(scene);
        let frames_with_attributes =
            tree.frames.iter().map(|frame| scene.attributes_of(frame)).enumerate();
        Self {
            version: VERSION,
            title: &scene.title,
            subtitle: &style.subtitle,
            notes: &scene.notes,
            theme: match style.theme() {
                Theme::Light => "light",
                Theme::Dark => "dark",
                Theme::Auto => "auto",
            },
            transparent: style.background == Background::Transparent,
            inverted: style.inverted,
            reversed: scene.reversed,
            has_omitted: tree.omitted().is_some(),
            highlight: printable(style.highlight.as_ref().map_or("", |pattern| pattern.as_str()))
                .into_owned(),
            name_type: &style.name_type,
            metric: &scene.metric.0,
            grouping: scene.grouping.map(model::Grouping::name),
            metric_unit: (scene.metric.1 != model::Unit::Unstated)
                .then(|| printable(scene.metric.1.name()).into_owned()),
            geometry: geometry(style),
            unit: Unit::new(&scene.measure, quantum),
            light: tables.colors(Mode::Light, style),
            dark: tables.colors(Mode::Dark, style),
            legend,
            kinds: tables.kinds.iter().map(|kind| kind.label()).collect(),
            paths: tables.paths.into_iter().collect(),
            wide: of_width(2),
            zero_width: of_width(0),
            alphabet: ALPHABET,
            names,
            labels,
            frames,
            nodes,
            notations: notations(tree),
            attributes: frames_with_attributes
                .filter_map(|(index, given)| Some((index, given?)))
                .collect(),
            splits,
            comparison,
            chart: match tree.shape {
                Shape::Chart { is_timed, has_lanes, .. } => {
                    Some(Chart { is_timed, has_lanes, spans: spans(tree) })
                }
                _ => None,
            },
        }
    }
}

impl<'a> Tables<'a> {
    fn frames(&mut self, scene: &'a Scene) -> Packed {
        let (mut packed, mut previous_name) = (Packed::default(), None);
        for (frame, look) in scene.tree.frames.iter().zip(&scene.looks) {
            let is_new_name = previous_name.replace(frame.name) != Some(frame.name);
            let kind = self.kinds.insert_full(frame.kind).0;
            packed.push(kind * 4 + usize::from(look.highlighted) * 2 + usize::from(is_new_name));
            packed.push(self.shades.insert_full(look.shade).0);
            packed.push(look.legend_entry.map_or(0, |entry| entry + 1));
            for path in [&frame.module, &frame.file] {
                packed.push(path.as_deref().map_or(0, |path| self.paths.insert_full(path).0 + 1));
            }
            packed.push(frame.line as usize);
        }
        packed
    }

    fn splits(&mut self, tree: &CallTree, quantum: Weight) -> Packed {
        let mut packed = Packed::default();
        for (node, kinds) in &tree.splits {
            packed.push(*node as usize);
            packed.push(kinds.len());
            for &(kind, weight) in kinds {
                packed.push(self.kinds.insert_full(kind).0);
                packed.push_weight(weight / quantum);
            }
        }
        packed
    }

    fn comparison(&mut self, scene: &Scene) -> Option<Comparison> {
        let yardstick = scene.yardstick?;
        let shades = (-HIGHEST_LEVEL..=HIGHEST_LEVEL).map(|level| scene.style.change_shade(level));
        let shades = shades.map(|shade| self.shades.insert_full(shade).0).collect();
        let (mut before, mut shows_before) = (Packed::default(), false);
        if let Shape::Comparison { own, shown, .. } = &scene.tree.shape {
            own.iter().for_each(|own| before.push_weight(own.before));
            shows_before = *shown == Side::Before;
        }
        Some(Comparison { yardstick, thresholds: THRESHOLDS, shades, shows_before, before })
    }

    fn legend(&mut self, scene: &'a Scene) -> Vec<Section<'a>> {
        let mut section = |section: &'a layout::Section| {
            let entries = section.entries.iter().map(|entry| Entry {
                label: &entry.label,
                share: &entry.share,
                shade: self.shades.insert_full(entry.shade).0,
                kind: match entry.subject {
                    Subject::Kind(kind) => Some(self.kinds.insert_full(kind).0),
                    _ => None,
                },
                level: if let Subject::Change(level) = entry.subject { Some(level) } else { None },
            });
            Section { heading: section.heading, entries: entries.collect() }
        };
        scene.legend.iter().map(&mut section).collect()
    }

    fn colors(&self, mode: Mode, style: &Style) -> Colors {
        let page = style.page(mode);
        let fills = self.shades.iter().map(|shade| shade.fill(mode));
        let (fills, inks) = fills.map(|fill| (fill.to_string(), fill.ink().to_string())).unzip();
        let [background, text, muted] =
            [page.background, page.text, page.muted].map(|color| color.to_string());
        Colors { background, text, muted, fills, inks }
    }
}

fn notations(tree: &CallTree) -> String {
    let letters = tree.frames.iter().map(|frame| match frame.notation {
        Notation::Plain => '.',
        Notation::Suffix(letter) => letter.into(),
        Notation::Command => '_',
    });
    String::from_iter(letters).trim_end_matches('.').to_owned()
}

fn names(tree: &CallTree) -> (String, Packed) {
    let units = |text: &str| if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
    let (mut lines, mut labels, mut previous) = (String::new(), Packed::default(), "");
    for same in tree.frames.chunk_by(|a, b| a.name == b.name) {
        let name = tree.name_of(&same[0]);
        let mut shared = name.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).count();
        while !name.is_char_boundary(shared) {
            shared -= 1;
        }
        lines.extend([&name[shared..], "\n"]);
        labels.push(units(&name[..shared]));
        previous = name;

        let shortening = Shortening::of(name, same[0].kind);
        labels.push(shortening.runs().len());
        let mut rest = name;
        for run in shortening.runs() {
            let (text, after) = rest.split_at(run.length);
            let length = if after.is_empty() { 0 } else { units(text) };
            labels.push((length * 8 + usize::from(run.steps)) * 2 + usize::from(run.as_dot));
            rest = after;
        }
    }
    (lines, labels)
}
