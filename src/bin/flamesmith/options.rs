//! From flags to the options of each stage. The flags of other tools are translated here.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::aliases::Aliases;
use super::args::Args;
use super::setters::{Setters, first};
use super::values::RootChoice;
use flamesmith::{
    Amount, Detail, Error, Filters, FlameGraph, Grouping, Input, Leaf, Output, Profile,
    ReadOptions, Result, Root, Start, Widths,
};

/// The name that stands for standard input or output.
pub const STANDARD: &str = "-";

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == STANDARD
}

fn input(path: &Path) -> Input<'static> {
    if is_standard(path) {
        Input::stream("standard input", std::io::stdin())
    } else {
        Input::file(path)
    }
}

impl Args {
    pub fn named_inputs(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .chain(self.aliases.report.record_file.iter().flatten())
            .map(PathBuf::as_path)
    }

    pub fn inputs(&self) -> Vec<&Path> {
        let named = Vec::from_iter(self.named_inputs());
        if named.is_empty() { vec![Path::new(STANDARD)] } else { named }
    }

    /// The profiles, and the files that other flags name.
    pub fn everything_read(&self) -> impl Iterator<Item = &Path> {
        let others = (self.input.baseline.iter())
            .chain(&self.input.proguard_mapping)
            .chain(&self.input.kallsyms)
            .chain(&self.picture.nameattr);
        #[cfg(any(feature = "pdf", feature = "png"))]
        let others = others.chain(&self.picture.font);
        self.inputs().into_iter().chain(others.map(PathBuf::as_path))
    }

    pub fn read(&self, options: &ReadOptions) -> Result<Profile> {
        let inputs = self.inputs().into_iter().map(input);
        match &self.input.baseline[..] {
            [] => options.read_all(inputs),
            baselines => options.read_comparison(inputs, baselines.iter().map(|path| input(path))),
        }
    }

    /// Whether some flag means nothing to any other output.
    pub fn asks_for_report(&self) -> bool {
        let report = &self.report;
        report.disassemble
            || !report.source_dir.is_empty()
            || report.source_url.is_some()
            || self.aliases.report.is_used()
    }

    pub fn records(&self) -> bool {
        self.recording.record.is_some() || self.recording.attach.is_some()
    }

    pub fn is_tui(&self) -> bool {
        #[cfg(feature = "tui")]
        return self.tui;
        #[cfg(not(feature = "tui"))]
        false
    }

