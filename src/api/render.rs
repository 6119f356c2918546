//! The stages from a profile to each output, joined up.

use std::iter::repeat_n;

use super::rendered::Drawing;
use super::{FlameGraph, Output, Rendered};
use crate::color::{Palette, PaletteMap, Theme};
use crate::compare::Changes;
use crate::error::{Error, ErrorKind, Result, Warning, WarningKind};
use crate::label::{Content, LabeledTree, PackageColors, Style};
use crate::layout::{self, DrawList};
#[cfg(feature = "png")]
use crate::limits::PNG_SCALES;
use crate::model::{MetricId, Needs, Profile, Weight};
use crate::names::{printable, url};
use crate::parallel;
use crate::read::side_files;
use crate::summary::{Shares, StackTree};
use crate::transform::{self, Arranged};
use crate::tree::{CallTree, Order, Symbols, Widths};
use crate::write::report::{Code, Contents};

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
            let error =
                Error::invalid_option("--zoom cannot enlarge a frame of a chart or of two panels");
            return Err(error
                .with_hint("--time narrows a chart, and --from starts both panels at a function"));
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
            let message = format!(
                "--reverse cannot be written as {}, whose readers would take the outermost frames for the running code",
                output.name()
            );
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

    pub(super) fn draw_svg(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let has_viewer = !self.view.is_static && self.view.widths != Some(Widths::SideBySide);
        let (labeled, list) = self.picture(profile, has_viewer, warnings)?;
        Ok(Box::new(move |out| match has_viewer {
            true => write::svg::write_with_viewer(list, &labeled, out),
            false => writeln!(out, "{}", write::svg::document(list)),
        }))
    }

    #[cfg(feature = "png")]
    pub(super) fn draw_png(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let (_, list) = self.picture(profile, false, warnings)?;
        warnings.extend(write::fonts::lacking(&list));
        let bytes = write::png::render(list, self.style.scale)?;
        Ok(Box::new(move |out| out.write_all(&bytes)))
    }

    #[cfg(feature = "pdf")]
    pub(super) fn draw_pdf(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let (_, list) = self.picture(profile, false, warnings)?;
        warnings.extend(write::fonts::lacking(&list));
        let bytes = write::pdf::render(&list)?;
        Ok(Box::new(move |out| out.write_all(&bytes)))
    }

    pub(super) fn draw_folded(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let annotations = self.folded;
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

    pub(super) fn draw_speedscope(
        &self,
        profile: Arranged,
        _: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        if profile.is_comparison() {
            let error = Error::invalid_option("speedscope's format cannot hold a comparison");
            return Err(error.with_hint("export each side by itself, or export pprof"));
        }
        Ok(Box::new(move |out| write::speedscope::write(&profile, out)))
    }

    pub(super) fn draw_table(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let (profile, stacks, _) = listed_stacks(profile);
        let measure = self.style.measure(profile.metric());
        let format = (self.table, self.screen);
        let changes = Changes::of(&profile, &stacks, &self.checks);
        Ok(Box::new(move |out| {
            write::text::table::write(&profile, &stacks, changes.as_ref(), &measure, format, out)
        }))
    }

    pub(super) fn draw_tree(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let widths = Some(self.widths_of(&profile)).filter(|&it| it != Widths::SideBySide);
        let merge = |it: &Arranged| {
            CallTree::merge(
                it,
                self.view.max_nodes.unwrap_or(usize::MAX),
                widths.unwrap_or(Widths::Both),
            )
        };
        let labeled = self.label(profile, merge, &mut Vec::new())?;
        let (top, screen) = (self.table.top, self.screen);
        Ok(Box::new(move |out| write::text::tree::write(&labeled, top, screen, out)))
    }

    pub(super) fn draw_json(&self, profile: Arranged, _: &mut Vec<Warning>) -> Result<Drawing> {
        let budget = self.view.max_nodes.unwrap_or(usize::MAX);
        let tree = CallTree::merge(&self.turned(profile.clone())?, budget, Widths::After);
        let tree = if self.view.order == Order::Name {
            tree
        } else {
            tree.folded(None, self.view.order).tree
        };
        let (profile, stacks, _) = listed_stacks(profile);
        let (changes, listing) = (Changes::of(&profile, &stacks, &self.checks), self.table);
        let is_reversed = self.view.is_reversed;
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
        let (changes, listing) = (Changes::of(&profile, &stacks, &self.checks), self.table);
        let subtitle = self.style.subtitle.clone();
        Ok(Box::new(move |out| {
            write::markdown::write(
                &profile,
                &stacks,
                changes.as_ref(),
                ([&title, &subtitle], &measure),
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

        let mut style = self.style()?.without_zoom();
        style.title.get_or_insert_with(|| report_title(&profile));
        style.theme = style.theme.or(style.background.mode().is_none().then_some(Theme::Auto));
        let shares = Vec::from_iter(profile.each_metric().map(|profile| Shares::of(&profile)));
        let colors = PackageColors::new(&shares, &stacks.tree, &style);
        let changes = Changes::of_metrics(&profile, &stacks, &self.checks, profile.metrics.len());
        let label = |profile: &Arranged, tree| {
            let (shares, colors, changes) = (&Shares::of(profile), colors.clone(), changes.first());
            let (detail, order) = (self.view.detail, self.view.order);
            let content = Content {
                tree,
                shares,
                colors,
                profile,
                changes,
                reversed: false,
                detail,
                order,
                is_for_viewer: true,
            };
            let labeled = LabeledTree::new(content, style.clone());
            self.update_palette_file(&labeled).map(|()| labeled)
        };
        let chart = profile.charted_metric().map(|metric| {
            let (profile, budget) =
                (profile.showing(metric), self.view.max_nodes.unwrap_or(DEFAULT_MAX_NODES));
            label(&profile, CallTree::chart(&profile, &symbols, budget))
        });
        let contents = Contents {
            chart: chart.transpose()?,
            labeled: label(&profile, stacks.tree.clone())?,
            widths: self.widths_of(&profile),
            profile,
            stacks,
            warnings: warnings.iter().map(|it| self.filters.shareable(it.message())).collect(),
            code,
            options: self.report.clone(),
            least_function_share: self.table.least_share,
            is_reversed: self.view.is_reversed,
            opens_at_chart: self.view.is_chart,
            changes,
        };
        Ok(Box::new(move |out| write::report::write(&contents, out)))
    }

    pub(super) fn picture(
        &self,
        profile: Arranged,
        has_viewer: bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<(LabeledTree, DrawList)> {
        if self.view.widths == Some(Widths::SideBySide) && !profile.is_comparison() {
            let warning = Warning::advice("--side-by-side has no baseline to draw");
            warnings.push(warning.with_hint("name one with --baseline"));
        }
        // The budget bounds hidden data, of which a static picture has none.
        let budget = self.view.max_nodes.unwrap_or(match has_viewer {
            true => DEFAULT_MAX_NODES,
            false if self.view.is_chart => STATIC_CHART_NODES,
            false => usize::MAX,
        });
        let build = |profile: &Arranged| match self.view.is_chart {
            true => CallTree::chart(profile, &Symbols::new(profile), budget),
            false => CallTree::merge(profile, budget, self.widths_of(profile)),
        };
        let labeled = self.label(profile, build, warnings)?;
        let list = layout::lay_out(&labeled)?;
        self.update_palette_file(&labeled)?;
        if let Some(pattern) = &labeled.style.highlight
            && !labeled.frame_styles.iter().any(|it| it.highlighted)
        {
            let message = format!("no frame matches --highlight {pattern}");
            warnings.push(Warning::of_kind(WarningKind::NoMatch, message));
        }
        for flag in &labeled.unmatched {
            let message = format!("no frame matches {flag}");
            if self.is_strict {
                return Err(Error::new(ErrorKind::NoSamples, message));
            }
            warnings.push(Warning::of_kind(WarningKind::NoMatch, message));
        }
        if list.rectangles.len() == 1 && labeled.tree.nodes.len() > 1 {
            let warning = Warning::advice("every frame is too narrow to draw");
            warnings.push(warning.with_hint("lower --minwidth or --total"));
        }
        Ok((labeled, list))
    }

    /// Gives the tree that `build` makes its names, colours and captions.
    fn label(
        &self,
        profile: Arranged,
        build: impl FnOnce(&Arranged) -> CallTree,
        warnings: &mut Vec<Warning>,
    ) -> Result<LabeledTree> {
        let reversed = self.view.is_reversed;
        let upright_shares = reversed.then(|| Shares::of(&profile));
        let changes = profile.is_comparison().then(|| listed_stacks(profile.clone()));
        let changes =
            changes.and_then(|(profile, stacks, _)| Changes::of(&profile, &stacks, &self.checks));
        let profile = &self.turned(profile)?;
        let (mut tree, shares) = match upright_shares {
            Some(shares) => (build(profile), shares),
            None => parallel::join(
                profile.metric().rows().len(),
                || build(profile),
                || Shares::of(profile),
            ),
        };
        warnings.extend(self.use_total(profile, |weight| tree.widen(weight)));
        let (style, shares) = (self.style()?, &shares);
        let (colors, changes) =
            (PackageColors::new(std::slice::from_ref(shares), &tree, &style), changes.as_ref());
        let (detail, order) = (self.view.detail, self.view.order);
        let content = Content {
            tree,
            shares,
            colors,
            profile,
            changes,
            reversed,
            detail,
            order,
            is_for_viewer: false,
        };
        Ok(LabeledTree::new(content, style))
    }

    /// An input that is a comparison by itself keeps the widths that flamegraph.pl gives it.
    fn widths_of(&self, profile: &Arranged) -> Widths {
        let has_baseline = profile.recordings.iter().any(|recording| recording.is_baseline);
        self.view.widths.unwrap_or(if has_baseline { Widths::Both } else { Widths::After })
    }

    fn turned(&self, profile: Arranged) -> Result<Arranged> {
        if self.view.is_reversed { transform::reverse(profile) } else { Ok(profile) }
    }

    /// Gives `widen` any weight that the whole width is to have, and warns if it says why not.
    fn use_total(
        &self,
        profile: &Arranged,
        widen: impl FnOnce(Weight) -> Result<(), &'static str>,
    ) -> Option<Warning> {
        let total = self.view.total?.0;
        let weight = profile.metric().nearest_weight(total).ok_or("it has too many digits");
        let reason = weight.and_then(widen).err()?;
        Some(Warning::advice(format!("--total {total} is ignored: {reason}")))
    }

    /// The style as labelling takes it, with any palette map as it is now.
    fn style(&self) -> Result<Style> {
        Ok(Style { palette_map: self.palette_map()?, ..self.style.printable() })
    }

    /// A file that doesn't exist yet is an empty map.
    fn palette_map(&self) -> Result<Option<PaletteMap>> {
        let Some(file) = &self.palette_file else { return Ok(None) };
        Ok(Some(match side_files::text(&file.path) {
            Err(error) if error.kind() == ErrorKind::Io(std::io::ErrorKind::NotFound) => {
                PaletteMap::default()
            }
            text => {
                PaletteMap::parse(&text?).map_err(|error| error.in_file(file.path.display()))?
            }
        }))
    }

    fn update_palette_file(&self, labeled: &LabeledTree) -> Result<()> {
        match (&labeled.palette_map, &self.palette_file) {
            (Some(map), Some(it)) if it.is_updated => file::replace(&it.path, |out| map.write(out)),
            _ => Ok(()),
        }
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
