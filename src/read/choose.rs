//! Choosing the metric to draw.

use super::formats::metric_names;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Profile;
use crate::names::near_names;

impl Profile {
    /// The same profile with another of its [metrics](Self::metric_names) as the one that is drawn.
    /// The names are those of [`ReadOptions::metric`](crate::ReadOptions::metric).
    pub fn with_metric(mut self, name: &str) -> Result<Self> {
        if prefer(&mut self, name) { Ok(self) } else { Err(missing(&self, name)) }
    }
}

/// Makes the metric called `name` the default. Returns whether the profile has one.
pub fn prefer(profile: &mut Profile, name: &str) -> bool {
    let found = metric_names::find(&profile.tables, name).or_else(|| {
        let counted =
            profile.metrics().next().filter(|_| name.eq_ignore_ascii_case("samples"))?.counted()?;
        Some(profile.tables_mut().add_metric(counted))
    });
    profile.default_metric = found.unwrap_or(profile.default_metric);
    found.is_some()
}

/// The error for a profile that has no metric called `name`.
pub fn missing(profile: &Profile, name: &str) -> Error {
    let mut names = Vec::from_iter(profile.metric_names());
    let has_samples = profile.metrics().next().is_some_and(|metric| metric.samples().is_some());
    if has_samples && !names.contains(&"samples") {
        names.push("samples");
    }
    let message = format!("there is no metric `{name}`; the input has {}", names.join(", "));
    Error::new(ErrorKind::Mismatch, message).with_any_hint(near_names(name, names.into_iter()))
}