    /// Refuses what clap can't tell is wrong.
    pub fn validate(&self) -> Result<()> {
        if self.recording.duration.is_some() && !self.records() {
            return Err(Error::invalid_option("--duration needs --record or --attach")
                .with_hint("--time keeps a stretch of a recording that you have"));
        }
        if self.recording.wall && !self.records() {
            return Err(Error::invalid_option("--wall needs --record or --attach")
                .with_hint("--metric chooses among the times of a recording that you have"));
        }
        if self.is_tui() && !std::io::IsTerminal::is_terminal(&std::io::stdout()) {
            return Err(Error::invalid_option("--tui needs a terminal as standard output")
                .with_hint("--to tree prints text; over ssh, ask for a terminal with ssh -t"));
        }
        if self.check
            && (self.output.is_empty() || self.output.iter().any(|path| is_standard(path)))
        {
            return Err(Error::invalid_option("--check needs a file to compare with")
                .with_hint("name it with -o, or use --figures"));
        }
        if self.aliases.report.record_file.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::invalid_option("-i needs the name of an input")
                .with_hint("inferno's -i is --inverted here"));
        }
        if self.inputs().into_iter().any(is_standard)
            && self.input.baseline.iter().any(|path| is_standard(path))
        {
            return Err(Error::invalid_option(
                "standard input can't be both the profile and its baseline",
            ));
        }
        Ok(())
    }

    pub fn read_options(&self, outputs: impl IntoIterator<Item = Output>) -> Result<ReadOptions> {
        let (input, selection) = (&self.input, &self.selection);
        let Aliases { perf, art, .. } = &self.aliases;
        let metric = first([
            input.metric.as_deref(),
            perf.event_filter.as_deref(),
            art.use_size.then_some("alloc_bytes"),
        ]);
        let root_label =
            if let Some(RootChoice::Label(key)) = &self.grouping.root { Some(key) } else { None };
        ReadOptions::new()
            .each(outputs, ReadOptions::for_output)
            .local_files(true)
            .runs(self.comparison.runs)
            .keep_order(self.picture.flamechart)
            .each(metric, ReadOptions::metric)
            .each(&selection.state, ReadOptions::state)
            .each(selection.time.clone(), ReadOptions::time)
            .each(&selection.object, ReadOptions::object)
            .each(&input.class, ReadOptions::class)
            .each(input.factor, ReadOptions::factor)
            .strict(input.strict)
            .raw_names(self.grouping.raw_names)
            .addresses(perf.addrs)
            .art_frames(input.show_art_frames)
            .disassemble(self.report.disassemble)
            .each(&self.report.binary_filter, ReadOptions::binary_filter)
            .each(&input.symfs, ReadOptions::symfs)
            .each(&input.source_maps, ReadOptions::source_maps)
            .each(input.jobs, ReadOptions::jobs)
            .each(root_label, ReadOptions::root_label)
            .try_each(&selection.label, |options, (key, pattern)| options.label(key, pattern))?
            .try_each(input.format, ReadOptions::format)?
            .try_each(&input.kallsyms, ReadOptions::kallsyms)
    }

    pub fn flame_graph(&self) -> Result<FlameGraph> {
        let Aliases { perf, art, report: report_html, .. } = &self.aliases;
        let mut graph = FlameGraph::new();
        graph.filters = self.filters()?;
        graph.is_strict = self.input.strict;
        graph.setting_names = Some(crate::flags::flag);

        let (view, comparison) = (&mut graph.view, &self.comparison);
        view.is_reversed = self.grouping.reverse || art.reverse_stack;
        view.detail = match (self.picture.all_frames, self.picture.outline) {
            (true, _) => Detail::AllFrames,
            (_, true) => Detail::Outline,
            _ => Detail::Folded,
        };
        view.order = self.picture.order.unwrap_or_default();
        view.is_chart = self.picture.flamechart;
        view.is_static = self.picture.is_static;
        view.max_nodes = self.picture.max_nodes.map(NonZeroUsize::get);
        view.widths = comparison.widths.or(comparison.side_by_side.then_some(Widths::SideBySide));
        view.total = self.total()?;

        let (report, share) = (&self.report, |percent: Option<f64>| percent.unwrap_or(0.0) / 100.0);
        graph.table.top = self.tables.top.map(NonZeroUsize::get);
        graph.table.sort = self.tables.sort.unwrap_or_default();
        graph.table.least_share = share(report.min_func_percent);
        graph.report.least_chain_share = share(report.min_callchain_percent);
        graph.report.source_folders = [&report.source_dir[..], &report_html.source_dirs].concat();
        graph.report.source_url.clone_from(&report.source_url);
        graph.folded.kernel = perf.kernel || perf.all;
        graph.folded.jit = perf.jit || perf.all;

        let limit = |graph: FlameGraph, (pattern, share): &(Option<String>, f64)| {
            graph.max_growth(pattern.as_deref(), *share)
        };
        self.add_style(comparison.max_growth.iter().try_fold(graph, limit)?)
    }

    /// As in flamegraph.pl, it is given in the units of the input.
    fn total(&self) -> Result<Option<Amount>> {
        let (Some(total), Some(factor)) = (self.picture.total, self.input.factor) else {
            return Ok(self.picture.total);
        };
        let too_large = || Error::invalid_option("--total times --factor has more than 38 digits");
        total.checked_mul(factor).ok_or_else(too_large).map(Some)
    }

    fn filters(&self) -> Result<Filters> {
        let (selection, grouping) = (&self.selection, &self.grouping);
        let Aliases { perf, java, art, picture, .. } = &self.aliases;
        let mut filters = Filters::default();
        filters.normalize = self.comparison.normalize;
        self.input
            .proguard_mapping
            .iter()
            .try_for_each(|path| filters.read_proguard_mapping(path))?;
        filters.keeps_generated_names = grouping.raw_names || perf.addrs;
        filters.own.clone_from(&grouping.own);
        filters.strip_hex = self.comparison.strip_hex;
        filters.renames.clone_from(&grouping.rename);
        filters.processes.clone_from(&selection.process);
        filters.threads.clone_from(&selection.thread);
        filters.focus.clone_from(&selection.focus);
        filters.ignore.clone_from(&selection.ignore);
        filters.hide.clone_from(&selection.hide);
        filters.start = match &picture.base[..] {
            [] => selection.from.clone().map(Start::Outermost),
            names => Some(Start::InnermostNamed(names.to_vec())),
        };
        filters.collapse_recursion = grouping.collapse_recursion;
        filters.depth =
            selection.depth.map(NonZeroUsize::get).or(art.depth_limit).filter(|&it| it > 0);
        let leaf = first([
            grouping.leaf,
            art.type_only.then_some(Leaf::Type),
            art.thread_only.then_some(Leaf::Thread),
            art.ignore_type.then_some(Leaf::None),
        ]);
        filters.leaf = leaf.unwrap_or_default();
        filters.grouping = grouping.by.or(java.discard_lineno.then_some(Grouping::Function));
        filters.shorten_packages = grouping.shorten_packages || java.shorten_pkgs;
        filters.mask_digits = grouping.mask_digits;
        filters.threads_by_name = grouping.aggregate_by_thread_name;
        let root = first([
            if let Some(RootChoice::Known(root)) = grouping.root { Some(root) } else { None },
            java.discard_thread.then_some(Root::None),
            java.include_tid.then_some(Root::Thread),
            perf.tid.then_some(Root::Tid),
            perf.pid.then_some(Root::Pid),
        ]);
        filters.root = root.unwrap_or_default();
        filters.keeps_private = self.keep_private;
        Ok(filters)
    }
}
