//! From a profile to its outputs: checking the options, and arranging it once for those that can share.

use std::iter::repeat_n;

use super::{FlameGraph, Output, Rendered};
use crate::color::Palette;
use crate::error::{Error, ErrorKind, Result, Setting, Warning, WarningKind, phrase};
#[cfg(feature = "png")]
use crate::limits::PNG_SCALES;
use crate::model::{MetricId, Needs, Profile};
use crate::names::url;
use crate::transform::Arranged;
use crate::tree::Widths;

impl FlameGraph {
    /// Fails if an option is out of its range. Drawing checks that too, but only once a profile
    /// has been read.
    pub fn check(&self) -> Result<()> {
        if let Some(template) = &self.report.source_url
            && !url::is_safe(template)
        {
            let message =
                format!("the source URL `{template}` does not start with http:, https: or file:");
            return Err(Error::invalid_option(message));
        }
        #[cfg(feature = "png")]
        if !PNG_SCALES.contains(&self.style.scale) {
            let message =
                format!("the scale must be {} to {}", PNG_SCALES.start(), PNG_SCALES.end());
            return Err(Error::invalid_option(message));
        }
        let shares = [self.table.least_share, self.report.least_chain_share];
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(Error::invalid_option("a share must be 0 to 1"));
        }
        if self.style.zoom.is_some()
            && (self.view.is_chart || self.view.widths == Some(Widths::SideBySide))
        {
            let error = Error::invalid_option(phrase![
                Setting::Zoom,
                " cannot enlarge a frame of a chart or of two panels"
            ]);
            return Err(error.with_hint(phrase![
                Setting::Time,
                " narrows a chart, and ",
                Setting::From,
                " starts both panels at a function"
            ]));
        }
        self.palette_map()?;
        self.style.validate()
    }

    /// Makes any output of a profile, which it borrows or takes.
    ///
    /// ```
    /// use flamesmith::{FlameGraph, Output, Profile};
    ///
    /// let profile = Profile::from_bytes(b"main;parse 3\nmain;draw 1\n")?;
    /// let graph = FlameGraph::new().focus("parse")?;
    /// let picture = graph.render(&profile, Output::Svg)?.into_bytes()?;
    /// let stacks = graph.render(&profile, Output::Folded)?.into_bytes()?;
    /// assert_eq!(stacks, b"main;parse 3\n");
    /// # Ok::<(), flamesmith::Error>(())
    /// ```
    pub fn render(&self, profile: impl Into<Profile>, output: Output) -> Result<Rendered> {
        Ok(self.render_all(profile, &[output])?.remove(0))
    }

    /// The same for several outputs. Those that need the same of the profile share its filtering.
    pub fn render_all(
        &self,
        profile: impl Into<Profile>,
        outputs: &[Output],
    ) -> Result<Vec<Rendered>> {
        let is_export = |output: &&Output| {
            matches!(output, Output::Folded | Output::Pprof | Output::Speedscope)
        };
        if let Some(output) = outputs.iter().find(is_export).filter(|_| self.view.is_reversed) {
            let message = phrase![
                Setting::Reverse,
                " cannot be written as ",
                output.name(),
                ", whose readers would take the outermost frames for the running code"
            ];
            return Err(Error::invalid_option(message)
                .with_hint("export without it, and pass it when you draw the export"));
        }
        let profile = profile.into();
        let (graph, verdict) = self.checked(&profile)?;
        let breaches = verdict.as_ref().map_or(Vec::new(), |verdict| verdict.breaches());
        let inconclusive = verdict.iter().flat_map(|it| &it.limits).filter(|it| !it.is_exceeded);
        let inconclusive = inconclusive.map(|limit| {
            Warning::of_kind(WarningKind::Inconclusive, &limit.text)
                .with_hint("record more runs of each side")
        });
        let mut groups: Vec<(Needs, Vec<usize>)> = Vec::new();
        for (index, needs) in outputs.iter().map(|output| output.row().needs).enumerate() {
            match groups.iter_mut().find(|(shared, _)| *shared == needs) {
                Some((_, members)) => members.push(index),
                None => groups.push((needs, vec![index])),
            }
        }
        let mut rendered = Vec::new();
        // A clone shares its tables, and the last takes them, so that its filters work in place.
        for (profile, (needs, members)) in repeat_n(profile, groups.len()).zip(groups) {
            let arranged = self.arrange(profile, needs)?;
            for ((profile, mut warnings), index) in repeat_n(arranged, members.len()).zip(members) {
                let drawing = (outputs[index].row().draw)(&graph, profile, &mut warnings)?;
                warnings.extend(inconclusive.clone());
                rendered.push((index, Rendered { drawing, warnings, breaches: breaches.clone() }));
            }
        }
        rendered.sort_by_key(|&(index, _)| index);
        Ok(rendered.into_iter().map(|(_, output)| output).collect())
    }

    /// Applies the filters, and returns the result with all warnings so far.
    pub(super) fn arrange(
        &self,
        mut profile: Profile,
        needs: Needs,
    ) -> Result<(Arranged, Vec<Warning>)> {
        self.check()?;
        profile.check_weights()?;
        let mut warnings = std::mem::take(&mut profile.warnings);
        let mut profile = Arranged::new(profile);
        let needs = Needs {
            chart: needs.chart && self.view.is_chart,
            callers_of_focus: needs.callers_of_focus && self.view.is_reversed,
            wakers: needs.wakers && self.style.palette == Palette::Chain,
            ..needs
        };
        if needs.chart {
            let charted = charted_metric(&profile)?;
            // An output with all metrics has views for the chosen one too.
            if charted != profile.metric_id() && !needs.all_metrics {
                let (asked, shown) = (&profile.metric().name, &profile.metrics[charted].name);
                warnings.push(Warning::advice(format!(
                    "the chart of a trace shows {shown}, and not {asked}"
                )));
                profile = profile.showing(charted);
            }
        }
        let profile = self.filters.apply(profile, needs, &mut warnings)?;
        Ok((profile, warnings))
    }
}

/// The metric that a flame chart shows, or why there is none.
fn charted_metric(profile: &Arranged) -> Result<MetricId> {
    const HAVE_ORDER: &str = "call traces, folded lines, and samples with time stamps have one";
    let (message, hint) = match profile.charted_metric() {
        _ if profile.is_comparison() => {
            ("a comparison has no order of time to chart", "draw a chart of each side")
        }
        Some(metric) => return Ok(metric),
        None if profile.recordings.iter().any(|recording| recording.lost_order) => {
            ("the order of the samples was not kept", "read them with ReadOptions::keep_order")
        }
        None if profile.recordings.len() > 1 => {
            ("not all of the inputs have the order that a flame chart needs", HAVE_ORDER)
        }
        None => ("the input has only sums, and not the order that a flame chart needs", HAVE_ORDER),
    };
    Err(Error::new(ErrorKind::Mismatch, message).with_hint(hint))
}
