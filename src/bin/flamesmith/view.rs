//! `--tui`: from flags to the viewer in the terminal.

use std::sync::Arc;

use super::args::Args;
use super::interrupt::{Deferral, noted_signal};
use super::messages::tell_warning;
use super::{explain, output, progress, terminal};
use crate::tui::{self, Colors, Query, Subject, Viewer};
use flamesmith::{Error, Output, Result, Theme};

/// As many frames as an interactive picture holds, which keeps every key quick.
const USUAL_NODES: usize = 100_000;

pub fn view(mut args: Args) -> Result<()> {
    // The viewer can change these, so they are where it starts and not part of its subject.
    let threads = args.selection.thread.drain(..).map(|it| it.to_string()).collect();
    let search = std::mem::take(&mut args.picture.highlight).pop().map(|it| it.to_string());
    let theme = args.picture.theme.filter(|&it| it != Theme::Auto).unwrap_or(Theme::Dark);
    let query = Query::new(threads, args.grouping.reverse, args.comparison.widths, theme);
    let mut graph = args.flame_graph()?;
    graph.view.max_nodes.get_or_insert(USUAL_NODES);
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
        tell_warning(warning);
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
