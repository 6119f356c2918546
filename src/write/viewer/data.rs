//! From a labelled tree to the data that the viewer lays out from.
//!
//! Whatever depends on a name is decided here, so the script knows no language and no colour space.

use std::collections::BTreeSet;

use ahash::RandomState;
use indexmap::IndexSet;

use super::geometry::geometry;
use super::nodes::spans;
use super::packed_tree::PackedTree;
use crate::codec::packed::{ALPHABET, Packed};
use crate::codec::picture::{
    self, Chart, Colorings, Colors, Comparison, Data, FrameRecord, LegendEntry, LegendSection,
    Package,
};
use crate::color::{Background, Mode, Shade, Theme};
use crate::label::change::{ChangeScale, HIGHEST_LEVEL, THRESHOLDS};
use crate::label::values::{Measure, Precision};
use crate::label::{self, LabeledTree, Style, Subject, fitting};
use crate::model::{FrameKind, Origin, Recording, Unit, Weight};
use crate::names::printable;

use crate::summary::Holder;
use crate::tree::{CallTree, Order, Shape, Widths};

/// How weights that are multiples of `quantum` are put in words.
pub fn unit(measure: &Measure, quantum: Weight, samples: Option<u64>) -> picture::Unit {
    picture::Unit {
        plural: measure.unit.name().to_owned(),
        singular: measure.singular().to_owned(),
        multiples: measure.multiples().iter().map(|&(size, name)| (size, name.into())).collect(),
        quantum: quantum.to_string(),
        scale: measure.step.scale,
        decimals: measure.sure_decimals,
        share_decimals: Precision::of(samples).0,
    }
}

/// The values that the data refers to by number.
#[derive(Default)]
struct Lists<'a> {
    shades: IndexSet<Shade, RandomState>,
    kinds: IndexSet<FrameKind, RandomState>,
    paths: IndexSet<&'a str, RandomState>,
}

pub fn data(labeled: &LabeledTree) -> Data {
    data_with(labeled, PackedTree::of(labeled.whole_tree()))
}

