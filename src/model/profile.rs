//! One or more recordings, as they were read.

use std::sync::Arc;

use super::{Metric, MetricId, Recording, Tables};
use crate::error::{Error, ErrorKind, Result, Warning};

/// The weighted call stacks of one or more recordings.
///
/// A clone shares the samples with its original, so it costs next to nothing.
#[derive(Clone, Default)]
pub struct Profile {
    pub(crate) tables: Arc<Tables>,
    pub(crate) recordings: Vec<Recording>,
    /// The metric to show. Only a profile that nothing was added to lacks it.
    pub(crate) default_metric: MetricId,
    /// These travel beside the tables: no stage reads them or adds to them.
    pub(crate) warnings: Vec<Warning>,
}

impl Profile {
    /// What was skipped or looked wrong while reading. The library never prints these.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The names that [`ReadOptions::metric`](crate::ReadOptions::metric) can choose from. The
    /// first is the one that is drawn.
    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics().map(|metric| metric.name.as_str())
    }

    /// All metrics, the default one first.
    pub(crate) fn metrics(&self) -> impl Iterator<Item = &Metric> {
        self.tables.metrics_from(self.default_metric).map(|id| &self.tables.metrics[id])
    }

    pub(crate) fn metric(&self) -> &Metric {
        &self.tables.metrics[self.default_metric]
    }

    /// The tables to add to. They are copied first if a clone shares them.
    pub(crate) fn tables_mut(&mut self) -> &mut Tables {
        Arc::make_mut(&mut self.tables)
    }

    /// Keeps the default metric and those that pass a test.
    pub(crate) fn retain_metrics(&mut self, test: impl Fn(&Metric) -> bool) {
        let default = self.default_metric;
        self.default_metric = self.tables_mut().retain_metrics(default, test);
    }

    /// The names of the formats it was read from, each once.
    pub(crate) fn formats(&self) -> Vec<&'static str> {
        let formats = self.recordings.iter().map(|recording| recording.format);
        indexmap::IndexSet::<_, ahash::RandomState>::from_iter(formats).into_iter().collect()
    }

    /// Fails unless there is something to draw, and no sum has overflowed.
    pub(crate) fn check_weights(&self) -> Result<()> {
        self.tables.check_sums()?;
        if self.metrics().next().is_none_or(|metric| metric.total() == 0) {
            return Err(Error::new(ErrorKind::NoSamples, "the profile has no samples"));
        }
        Ok(())
    }
}

/// Lets a function that takes a profile borrow one as well.
impl From<&Profile> for Profile {
    fn from(profile: &Profile) -> Self {
        profile.clone()
    }
}

impl std::fmt::Debug for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Profile")
            .field("formats", &self.formats())
            .field("metrics", &Vec::from_iter(self.metric_names()))
            .finish_non_exhaustive()
    }
}
