//! All that the report's script needs to know, as JSON. `model.js` has the same fields.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::buckets::Buckets;
use super::calls::Calls;
use super::code::Code;
use super::contents::Contents;
use super::rows::Rows;
use crate::codec::packed::Packed;
use crate::codec::picture;
use crate::model::TimeSpan;
use crate::names::printable;
use crate::summary::{ListedFunctions, Runner, Threads};
use crate::tree::Widths;
use crate::write::viewer;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    /// The one table of stacks. Its weights are replaced by those of the rows that are selected.
    picture: picture::Data,
    recordings: Vec<Recording>,
    warnings: Vec<String>,
    threads: Vec<Runner>,
    /// The names of each thread's lanes in the chart, one for each input that has it.
    lanes: Vec<BTreeSet<Cow<'a, str>>>,
    metrics: Vec<Rows>,
    buckets: Option<Buckets>,
    /// For each frame: its function, if it has one.
    frame_functions: Packed,
    /// What follows the names of the functions with these indices.
    suffixes: Vec<(usize, String)>,
    code: &'a Code,
    calls: Option<Calls>,
    source_url: Option<&'a str>,
    least_function_share: f64,
    least_chain_share: f64,
    is_reversed: bool,
    opens_at_chart: bool,
    /// The name of the metric that the chart shows.
    charted_metric: Option<Cow<'a, str>>,
    shows_before: bool,
    shows_both: bool,
    side_by_side: bool,
    is_negated: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    name: String,
    is_baseline: bool,
    nanoseconds: Option<u64>,
    facts: Vec<(&'static str, String)>,
}

impl<'a> Data<'a> {
    pub fn of(contents: &'a Contents) -> Self {
        let Contents { profile, stacks, labeled, options, .. } = contents;
        let (threads, buckets) = (Threads::of(profile), Buckets::of(profile));
        let functions = ListedFunctions::of(stacks, profile.is_comparison());
        let mut frame_functions = Packed::default();
        for function in &functions.of_frame {
            frame_functions.push_optional(function.map(|function| function as usize));
        }
        let mut lanes = vec![BTreeSet::new(); threads.all.len()];
        for row in profile.metric().rows() {
            let lane = profile.lanes[row.context.index()];
            lanes[threads.index_of(row.context)]
                .extend(lane.map(|lane| printable(profile.name_of(lane))));
        }
        let unnamed =
            functions.all.iter().enumerate().filter(|(_, function)| function.address.is_some());
        let metrics = profile.each_metric().enumerate().map(|(index, showing)| {
            Rows::of(contents, &showing, contents.changes.get(index), &threads, buckets)
        });
        Self {
            picture: viewer::data(labeled),
            recordings: profile.recordings.iter().map(Recording::of).collect(),
            warnings: contents
                .warnings
                .iter()
                .map(|warning| printable(warning).into_owned())
                .collect(),
            metrics: metrics.collect(),
            lanes,
            buckets,
            frame_functions,
            suffixes: unnamed.map(|(index, function)| (index, function.suffix())).collect(),
            code: &contents.code,
            calls: Calls::of(profile, stacks, &threads),
            threads: threads.all,
            source_url: options.source_url.as_deref(),
            least_function_share: contents.least_function_share,
            least_chain_share: options.least_chain_share,
            is_reversed: contents.is_reversed,
            opens_at_chart: contents.opens_at_chart,
            charted_metric: profile.charted_metric().map(|id| printable(&profile.metrics[id].name)),
            shows_before: contents.widths == Widths::Before,
            shows_both: matches!(contents.widths, Widths::Both | Widths::SideBySide),
            side_by_side: contents.widths == Widths::SideBySide,
            is_negated: labeled.style.negate,
        }
    }
}

impl Recording {
    fn of(recording: &crate::model::Recording) -> Self {
        let facts =
            recording.facts.iter().map(|(label, value)| (*label, printable(value).into_owned()));
        // A relative path may tell two inputs apart. One from outside tells of its owner.
        let is_private =
            Path::new(&recording.name).is_absolute() || recording.name.starts_with("..");
        let name = if is_private { recording.file_name() } else { &recording.name };
        Self {
            name: printable(name).into_owned(),
            is_baseline: recording.is_baseline,
            nanoseconds: recording.time_span.map(TimeSpan::nanoseconds),
            facts: [("Format", recording.format.to_owned())].into_iter().chain(facts).collect(),
        }
    }
}
