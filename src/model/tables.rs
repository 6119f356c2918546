//! The samples of a profile, as flat tables that are joined by handles.

use ahash::AHashMap;

use super::{
    Applied, Context, Contexts, FrameKind, Function, FunctionId, Functions, Listing, Metric,
    MetricId, StackId, Stacks, Texts, Trace, Unit,
};
use crate::error::{Error, ErrorKind, Result};

/// Unless an output needs their order, these keep sums and not samples, so their size follows the
/// number of distinct stacks. The order of their rows depends on how the input was shared among
/// threads, so it must never reach an output.
#[derive(Clone, Default)]
pub struct Tables {
    pub texts: Texts,
    pub functions: Functions,
    pub stacks: Stacks,
    pub contexts: Contexts,
    /// In the order in which their format prefers them.
    pub metrics: Vec<Metric>,
    pub trace: Trace,
    /// The machine code of its functions, if that was asked for.
    pub listings: Vec<Listing>,
}

impl Tables {
    /// Adds a function of which only the name and kind are known.
    pub fn function(&mut self, name: &str, kind: FrameKind) -> FunctionId {
        let name = self.texts.intern(name);
        self.functions.intern(Function::new(name, kind))
    }

    /// Adds a function of other tables.
    #[cfg(feature = "native")]
    pub fn copy_function(&mut self, other: &Self, id: FunctionId) -> FunctionId {
        let function = other.functions[id].map_texts(|text| self.texts.intern(&other.texts[text]));
        self.functions.intern(function)
    }

    /// The stack of a sample whose frames were not recorded.
    pub fn unknown_stack(&mut self) -> StackId {
        let unknown = self.function("[unknown]", FrameKind::Unknown);
        self.stacks.call(StackId::EMPTY, unknown.into())
    }

    /// Notes that every sample was stored after these filters.
    pub fn mark_steps(&mut self, steps: &[String]) {
        let steps = (!steps.is_empty()).then(|| self.texts.intern(&steps.join(" ")));
        self.contexts.mark(|it| Context { applied: Applied { steps, ..it.applied }, ..it });
    }

    pub fn name_of(&self, function: FunctionId) -> &str {
        &self.texts[self.functions[function].name]
    }

    /// The metric with this name and unit, which is added if it is new.
    pub fn metric_id(&mut self, name: &str, unit: &Unit) -> MetricId {
        self.find_metric(|metric| metric.name == name && metric.unit == *unit)
            .unwrap_or_else(|| self.add_metric(Metric::new(name, unit.clone())))
    }

    pub fn add_metric(&mut self, metric: Metric) -> MetricId {
        self.metrics.push(metric);
        MetricId(self.metrics.len() - 1)
    }

    pub fn find_metric(&self, test: impl Fn(&Metric) -> bool) -> Option<MetricId> {
        self.metrics.iter().position(test).map(MetricId)
    }

    /// All metrics: `first`, and then the others in their order.
    pub fn metrics_from(&self, first: MetricId) -> impl Iterator<Item = MetricId> + use<> {
        let all = (0..self.metrics.len()).map(MetricId);
        all.clone().filter(move |&id| id == first).chain(all.filter(move |&id| id != first))
    }

    /// Keeps the metric `chosen` and those that pass a test, and returns its new handle.
    pub fn retain_metrics(&mut self, chosen: MetricId, test: impl Fn(&Metric) -> bool) -> MetricId {
        let earlier =
            self.metrics.iter().take(chosen.index()).filter(|&metric| test(metric)).count();
        let mut ids = (0..).map(MetricId);
        self.metrics.retain(|metric| ids.next() == Some(chosen) || test(metric));
        MetricId(earlier)
    }

    /// For each stack, whether it is that of a row, or one of its callers.
    pub fn used_stacks(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.stacks.len()];
        for row in self.metrics.iter().flat_map(Metric::rows) {
            is_used[row.stack.index()] = true;
        }
        for (stack, caller, _) in self.stacks.iter().rev() {
            is_used[caller.index()] |= is_used[stack.index()];
        }
        is_used
    }

    /// Fails if a sum has overflowed.
    pub fn check_sums(&self) -> Result<()> {
        let Some(metric) = self.metrics.iter().find(|metric| metric.has_overflowed()) else {
            return Ok(());
        };
        let message = format!("the weights of {} add up to more than 38 digits", metric.name);
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// Frees the indices until they are needed again.
    pub fn shrink(&mut self) {
        self.stacks.shrink();
        self.metrics.iter_mut().for_each(Metric::shrink);
    }
}

/// Finds metrics without a search, for an input that may have thousands.
#[derive(Default)]
pub struct MetricFinder {
    by_name: AHashMap<String, Vec<MetricId>>,
    seen: usize,
}

impl MetricFinder {
    /// The same as [`Tables::metric_id`], as long as metrics are only ever added to `tables`.
    pub fn id(&mut self, tables: &mut Tables, name: &str, unit: &Unit) -> MetricId {
        for (index, metric) in tables.metrics.iter().enumerate().skip(self.seen) {
            self.by_name.entry(metric.name.clone()).or_default().push(MetricId(index));
        }
        self.seen = tables.metrics.len();
        let mut same_names = self.by_name.get(name).into_iter().flatten().copied();
        let known = same_names.find(|&id| tables.metrics[id].unit == *unit);
        known.unwrap_or_else(|| tables.add_metric(Metric::new(name, unit.clone())))
    }
}
