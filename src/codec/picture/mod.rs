//! The data inside an interactive picture, as JSON. The viewer's `unpack.js` lays out from it, and
//! the picture's reader gets the stacks back from it.
//!
//! Pictures are kept for years. Never change or remove a field, and give a new one a default.
//! The fields that only say how a picture looks are not read back.

mod records;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::records::{FrameRecord, LabelRecord, LabelRun, NodeRecord};
pub use self::records::{notation_letters, notations};
use super::packed::Packed;

/// Changes when a reader of stored pictures would have to tell the layouts apart.
pub const VERSION: u32 = 1;

/// The class of the element that holds the data, and that of the group that is drawn.
pub const DATA_CLASS: &str = "flamesmith-data";
pub const PICTURE_CLASS: &str = "flamesmith-picture";

/// The one field that every version has.
#[derive(Deserialize)]
pub struct Versioned {
    pub version: u32,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data {
    pub version: u32,
    #[serde(skip_deserializing)]
    pub title: String,
    #[serde(skip_deserializing)]
    pub subtitle: String,
    #[serde(skip_deserializing)]
    pub notes: Vec<String>,
    /// The first causes of a comparison's difference.
    #[serde(skip_deserializing)]
    pub verdict: String,
    /// The node that it opens zoomed to, and the nodes that have notes.
    #[serde(skip_deserializing)]
    pub zoom: usize,
    #[serde(skip_deserializing)]
    pub callouts: Vec<(usize, String)>,
    /// The shades of the frames that have marks.
    #[serde(skip_deserializing)]
    pub marks: Vec<usize>,
    /// For each mark in the legend: its shade, its pattern, and its text with no figures filled in.
    #[serde(skip_deserializing)]
    pub mark_texts: Vec<(usize, String, String)>,
    #[serde(skip_deserializing)]
    pub theme: String,
    #[serde(skip_deserializing)]
    pub transparent: bool,
    #[serde(skip_deserializing)]
    pub inverted: bool,
    pub reversed: bool,
    pub has_omitted: bool,
    #[serde(skip_deserializing)]
    pub highlight: String,
    #[serde(skip_deserializing)]
    pub name_type: String,
    /// The earliest pictures have none, but only the unit that they show.
    pub metric: Option<String>,
    /// The metric's own unit, if it states one.
    pub metric_unit: Option<String>,
    /// The format from which it was drawn.
    pub stored_from: Option<String>,
    /// What a frame stands for, if not for a function.
    pub grouping: Option<String>,
    /// The filters that its samples have been through, each as a flag and a hash of its value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    #[serde(skip_deserializing)]
    pub geometry: Geometry,
    pub unit: Unit,
    #[serde(skip_deserializing)]
    pub light: Colors,
    #[serde(skip_deserializing)]
    pub dark: Colors,
    #[serde(skip_deserializing)]
    pub legend: Vec<LegendSection>,
    /// The labels of the kinds of frame.
    pub kinds: Vec<String>,
    /// Pictures from before there were any have merged all the functions of one name.
    pub packages: Option<Vec<Package>>,
    /// Whether this one has merged them too, as its input had.
    #[serde(default, rename = "mergesNamesakes")]
    pub merges_same_names: bool,
    /// Whether its stacks were estimated from a call graph.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_estimate: bool,
    /// See [`Accuracy::caveat`](crate::model::Accuracy::caveat).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// The names that end in ` (qualifier)`: each one's index, and its length without that.
    #[serde(default)]
    pub qualified: Vec<(usize, usize)>,
    /// The frames whose definition is known: each one's index, line and column.
    #[serde(default)]
    pub starts: Packed,
    /// The other ways to colour it, unless its colours mean nothing.
    #[serde(skip_deserializing)]
    pub colorings: Option<Colorings>,
    /// The words with which several labels start.
    #[serde(skip_deserializing)]
    pub common_starts: Vec<String>,
    /// Modules and source files.
    pub paths: Vec<String>,
    /// The characters of names that take two columns.
    #[serde(skip_deserializing)]
    pub wide: String,
    #[serde(skip_deserializing)]
    pub zero_width: String,
    #[serde(skip_deserializing)]
    pub alphabet: String,
    /// A line for each name, less the start that it shares with the one before.
    pub names: String,
    /// A [`LabelRecord`] for each name.
    pub labels: Packed,
    /// A [`FrameRecord`] for each frame, in the order of their names.
    pub frames: Packed,
    /// See [`notation_letters`].
    #[serde(default)]
    pub notations: String,
    /// What `--nameattr` gives to the frames with these indices.
    #[serde(skip_deserializing)]
    pub attributes: Vec<(usize, Attributes)>,
    /// A [`NodeRecord`] for each node, in preorder.
    pub nodes: Packed,
    /// For each node with several kinds: its index, their number, and each one's kind and weight.
    #[serde(skip_deserializing)]
    pub splits: Packed,
    #[serde(skip_deserializing)]
    pub folding: Option<Folding>,
    #[serde(skip_deserializing)]
    pub by_weight: bool,
    pub comparison: Option<Comparison>,
    pub chart: Option<Chart>,
}

impl Data {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("the data has only strings, numbers and lists")
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unit {
    pub plural: String,
    #[serde(skip_deserializing)]
    pub singular: String,
    /// The sizes and names of the multiples in which amounts are shown, smallest first.
    #[serde(skip_deserializing)]
    pub multiples: Vec<(f64, String)>,
    /// Every weight is a multiple of `quantum / 10^scale` units. It is text, to be exact.
    pub quantum: String,
    pub scale: u8,
    /// How many decimals are shown, if weights are rounded means.
    #[serde(default)]
    pub decimals: Option<u8>,
    /// The decimals of a share, if the samples are too few for the usual ones.
    #[serde(skip_deserializing)]
    pub share_decimals: Option<i32>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    #[serde(skip_deserializing)]
    pub is_tested: bool,
    /// Multiplies the weights of the baseline.
    #[serde(skip_deserializing)]
    pub factor: f64,
    /// The mean weight of a sample before and after, if both sides say how many they have.
    #[serde(skip_deserializing)]
    pub sample_weights: Option<[f64; 2]>,
    #[serde(skip_deserializing)]
    pub noise_deviations: f64,
    #[serde(skip_deserializing)]
    pub run_variance: f64,
    #[serde(skip_deserializing)]
    pub whole: [f64; 2],
    #[serde(skip_deserializing)]
    pub is_whole_noise: bool,
    #[serde(skip_deserializing)]
    pub thresholds: [f64; 3],
    /// The shade of each level of change, from the lowest.
    #[serde(skip_deserializing)]
    pub shades: Vec<usize>,
    #[serde(skip_deserializing)]
    pub shows_before: bool,
    #[serde(skip_deserializing)]
    pub shows_both: bool,
    #[serde(skip_deserializing)]
    pub side_by_side: bool,
    /// Each node's own weight in the baseline.
    pub before: Packed,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    pub is_timed: bool,
    #[serde(skip_deserializing)]
    pub has_lanes: bool,
    /// For each node: how far after its parent it starts, and its width.
    #[serde(skip_deserializing)]
    pub spans: Packed,
}

/// What the viewer folds by. The stored tree has every frame.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Folding {
    pub is_folded: bool,
    pub is_outline: bool,
    /// A letter for each frame: `o` if it is own code, `f` if it may be folded, `p` if an author has pointed
    /// at it, and else `k`.
    pub standings: String,
    /// The index of a thread's name, the name of its pool, and how many threads have that name.
    pub pools: Vec<(u32, String, usize)>,
    /// For the index of an own function's name: the name that its time counts for, a short form of
    /// that, and whether it is `anonymous` or an `adapter`. What is as usual is empty.
    pub definers: Vec<(u32, String, String, &'static str)>,
    pub listed_functions: usize,
    pub thin_pixels: f64,
    pub strip_inset: f64,
    pub strip_font_share: f64,
}

/// The sizes with which the viewer lays out, so that it draws what the static picture shows.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Geometry {
    pub fixed_width: Option<u32>,
    pub max_height: Option<u32>,
    pub margin: f64,
    pub gap: f64,
    pub row_height: u32,
    pub bar_height: f64,
    pub min_pixels: f64,
    pub min_percent: f64,
    pub max_block_share: f64,
    pub font_family: String,
    pub clips_labels: bool,
    pub font_size: Option<f64>,
    pub glyph_width: f64,
    pub baseline: f64,
    pub label_inset: f64,
    pub min_columns: usize,
    pub min_cut_columns: usize,
    pub min_twice_cut_columns: usize,
    pub faded_opacity: f32,
    pub stroke: Option<String>,
    pub tick_spacing: f64,
}

/// The colours of one theme.
#[derive(Default, Serialize)]
pub struct Colors {
    pub background: String,
    pub text: String,
    pub muted: String,
    /// For each shade; the first two are the marker's and the highlight's.
    pub fills: Vec<String>,
    pub inks: Vec<String>,
    /// The ink of faded frames, and their fills if those cannot be left to opacity.
    #[serde(rename = "fadedInk")]
    pub faded_ink: String,
    pub faded: Vec<String>,
}

#[derive(Serialize)]
pub struct LegendSection {
    pub heading: String,
    pub entries: Vec<LegendEntry>,
    pub basis: &'static str,
}

#[derive(Serialize)]
pub struct LegendEntry {
    pub label: String,
    pub share: String,
    pub shade: usize,
    /// It stands for a kind or a package with this index, for a level of change, or else for the origin
    /// or the type that it names.
    pub kind: Option<usize>,
    pub package: Option<usize>,
    pub level: Option<i8>,
    /// Or for one of the user's functions, by its whole name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Package {
    pub name: String,
    pub origin: String,
    #[serde(skip_deserializing)]
    pub shade: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Colorings {
    pub has_legend: bool,
    /// The most names that a section of the legend lists, and the least share of each.
    pub max_names: usize,
    pub least_share: f64,
    /// The label and the shade of each origin, in their order.
    pub origins: Vec<(&'static str, usize)>,
    /// The shade of each kind.
    pub kinds: Vec<usize>,
    /// The least share of self weight that each level of heat has, and its shade.
    pub heat: Vec<(f64, usize)>,
}

/// What the frames of one name get from `--nameattr`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Attributes {
    /// Replaces the tooltip.
    pub title: Option<String>,
    /// Those of the frame.
    pub frame: BTreeMap<String, String>,
    /// Those of the link around it. There is one if they have an `href`.
    pub link: BTreeMap<String, String>,
}
