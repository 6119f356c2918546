//! Adding up profiles that each have metrics of their own, or setting one against another.

use crate::error::{Error, ErrorKind, Result};
use crate::profile::{Context, Profile, Timing, Trace, Unit};

impl Profile {
    /// Adds the samples of `other`. The metrics that the two draw must have the same unit; folded
    /// stacks, which state none, take on that of the other.
    pub fn merge(mut self, mut other: Self) -> Result<Self> {
        if !match_metrics(&mut self, &mut other) {
            let (ours, theirs) = (self.metric(), other.metric());
            let message = format!(
                "its {} is in {}, which cannot be added to the {} of the inputs before it",
                theirs.name,
                theirs.unit.name(),
                ours.unit.name()
            );
            return Err(Error::new(ErrorKind::Mismatch, message)
                .with_hint("--metric samples counts the samples of each, or draw them apart"));
        }
        if other
            .metrics
            .iter()
            .any(|metric| metric.timing.has_time_stamps() && !metric.moments.is_empty())
        {
            let earlier = self.recordings.len() as u32;
            other
                .contexts
                .mark(|context| Context { recording: context.recording + earlier, ..context });
        }
        self.absorb(other);
        self.check_size()?;
        Ok(self)
    }

    /// Makes this profile the later side of a comparison, which every output then shows. The units
    /// have to agree, as for [`Self::merge`].
    pub fn compare_with(mut self, mut baseline: Self) -> Result<Self> {
        self.check_weights()?;
        baseline.check_weights()?;
        if self.is_comparison() || baseline.is_comparison() {
            return Err(Error::new(ErrorKind::Mismatch, "one of the two is a comparison already")
                .with_hint("compare two profiles that have one weight for each stack"));
        }
        if !match_metrics(&mut self, &mut baseline) {
            let [after, before] = [&self, &baseline]
                .map(|side| format!("{} in {}", side.metric().name, side.metric().unit.name()));
            let message =
                format!("the baseline has {before}, which cannot be compared with {after}");
            return Err(Error::new(ErrorKind::Mismatch, message).with_hint(
                "choose a metric that both have with --metric; --metric samples --normalize compares shares",
            ));
        }
        let has = |profile: &Self, name: &str, unit: &Unit| {
            profile.metrics.iter().any(|metric| metric.name == name && metric.unit == *unit)
        };
        self.metrics.retain(|metric| has(&baseline, &metric.name, &metric.unit));
        baseline.metrics.retain(|metric| has(&self, &metric.name, &metric.unit));
        for side in [&mut self, &mut baseline] {
            // Two runs have no time in common, nor the same machine code.
            side.metrics.iter_mut().for_each(|metric| metric.moments = Vec::new());
            (side.trace, side.listings) = (Trace::default(), Vec::new());
        }
        baseline.contexts.mark(|context| Context { is_baseline: true, ..context });
        baseline.recordings.iter_mut().for_each(|recording| recording.is_baseline = true);
        self.absorb(baseline);
        Ok(self)
    }
}

/// Names the metrics to be drawn such that they merge, and returns whether their units allow it.
fn match_metrics(sum: &mut Profile, next: &mut Profile) -> bool {
    let (Some(ours), [theirs, others @ ..]) = (sum.metrics.first_mut(), &mut next.metrics[..])
    else {
        return true;
    };
    if others.iter().any(|metric| metric.name == ours.name && metric.unit == ours.unit) {
        // It is merged by its name, like the others.
    } else if ours.is_nameless() || ours.unit == Unit::Unstated && theirs.unit != ours.unit {
        (ours.name, ours.unit) = (theirs.name.clone(), theirs.unit.clone());
    } else if theirs.unit == ours.unit || theirs.unit == Unit::Unstated {
        (theirs.name, theirs.unit) = (ours.name.clone(), ours.unit.clone());
    } else {
        return false;
    }
    true
}
