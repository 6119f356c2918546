//! From flags to the options of each stage. The flags of other tools are translated here.

use std::num::NonZeroUsize;

use super::args::Args;
use crate::flame_graph::FlameGraph;
use crate::layout::Style;
use crate::read::{Input, ReadOptions};
use crate::transform::{Arrangement, Root};
use crate::write::folded::Annotations;

impl Args {
    pub fn inputs(&self) -> Vec<Input<'_>> {
        let named = self
            .files
            .iter()
            .map(|path| if path.as_os_str() == "-" { Input::Standard } else { Input::File(path) });
        if self.files.is_empty() { vec![Input::Standard] } else { named.collect() }
    }

    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            format: self.input.format,
            metric: self.input.metric.clone().or(self.perf.event_filter.clone()),
            strict: self.input.strict,
            raw_names: self.grouping.raw_names,
            addresses: self.perf.addrs,
            jobs: self.input.jobs,
            progress: Default::default(),
        }
    }

    pub fn flame_graph(&self) -> FlameGraph {
        FlameGraph {
            arrangement: self.arrangement(),
            reversed: self.grouping.reverse,
            max_nodes: self.picture.max_nodes.map(NonZeroUsize::get),
            style: self.style(),
            interactive: !self.picture.is_static,
            #[cfg(feature = "png")]
            scale: self.picture.scale,
        }
    }

    pub fn annotations(&self) -> Annotations {
        Annotations {
            kernel: self.perf.kernel || self.perf.all,
            jit: self.perf.jit || self.perf.all,
        }
    }

    fn arrangement(&self) -> Arrangement {
        let root = self
            .grouping
            .root
            .or(self.perf.tid.then_some(Root::Tid))
            .or(self.perf.pid.then_some(Root::Pid));
        Arrangement { root: root.unwrap_or_default() }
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
