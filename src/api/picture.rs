//! The stages that all pictures share: the tree, its labels and its layout.

use std::sync::Arc;

use super::FlameGraph;
use crate::color::PaletteMap;
use crate::compare::Changes;
use crate::error::{Error, ErrorKind, Result, Setting, Warning, WarningKind, phrase};
use crate::label::{Content, LabeledTree, PackageColors, Style};
use crate::layout::{self, DrawList};
use crate::model::Weight;
use crate::parallel;
use crate::read::side_files;
use crate::summary::{Shares, StackTree};
use crate::transform::{self, Arranged};
use crate::tree::{CallTree, Symbols, Widths};

use crate::write::file;

/// How many nodes an interactive picture holds unless told otherwise.
pub(super) const DEFAULT_MAX_NODES: usize = 100_000;

/// A chart can have a call for each frame of each sample, which is far more than it has pixels.
const STATIC_CHART_NODES: usize = 300_000;

/// Packs a tree for the viewer, while another thread labels it. A static picture has none.
type Packer<'a> = Option<&'a (dyn Fn(&CallTree) + Sync)>;

impl FlameGraph {
    pub(super) fn picture(
        &self,
        profile: Arranged,
        pack: Packer,
        warnings: &mut Vec<Warning>,
    ) -> Result<(LabeledTree, DrawList)> {
        if self.view.widths == Some(Widths::SideBySide) && !profile.is_comparison() {
            let warning = Warning::advice(phrase![Setting::SideBySide, " has no baseline to draw"]);
            warnings.push(warning.with_hint(phrase!["name one with ", Setting::Baseline]));
        }
        // The budget bounds hidden data, of which a static picture has none.
        let budget = self.view.max_nodes.unwrap_or(match pack.is_some() {
            true => DEFAULT_MAX_NODES,
            false if self.view.is_chart => STATIC_CHART_NODES,
            false => usize::MAX,
        });
        let build = |profile: &Arranged| match self.view.is_chart {
            true => CallTree::chart(profile, &Symbols::new(profile), budget),
            false => CallTree::merge(profile, budget, self.widths_of(profile)),
        };
        let labeled = self.label(profile, build, pack, warnings)?;
        let list = layout::lay_out(&labeled)?;
        self.update_palette_file(&labeled)?;
        if let Some(pattern) = &labeled.style.highlight
            && !labeled.frame_styles.iter().any(|it| it.highlighted)
        {
            let message = phrase!["no frame matches ", Setting::Highlight, " {pattern}"];
            warnings.push(Warning::of_kind(WarningKind::NoMatch, message));
        }
        for option in &labeled.unmatched {
            let message = phrase!["no frame matches ", option.clone()];
            if self.is_strict {
                return Err(Error::new(ErrorKind::NoSamples, message));
            }
            warnings.push(Warning::of_kind(WarningKind::NoMatch, message));
        }
        if list.rectangles.len() == 1 && labeled.tree.nodes.len() > 1 {
            let warning = Warning::advice("every frame is too narrow to draw");
            warnings.push(warning.with_hint(phrase![
                "lower ",
                Setting::MinWidth,
                " or ",
                Setting::Total
            ]));
        }
        Ok((labeled, list))
    }

    /// Gives the tree that `build` makes its names, colours and captions.
    pub(super) fn label(
        &self,
        profile: Arranged,
        build: impl FnOnce(&Arranged) -> CallTree,
        pack: Packer,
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
        let (style, tree) = (self.style()?, Arc::new(tree));
        let label = || {
            let content = Content {
                colors: PackageColors::new(std::slice::from_ref(&shares), &tree, &style),
                tree: Arc::clone(&tree),
                shares: &shares,
                profile,
                changes: changes.as_ref(),
                reversed,
                detail: self.view.detail,
                order: self.view.order,
                is_for_viewer: false,
            };
            LabeledTree::new(content, style)
        };
        Ok(match pack {
            Some(pack) => parallel::join(tree.nodes.len(), label, || pack(&tree)).0,
            None => label(),
        })
    }

    /// An input that is a comparison by itself keeps the widths that flamegraph.pl gives it.
    pub(super) fn widths_of(&self, profile: &Arranged) -> Widths {
        let has_baseline = profile.recordings.iter().any(|recording| recording.is_baseline);
        self.view.widths.unwrap_or(if has_baseline { Widths::Both } else { Widths::After })
    }

    pub(super) fn turned(&self, profile: Arranged) -> Result<Arranged> {
        if self.view.is_reversed { transform::reverse(profile) } else { Ok(profile) }
    }

    /// Gives `widen` any weight that the whole width is to have, and warns if it says why not.
    pub(super) fn use_total(
        &self,
        profile: &Arranged,
        widen: impl FnOnce(Weight) -> Result<(), &'static str>,
    ) -> Option<Warning> {
        let total = self.view.total?.0;
        let weight = profile.metric().nearest_weight(total).ok_or("it has too many digits");
        let reason = weight.and_then(widen).err()?;
        Some(Warning::advice(phrase![Setting::Total, " {total} is ignored: {reason}"]))
    }

    /// The style as labelling takes it, with any palette map as it is now.
    pub(super) fn style(&self) -> Result<Style> {
        Ok(Style { palette_map: self.palette_map()?, ..self.style.printable() })
    }

    /// A file that doesn't exist yet is an empty map.
    pub(super) fn palette_map(&self) -> Result<Option<PaletteMap>> {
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

    pub(super) fn update_palette_file(&self, labeled: &LabeledTree) -> Result<()> {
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
