//! Adding up profiles that each have metrics of their own, or setting one against another.

use std::sync::Arc;

use ahash::AHashSet;

use crate::error::{Error, ErrorKind, Phrase, Result, Setting, Warning, phrase};
use crate::model::{Context, Metric, Profile, Recording, Trace, Unit};

/// Weights that state no unit are hardly in that of a total this many times their own.
const UNLIKELY_RATIO: f64 = 10_000.0;

impl Profile {
    /// Adds the samples of `other`. The metrics that the two draw must have the same unit; folded
    /// stacks, which state none, take on that of the other.
    pub fn merge(mut self, mut other: Self) -> Result<Self> {
        check_groupings(&self, &other)?;
        if !match_metrics(&mut self, &mut other) {
            let (ours, theirs) = (self.metric(), other.metric());
            let message = format!(
                "its {} is in {}, which cannot be added to the {} in {} of the inputs before it",
                theirs.name,
                theirs.unit.name(),
                ours.name,
                ours.unit.name()
            );
            let hint = shared_metrics(&self, &other).unwrap_or("draw them apart".into());
            return Err(Error::new(ErrorKind::Mismatch, message).with_hint(hint));
        }
        if other
            .metrics()
            .any(|metric| metric.timing.has_time_stamps() && !metric.timed_samples.is_empty())
        {
            let earlier = self.recordings.len() as u32;
            other
                .tables_mut()
                .contexts
                .mark(|context| Context { recording: context.recording + earlier, ..context });
        }
        self.absorb(other);
        self.tables.check_size()?;
        Ok(self)
    }

    /// Makes this profile the later side of a comparison, which every output then shows. The units
    /// have to agree, as for [`Self::merge`].
    pub fn compare_with(mut self, mut baseline: Self) -> Result<Self> {
        self.check_weights()?;
        baseline.check_weights()?;
        check_groupings(&self, &baseline)?;
        if self.tables.is_comparison() || baseline.tables.is_comparison() {
            return Err(Error::new(ErrorKind::Mismatch, "one of the two is a comparison already")
                .with_hint("compare two profiles that have one weight for each stack"));
        }
        if !match_metrics(&mut self, &mut baseline) {
            let [after, before] = [&self, &baseline]
                .map(|side| format!("{} in {}", side.metric().name, side.metric().unit.name()));
            let message =
                format!("the baseline has {before}, which cannot be compared with {after}");
            let hint = shared_metrics(&self, &baseline)
                .unwrap_or("record both sides in the same way".into());
            return Err(Error::new(ErrorKind::Mismatch, message).with_hint(hint));
        }
        self.retain_metrics(is_in(&baseline));
        // Its own default may be one that only it has.
        baseline.tables_mut().metrics.retain(is_in(&self));
        for side in [self.tables_mut(), baseline.tables_mut()] {
            // Two runs have no time in common, nor the same machine code.
            side.metrics.iter_mut().for_each(|metric| metric.timed_samples = Vec::new());
            (side.trace, side.listings) = (Trace::default(), Vec::new());
        }
        baseline.tables_mut().contexts.mark(|context| Context { is_baseline: true, ..context });
        baseline.recordings.iter_mut().for_each(|recording| recording.is_baseline = true);
        self.absorb(baseline);
        Ok(self)
    }

    fn absorb(&mut self, other: Self) {
        let Self { tables, recordings, default_metric, warnings } = other;
        if self.tables.metrics.is_empty() {
            self.default_metric = default_metric;
        }
        self.tables_mut().absorb(Arc::unwrap_or_clone(tables));
        self.recordings.extend(recordings);
        self.warnings.extend(warnings);
    }
}

fn check_groupings(one: &Profile, other: &Profile) -> Result<()> {
    let grouping =
        |profile: &Profile| profile.recordings.iter().find_map(Recording::coarse_grouping);
    match (grouping(one), grouping(other)) {
        (Some(ours), Some(theirs)) if ours != theirs => {
            let (ours, theirs) = (ours.name(), theirs.name());
            let message = phrase![
                "one input was written ",
                Setting::Grouping,
                " {ours}, and another ",
                Setting::Grouping,
                " {theirs}"
            ];
            Err(Error::new(ErrorKind::Mismatch, message).with_hint("pass the recordings instead"))
        }
        _ => Ok(()),
    }
}

