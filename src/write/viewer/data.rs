//! All that the viewer needs to know, as JSON. `unpack.js` has the same fields.
//!
//! Whatever depends on a name is decided here, so the script knows no language and no colour space.

use std::collections::BTreeSet;

use ahash::RandomState;
use indexmap::IndexSet;
use serde::Serialize;

use super::packed::{ALPHABET, Packed};
use crate::color::{Background, FADED_OPACITY, Mode, Page, Shade, Theme};
use crate::layout::{self, MinWidth, Scene, Subject, label};
use crate::names::Shortening;
use crate::profile::{FrameKind, Weight};
use crate::tree::CallTree;

/// Changes when a reader of stored pictures would have to tell the layouts apart.
const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    version: u32,
    title: &'a str,
    subtitle: &'a str,
    notes: &'a [String],
    theme: &'static str,
    transparent: bool,
    inverted: bool,
    reversed: bool,
    has_omitted: bool,
    highlight: &'a str,
    geometry: Geometry,
    unit: Unit<'a>,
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
    /// For each node in preorder: frame, `levels up from the node before * 2 + has own weight`, and
    /// that weight in quanta.
    nodes: Packed,
    /// For each node with several kinds: its index, their number, and each one's kind and weight.
    splits: Packed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Geometry {
    fixed_width: Option<u32>,
    margin: f64,
    gap: f64,
    row_height: u32,
    bar_height: f64,
    min_pixels: f64,
    min_percent: f64,
    max_block_share: f64,
    font_family: &'static str,
    font_size: Option<f64>,
    glyph_width: f64,
    baseline: f64,
    label_inset: f64,
    min_columns: usize,
    faded_opacity: f32,
}

#[derive(Serialize)]
struct Unit<'a> {
    plural: &'a str,
    singular: &'a str,
    multiples: &'static [(f64, &'static str)],
    /// Every weight is a multiple of `quantum / 10^scale` units. It is text, to be exact.
    quantum: String,
    scale: u8,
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
}

/// The values that the data refers to by number.
#[derive(Default)]
struct Tables<'a> {
    shades: IndexSet<Shade, RandomState>,
    kinds: IndexSet<FrameKind, RandomState>,
    paths: IndexSet<&'a str, RandomState>,
}

pub fn data(scene: &Scene) -> String {
    let (tree, style) = (&scene.tree, &scene.style);
    let mut tables = Tables {
        shades: IndexSet::from_iter([Shade::MARKER, Shade::HIGHLIGHT]),
        ..Tables::default()
    };
    let quantum = quantum(tree);
    let (names, labels) = names(tree);
    let (frames, splits, legend) =
        (tables.frames(scene), tables.splits(tree, quantum), tables.legend(scene));
    let unusual: BTreeSet<char> =
        tree.names.iter().filter(|name| !name.is_ascii()).flat_map(|name| name.chars()).collect();
    let of_width = |columns| {
        unusual.iter().filter(|&&character| label::width_of(character) == columns).collect()
    };
    let data = Data {
        version: VERSION,
        title: &style.title,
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
        has_omitted: tree.omitted > 0,
        highlight: &crate::names::printable(
            style.highlight.as_ref().map_or("", |pattern| pattern.as_str()),
        ),
        geometry: geometry(style),
        unit: Unit {
            plural: scene.measure.unit.name(),
            singular: scene.measure.singular(),
            multiples: scene.measure.multiples(),
            quantum: quantum.to_string(),
            scale: scene.measure.step.scale,
        },
        light: tables.colors(Mode::Light, style.background),
        dark: tables.colors(Mode::Dark, style.background),
        legend,
        kinds: tables.kinds.iter().map(|kind| kind.label()).collect(),
        paths: tables.paths.into_iter().collect(),
        wide: of_width(2),
        zero_width: of_width(0),
        alphabet: ALPHABET,
        names,
        labels,
        frames,
        nodes: nodes(tree, quantum),
        splits,
    };
    serde_json::to_string(&data).expect("the data has only strings, numbers and lists")
}

fn geometry(style: &layout::Style) -> Geometry {
    let (min_pixels, min_percent) = match style.min_width {
        MinWidth::Pixels(pixels) => (pixels, 0.0),
        MinWidth::Percent(percent) => (0.0, percent),
    };
    Geometry {
        fixed_width: style.width,
        margin: layout::MARGIN,
        gap: layout::GAP,
        row_height: style.frame_height,
        bar_height: style.bar_height(),
        min_pixels,
        min_percent,
        max_block_share: layout::MAX_BLOCK_SHARE,
        font_family: layout::FONT_FAMILY,
        font_size: style.font_size(),
        glyph_width: layout::GLYPH_WIDTH,
        baseline: style.baseline(),
        label_inset: layout::LABEL_INSET,
        min_columns: label::MIN_COLUMNS,
        faded_opacity: FADED_OPACITY,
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

    fn legend(&mut self, scene: &'a Scene) -> Vec<Section<'a>> {
        let mut section = |section: &'a layout::Section| {
            let entries = section.entries.iter().map(|entry| Entry {
                label: &entry.label,
                share: &entry.share,
                shade: self.shades.insert_full(entry.shade).0,
                kind: match entry.subject {
                    Subject::Kind(kind) => Some(self.kinds.insert_full(kind).0),
                    Subject::Package(_) | Subject::Type(_) => None,
                },
            });
            Section { heading: section.heading, entries: entries.collect() }
        };
        scene.legend.iter().map(&mut section).collect()
    }

    fn colors(&self, mode: Mode, background: Background) -> Colors {
        let page = Page::new(mode, background);
        let fills = self.shades.iter().map(|shade| shade.fill(mode));
        let (fills, inks) = fills.map(|fill| (fill.to_string(), fill.ink().to_string())).unzip();
        let [background, text, muted] =
            [page.background, page.text, page.muted].map(|color| color.to_string());
        Colors { background, text, muted, fills, inks }
    }
}

/// The greatest common divisor of all weights, which for a clock is its period.
fn quantum(tree: &CallTree) -> Weight {
    let splits = tree.splits.iter().flat_map(|(_, kinds)| kinds).map(|&(_, weight)| weight);
    let mut divisor = 0;
    for mut weight in tree.nodes.iter().map(|node| node.width).chain(splits) {
        while divisor != 0 {
            (weight, divisor) = (divisor, weight % divisor);
        }
        divisor = weight;
        if divisor == 1 {
            break;
        }
    }
    divisor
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

fn nodes(tree: &CallTree, quantum: Weight) -> Packed {
    let (mut packed, mut deepest_next) = (Packed::default(), 0);
    for (index, node) in tree.nodes.iter().enumerate() {
        let own = tree.own_weight(index);
        packed.push(node.frame as usize);
        packed.push((deepest_next - node.depth) as usize * 2 + usize::from(own > 0));
        if own > 0 {
            packed.push_weight(own / quantum);
        }
        deepest_next = node.depth + 1;
    }
    packed
}
