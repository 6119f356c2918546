//! `--tui`: from flags to the viewer in the terminal.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::args::Args;
use super::interrupt::{Deferral, noted_signal};
use super::{explain, output, progress, tell, terminal};
use crate::tui::{self, Colors, Query, Subject, Viewer};
use crate::{Error, Output, Result, Theme};

/// As many frames as an interactive picture holds, which keeps every key quick.
const USUAL_NODES: NonZeroUsize = NonZeroUsize::new(100_000).unwrap();

pub fn view(mut args: Args) -> Result<()> {
    // The viewer can change these, so they are where it starts and not part of its subject.
    let threads = std::mem::take(&mut args.selection.thread);
    let search = std::mem::take(&mut args.picture.highlight).pop();
    let theme = args.picture.theme.filter(|&it| it != Theme::Auto).unwrap_or(Theme::Dark);
    let query = Query::new(threads, args.grouping.reverse, args.comparison.widths, theme);
    let graph = args.flame_graph()?.max_nodes(args.picture.max_nodes.unwrap_or(USUAL_NODES));
    graph.check()?;

    let bytes_read = Arc::default();
    let options = args.read_options([])?.progress(Arc::clone(&bytes_read));
    let viewer = progress::watch(&bytes_read, args.quiet, || {
        let profile = args.read(&options).map_err(|error| explain(error, &args))?;
        let picture_path = output::named_after(args.inputs()[0], Output::Svg);
        Viewer::new(
            Subject { profile, graph, picture_path },
            query,
            search,
            args.picture.inverted,
            colors(),
        )
    })?;
    for warning in viewer.warnings().iter().filter(|_| !args.quiet) {
        tell("warning", &warning.to_string(), warning.hint());
    }
    let deferral = Deferral::begin();
    let outcome = tui::show(viewer, || noted_signal().is_some());
    deferral.obey();
    outcome.map_err(|cause| Error::io("use", &cause).in_file("the terminal"))
}

fn colors() -> Colors {
    match std::env::var("COLORTERM").as_deref() {
        _ if !terminal::has_colors() => Colors::None,
        Ok("truecolor" | "24bit") => Colors::All,
        _ => Colors::Indexed,
    }
}
