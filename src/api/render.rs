//! The stages from a profile to each output, joined up.

use std::iter::repeat_n;

use super::looks::read_palette_map;
use super::rendered::Drawing;
use super::{FlameGraph, Output, Rendered};
use crate::color::Theme;
use crate::compare::Changes;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::layout::{Content, Paints, Scene, Style};
#[cfg(feature = "png")]
use crate::limits::PNG_SCALES;
use crate::model::{MetricId, Needs, Profile, Weight};
use crate::names::{printable, url};
use crate::parallel;
use crate::summary::{Shares, StackTree};
use crate::transform::{self, Arranged};
use crate::tree::{CallTree, Symbols, Widths};
use crate::write::report::{Code, Contents};
use crate::write::svg::Interactivity;
use crate::write::{self, file};

/// How many nodes an interactive picture holds unless told otherwise.
const DEFAULT_MAX_NODES: usize = 100_000;

/// A chart can have a call for each frame of each sample, which is far more than it has pixels.
const STATIC_CHART_NODES: usize = 300_000;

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
        if !PNG_SCALES.contains(&self.scale) {
            let message =
                format!("the scale must be {} to {}", PNG_SCALES.start(), PNG_SCALES.end());
            return Err(Error::invalid_option(message));
        }
        let shares = [self.report.least_function_share, self.report.least_chain_share];
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(Error::invalid_option("a share must be 0 to 1"));
        }
        if self.style.zoom.is_some() && (self.is_chart || self.widths == Some(Widths::SideBySide)) {
            let error =
                Error::invalid_option("--zoom cannot enlarge a frame of a chart or of two panels");
            return Err(error
                .with_hint("--time narrows a chart, and --from starts both panels at a function"));
        }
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
        let is_export = |output: &&Output| matches!(output, Output::Folded | Output::Pprof);
        if let Some(output) = outputs.iter().find(is_export).filter(|_| self.reversed) {
            let message = format!(
                "--reverse cannot be written as {}, whose readers would take the outermost frames for the running code",
                output.name()
            );
            return Err(Error::invalid_option(message)
                .with_hint("export without it, and pass it when you draw the export"));
        }
        let profile = profile.into();
        let (graph, _) = self.checked(&profile)?;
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
                rendered.push((index, Rendered { drawing, warnings }));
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
            chart: needs.chart && self.is_chart,
            callers_of_focus: needs.callers_of_focus && self.reversed,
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
        let profile = self.arrangement.apply(profile, needs, &mut warnings)?;
        Ok((profile, warnings))
    }

    pub(super) fn draw_svg(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let interactivity = if self.interactive && self.widths != Some(Widths::SideBySide) {
            Interactivity::Interactive
        } else {
            Interactivity::Static
        };
        let scene = self.picture(profile, interactivity, warnings)?;
        Ok(Box::new(move |out| write::svg::write(scene, interactivity, out)))
    }

    #[cfg(feature = "png")]
    pub(super) fn draw_png(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let scene = self.picture(profile, Interactivity::Static, warnings)?;
        warnings.extend(write::fonts::lacking(&scene));
        let bytes = write::png::render(scene, self.scale)?;
        Ok(Box::new(move |out| out.write_all(&bytes)))
    }

    #[cfg(feature = "pdf")]
    pub(super) fn draw_pdf(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let scene = self.picture(profile, Interactivity::Static, warnings)?;
        warnings.extend(write::fonts::lacking(&scene));
        let bytes = write::pdf::render(&scene)?;
        Ok(Box::new(move |out| out.write_all(&bytes)))
    }

    pub(super) fn draw_folded(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let annotations = self.annotations;
        Ok(Box::new(move |out| write::folded::write(&profile, annotations, out)))
    }

    pub(super) fn draw_pprof(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let columns = write::pprof::columns(&profile, warnings)?;
        Ok(Box::new(move |out| write::pprof::write(&profile, &columns, out)))
    }

    pub(super) fn draw_table(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let (profile, stacks, _) = listed_stacks(profile);
        let measure = self.style.measure(profile.metric());
        let format = (self.listing, self.screen);
        let changes = Changes::of(&profile, &stacks, &self.checks);
        Ok(Box::new(move |out| {
            write::text::table::write(&profile, &stacks, changes.as_ref(), &measure, format, out)
        }))
    }

    pub(super) fn draw_tree(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        // Nothing that shapes a page applies, and so none of a picture's warnings does.
        let graph = Self {
            is_chart: false,
            widths: self.widths.filter(|&widths| widths != Widths::SideBySide),
            style: Style { max_height: None, ..self.style.clone() },
            spares_palette_file: true,
            ..self.clone()
        };
        let scene = graph.picture(profile, Interactivity::Static, &mut Vec::new())?;
        let (top, screen) = (self.listing.top, self.screen);
        Ok(Box::new(move |out| write::text::tree::write(&scene, top, screen, out)))
    }

    pub(super) fn draw_json(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let budget = self.max_nodes.unwrap_or(usize::MAX);
        let tree = CallTree::merge(&self.turned(profile.clone())?, budget, Widths::After);
        let (profile, stacks, _) = listed_stacks(profile);
        let (changes, listing) = (Changes::of(&profile, &stacks, &self.checks), self.listing);
        let is_reversed = self.reversed;
        Ok(Box::new(move |out| {
            write::json::write(
                &profile,
                &stacks,
                changes.as_ref(),
                &tree,
                is_reversed,
                listing,
                out,
            )
        }))
    }

    pub(super) fn draw_markdown(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let (profile, stacks, _) = listed_stacks(profile);
        let (title, measure) =
            (self.style.title_of(&profile, false), self.style.measure(profile.metric()));
        let (changes, listing) = (Changes::of(&profile, &stacks, &self.checks), self.listing);
        Ok(Box::new(move |out| {
            write::markdown::write(
                &profile,
                &stacks,
                changes.as_ref(),
                (&title, &measure),
                listing,
                out,
            )
        }))
    }

    pub(super) fn draw_report(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        warnings.extend(self.use_total(&profile, |_| Err("a report shows whatever is selected")));
        let (profile, stacks, symbols) = listed_stacks(profile);
        let code = Code::find(&profile, &stacks.tree, &self.report.source_folders);
        warnings.extend(code.warning(&stacks.tree));

        // A report has many pictures, and none is a figure.
        let mut style = Style {
            callouts: Vec::new(),
            marks: Vec::new(),
            zoom: None,
            zoomed_bar: None,
            max_height: None,
            ..self.style()?
        };
        style.title.get_or_insert_with(|| report_title(&profile));
        style.theme = style.theme.or(style.background.mode().is_none().then_some(Theme::Auto));
        let shares = Vec::from_iter(profile.each_metric().map(|profile| Shares::of(&profile)));
        let paints = Paints::new(&shares, &stacks.tree, &style);
        let changes = Changes::of_metrics(&profile, &stacks, &self.checks, profile.metrics.len());
        let lay_out = |profile: &Arranged, tree| {
            let (shares, paints) = (&Shares::of(profile), paints.clone());
            self.lay_out(
                Content {
                    tree,
                    shares,
                    paints,
                    profile,
                    changes: changes.first(),
                    reversed: false,
                },
                style.clone(),
            )
        };
        let chart = profile.charted_metric().map(|metric| {
            let (profile, budget) =
                (profile.showing(metric), self.max_nodes.unwrap_or(DEFAULT_MAX_NODES));
            lay_out(&profile, CallTree::chart(&profile, &symbols, budget))
        });
        let contents = Contents {
            chart: chart.transpose()?,
            scene: lay_out(&profile, stacks.tree.clone())?,
            widths: self.widths_of(&profile),
            profile,
            stacks,
            warnings: warnings.iter().map(|it| self.arrangement.shareable(it.message())).collect(),
            code,
            options: self.report.clone(),
            is_reversed: self.reversed,
            opens_at_chart: self.is_chart,
            changes,
        };
        Ok(Box::new(move |out| write::report::write(&contents, out)))
    }

    pub(super) fn picture(
        &self,
        profile: Arranged,
        interactivity: Interactivity,
        warnings: &mut Vec<Warning>,
    ) -> Result<Scene> {
        let upright_shares = self.reversed.then(|| Shares::of(&profile));
        let changes = profile.is_comparison().then(|| listed_stacks(profile.clone()));
        let changes =
            changes.and_then(|(profile, stacks, _)| Changes::of(&profile, &stacks, &self.checks));
        let profile = &self.turned(profile)?;
        // The budget bounds hidden data, of which a static picture has none.
        let budget = match interactivity {
            Interactivity::Interactive => DEFAULT_MAX_NODES,
            Interactivity::Static if self.is_chart => STATIC_CHART_NODES,
            Interactivity::Static => usize::MAX,
        };
        let budget = self.max_nodes.unwrap_or(budget);
        let build = || match self.is_chart {
            true => CallTree::chart(profile, &Symbols::new(profile), budget),
            false => CallTree::merge(profile, budget, self.widths_of(profile)),
        };
        let (mut tree, shares) = match upright_shares {
            Some(shares) => (build(), shares),
            None => parallel::join(profile.metric().rows().len(), build, || Shares::of(profile)),
        };
        warnings.extend(self.use_total(profile, |weight| tree.widen(weight)));
        let (style, shares) = (self.style()?, [shares]);
        let paints = Paints::new(&shares, &tree, &style);
        let scene = self.lay_out(
            Content {
                tree,
                shares: &shares[0],
                paints,
                profile,
                changes: changes.as_ref(),
                reversed: self.reversed,
            },
            style,
        )?;
        if let Some(pattern) = &scene.style.highlight
            && !scene.looks.iter().any(|look| look.highlighted)
        {
            warnings.push(Warning::advice(format!("no frame matches --highlight {pattern}")));
        }
        if self.widths == Some(Widths::SideBySide) && !profile.is_comparison() {
            warnings.push(
                Warning::advice("--side-by-side has no baseline to draw")
                    .with_hint("name one with --baseline"),
            );
        }
        for flag in &scene.unmatched {
            let message = format!("no frame matches {flag}");
            if self.is_strict {
                return Err(Error::new(ErrorKind::NoSamples, message));
            }
            warnings.push(Warning::advice(message));
        }
        if scene.is_bare() {
            let warning = Warning::advice("every frame is too narrow to draw");
            warnings.push(warning.with_hint("lower --minwidth or --total"));
        }
        Ok(scene)
    }

    /// An input that is a comparison by itself keeps the widths that flamegraph.pl gives it.
    fn widths_of(&self, profile: &Arranged) -> Widths {
        let has_baseline = profile.recordings.iter().any(|recording| recording.is_baseline);
        self.widths.unwrap_or(if has_baseline { Widths::Both } else { Widths::After })
    }

    fn turned(&self, profile: Arranged) -> Result<Arranged> {
        if self.reversed { transform::reverse(profile) } else { Ok(profile) }
    }

    /// Gives `widen` any weight that the whole width is to have, and warns if it says why not.
    fn use_total(
        &self,
        profile: &Arranged,
        widen: impl FnOnce(Weight) -> Result<(), &'static str>,
    ) -> Option<Warning> {
        let total = self.total?;
        let weight = profile.metric().nearest_weight(total).ok_or("it has too many digits");
        let reason = weight.and_then(widen).err()?;
        Some(Warning::advice(format!("--total {total} is ignored: {reason}")))
    }

    /// The style, with any palette map as it is now.
    fn style(&self) -> Result<Style> {
        let palette_map = self.palette_file.as_deref().map(read_palette_map).transpose()?;
        Ok(Style { palette_map, ..self.style.clone() })
    }

    /// Makes a scene, and keeps any palette map up to date.
    fn lay_out(&self, content: Content, style: Style) -> Result<Scene> {
        let scene = Scene::new(content, style)?;
        if let (Some(map), Some(path)) = (&scene.palette_map, &self.palette_file)
            && !self.spares_palette_file
        {
            file::replace(path, |out| map.write(out))?;
        }
        Ok(scene)
    }
}

/// The stacks as a table of functions lists them.
pub(super) fn listed_stacks(profile: Arranged) -> (Arranged, StackTree, Symbols) {
    let profile = transform::qualify_levels(profile);
    let symbols = Symbols::new(&profile);
    let stacks = StackTree::of(&profile, &symbols);
    (profile, stacks, symbols)
}

/// The file's name if there is one input, without the folders that whoever gets the report lacks.
fn report_title(profile: &Arranged) -> String {
    match &Vec::from_iter(profile.recordings.iter().filter(|recording| !recording.is_baseline))[..]
    {
        [only] => printable(only.file_name()).into_owned(),
        _ => "Profile".to_owned(),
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
