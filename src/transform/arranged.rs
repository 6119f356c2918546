//! A profile after filters and grouping.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use super::attribution::{Attribution, frame_texts};
use crate::model::{
    Decimal, FunctionId, Grouping, Metric, MetricId, Profile, Recording, Sides, Tables, Timing,
    Weight,
};
use crate::names::Pattern;
use crate::names::provenance::Provenance;

/// What every output is made from. It gives read access to its [`Tables`], which it shares with its
/// profile until a transform has to change them.
#[derive(Clone)]
pub struct Arranged {
    tables: Arc<Tables>,
    /// The metric that is shown.
    metric: MetricId,
    pub recordings: Arc<[Recording]>,
    /// What its frames stand for, unless that is left to whoever reads it.
    pub grouping: Option<Grouping>,
    /// Whether its roots and its leaves are settled, or left to that reader too.
    pub has_roots: bool,
    pub has_leaves: bool,
    /// Whether those roots are the usual ones, and not a choice of the user's.
    pub has_usual_roots: bool,
    /// Whether its stacks were ended at a function, so that what looks like self weight is not.
    pub lacks_callees: bool,
    /// For each metric, if a baseline is scaled to match.
    pub(super) normalizations: Arc<Vec<Normalization>>,
    /// The amount of the shown metric that was idle, and has been taken out.
    pub idle: Option<Decimal>,
    /// For each context, what names its lane in a flame chart. It is empty if there is no order.
    pub lanes: Arc<[Option<FunctionId>]>,
    /// The filters that all its samples have been through, as files store them.
    pub steps: BTreeSet<String>,
    pub(super) attribution: Arc<Attribution>,
}

impl Arranged {
    /// The profile as it was recorded. Its warnings are not carried over.
    pub fn new(profile: Profile) -> Self {
        Self {
            tables: profile.tables,
            metric: profile.default_metric,
            recordings: profile.recordings.into(),
            grouping: None,
            has_roots: false,
            has_leaves: false,
            has_usual_roots: true,
            lacks_callees: false,
            normalizations: Arc::default(),
            idle: None,
            lanes: Arc::default(),
            steps: BTreeSet::new(),
            attribution: Arc::default(),
        }
    }

    pub fn metric(&self) -> &Metric {
        &self.tables.metrics[self.metric]
    }

    pub fn metric_id(&self) -> MetricId {
        self.metric
    }

    /// Whether any of its stacks were estimated from a call graph.
    pub fn is_estimate(&self) -> bool {
        self.recordings.iter().any(|recording| recording.is_estimate)
    }

    /// Whose code a function is. Threads, types and marks are nobody's.
    pub fn provenance(&self, id: FunctionId) -> Option<Provenance<'_>> {
        self.attribution.of(&self.texts, &self.functions[id])
    }

    pub fn is_told_what_is_own(&self) -> bool {
        !self.attribution.own.is_empty()
    }

    /// For each function, whether it matches.
    pub fn matching(&self, pattern: &Pattern) -> Vec<bool> {
        let matches = |id| {
            let provenance = self.provenance(id);
            pattern.matches_frame(frame_texts(
                &self.texts,
                &self.functions[id],
                provenance.as_ref(),
            ))
        };
        self.functions.ids().map(matches).collect()
    }

    /// The same stacks with another metric shown.
    pub fn showing(&self, metric: MetricId) -> Self {
        Self { metric, ..self.clone() }
    }

    /// The same stacks with each metric shown in turn, this one first.
    pub fn each_metric(&self) -> impl Iterator<Item = Self> {
        self.tables.metrics_from(self.metric).map(|metric| self.showing(metric))
    }

    /// The metric that a flame chart shows. That of a trace is always its time.
    pub fn charted_metric(&self) -> Option<MetricId> {
        let id = match self.metric().timing {
            Timing::Counted => self.find_metric(|metric| metric.timing == Timing::Traced)?,
            _ => self.metric,
        };
        self.metrics[id].has_order().then_some(id)
    }

    /// What frames stand for unless a grouping is chosen. That is lines only if it can be so for
    /// every recording.
    pub fn default_grouping(&self) -> Grouping {
        let wants_lines = |recording: &Recording| recording.default_grouping == Grouping::Line;
        let has_lines = |recording: &Recording| recording.applied_grouping == Some(Grouping::Line);
        let is_by_line = self.recordings.iter().any(wants_lines)
            && self
                .recordings
                .iter()
                .all(|recording| wants_lines(recording) || has_lines(recording));
        if is_by_line { Grouping::Line } else { Grouping::Function }
    }

    /// How the baseline of the shown metric is scaled.
    pub fn normalization(&self) -> Normalization {
        self.normalizations.get(self.metric.index()).copied().unwrap_or(Normalization(None))
    }

    /// The tables to change. They are copied first if they are shared.
    pub(super) fn edit(&mut self) -> &mut Tables {
        Arc::make_mut(&mut self.tables)
    }

    /// Keeps the shown metric and those that pass a test.
    pub(super) fn retain_metrics(&mut self, test: impl Fn(&Metric) -> bool) {
        let mut others = self.metrics_from(self.metric).skip(1);
        if !others.all(|id| test(&self.metrics[id])) {
            let shown = self.metric;
            let mut stays = self
                .tables
                .metrics
                .iter()
                .enumerate()
                .map(|(index, metric)| index == shown.index() || test(metric));
            Arc::make_mut(&mut self.normalizations).retain(|_| stays.next() == Some(true));
            self.metric = self.edit().retain_metrics(shown, test);
        }
    }

    pub(super) fn deduplicate(&mut self) {
        if self.stacks.may_repeat {
            self.edit().deduplicate();
        }
    }

    /// Frees the indices that only changes need, unless a profile shares them.
    pub(super) fn shrink(&mut self) {
        Arc::get_mut(&mut self.tables).into_iter().for_each(Tables::shrink);
    }
}

impl Deref for Arranged {
    type Target = Tables;

    fn deref(&self) -> &Tables {
        &self.tables
    }
}

/// The totals of both sides of a comparison, if its baseline is to be scaled to match.
#[derive(Clone, Copy)]
pub struct Normalization(pub(super) Option<Sides>);

impl Normalization {
    pub fn is_applied(self) -> bool {
        self.0.is_some()
    }

    /// What the weights of the baseline are multiplied by before they are shown.
    pub fn factor(self) -> f64 {
        self.0.map_or(1.0, |totals| totals.after as f64 / totals.before as f64)
    }

    /// A weight of the baseline times that, to the nearest step.
    pub fn rounded(self, weight: Weight) -> Weight {
        match self.0 {
            Some(_) => (weight as f64 * self.factor()).round() as Weight,
            None => weight,
        }
    }

    /// The same, rounded down.
    pub fn rounded_down(self, weight: Weight) -> Weight {
        let exact = |totals: Sides| Some(weight.checked_mul(totals.after)? / totals.before);
        self.0.and_then(exact).unwrap_or_else(|| self.rounded(weight))
    }
}
