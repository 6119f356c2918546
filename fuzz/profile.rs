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
    let mut graph = FlameGraph::new().collapse_recursion(choice == 5);
    graph.view.is_static = choice != 2;
    graph.view.is_chart = keeps_order && matches!(choice, 0 | 2);
    graph.view.is_reversed = choice == 1;
    graph.filters.depth = (choice == 5).then_some(3);
    let output;
    (graph.filters.grouping, output) = match choice {
        0 | 2 => (None, Output::Svg),
        1 => (Some(Grouping::Package), Output::Svg),
        3 => (None, Output::Html),
        4 => (Some(Grouping::Line), Output::Folded),
        5 => (None, Output::Table),
        6 => (Some(Grouping::Module), Output::Json),
        _ => (None, Output::Pprof),
    };
    let mut written = Vec::new();
    if graph.write(profile, output, &mut written).is_ok() && choice < 2 {
        roxmltree::Document::parse(str::from_utf8(&written).unwrap()).unwrap();
    }
});
