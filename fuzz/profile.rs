//! Reads bytes as the format that `FORMAT` names, or with detection, and writes what they give.

#![no_main]

use std::sync::LazyLock;

use flamesmith::{FlameGraph, Grouping, Output, ReadOptions};

static OPTIONS: LazyLock<ReadOptions> = LazyLock::new(|| match std::env::var("FORMAT") {
    Ok(name) => ReadOptions::new().format(&name).expect("FORMAT names a format"),
    Err(_) => ReadOptions::new(),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length chooses the options, so that a finding is a plain file that the command can read.
    let (keeps_order, choice) = (bytes.len().is_multiple_of(2), bytes.len() / 2 % 8);
    let options = OPTIONS.clone().symfs(".").keep_order(keeps_order);
    let Ok(profile) = options.read_bytes(bytes) else { return };
    let still = FlameGraph::new().interactive(false);
    let (graph, output) = match choice {
        0 => (still.flame_chart(keeps_order), Output::Svg),
        1 => (still.reversed(true).by(Grouping::Package), Output::Svg),
        2 => (FlameGraph::new().flame_chart(keeps_order), Output::Svg),
        3 => (still, Output::Html),
        4 => (still.by(Grouping::Line), Output::Folded),
        5 => (still.collapse_recursion(true).depth(3), Output::Table),
        6 => (still.by(Grouping::Module), Output::Json),
        _ => (still, Output::Pprof),
    };
    let mut written = Vec::new();
    if graph.write(profile, output, &mut written).is_ok() && choice < 2 {
        roxmltree::Document::parse(str::from_utf8(&written).unwrap()).unwrap();
    }
});