/// The same, if its whole tree has been packed already.
pub fn data_with(labeled: &LabeledTree, packed: PackedTree) -> Data {
    let PackedTree { quantum, nodes, names, labels, qualified, starts } = packed;
    let (tree, style) = (labeled.whole_tree(), &labeled.style);
    let mut lists = Lists {
        shades: IndexSet::from_iter([Shade::MARKER, style.highlight_shade()]),
        ..Lists::default()
    };
    let (frames, splits) = (lists.frames(labeled), lists.splits(tree, quantum));
    let legend = lists.legend(labeled);
    let unusual: BTreeSet<char> = tree
        .names
        .iter()
        .chain(tree.qualifiers.values())
        .filter(|name| !name.is_ascii())
        .flat_map(|name| name.chars())
        .collect();
    let of_width = |columns| {
        unusual.iter().filter(|&&character| fitting::width_of(character) == columns).collect()
    };
    let (comparison, packages, colorings) =
        (lists.comparison(labeled), lists.packages(labeled), lists.colorings(labeled));
    let frames_with_attributes =
        tree.frames.iter().map(|frame| labeled.attributes_of(frame)).enumerate();
    Data {
        version: picture::VERSION,
        title: labeled.title.clone(),
        subtitle: style.subtitle.clone(),
        notes: labeled.notes.clone(),
        verdict: labeled.verdict.clone(),
        zoom: labeled.whole_node(labeled.zoom),
        callouts: labeled
            .callouts
            .iter()
            .map(|callout| (labeled.whole_node(callout.node), callout.template.clone()))
            .collect(),
        folding: super::folding::folding(labeled),
        by_weight: labeled.order == Order::Weight,
        marks: (0..style.marks.len())
            .filter_map(|mark| lists.shades.get_index_of(&style.palette.mark(mark)))
            .collect(),
        mark_texts: (style.marks.iter().enumerate().filter(|_| style.legend))
            .filter_map(|(index, mark)| {
                let shade = lists.shades.get_index_of(&style.palette.mark(index))?;
                Some((shade, printable(mark.pattern.as_str()).into_owned(), mark.text.clone()))
            })
            .collect(),
        theme: match style.theme() {
            Theme::Light => "light",
            Theme::Dark => "dark",
            Theme::Auto => "auto",
        }
        .to_owned(),
        transparent: style.background == Background::Transparent,
        inverted: style.inverted,
        reversed: labeled.reversed,
        has_omitted: tree.omitted().is_some(),
        highlight: printable(style.highlight.as_ref().map_or("", |pattern| pattern.as_str()))
            .into_owned(),
        name_type: style.name_type.clone(),
        metric: Some(labeled.metric.0.clone()),
        grouping: labeled.grouping.map(|grouping| grouping.name().to_owned()),
        metric_unit: (labeled.metric.1 != Unit::Unstated)
            .then(|| printable(labeled.metric.1.name()).into_owned()),
        geometry: geometry(style),
        unit: unit(&labeled.measure, quantum, labeled.samples),
        light: lists.colors(Mode::Light, style),
        dark: lists.colors(Mode::Dark, style),
        legend,
        kinds: lists.kinds.iter().map(|kind| kind.label().to_owned()).collect(),
        packages: Some(packages),
        merges_same_names: labeled.recordings.iter().any(|recording| recording.merges_same_names),
        is_estimate: labeled.recordings.iter().any(|recording| recording.is_estimate),
        caveat: labeled.accuracy.caveat().map(str::to_owned),
        stored_from: Recording::first_format_of(&labeled.recordings).map(str::to_owned),
        steps: labeled.steps.clone(),
        qualified,
        starts,
        colorings,
        common_starts: labeled.common_starts.all(),
        paths: lists.paths.into_iter().map(str::to_owned).collect(),
        wide: of_width(2),
        zero_width: of_width(0),
        alphabet: ALPHABET.to_owned(),
        names,
        labels,
        frames,
        nodes,
        notations: picture::notation_letters(tree.frames.iter().map(|frame| frame.notation)),
        attributes: frames_with_attributes
            .filter_map(|(index, given)| Some((index, given?.clone())))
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

impl<'a> Lists<'a> {
    fn frames(&mut self, labeled: &'a LabeledTree) -> Packed {
        let (mut packed, mut previous_name) = (Packed::default(), None);
        for (frame, frame_style) in labeled.tree.frames.iter().zip(&labeled.frame_styles) {
            let mut path =
                |path: &'a Option<String>| Some(self.paths.insert_full(path.as_deref()?).0);
            let record = FrameRecord {
                starts_name: previous_name.replace(frame.name) != Some(frame.name),
                is_highlighted: frame_style.highlighted,
                kind: self.kinds.insert_full(frame.kind).0,
                shade: self.shades.insert_full(frame_style.shade).0,
                package: frame_style.package,
                module: path(&frame.module),
                file: path(&frame.file),
                line: frame.line,
            };
            record.pack(&mut packed);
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

    fn comparison(&mut self, labeled: &LabeledTree) -> Option<Comparison> {
        let ChangeScale {
            is_tested,
            factor,
            sample_weights,
            noise_deviations,
            run_variance,
            whole,
            is_whole_noise,
        } = labeled.change_scale?;
        let shades = (-HIGHEST_LEVEL..=HIGHEST_LEVEL)
            .map(|level| labeled.style.change_shade(level, is_tested));
        let shades = shades.map(|shade| self.shades.insert_full(shade).0).collect();
        let (mut before, mut widths) = (Packed::default(), Widths::After);
        if let Shape::Comparison { own, shown, .. } = &labeled.whole_tree().shape {
            own.iter().for_each(|own| before.push_weight(own.before));
            widths = *shown;
        }
        Some(Comparison {
            is_tested,
            factor,
            sample_weights,
            noise_deviations,
            thresholds: THRESHOLDS,
            shades,
            shows_before: widths == Widths::Before,
            shows_both: widths == Widths::Both,
            side_by_side: labeled.opens_side_by_side,
            run_variance,
            whole,
            is_whole_noise,
            before,
        })
    }

    fn legend(&mut self, labeled: &'a LabeledTree) -> Vec<LegendSection> {
        let mut section = |section: &'a label::Section| {
            let entries = section.entries.iter().map(|entry| LegendEntry {
                label: entry.label.clone(),
                function: if let Subject::Function(name) = &entry.subject {
                    Some(name.clone())
                } else {
                    None
                },
                share: entry.share.clone(),
                shade: self.shades.insert_full(entry.shade).0,
                kind: match entry.subject {
                    Subject::Holder(Holder::Kind(kind)) => Some(self.kinds.insert_full(kind).0),
                    _ => None,
                },
                package: if let Subject::Package(index) = entry.subject {
                    Some(index)
                } else {
                    None
                },
                level: if let Subject::Change(level) = entry.subject { Some(level) } else { None },
            });
            LegendSection {
                heading: section.heading.to_owned(),
                entries: entries.collect(),
                basis: section.basis,
            }
        };
        labeled.legend.iter().map(&mut section).collect()
    }

    fn packages(&mut self, labeled: &LabeledTree) -> Vec<Package> {
        let packages = labeled.colors.packages.iter().map(|(package, &shade)| Package {
            name: package.package.to_string(),
            origin: package.origin.label().to_owned(),
            shade: self.shades.insert_full(shade).0,
        });
        packages.collect()
    }

    /// It has to come after all that lists a kind.
    fn colorings(&mut self, labeled: &LabeledTree) -> Option<Colorings> {
        let mut shade = |shade| self.shades.insert_full(shade).0;
        (labeled.style.has_kind_palette() && labeled.change_scale.is_none()).then(|| Colorings {
            has_legend: labeled.style.legend,
            max_names: label::MAX_NAMES,
            least_share: label::LEAST_SHARE,
            origins: Origin::ALL
                .map(|origin| (origin.label(), shade(Shade::of_origin(origin))))
                .into(),
            kinds: self.kinds.iter().map(|&kind| shade(Shade::of_kind(kind))).collect(),
            heat: Shade::heat_scale().map(|(share, level)| (share, shade(level))).into(),
        })
    }

    fn colors(&self, mode: Mode, style: &Style) -> Colors {
        let page = style.page(mode);
        let fills = self.shades.iter().map(|shade| shade.fill(mode));
        let (fills, inks) = fills.map(|fill| (fill.to_string(), fill.ink().to_string())).unzip();
        let [background, text, muted] =
            [page.background, page.text, page.muted].map(|color| color.to_string());
        let opaque = self.shades.iter().filter(|_| style.opacity(true) == 1.0);
        let faded = opaque.map(|&shade| style.colors(shade, true, mode)[0].to_string()).collect();
        let faded_ink = style.colors(Shade::MARKER, true, mode)[1].to_string();
        Colors { background, text, muted, fills, inks, faded_ink, faded }
    }
}
