//! From an arranged profile to each output.

use std::sync::{Arc, OnceLock};

use super::FlameGraph;
use super::rendered::Drawing;
use crate::color::Theme;
use crate::compare::Changes;
use crate::error::{Error, Result, Setting, Warning, phrase};
use crate::label::{Content, LabeledTree, PackageColors};
use crate::names::printable;
use crate::summary::Shares;
use crate::transform::Arranged;
use crate::tree::{CallTree, Order, Widths};
use crate::write::report::{Code, Contents};
use crate::write::viewer::PackedTree;

use crate::write::{self};

use super::picture::{DEFAULT_MAX_NODES, listed_stacks};

impl FlameGraph {
    pub(super) fn draw_svg(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        if self.view.is_static {
            let (_, list) = self.picture(profile, None, warnings)?;
            return Ok(Box::new(move |out| writeln!(out, "{}", write::svg::document(list))));
        }
        let packed = OnceLock::new();
        let pack = |tree: &CallTree| _ = packed.set(PackedTree::of(tree));
        let (labeled, list) = match self.view.widths {
            // The viewer makes its panels of the one tree that has both sides.
            Some(Widths::SideBySide) if profile.is_comparison() => {
                let (_, list) = self.picture(profile.clone(), Some(&|_| {}), warnings)?;
                let budget = self.view.max_nodes.unwrap_or(DEFAULT_MAX_NODES);
                let merge = |profile: &Arranged| CallTree::merge(profile, budget, Widths::Both);
                let mut labeled = self.label(profile, merge, Some(&pack), &mut Vec::new())?;
                labeled.opens_side_by_side = true;
                (labeled, list)
            }
            _ => self.picture(profile, Some(&pack), warnings)?,
        };
        let packed = packed.into_inner().expect("the tree has been labelled");
        Ok(Box::new(move |out| write::svg::write_with_viewer(list, &labeled, &packed, out)))
    }

    #[cfg(feature = "png")]
    pub(super) fn draw_png(
        &self,
        profile: Arranged,
        warnings: &mut Vec<Warning>,
    ) -> Result<Drawing> {
        let (_, list) = self.picture(profile, None, warnings)?;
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
        let (_, list) = self.picture(profile, None, warnings)?;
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
        let mut for_more = phrase![Setting::Top, " N and ", Setting::Sort, " total"];
        for_more.rename(|setting| self.name_of(setting));
        let format = (self.table, self.screen, for_more);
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
        let labeled = self.label(profile, merge, None, &mut Vec::new())?;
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
        let shares = Vec::from_iter(profile.each_metric().map(|it| Shares::without_own_code(&it)));
        let colors = PackageColors::new(&shares, &stacks.tree, &style);
        let changes = Changes::of_metrics(&profile, &stacks, &self.checks, profile.metrics.len());
        let label = |profile: &Arranged, tree| {
            let (shares, colors, changes) = (&Shares::of(profile), colors.clone(), changes.first());
            let (detail, order) = (self.view.detail, self.view.order);
            let content = Content {
                tree: Arc::new(tree),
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
            warnings: (warnings.iter().cloned())
                .map(|it| self.filters.shareable(it.naming(|it| self.name_of(it)).message()))
                .collect(),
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
