//! Asking a comparison what has changed, and holding it to limits.

use std::borrow::Cow;

use super::{FlameGraph, Summary, Weight};
use crate::compare::{self, Changes, Check, Estimate, Limit, Noise, Subject};
use crate::error::{Error, ErrorKind, Result, Setting, phrase};
use crate::label::values::Measure;
use crate::label::verdict::Verdict;
use crate::model::Profile;

/// How a weight of a comparison has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The change as a share of the weight before, so 1 if it has doubled. It is infinite for what is new.
    pub estimate: f64,
    /// The 95% interval of that, if both sides have weight and there are several runs.
    pub interval: Option<(f64, f64)>,
    /// Whether noise could well have made the change.
    pub is_noise: bool,
    /// Whether there are several runs. Without them, a change beyond noise is not established.
    pub is_tested: bool,
}

/// One cause of the difference between the sides of a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The name of the function. Without one, it is all that no other cause has, changing alike.
    pub function: Option<String>,
    /// The weight of the stacks that have it.
    pub total: Weight,
    /// That of those stacks which no other cause has.
    pub growth: Growth,
    /// The callers through which it changed the most, outermost first.
    pub path: Vec<String>,
}

fn growth(estimate: &Estimate, noise: &Noise) -> Growth {
    Growth {
        estimate: estimate.growth,
        interval: estimate.interval,
        is_noise: estimate.is_noise(),
        is_tested: noise.has_runs(),
    }
}

impl FlameGraph {
    /// Limits the growth of the stacks that have a function which matches, or else of the total, to a
    /// share of their weight before. [`Summary::breaches`] and the outputs say if it is passed. Another
    /// call adds another limit.
    pub fn max_growth(mut self, pattern: Option<&str>, share: f64) -> Result<Self> {
        pattern.map(crate::names::Pattern::new).transpose()?;
        if !share.is_finite() {
            return Err(Error::invalid_option("a limit on growth has to be a number"));
        }
        self.limits.push(Limit { pattern: pattern.map(str::to_owned), share });
        Ok(self)
    }

    /// The same options with their limits checked. An output may arrange the stacks in a way of its
    /// own, so all take these checks, which are made on the stacks of a table.
    pub(crate) fn checked(&self, profile: &Profile) -> Result<(Cow<'_, Self>, Option<Verdict>)> {
        if self.limits.len() == self.checks.len() {
            return Ok((Cow::Borrowed(self), None));
        }
        let summary = self.summarize(profile)?;
        let changes = summary.result()?;
        let verdict = changes.as_ref().map(|changes| summary.verdict(changes));
        let checks = changes.map_or(Vec::new(), |changes| changes.checks);
        Ok((Cow::Owned(Self { checks, ..self.clone() }), verdict))
    }
}

impl Summary {
    /// The causes of a comparison's difference, as every output ranks them. A few of the largest
    /// changes within noise come last. Without a baseline there are none.
    pub fn changes(&self) -> Vec<Change> {
        let Some(Changes { causes, noise, .. }) = Changes::of(&self.profile, &self.stacks, &[])
        else {
            return Vec::new();
        };
        let changes = causes.into_iter().map(|cause| Change {
            function: matches!(cause.subject, Subject::Function { .. })
                .then(|| cause.name().to_owned()),
            total: self.weight(cause.total),
            growth: growth(&cause.estimate, &noise),
            path: cause.path,
        });
        changes.collect()
    }

    /// How the stacks have grown that have a function which matches, or else all of them. It fails
    /// without a baseline.
    pub fn growth(&self, pattern: Option<&str>) -> Result<Growth> {
        let noise = Noise::of(&self.profile);
        Ok(growth(&self.estimate(pattern, &noise)?, &noise))
    }

    /// A sentence for each limit of [`FlameGraph::max_growth`] that is exceeded. With several runs,
    /// growth within noise exceeds none.
    pub fn breaches(&self) -> Result<Vec<String>> {
        Ok(self.result()?.map_or(Vec::new(), |changes| self.verdict(&changes).breaches()))
    }

    /// That of a comparison, with its limits checked.
    pub(crate) fn result(&self) -> Result<Option<Changes>> {
        let noise = Noise::of(&self.profile);
        let check = |limit: &Limit| -> Result<Check> {
            let estimate = self.estimate(limit.pattern.as_deref(), &noise)?;
            self.check_file_counts()?;
            Ok(limit.check(estimate, &noise))
        };
        let checks = self.limits.iter().map(check).collect::<Result<Vec<_>>>()?;
        Ok(Changes::of(&self.profile, &self.stacks, &checks))
    }

    pub(crate) fn verdict(&self, changes: &Changes) -> Verdict {
        Verdict::of(&self.profile, changes, &Measure::of(self.profile.metric()))
    }

    /// A sum of fewer files would pass any limit. One of our own outputs may be a sum already.
    fn check_file_counts(&self) -> Result<()> {
        let recordings = &self.profile.recordings;
        let before = recordings.iter().filter(|recording| recording.is_baseline).count();
        let after = recordings.len() - before;
        let is_stored_sum = |is_baseline, count| {
            count == 1
                && recordings
                    .iter()
                    .any(|it| it.is_baseline == is_baseline && it.stored_from.is_some())
        };
        if before == 0
            || before == after
            || recordings.iter().any(|recording| recording.is_run)
            || self.profile.normalization().is_applied()
            || is_stored_sum(true, before)
            || is_stored_sum(false, after)
        {
            return Ok(());
        }
        let message = format!(
            "files add up, and there are {before} before but {after} after, so a limit on growth means nothing"
        );
        let hint = phrase![
            "if each file is a run, add ",
            Setting::Runs,
            "; if they are parts of one, join each side with ",
            Setting::Output,
            " pprof"
        ];
        Err(Error::new(ErrorKind::Mismatch, message).with_hint(hint))
    }

    fn estimate(&self, pattern: Option<&str>, noise: &Noise) -> Result<Estimate> {
        if !self.profile.is_comparison() {
            return Err(Error::invalid_option("growth needs a baseline")
                .with_hint(phrase!["name one with ", Setting::Baseline]));
        }
        let is_chosen = match pattern {
            Some(pattern) => self.matching_frames(pattern)?,
            None if self.profile.normalization().is_applied()
                && self.profile.metric().selected_share().is_none() =>
            {
                let error = Error::invalid_option(phrase![
                    "with ",
                    Setting::Normalize,
                    ", the total cannot grow"
                ]);
                return Err(error.with_hint(phrase![
                    "limit the share of some functions with ",
                    Setting::MaxGrowth,
                    " RE=N%"
                ]));
            }
            None => vec![true; self.stacks.tree.frames.len()],
        };
        Ok(compare::growth_of(&self.profile, &self.stacks, noise, &is_chosen))
    }
}
