//! From flags to the options of each stage. The flags of other tools are translated here.

use std::num::NonZeroUsize;
use std::path::Path;

use super::aliases::Aliases;
use super::args::Args;
use super::style::PALETTE_FILE;
use crate::error::{Error, ErrorKind, Result};
use crate::flame_graph::{FlameGraph, Output};
use crate::model::{Clock, Decimal, Grouping};
use crate::read::{Input, ReadOptions, side_files};
use crate::transform::{Arrangement, Generated, Leaf, Root, Start, pattern};
use crate::write::folded::Annotations;
use crate::write::report;

fn input(path: &impl AsRef<Path>) -> Input<'_> {
    let path = path.as_ref();
    if path.as_os_str() == "-" { Input::Standard } else { Input::File(path) }
}

impl Args {
    pub fn named_inputs(&self) -> impl Iterator<Item = Input<'_>> {
        self.files.iter().chain(self.aliases.report.record_file.iter().flatten()).map(input)
    }

    pub fn inputs(&self) -> Vec<Input<'_>> {
        let named = Vec::from_iter(self.named_inputs());
        if named.is_empty() { vec![Input::Standard] } else { named }
    }

    pub fn baselines(&self) -> Vec<Input<'_>> {
        self.input.baseline.iter().map(input).collect()
    }

    /// The profiles, and the files that other flags name.
    pub fn everything_read(&self) -> impl Iterator<Item = Input<'_>> {
        let others = self
            .input
            .proguard_mapping
            .iter()
            .chain(&self.input.kallsyms)
            .chain(&self.picture.nameattr);
        self.inputs()
            .into_iter()
            .chain(self.baselines())
            .chain(others.map(|path| Input::File(path)))
    }

    /// Whether some flag means nothing to any other output.
    pub fn asks_for_report(&self) -> bool {
        let report = &self.report;
        report.disassemble
            || !report.source_dir.is_empty()
            || report.source_url.is_some()
            || self.aliases.report.is_used()
    }

    /// Refuses what clap can't tell is wrong.
    pub fn check(&self) -> Result<()> {
        let invalid = |message| Error::new(ErrorKind::InvalidOption, message);
        if self.aliases.report.record_file.as_ref().is_some_and(Vec::is_empty) {
            return Err(invalid("-i needs the name of an input")
                .with_hint("inferno's -i is --inverted here"));
        }
        let is_standard =
            |inputs: Vec<Input>| inputs.iter().any(|input| matches!(input, Input::Standard));
        if is_standard(self.inputs()) && is_standard(self.baselines()) {
            return Err(invalid("standard input can't be both the profile and its baseline"));
        }
        Ok(())
    }

    pub fn read_options(&self, output: Output) -> Result<ReadOptions> {
        let is_report = output == Output::Html && !self.info;
        let keeps_order = self.picture.flamechart && output.can_be_chart()
            || is_report && self.input.baseline.is_empty();
        let Aliases { perf, art, .. } = &self.aliases;
        let metrics = [
            self.input.metric.as_deref(),
            perf.event_filter.as_deref(),
            art.use_size.then_some("alloc_bytes"),
        ];
        Ok(ReadOptions {
            format: self.input.format,
            metric: first(metrics).map(str::to_owned),
            states: self.selection.state.clone(),
            clock: Clock { keeps_order, window: self.selection.time.clone() },
            needs_time_stamps: !self.picture.flamechart,
            object: self.selection.object.clone(),
            class: self.input.class.clone(),
            keeps_unnamed_apart: output.has_table(),
            disassembles: self.report.disassemble && is_report,
            binary_filter: self.report.binary_filter.clone(),
            factor: self.input.factor,
            strict: self.input.strict,
            raw_names: self.grouping.raw_names,
            addresses: perf.addrs,
            jobs: self.input.jobs,
            symfs: self.input.symfs.clone(),
            kallsyms: self.input.kallsyms.as_deref().map(side_files::kernel_symbols).transpose()?,
            art_frames: self.input.show_art_frames,
            progress: Default::default(),
        })
    }

    pub fn flame_graph(&self) -> Result<FlameGraph> {
        Ok(FlameGraph {
            arrangement: self.arrangement()?,
            reversed: self.grouping.reverse || self.aliases.art.reverse_stack,
            max_nodes: self.picture.max_nodes.map(NonZeroUsize::get),
            is_chart: self.picture.flamechart,
            widths: self.comparison.widths.unwrap_or_default(),
            total: self.total()?,
            style: self.style()?,
            palette_file: self.picture.cp.then(|| PALETTE_FILE.into()),
            annotations: self.annotations(),
            report: self.report_options(),
            interactive: !self.picture.is_static,
            #[cfg(feature = "png")]
            scale: self.picture.scale,
        })
    }

    /// As in flamegraph.pl, it is given in the units of the input.
    fn total(&self) -> Result<Option<Decimal>> {
        let (Some(total), Some(factor)) = (self.picture.total, self.input.factor) else {
            return Ok(self.picture.total);
        };
        let message = "--total times --factor has more than 38 digits";
        total.times(factor).map(Some).ok_or_else(|| Error::new(ErrorKind::InvalidOption, message))
    }

    fn report_options(&self) -> report::Options {
        let report = &self.report;
        report::Options {
            source_folders: [&report.source_dir[..], &self.aliases.report.source_dirs].concat(),
            source_url: report.source_url.clone(),
            least_function_share: report.min_func_percent.unwrap_or(0.0) / 100.0,
            least_chain_share: report.min_callchain_percent.unwrap_or(0.0) / 100.0,
        }
    }

    fn annotations(&self) -> Annotations {
        let perf = &self.aliases.perf;
        Annotations { kernel: perf.kernel || perf.all, jit: perf.jit || perf.all }
    }

    fn arrangement(&self) -> Result<Arrangement> {
        let (selection, grouping) = (&self.selection, &self.grouping);
        let Aliases { perf, java, art, .. } = &self.aliases;
        let leaves = [
            grouping.leaf,
            art.type_only.then_some(Leaf::Type),
            art.thread_only.then_some(Leaf::Thread),
            art.ignore_type.then_some(Leaf::None),
        ];
        let roots = [
            grouping.root,
            java.discard_thread.then_some(Root::None),
            java.include_tid.then_some(Root::Thread),
            perf.tid.then_some(Root::Tid),
            perf.pid.then_some(Root::Pid),
        ];
        Ok(Arrangement {
            defers_defaults: false,
            normalize: self.comparison.normalize,
            mappings: self
                .input
                .proguard_mapping
                .iter()
                .map(|path| side_files::mapping(path))
                .collect::<Result<_>>()?,
            generated: if grouping.raw_names || perf.addrs {
                Generated::Keep
            } else {
                Generated::Unify
            },
            strip_hex: self.comparison.strip_hex,
            renames: grouping.rename.clone(),
            processes: selection.process.clone(),
            threads: selection.thread.clone(),
            focus: selection.focus.clone(),
            ignore: selection.ignore.clone(),
            hide: selection.hide.clone(),
            start: self.start()?,
            collapse_recursion: grouping.collapse_recursion,
            depth: selection
                .depth
                .or(art.depth_limit.and_then(NonZeroUsize::new))
                .map(NonZeroUsize::get),
            leaf: first(leaves).unwrap_or_default(),
            grouping: grouping.by.or(java.discard_lineno.then_some(Grouping::Function)),
            shorten_packages: grouping.shorten_packages || java.shorten_pkgs,
            mask_digits: grouping.mask_digits,
            threads_by_name: grouping.aggregate_by_thread_name,
            root: first(roots).unwrap_or_default(),
        })
    }

    fn start(&self) -> Result<Option<Start>> {
        let bases =
            Vec::from_iter(self.aliases.picture.base.iter().map(|name| regex::escape(name)));
        Ok(match bases.is_empty() {
            true => self.selection.from.clone().map(Start::Outermost),
            false => Some(Start::Innermost(pattern::compile(&format!("^({})$", bases.join("|")))?)),
        })
    }
}

/// The first of several ways to say one thing that was used.
fn first<T>(ways: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    ways.into_iter().flatten().next()
}
