//! Draws a sound profile with arbitrary values of options, given as lines of `--flag=value`.

#![no_main]

use std::sync::LazyLock;

use flamesmith::{FlameGraph, Output, Profile, Start};

static PROFILE: LazyLock<Profile> =
    LazyLock::new(|| Profile::from_bytes(include_bytes!("../golden/native.perf")).unwrap());

/// Gives up at a value that the command would refuse too.
fn set(mut graph: FlameGraph, line: &str) -> Option<FlameGraph> {
    let (flag, value) = line.split_once('=')?;
    let (filters, style, pair) = (&mut graph.filters, &mut graph.style, value.split_once('='));
    match flag {
        "--focus" => filters.focus.push(value.parse().ok()?),
        "--ignore" => filters.ignore.push(value.parse().ok()?),
        "--hide" => filters.hide.push(value.parse().ok()?),
        "--from" => filters.start = Some(Start::Outermost(value.parse().ok()?)),
        "--rename" => filters.renames.push((pair?.0.parse().ok()?, pair?.1.to_owned())),
        "--total" => graph.view.total = Some(value.parse().ok()?),
        "--title" => style.title = Some(value.to_owned()),
        "--countname" => style.count_name = Some(value.to_owned()),
        "--fonttype" => style.font_family = Some(value.to_owned()),
        "--fontsize" => style.font_size = Some(value.parse().ok()?),
        "--width" => style.width = Some(value.parse().ok()?),
        "--height" => style.frame_height = Some(value.parse().ok()?),
        "--max-height" => style.max_height = Some(value.parse().ok()?),
        "--minwidth" => style.min_width = value.parse().ok()?,
        "--bgcolors" => style.background = value.parse().ok()?,
        "--uicolor" => style.text_color = Some(value.parse().ok()?),
        "--highlight" => style.highlight = Some(value.parse().ok()?),
        "--zoom" => style.zoom = Some(value.parse().ok()?),
        "--mark" => return graph.mark(pair?.0, pair?.1).ok(),
        "--callout" => return graph.callout(pair?.0, pair?.1).ok(),
        _ => {}
    }
    Some(graph)
}

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let Some(mut graph) = lines.lines().try_fold(FlameGraph::new(), set) else { return };
    graph.view.is_static = true;
    if let Ok(svg) = graph.render(&*PROFILE, Output::Svg).and_then(|it| it.into_bytes()) {
        roxmltree::Document::parse(str::from_utf8(&svg).unwrap()).unwrap();
    }
});
