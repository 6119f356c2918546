//! From an arranged profile to each output.

use super::FlameGraph;
use super::rendered::Drawing;
use crate::color::Theme;
use crate::compare::Changes;
use crate::error::{Error, Result, Warning};
use crate::label::{Content, LabeledTree, PackageColors};
use crate::names::printable;
use crate::summary::Shares;
use crate::transform::Arranged;
use crate::tree::{CallTree, Order, Widths};
use crate::write::report::{Code, Contents};

use crate::write::{self};

use super::picture::{DEFAULT_MAX_NODES, listed_stacks};

impl FlameGraph {
    pub(super) fn draw_svg(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let has_viewer = !self.view.is_static;
        let for_panels = (has_viewer && self.view.widths == Some(Widths::SideBySide))
            .then(|| profile.clone())
            .filter(|profile| profile.is_comparison());
        let (mut labeled, list) = self.picture(profile, has_viewer, warnings)?;
        // The viewer makes its panels of the one tree that has both sides.
        if let Some(profile) = for_panels {
            let budget = self.view.max_nodes.unwrap_or(DEFAULT_MAX_NODES);
            let merge = |profile: &Arranged| CallTree::merge(profile, budget, Widths::Both);
            labeled = self.label(profile, merge, &mut Vec::new())?;
            labeled.opens_side_by_side = true;
        }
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
}

/// The file's name if there is one input, without the folders that whoever gets the report lacks.
fn report_title(profile: &Arranged) -> String {
    match &Vec::from_iter(profile.recordings.iter().filter(|recording| !recording.is_baseline))[..]
    {
        [only] => printable(only.file_name()).into_owned(),
        _ => "Profile".to_owned(),
    }
}
