//! From flags to the options of each stage. The flags of other tools are translated here.

use std::num::NonZeroUsize;

use super::aliases::Aliases;
use super::args::Args;
use crate::error::Result;
use crate::flame_graph::FlameGraph;
use crate::layout::Style;
use crate::read::{Input, ReadOptions, side_files};
use crate::transform::{Arrangement, Grouping, Leaf, Root};
use crate::write::folded::Annotations;

impl Args {
    pub fn inputs(&self) -> Vec<Input<'_>> {
        let named = self
            .files
            .iter()
            .map(|path| if path.as_os_str() == "-" { Input::Standard } else { Input::File(path) });
        if self.files.is_empty() { vec![Input::Standard] } else { named.collect() }
    }

    pub fn read_options(&self) -> Result<ReadOptions> {
        let Aliases { perf, art, .. } = &self.aliases;
        let metrics = [
            self.input.metric.as_deref(),
            perf.event_filter.as_deref(),
            art.use_size.then_some("alloc_bytes"),
        ];
        Ok(ReadOptions {
            format: self.input.format,
            metric: first(metrics).map(str::to_owned),
            states: self.input.state.clone(),
            factor: self.input.factor,
            strict: self.input.strict,
            raw_names: self.grouping.raw_names,
            addresses: perf.addrs,
            jobs: self.input.jobs,
            symfs: self.input.symfs.clone(),
            kallsyms: self.input.kallsyms.as_deref().map(side_files::kernel_symbols).transpose()?,
            art_frames: self.input.show_art_frames,
            ..ReadOptions::default()
        })
    }

    pub fn flame_graph(&self) -> Result<FlameGraph> {
        Ok(FlameGraph {
            arrangement: self.arrangement()?,
            reversed: self.grouping.reverse || self.aliases.art.reverse_stack,
            max_nodes: self.picture.max_nodes.map(NonZeroUsize::get),
            style: self.style(),
            interactive: !self.picture.is_static,
            #[cfg(feature = "png")]
            scale: self.picture.scale,
        })
    }

    pub fn annotations(&self) -> Annotations {
        let perf = &self.aliases.perf;
        Annotations { kernel: perf.kernel || perf.all, jit: perf.jit || perf.all }
    }

    fn arrangement(&self) -> Result<Arrangement> {
        let (grouping, Aliases { perf, java, art }) = (&self.grouping, &self.aliases);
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
            mappings: self
                .input
                .proguard_mapping
                .iter()
                .map(|path| side_files::mapping(path))
                .collect::<Result<_>>()?,
            from: grouping.from.clone(),
            depth: grouping
                .depth
                .or(art.depth_limit.and_then(NonZeroUsize::new))
                .map(NonZeroUsize::get),
            leaf: first(leaves).unwrap_or_default(),
            grouping: grouping.by.or(java.discard_lineno.then_some(Grouping::Function)),
            shorten_packages: grouping.shorten_packages || java.shorten_pkgs,
            mask_digits: grouping.mask_digits,
            root: first(roots).unwrap_or_default(),
        })
    }

    fn style(&self) -> Style {
        let (picture, default) = (&self.picture, Style::default());
        Style {
            title: picture.title.clone().unwrap_or(default.title),
            subtitle: picture.subtitle.clone().unwrap_or(default.subtitle),
            width: picture.width,
            frame_height: picture.height.unwrap_or(default.frame_height),
            min_width: picture.minwidth.unwrap_or(default.min_width),
            count_name: picture.countname.clone(),
            inverted: picture.inverted,
            theme: picture.theme,
            background: picture.bgcolors.unwrap_or_default(),
            legend: !picture.no_legend,
            highlight: picture.highlight.clone(),
        }
    }
}

/// The first of several ways to say one thing that was used.
fn first<T>(ways: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    ways.into_iter().flatten().next()
}
