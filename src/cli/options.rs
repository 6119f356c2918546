//! From flags to the options of each stage. The flags of other tools are translated here.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::aliases::Aliases;
use super::args::Args;
use super::setters::{Setters, first};
use super::values::RootChoice;
use crate::{
    Amount, Error, FlameGraph, Grouping, Input, Leaf, Output, Profile, ReadOptions, Result, Root,
    Widths,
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
            .each(input.jobs, ReadOptions::jobs)
            .each(root_label, ReadOptions::root_label)
            .try_each(&selection.label, |options, (key, pattern)| options.label(key, pattern))?
            .try_each(input.format, ReadOptions::format)?
            .try_each(&input.kallsyms, ReadOptions::kallsyms)
    }

    pub fn flame_graph(&self) -> Result<FlameGraph> {
        let Aliases { perf, art, .. } = &self.aliases;
        let report = &self.report;
        let share = |percent: Option<f64>| percent.map(|percent| percent / 100.0);
        let graph = FlameGraph::new()
            .reversed(self.grouping.reverse || art.reverse_stack)
            .each(self.picture.max_nodes, FlameGraph::max_nodes)
            .flame_chart(self.picture.flamechart)
            .keep_private(self.keep_private)
            .interactive(!self.picture.is_static)
            .each(
                self.comparison
                    .widths
                    .or(self.comparison.side_by_side.then_some(Widths::SideBySide)),
                FlameGraph::widths,
            )
            .try_each(&self.comparison.max_growth, |graph, (pattern, share)| {
                graph.max_growth(pattern.as_deref(), *share)
            })?
            .each(self.total()?, FlameGraph::total)
            .annotate_kernel(perf.kernel || perf.all)
            .annotate_jit(perf.jit || perf.all)
            .each(self.tables.top, FlameGraph::top)
            .each(self.tables.sort, FlameGraph::sort)
            .each(&report.source_dir, FlameGraph::source_dir)
            .each(&self.aliases.report.source_dirs, FlameGraph::source_dir)
            .each(&report.source_url, FlameGraph::source_url)
            .each(share(report.min_func_percent), FlameGraph::min_function_share)
            .each(share(report.min_callchain_percent), FlameGraph::min_callchain_share);
        self.add_style(self.add_grouping(self.add_filters(graph)?)?)
    }

    /// As in flamegraph.pl, it is given in the units of the input.
    fn total(&self) -> Result<Option<Amount>> {
        let (Some(total), Some(factor)) = (self.picture.total, self.input.factor) else {
            return Ok(self.picture.total);
        };
        let too_large = || Error::invalid_option("--total times --factor has more than 38 digits");
        Ok(Some(Amount::new(total.0.times(factor.0).ok_or_else(too_large)?)))
    }

    fn add_filters(&self, graph: FlameGraph) -> Result<FlameGraph> {
        let selection = &self.selection;
        let bases =
            Vec::from_iter(self.aliases.picture.base.iter().map(|name| regex::escape(name)));
        let base = (!bases.is_empty()).then(|| format!("^({})$", bases.join("|")));
        let depth = selection.depth.map(NonZeroUsize::get).or(self.aliases.art.depth_limit);
        graph
            .normalize(self.comparison.normalize)
            .each(depth, FlameGraph::depth)
            .try_each(&selection.process, |graph, pattern| graph.process(pattern))?
            .try_each(&selection.thread, |graph, pattern| graph.thread(pattern))?
            .try_each(&selection.focus, |graph, pattern| graph.focus(pattern))?
            .try_each(&selection.ignore, |graph, pattern| graph.ignore(pattern))?
            .try_each(&selection.hide, |graph, pattern| graph.hide(pattern))?
            .try_each(selection.from.as_deref(), FlameGraph::start_from)?
            .try_each(base.as_deref(), FlameGraph::start_from_innermost)
    }

    fn add_grouping(&self, graph: FlameGraph) -> Result<FlameGraph> {
        let grouping = &self.grouping;
        let Aliases { perf, java, art, .. } = &self.aliases;
        let leaf = first([
            grouping.leaf,
            art.type_only.then_some(Leaf::Type),
            art.thread_only.then_some(Leaf::Thread),
            art.ignore_type.then_some(Leaf::None),
        ]);
        let root = first([
            if let Some(RootChoice::Known(root)) = grouping.root { Some(root) } else { None },
            java.discard_thread.then_some(Root::None),
            java.include_tid.then_some(Root::Thread),
            perf.tid.then_some(Root::Tid),
            perf.pid.then_some(Root::Pid),
        ]);
        graph
            .each(leaf, FlameGraph::leaf)
            .each(root, FlameGraph::root)
            .each(grouping.by.or(java.discard_lineno.then_some(Grouping::Function)), FlameGraph::by)
            .keep_generated_names(grouping.raw_names || perf.addrs)
            .strip_hex(self.comparison.strip_hex)
            .collapse_recursion(grouping.collapse_recursion)
            .shorten_packages(grouping.shorten_packages || java.shorten_pkgs)
            .mask_digits(grouping.mask_digits)
            .threads_by_name(grouping.aggregate_by_thread_name)
            .try_each(&grouping.own, |graph, pattern| graph.own(pattern))?
            .try_each(&grouping.rename, |graph, (pattern, text)| graph.rename(pattern, text))?
            .try_each(&self.input.proguard_mapping, FlameGraph::proguard_mapping)
    }
}
