//! The stages from a profile to each output, joined up.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{FlameGraph, Output};
use crate::color::{Palette, Theme};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::layout::{Content, Scene, Style};
#[cfg(feature = "png")]
use crate::limits::PNG_SCALES;
use crate::model::{Profile, Weight};
use crate::names::url;
use crate::parallel;
use crate::summary::{Shares, StackTree};
use crate::transform::{self, Generated};
use crate::tree::{CallTree, Symbols};
use crate::write::report::{Code, Contents};
use crate::write::svg::Interactivity;
use crate::write::{self, file};

/// How many nodes an interactive picture holds unless told otherwise.
const DEFAULT_MAX_NODES: usize = 100_000;

/// An output that is ready, so that only writing it can still fail.
pub type Drawing = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

impl FlameGraph {
    /// Checks what can be checked without a profile.
    pub(crate) fn validate(&self) -> Result<()> {
        if let Some(template) = &self.report.source_url
            && !url::is_safe(template)
        {
            let message =
                format!("the source URL `{template}` does not start with http:, https: or file:");
            return Err(Error::new(ErrorKind::InvalidOption, message));
        }
        #[cfg(feature = "png")]
        if !PNG_SCALES.contains(&self.scale) {
            let message =
                format!("the scale must be {} to {}", PNG_SCALES.start(), PNG_SCALES.end());
            return Err(Error::new(ErrorKind::InvalidOption, message));
        }
        self.style.validate()
    }

    /// Makes an output, and returns it with all the warnings about its profile.
    pub(crate) fn render(
        &self,
        profile: Profile,
        output: Output,
    ) -> Result<(Drawing, Vec<Warning>)> {
        self.validate()?;
        let mut profile = self.arrange(profile, output)?;
        let least_share = self.report.least_function_share;
        let drawing: Drawing = match output {
            Output::Svg => {
                let interactivity = if self.interactive {
                    Interactivity::Interactive
                } else {
                    Interactivity::Static
                };
                let scene = self.picture(&mut profile, interactivity)?;
                Box::new(move |out| write::svg::write(scene, interactivity, out))
            }
            #[cfg(feature = "png")]
            Output::Png => {
                let bytes = write::png::render(
                    self.picture(&mut profile, Interactivity::Static)?,
                    self.scale,
                )?;
                Box::new(move |out| out.write_all(&bytes))
            }
            Output::Html => {
                let contents = self.report(profile)?;
                let warnings = contents.profile.warnings.clone();
                return Ok((Box::new(move |out| write::report::write(&contents, out)), warnings));
            }
            Output::Folded => {
                self.turn(&mut profile)?;
                let annotations = self.annotations;
                return Ok(from(profile, move |profile, out| {
                    write::folded::write(profile, annotations, out)
                }));
            }
            Output::Pprof => {
                self.turn(&mut profile)?;
                let scales = write::pprof::scales(&mut profile)?;
                return Ok(from(profile, move |profile, out| {
                    write::pprof::write(profile, &scales, out)
                }));
            }
            Output::Table => {
                let (stacks, _) = listed_stacks(&mut profile);
                let measure = self.style.measure(profile.metric());
                return Ok(from(profile, move |profile, out| {
                    write::table::write(profile, &stacks, &measure, least_share, out)
                }));
            }
            Output::Json => {
                let mut turned = Cow::Borrowed(&profile);
                if self.reversed {
                    transform::reverse(turned.to_mut())?;
                }
                let tree =
                    CallTree::merge(&turned, self.max_nodes.unwrap_or(usize::MAX), self.widths);
                drop(turned);
                let (stacks, _) = listed_stacks(&mut profile);
                return Ok(from(profile, move |profile, out| {
                    write::json::write(profile, &stacks, &tree, least_share, out)
                }));
            }
        };
        Ok((drawing, profile.warnings))
    }

    fn arrange(&self, mut profile: Profile, output: Output) -> Result<Profile> {
        profile.check_weights()?;
        if self.is_chart && output.can_be_chart() {
            let index = charted_metric(&profile)?;
            // A report has views for the chosen metric too.
            if index > 0 && output != Output::Html {
                let [asked, charted] = [0, index].map(|index| &profile.metrics[index].name);
                let message = format!("the chart of a trace shows {charted}, and not {asked}");
                profile.warnings.push(Warning::advice(message));
                profile.prefer_metric(index);
            }
        } else if output != Output::Html {
            profile.metrics.iter_mut().for_each(|metric| metric.moments = Vec::new());
        }
        if !output.has_all_metrics() {
            // Every change would have to move the others too.
            profile.metrics.truncate(1);
        }
        let mut arrangement = self.arrangement.clone();
        if output == Output::Folded && arrangement.generated == Generated::Unify {
            arrangement.generated = Generated::UnifyNames;
        }
        // A reversed stack has its root at the wrong end for a later reader to add it.
        arrangement.defers_defaults = output == Output::Pprof && !self.reversed;
        let mut profile = arrangement.apply(profile)?;
        if output == Output::Pprof {
            arrangement.forget_applied_defaults(&mut profile);
        }
        if self.style.palette == Palette::Chain {
            transform::mark_wakers(&mut profile);
        }
        Ok(profile)
    }

    fn turn(&self, profile: &mut Profile) -> Result<()> {
        if self.reversed { transform::reverse(profile) } else { Ok(()) }
    }