/// Tests whether a profile has a metric without a search, as it may have thousands.
fn is_in(profile: &Profile) -> impl Fn(&Metric) -> bool + use<> {
    let key = |metric: &Metric| (metric.name.clone(), metric.unit.clone());
    let keys = AHashSet::from_iter(profile.metrics().map(key));
    move |metric| keys.contains(&key(metric))
}

/// The hint that names what two profiles both measure, if there is anything.
fn shared_metrics(one: &Profile, other: &Profile) -> Option<Phrase> {
    let is_shared = is_in(other);
    let shared = one.metrics().filter(|metric| is_shared(metric));
    let mut names = Vec::from_iter(shared.map(|metric| metric.name.as_str()));
    let have_samples = [one, other].iter().all(|profile| profile.metric().samples().is_some());
    names.extend((have_samples && !names.contains(&"samples")).then_some("samples"));
    (!names.is_empty()).then(|| phrase!["both have ", Setting::Metric, " ", names.join(", ")])
}

/// Warns if weights are about to take on a unit that can hardly be theirs.
fn doubt_unit(one: &Metric, other: &Metric) -> Option<Warning> {
    let (bare, stated) = if one.unit == Unit::Unstated { (one, other) } else { (other, one) };
    let [small, large] = [bare, stated].map(|metric| metric.amount(metric.total()).to_f64());
    let is_doubtful = bare.unit == Unit::Unstated
        && ![Unit::Unstated, Unit::count("samples")].contains(&stated.unit)
        && large > small * UNLIKELY_RATIO;
    is_doubtful.then(|| {
        let unit = stated.unit.name();
        Warning::advice(format!(
            "weights that state no unit are taken for {unit}, but are far fewer"
        ))
        .with_hint(phrase![
            "if they are numbers of samples, use ",
            Setting::Metric,
            " samples"
        ])
    })
}

/// What a metric measures, if its name tells. Two that share a unit may still not be the same thing.
fn quantity_of(metric: &Metric) -> Option<&'static str> {
    Some(match metric.name.split([':', '/']).next()? {
        "cpu" | "cpu-clock" | "task-clock" | "cpu_time" | "thread_time" => "time on a CPU",
        "wall" | "on_and_off_cpu" => "elapsed time",
        "off_cpu" | "lock" | "monitor" | "park" | "delay" => "waiting",
        "alloc" | "alloc_bytes" | "alloc_space" | "alloc_objects" => "allocations",
        "live_bytes" | "inuse_space" | "live_objects" | "inuse_objects" => "live memory",
        _ => return None,
    })
}

/// Names the default metrics such that they merge, and returns whether their units allow it.
fn match_metrics(sum: &mut Profile, next: &mut Profile) -> bool {
    let (Some(ours), Some(theirs)) = (sum.metrics().next(), next.metrics().next()) else {
        return true;
    };
    if is_in(next)(ours) {
        // It is merged by its name, like the others.
        return true;
    }
    if quantity_of(ours).zip(quantity_of(theirs)).is_some_and(|(one, other)| one != other) {
        return false;
    }
    let is_new =
        |doubt: &Warning| sum.warnings.iter().all(|known| known.message() != doubt.message());
    let doubt = doubt_unit(ours, theirs).filter(is_new);
    let takes_theirs =
        ours.is_nameless() || ours.unit == Unit::Unstated && theirs.unit != ours.unit;
    let gives_ours = theirs.unit == ours.unit || theirs.unit == Unit::Unstated;
    sum.warnings.extend(doubt);
    if takes_theirs {
        rename_metric(sum, next.metric());
    } else if gives_ours {
        rename_metric(next, sum.metric());
    }
    takes_theirs || gives_ours
}

fn rename_metric(profile: &mut Profile, model: &Metric) {
    let id = profile.default_metric;
    let metric = &mut profile.tables_mut().metrics[id];
    (metric.name, metric.unit) = (model.name.clone(), model.unit.clone());
}