    fn picture(&self, profile: &mut Profile, interactivity: Interactivity) -> Result<Scene> {
        let upright_shares = self.reversed.then(|| Shares::of(profile));
        self.turn(profile)?;
        let lanes = if self.is_chart { transform::lanes(profile) } else { Vec::new() };
        profile.stacks.shrink();
        profile.metrics[0].shrink();
        // The budget bounds hidden data, of which a static picture has none.
        let budget =
            if interactivity == Interactivity::Static { usize::MAX } else { DEFAULT_MAX_NODES };
        let budget = self.max_nodes.unwrap_or(budget);
        let build = || match self.is_chart {
            true => CallTree::chart(profile, &Symbols::new(profile), &lanes, budget),
            false => CallTree::merge(profile, budget, self.widths),
        };
        let (mut tree, shares) = match upright_shares {
            Some(shares) => (build(), shares),
            None => parallel::join(profile.metric().rows().len(), build, || Shares::of(profile)),
        };
        self.use_total(profile, |weight| tree.widen(weight));
        let content = Content { tree, shares, profile, reversed: self.reversed };
        let scene = self.scene(content, self.style.clone())?;
        if let Some(pattern) = &scene.style.highlight
            && !scene.looks.iter().any(|look| look.highlighted)
        {
            profile
                .warnings
                .push(Warning::advice(format!("no frame matches --highlight {pattern}")));
        }
        if scene.is_bare() {
            let warning = Warning::advice("every frame is too narrow to draw");
            profile.warnings.push(warning.with_hint("lower --minwidth or --total"));
        }
        Ok(scene)
    }

    /// Gives `widen` any weight that the whole width is to have, and warns if it says why not.
    fn use_total(
        &self,
        profile: &mut Profile,
        widen: impl FnOnce(Weight) -> Result<(), &'static str>,
    ) {
        let Some(total) = self.total else { return };
        let weight = profile.metric().nearest_weight(total).ok_or("it has too many digits");
        if let Err(reason) = weight.and_then(widen) {
            profile.warnings.push(Warning::advice(format!("--total {total} is ignored: {reason}")));
        }
    }

    fn scene(&self, content: Content, style: Style) -> Result<Scene> {
        let scene = Scene::new(content, style);
        if let (Some(map), Some(path)) = (&scene.style.palette_map, &self.palette_file) {
            file::replace(path, |out| map.write(out))?;
        }
        Ok(scene)
    }

    fn report(&self, mut profile: Profile) -> Result<Contents> {
        self.use_total(&mut profile, |_| Err("a report shows whatever is selected"));
        let lanes = transform::lanes(&mut profile);
        let (stacks, symbols) = listed_stacks(&mut profile);
        let code = Code::find(&mut profile, &stacks.tree, &self.report.source_folders);
        let scene = |profile: &Profile, tree, style| {
            let shares = Shares::of(profile);
            self.scene(Content { tree, shares, profile, reversed: false }, style)
        };
        let mut style = self.style.clone();
        style.title.get_or_insert_with(|| report_title(&profile));
        style.theme = style.theme.or(style.background.mode().is_none().then_some(Theme::Auto));
        let chart = profile.charted_metric().map(|index| {
            profile.metrics.swap(0, index);
            let budget = self.max_nodes.unwrap_or(DEFAULT_MAX_NODES);
            let tree = CallTree::chart(&profile, &symbols, &lanes, budget);
            let chart = scene(&profile, tree, style.clone());
            profile.metrics.swap(0, index);
            chart
        });
        Ok(Contents {
            chart: chart.transpose()?,
            scene: scene(&profile, stacks.tree.clone(), style)?,
            profile,
            stacks,
            lanes,
            code,
            options: self.report.clone(),
            is_reversed: self.reversed,
            opens_at_chart: self.is_chart,
            widths: self.widths,
        })
    }
}

/// The stacks as a table of functions lists them.
fn listed_stacks(profile: &mut Profile) -> (StackTree, Symbols) {
    transform::qualify_levels(profile);
    let symbols = Symbols::new(profile);
    (StackTree::of(profile, &symbols), symbols)
}

/// The file's name if there is one input, without the folders that whoever gets the report lacks.
fn report_title(profile: &Profile) -> String {
    match &Vec::from_iter(profile.recordings.iter().filter(|recording| !recording.is_baseline))[..]
    {
        [only] => only.file_name().to_owned(),
        _ => "Profile".to_owned(),
    }
}

/// An output that is written from the profile itself.
fn from(
    mut profile: Profile,
    write: impl FnOnce(&Profile, &mut dyn Write) -> io::Result<()> + 'static,
) -> (Drawing, Vec<Warning>) {
    let warnings = std::mem::take(&mut profile.warnings);
    (Box::new(move |out| write(&profile, out)), warnings)
}

/// The index of the metric that a flame chart shows, or why there is none.
fn charted_metric(profile: &Profile) -> Result<usize> {
    const HAVE_ORDER: &str = "call traces, folded lines, and samples with time stamps have one";
    let (message, hint) = match profile.charted_metric() {
        _ if profile.is_comparison() => {
            ("a comparison has no order of time to chart", "draw a chart of each side")
        }
        Some(index) => return Ok(index),
        None if !profile.clock.keeps_order => {
            ("the order of the samples was not kept", "read them with ReadOptions::keep_order")
        }
        None if profile.recordings.len() > 1 => {
            ("not all of the inputs have the order that a flame chart needs", HAVE_ORDER)
        }
        None => ("the input has only sums, and not the order that a flame chart needs", HAVE_ORDER),
    };
    Err(Error::new(ErrorKind::Mismatch, message).with_hint(hint))
}
